//! Writing texts into a table: beside the user's own rows, or as `mr,ref` training data.

use std::borrow::Cow;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};
use rustc_hash::FxHashMap;

use super::cell::guard;
use super::delimited::{ONE_COLUMN, Rows};
use super::workbook::{self, Typed};
use super::{Row, Source, SourceTable, unguard};
use crate::record::characters::decode;
use crate::record::dataset::Dataset;
use crate::record::error::{Place, ReadError, Result};
use crate::record::json;
use crate::record::mr::to_mr;

/// A kind of table that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableKind {
    Csv,
    Tsv,
    Xlsx,
}

impl TableKind {
    /// The kind that a file's extension asks for.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "csv" => Some(Self::Csv),
            "tsv" => Some(Self::Tsv),
            "xlsx" => Some(Self::Xlsx),
            _ => None,
        }
    }
}

/// A column's header, and one text for each record.
type TextColumn = (String, Vec<String>);

/// The user's own table with a column of texts added for each of `columns`.
///
/// Data that is no table, or has [forgotten it](Dataset::forget_table), becomes `mr,ref` training
/// data with a row for each text.
pub fn write_table(data: &Dataset, columns: &[TextColumn], kind: TableKind) -> Result<Vec<u8>> {
    if let Some((header, texts)) = columns
        .iter()
        .find(|(_, texts)| texts.len() != data.records.len())
    {
        let (texts, records) = (texts.len(), data.records.len());
        return Err(ReadError::new(format!(
            "`{header}` has {texts} texts for {records} records"
        )));
    }
    let Some(table) = &data.table else {
        return Style::default().write(training_rows(data, columns).map(Ok), kind);
    };
    let mut style = Style {
        // Without the mark, Excel reads UTF-8 as the local code page.
        marked: encoding_rs::Encoding::for_bom(&table.bytes).is_some(),
        ..Style::default()
    };
    let text;
    let rows: Box<dyn Iterator<Item = Result<Row>>> = match &table.source {
        &Source::Delimited { separator } => {
            text = decode(&table.bytes)?;
            style.semicolons = separator == b';';
            style.crlf = text
                .find('\n')
                .is_some_and(|end| text[..end].ends_with('\r'));
            let is_hint = move |row: &Row| {
                row.number == 1 && separator != ONE_COLUMN && row.cell(0).starts_with("sep=")
            };
            Box::new(
                Rows::new(&text, separator).filter(move |row| !row.as_ref().is_ok_and(is_hint)),
            )
        }
        Source::Workbook { sheet } => {
            let mut sheet = workbook::read(&table.bytes, Some(sheet))?;
            style.marked = true;
            style.from_workbook = Some(FromWorkbook {
                sheet: std::mem::take(&mut sheet.name),
                typed: sheet.typed.drain(..).collect(),
                formats: std::mem::take(&mut sheet.formats),
            });
            Box::new(with_blank_rows(sheet.rows).map(Ok))
        }
        Source::Json => {
            text = decode(&table.bytes)?;
            Box::new(json::rows(&text)?.into_iter().map(Ok))
        }
    };
    style.write(beside_rows(rows, table, columns), kind)
}

fn new_row<'a>(number: usize, cells: Vec<Cow<'a, str>>) -> Row<'a> {
    Row {
        number,
        place: Place::Row(number),
        cells,
    }
}

fn training_rows<'a>(
    data: &'a Dataset,
    columns: &'a [TextColumn],
) -> impl Iterator<Item = Row<'a>> {
    let has_categories = data.records.iter().any(|record| record.category.is_some());
    let header = ["mr", "ref", "category"].map(Cow::Borrowed);
    let body = data
        .records
        .iter()
        .enumerate()
        .flat_map(move |(index, record)| {
            let (mr, category) = (
                to_mr(record),
                record.category.as_deref().unwrap_or_default(),
            );
            columns.iter().map(move |(_, texts)| {
                [
                    mr.clone().into(),
                    texts[index].as_str().into(),
                    category.into(),
                ]
            })
        });
    let width = if has_categories { 3 } else { 2 };
    let rows = [header].into_iter().chain(body).zip(1..);
    rows.map(move |(cells, number)| new_row(number, cells.into_iter().take(width).collect()))
}

