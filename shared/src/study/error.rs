use crate::metrics::{ScoreError, UnknownMetric};
use crate::record::ReadError;

/// Why a study cannot be made, read or analysed. Each says how to mend it.
#[derive(Debug, thiserror::Error)]
pub enum StudyError {
    #[error(transparent)]
    File(#[from] ReadError),
    #[error(transparent)]
    Metric(#[from] UnknownMetric),
    #[error(transparent)]
    Score(#[from] ScoreError),
    /// The data or the systems do not allow what was asked for.
    #[error("{0}")]
    Unfit(String),
}
