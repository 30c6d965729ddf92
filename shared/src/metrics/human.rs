//! What people score when their texts are taken for outputs (Jagfeld et al. 2018, section 6.2).

use std::ops::Range;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::error::{ScoreError, check_counts};
use super::evaluation::{Evaluation, references_of};
use super::metric::Metric;
use crate::record::Record;

/// Each round scores the whole corpus, so one record with very many references must not set them.
const MOST_ROUNDS: usize = 100;

/// A record's references without repeats, since a text would score perfectly against its own copy.
fn distinct_references(record: &Record) -> impl Iterator<Item = &str> {
    let mut seen = FxHashSet::default();
    references_of(record).filter(move |&text| seen.insert(text))
}

/// The rounds that it takes to use every reference once, given each record's number of them.
pub(super) fn rounds(counts: impl Iterator<Item = usize>) -> Range<usize> {
    0..counts.max().unwrap_or(0).min(MOST_ROUNDS)
}

/// For each round, the scores of every record's n-th reference against its others. A record that
/// runs out starts again at its first, and one with a single reference is left out.
pub fn human_scores(records: &[Record], metrics: &[Metric]) -> Result<Vec<Vec<f64>>, ScoreError> {
    let kept = with_two_references(records)?;
    let score_round = |round: usize| {
        let (texts, rest): (Vec<_>, Vec<_>) = kept
            .iter()
            .map(|&at| take_reference(&records[at], |count| round % count))
            .unzip();
        let evaluation = Evaluation::new(&rest, &[texts], metrics)
            .map_err(|error| error.among(&kept).in_references())?;
        Ok(evaluation.scores(0))
    };
    let counts = records
        .iter()
        .map(|record| distinct_references(record).count());
    rounds(counts).into_par_iter().map(score_round).collect()
}

/// Evaluates systems on the records that [`human_scores`] uses, each less one random reference.
pub fn against_one_fewer(
    records: &[Record],
    systems: &[impl AsRef<[String]>],
    metrics: &[Metric],
    seed: u64,
) -> Result<Evaluation, ScoreError> {
    check_counts(records, systems)?;
    let kept = with_two_references(records)?;
    let mut random = Pcg32::seed_from_u64(seed);
    let rest: Vec<_> = kept
        .iter()
        .map(|&at| {
            take_reference(&records[at], |count| {
                random.random_range(0..count as u32) as usize
            })
            .1
        })
        .collect();
    let outputs: Vec<Vec<_>> = systems
        .iter()
        .map(|texts| kept.iter().map(|&at| texts.as_ref()[at].clone()).collect())
        .collect();
    Evaluation::new(&rest, &outputs, metrics).map_err(|error| error.among(&kept))
}

fn with_two_references(records: &[Record]) -> Result<Vec<usize>, ScoreError> {
    let kept: Vec<_> = (0..records.len())
        .filter(|&at| distinct_references(&records[at]).count() > 1)
        .collect();
    if kept.is_empty() {
        Err(ScoreError::SingleReferences)
    } else {
        Ok(kept)
    }
}

/// The reference that `choose` picks given their number, and the record without it.
fn take_reference(record: &Record, choose: impl FnOnce(usize) -> usize) -> (String, Record) {
    let mut rest = record.clone();
    rest.references = distinct_references(record).map(String::from).collect();
    (rest.references.remove(choose(rest.references.len())), rest)
}

impl ScoreError {
    /// Gives a record its number among all records, and not among those kept.
    fn among(mut self, kept: &[usize]) -> Self {
        if let Self::NoFacts { record, .. } | Self::TooLong { record, .. } = &mut self {
            *record = kept[*record - 1] + 1;
        }
        self
    }

    fn in_references(mut self) -> Self {
        if let Self::TooLong { system, .. } = &mut self {
            *system = None;
        }
        self
    }
}
