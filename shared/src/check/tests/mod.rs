mod domains;
mod tables;
mod wordings;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Checker, ErrorKind, coverage, slot_error_rate};
use crate::record::{Record, parse_mr};

/// The errors and unchecked facts, as in `dropped colour; unchecked waterproof`.
fn findings(checker: &Checker, record: &Record, text: &str) -> String {
    let report = checker.check(record, text);
    let errors = report
        .errors
        .iter()
        .map(|error| format!("{} {}", error.kind, error.property));
    let unchecked = report
        .unchecked
        .iter()
        .map(|&fact| format!("unchecked {}", record.facts[fact].property));
    let all: Vec<_> = errors
        .chain(unchecked)
        .map(|finding| finding.trim().to_owned())
        .collect();
    all.join("; ")
}

#[track_caller]
fn assert_finds_with(checker: &Checker, mr: &str, cases: &[(&str, &str)]) {
    let record = parse_mr(mr).unwrap();
    let found = |&(text, expected): &(&str, &str)| {
        let found = findings(checker, &record, text);
        (found != expected)
            .then(|| format!("{text}\n  expected: {expected}\n  found:    {found}\n"))
    };
    let wrong: String = cases.iter().filter_map(found).collect();
    assert!(wrong.is_empty(), "\n{wrong}");
}

#[track_caller]
fn assert_finds(mr: &str, cases: &[(&str, &str)]) {
    assert_finds_with(Checker::shipped(), mr, cases);
}

#[test]
fn spans_give_the_words_of_each_fact() {
    let record = parse_mr("name[Zyxwa Café], priceRange[cheap], area[riverside]").unwrap();
    let text = "By the river is Zyxwa Cafe, with low prices.";
    let spans = Checker::shipped().check(&record, text).spans;
    let said: Vec<_> = spans
        .into_iter()
        .map(|span| (span.fact, &text[span.range]))
        .collect();
    assert_eq!(said, [(2, "river"), (0, "Zyxwa Cafe"), (1, "low prices")]);
}

#[test]
fn corpus_figures_add_up_the_records() {
    let mut records =
        vec![parse_mr("name[Zyxwa], eatType[pub], food[Thai], area[riverside]").unwrap(); 3];
    records[0].references = vec!["It is a pub. It is Thai. It is by the river.".into()];
    let outputs = [
        "Zyxwa is a Thai pub by the river.",
        "Zyxwa is a pub. It is cheap.",
        "",
    ]
    .map(String::from);
    assert_eq!(slot_error_rate(&outputs, &records), 100.0 * 7.0 / 12.0);
    let figures = coverage(&outputs, &records)
        .rows()
        .map(|(_, figure)| figure);
    assert_eq!(figures, [3.0, 100.0 * (2.0 / 3.0), 3.0, 1.5, 4.0, 1.0, 0.5]);
}

#[test]
fn a_record_with_thousands_of_facts_is_checked_in_full() {
    let pairs: Vec<_> = (0..3000)
        .map(|n| {
            (
                format!("part {n} maker"),
                format!("Works Number {}", n + 5000),
            )
        })
        .collect();
    let record = Record::from_attributes(
        pairs
            .iter()
            .map(|(property, value)| (&**property, &**value)),
    );
    let text: String = pairs[1..]
        .iter()
        .map(|(property, value)| format!("Its {property} is {value}. "))
        .collect();
    assert_eq!(
        findings(Checker::shipped(), &record, &text),
        "dropped part 0 maker"
    );
}

const AWKWARD: &str = "([aA01é£%.,'(_/ -]|yes|no |not |or |the |May |pub |high |price |kid |friendly |Aromi |million |n't| \\. ){0,10}";

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_fact_is_said_faulted_or_unchecked(
        facts in prop::collection::vec(("name|priceRange|familyFriendly|eatType|has_pub|a|", AWKWARD), 0..5),
        between in AWKWARD,
    ) {
        let record = Record::from_attributes(facts.iter().map(|(property, value)| (&**property, &**value)));
        let text = facts.iter().skip(1).map(|(_, value)| &**value).collect::<Vec<_>>().join(&between);
        let report = Checker::shipped().check(&record, &text);
        for fact in 0..facts.len() {
            let is_said = report.spans.iter().any(|span| span.fact == fact);
            let is_faulted = report.errors.iter().any(|error| error.fact == Some(fact) && error.kind != ErrorKind::Repeated);
            prop_assert_ne!(report.unchecked.contains(&fact), is_said || is_faulted);
        }
        prop_assert!(report.spans.iter().all(|span| text.get(span.range.clone()).is_some()));
    }
}

#[test]
fn the_texts_of_rules_pass() {
    for mr in [
        "name[Car 9], top_speed_kmh[180], doors[5], seats[5], automatic[no], temp_c[-3], revenue_usd_m[5.2]",
        "name[Soup], vegan[no], gluten_free[no], contains_nuts[no], protein_g[12], fat_g[12], price[£4.50]",
        "name[Ida Berg], gender[F], date of birth[10 January 1914], date of birth[January 10 1914]",
        "Italy | demonym | Italians\nItaly | language | Italian_language",
        "Ska_punk | origin | Ska\nSka_punk | origin | Punk_rock",
    ] {
        let record = parse_mr(mr).unwrap();
        let text = crate::rules::describe(&record, 0).text;
        assert_eq!(findings(Checker::shipped(), &record, &text), "", "{text}");
    }
}
