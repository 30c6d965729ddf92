//! Telling the formats apart, and handing a file to its reader.

use std::borrow::Cow;
use std::sync::Arc;

use super::characters::{decode, lines};
use super::dataset::{Dataset, Format, ReadOptions};
use super::error::{ReadError, Result};
use super::limits::check_size;
use super::table::delimited::{Rows, guess_separator};
use super::table::{Source, TableReader, workbook};
use super::{json, rdf, wikibio, xml};

/// Reads the records of one file. Its `name` goes into messages, and its ending hints at the format.
///
/// A table keeps its bytes to be written back, so hand them over where they are no longer needed.
pub fn read<'a>(
    name: &str,
    bytes: impl Into<Cow<'a, [u8]>>,
    options: &ReadOptions,
) -> Result<Dataset> {
    let bytes = bytes.into();
    let data = read_any(name, &bytes, options).and_then(|data| check_whole(data, options));
    let mut data = data.map_err(|error| error.in_file(name))?;
    name.clone_into(&mut data.name);
    if let Some(table) = &mut data.table {
        table.bytes = Arc::new(bytes.into_owned());
    }
    Ok(data)
}

fn read_any(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Dataset> {
    check_size(bytes.len() as u64)?;
    if is_workbook(bytes)? || options.format == Some(Format::Xlsx) {
        let mut sheet = workbook::read(bytes, options.sheet.as_deref())?;
        let (source, notes) = (
            Source::Workbook {
                sheet: sheet.name.clone(),
            },
            std::mem::take(&mut sheet.notes),
        );
        let mut data = TableReader::read(sheet.into_rows(), options)?.finish(Format::Xlsx, source);
        data.notes.splice(..0, notes);
        return Ok(data);
    }
    let text = decode(bytes)?;
    if text.trim_start().is_empty() {
        return Err(ReadError::new("the file is empty, so there are no records"));
    }
    match Syntax::of(name, &text, options.format) {
        Syntax::Xml => xml::read(&text),
        Syntax::Json => json::read(&text, options),
        Syntax::Turtle => rdf::read(&text),
        Syntax::Infoboxes => wikibio::read(&text),
        Syntax::Delimited(separator) => {
            let reader = TableReader::read(Rows::new(&text, separator), options)?;
            Ok(reader.finish(delimited_format(separator), Source::Delimited { separator }))
        }
    }
}

pub(super) fn no_records() -> ReadError {
    ReadError::new("there are no records; a table needs a row for each below its header")
}

fn check_whole(mut data: Dataset, options: &ReadOptions) -> Result<Dataset> {
    if data.records.is_empty() {
        return Err(no_records());
    }
    let source = data.table.as_ref().map(|table| &table.source);
    let unfit = match source {
        None if options.names_columns() => Some("the options about columns are for tables"),
        None | Some(Source::Json) if options.header_row.is_some() => {
            Some("--header-row is for CSV, TSV and xlsx")
        }
        None | Some(Source::Json | Source::Delimited { .. }) if options.sheet.is_some() => {
            Some("--sheet is for xlsx")
        }
        _ => None,
    };
    if let Some(unfit) = unfit {
        return Err(ReadError::new(format!(
            "{unfit}, and this is {}; leave that out",
            data.format
        )));
    }
    data.notes.extend(data.missing_texts());
    Ok(data)
}

/// Whether a file is a zip archive, as xlsx is. Other binary files are refused by name.
pub(super) fn is_workbook(bytes: &[u8]) -> Result<bool> {
    let cause = match bytes {
        [b'P', b'K', 3, 4, ..] => return Ok(true),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            "this is an old .xls workbook, or one with a password; save it as xlsx or CSV"
        }
        [0x1f, 0x8b, ..] => "this file is compressed with gzip; unpack it first",
        [b'%', b'P', b'D', b'F', b'-', ..] => "this is a PDF; save its table as CSV or xlsx",
        [b'P', b'A', b'R', b'1', 0x15, ..] => {
            "this is a Parquet file; save it as CSV or JSON lines"
        }
        _ => return Ok(false),
    };
    Err(ReadError::new(cause))
}

pub(super) fn delimited_format(separator: u8) -> Format {
    if separator == b'\t' {
        Format::Tsv
    } else {
        Format::Csv
    }
}

pub(super) fn extension(name: &str) -> String {
    name.rsplit_once('.')
        .map_or("", |(_, extension)| extension)
        .to_ascii_lowercase()
}

/// How a text is written, whatever it holds.
pub(super) enum Syntax {
    Xml,
    Json,
    Turtle,
    Infoboxes,
    Delimited(u8),
}

impl Syntax {
    /// Goes by the format if one is given, else by how the text starts, else by the file's ending.
    pub fn of(name: &str, text: &str, format: Option<Format>) -> Self {
        let start = json::after_comments(text);
        match format {
            Some(Format::Csv) => Self::Delimited(guess_separator(text)),
            Some(Format::Tsv) => Self::Delimited(b'\t'),
            Some(Format::Rdf) => Self::Turtle,
            Some(Format::WikiBio) => Self::Infoboxes,
            Some(Format::Json | Format::JsonLines | Format::Rnnlg | Format::WikiPerson) => {
                Self::Json
            }
            _ if starts_as_json(start) => Self::Json,
            Some(Format::WebNlg | Format::Dart) => Self::Xml,
            Some(Format::E2e | Format::Xlsx) => Self::Delimited(guess_separator(text)),
            None if starts_as_turtle(start) => Self::Turtle,
            None => match extension(name).as_str() {
                "ttl" | "nt" => Self::Turtle,
                _ if start.starts_with('<') => Self::Xml,
                "xml" => Self::Xml,
                "json" | "jsonl" | "ndjson" => Self::Json,
                "box" => Self::Infoboxes,
                _ if lines(start).next().is_some_and(wikibio::is_infobox) => Self::Infoboxes,
                _ => Self::Delimited(guess_separator(text)),
            },
        }
    }
}

/// A table's header may start with a bracket too: `[id],[name]`.
pub(super) fn starts_as_json(text: &str) -> bool {
    let opens = |bracket, next: &[char]| {
        text.strip_prefix(bracket)
            .is_some_and(|rest: &str| rest.trim_start().starts_with(next))
    };
    opens('{', &['"', '\'', '}']) || opens('[', &['{', '[', '"', ']'])
}

fn starts_as_turtle(text: &str) -> bool {
    let mut words = text.split_whitespace();
    let (first, second) = (
        words.next().unwrap_or_default(),
        words.next().unwrap_or_default(),
    );
    let is_iri = |word: &str| word.starts_with('<') && word.ends_with('>') && word.contains(':');
    let is_directive = |name: &str| first.trim_start_matches('@').eq_ignore_ascii_case(name);
    (is_directive("prefix") && second.contains(':'))
        || (is_directive("base") && is_iri(second))
        || ((is_iri(first) || first.starts_with("_:")) && (is_iri(second) || second == "a"))
}
