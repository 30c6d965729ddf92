//! JSON and JSON lines: a corpus where the first item has a corpus's keys, and else a table.

mod corpora;
mod document;
mod table;
mod value;

pub(super) use document::{Item, Values, after_comments};
pub(super) use table::JsonTable;

use super::collect::Collector;
use super::dataset::{Dataset, Format, ReadOptions};
use super::error::{ReadError, Result};
use super::names::NAMES;
use super::table::{Row, SAMPLE_ROWS};
use super::words::property_words;
use corpora::Corpus;
use document::Document;

pub(super) fn read(text: &str, options: &ReadOptions) -> Result<Dataset> {
    let Document {
        mut items,
        is_lines,
        notes,
    } = Document::parse(text)?;
    let first: Vec<_> = items.by_ref().take(SAMPLE_ROWS).collect::<Result<_>>()?;
    let Some(corpus) = corpus(&first, options)? else {
        let mut table = JsonTable::new(&first, options)?;
        table.add_all(items)?;
        let mut data = table.finish(if is_lines {
            Format::JsonLines
        } else {
            Format::Json
        })?;
        data.notes.splice(..0, notes);
        return Ok(data);
    };
    let mut collector = Collector::default();
    for item in first.into_iter().map(Ok).chain(items) {
        let item = item?;
        let added = corpus.add(&item.value, item.row, &mut collector);
        added.map_err(|error| error.on_line(item.line))?;
    }
    Ok(Dataset::unnamed(collector.into_records(), corpus.format()))
}

/// Whether these first items are the rows of a user's own table.
pub(super) fn is_table(first: &[Item], options: &ReadOptions) -> bool {
    matches!(corpus(first, options), Ok(None))
}

fn corpus(first: &[Item], options: &ReadOptions) -> Result<Option<Corpus>> {
    let Some(item) = first.first() else {
        return Ok(None);
    };
    let found = Corpus::of(&item.value);
    match options.format {
        Some(Format::WikiPerson) => Ok(Some(Corpus::Person)),
        Some(Format::Rnnlg) => Ok(Some(Corpus::Rnnlg)),
        Some(Format::Dart) => Ok(Some(Corpus::Dart)),
        Some(Format::WebNlg) if found.map(Corpus::format) != Some(Format::WebNlg) => {
            let cause = "this item has neither WebNLG's `modifiedtripleset` nor GEM's `input`; leave out --format";
            Err(ReadError::new(cause).on_line(item.line))
        }
        _ => Ok(found),
    }
}

/// A JSON table as a header and rows of cells.
pub(super) fn rows(text: &str) -> Result<Vec<Row<'static>>> {
    table::rows(Document::parse(text)?.items)
}

/// The line, `text` and `system` of each line that `utter generate --json` printed.
pub(super) fn texts(text: &str) -> Result<Vec<(usize, String, String)>> {
    let read = |item: Result<Item>| {
        let Item { line, value, .. } = item?;
        let is_text = |key: &str| NAMES.output.has(&property_words(key));
        let field = value.fields().iter().find(|(key, _)| is_text(key));
        let text = field.map_or(&value, |(_, text)| text).text();
        let text = text.ok_or_else(|| {
            ReadError::new("this item has no `text`; give each output as {\"text\": \"…\"}")
                .on_line(line)
        })?;
        Ok((
            line,
            text.to_owned(),
            value.get("system").text().unwrap_or_default().to_owned(),
        ))
    };
    Document::parse(text)?.items.map(read).collect()
}
