//! What every metric provides: statistics that add up over records, and scores from their sum.
//!
//! Intervals, tests and breakdowns then only add rows, and never look at a text again.

use crate::record::Record;

/// One record, with the texts to compare.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub record: &'a Record,
    /// None is blank, and there is at least one if the metric uses any.
    pub references: &'a [&'a str],
    /// One for each system.
    pub outputs: &'a [&'a str],
}

/// For each item, the statistics of each system's output, one system after another.
pub type Rows = Vec<Vec<f64>>;

/// Scores that come from the same statistics.
pub struct Family {
    pub names: &'static [&'static str],
    /// The settings that decide the score, for its signature.
    pub settings: &'static str,
    /// How many of a record's references it uses.
    pub references: usize,
    pub needs_facts: bool,
    /// Whether it aligns two texts, which takes more than linear time in their length.
    pub aligns: bool,
    pub measure: fn(&[Item]) -> Rows,
    /// The score at a position of `names`, from a sum of statistics.
    pub score: fn(&[f64], usize) -> f64,
}

pub const ALL_REFERENCES: usize = usize::MAX;

/// The quotient, or 0 where there is nothing to divide by.
pub fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

/// The mean of a score of each record, for statistics that end in a 1.
pub fn mean(sums: &[f64], position: usize) -> f64 {
    ratio(sums[position], sums[sums.len() - 1])
}

/// The harmonic mean in which recall counts `beta` times as much as precision.
pub fn f_score(precision: f64, recall: f64, beta: f64) -> f64 {
    let weight = beta * beta;
    ratio(
        (1.0 + weight) * precision * recall,
        weight * precision + recall,
    )
}

/// Edits for each hundred reference words, from the sums of both.
pub fn edit_rate(sums: &[f64], _: usize) -> f64 {
    100.0 * ratio(sums[0], sums[1])
}
