//! The rows of one sheet of an xlsx workbook.

use std::borrow::Cow;
use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use rustc_hash::FxHashMap;

use super::number_format::{show_date, show_number};
use super::{Row, SAMPLE_ROWS};
use crate::record::error::{Place, ReadError, Result, listed, quoted};
use crate::record::limits::{MAX_SHEET_CELLS, check_size};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// A cell that is no text, as a new workbook must store it to show the same.
#[derive(Clone, Copy)]
pub(super) enum Typed {
    Number { value: f64, format: usize },
    Truth(bool),
}

/// One sheet's filled rows.
#[derive(Default)]
pub(in crate::record) struct Sheet {
    pub name: String,
    pub rows: Vec<Row<'static>>,
    pub notes: Vec<String>,
    /// By row number and column.
    pub(super) typed: Vec<((usize, usize), Typed)>,
    pub(super) formats: Vec<String>,
    /// The cells and bytes so far, against the limits.
    size: (usize, u64),
}

/// Reads the sheet that is asked for, or else the first visible one that holds a table.
pub(in crate::record) fn read(bytes: &[u8], wanted: Option<&str>) -> Result<Sheet> {
    check_size(unpacked_size(bytes))?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let sheets = workbook.sheets_metadata().to_vec();
    if let Some(wanted) = wanted {
        let by_number = || sheets.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
        let by_name = sheets
            .iter()
            .find(|sheet| sheet.name.to_lowercase() == wanted.to_lowercase());
        let sheet = by_name.or_else(by_number).ok_or_else(|| {
            let names = listed(sheets.iter().map(|sheet| &sheet.name));
            ReadError::new(format!(
                "there is no sheet {}; the sheets are {names}",
                quoted(wanted)
            ))
        })?;
        return read_sheet(&mut workbook, &sheet.name);
    }
    let shown = sheets.iter().filter(|sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
    });
    let names: Vec<_> = shown.map(|sheet| sheet.name.as_str()).collect();
    let mut chosen = Sheet::default();
    for name in &names {
        let sheet = read_sheet(&mut workbook, name)?;
        let is_table = sheet
            .rows
            .iter()
            .filter(|row| row.filled() > 1)
            .nth(1)
            .is_some();
        if is_table || chosen.rows.is_empty() {
            chosen = sheet;
        }
        if is_table {
            break;
        }
    }
    if names.len() > 1 {
        let others = listed(names.iter().filter(|&&name| name != chosen.name));
        let note = format!(
            "read the sheet {} and not {others} (change with --sheet)",
            quoted(&chosen.name)
        );
        chosen.notes.push(note);
    }
    Ok(chosen)
}

fn damaged(error: XlsxError) -> ReadError {
    ReadError::new(format!(
        "this is not a whole xlsx workbook ({error}); save it again as xlsx or CSV"
    ))
}

/// The sum of the sizes in a zip file's directory, which tells before unpacking what it would take.
fn unpacked_size(bytes: &[u8]) -> u64 {
    let field = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let end = memchr::memmem::rfind(bytes, b"PK\x05\x06");
    let start = end
        .and_then(|end| field(end + 16))
        .map_or(bytes.len(), |start| start as usize);
    let entries = memchr::memmem::find_iter(bytes.get(start..).unwrap_or_default(), b"PK\x01\x02");
    entries
        .filter_map(|entry| field(start + entry + 24))
        .map(u64::from)
        .sum()
}

