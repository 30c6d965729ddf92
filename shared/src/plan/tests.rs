use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::check::Checker;
use crate::record::{Record, parse_mr};
use crate::text::Capitals;

const NAMES: [&str; 8] = ["Ada", "Bo", "Cleo", "Dag", "Eir", "Finn", "Gro", "Hal"];

fn with_text(mut record: Record, text: &str) -> Record {
    record.references.push(text.into());
    record
}

/// `colour` is copied, `heated` is paraphrased, and `id` is never said.
fn boats() -> Vec<Record> {
    let boat = |(at, name): (usize, &&str)| {
        let (colour, length) = (["Red", "Green", "Blue"][at % 3], 10 + at);
        let (heated, warmth) = [("yes", "is heated"), ("no", "is not heated")][at / 8 % 2];
        let mr = format!(
            "name[{name}], id[Q{at}x], heated[{heated}], colour[{colour}], length_m[{length}]"
        );
        let text = format!(
            "{name} is a {} boat. It measures {length} m and {warmth}.",
            colour.to_lowercase()
        );
        with_text(parse_mr(&mr).unwrap(), &text)
    };
    NAMES
        .iter()
        .cycle()
        .take(48)
        .enumerate()
        .map(boat)
        .collect()
}

fn people() -> Vec<Record> {
    let person = |(at, name): (usize, &&str)| {
        let (name, town) = (
            format!("{name}_Berg"),
            ["Orta", "Vik", "Lund", "Ely"][at % 4],
        );
        let record = Record::from_triples([
            (town, "mayor", "Ola_Nor"),
            (&name, "hometown", town),
            (&name, "sport", "Rowing"),
        ]);
        let name = name.replace('_', " ");
        with_text(
            record,
            &format!(
                "{name} is a star who grew up in {town}, which Ola Nor runs. Rowing is her sport."
            ),
        )
    };
    NAMES
        .iter()
        .cycle()
        .take(24)
        .enumerate()
        .map(person)
        .collect()
}

fn targets(planning: &Planning, record: Record) -> (Vec<String>, Cleaning) {
    let (lessons, cleaning) = planning.lessons(&[record], &planning.checker().unwrap());
    (
        lessons.into_iter().map(|lesson| lesson.target).collect(),
        cleaning,
    )
}

fn best_plan(planning: &Planning, record: &Record) -> Plan {
    let checker = planning.checker().unwrap();
    planning
        .plans(record, &checker.prepare(record), 1)
        .remove(0)
        .0
}

fn with_sketch<T>(planning: &Planning, record: &Record, read: impl FnOnce(Sketch) -> T) -> T {
    let checker = planning.checker().unwrap();
    read(planning.sketch(
        record,
        &checker.prepare(record),
        &best_plan(planning, record),
    ))
}

fn restore(planning: &Planning, record: &Record, symbols: &str) -> (String, usize) {
    let symbols: Vec<_> = symbols.split(' ').collect();
    with_sketch(planning, record, |sketch| {
        sketch.restore(&symbols, &Capitals::default())
    })
}

#[test]
fn a_corpus_shows_which_properties_are_copied_paraphrased_and_unsaid() {
    let (planning, lessons, ..) = Planning::learn(&boats());
    let treatments: Vec<_> = planning.treatments().collect();
    assert_eq!(
        treatments,
        [
            ("colour", Treatment::Copied),
            ("heated", Treatment::Paraphrased),
            ("id", Treatment::Unsaid),
            ("length_m", Treatment::Copied),
            ("name", Treatment::Copied),
        ]
    );
    assert_eq!(
        lessons[0].target,
        "@name is a @colour boat . it measures @lengthm m and is heated ."
    );
}

#[test]
fn the_planner_follows_the_corpus_and_not_the_record() {
    let (planning, ..) = Planning::learn(&boats());
    let record = parse_mr("heated[no], length_m[7], colour[Teal], name[Zed]").unwrap();
    assert_eq!(best_plan(&planning, &record).sentences, [[3, 2], [1, 0]]);
}

