//! Splitting CSV and TSV into rows.
//!
//! The `csv` crate, which writes Utter's tables, reads too trustingly for typed files: an unclosed
//! quote swallows the following rows, a space before a quote splits the cell, and blank rows are
//! not counted.

use std::borrow::Cow;

use memchr::{memchr, memchr3};
use rustc_hash::FxHashMap;

use super::Row;
use crate::record::characters::{count_line_ends, line_end_length, lines};
use crate::record::error::{Place, ReadError, Result};
use crate::record::limits::check_column_count;
use crate::record::mr::looks_like_mr;
use crate::record::names::NAMES;
use crate::record::words::property_words;

/// The separator of a table with one column.
pub(in crate::record) const ONE_COLUMN: u8 = b'\n';

/// How far the rows have been read, so that reading can go on in the next piece of text.
#[derive(Clone, Copy)]
pub(in crate::record) struct Position {
    pub line: usize,
    pub row: usize,
}

impl Position {
    pub const START: Self = Self { line: 1, row: 1 };
}

/// The rows of a text, blank ones included.
pub(in crate::record) struct Rows<'a> {
    /// The text that has not been read.
    pub rest: &'a str,
    pub position: Position,
    separator: u8,
    /// Whether the text ends here. If not, a row that may go on is left unread.
    complete: bool,
    last_width: usize,
}

/// A cell, the text from its separator on, and the line ends inside it.
type Split<'a> = (Cow<'a, str>, &'a str, usize);

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, separator: u8) -> Self {
        Self::resume(text, separator, Position::START, true)
    }

    pub fn resume(text: &'a str, separator: u8, position: Position, complete: bool) -> Self {
        Self {
            rest: text,
            position,
            separator,
            complete,
            last_width: 0,
        }
    }

    fn read_row(&mut self) -> Result<Option<Row<'a>>> {
        let Position { mut line, row } = self.position;
        let mut cells = Vec::with_capacity(self.last_width);
        let mut rest = self.rest;
        loop {
            let split = self.split_cell(rest).map_err(|error| error.on_line(line))?;
            let Some((cell, after, line_ends)) = split else {
                return Ok(None);
            };
            cells.push(cell);
            check_column_count(cells.len()).map_err(|error| error.on_line(line))?;
            line += line_ends;
            // The last two bytes could be the start of CR CR LF.
            if !self.complete && after.len() < 3 {
                return Ok(None);
            }
            let line_end = line_end_length(after.as_bytes());
            if line_end > 0 || after.is_empty() {
                self.rest = &after[line_end..];
                break;
            }
            rest = &after[1..];
        }
        let place = Place::Line(self.position.line);
        self.position = Position {
            line: line + 1,
            row: row + 1,
        };
        self.last_width = cells.len();
        Ok(Some(Row {
            number: row,
            place,
            cells,
        }))
    }

    /// The first cell of `text`, or `None` if it may go on in text that is still to come.
    fn split_cell(&self, text: &'a str) -> Result<Option<Split<'a>>> {
        let bare = || {
            let end = memchr3(self.separator, b'\n', b'\r', text.as_bytes());
            let (cell, after) = text.split_at(end.unwrap_or(text.len()));
            Ok(Some((Cow::Borrowed(cell), after, 0)))
        };
        let Some(inside) = text.trim_start_matches(' ').strip_prefix('"') else {
            return bare();
        };
        let Some((close, is_plain)) = closing_quote(inside) else {
            return match self.separator {
                _ if !self.complete => Ok(None),
                // Much TSV is written with no quoting at all.
                b'\t' => bare(),
                _ => Err(unclosed_quote()),
            };
        };
        let (cell, after) = (
            &inside[..close],
            inside[close + 1..].trim_start_matches(' '),
        );
        let line_ends = if is_plain { 0 } else { count_line_ends(cell) };
        let next = after.bytes().next();
        if next.is_some_and(|byte| ![self.separator, b'\n', b'\r'].contains(&byte)) {
            // The quotes of `"Big" Joe` belong to the value.
            let is_one_cell = line_ends == 0 && memchr(self.separator, cell.as_bytes()).is_none();
            return if is_one_cell || self.separator == b'\t' {
                bare()
            } else {
                Err(unclosed_quote())
            };
        }
        let cell = if is_plain {
            Cow::Borrowed(cell)
        } else {
            Cow::Owned(cell.replace("\"\"", "\""))
        };
        Ok(Some((cell, after, line_ends)))
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Result<Row<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            return None;
        }
        self.read_row().inspect_err(|_| self.rest = "").transpose()
    }
}

