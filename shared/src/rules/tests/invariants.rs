//! What holds for every record.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{facts_said, record};
use crate::record::{Fact, Qualifier, Record, Shape};
use crate::rules::{describe, describe_rest};

const PROPERTIES: &[&str] = &[
    "name",
    "first name",
    "type",
    "occupation",
    "colour",
    "nationality",
    "age",
    "gender",
    "city",
    "country",
    "born",
    "birthDate",
    "died",
    "founder",
    "founded",
    "price",
    "currency",
    "weight_kg",
    "price per night (EUR)",
    "has_pool",
    "isPartOf",
    "can swim",
    "products",
    "notes",
    "description",
    "id",
    "member of sports team",
    "number of rooms",
    "is",
    "has",
    "can",
    "of",
    "per",
    "%",
    "",
    "first",
    "last of",
    "total",
    "a",
    "its",
    "does",
    "always",
    "{}",
    "a|b: ~",
    "wörter",
    "()",
    "n",
    "max",
    "model",
    "brand",
    "home team",
    "away team",
    "date",
    "humidity",
    "pronouns",
    "pets allowed",
];
const VALUES: &[&str] = &[
    "Ann",
    "Bo Lee",
    "Graz",
    "Austria",
    "Graz, Austria",
    "yes",
    "no",
    "1",
    "0",
    "1998",
    "2.5",
    "-3",
    "£20",
    "EUR",
    "1981-05-04",
    "pub",
    "Green",
    "British",
    "female",
    "none",
    "dontcare",
    "",
    "Hayes F.C.",
    "It is fine.",
    "a",
    "it",
    "X_(film)",
    "\"q\"",
    "3 (metres)",
    "é",
    "maybe",
    "on request",
    "No, never",
];

fn words(common: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop_oneof![
        6 => prop::sample::select(common).prop_map(str::to_owned),
        1 => (prop::sample::select(common), prop::sample::select(common)).prop_map(|(one, other)| format!("{one} {other}")),
        1 => prop::collection::vec(prop::sample::select(&['a', 's', 'e', 'd', 'İ', 'ß', '世', '1', ' ', '-', '_', '(', ')', '.', ',', '\n', '"', '{', '−'][..]), 0..12).prop_map(String::from_iter),
    ]
}

fn records() -> impl Strategy<Value = Record> {
    let qualifier = (words(PROPERTIES), words(VALUES))
        .prop_map(|(property, value)| Qualifier { property, value });
    let qualifiers =
        prop_oneof![8 => Just(Vec::new()), 1 => prop::collection::vec(qualifier, 1..3)];
    let subject = prop::sample::select(&["Ann", "Ann", "Ann", "Bo Lee", "Graz", "1998", ""][..]);
    let fact = (subject, words(PROPERTIES), words(VALUES), qualifiers).prop_map(
        |(subject, property, value, qualifiers)| Fact {
            qualifiers,
            ..Fact::new(subject, property, value)
        },
    );
    let act = prop::sample::select(
        &[
            None,
            None,
            None,
            Some("?confirm"),
            Some("ask"),
            Some("inform_no_match"),
        ][..],
    );
    (prop::collection::vec(fact, 1..14), any::<bool>(), act).prop_map(|(facts, is_graph, act)| {
        Record {
            facts,
            shape: if is_graph {
                Shape::Triples
            } else {
                Shape::Attributes
            },
            act: act.map(str::to_owned),
            ..Record::default()
        }
    })
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_fact_is_said_once_on_one_line(record in records()) {
        let description = describe(&record, 0);
        prop_assert_eq!(facts_said(&description), (0..record.facts.len()).collect::<Vec<_>>(), "{}", description.text);
        prop_assert!(!description.text.contains('\n'));
    }

    #[test]
    fn the_rest_is_exactly_the_facts_asked_for(record in records(), step in 1..4usize) {
        let facts: Vec<_> = (0..record.facts.len()).step_by(step).collect();
        let description = describe_rest(&record, &facts, 0);
        prop_assert_eq!(facts_said(&description), facts, "{}", description.text);
    }
}

#[test]
fn a_span_covers_the_words_that_say_its_fact() {
    let description = describe(
        &record("name[Rex], age[8], breed[Beagle], sex[M], weight_kg[9], barks_at_cats[no]"),
        0,
    );
    let said = |fact| {
        description
            .spans
            .iter()
            .find(|span| span.fact == fact)
            .map(|span| &description.text[span.range.clone()])
    };
    assert_eq!(
        [0, 1, 2, 3, 4].map(said),
        ["Rex", "8", "Beagle", "He", "9 kg"].map(Some),
        "{}",
        description.text
    );
}

#[test]
fn five_hundred_facts_are_said_in_full_over_many_sentences() {
    let fact = |n| {
        Fact::new(
            "Kite",
            if n % 2 == 0 {
                "products".to_owned()
            } else {
                format!("field {n}")
            },
            format!("item{n}x"),
        )
    };
    let record = Record {
        facts: (0..500).map(fact).collect(),
        ..Record::default()
    };
    let description = describe(&record, 0);
    assert_eq!(description.spans.len(), 500);
    for span in &description.spans {
        assert_eq!(
            description.text[span.range.clone()],
            record.facts[span.fact].value
        );
    }
    assert!(
        description
            .text
            .split(". ")
            .all(|sentence| sentence.len() < 120)
    );
}

#[test]
fn a_long_chain_and_a_circle_of_subjects_come_to_an_end() {
    let fact = |n: usize| {
        Fact::new(
            format!("N{n}"),
            "isPartOf",
            format!("N{}", (n + 1) % 20_000),
        )
    };
    let record = Record {
        facts: (0..20_000).map(fact).collect(),
        shape: Shape::Triples,
        ..Record::default()
    };
    assert_eq!(describe(&record, 0).spans.len(), 20_000);
}

#[test]
fn the_rest_follows_an_introduction_with_a_pronoun_and_the_right_tense() {
    let record = record("name[Ida Berg], sex[female], died[1950], employer[Nordlys]");
    assert_eq!(
        describe_rest(&record, &[3], 0).text,
        "She worked for Nordlys."
    );
}
