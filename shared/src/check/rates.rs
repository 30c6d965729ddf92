//! Corpus figures from the check. Each record gives counts that add up.

use std::iter::Sum;
use std::ops::Add;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Checker, ErrorKind, Report};
use crate::record::Record;
use crate::text::sentences;

/// Errors by kind, beside the number of facts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct SlotErrors {
    pub facts: usize,
    pub dropped: usize,
    pub added: usize,
    pub changed: usize,
    pub repeated: usize,
    pub unchecked: usize,
}

impl SlotErrors {
    pub fn of(record: &Record, report: &Report) -> Self {
        Self {
            facts: record.facts.len(),
            dropped: report.count(ErrorKind::Dropped),
            added: report.count(ErrorKind::Added),
            changed: report.count(ErrorKind::Changed),
            repeated: report.count(ErrorKind::Repeated),
            unchecked: report.unchecked.len(),
        }
    }

    /// The errors that count in the rate. Repeats do not, as in the published E2E figures.
    pub fn errors(&self) -> usize {
        self.dropped + self.added + self.changed
    }

    /// Errors per 100 facts.
    pub fn rate(&self) -> f64 {
        100.0 * mean(self.errors(), self.facts)
    }
}

/// The counts behind Table 4 of Poulter (2019), where a slot type is a property.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Coverage {
    pub records: usize,
    /// Records whose output is not empty.
    pub covered: usize,
    /// Records that have a reference.
    pub referenced: usize,
    /// In each record's first reference.
    pub reference_sentences: usize,
    pub output_sentences: usize,
    pub slots: usize,
    /// In covered records, the properties with a fact dropped or changed and none said.
    pub unused: usize,
    /// Added properties that the record lacks, and added numbers and names of no known property.
    pub invented: usize,
}

impl Coverage {
    pub fn of(record: &Record, text: &str, report: &Report) -> Self {
        let property = |fact: usize| record.facts[fact].property.as_str();
        let slots: FxHashSet<_> = (0..record.facts.len()).map(property).collect();
        let said: FxHashSet<_> = report
            .spans
            .iter()
            .map(|span| property(span.fact))
            .collect();
        let faulty = report
            .errors
            .iter()
            .filter_map(|error| error.fact)
            .map(property);
        let unused: FxHashSet<_> = faulty.filter(|property| !said.contains(property)).collect();
        let mut invented = FxHashSet::default();
        let is_new = |property: &&str| {
            property.is_empty()
                || (!slots.contains(property) && invented.insert(property.to_string()))
        };
        let added = report
            .errors
            .iter()
            .filter(|error| error.kind == ErrorKind::Added);
        let is_covered = !text.trim().is_empty();
        let reference = record.references.first();
        Self {
            records: 1,
            covered: usize::from(is_covered),
            referenced: usize::from(reference.is_some()),
            reference_sentences: reference.map_or(0, |text| sentences(text).len()),
            output_sentences: if is_covered { sentences(text).len() } else { 0 },
            slots: slots.len(),
            unused: if is_covered { unused.len() } else { 0 },
            invented: added
                .map(|error| error.property.as_str())
                .filter(is_new)
                .count(),
        }
    }

    /// The table's rows. The means of outputs are over the covered records.
    pub fn rows(&self) -> [(&'static str, f64); 7] {
        [
            ("records", self.records as f64),
            ("covered_percent", 100.0 * mean(self.covered, self.records)),
            (
                "reference_sentences",
                mean(self.reference_sentences, self.referenced),
            ),
            (
                "output_sentences",
                mean(self.output_sentences, self.covered),
            ),
            ("slots", mean(self.slots, self.records)),
            ("slots_unused", mean(self.unused, self.covered)),
            ("slots_invented", mean(self.invented, self.covered)),
        ]
    }
}

fn mean(total: usize, count: usize) -> f64 {
    total as f64 / count.max(1) as f64
}

macro_rules! adds_up {
    ($counts:ident: $($field:ident),*) => {
        impl Add for $counts {
            type Output = Self;

            fn add(self, other: Self) -> Self {
                Self { $($field: self.$field + other.$field),* }
            }
        }

        impl Sum for $counts {
            fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
                counts.fold(Self::default(), Add::add)
            }
        }
    };
}

adds_up!(SlotErrors: facts, dropped, added, changed, repeated, unchecked);
adds_up!(Coverage: records, covered, referenced, reference_sentences, output_sentences, slots, unused, invented);

/// Dropped, added and changed facts per 100 facts, by the shipped wordings.
pub fn slot_error_rate(outputs: &[String], records: &[Record]) -> f64 {
    let reports = Checker::shipped().check_all(outputs, records);
    let each = records
        .iter()
        .zip(&reports)
        .map(|(record, report)| SlotErrors::of(record, report));
    each.sum::<SlotErrors>().rate()
}

/// Poulter's coverage figures, by the shipped wordings.
pub fn coverage(outputs: &[String], records: &[Record]) -> Coverage {
    let reports = Checker::shipped().check_all(outputs, records);
    let each = records.iter().zip(outputs).zip(&reports);
    each.map(|((record, text), report)| Coverage::of(record, text, report))
        .sum()
}
