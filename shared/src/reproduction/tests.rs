use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rustc_hash::FxHashSet;

use super::tables::error_percentages;
use super::templates::Tally;
use super::*;
use crate::check::Checker;
use crate::metrics::Style;
use crate::record::{Record, parse_mr};

const BOTH: [Template; 2] = [Template::One, Template::Two];
const ONE: Class = Class::Follows(Template::One);
const TWO: Class = Class::Follows(Template::Two);

const OPENING_1: &str = "The Owl is a pub which serves Indian food.";
const OPENING_2: &str = "The pub The Owl serves Indian food.";
const REST_1: &str = "It has a low customer rating and is located in the riverside area.";
const REST_2: &str = "It is located in the riverside area. It has a low customer rating.";

fn owl() -> Record {
    parse_mr("name[The Owl], eatType[pub], food[Indian], customer rating[low], area[riverside]")
        .unwrap()
}

fn read(opening: &str, rest: &str) -> (Class, bool) {
    let reading = Reading::of(&owl(), &format!("{opening} {rest}"));
    (reading.class, reading.is_correct)
}

#[test]
fn one_opening_with_the_other_templates_rest_is_a_mixture() {
    assert_eq!(read(OPENING_1, REST_1), (ONE, true));
    assert_eq!(read(OPENING_2, REST_2), (TWO, true));
    assert_eq!(read(OPENING_1, REST_2), (Class::Mixture, true));
    assert_eq!(read(OPENING_2, REST_1), (Class::Mixture, true));
}

#[test]
fn a_text_with_wrong_facts_still_follows_its_template() {
    for rest in [
        "It has a low customer rating.",
        "It has a high customer rating and is located in the riverside area.",
        "It has a low customer rating and is located in the riverside area, near NEAR.",
        &format!("{REST_1} It is not family friendly."),
    ] {
        assert_eq!(read(OPENING_1, rest), (ONE, false), "{rest}");
    }
}

#[test]
fn sound_clauses_in_a_new_order_are_correct_and_follow_neither() {
    let rest = "It has a low customer rating. It is located in the riverside area.";
    assert_eq!(read(OPENING_1, rest), (Class::Neither, true));
}

#[test]
fn broken_or_repeated_clauses_are_never_correct() {
    for rest in [
        "It has a low customer rating and is located in the riverside.",
        "It has an low customer rating and is located in the riverside area.",
        "It has a low customer rating and is located in the riverside area",
        &format!("{REST_2} It has a low customer rating."),
    ] {
        assert_eq!(read(OPENING_1, rest), (Class::Neither, false), "{rest}");
    }
}

#[test]
fn hypotheses_are_counted_by_rank_class_and_record() {
    let text = |opening, rest| format!("{opening} {rest}");
    let lists = [
        vec![
            "The Owl.".into(),
            text(OPENING_1, REST_1),
            text(OPENING_1, REST_2),
        ],
        vec![text(OPENING_2, REST_2), text(OPENING_1, REST_1)],
    ];
    let tally = Tally::of(&[owl(), owl()], &lists);
    assert_eq!(tally.correct(), [0.5, 1.5, 2.0, 2.0]);
    assert_eq!(tally.classes(0..2), [50.0, 25.0, 0.0, 25.0]);
    assert_eq!(tally.classes(2..30), [0.0, 0.0, 100.0, 0.0]);
    assert_eq!(tally.mixtures(), [50.0, 50.0]);
}

#[test]
fn only_records_with_a_name_and_a_kind_get_texts_and_always_two() {
    let records = [owl(), parse_mr("name[Inti], food[French]").unwrap()];
    let made = synthesise(&records, &[Template::Two]);
    assert_eq!(made.len(), 1);
    let text = format!("{OPENING_2} {REST_2}");
    assert_eq!(made[0].references, [text.clone(), text]);
}

