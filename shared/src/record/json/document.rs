//! Finding the records in JSON lines, or in one JSON document of whatever layout.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde_json::value::RawValue;

use super::value::{Fields, Json, not_json, raw_fields, raw_items};
use crate::record::characters::{LineCounter, count_line_ends};
use crate::record::error::{ReadError, Result, listed, quoted};
use crate::record::limits::check_depth;
use crate::record::names::NAMES;
use crate::record::words::property_words;
use crate::text::range_in;

/// What will become one record.
pub(in crate::record) struct Item<'a> {
    pub line: usize,
    /// The line of JSON lines, or the place in a list, from 1.
    pub row: usize,
    pub(super) value: Json<'a>,
}

/// The values that follow one another in a text, each with its line.
pub(in crate::record) struct Values<'a> {
    /// The text that has not been read.
    pub rest: &'a str,
    pub line: usize,
    /// Whether the text ends here. If not, a value that may go on is left unread.
    complete: bool,
}

impl<'a> Values<'a> {
    pub fn new(text: &'a str, line: usize, complete: bool) -> Self {
        Self {
            rest: text,
            line,
            complete,
        }
    }

    pub fn items(&mut self) -> impl Iterator<Item = Result<Item<'a>>> {
        self.map(|value| value.and_then(|(line, raw)| item(line, line, raw)))
    }

    fn pass(&mut self, rest: &'a str) {
        self.line += count_line_ends(&self.rest[..self.rest.len() - rest.len()]);
        self.rest = rest;
    }
}

impl<'a> Iterator for Values<'a> {
    type Item = Result<(usize, &'a RawValue)>;

    fn next(&mut self) -> Option<Self::Item> {
        let start = after_comments(self.rest);
        let mut values = serde_json::Deserializer::from_str(start).into_iter::<&RawValue>();
        match values.next()? {
            Ok(raw) => {
                self.pass(start);
                let line = self.line;
                self.pass(&start[values.byte_offset()..]);
                Some(Ok((line, raw)))
            }
            Err(error) if error.is_eof() && !self.complete => None,
            Err(error) => {
                self.pass(start);
                self.rest = "";
                // In JSON lines, the line that fails to close a value is the one to mend.
                let first_line = start.lines().next().unwrap_or_default();
                let is_one_line = first_line.starts_with('{')
                    && start
                        .lines()
                        .nth(1)
                        .is_none_or(|next| next.starts_with('{'));
                let below = if is_one_line {
                    0
                } else {
                    error.line().saturating_sub(1)
                };
                Some(Err(not_json(&error).on_line(self.line + below)))
            }
        }
    }
}

/// The text after any white space, RNNLG's banner of `#` lines, `//` lines and code fences.
pub(in crate::record) fn after_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        if !["#", "//", "```"].iter().any(|mark| text.starts_with(mark)) {
            return text;
        }
        text = &text[text.find(['\n', '\r']).unwrap_or(text.len())..];
    }
}

fn item(line: usize, row: usize, raw: &RawValue) -> Result<Item<'_>> {
    let value = Json::parse(raw).map_err(|error| error.on_line(line))?;
    Ok(Item { line, row, value })
}

pub(super) struct Document<'a> {
    pub items: Box<dyn Iterator<Item = Result<Item<'a>>> + 'a>,
    pub is_lines: bool,
    pub notes: Vec<String>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let mut values = Values::new(text, 1, true);
        let (line, first) = values
            .next()
            .ok_or_else(|| ReadError::new("there is no JSON here, only comments"))??;
        if after_comments(values.rest).is_empty() {
            return Self::of_one_value(first, line).map_err(|error| error.on_line(line));
        }
        let all = [Ok((line, first))].into_iter().chain(values);
        Ok(Self {
            items: Box::new(all.map(|value| value.and_then(|(line, raw)| item(line, line, raw)))),
            is_lines: true,
            notes: Vec::new(),
        })
    }

    fn of_one_value(whole: &'a RawValue, line: usize) -> Result<Self> {
        let mut notes = Vec::new();
        let mut list = whole;
        while let Some((key, inner)) = wrapped_list(list)? {
            notes.push(format!("the records are under {}", quoted(&key)));
            list = inner;
            check_depth(notes.len())?;
        }
        let items: Box<dyn Iterator<Item = _>> = if list.get().starts_with('[') {
            let mut lines = LineCounter::new(whole.get(), line);
            let offset = |raw: &RawValue| range_in(whole.get(), raw.get()).start;
            let raws = raw_items(list)?.into_iter().zip(1..);
            Box::new(raws.map(move |(raw, row)| item(lines.line_at(offset(raw)), row, raw)))
        } else {
            let values = records_of(Json::parse(list)?).into_iter().zip(1..);
            Box::new(values.map(move |(value, row)| Ok(Item { line, row, value })))
        };
        Ok(Self {
            items,
            is_lines: false,
            notes,
        })
    }
}

