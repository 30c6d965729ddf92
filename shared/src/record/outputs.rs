//! A system's outputs: plain lines, JSON, or a table that may carry each text's input.

use std::borrow::Cow;
use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::characters::{decode, lines, tidy_text};
use super::collect::fingerprint;
use super::dataset::Dataset;
use super::error::{ReadError, Result, counted, listed, quoted};
use super::json;
use super::model::Record;
use super::mr::{looks_like_mr, parse_mr, to_mr};
use super::names::NAMES;
use super::recognise::{extension, is_workbook, starts_as_json};
use super::table::delimited::{ONE_COLUMN, Rows, guess_separator};
use super::table::{Columns, Entry, Header, Role, Row, SAMPLE_ROWS, Source, unguard, workbook};
use super::words::property_words;

/// Reads one text for each record of `data`, in its order.
///
/// Texts that come with their input are matched to the records by it, and others by their order.
pub fn read_outputs(name: &str, bytes: &[u8], data: &Dataset) -> Result<Vec<String>> {
    read(name, bytes, data).map_err(|error| error.in_file(name))
}

fn read(name: &str, bytes: &[u8], data: &Dataset) -> Result<Vec<String>> {
    if is_workbook(bytes)? {
        return from_table(
            workbook::read(bytes, None)?
                .into_rows()
                .collect::<Result<_>>()?,
            data,
        );
    }
    let text = decode(bytes)?;
    if starts_as_json(text.trim_start())
        && (text.trim_start().starts_with("{\"") || extension(name).starts_with("json"))
    {
        return from_json(&text, data);
    }
    match separator(name, &text) {
        Some(separator) => from_table(Rows::new(&text, separator).collect::<Result<_>>()?, data),
        None => in_order(lines(&text).map(tidy_text).collect(), data),
    }
}

/// The separator of a file that is a table. Plain lines have commas too, so it must show itself.
fn separator(name: &str, text: &str) -> Option<u8> {
    let first = lines(text).find(|line| !line.trim().is_empty())?;
    let mut cells = first
        .split(['\t', ',', ';'])
        .map(|cell| cell.trim().trim_matches(['"', '\'']));
    let has_header = first.split_whitespace().count() < 20
        && !first.contains(", ")
        && cells.any(is_output_column);
    let has_input = first
        .split_once('\t')
        .is_some_and(|(mr, _)| looks_like_mr(mr.trim_matches(['"', '\''])));
    if has_input {
        return Some(b'\t');
    }
    let is_named_so = ["csv", "tsv"].contains(&extension(name).as_str());
    if first.trim_end().ends_with('.') && !first.starts_with('"') {
        return None;
    }
    let separator = (is_named_so || has_header).then(|| guess_separator(text))?;
    let splits_header = first.as_bytes().contains(&separator);
    let is_table = if separator == ONE_COLUMN {
        has_header && is_named_so
    } else {
        splits_header || is_named_so
    };
    is_table.then_some(separator)
}

fn is_output_column(name: &str) -> bool {
    NAMES.output.has_numbered(&property_words(name))
}

fn in_order(mut texts: Vec<String>, data: &Dataset) -> Result<Vec<String>> {
    let records = data.records.len();
    while texts.len() > records && texts.last().is_some_and(String::is_empty) {
        texts.pop();
    }
    if texts.len() == records {
        return Ok(texts);
    }
    let mend = if texts.len() == data.reference_count() {
        "rows with the same facts are one record, so give one line for each record, not for each reference"
    } else {
        "give one line for each record, and an empty line where there is no text"
    };
    Err(miscount(texts.len(), data, mend))
}

fn miscount(outputs: usize, data: &Dataset, mend: &str) -> ReadError {
    let (outputs, records) = (
        counted(outputs, "output"),
        counted(data.records.len(), "record"),
    );
    ReadError::new(format!(
        "{outputs}, but {} has {records}; {mend}",
        data.name
    ))
}