#[test]
fn made_up_records_differ_in_more_than_their_names() {
    let records = made_up_records(usize::MAX, 1);
    let combination = |record: &Record| -> Vec<_> {
        let shown = |property: &str, value: &str| match property {
            "name" | "near" => property.to_owned(),
            _ => format!("{property}={value}"),
        };
        (record.facts.iter().map(|f| shown(&f.property, &f.value))).collect()
    };
    let combinations: FxHashSet<_> = records.iter().map(combination).collect();
    assert_eq!(combinations.len(), MOST_MADE_UP);
    assert_eq!(made_up_records(5, 1), records[..5]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_packs_text_reads_as_its_template_and_as_correct(seed: u64) {
        let records = synthesise(&made_up_records(60, seed), &BOTH);
        prop_assert_eq!(records.len(), 60);
        // With only a name and a kind, both templates write the same.
        for record in records.iter().filter(|record| record.facts.len() > 2) {
            for (text, class) in record.references.iter().zip([ONE, TWO]) {
                let is_same = record.references[0] == *text;
                let class = if is_same { ONE } else { class };
                let expected = Reading { class, is_correct: true };
                prop_assert_eq!(Reading::of(record, text), expected, "{}", text);
            }
        }
    }

    #[test]
    fn a_text_that_loses_a_word_is_not_correct(seed: u64, word: prop::sample::Index) {
        let record = synthesise(&made_up_records(1, seed), &BOTH).remove(0);
        for text in &record.references {
            let mut words: Vec<_> = text.split(' ').collect();
            words.remove(word.index(words.len()));
            prop_assert!(!Reading::of(&record, &words.join(" ")).is_correct, "{:?}", words);
        }
    }
}

#[test]
fn a_table_has_only_its_own_runs_and_their_names_read_back() {
    let runs = runs_for(&[3], None);
    let names: Vec<_> = runs.iter().map(Run::to_string).collect();
    assert_eq!(names[2..], ["webnlg-word-3", "webnlg-char-1"]);
    assert_eq!(Run::named(&names[2]), Some(runs[2]));
    assert_eq!(Run::named("e2e-word-0"), None);
    assert_eq!(runs_for(&[2, 4], Some(10)).len(), 40);
    assert!(runs_for(&[1], None).is_empty());
    assert_eq!(corpora_for(&[2, 7]), [Corpus::E2e]);
}

const LOG: &str = r#"{"epoch":1,"target_tokens":1e6,"target_tokens_per_second":1e3,"dev_perplexity":4}
{"epoch":2,"target_tokens":1e6,"target_tokens_per_second":1e3}
{"epoch":2,"targ"#;

#[test]
fn the_time_left_follows_the_speed_so_far() {
    let (log, word) = (Log::parse(LOG), runs_for(&[2], None)[0].experiment);
    let whole = Log::default().seconds_left(word, &[log]);
    assert_eq!(whole, word.symbols / 1e3);
    assert_eq!(log.seconds_left(word, &[log]), whole - 2000.0);
    assert!(Log::default().seconds_left(word, &[]) < whole);
}

#[cfg(feature = "neural")]
#[test]
fn a_short_or_changed_run_is_told_from_the_papers() {
    for experiment in Experiment::all() {
        let departures = Log::parse(LOG).departures(experiment, None);
        assert!(departures[0].starts_with("its log ends at epoch 1 of"));
    }
    let used = (crate::neural::RECIPES[0].1).replace("epochs = 13", "epochs = 1");
    let departures = Log::parse(LOG).departures(runs_for(&[2], None)[0].experiment, Some(&used));
    assert_eq!(departures, ["epochs is 1 and not 13"]);
}

#[test]
fn each_size_of_record_weighs_the_same_in_the_errors() {
    let small = parse_mr("name[Inti], eatType[pub]").unwrap();
    let records = [small.clone(), small.clone(), small, owl()];
    let texts = [
        "Inti is a pub.",
        "Inti is a pub.",
        "Inti is a pub.",
        OPENING_1,
    ];
    let reports = Checker::shipped().check_all(&texts.map(String::from), &records);
    assert_eq!(
        error_percentages(&records, &reports),
        [50.0, 0.0, 0.0, 0.0, 50.0]
    );
}

#[test]
fn the_papers_tables_read_back_from_json() {
    for table in TABLES {
        let results = Results::of(Paper::Jagfeld, table);
        assert!(!results.parts.is_empty());
        let json = serde_json::to_string(&results).unwrap();
        assert_eq!(Results::parse(&json), Ok(results));
    }
}

#[test]
fn later_or_damaged_results_are_refused() {
    assert_eq!(
        Results::parse(r#"{"version":2}"#),
        Err(ResultsError::Newer(2))
    );
    let json = serde_json::to_string(&Results::of(Paper::Jagfeld, 2)).unwrap();
    let error = Results::parse(&json.replace("65.9,", "")).unwrap_err();
    assert!(error.to_string().contains("one value for each measure"));
}

#[test]
fn a_table_replaces_only_what_is_between_its_own_marks() {
    let results = Results::of(Paper::Jagfeld, 2);
    let page = results.put_into("A\n<!-- table 2 -->old<!-- end of table -->\nB");
    let page = page.unwrap();
    assert!(page.starts_with("A\n") && page.ends_with("\nB") && !page.contains("old"));
    assert!(page.contains(&results.render(Style::Markdown)));
    assert_eq!(results.put_into(&page).as_ref(), Ok(&page));
    let unended = "<!-- table 2 --> prose <!-- table 3 --><!-- end of table -->";
    assert_eq!(
        results.put_into(unended),
        Err(ResultsError::NoPlace(2, "<!-- table 2 -->".into()))
    );
}

#[test]
fn a_recipe_whose_runs_are_gone_keeps_its_stored_lines() {
    let with = |system: &str, value: f64, missing: &[&str]| {
        let mut results = Results::of(Paper::Jagfeld, 2);
        results.parts[0].add(Line::of_seeds(system.into(), &[1], &[vec![value; 2]]));
        results.parts[0].note(format!("{system}-1 scored {value}."));
        results.missing = missing.iter().map(|&run| run.into()).collect();
        results
    };
    let ours = |results: &Results| -> Vec<f64> {
        let lines = results.parts[0].lines.iter().filter(|l| l.by == By::Utter);
        lines.map(|line| line.values[0]).collect()
    };
    let earlier = with("e2e-word", 1.0, &["e2e-word-2", "e2e-char-1"]);
    let mut other = with("e2e-char", 2.0, &["e2e-word-1", "e2e-word-2"]);
    other.keep_from(&earlier);
    assert_eq!(ours(&other), [1.0, 2.0]);
    assert_eq!(other.missing, ["e2e-word-2"]);
    assert!(
        other.parts[0]
            .notes
            .contains(&"e2e-word-1 scored 1.".into())
    );

    let mut again = with("e2e-word", 3.0, &["e2e-word-2", "e2e-char-1"]);
    let expected = again.clone();
    again.keep_from(&earlier);
    assert_eq!(again, expected);
}

#[test]
fn kept_notes_are_the_recipes_own_and_stay_in_their_place() {
    let mut now = Results::of(Paper::Jagfeld, 7);
    let mut earlier = now.clone();
    earlier.parts[0].add(Line::of_seeds("e2e-t1".into(), &[1], &[vec![1.0; 4]]));
    let notes = [
        "First.",
        "Tests:",
        "against e2e-t1: 0.01",
        "e2e-t12-1 stopped.",
        "Last.",
    ];
    earlier.parts[0].notes = notes.map(String::from).to_vec();
    now.parts[0].notes = vec!["First.".into(), "Last.".into()];
    now.missing = vec!["e2e-t1-1".into()];
    now.keep_from(&earlier);
    assert_eq!(
        now.parts[0].notes,
        ["First.", "Tests:", "against e2e-t1: 0.01", "Last."]
    );
}

#[test]
fn kept_lines_keep_their_general_notes_once() {
    let notes_after = |fresh: &[&str]| {
        let mut now = Results::of(Paper::Jagfeld, 2);
        let mut earlier = now.clone();
        earlier.parts[0].add(Line::of_seeds("e2e-word".into(), &[1], &[vec![1.0; 2]]));
        let stored = [
            "± is a spread.",
            "Tests:",
            "against e2e-char: 0.01",
            "bleu: tok:13a|utter:0.1.0",
        ];
        earlier.parts[0].notes = stored.map(String::from).to_vec();
        now.parts[0].notes = fresh.iter().map(|&note| note.into()).collect();
        now.missing = vec!["e2e-word-1".into()];
        now.keep_from(&earlier);
        now.parts.remove(0).notes
    };
    assert_eq!(
        notes_after(&[]),
        ["± is a spread.", "bleu: tok:13a|utter:0.1.0"]
    );
    assert_eq!(
        notes_after(&["bleu: tok:13a|utter:0.3.0"]),
        [
            "± is a spread.",
            "bleu: tok:13a|utter:0.3.0",
            "e2e-word was scored by Utter 0.1.0."
        ]
    );
}

#[test]
fn kept_lines_name_the_release_that_scored_them_until_they_are_rerun() {
    let made_by = |release: &str, finished: bool| {
        let mut results = Results::of(Paper::Jagfeld, 2);
        results.parts[0].notes = vec![format!("bleu: tok:13a|utter:{release}")];
        if finished {
            results.parts[0].add(Line::of_seeds("e2e-word".into(), &[1], &[vec![1.0; 2]]));
        } else {
            results.missing = vec!["e2e-word-1".into()];
        }
        results
    };
    let mut stored = made_by("0.1.0", true);
    for release in ["0.2.0", "0.3.0"] {
        let mut now = made_by(release, false);
        now.keep_from(&stored);
        assert_eq!(
            now.parts[0].notes[1..],
            ["e2e-word was scored by Utter 0.1.0."]
        );
        stored = now;
    }
    let mut rerun = made_by("0.4.0", true);
    rerun.keep_from(&stored);
    assert_eq!(rerun.parts[0].notes, ["bleu: tok:13a|utter:0.4.0"]);
}
