//! Measuring the outputs of some systems against one set of records.

use std::ops::Range;

use rayon::prelude::*;

use super::error::{ScoreError, check_counts, check_items};
use super::family::{Item, Rows};
use super::metric::Metric;
use super::score::FAMILIES;
use crate::record::Record;

/// The statistics of each system's text for each record.
pub struct Evaluation {
    metrics: Vec<Metric>,
    /// For each metric, where its statistics are in a row.
    columns: Vec<Range<usize>>,
    pub(super) width: usize,
    /// For each system, one row after another.
    statistics: Vec<Vec<f64>>,
    reference_counts: Vec<usize>,
}

impl Evaluation {
    /// Each system has one text for each record. Blank references count as absent.
    pub fn new(
        records: &[Record],
        systems: &[impl AsRef<[String]>],
        metrics: &[Metric],
    ) -> Result<Self, ScoreError> {
        check_counts(records, systems)?;
        let references: Vec<Vec<&str>> = records
            .iter()
            .map(|record| references_of(record).collect())
            .collect();
        let outputs: Vec<Vec<&str>> = (0..records.len())
            .map(|at| {
                systems
                    .iter()
                    .map(|texts| texts.as_ref()[at].trim())
                    .collect()
            })
            .collect();
        let items_for = |metric: &Metric| -> Vec<Item> {
            let most = metric.family().references;
            let texts = references.iter().zip(&outputs);
            (records.iter().zip(texts))
                .map(|(record, (references, outputs))| Item {
                    record,
                    references: &references[..references.len().min(most)],
                    outputs,
                })
                .collect()
        };

        let mut by_family = metrics.to_vec();
        by_family.sort_by_key(|metric| metric.family);
        by_family.dedup_by_key(|metric| metric.family);
        for metric in &by_family {
            check_items(&items_for(metric), *metric)?;
        }
        let measured: Vec<Rows> = by_family
            .par_iter()
            .map(|metric| (metric.family().measure)(&items_for(metric)))
            .collect();

        let mut spans = vec![0..0; FAMILIES.len()];
        let mut width = 0;
        for (metric, rows) in by_family.iter().zip(&measured) {
            let start = width;
            width += rows[0].len() / systems.len().max(1);
            spans[metric.family] = start..width;
        }
        let rows_of = |system: usize| {
            let mut statistics = Vec::with_capacity(records.len() * width);
            for at in 0..records.len() {
                for rows in &measured {
                    let share = rows[at].len() / systems.len();
                    statistics.extend_from_slice(&rows[at][system * share..][..share]);
                }
            }
            statistics
        };
        Ok(Self {
            metrics: metrics.to_vec(),
            columns: metrics
                .iter()
                .map(|metric| spans[metric.family].clone())
                .collect(),
            width,
            statistics: (0..systems.len()).map(rows_of).collect(),
            reference_counts: references.iter().map(Vec::len).collect(),
        })
    }

    pub fn metrics(&self) -> &[Metric] {
        &self.metrics
    }

    /// One system's scores on all records, in the order of [`Self::metrics`].
    pub fn scores(&self, system: usize) -> Vec<f64> {
        self.score_sums(&self.sum(system, 0..self.records()))
    }

    /// Everything that decides a score besides the texts.
    pub fn signature(&self, metric: Metric) -> String {
        let family = metric.family();
        let mut counts = self
            .reference_counts
            .iter()
            .map(|&count| count.min(family.references));
        let first = counts.next().unwrap_or(0);
        let references = if family.references == 0 {
            String::new()
        } else if counts.all(|count| count == first) {
            format!("nrefs:{first}|")
        } else {
            "nrefs:var|".to_owned()
        };
        format!(
            "{references}{}|utter:{}",
            family.settings,
            env!("CARGO_PKG_VERSION")
        )
    }

    /// One line for each signature, after the names of the scores that have it.
    pub(super) fn signature_notes(&self) -> Vec<String> {
        let note = |same: &[Metric]| {
            let names = match same {
                [first, _, _, .., last] => format!("{} to {}", first.name(), last.name()),
                _ => same
                    .iter()
                    .map(|metric| metric.name())
                    .collect::<Vec<_>>()
                    .join(", "),
            };
            format!("{names}: {}", self.signature(same[0]))
        };
        self.metrics
            .chunk_by(|a, b| a.family == b.family)
            .map(note)
            .collect()
    }

    pub(super) fn systems(&self) -> usize {
        self.statistics.len()
    }

    pub(super) fn records(&self) -> usize {
        self.reference_counts.len()
    }

    pub(super) fn row(&self, system: usize, record: usize) -> &[f64] {
        &self.statistics[system][record * self.width..][..self.width]
    }

    pub(super) fn sum(&self, system: usize, records: impl IntoIterator<Item = usize>) -> Vec<f64> {
        let mut sums = vec![0.0; self.width];
        for record in records {
            for (sum, value) in sums.iter_mut().zip(self.row(system, record)) {
                *sum += value;
            }
        }
        sums
    }

    pub(super) fn score_sums(&self, sums: &[f64]) -> Vec<f64> {
        let score = |(metric, columns): (&Metric, &Range<usize>)| {
            (metric.family().score)(&sums[columns.clone()], metric.position)
        };
        self.metrics.iter().zip(&self.columns).map(score).collect()
    }
}

/// A record's references, trimmed and without the blank ones.
pub(super) fn references_of(record: &Record) -> impl Iterator<Item = &str> {
    let trimmed = record
        .references
        .iter()
        .map(|text| text.trim_matches(super::tokens::is_space));
    trimmed.filter(|text| !text.is_empty())
}

/// The headline BLEU on 0–100, over the records that have a reference. A missing output is empty.
pub fn bleu(outputs: &[String], records: &[Record]) -> f64 {
    let outputs = outputs
        .iter()
        .map(String::as_str)
        .chain(std::iter::repeat(""));
    let pairs: Vec<_> = records.iter().zip(outputs).collect();
    let references: Vec<Vec<_>> = records
        .iter()
        .map(|record| references_of(record).collect())
        .collect();
    let items: Vec<_> = (pairs.iter().zip(&references))
        .filter(|(_, references)| !references.is_empty())
        .map(|((record, output), references)| Item {
            record,
            references,
            outputs: std::slice::from_ref(output),
        })
        .collect();
    let family = &super::score::BLEU;
    let add = |sums: Vec<f64>, row: Vec<f64>| {
        sums.iter()
            .zip(row)
            .map(|(sum, value)| sum + value)
            .collect()
    };
    let sums = (family.measure)(&items).into_iter().reduce(add);
    sums.map_or(0.0, |sums| (family.score)(&sums, 0))
}
