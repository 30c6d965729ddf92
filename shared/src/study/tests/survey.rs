use super::*;

const TEMPLATE: usize = 0;
const NEURAL: usize = 1;
const HUMAN: usize = 2;

/// Poulter 2019, Tables 6 to 8: for each question, both systems with their clarity and fluency.
const POULTER: [[(usize, f64, f64); 2]; 10] = [
    [(TEMPLATE, 4.30, 3.79), (NEURAL, 1.81, 2.07)],
    [(HUMAN, 4.48, 4.38), (TEMPLATE, 4.74, 4.73)],
    [(NEURAL, 3.50, 3.92), (HUMAN, 3.89, 3.60)],
    [(TEMPLATE, 4.09, 4.39), (HUMAN, 4.52, 4.29)],
    [(NEURAL, 2.88, 3.63), (TEMPLATE, 4.45, 4.51)],
    [(HUMAN, 4.03, 3.94), (NEURAL, 2.99, 3.56)],
    [(TEMPLATE, 3.55, 2.97), (NEURAL, 3.07, 2.94)],
    [(NEURAL, 3.39, 3.50), (TEMPLATE, 4.48, 4.65)],
    [(TEMPLATE, 4.49, 4.48), (NEURAL, 2.48, 3.20)],
    [(NEURAL, 2.95, 3.43), (TEMPLATE, 4.14, 4.23)],
];

/// 98 made-up participants whose means are the paper's.
fn poulters_survey() -> Analysis {
    let mut key = small_survey();
    for (origin, question) in key.origins.iter_mut().zip(POULTER) {
        origin.authors = question
            .map(|(system, ..)| vec![Author { system, rank: 1 }])
            .into();
    }
    let participant = |number: usize| {
        let rating = |mean: f64| (((mean * 98.0).round() as usize + number) / 98) as u8;
        answers(&key, number, |question| {
            // Section 7.3: 47 and 15 chose the template over the reference. By Table 9, 10 did both.
            let natural = match question + 1 {
                2 => usize::from(number < 47),
                4 => usize::from(!(37..52).contains(&number)),
                _ => 0,
            };
            Judgement::Rated(Rated {
                clarity: POULTER[question].map(|(_, clarity, _)| rating(clarity)),
                fluency: POULTER[question].map(|(_, _, fluency)| rating(fluency)),
                natural,
            })
        })
    };
    analysed(&key, &(0..98).map(participant).collect::<Vec<_>>())
}

#[test]
fn poulters_figures_by_question_give_the_papers_summary_rows() {
    let analysis = poulters_survey();
    let rows = rows(&analysis, "questions");
    assert_eq!(rows[..2], ["1 4.30 3.79", "2 4.74 4.73"]);
    let summaries = rows.iter().filter(|row| row.starts_with(['m', 's']));
    let expected = [
        "mean 4.28 4.22",
        "sd 0.36 0.58",
        "mean 2.88 3.28",
        "sd 0.54 0.57",
        "mean 4.23 4.05",
        "sd 0.32 0.35",
    ];
    assert_eq!(summaries.collect::<Vec<_>>(), expected);
}

#[test]
fn poulters_preferences_give_the_first_column_of_table_9() {
    let row = &rows(&poulters_survey(), "thresholds")[0];
    assert_eq!(row, "secret-0 reference 10.2 10.2 53.1 53.1 100.0");
}

#[test]
fn preference_is_correlated_with_the_difference_in_ratings() {
    let key = small_survey();
    let compared: Vec<_> = (0..10).filter(|&q| !key.pair(q).contains(&HUMAN)).collect();
    let (leads, fans) = ([0, 1, 1, 2, 3, 4], [1, 2, 4, 3, 5, 5]);
    let participant = |number| {
        answers(&key, number, |question| {
            let at = compared.iter().position(|&q| q == question).unwrap_or(0);
            let first = usize::from(key.pair(question)[1] == TEMPLATE);
            let mut clarity = [1; 2];
            clarity[first] += leads[at];
            Judgement::Rated(Rated {
                clarity,
                fluency: [3; 2],
                natural: if number < fans[at] { first } else { 1 - first },
            })
        })
    };
    let analysis = analysed(&key, &(0..5).map(participant).collect::<Vec<_>>());
    // scipy.stats.pearsonr(leads, fans)
    let expected = [
        "secret-0 secret-1 clarity 0.860* 0.160 0.984 0.0281 6",
        "secret-0 secret-1 fluency - - - - 6",
    ];
    assert_eq!(rows(&analysis, "correlation"), expected);
}

