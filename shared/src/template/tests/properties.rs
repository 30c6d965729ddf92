use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::{Pack, SHIPPED, assert_complete, record, shipped};
use crate::record::Record;
use crate::template::syntax::{escaped_words, quoted, slot_name};

static PACKS: LazyLock<Vec<Pack>> =
    LazyLock::new(|| SHIPPED.iter().map(|(name, _)| shipped(name)).collect());

const PROPERTIES: &[&str] = &[
    "name",
    "eatType",
    "food",
    "priceRange",
    "customer rating",
    "area",
    "near",
    "familyFriendly",
    "country",
    "location",
    "birthPlace",
    "capital",
    "leaderName",
    "date of birth",
    "date of death",
    "occupation",
    "given name",
    "sex or gender",
    "member of sports team",
    "zest",
];
const VALUES: &[&str] = &[
    "Ann",
    "Ann Berg (cook)",
    "yes",
    "no",
    "high",
    "pub",
    "male",
    "1",
    "4 May 1981",
    "£20-25",
    "Hayes F.C.",
    "United States",
    "Été, Ohio",
    "3 out of 5",
];
const SCRAPS: &[&str] = &[
    "<",
    ">",
    "[",
    "]",
    "{",
    "}",
    "|",
    "~",
    "@is",
    "(s)",
    "\\",
    "\"",
    ":",
    "=",
    "*",
    " ",
    "\n",
    "\n  ",
    "#",
    "é",
    ".",
    ",",
    "a ",
    "<name>",
    "<x>",
    "<It>",
    "<its y(s)>",
    "<if x>",
    "<also>",
    "[sentences]",
    "[words x]",
    "1..2",
];

fn config() -> Config {
    Config {
        cases: 400,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn shipped_packs_say_every_fact_of_any_record(
        facts in prop::collection::vec((select(&VALUES[..4]), select(PROPERTIES), select(VALUES)), 1..12),
        seed in 0..9_u64,
    ) {
        let attributes = Record::from_attributes(facts.iter().map(|&(_, property, value)| (property, value)));
        for record in [attributes, Record::from_triples(facts)] {
            for pack in PACKS.iter() {
                let description = pack.describe(&record, seed);
                assert_complete(&record, &description);
                for blemish in ["  ", " ,", " .", ",,", ",.", "..", "()"] {
                    prop_assert!(!description.text.contains(blemish), "{}", description.text);
                }
            }
        }
    }

    #[test]
    fn any_source_gives_an_error_or_a_pack_that_says_everything(
        scraps in prop::collection::vec(select(SCRAPS), 0..10),
    ) {
        match Pack::parse("x", &format!("utter pack 1\n[texts]\n{}", scraps.concat())) {
            Ok(pack) => {
                let record = record("name[Ann], x[1], x[two]");
                assert_complete(&record, &pack.describe(&record, 0));
            }
            Err(error) => prop_assert!(error.line >= 3),
        }
    }

    #[test]
    fn written_words_and_names_read_back_as_themselves(marks in "[<>\\[\\]{}|~@\\\\\":=*#(s)a-z]{1,8}") {
        let words = format!("X{marks}x");
        let template = format!("{} <{} = {}>", escaped_words(&words), slot_name(&marks), quoted(&words));
        let pack = super::pack(&format!("[texts]\n{template}"));
        let record = Record::from_attributes([(marks.as_str(), words.as_str())]);
        prop_assert_eq!(pack.describe(&record, 0).text, format!("{words} {words}."));
    }
}
