//! Counting a model's hypotheses by their readings.

use std::ops::Range;

use rayon::prelude::*;

use super::{Class, Reading, Template};
use crate::record::Record;

/// For each record, the readings of its hypotheses, best first.
pub struct Tally(Vec<Vec<Reading>>);

impl Tally {
    pub fn of(records: &[Record], hypotheses: &[Vec<String>]) -> Self {
        let read = |(record, texts): (&Record, &Vec<String>)| {
            texts.iter().map(|text| Reading::of(record, text)).collect()
        };
        Self(records.par_iter().zip(hypotheses).map(read).collect())
    }

    fn mean(&self, count: impl Fn(&[Reading]) -> usize) -> f64 {
        let total: usize = self.0.iter().map(|readings| count(readings)).sum();
        total as f64 / self.0.len().max(1) as f64
    }

    /// The paper's c@1, c@2, c@5 and c@30: the mean number of correct texts among the best n.
    pub fn correct(&self) -> Vec<f64> {
        let among = |n| self.mean(|list| list.iter().take(n).filter(|r| r.is_correct).count());
        [1, 2, 5, 30].map(among).to_vec()
    }

    /// The percentage of each class at some ranks, which count from 0.
    pub fn classes(&self, ranks: Range<usize>) -> Vec<f64> {
        let readings = || (self.0.iter()).flat_map(|l| l.iter().take(ranks.end).skip(ranks.start));
        let all = readings().count().max(1) as f64;
        let percentage =
            |class| 100.0 * readings().filter(|r| r.class == class).count() as f64 / all;
        let [one, two] = [Template::One, Template::Two].map(Class::Follows);
        let classes = [one, two, Class::Mixture, Class::Neither];
        classes.map(percentage).to_vec()
    }

    /// The percentages of records with any mixture, and with a correct one.
    pub fn mixtures(&self) -> Vec<f64> {
        let percentage = |may_be_wrong: bool| {
            let counts = |r: &Reading| r.class == Class::Mixture && (may_be_wrong || r.is_correct);
            100.0 * self.mean(|readings| readings.iter().any(counts).into())
        };
        vec![percentage(true), percentage(false)]
    }
}
