use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::*;

fn size(questions: Option<usize>, controls: Option<usize>) -> SurveySize {
    SurveySize {
        questions,
        controls,
    }
}

fn pairs(key: &Key) -> Vec<[usize; 2]> {
    (0..key.origins.len()).map(|q| key.pair(q)).collect()
}

fn counts(key: &Key) -> BTreeMap<[usize; 2], usize> {
    let mut counts = BTreeMap::new();
    for pair in pairs(key) {
        *counts.entry(pair).or_default() += 1;
    }
    counts
}

#[test]
fn two_systems_get_the_papers_survey_with_even_sides() {
    let sides = [
        ([0, 1], 3),
        ([1, 0], 3),
        ([0, 2], 1),
        ([2, 0], 1),
        ([1, 2], 1),
        ([2, 1], 1),
    ];
    assert_eq!(counts(&small_survey()), sides.into());
}

#[test]
fn the_key_names_the_writer_of_every_text() {
    let key = small_survey();
    for (at, (question, origin)) in key.study.questions.iter().zip(&key.origins).enumerate() {
        let name = &key.records[origin.record].facts[0].value;
        let written = key.pair(at).map(|system| match system {
            2 => format!("Come to {name}."),
            _ => format!("{name} is good in way {system}.1."),
        });
        assert_eq!(question.texts, written);
    }
}

#[test]
fn nothing_public_names_a_system_a_control_or_the_seed() {
    let key = survey_of(&pubs(30), 2, 987_654_321, SurveySize::default())
        .unwrap()
        .key;
    let files = folder_files(&key);
    for (name, text) in files.iter().filter(|(name, _)| *name != KEY_FILE) {
        for secret in ["secret-", REFERENCE, "control", "987654321", "docks"] {
            assert!(!text.contains(secret), "{secret} in {name}");
        }
    }
}

#[test]
fn the_id_says_no_more_than_the_questions_do() {
    let key = small_survey();
    assert_eq!(
        Study::new(Task::Survey, key.study.questions.clone()),
        key.study
    );
}

#[test]
fn the_seed_alone_does_not_give_the_layout_away() {
    let (data, size) = (pubs(30), size(Some(20), None));
    let draw = Draw::for_survey(&data, 0, size);
    let real = entrants(&draw, 2, 1);
    let key = draw.survey(&real, size).unwrap().key;
    assert_eq!(key, draw.survey(&real, size).unwrap().key);

    // Someone has the data, the seed, the names and every published text, and lacks one other.
    let is_shown = |text: &String| key.study.questions.iter().any(|q| q.texts.contains(text));
    let mut guessed = real.clone();
    let unseen = guessed[0]
        .texts
        .iter_mut()
        .find(|texts| !is_shown(&texts[0]));
    unseen.unwrap()[0].push('!');
    assert_ne!(
        pairs(&draw.survey(&guessed, size).unwrap().key),
        pairs(&key)
    );
}

#[test]
fn no_place_in_a_survey_favours_a_system_or_the_controls() {
    let data = pubs(12);
    let mut first_texts = [[0; 3]; 10];
    for seed in 0..300 {
        let key = survey_of(&data, 2, seed, SurveySize::default())
            .unwrap()
            .key;
        for (counts, [first, _]) in first_texts.iter_mut().zip(pairs(&key)) {
            counts[first] += 1;
        }
    }
    for [a, b, reference] in first_texts {
        let is_even = (90..150).contains(&a) && (90..150).contains(&b);
        assert!(is_even && (35..85).contains(&reference), "{first_texts:?}");
    }
}

#[test]
fn equal_and_empty_texts_are_never_asked_about() {
    let (data, size) = (pubs(40), size(Some(10), Some(0)));
    let draw = Draw::for_survey(&data, 0, size);
    let mut both = entrants(&draw, 2, 1);
    for at in 0..15 {
        both[1].texts[at] = vec![format!("  {}\n", both[0].texts[at][0])];
        both[0].texts[15 + at] = vec![" ".into()];
    }
    let key = draw.survey(&both, size).unwrap().key;
    let usable: BTreeSet<_> = draw.records().skip(30).map(|r| &r.facts).collect();
    assert_eq!(usable, key.records.iter().map(|r| &r.facts).collect());

    both[1].texts = both[0].texts.clone();
    let refusal = draw
        .survey(&both, SurveySize::default())
        .unwrap_err()
        .to_string();
    assert!(
        refusal.contains("secret-0 and secret-1 that differ"),
        "{refusal}"
    );
}

