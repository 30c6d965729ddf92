//! What a reader is told, and what it gives back.

use std::fmt;
use std::str::FromStr;

use super::error::ReadError;
use super::model::Record;
use super::table::SourceTable;

/// A kind of data file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Format {
    /// Meaning representations in a table or in JSON: E2E, ViGGO and GEM's copies of them.
    #[default]
    E2e,
    Rnnlg,
    /// WebNLG's XML or JSON, or GEM's copy of it.
    WebNlg,
    Dart,
    WikiPerson,
    WikiBio,
    Csv,
    Tsv,
    Xlsx,
    Json,
    JsonLines,
    /// Turtle or N-Triples.
    Rdf,
}

impl Format {
    /// The names that `--format` takes.
    pub const NAMES: &[(&str, Self)] = &[
        ("csv", Self::Csv),
        ("tsv", Self::Tsv),
        ("xlsx", Self::Xlsx),
        ("json", Self::Json),
        ("jsonl", Self::JsonLines),
        ("e2e", Self::E2e),
        ("viggo", Self::E2e),
        ("rnnlg", Self::Rnnlg),
        ("webnlg", Self::WebNlg),
        ("dart", Self::Dart),
        ("gem", Self::Json),
        ("wikiperson", Self::WikiPerson),
        ("wikibio", Self::WikiBio),
        ("turtle", Self::Rdf),
        ("ntriples", Self::Rdf),
    ];

    /// Whether this is one of the WebNLG corpus's own formats.
    pub fn is_webnlg(self) -> bool {
        self == Self::WebNlg
    }
}

impl FromStr for Format {
    type Err = ReadError;

    fn from_str(name: &str) -> Result<Self, ReadError> {
        let found = Self::NAMES
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|&(_, format)| format).ok_or_else(|| {
            let names: Vec<_> = Self::NAMES.iter().map(|&(known, _)| known).collect();
            ReadError::new(format!("the formats are {}", names.join(", ")))
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::E2e => "meaning representations",
            Self::Rnnlg => "RNNLG",
            Self::WebNlg => "WebNLG",
            Self::Dart => "DART",
            Self::WikiPerson => "Wikipedia person",
            Self::WikiBio => "WikiBio",
            Self::Csv => "CSV",
            Self::Tsv => "TSV",
            Self::Xlsx => "xlsx",
            Self::Json => "JSON",
            Self::JsonLines => "JSON lines",
            Self::Rdf => "RDF",
        })
    }
}

/// What the user says about a file. Whatever is left empty is guessed.
///
/// A column is given by its name, in any letter case, or by its number from 1. The word `none`
/// turns a guess off.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    pub format: Option<Format>,
    /// The columns that, joined by spaces, name what each row is about.
    pub subject: Vec<String>,
    /// The columns of texts that people wrote.
    pub references: Vec<String>,
    pub ignored: Vec<String>,
    /// The columns whose cells hold several values.
    pub lists: Vec<String>,
    /// Pairs of a column and the unit of its numbers.
    pub units: Vec<(String, String)>,
    /// The row of column names, from 1.
    pub header_row: Option<usize>,
    /// The sheet of a workbook, by name or by number from 1.
    pub sheet: Option<String>,
}

impl ReadOptions {
    /// Whether any option speaks of a table's columns.
    pub(super) fn names_columns(&self) -> bool {
        let named = [&self.subject, &self.references, &self.ignored, &self.lists];
        named.iter().any(|columns| !columns.is_empty()) || !self.units.is_empty()
    }
}

/// The records of one file or folder.
#[derive(Clone, Debug, Default)]
pub struct Dataset {
    /// The file or folder, for messages.
    pub name: String,
    pub records: Vec<Record>,
    pub format: Format,
    /// What was guessed or passed over, for the user to see.
    pub notes: Vec<String>,
    pub(super) table: Option<SourceTable>,
}

impl Dataset {
    /// Records that come from no table.
    pub fn new(name: impl Into<String>, records: Vec<Record>, format: Format) -> Self {
        Self {
            name: name.into(),
            records,
            format,
            ..Self::default()
        }
    }

    /// Records whose file [`read`](super::read) will name.
    pub(super) fn unnamed(records: Vec<Record>, format: Format) -> Self {
        Self::new("", records, format)
    }

    /// Whether the records came from one table, which can be written back.
    pub fn is_table(&self) -> bool {
        self.table.is_some()
    }

    /// Drops the table that the records came from, so that they are written as `mr,ref` rows.
    pub fn forget_table(&mut self) {
        self.table = None;
    }

    /// A note that counts the records without a reference, if others have one.
    pub(super) fn missing_texts(&self) -> Option<String> {
        let all = self.records.len();
        let bare = self
            .records
            .iter()
            .filter(|record| record.references.is_empty())
            .count();
        (1..all)
            .contains(&bare)
            .then(|| format!("no reference text for {bare} of {all} records"))
    }

    /// The number of reference texts of all records.
    pub fn reference_count(&self) -> usize {
        self.records
            .iter()
            .map(|record| record.references.len())
            .sum()
    }
}
