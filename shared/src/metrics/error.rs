//! What must hold of records and texts before they are scored.

use super::family::Item;
use super::metric::Metric;
use crate::record::Record;

/// The most characters in a text for the scores that align two texts.
const LONGEST_ALIGNED: usize = 100_000;

/// Why there are no scores. Records are numbered from 1, and systems from 0.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ScoreError {
    #[error("there are no records to score")]
    NoRecords,
    #[error("there are {outputs} texts for {records} records; give one line for each record")]
    Count {
        system: usize,
        outputs: usize,
        records: usize,
    },
    #[error(
        "record {record}{about} has no reference text, which `{metric}` needs; add one or remove the record"
    )]
    NoReference {
        record: usize,
        about: String,
        metric: &'static str,
    },
    #[error(
        "record {record} has no facts, which `{metric}` needs; give the records, and not only their references"
    )]
    NoFacts { record: usize, metric: &'static str },
    #[error(
        "a text of record {record} is longer than the {LONGEST_ALIGNED} characters that `{metric}` takes; \
         split it, or choose among bleu, nist, cider and chrf"
    )]
    TooLong {
        system: Option<usize>,
        record: usize,
        metric: &'static str,
    },
    #[error("no record has two different references, so there is none to score against the others")]
    SingleReferences,
}

impl ScoreError {
    /// Says where to find the record in its file, as in `record 2 (row 7, Aromi)`.
    pub(super) fn no_reference(number: usize, record: &Record, metric: &'static str) -> Self {
        let row = record.row.map(|row| format!("row {row}"));
        let subject = record.facts.first().map(|fact| fact.subject.clone());
        let clues: Vec<_> = row
            .into_iter()
            .chain(subject)
            .filter(|clue| !clue.is_empty())
            .collect();
        let about = if clues.is_empty() {
            String::new()
        } else {
            format!(" ({})", clues.join(", "))
        };
        Self::NoReference {
            record: number,
            about,
            metric,
        }
    }

    /// The system whose outputs are at fault, if the records are not.
    pub fn system(&self) -> Option<usize> {
        match *self {
            Self::Count { system, .. } => Some(system),
            Self::TooLong { system, .. } => system,
            _ => None,
        }
    }
}

pub(super) fn check_counts(
    records: &[Record],
    systems: &[impl AsRef<[String]>],
) -> Result<(), ScoreError> {
    if records.is_empty() {
        return Err(ScoreError::NoRecords);
    }
    let counts = systems.iter().map(|texts| texts.as_ref().len());
    match counts
        .enumerate()
        .find(|&(_, outputs)| outputs != records.len())
    {
        Some((system, outputs)) => Err(ScoreError::Count {
            system,
            outputs,
            records: records.len(),
        }),
        None => Ok(()),
    }
}

pub(super) fn check_items(items: &[Item], asked: Metric) -> Result<(), ScoreError> {
    let metric = asked.name();
    let is_too_long = |text: &&str| {
        asked.family().aligns
            && text.len() > LONGEST_ALIGNED
            && text.chars().count() > LONGEST_ALIGNED
    };
    for (record, item) in (1..).zip(items) {
        if asked.needs_references() && item.references.is_empty() {
            return Err(ScoreError::no_reference(record, item.record, metric));
        }
        if asked.needs_facts() && item.record.facts.is_empty() {
            return Err(ScoreError::NoFacts { record, metric });
        }
        let system = item.outputs.iter().position(is_too_long);
        if system.is_some() || item.references.iter().any(is_too_long) {
            return Err(ScoreError::TooLong {
                system,
                record,
                metric,
            });
        }
    }
    Ok(())
}