#[test]
fn a_survey_fits_itself_to_little_data_unless_its_size_is_given() {
    let mut data = pubs(5);
    let key = survey_of(&data, 2, 0, SurveySize::default()).unwrap().key;
    assert_eq!(key.origins.len(), 5);
    let refusal =
        |data: &[Record], systems, size| survey_of(data, systems, 0, size).unwrap_err().to_string();
    assert!(refusal(&data, 2, size(Some(6), None)).contains("5 records for 6 questions"));
    assert!(refusal(&data, 3, size(Some(4), Some(3))).contains("raise --questions"));

    data.iter_mut().for_each(|record| record.references.clear());
    let design = survey_of(&data, 2, 0, SurveySize::default()).unwrap();
    assert_eq!(design.key.systems.len(), 2);
    assert!(design.notes[0].contains("no controls"));
    assert!(refusal(&data, 2, size(Some(4), Some(2))).contains("reference text"));
    assert!(refusal(&data, 1, SurveySize::default()).contains("two systems"));
}

#[test]
fn a_lone_system_meets_the_reference() {
    let key = survey_of(&pubs(30), 1, 0, SurveySize::default())
        .unwrap()
        .key;
    assert_eq!(counts(&key), [([0, 1], 5), ([1, 0], 5)].into());
}

#[test]
fn a_system_in_lower_case_is_pointed_out_and_can_be_hidden() {
    let (data, size) = (pubs(30), SurveySize::default());
    let mut draw = Draw::for_survey(&data, 0, size);
    let mut both = entrants(&draw, 2, 1);
    for (at, texts) in both[1].texts.iter_mut().enumerate() {
        texts[0] = format!("it 's pub {at} , we say .");
    }
    assert!(draw.survey(&both, size).unwrap().notes[0].contains("secret-1 have no capitals"));
    draw.normalises = true;
    let design = draw.survey(&both, size).unwrap();
    assert!(design.notes.is_empty());
    let shown = design.key.study.to_json();
    assert!(shown.contains("it's pub") && !shown.contains("Pub") && !shown.contains(" ,"));
}

#[test]
fn two_systems_cannot_share_a_name() {
    let data = pubs(30);
    let draw = Draw::at_random(&data, 0, 5);
    let mut both = entrants(&draw, 2, 1);
    for name in ["secret-0", REFERENCE] {
        both[1].name = name.into();
        assert!(
            draw.error_annotation(&both)
                .unwrap_err()
                .to_string()
                .contains("NAME=FILE")
        );
    }
}

#[test]
fn a_participant_gets_every_question_once_in_an_order_of_their_own() {
    let study = small_survey().study;
    let mut seen = BTreeSet::new();
    let mut mirrored = 0;
    for participant in 0..100 {
        let mut sitting = Sitting::start(&study, [participant; 32]);
        mirrored += sitting.sides()[0];
        let mut order = Vec::new();
        while let Some(question) = sitting.question() {
            order.push(question);
            sitting.skip();
        }
        assert!(seen.insert(order.clone()));
        order.sort_unstable();
        assert!(order.into_iter().eq(0..10));
    }
    assert!((35..=65).contains(&mirrored), "{mirrored}");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_survey_is_whole_and_balanced_or_refused(
        records in 1..60_usize,
        systems in 1..6_usize,
        questions in proptest::option::of(1..40_usize),
        controls in proptest::option::of(0..12_usize),
        seed: u64,
    ) {
        let Ok(Design { key, .. }) = survey_of(&pubs(records), systems, seed, size(questions, controls)) else {
            let is_ample = records >= 40 && questions.is_none() && controls.is_none();
            prop_assert!(!is_ample);
            return Ok(());
        };
        prop_assert_eq!(&Key::from_json(&key.to_json()).unwrap(), &key);
        prop_assert!(questions.is_none_or(|questions| questions == key.origins.len()));
        let with_reference = pairs(&key).iter().filter(|pair| pair.contains(&systems)).count();
        prop_assert!(controls.is_none_or(|controls| controls == with_reference));
        prop_assert_eq!(key.records.len(), key.origins.len());
        let counts = counts(&key);
        let count = |pair| counts.get(&pair).copied().unwrap_or(0);
        for (a, b) in (0..=systems).flat_map(|b| (0..b).map(move |a| (a, b))) {
            prop_assert!(count([a, b]).abs_diff(count([b, a])) <= 1);
            prop_assert!(b == systems || count([a, b]) + count([b, a]) > 0);
        }
    }
}
