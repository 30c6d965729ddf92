//! What a system writes for one record.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// What wrote a text in the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Neural,
    Template,
    Rules,
}

/// The words that say one fact.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// An index into the record's facts.
    pub fact: usize,
    /// Byte offsets into the text.
    pub range: Range<usize>,
}

/// A text, with the places where it says each fact.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    pub text: String,
    pub source: Source,
    pub spans: Vec<Span>,
    /// The facts that a pack leaves out on purpose, which is no error.
    pub left_out: Vec<usize>,
}

impl Description {
    pub(super) fn empty(source: Source) -> Self {
        Self {
            text: String::new(),
            source,
            spans: Vec::new(),
            left_out: Vec::new(),
        }
    }
}
