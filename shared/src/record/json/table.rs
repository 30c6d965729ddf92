//! JSON objects as the rows of a table.
//!
//! A nested object's keys join their parent's (`address city`). A list is several values. An object
//! in a list is one value, named by its `name` or its first key, with the rest as qualifiers.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::document::Item;
use super::value::Json;
use crate::record::characters::tidy;
use crate::record::dataset::{Dataset, Format, ReadOptions};
use crate::record::error::{Place, ReadError, Result, counted};
use crate::record::limits::{check_column_count, check_name};
use crate::record::model::Qualifier;
use crate::record::names::NAMES;
use crate::record::table::{Columns, Entry, Gatherer, Row, SAMPLE_ROWS, Sample, Source};
use crate::record::words::property_words;

/// The keys so far, in the order in which they turned up.
#[derive(Default)]
struct Keys {
    names: Vec<String>,
    columns: FxHashMap<String, usize>,
    /// Where rows are lists, the keys that the first of them gave.
    header: Option<Vec<String>>,
}

impl Keys {
    fn column(&mut self, path: &str) -> Result<usize> {
        if let Some(&column) = self.columns.get(path) {
            return Ok(column);
        }
        check_name(path)?;
        check_column_count(self.columns.len() + 1)?;
        // `Name` here and `name` there are one column.
        let name = tidy(path);
        let folded = name.to_lowercase();
        let column = *self.columns.entry(folded).or_insert(self.names.len());
        if column == self.names.len() {
            self.names.push(name.into_owned());
        }
        self.columns.insert(path.to_owned(), column);
        Ok(column)
    }

    /// A row's values, or `None` for the list that names the columns of the lists after it.
    fn entries<'a>(&mut self, item: &'a Item) -> Result<Option<Vec<Entry<'a>>>> {
        let mut entries = Vec::new();
        let filled = match (&item.value, self.header.take()) {
            (Json::Object(_), None) => self.flatten("", &item.value, false, &mut entries),
            (Json::List(cells), None)
                if self.names.is_empty() && cells.iter().all(|cell| cell.text().is_some()) =>
            {
                self.header = Some(item.value.texts().map(str::to_owned).collect());
                return Ok(None);
            }
            (Json::List(cells), Some(header)) if cells.len() <= header.len() => {
                let filled = header
                    .iter()
                    .zip(cells)
                    .try_for_each(|(key, cell)| self.flatten(key, cell, false, &mut entries));
                self.header = Some(header);
                filled
            }
            (Json::Null, None) => Ok(()),
            (_, Some(header)) => Err(ReadError::new(format!(
                "this row is not a list of {}, as the first row is",
                counted(header.len(), "cell")
            ))),
            _ => Err(ReadError::new(
                "this is not an object; write each record as {\"property\": \"value\", …}",
            )),
        };
        filled.map_err(|error| error.on_line(item.line))?;
        Ok(Some(entries))
    }

    fn flatten<'a>(
        &mut self,
        path: &str,
        value: &'a Json,
        is_item: bool,
        entries: &mut Vec<Entry<'a>>,
    ) -> Result<()> {
        match value {
            Json::Null => drop(self.column(path)?),
            Json::Text(text) => entries.push(Entry {
                is_item,
                ..Entry::new(self.column(path)?, text)
            }),
            Json::List(items) => {
                for item in items {
                    self.flatten(path, item, true, entries)?;
                }
            }
            Json::Object(_) if is_item => entries.extend(qualified(self.column(path)?, value)?),
            Json::Object(fields) => {
                for (key, value) in fields {
                    self.flatten(&joined(path, key)?, value, false, entries)?;
                }
            }
        }
        Ok(())
    }
}

fn joined<'a>(path: &str, key: &'a str) -> Result<Cow<'a, str>> {
    check_name(path)?;
    Ok(if path.is_empty() {
        key.into()
    } else {
        format!("{path} {key}").into()
    })
}

/// An object in a list as one value with qualifiers.
fn qualified<'a>(column: usize, object: &'a Json) -> Result<Option<Entry<'a>>> {
    let mut leaves = Vec::new();
    gather_leaves("", object, &mut leaves)?;
    let names_it = |(key, _): &(String, &str)| {
        let words = property_words(key);
        words == "value" || NAMES.label.has(&words) || NAMES.name.has(&words)
    };
    if leaves.is_empty() {
        return Ok(None);
    }
    let (_, text) = leaves.remove(leaves.iter().position(names_it).unwrap_or(0));
    let qualifiers = leaves.into_iter().map(|(property, value)| Qualifier {
        property,
        value: tidy(value).into_owned(),
    });
    Ok(Some(Entry {
        column,
        text,
        is_item: true,
        qualifiers: qualifiers.collect(),
    }))
}