/// A sheet's filled rows with the blank ones between them, so that each keeps its number.
fn with_blank_rows(rows: Vec<Row<'_>>) -> impl Iterator<Item = Row<'_>> {
    let mut next = 1;
    rows.into_iter().flat_map(move |row| {
        let blank = std::mem::replace(&mut next, row.number + 1)..row.number;
        blank.map(|number| new_row(number, Vec::new())).chain([row])
    })
}

fn beside_rows<'a>(
    rows: impl Iterator<Item = Result<Row<'a>>>,
    table: &'a SourceTable,
    columns: &'a [TextColumn],
) -> impl Iterator<Item = Result<Row<'a>>> {
    let mut names: Vec<_> = table
        .columns
        .all
        .iter()
        .map(|column| column.name.clone())
        .collect();
    let width = names.len();
    for (header, _) in columns {
        let numbered = (2..).map(|number| format!("{header} {number}"));
        let is_free = |name: &String| !names.iter().any(|used| used.eq_ignore_ascii_case(name));
        let free = [header.clone()].into_iter().chain(numbered).find(is_free);
        names.extend(free);
    }
    let cells = || names.iter().cloned().map(Cow::Owned);
    let missing_header = (table.header_row == 0).then(|| Ok(new_row(0, cells().collect())));
    let headers: Vec<_> = cells().skip(width).collect();
    let mut records = table.records.iter().peekable();
    let body = rows.map(move |row| {
        let mut row = row?;
        // A long title or remark keeps its cells.
        let filled = row.cells.iter().rposition(|cell| !cell.trim().is_empty());
        row.cells.resize(
            width.max(filled.map_or(0, |last| last + 1)),
            Cow::Borrowed(""),
        );
        match records.next_if(|(number, _)| *number == row.number) {
            Some(&(_, record)) => row.cells.extend(
                columns
                    .iter()
                    .map(|(_, texts)| texts[record].as_str().into()),
            ),
            None if row.number == table.header_row => row.cells.extend(headers.iter().cloned()),
            None => row.cells.resize(
                row.cells.len().max(width + columns.len()),
                Cow::Borrowed(""),
            ),
        }
        Ok(row)
    });
    missing_header.into_iter().chain(body)
}

struct FromWorkbook {
    sheet: String,
    typed: FxHashMap<(usize, usize), Typed>,
    formats: Vec<String>,
}

/// The habits of the source, which the new file keeps so that it opens as the old one did.
#[derive(Default)]
struct Style {
    marked: bool,
    semicolons: bool,
    crlf: bool,
    from_workbook: Option<FromWorkbook>,
}

impl Style {
    fn write<'a>(
        &self,
        rows: impl Iterator<Item = Result<Row<'a>>>,
        kind: TableKind,
    ) -> Result<Vec<u8>> {
        match kind {
            TableKind::Csv if self.semicolons => self.write_delimited(rows, b';'),
            TableKind::Csv => self.write_delimited(rows, b','),
            TableKind::Tsv => self.write_delimited(rows, b'\t'),
            TableKind::Xlsx => self.write_workbook(rows),
        }
    }

    fn write_delimited<'a>(
        &self,
        rows: impl Iterator<Item = Result<Row<'a>>>,
        separator: u8,
    ) -> Result<Vec<u8>> {
        let start = if self.marked { "\u{feff}" } else { "" };
        let line_end = if self.crlf {
            csv::Terminator::CRLF
        } else {
            csv::Terminator::Any(b'\n')
        };
        let mut writer = csv::WriterBuilder::new()
            .delimiter(separator)
            .terminator(line_end)
            .flexible(true)
            .from_writer(Vec::from(start));
        for row in rows {
            let row = row?;
            let cells: Vec<_> = row.cells.iter().map(|cell| guard(cell)).collect();
            let written = writer.write_record(cells.iter().map(|cell| cell.as_bytes()));
            written.map_err(|error| ReadError::new(error.to_string()))?;
        }
        writer
            .into_inner()
            .map_err(|error| ReadError::new(error.to_string()))
    }

    fn write_workbook<'a>(&self, rows: impl Iterator<Item = Result<Row<'a>>>) -> Result<Vec<u8>> {
        let unfit = |error: XlsxError| {
            let cause = error.to_string();
            ReadError::new(format!(
                "this does not fit a workbook ({}); write CSV instead",
                cause.trim_end_matches('.')
            ))
        };
        let mut workbook = Workbook::new();
        // The same table gives the same bytes, whatever the day.
        let created = ExcelDateTime::from_ymd(2000, 1, 1).map_err(unfit)?;
        workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));
        let sheet = workbook.add_worksheet();
        let source = self.from_workbook.as_ref();
        if let Some(source) = source {
            sheet.set_name(&source.sheet).map_err(unfit)?;
        }
        let codes = source.iter().flat_map(|source| &source.formats);
        let formats: Vec<_> = codes
            .map(|code| Format::new().set_num_format(code))
            .collect();
        let general = Format::new();
        for (y, row) in (0..).zip(rows) {
            let row = row?;
            for (x, cell) in (0..=u16::MAX)
                .zip(&row.cells)
                .filter(|(_, cell)| !cell.is_empty())
            {
                let typed = match source {
                    Some(source) => source.typed.get(&(row.number, usize::from(x))).copied(),
                    None => plain_number(cell).map(|value| Typed::Number { value, format: 0 }),
                };
                let written = match typed {
                    Some(Typed::Number { value, format }) => sheet.write_number_with_format(
                        y,
                        x,
                        value,
                        formats.get(format).unwrap_or(&general),
                    ),
                    Some(Typed::Truth(truth)) => sheet.write_boolean(y, x, truth),
                    None => sheet.write_string(y, x, unguard(cell)),
                };
                written.map_err(|error| unfit(error).at(Place::Row(row.number)))?;
            }
        }
        sheet.set_autofit_max_width(600).autofit();
        workbook.save_to_buffer().map_err(unfit)
    }
}

/// A cell's number, if a sheet would show it just as it is typed, unlike `00417` or `4.50`.
fn plain_number(cell: &str) -> Option<f64> {
    // The General format shows eleven characters at most.
    let number: f64 = cell
        .parse()
        .ok()
        .filter(|_| cell.len() <= 11 && cell != "-0")?;
    (number.is_finite() && number.to_string() == cell).then_some(number)
}