/// The list of records in an object that is itself no record, such as `{"count": 2, "tents": […]}`.
fn wrapped_list(raw: &RawValue) -> Result<Option<(Cow<'_, str>, &RawValue)>> {
    if !raw.get().starts_with('{') {
        return Ok(None);
    }
    let fields = raw_fields(raw)?;
    let opens = |value: &RawValue, bracket: char| {
        value
            .get()
            .strip_prefix('[')
            .is_some_and(|rest| rest.trim_start().starts_with(bracket))
    };
    let is_usual = |key: &str| NAMES.wrapper.has(&property_words(key));
    let is_record = fields.iter().any(|(key, value)| {
        ["facts", "tripleset", "modifiedtripleset"].contains(&&**key)
            || (value.get().starts_with('"') && NAMES.name.has(&property_words(key)))
    });
    let mut lists: Vec<_> = fields
        .iter()
        .filter(|(_, value)| opens(value, '{'))
        .collect();
    if is_record || lists.iter().any(|(key, _)| is_usual(key)) {
        lists.retain(|(key, _)| is_usual(key));
    }
    match (&lists[..], &fields[..]) {
        ([(key, value)], _) => Ok(Some((key.clone(), value))),
        ([], [(key, value)]) if is_usual(key) && value.get().starts_with(['{', '[']) => {
            Ok(Some((key.clone(), value)))
        }
        ([], _) => Ok(None),
        _ => Err(ReadError::new(format!(
            "there are several lists of records, {}; keep one, or put this object in [ ] to read it as one record",
            listed(lists.iter().map(|(key, _)| key))
        ))),
    }
}

/// The records of an object: itself, its columns turned into rows, or its values named by its keys.
fn records_of(object: Json<'_>) -> Vec<Json<'_>> {
    let all = |test: fn(&Json) -> bool| {
        !object.fields().is_empty() && object.fields().iter().all(|(_, value)| test(value))
    };
    let is_object = |value: &Json| matches!(value, Json::Object(_));
    let is_indexed = |value: &Json| {
        !value.fields().is_empty()
            && value
                .fields()
                .iter()
                .all(|(key, _)| key.parse::<u64>().is_ok())
    };
    // pandas writes `split` tables like this.
    if let (Json::List(names), Json::List(rows)) = (object.get("columns"), object.get("data")) {
        return [Json::List(names.clone())]
            .into_iter()
            .chain(rows.iter().cloned())
            .collect();
    }
    let first_length = object
        .fields()
        .first()
        .map_or(0, |(_, value)| value.items().len());
    let are_columns = all(|value| matches!(value, Json::List(_)))
        && object
            .fields()
            .iter()
            .all(|(_, value)| value.items().len() == first_length);
    let is_keyed = all(is_object) && share_a_key(object.fields());
    let (by_column, Json::Object(fields)) = (are_columns || all(is_indexed), &object) else {
        return vec![object];
    };
    if by_column {
        return transposed(fields);
    }
    if !is_keyed {
        return vec![object];
    }
    let named = |(key, value): &(Cow<'_, str>, Json<'_>)| {
        let has_name = value
            .fields()
            .iter()
            .any(|(key, _)| NAMES.name.has(&property_words(key)));
        let is_index = key
            .parse::<u64>()
            .is_ok_and(|index| index <= fields.len() as u64);
        (!is_index).then_some(if has_name { "id" } else { "name" })
    };
    let record = |field: &(_, _)| {
        let (key, value): &(Cow<str>, Json) = field;
        let name = named(field).map(|property| (property.into(), Json::Text(key.clone())));
        Json::Object(
            name.into_iter()
                .chain(value.fields().iter().cloned())
                .collect(),
        )
    };
    fields.iter().map(record).collect()
}

/// Whether objects are alike, as records are and the sections of one record are not.
fn share_a_key(objects: &[(Cow<str>, Json)]) -> bool {
    match objects {
        [(_, first), (_, second), ..] => first
            .fields()
            .iter()
            .take(100)
            .any(|(key, _)| second.has(key)),
        _ => true,
    }
}

/// Rows from `{"name": ["a", "b"]}` or, as pandas writes it, `{"name": {"0": "a", "1": "b"}}`.
fn transposed<'a>(columns: &Fields<'a>) -> Vec<Json<'a>> {
    let mut rows: Vec<Fields> = Vec::new();
    let mut places = FxHashMap::<&str, usize>::default();
    for (name, column) in columns {
        let cells: Vec<_> = match column {
            Json::Object(cells) => {
                let mut place = |index| {
                    let next = places.len();
                    *places.entry(index).or_insert(next)
                };
                cells
                    .iter()
                    .map(|(index, cell)| (place(index), cell))
                    .collect()
            }
            _ => column.items().iter().enumerate().collect(),
        };
        for (place, cell) in cells {
            rows.resize_with(rows.len().max(place + 1), Vec::new);
            rows[place].push((name.clone(), cell.clone()));
        }
    }
    rows.into_iter().map(Json::Object).collect()
}
