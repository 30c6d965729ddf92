//! The named columns and the rows of a table that holds something other than records.

use std::collections::VecDeque;

use super::cell::{is_value, unguard};
use super::delimited::{Rows, guess_separator};
use super::{Header, Row, SAMPLE_ROWS, first_rows, workbook};
use crate::record::characters::decode;
use crate::record::error::{Place, ReadError, Result};
use crate::record::limits::check_size;
use crate::record::names::NAMES;
use crate::record::recognise::{is_workbook, starts_as_json};

/// How many rows at the foot of a table may sum up the others.
const FOOT_ROWS: usize = 4;

/// One filled row.
pub(crate) struct Cells<'a>(Row<'a>);

impl Cells<'_> {
    /// A trimmed cell, which is empty beyond the row's end.
    pub fn text(&self, column: usize) -> &str {
        unguard(self.0.cell(column))
    }

    /// A cell, unless it is empty or says that there is no value.
    pub fn value(&self, column: usize) -> Option<&str> {
        Some(self.text(column)).filter(|cell| is_value(cell) && *cell != "NA")
    }

    pub fn place(&self) -> Place {
        self.0.place
    }

    fn is_summary(&self) -> bool {
        const STATISTICS: [&str; 7] = ["avg", "median", "sd", "std", "stdev", "std dev", "count"];
        let label = self.0.texts().next().unwrap_or_default();
        let label = label.trim_end_matches(':').to_lowercase();
        NAMES.total.has(&label) || STATISTICS.contains(&label.as_str())
    }
}

pub(crate) struct Grid<'a> {
    pub names: Vec<String>,
    pub notes: Vec<String>,
    /// The first rows below the header, which show what the columns hold.
    pub sample: Vec<Cells<'a>>,
    /// Whether there may be rows beyond those.
    pub goes_on: bool,
    rest: Box<dyn Iterator<Item = Result<Row<'a>>> + 'a>,
}

impl Grid<'_> {
    /// Opens CSV, TSV or a workbook's sheet for `read`.
    pub fn open<T>(
        bytes: &[u8],
        sheet: Option<&str>,
        header_row: Option<usize>,
        read: impl FnOnce(Grid) -> Result<T>,
    ) -> Result<T> {
        check_size(bytes.len() as u64)?;
        if is_workbook(bytes)? {
            let mut sheet = workbook::read(bytes, sheet)?;
            let notes = std::mem::take(&mut sheet.notes);
            return read(Grid::new(sheet.into_rows(), header_row, notes)?);
        }
        let text = decode(bytes)?;
        if starts_as_json(text.trim_start()) {
            return Err(ReadError::new(
                "this is JSON; save it as a table in CSV, TSV or xlsx",
            ));
        }
        let rows = Rows::new(&text, guess_separator(&text));
        read(Grid::new(rows, header_row, Vec::new())?)
    }
}

impl<'a> Grid<'a> {
    fn new(
        mut rest: impl Iterator<Item = Result<Row<'a>>> + 'a,
        header_row: Option<usize>,
        mut notes: Vec<String>,
    ) -> Result<Self> {
        let first = first_rows(&mut rest)?;
        let header = Header::find(&first, header_row)?;
        notes.extend(header.notes);
        let goes_on = first.len() == SAMPLE_ROWS;
        let body = first.into_iter().filter(|row| row.number > header.last_row);
        Ok(Self {
            sample: body.filter(|row| !row.is_remark()).map(Cells).collect(),
            names: header.names,
            notes,
            goes_on,
            rest: Box::new(rest),
        })
    }

    /// Hands over each row but remarks, repeats of the header and closing totals. Returns the notes.
    pub fn for_each(self, mut each: impl FnMut(&Cells) -> Result<()>) -> Result<Vec<String>> {
        let (names, mut notes) = (self.names, self.notes);
        let mut each = |cells: Cells| each(&cells).map_err(|error| error.at(cells.place()));
        let mut foot = VecDeque::with_capacity(FOOT_ROWS + 1);
        for row in (self.sample.into_iter().map(|cells| Ok(cells.0))).chain(self.rest) {
            let row = row?;
            let is_name = |(column, name): (usize, &String)| {
                let cell = row.cell(column).trim_start_matches('\u{feff}');
                cell.eq_ignore_ascii_case(name)
            };
            if row.is_blank() || row.is_remark() || names.iter().enumerate().all(is_name) {
                continue;
            }
            row.check_width(names.len())?;
            foot.push_back(Cells(row));
            if foot.len() > FOOT_ROWS {
                foot.pop_front().map_or(Ok(()), &mut each)?;
            }
        }
        // A system may be called "average", but then it has more than one row.
        let is_repeated = |cells: &Cells| {
            let same = |other: &&Cells| other.0.texts().next() == cells.0.texts().next();
            foot.iter().filter(same).count() > 1
        };
        let is_data = |cells: &Cells| !cells.is_summary() || is_repeated(cells);
        let data = foot.iter().rposition(is_data).map_or(0, |last| last + 1);
        for total in foot.drain(data..) {
            notes.push(format!("left out {}, which sums up others", total.place()));
        }
        foot.into_iter().try_for_each(each)?;
        Ok(notes)
    }
}
