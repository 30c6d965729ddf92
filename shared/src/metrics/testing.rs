//! What the tests of the metrics share.

use proptest::test_runner::{Config, RngSeed};

use super::{Evaluation, Metric};
use crate::record::Record;

pub fn seeded() -> Config {
    Config {
        cases: 128,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.to_owned()).collect()
}

/// A record about a pub, with these references.
pub fn record(references: &[&str]) -> Record {
    Record {
        references: strings(references),
        ..Record::from_attributes([
            ("name", "The Otter"),
            ("eatType", "pub"),
            ("area", "riverside"),
        ])
    }
}

pub fn metrics(names: &str) -> Vec<Metric> {
    Metric::named(names.split(',')).unwrap()
}

pub fn score(name: &str, outputs: &[&str], records: &[Record]) -> f64 {
    let evaluation = Evaluation::new(records, &[strings(outputs)], &metrics(name)).unwrap();
    evaluation.scores(0)[0]
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
}
