//! The arguments that say which data to read, and how.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use utter_shared::record::{self, Dataset, Format, ReadOptions, Record};

use super::files;

/// The data of a command that also takes one record inline.
#[derive(clap::Args, Clone, Debug)]
pub struct DataArgs {
    /// A file or a folder, `-` for standard input, or a fetched data set such as `e2e:train`
    #[arg(value_name = "DATA", required_unless_present = "mr")]
    pub data: Option<PathBuf>,
    /// One record instead of DATA, as `name[Aromi], area[riverside]` or `subject | property | object`
    #[arg(long, value_name = "TEXT", conflicts_with = "data")]
    pub mr: Option<String>,
    #[command(flatten)]
    pub read: ReadArgs,
}

impl DataArgs {
    /// Reads all the records, and tells standard error what was guessed.
    pub fn load(&self) -> Result<Dataset> {
        if let Some(path) = &self.data {
            return self.read.load(path);
        }
        let record = record::parse_mr(self.mr.as_deref().unwrap_or_default());
        let record = record.map_err(|error| error.in_file("--mr"))?;
        Ok(Dataset::new("--mr", vec![record], Format::E2e))
    }

    /// Opens the records of [`load`](Self::load) to be handed over a few thousand at a time.
    ///
    /// CSV, TSV and JSON lines without references are never held whole.
    pub fn batches(&self) -> Result<Batches> {
        let batches = match &self.data {
            Some(path) => files::batches(path, &self.read.options())?,
            None => self.load()?.into(),
        };
        Ok(Batches(batches))
    }
}

/// Data that is open to be read in batches.
pub struct Batches(record::Batches<Box<dyn Read>>);

impl Batches {
    pub fn format(&self) -> Format {
        self.0.about.format
    }

    pub fn is_streaming(&self) -> bool {
        self.0.is_streaming()
    }

    /// Hands over each batch in turn, and tells standard error what was guessed.
    pub fn for_each(mut self, mut each: impl FnMut(Vec<Record>) -> Result<()>) -> Result<()> {
        loop {
            print_notes(&self.0.about);
            self.0.about.notes.clear();
            match self.0.next() {
                Some(batch) => each(batch?)?,
                None => break,
            }
        }
        print_notes(&self.0.about);
        Ok(())
    }
}

/// How to read a data file. Columns go by name or by number, and `none` turns a guess off.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(about = None, long_about = None)]
pub struct ReadArgs {
    /// The data's format [default: recognised]
    #[arg(long, value_parser = format_parser(), ignore_case = true, help_heading = HEADING)]
    format: Option<Format>,
    /// The column that names what a row is about; several are joined, and `none` is none [default: guessed]
    #[arg(long, value_name = "COLUMN", help_heading = HEADING)]
    subject: Vec<String>,
    /// The columns of texts that people wrote, or `none` [default: guessed]
    #[arg(long, value_name = "COLUMNS", help_heading = HEADING)]
    reference: Vec<String>,
    /// The columns to leave out, by name or number, separated by commas
    #[arg(long, value_name = "COLUMNS", help_heading = HEADING)]
    ignore: Vec<String>,
    /// The columns whose cells hold several values, or `none` [default: guessed]
    #[arg(long, value_name = "COLUMNS", help_heading = HEADING)]
    list: Vec<String>,
    /// The unit of a column's numbers, as in `weight=kg`
    #[arg(long, value_name = "COLUMN=UNIT", value_parser = parse_unit, help_heading = HEADING)]
    unit: Vec<(String, String)>,
    /// The row of column names, from 1 [default: guessed]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    header_row: Option<usize>,
    /// The workbook's sheet, by name or number [default: the first with a table]
    #[arg(long, help_heading = HEADING)]
    sheet: Option<String>,
}

const HEADING: &str = "Reading the data";

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let names = Format::NAMES.iter().map(|&(name, _)| name);
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Format>())
}

fn parse_unit(text: &str) -> Result<(String, String), &'static str> {
    let parts = text
        .rsplit_once('=')
        .filter(|(_, unit)| !unit.trim().is_empty());
    let (column, unit) = parts.ok_or("write the column and its unit, as in `weight=kg`")?;
    Ok((column.to_owned(), unit.trim().to_owned()))
}

impl ReadArgs {
    /// Reads a file, a folder or standard input, and tells standard error what was guessed.
    pub fn load(&self, path: &Path) -> Result<Dataset> {
        let data = files::load(path, &self.options())?;
        print_notes(&data);
        Ok(data)
    }

    fn options(&self) -> ReadOptions {
        ReadOptions {
            format: self.format,
            subject: self.subject.clone(),
            references: self.reference.clone(),
            ignored: self.ignore.clone(),
            lists: self.list.clone(),
            units: self.unit.clone(),
            header_row: self.header_row,
            sheet: self.sheet.clone(),
        }
    }
}

fn print_notes(data: &Dataset) {
    for note in &data.notes {
        eprintln!("note: {}: {note}", data.name);
    }
}