#[test]
fn each_participants_controls_are_shown_and_can_rule_them_out() {
    let key = small_survey();
    let all = [
        rater(&key, 1, [4, 2, 5]),
        rater(&key, 2, [4, 2, 3]),
        rater(&key, 3, [4, 2, 1]),
    ];
    let expected = [
        "0000000000000001 10 4 4 50",
        "0000000000000002 10 4 2 50",
        "0000000000000003 10 4 0 50",
    ];
    assert_eq!(rows(&analysed(&key, &all), "participants"), expected);

    let options = AnalysisOptions {
        min_controls: 50.0,
        ..AnalysisOptions::default()
    };
    let files = all.map(|own| file(&own.participant, &own));
    let analysis = analyse_study(&key, &files, &options).unwrap();
    assert_eq!(
        (analysis.participants, analysis.set_aside[0].kind),
        (2, "controls")
    );
    assert_eq!(
        rows(&analysis, "means")[1],
        "secret-0 4.00 ±0.00 0.00 16 4.00 ±0.00 0.00 16"
    );
}

#[test]
fn unanimous_participants_agree_and_their_difference_is_tested() {
    let key = small_survey();
    let all: Vec<_> = (0..8)
        .map(|number| rater(&key, number, [4, 2, 5]))
        .collect();
    let analysis = analysed(&key, &all);
    assert_eq!(
        rows(&analysis, "agreement")[2],
        "naturalness 1.000 1.000 20"
    );
    // All signs alike have a chance of 2 in 2^8 by participants and in 2^6 by questions, times three pairs.
    let tests = rows(&analysis, "tests");
    assert_eq!(
        tests[6],
        "secret-0 secret-1 clarity 2.00 ±0.00 0.0234 0.0938"
    );
    assert!(tests[2].starts_with("secret-0 reference naturalness -1.00"));
}

#[test]
fn only_the_latest_whole_file_of_each_participant_counts() {
    let key = small_survey();
    let (whole, other) = (rater(&key, 1, [4, 2, 5]), rater(&key, 2, [1, 1, 1]));
    let cut = |answers: &Answers| Answers {
        revision: 15,
        answers: answers.answers[..3].to_vec(),
        ..answers.clone()
    };
    let off_scale = rater(&key, 3, [4, 2, 6]);
    let foreign = Answers {
        study: "0123456789abcdef".into(),
        ..rater(&key, 4, [1, 1, 1])
    };
    let mut files = vec![
        file("a (1)", &whole),
        file("a", &whole),
        file("b", &cut(&whole)),
        file("c", &cut(&other)),
        file("d", &off_scale),
        file("e", &foreign),
        file("f", &rater(&key, 5, [1, 2, 3])),
        file("g", &rater(&key, 5, [3, 2, 1])),
    ];
    let mut damaged = file("h", &whole);
    damaged.bytes.truncate(300);
    let (name, bytes) = ("i".into(), b"\xff\xd8 a photo".to_vec());
    files.extend([damaged, AnswerFile { name, bytes }]);

    let analysis = analyse_study(&key, &files, &AnalysisOptions::default()).unwrap();
    assert_eq!(
        rows(&analysis, "means"),
        rows(&analysed(&key, &[whole]), "means")
    );
    let expected = [
        ("a (1)", "duplicate", "copy of a"),
        ("b", "duplicate", "later answers are in a"),
        ("c", "partial", "3 of 10"),
        ("d", "foreign", "not one that the page offers"),
        ("e", "foreign", "another study"),
        ("f", "conflicting", "f and g"),
        ("g", "conflicting", "f and g"),
        ("h", "foreign", "cut short"),
        ("i", "foreign", "UTF-8"),
    ];
    assert_eq!(analysis.set_aside.len(), expected.len());
    for (found, (file, kind, cause)) in analysis.set_aside.iter().zip(expected) {
        assert_eq!((&found.file[..], found.kind), (file, kind));
        assert!(found.cause.contains(cause), "{found:?}");
    }

    let options = AnalysisOptions {
        counts_partial: true,
        ..AnalysisOptions::default()
    };
    assert_eq!(
        analyse_study(&key, &files, &options).unwrap().participants,
        2
    );
}

#[test]
fn a_metric_is_correlated_over_the_systems_texts_and_not_the_references() {
    let key = small_survey();
    let options = AnalysisOptions {
        metrics: vec!["chrf".into()],
        ..AnalysisOptions::default()
    };
    let files = [file("a", &rater(&key, 1, [4, 2, 5]))];
    let rows = rows(&analyse_study(&key, &files, &options).unwrap(), "metrics");
    assert!(
        rows[0].starts_with("chrf clarity texts") && rows[0].ends_with(" 16"),
        "{rows:?}"
    );
}