fn from_json(text: &str, data: &Dataset) -> Result<Vec<String>> {
    let items = json::texts(text)?;
    if let Some((line, _, system)) = items.iter().find(|(_, _, system)| *system != items[0].2) {
        let cause = format!(
            "the texts are from {} and {}; give each system a file of its own",
            quoted(&items[0].2),
            quoted(system)
        );
        return Err(ReadError::new(cause).on_line(*line));
    }
    in_order(
        items.iter().map(|(_, text, _)| tidy_text(text)).collect(),
        data,
    )
}

fn from_table(mut rows: Vec<Row>, data: &Dataset) -> Result<Vec<String>> {
    rows.iter_mut().for_each(remove_single_quotes);
    let filled = rows.iter().filter(|row| !row.is_blank());
    let header = Header::find(&filled.take(SAMPLE_ROWS).cloned().collect::<Vec<_>>(), None)?;
    let names = &header.names;
    let text_column = text_column(names, data)?;
    let text = |row: &Row| tidy_text(unguard(row.cell(text_column)));
    let is_aside = |row: &Row| row.is_blank() || (row.is_remark() && text(row).is_empty());
    // With one column, a blank row is an empty text.
    rows.retain(|row| row.number > header.last_row && (names.len() == 1 || !is_aside(row)));
    if let Some(row) = rows.iter().find(|row| !row.cell(names.len()).is_empty()) {
        let cause = "this row has more cells than the header; put quotes round a text that holds the separator";
        return Err(ReadError::new(cause).at(row.place));
    }
    let holds_mr = |&column: &usize| {
        column != text_column
            && rows
                .iter()
                .take(20)
                .any(|row| looks_like_mr(row.cell(column)))
    };
    let mr_column = (0..names.len()).find(holds_mr);
    let own = own_columns(data, names);
    let input = |row: &Row| match (mr_column, &own) {
        (Some(mr), _) => parse_mr(unguard(row.cell(mr))).map(Some),
        (None, Some((columns, places))) => {
            let entries = places
                .iter()
                .map(|&(column, place)| Entry::new(column, row.cell(place)));
            columns.record(entries, &mut 0)
        }
        (None, None) => Ok(None),
    };
    if mr_column.is_none() && own.is_none() {
        return in_order(one_per_record(rows.iter().map(text).collect(), data), data);
    }
    let mut matcher = Matcher::new(data);
    for row in &rows {
        if let Some(input) = input(row).map_err(|error| error.at(row.place))? {
            matcher
                .add(&input, text(row))
                .map_err(|error| error.at(row.place))?;
        }
    }
    matcher.finish()
}

/// Takes the quotes from `'name[A]'⇥'A text.'`, as Python's `repr` writes it.
fn remove_single_quotes(row: &mut Row) {
    fn inside(cell: &str) -> Option<&str> {
        cell.trim().strip_prefix('\'')?.strip_suffix('\'')
    }
    if inside(row.cell(0)).is_some_and(looks_like_mr) {
        for cell in &mut row.cells {
            if let Some(text) = inside(cell) {
                *cell = Cow::Owned(text.to_owned());
            }
        }
    }
}

/// The column of texts: one that the data does not have, or one with a name such as `output`.
fn text_column(names: &[String], data: &Dataset) -> Result<usize> {
    let own = data.table.iter().flat_map(|table| &table.columns.all);
    let own: FxHashSet<_> = own.map(|column| column.name.as_str()).collect();
    let words = |column: usize| property_words(&names[column]);
    let named = (0..names.len()).filter(|&column| !names[column].is_empty());
    let is_input =
        |column| NAMES.meaning_representation.has(&words(column)) || words(column) == "category";
    let candidates: Vec<_> = named.filter(|&column| !is_input(column)).collect();
    let added: Vec<_> = candidates
        .iter()
        .copied()
        .filter(|&column| !own.contains(names[column].as_str()))
        .collect();
    // Of added columns the first holds the best texts; of the data's own, the last is the newest.
    let newest_first: Vec<_> = candidates.iter().rev().copied().collect();
    for columns in [&added, &newest_first] {
        let mut outputs = columns
            .iter()
            .filter(|&&column| is_output_column(&names[column]));
        if let (&[only], _) | (_, Some(&only)) = (&columns[..], outputs.next()) {
            return Ok(only);
        }
    }
    let shown = if added.is_empty() { candidates } else { added };
    Err(ReadError::new(format!(
        "it is not clear which of the columns {} holds the texts; name that one `output`",
        listed(shown.iter().map(|&column| &names[column]))
    )))
}