fn read_sheet(workbook: &mut Workbook, name: &str) -> Result<Sheet> {
    let mut sheet = Sheet {
        name: name.to_owned(),
        ..Sheet::default()
    };
    let epoch_shift = if workbook.has_1904_epoch() {
        1462.0
    } else {
        0.0
    };
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let codes = cells
        .styles()
        .iter()
        .map(|style| style.number_format.as_ref());
    sheet.formats = codes
        .map(|format| format.map_or_else(String::new, |format| format.format_code.clone()))
        .collect();
    let mut has_empty_cells = false;
    while let Some((cell, format)) = cells.next_cell_with_style_id().map_err(damaged)? {
        let code = sheet.formats.get(format).map_or("", String::as_str);
        let number = |value| Some(Typed::Number { value, format });
        let (text, typed) = match cell.get_value() {
            DataRef::Empty => (String::new(), None),
            DataRef::Int(value) => (show_number(*value as f64, code), number(*value as f64)),
            DataRef::Float(value) => (show_number(*value, code), number(*value)),
            DataRef::DateTime(date) => {
                let is_day = !date.is_duration() && date.as_f64() >= 1.0;
                (
                    show_date(date, code),
                    number(date.as_f64() + if is_day { epoch_shift } else { 0.0 }),
                )
            }
            DataRef::Bool(truth) => (truth.to_string().to_uppercase(), Some(Typed::Truth(*truth))),
            DataRef::Error(error) => (error.to_string(), None),
            DataRef::SharedString(text) => ((*text).to_owned(), None),
            DataRef::DateTimeIso(text) => (text.trim_end_matches("T00:00:00").to_owned(), None),
            DataRef::String(text) | DataRef::DurationIso(text) => (text.clone(), None),
        };
        has_empty_cells |= *cell.get_value() == DataRef::Empty;
        let (row, column) = cell.get_position();
        let place = (row as usize + 1, column as usize);
        sheet.typed.extend(typed.map(|typed| (place, typed)));
        sheet.set(place, text)?;
    }
    drop(cells);
    if has_empty_cells {
        check_formulas(workbook, name)?;
    }
    fill_merged_cells(workbook, &mut sheet)?;
    Ok(sheet)
}

impl Sheet {
    /// Sets a cell of the last row or of a new one below it: sheets are stored from the top.
    fn set(&mut self, (number, column): (usize, usize), text: String) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        match self.rows.last().map(|row| row.number) {
            Some(last) if last > number => {
                return Err(ReadError::new(
                    "the sheet's rows are out of order; save it again as xlsx or CSV",
                )
                .at(Place::Row(number)));
            }
            Some(last) if last == number => {}
            _ => self.rows.push(Row {
                number,
                place: Place::Row(number),
                cells: Vec::new(),
            }),
        }
        self.set_in(self.rows.len() - 1, column, text)
    }

    fn set_in(&mut self, index: usize, column: usize, text: String) -> Result<()> {
        let cells = &mut self.rows[index].cells;
        self.size.0 += (column + 1).saturating_sub(cells.len()).max(1);
        self.size.1 += text.len() as u64;
        check_size(self.size.1)?;
        if self.size.0 > MAX_SHEET_CELLS {
            return Err(ReadError::new(format!(
                "the sheet has more than the limit of {MAX_SHEET_CELLS} cells; save it as CSV"
            )));
        }
        if cells.len() <= column {
            cells.resize(column + 1, Cow::Borrowed(""));
        }
        cells[column] = Cow::Owned(text);
        Ok(())
    }

    /// The rows. Those that may be the header are padded, so that an unnamed column can be ignored.
    pub fn into_rows(self) -> impl Iterator<Item = Result<Row<'static>>> {
        let first = self.rows.iter().take(SAMPLE_ROWS);
        let width = first.map(|row| row.cells.len()).max().unwrap_or(0);
        self.rows
            .into_iter()
            .enumerate()
            .map(move |(index, mut row)| {
                if index < SAMPLE_ROWS {
                    row.cells.resize(width, Cow::Borrowed(""));
                }
                Ok(row)
            })
    }
}

/// Programs write formulas without their results, which would pass for empty cells.
fn check_formulas(workbook: &mut Workbook, name: &str) -> Result<()> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        if cell.value == DataRef::Empty && cell.formula.is_some() {
            let cause = format!(
                "the formula in column {} has never been calculated; open the workbook in a spreadsheet and save it",
                cell.pos.1 + 1
            );
            return Err(ReadError::new(cause).at(Place::Row(cell.pos.0 as usize + 1)));
        }
    }
    Ok(())
}

/// A cell merged down over several rows holds for each of them.
fn fill_merged_cells(workbook: &mut Workbook, sheet: &mut Sheet) -> Result<()> {
    let merged = workbook
        .merge_cells_by_sheet_name(&sheet.name)
        .map_err(damaged)?;
    if merged.is_empty() {
        return Ok(());
    }
    let indices: FxHashMap<_, _> = sheet
        .rows
        .iter()
        .enumerate()
        .map(|(index, row)| (row.number, index))
        .collect();
    for area in merged {
        let column = area.start.1 as usize;
        let Some(&top) = indices.get(&(area.start.0 as usize + 1)) else {
            continue;
        };
        let text = sheet.rows[top].cell(column).to_owned();
        let below =
            sheet.rows[top + 1..].partition_point(|row| row.number <= area.end.0 as usize + 1);
        for index in top + 1..=top + below {
            sheet.set_in(index, column, text.clone())?;
        }
    }
    Ok(())
}
