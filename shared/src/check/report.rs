//! What the check finds in one text.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::system::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    /// A fact that the text does not say.
    Dropped,
    /// A number, a name or a known value that the record does not have.
    Added,
    /// A fact said with another value, or denied.
    Changed,
    /// A fact said more than once.
    Repeated,
}

impl ErrorKind {
    pub const ALL: [Self; 4] = [Self::Dropped, Self::Added, Self::Changed, Self::Repeated];
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Dropped => "dropped",
            Self::Added => "added",
            Self::Changed => "changed",
            Self::Repeated => "repeated",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FactError {
    pub kind: ErrorKind,
    /// Empty for an added number or name that belongs to no known property.
    pub property: String,
    /// An index into the record's facts, which an addition lacks.
    pub fact: Option<usize>,
    /// The bytes of the text that are at fault, if any are.
    pub range: Option<Range<usize>>,
    /// One line for a person to read.
    pub message: String,
}

/// Each fact is in `spans`, is dropped or changed in `errors`, or is in `unchecked`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// Where facts are said, in the text's order. Facts with one value may share their words.
    pub spans: Vec<Span>,
    pub errors: Vec<FactError>,
    /// Indices of the facts that the check has no way to judge.
    pub unchecked: Vec<usize>,
}

impl Report {
    pub fn count(&self, kind: ErrorKind) -> usize {
        self.errors
            .iter()
            .filter(|error| error.kind == kind)
            .count()
    }
}
