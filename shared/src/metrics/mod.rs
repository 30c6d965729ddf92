//! Scores of texts against references, and the statistics over them.
//!
//! An [`Evaluation`] measures each output once. Scores, intervals, tests and breakdowns are then
//! sums of its rows. A [`Comparison`] sets systems with several runs side by side, and a [`Table`]
//! prints either.
//!
//! ```
//! use utter_shared::metrics::{Evaluation, Metric};
//! use utter_shared::record::Record;
//!
//! let mut record = Record::from_attributes([("name", "Aromi"), ("area", "riverside")]);
//! record.references.push("Aromi is by the river.".into());
//! let outputs = vec!["Aromi is by the sea.".to_owned()];
//! let evaluation = Evaluation::new(&[record], &[outputs], &Metric::named(["wer"])?)?;
//! assert_eq!(evaluation.scores(0), [20.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod breakdown;
mod comparison;
mod distance;
mod diversity;
mod error;
mod escape;
mod evaluation;
mod family;
mod human;
mod metric;
mod ngrams;
mod references;
mod report;
mod resample;
mod score;
mod statistics;
mod table;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod tokens;
mod words;

pub use breakdown::{Breakdown, BreakdownError, Group};
pub use comparison::{Comparison, Runs};
pub use diversity::{Delexicalise, diversity};
pub use error::ScoreError;
pub(crate) use escape::markdown_text;
pub use evaluation::{Evaluation, bleu};
pub use human::{against_one_fewer, human_scores};
pub use metric::{Metric, UnknownMetric};
pub use references::{ReferenceError, count_records, is_plain_text, read_references};
pub use report::Report;
pub use resample::Resampling;
pub use statistics::{RankSum, Spread, bonferroni, rank_sum};
pub(crate) use table::SIGNIFICANT;
pub use table::{Column, Figure, Row, Style, Table};
