//! The error of every reader: the file, the place, the cause and the mend.

use std::fmt;

/// Where in a file something is wrong, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Line(usize),
    /// A row of a workbook, which has no lines.
    Row(usize),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Row(row) => write!(f, "row {row}"),
        }
    }
}

/// Why some data cannot be read or written back.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}{cause}", prefix(.file), prefix(.place))]
pub struct ReadError {
    pub file: Option<String>,
    pub place: Option<Place>,
    /// What is wrong and how to mend it.
    pub cause: String,
}

fn prefix(part: &Option<impl fmt::Display>) -> String {
    part.as_ref()
        .map_or_else(String::new, |part| format!("{part}: "))
}

impl ReadError {
    pub fn new(cause: impl Into<String>) -> Self {
        Self {
            file: None,
            place: None,
            cause: cause.into(),
        }
    }

    /// Names the file, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, name: &str) -> Self {
        self.file.get_or_insert_with(|| name.to_owned());
        self
    }

    /// Names the place, unless one is named already.
    #[must_use]
    pub fn at(mut self, place: Place) -> Self {
        self.place.get_or_insert(place);
        self
    }

    #[must_use]
    pub fn on_line(self, line: usize) -> Self {
        self.at(Place::Line(line))
    }
}

pub(super) type Result<T, E = ReadError> = std::result::Result<T, E>;

/// The start of a user's text in backticks, short and tame enough for a message.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 60;
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = chars.by_ref().take(SHOWN).collect();
    let more = if chars.next().is_some() { "…" } else { "" };
    format!("`{start}{more}`")
}

/// The first few of some names, for a message.
pub(crate) fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 20;
    let mut names = names.into_iter().map(|name| quoted(name.as_ref()));
    let mut shown: Vec<_> = names.by_ref().take(SHOWN).collect();
    shown.extend(names.next().map(|_| "…".to_owned()));
    shown.join(", ")
}

/// `1 row`, `2 rows`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
