//! Tables: a row per record and a column per property.
//!
//! Rows come from [`delimited`] text or a [`workbook`]. The first of them show where the header
//! is and what each column is for; every row is then screened and becomes a record by that plan.

mod cell;
mod choice;
mod columns;
pub(super) mod delimited;
mod grid;
mod guess;
mod header;
mod number_format;
mod overview;
mod reader;
mod screen;
pub(super) mod workbook;
mod write;

pub(crate) use cell::guard as guard_cell;
use std::borrow::Cow;
use std::sync::Arc;

pub(super) use cell::unguard;
pub(super) use columns::{Columns, Entry, Role};
pub(crate) use grid::{Cells, Grid};
pub(super) use guess::{SAMPLE_ROWS, Sample};
pub(super) use header::Header;
pub use overview::{ColumnReading, ColumnUse};
pub(super) use reader::{Gatherer, TableReader, first_rows};
pub use write::{TableKind, write_table};

use super::error::{Place, ReadError, Result, counted, quoted};
use super::names::NAMES;
use super::words::property_words;

#[derive(Clone, Debug)]
pub(super) struct Row<'a> {
    /// As a spreadsheet numbers it: from 1, counting blank rows.
    pub number: usize,
    pub place: Place,
    pub cells: Vec<Cow<'a, str>>,
}

impl Row<'_> {
    /// A trimmed cell, which is empty beyond the row's end.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    /// The trimmed cells that are not empty.
    fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells
            .iter()
            .map(|cell| cell.trim())
            .filter(|cell| !cell.is_empty())
    }

    fn filled(&self) -> usize {
        self.texts().count()
    }

    pub fn is_blank(&self) -> bool {
        self.texts().next().is_none()
    }

    /// Refuses a filled cell beyond the header's last column.
    fn check_width(&self, width: usize) -> Result<()> {
        let Some(extra) = (width..self.cells.len()).find(|&column| !self.cell(column).is_empty())
        else {
            return Ok(());
        };
        let cause = format!(
            "this row has {} but the header has {width}, so {} has no column; \
             put quotes round any value that holds the separator, or name the column",
            counted(self.cells.len(), "cell"),
            quoted(self.cell(extra))
        );
        Err(ReadError::new(cause).at(self.place))
    }

    /// Whether a cell is a usual name of a column. Past the first, `Book` is as likely a value.
    fn has_heading(&self) -> bool {
        let is_thing = |cell| NAMES.is_thing(&property_words(cell));
        let mut texts = self.texts().enumerate();
        texts.any(|(index, cell)| NAMES.is_heading(cell) && (index == 0 || !is_thing(cell)))
    }

    /// Whether this is a comment, a source line, or the rule below a Markdown header.
    pub fn is_remark(&self) -> bool {
        let is_rule =
            |cell: &str| cell.len() >= 3 && cell.bytes().all(|byte| b"-:".contains(&byte));
        let mut texts = self.texts();
        match (texts.next(), texts.next()) {
            (Some(only), None) => NAMES.remark.has_start_of(&only.to_lowercase()) || is_rule(only),
            (Some(_), Some(_)) => self.texts().all(is_rule),
            _ => false,
        }
    }
}

/// How a table's bytes give its rows.
#[derive(Clone, Debug)]
pub(super) enum Source {
    Delimited { separator: u8 },
    Workbook { sheet: String },
    Json,
}

/// What it takes to write a table back with texts beside its rows.
#[derive(Clone, Debug)]
pub(super) struct SourceTable {
    /// The file, which is far smaller than its cells would be.
    pub bytes: Arc<Vec<u8>>,
    pub source: Source,
    /// The row of column names, or 0.
    pub header_row: usize,
    pub columns: Columns,
    /// The number of each row that gave a record, in order, and that record's index.
    pub records: Vec<(usize, usize)>,
}