/// The offset of the first quote that is not doubled, and whether only plain text comes before it.
fn closing_quote(text: &str) -> Option<(usize, bool)> {
    let bytes = text.as_bytes();
    let first = memchr3(b'"', b'\n', b'\r', bytes)?;
    let mut at = first;
    while bytes[at] != b'"' || bytes.get(at + 1) == Some(&b'"') {
        at += if bytes[at] == b'"' { 2 } else { 1 };
        at += memchr(b'"', &bytes[at..])?;
    }
    Some((at, at == first))
}

fn unclosed_quote() -> ReadError {
    ReadError::new(
        "a cell opens a quote and does not close it at its end; \
         close it, and double any quote inside the cell (\"\")",
    )
}

/// The bytes of text from which the separator is guessed.
pub(in crate::record) const SEPARATOR_SAMPLE: usize = 1 << 16;

/// The separator that splits the most rows most evenly.
pub(in crate::record) fn guess_separator(text: &str) -> u8 {
    let head = &text[..text.floor_char_boundary(SEPARATOR_SAMPLE)];
    let first = lines(head).map(str::trim).find(|line| !line.is_empty());
    let first = first.unwrap_or_default().trim_matches('"');
    // Excel's own hint.
    if let Some(&[separator]) = first.strip_prefix("sep=").map(str::as_bytes) {
        return separator;
    }
    let is_mr = !first.contains(['\t', '"']) && looks_like_mr(first);
    let words = property_words(first);
    if is_mr || NAMES.meaning_representation.has(&words) || NAMES.name.has(&words) {
        return ONE_COLUMN;
    }

    // Of equals the last wins: commas turn up inside cells far more often than tabs do.
    let fits = [b'|', b',', b';', b'\t'].map(|separator| (fit(head, separator), separator));
    let best = fits.into_iter().max_by_key(|&(fit, _)| fit);
    best.filter(|(fit, _)| fit.is_some())
        .map_or(ONE_COLUMN, |(_, separator)| separator)
}

/// How well a separator fits a table. The fields are compared in their order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// False for the comma of `Desk;12,5`, which splits the records and not their header.
    spares_numbers: bool,
    split_rows: usize,
    /// The most rows that it gives the same width.
    agreeing_rows: usize,
}

/// How well a separator fits, if it splits the table at all.
fn fit(head: &str, separator: u8) -> Option<Fit> {
    let mut rows = Rows::new(head, separator).peekable();
    // If nothing fits better, reading by this separator will name the fault.
    if rows.peek()?.is_err() {
        return Some(Fit::default());
    }
    let rows: Vec<_> = rows
        .map_while(Result::ok)
        .filter(|row| !row.is_blank())
        .take(200)
        .collect();
    let is_split = |row: &Row| row.cells.len() > 1;
    let mut widths = FxHashMap::<usize, usize>::default();
    for row in rows.iter().filter(|row| is_split(row)) {
        *widths.entry(row.cells.len()).or_default() += 1;
    }
    let split_rows: usize = widths.values().sum();
    // Below a title, it must split the header and most rows.
    let titles = rows.iter().position(is_split)?;
    if titles > 0 && (split_rows < 2 || 2 * split_rows <= rows.len() - titles) {
        return None;
    }
    let runs = rows.split(|row| !is_split(row)).rev();
    let start = runs.max_by_key(|run| run.len())?.first()?;
    let splits_a_number = separator == b','
        && start.cell(0).contains([';', '\t'])
        && start.cell(1).starts_with(|c: char| c.is_ascii_digit());
    Some(Fit {
        spares_numbers: !splits_a_number,
        split_rows,
        agreeing_rows: widths.into_values().max()?,
    })
}