fn gather_leaves<'a>(
    path: &str,
    value: &'a Json,
    leaves: &mut Vec<(String, &'a str)>,
) -> Result<()> {
    match value {
        Json::Text(text) if !text.trim().is_empty() => {
            check_name(path)?;
            leaves.push((tidy(path).into_owned(), text));
            Ok(())
        }
        Json::List(items) => items
            .iter()
            .try_for_each(|item| gather_leaves(path, item, leaves)),
        _ => value
            .fields()
            .iter()
            .try_for_each(|(key, value)| gather_leaves(&joined(path, key)?, value, leaves)),
    }
}

/// Reads JSON objects as rows.
pub(in crate::record) struct JsonTable {
    pub gatherer: Gatherer,
    keys: Keys,
    options: ReadOptions,
    rows: usize,
}

impl JsonTable {
    /// Settles the columns from the first items, and adds them.
    pub fn new(first: &[Item], options: &ReadOptions) -> Result<Self> {
        let mut keys = Keys::default();
        let mut sample = Sample::default();
        let mut rows = Vec::new();
        for item in first {
            if let Some(entries) = keys.entries(item)? {
                // A JSON list needs no splitting, and names no subject.
                let holds_texts =
                    |column: usize| NAMES.reference.has(&keys.names[column].to_lowercase());
                let cells = entries
                    .iter()
                    .filter(|entry| !entry.is_item || holds_texts(entry.column));
                sample.add_row(cells.map(|entry| (entry.column, entry.text)));
                rows.push((item, entries));
            }
        }
        let columns = Columns::new(&keys.names, &sample, options, first.len() < SAMPLE_ROWS)?;
        let mut table = Self {
            gatherer: Gatherer::new(columns),
            keys,
            options: options.clone(),
            rows: 0,
        };
        for (item, entries) in rows {
            table.add(item, entries)?;
        }
        Ok(table)
    }

    pub fn add_all<'a>(&mut self, items: impl Iterator<Item = Result<Item<'a>>>) -> Result<()> {
        for item in items {
            let item = item?;
            let entries = self.keys.entries(&item)?.unwrap_or_default();
            for name in &self.keys.names[self.gatherer.columns.all.len()..] {
                self.gatherer.columns.add(name, &self.options)?;
            }
            self.add(&item, entries)?;
        }
        Ok(())
    }

    fn add(&mut self, item: &Item, entries: Vec<Entry>) -> Result<()> {
        self.rows += 1;
        let added = self
            .gatherer
            .add(HEADER_ROW + self.rows, item.row, entries.into_iter());
        added.map(drop).map_err(|error| error.on_line(item.line))
    }

    pub fn finish(mut self, format: Format) -> Result<Dataset> {
        self.gatherer.columns.follow(&self.options, true)?;
        Ok(self.gatherer.finish(format, Source::Json, HEADER_ROW))
    }
}

/// In the table that is written back, the keys come first and the items follow without gaps.
const HEADER_ROW: usize = 1;

/// The items as a header and rows of cells, with semicolons between the values of a list.
pub(super) fn rows<'a>(items: impl Iterator<Item = Result<Item<'a>>>) -> Result<Vec<Row<'static>>> {
    let mut keys = Keys::default();
    let mut rows = vec![(Place::Line(1), Vec::new())];
    for item in items {
        let item = item?;
        let Some(entries) = keys.entries(&item)? else {
            continue;
        };
        let mut cells = vec![Cow::Borrowed(""); keys.names.len()];
        for entry in entries {
            let cell = cells[entry.column].to_mut();
            *cell += if cell.is_empty() { "" } else { "; " };
            *cell += entry.text;
            if !entry.qualifiers.is_empty() {
                let details: Vec<_> = entry
                    .qualifiers
                    .iter()
                    .map(|q| format!("{}: {}", q.property, q.value))
                    .collect();
                *cell += &format!(" ({})", details.join(", "));
            }
        }
        rows.push((Place::Line(item.line), cells));
    }
    rows[0].1 = keys.names.into_iter().map(Cow::Owned).collect();
    let numbered = rows.into_iter().zip(HEADER_ROW..);
    Ok(numbered
        .map(|((place, cells), number)| Row {
            number,
            place,
            cells,
        })
        .collect())
}
