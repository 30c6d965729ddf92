use super::*;

fn marked(key: &Key, annotator: usize, errors: impl Fn(usize, usize) -> Vec<Mistake>) -> Answers {
    answers(key, annotator, |question| {
        let origin = &key.origins[question];
        let length = key.records[origin.record].facts.len();
        Judgement::Errors(errors(origin.authors[0][0].system, length))
    })
}

#[test]
fn each_input_length_gets_its_share_of_records() {
    let data = pubs(100);
    let mut lengths = [0; 5];
    (Draw::by_length(&data, 0, 15).records()).for_each(|record| lengths[record.facts.len()] += 1);
    assert_eq!(lengths, [0, 0, 15, 15, 15]);
    assert_eq!(Draw::by_length(&data[..7], 0, 15).indices().len(), 7);
}

#[test]
fn marks_give_table_5() {
    let data = pubs(30);
    let draw = Draw::by_length(&data, 0, 5);
    let key = draw.error_annotation(&entrants(&draw, 2, 1)).unwrap().key;
    assert_eq!(key.study.questions[0].facts[1], ["", "area", "docks"]);
    let errors = |system, length| match (system, length) {
        (0, 4) => vec![Mistake::Dropped, Mistake::Repeated],
        (0, 3) | (1, 4) => vec![Mistake::Grammar],
        _ => Vec::new(),
    };
    let analysis = analysed(&key, &[marked(&key, 1, errors)]);
    let expected = [
        "information dropped 33.3 0.0",
        "information added 0.0 0.0",
        "information modified 0.0 0.0",
        "information repeated 33.3 0.0",
        "punctuation errors 0.0 0.0",
        "grammatical errors 33.3 33.3",
        "spelling mistakes 0.0 0.0",
        "content correct 66.7 100.0",
        "language correct 66.7 66.7",
        "all correct 33.3 66.7",
    ];
    assert_eq!(rows(&analysis, "errors"), expected);
    assert_eq!(
        rows(&analysis, "lengths"),
        ["2 100.0 100.0", "3 0.0 100.0", "4 0.0 0.0"]
    );
    assert!(rows(&analysis, "agreement").is_empty());

    let lenient = marked(&key, 2, |_, _| Vec::new());
    let analysis = analysed(&key, &[marked(&key, 1, errors), lenient]);
    assert_eq!(rows(&analysis, "errors")[0], "information dropped 16.7 0.0");
    // 1 - (5 / 30) / (2 * 5 * 55 / (60 * 59))
    assert_eq!(
        rows(&analysis, "agreement")[0],
        "information dropped -0.073"
    );
}

#[test]
fn a_skipped_text_is_not_taken_for_a_correct_one() {
    let data = pubs(3);
    let draw = Draw::by_length(&data, 0, 15);
    let study = draw
        .error_annotation(&entrants(&draw, 1, 1))
        .unwrap()
        .key
        .study;
    let mut sitting = Sitting::start(&study, [0; 32]);
    sitting.go_on();
    sitting.skip();
    for kind in [Mistake::Added, Mistake::Grammar, Mistake::Added] {
        sitting.toggle(kind);
    }
    sitting.go_on();
    let answers = sitting.answers().answers.into_iter();
    let expected = [(1, vec![]), (3, vec![Mistake::Grammar])];
    let expected = expected.map(|(question, found)| (question, Judgement::Errors(found)));
    assert!(
        answers
            .map(|answer| (answer.question, answer.judgement))
            .eq(expected)
    );
}

#[test]
fn a_text_that_two_systems_share_is_marked_once_for_both() {
    let data = pubs(6);
    let draw = Draw::by_length(&data, 0, 15);
    let mut both = entrants(&draw, 2, 1);
    both[1].texts = both[0].texts.clone();
    let key = draw.error_annotation(&both).unwrap().key;
    assert_eq!(key.study.questions.len(), 6);
    let analysis = analysed(&key, &[marked(&key, 1, |_, _| vec![Mistake::Added])]);
    assert_eq!(
        rows(&analysis, "errors")[1],
        "information added 100.0 100.0"
    );
}

#[test]
fn n_best_lists_hide_their_ranks_and_give_table_7() {
    let data = pubs(30);
    let draw = Draw::at_random(&data, 0, 10);
    let mut both = entrants(&draw, 2, 7);
    both[1].texts.iter_mut().for_each(|texts| texts.truncate(2));
    both[1].texts[0].clear();
    let key = draw.n_best_annotation(&both, 6).unwrap().key;
    let starts = key.origins.iter().map(|origin| origin.authors[0][0].rank);
    assert!(starts.filter(|&rank| rank > 1).count() > 3);

    let annotator = answers(&key, 1, |question| {
        let is_correct = |text: &String| {
            [".2.", ".5.", ".6.", ".7.", "1.1."]
                .iter()
                .any(|end| text.ends_with(end))
        };
        Judgement::Correct(
            key.study.questions[question]
                .texts
                .iter()
                .map(is_correct)
                .collect(),
        )
    });
    let expected = [
        "secret-0 0.0 ±0.0 1.0 ±0.0 2.0 ±0.0 3.0 ±0.0",
        "secret-1 0.9 ±0.2 1.8 ±0.5 1.8 ±0.5 1.8 ±0.5",
    ];
    assert_eq!(rows(&analysed(&key, &[annotator]), "n-best"), expected);
}
