//! From a table's rows to its records.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::cell::is_missing;
use super::columns::{Columns, Entry, Role};
use super::guess::{SAMPLE_ROWS, Sample};
use super::header::Header;
use super::screen::Screen;
use super::{Row, Source, SourceTable, unguard};
use crate::record::characters::reference;
use crate::record::collect::Collector;
use crate::record::dataset::{Dataset, Format, ReadOptions};
use crate::record::error::{ReadError, Result, counted};
use crate::record::model::Record;

/// Gathers the records of a table whose columns are settled.
pub(in crate::record) struct Gatherer {
    pub columns: Columns,
    collector: Collector,
    rows: Vec<(usize, usize)>,
    missing: usize,
}

impl Gatherer {
    pub fn new(columns: Columns) -> Self {
        Self {
            columns,
            collector: Collector::default(),
            rows: Vec::new(),
            missing: 0,
        }
    }

    /// Adds the row that the user knows as `row` and a rewritten table as `key`.
    pub fn add<'a>(
        &mut self,
        key: usize,
        row: usize,
        entries: impl Iterator<Item = Entry<'a>>,
    ) -> Result<Option<usize>> {
        let Some(mut record) = self.columns.record(entries, &mut self.missing)? else {
            return Ok(None);
        };
        record.row = Some(row);
        let index = if self.columns.merges {
            self.collector.merge(record)
        } else {
            self.collector.push(record)
        };
        self.rows.push((key, index));
        Ok(Some(index))
    }

    /// Adds a row whose facts are those of an earlier record.
    fn add_texts(&mut self, row: &Row, record: usize) {
        for column in self.columns.with_role(Role::Reference) {
            let cell = unguard(row.cell(column));
            if let Some(text) = reference(cell).filter(|_| !is_missing(cell)) {
                self.collector.add_text(record, text);
            }
        }
        self.rows.push((row.number, record));
    }

    pub fn gathered(&self) -> usize {
        self.collector.len()
    }

    /// Hands over the records so far, and forgets them.
    pub fn take(&mut self) -> Vec<Record> {
        self.rows.clear();
        std::mem::take(&mut self.collector).into_records()
    }

    /// `plain` is the table's format unless it holds meaning representations.
    pub fn format(&self, plain: Format) -> Format {
        self.columns
            .with_role(Role::Mr)
            .next()
            .map_or(plain, |_| Format::E2e)
    }

    pub fn finish(self, plain: Format, source: Source, header_row: usize) -> Dataset {
        let mut notes = self.columns.notes.clone();
        if self.missing > 0 {
            notes.push(format!(
                "took {} with a mark such as n/a or #REF! to be empty",
                counted(self.missing, "cell")
            ));
        }
        let format = self.format(plain);
        let table = SourceTable {
            bytes: Default::default(),
            source,
            header_row,
            columns: self.columns,
            records: self.rows,
        };
        Dataset {
            notes,
            table: Some(table),
            ..Dataset::unnamed(self.collector.into_records(), format)
        }
    }
}

/// The filled rows that a table's header and columns are guessed from.
pub(in crate::record) fn first_rows<'a>(
    rows: &mut impl Iterator<Item = Result<Row<'a>>>,
) -> Result<Vec<Row<'a>>> {
    let filled = rows.filter(|row| !row.as_ref().is_ok_and(Row::is_blank));
    filled.take(SAMPLE_ROWS).collect()
}

/// A map from texts to numbers that keeps its texts side by side, and so in the processor's cache.
#[derive(Default)]
struct Seen {
    texts: String,
    by_hash: FxHashMap<u64, (Range<usize>, usize)>,
}

impl Seen {
    fn get(&self, text: &str) -> Option<usize> {
        let (range, number) = self.by_hash.get(&FxBuildHasher.hash_one(text))?;
        (self.texts[range.clone()] == *text).then_some(*number)
    }

    /// A text with the same hash is forgotten, which only costs time.
    fn insert(&mut self, text: &str, number: usize) {
        let range = self.texts.len()..self.texts.len() + text.len();
        self.texts.push_str(text);
        self.by_hash
            .insert(FxBuildHasher.hash_one(text), (range, number));
    }
}

/// Reads the rows of CSV, TSV or a sheet.
pub(in crate::record) struct TableReader {
    pub gatherer: Gatherer,
    header: Header,
    screen: Screen,
    /// The record of each meaning representation so far, which spares parsing its other rows.
    known: Seen,
    /// The column that `known` is kept for.
    repeated_column: Option<usize>,
}

impl TableReader {
    /// Settles the header and the columns. The first rows must still be added.
    pub fn new(first_rows: &[Row], options: &ReadOptions) -> Result<Self> {
        let header = Header::find(first_rows, options.header_row)?;
        let mut sample = Sample::default();
        for row in first_rows
            .iter()
            .filter(|row| row.number > header.last_row && !row.is_remark())
        {
            sample.add_row(row.cells.iter().map(|cell| &**cell).enumerate());
        }
        let mut columns = Columns::new(&header.names, &sample, options, true)?;
        for (column, unit) in columns.all.iter_mut().zip(&header.units) {
            if column.numeric && !unit.is_empty() {
                column.unit.get_or_insert_with(|| unit.clone());
            }
        }
        columns.notes.splice(..0, header.notes.iter().cloned());
        let repeats = columns.merges && columns.with_role(Role::Category).next().is_none();
        let repeated_column = columns.with_role(Role::Mr).find(|_| repeats);
        Ok(Self {
            screen: Screen::new(&columns, &sample),
            gatherer: Gatherer::new(columns),
            header,
            known: Seen::default(),
            repeated_column,
        })
    }

    /// Reads a whole table.
    pub fn read<'a>(
        mut rows: impl Iterator<Item = Result<Row<'a>>>,
        options: &ReadOptions,
    ) -> Result<Self> {
        let first = first_rows(&mut rows)?;
        let mut reader = Self::new(&first, options)?;
        reader.add_all(first.into_iter().map(Ok).chain(rows))?;
        Ok(reader)
    }

    pub fn add_all<'a>(&mut self, rows: impl Iterator<Item = Result<Row<'a>>>) -> Result<()> {
        for row in rows {
            let row = row?;
            self.add(&row)
                .map_err(|error: ReadError| error.at(row.place))?;
        }
        Ok(())
    }

    fn add(&mut self, row: &Row) -> Result<()> {
        let mr = self.repeated_column.map(|column| row.cell(column));
        let is_regular = row.cells.len() <= self.header.names.len();
        if let Some(index) = mr.and_then(|mr| self.known.get(mr)).filter(|_| is_regular) {
            self.gatherer.add_texts(row, index);
            return Ok(());
        }
        if row.number <= self.header.last_row || row.is_blank() || !self.screen.admits(row)? {
            return Ok(());
        }
        let entries = row
            .cells
            .iter()
            .enumerate()
            .map(|(column, cell)| Entry::new(column, cell));
        let index = self.gatherer.add(row.number, row.number, entries)?;
        if let Some((mr, index)) = mr.zip(index) {
            self.known.insert(mr, index);
        }
        Ok(())
    }

    pub fn finish(self, plain: Format, source: Source) -> Dataset {
        let mut data = self.gatherer.finish(plain, source, self.header.row);
        data.notes.extend(self.screen.notes());
        data
    }
}