#[test]
fn a_graph_is_walked_in_the_order_and_direction_of_its_text() {
    let (planning, lessons, ..) = Planning::learn(&people());
    let plan = best_plan(&planning, &people()[0]);
    assert_eq!(plan.sentences, [vec![1, 0], vec![2]]);
    assert_eq!(
        lessons[0].target,
        "#1 is a star who grew up in @hometown , which @mayor runs . @sport is #1:his sport ."
    );
    assert!(planning.has_precedent(&people()[0], &plan));
    assert!(!planning.has_precedent(&people()[0], &Plan::new(vec![vec![2, 1, 0]])));
}

#[test]
fn cleaning_cuts_an_invention_and_takes_an_unsaid_fact_from_the_input() {
    let (planning, ..) = Planning::learn(&boats());
    let record = parse_mr("name[Zed], colour[Red], length_m[9]").unwrap();
    let (lessons, cleaning) = targets(
        &planning,
        with_text(record, "Zed is a red boat. It won in Paris in 1999."),
    );
    assert_eq!(lessons, ["@name is a @colour boat ."]);
    assert_eq!(
        (
            cleaning.facts_unsaid,
            cleaning.sentences_faulty,
            cleaning.changed
        ),
        (1, 1, 1)
    );
}

#[test]
fn cleaning_cuts_a_claim_in_common_words() {
    let (planning, ..) = Planning::learn(&boats());
    let record = parse_mr("name[Zed], colour[Red]").unwrap();
    let (lessons, cleaning) = targets(
        &planning,
        with_text(record, "Zed is a red boat. It never sinks."),
    );
    assert_eq!(lessons, ["@name is a @colour boat ."]);
    assert_eq!(cleaning.sentences_ungrounded, 1);
}

#[test]
fn texts_that_all_say_more_than_their_facts_are_shortened() {
    let boat = |(at, name): (usize, &&str)| {
        let text = format!(
            "{name} (built {}) is a red boat which sank off Cape Q{at}.",
            1900 + at
        );
        with_text(
            parse_mr(&format!("name[{name}], colour[red]")).unwrap(),
            &text,
        )
    };
    let names = NAMES.iter().cycle().take(48);
    let (_, lessons, cleaning, _) =
        Planning::learn(&names.enumerate().map(boat).collect::<Vec<_>>());
    assert_eq!(lessons[0].target, "@name is a @colour boat .");
    assert_eq!((cleaning.shortened, cleaning.discarded), (48, 0));
}

#[test]
fn a_word_of_one_text_alone_is_never_said() {
    let mut records = boats()[..6].to_vec();
    records[0].references[0] = "Ada is a red boat from melbourne.".into();
    let (planning, ..) = Planning::learn(&records);
    with_sketch(&planning, &records[0], |sketch| {
        sketch.for_each_word(|word| assert_ne!(word, "melbourne"))
    });
}

#[test]
fn what_a_known_subject_is_does_not_pass_to_a_new_one() {
    let (planning, ..) = Planning::learn(&people());
    let allows = |subject: &str, wanted: &str| {
        let record =
            Record::from_triples([(subject, "hometown", "Orta"), (subject, "sport", "Rowing")]);
        let mut is_allowed = false;
        with_sketch(&planning, &record, |sketch| {
            sketch.for_each_word(|word| is_allowed |= word == wanted)
        });
        is_allowed
    };
    assert!(allows("Ada_Berg", "star") && allows("Rex", "grew"));
    assert!(!allows("Rex", "star"));
}

#[test]
fn a_pronoun_needs_a_gender_from_the_record() {
    let (planning, ..) = Planning::learn(&people());
    let say = |more: &[(&str, &str, &str)]| {
        let record = Record::from_triples([&[("Rex", "sport", "Rowing")], more].concat());
        restore(&planning, &record, "#1 rows . #1:his sport is @sport .").0
    };
    assert_eq!(say(&[]), "Rex rows. Rex's sport is Rowing.");
    assert_eq!(
        say(&[("Rex", "gender", "female")]),
        "Rex rows. Her sport is Rowing."
    );
}

#[test]
fn a_known_value_is_written_as_the_corpus_does_and_a_new_one_as_given() {
    let (planning, ..) = Planning::learn(&boats());
    for (colour, text) in [
        ("Green", "eBoat is a green boat."),
        ("Ice Blue", "eBoat is an Ice Blue boat."),
    ] {
        let record = parse_mr(&format!("name[eBoat], colour[{colour}]")).unwrap();
        assert_eq!(
            restore(&planning, &record, "@name is a @colour boat ."),
            (text.into(), 0)
        );
    }
}