/// The data's own columns and where the table has them, if it has all that give facts.
fn own_columns<'a>(
    data: &'a Dataset,
    names: &[String],
) -> Option<(&'a Columns, Vec<(usize, usize)>)> {
    // JSON's lists and objects are not in its cells as they were.
    let table = data
        .table
        .as_ref()
        .filter(|table| !matches!(table.source, Source::Json))?;
    let mut places = FxHashMap::<String, VecDeque<usize>>::default();
    for (place, name) in names.iter().enumerate() {
        places
            .entry(name.to_lowercase())
            .or_default()
            .push_back(place);
    }
    let columns = table.columns.all.iter().enumerate();
    let with_facts =
        columns.filter(|(_, column)| matches!(column.role, Role::Fact | Role::Subject | Role::Mr));
    let with_facts =
        with_facts.filter(|(_, column)| !column.name.is_empty() || column.role == Role::Subject);
    let found = with_facts.map(|(index, column)| {
        Some((
            index,
            places.get_mut(&column.name.to_lowercase())?.pop_front()?,
        ))
    });
    Some((&table.columns, found.collect::<Option<_>>()?))
}

/// Where there is a text beside each of the data's rows, that of each record's first row.
fn one_per_record(texts: Vec<String>, data: &Dataset) -> Vec<String> {
    let Some(table) = data
        .table
        .as_ref()
        .filter(|table| table.records.len() == texts.len())
    else {
        return texts;
    };
    let mut firsts = Vec::new();
    for (text, &(_, record)) in texts.into_iter().zip(&table.records) {
        if record == firsts.len() {
            firsts.push(text);
        }
    }
    firsts
}

/// Gives each text to the record with its input.
struct Matcher<'a> {
    data: &'a Dataset,
    /// For each input, its first record and those that still have no text.
    records: FxHashMap<u64, (usize, VecDeque<usize>)>,
    texts: Vec<Option<String>>,
}

impl<'a> Matcher<'a> {
    fn new(data: &'a Dataset) -> Self {
        let mut records = FxHashMap::<u64, (usize, VecDeque<usize>)>::default();
        for (index, record) in data.records.iter().enumerate() {
            let (_, waiting) = records
                .entry(fingerprint(record))
                .or_insert((index, VecDeque::new()));
            waiting.push_back(index);
        }
        Self {
            data,
            records,
            texts: vec![None; data.records.len()],
        }
    }

    fn add(&mut self, input: &Record, text: String) -> Result<()> {
        let (name, shown) = (&self.data.name, || quoted(&to_mr(input)));
        let Some((first, waiting)) = self.records.get_mut(&fingerprint(input)) else {
            // A total or a remark has no text beside it.
            return if text.is_empty() {
                Ok(())
            } else {
                Err(ReadError::new(format!(
                    "{name} has no record {}; use the outputs that were made from it",
                    shown()
                )))
            };
        };
        match waiting.pop_front() {
            Some(record) => self.texts[record] = Some(text),
            // The rows of one record all have its text.
            None if self.texts[*first].as_ref() == Some(&text) => {}
            None => {
                return Err(ReadError::new(format!(
                    "this is a second text for {}; keep one for each record",
                    shown()
                )));
            }
        }
        Ok(())
    }

    fn finish(self) -> Result<Vec<String>> {
        let Some(missing) = self.texts.iter().position(Option::is_none) else {
            return Ok(self.texts.into_iter().flatten().collect());
        };
        let input = quoted(&to_mr(&self.data.records[missing]));
        let mend = format!("add a row for record {}, {input}", missing + 1);
        Err(miscount(
            self.texts.iter().flatten().count(),
            self.data,
            &mend,
        ))
    }
}
