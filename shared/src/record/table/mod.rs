//! Tables: a row per record and a column per property.

pub(super) mod delimited;

use std::borrow::Cow;

use super::characters::reference;
use super::collect::Collector;
use super::dataset::{Dataset, Format};
use super::error::{Place, ReadError, Result};
use super::mr::parse_mr;

pub(super) struct Row<'a> {
    pub number: usize,
    pub place: Place,
    pub cells: Vec<Cow<'a, str>>,
}

impl Row<'_> {
    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| cell.trim().is_empty())
    }
}

#[derive(Clone, Debug)]
pub(super) struct SourceTable;

pub(super) fn read(text: &str) -> Result<Dataset> {
    let mut rows = delimited::Rows::new(text, delimited::guess_separator(text));
    let header = rows
        .next()
        .transpose()?
        .map_or_else(Vec::new, |row| row.cells);
    if !header
        .first()
        .is_some_and(|name| name.eq_ignore_ascii_case("mr"))
    {
        return Err(ReadError::new("the first column is not `mr`"));
    }
    let mut collector = Collector::default();
    for row in rows {
        let row = row?;
        if row.is_blank() {
            continue;
        }
        let mut record = parse_mr(&row.cells[0]).map_err(|error| error.at(row.place))?;
        record.row = Some(row.number);
        record
            .references
            .extend(row.cells.get(1).and_then(|text| reference(text)));
        if header.len() > 1 {
            collector.merge(record);
        } else {
            collector.push(record);
        }
    }
    Ok(Dataset::unnamed(collector.records, Format::E2e))
}