#[test]
fn a_missing_or_foreign_placeholder_is_counted() {
    let (planning, ..) = Planning::learn(&boats());
    let record = parse_mr("name[Zed], colour[Red]").unwrap();
    assert_eq!(
        restore(&planning, &record, "@name measures @lengthm m .").1,
        2
    );
}

#[test]
fn a_value_led_in_by_another_propertys_words_has_no_precedent() {
    let (planning, ..) = Planning::learn(&boats());
    let record = parse_mr("name[Zed], colour[Red], length_m[9], heated[yes]").unwrap();
    let has_precedent = |text: &str| {
        let symbols: Vec<_> = text.split(' ').collect();
        with_sketch(&planning, &record, |sketch| sketch.has_precedent(&symbols))
    };
    assert!(has_precedent(
        "@name is a @colour boat . it measures @lengthm m and is heated ."
    ));
    assert!(!has_precedent(
        "@name is a @colour boat . @name is a @lengthm boat . it is heated ."
    ));
    assert!(!has_precedent(
        "@name is a @colour boat boat . it measures @lengthm m and is heated ."
    ));
}

#[test]
fn a_new_paraphrased_value_or_a_new_sort_of_value_cannot_be_said() {
    let (planning, ..) = Planning::learn(&boats());
    let record =
        parse_mr("name[7], colour[Teal], heated[partly], length_m[unknown yet], keel[deep]")
            .unwrap();
    let sayable = planning.sayable(&record, &planning.checker().unwrap().prepare(&record));
    assert_eq!(sayable, [true, true, false, false, false].map(Some));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_plan_has_each_fact_once_in_connected_sentences(
        triples in prop::collection::vec(("[A-D]", "hometown|mayor|x", "[A-F]"), 1..9),
    ) {
        static PLANNING: std::sync::LazyLock<Planning> = std::sync::LazyLock::new(|| Planning::learn(&people()).0);
        let record = Record::from_triples(triples.iter().map(|(s, p, o)| (&**s, &**p, &**o)));
        let plans = PLANNING.plans(&record, &Checker::only(Vec::new()).prepare(&record), 5);
        prop_assert!(!plans.is_empty() && plans.is_sorted_by(|a, b| a.1 >= b.1));
        for (plan, _) in plans {
            let mut facts: Vec<_> = plan.facts().collect();
            facts.sort_unstable();
            prop_assert_eq!(facts, (0..triples.len()).collect::<Vec<_>>());
            let ends = |&fact: &usize| [&triples[fact].0, &triples[fact].2];
            for (at, sentence) in plan.sentences.iter().flat_map(|s| (1..s.len()).map(move |at| (at, s))) {
                prop_assert!(sentence[..at].iter().flat_map(ends).any(|end| ends(&sentence[at]).contains(&end)));
            }
        }
    }

    #[test]
    fn any_text_gives_lessons_whose_placeholders_fit_their_inputs(
        values in prop::collection::vec("[A-Cé1-3 .()\"]{0,6}", 3),
        pieces in prop::collection::vec((0..6usize, "[a .,?(\"'İ]{0,4}| he | her "), 0..8),
        is_graph: bool,
    ) {
        let record = match is_graph {
            true => Record::from_triples([(&*values[0], "p", &*values[1]), (&values[1], "q", &values[2])]),
            false => Record::from_attributes([("name", &*values[0]), ("p", &values[1]), ("p", &values[2])]),
        };
        let text: String = pieces.iter().flat_map(|(at, words)| [values.get(*at).map_or("", String::as_str), words]).collect();
        let (_, lessons, cleaning, _) = Planning::learn(&vec![with_text(record, &text); 4]);
        prop_assert_eq!(lessons.is_empty(), cleaning.discarded == 4);
        for lesson in lessons {
            for numbered in lesson.target.split(' ').filter(|symbol| symbol.len() > 1 && symbol.starts_with('#')) {
                prop_assert!(lesson.source.split(' ').any(|symbol| symbol == &numbered[..2]));
            }
        }
    }
}
