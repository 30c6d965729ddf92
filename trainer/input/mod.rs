//! Reading the DATA and OUTPUT arguments.

mod args;
pub mod catalogue;
mod files;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use utter_shared::record::{self, Dataset, Format, TableKind};

use crate::output;
pub use args::{DataArgs, ReadArgs};
pub use files::{is_data_file, name_of, read_bytes};

/// The text of a file, or of standard input for `-`.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_bytes(path)?;
    let text = record::decode(&bytes).map_err(|error| error.in_file(&name_of(path)))?;
    Ok(text.into_owned())
}

/// A system's outputs: one text for each record of `data`, in its order.
pub fn read_outputs(path: &Path, data: &Dataset) -> Result<Vec<String>> {
    Ok(record::read_outputs(
        &name_of(path),
        &read_bytes(path)?,
        data,
    )?)
}

/// The two sides of an argument such as `NAME=FILE`, unless a file is called so.
pub fn split_name(argument: &Path) -> Option<(&str, &str)> {
    let text = argument.to_str().filter(|_| !argument.exists())?;
    text.split_once('=').filter(|(_, rest)| !rest.is_empty())
}

fn table_kind(path: &Path) -> Option<TableKind> {
    TableKind::of_extension(path.extension()?.to_str()?)
}

/// Whether a file's name asks for CSV, TSV or xlsx.
pub fn is_table(path: &Path) -> bool {
    table_kind(path).is_some()
}

/// Writes the table that `data` came from with `columns` added, or else `mr,ref` training data.
///
/// Each column is a header and one text for each record.
pub fn write_table(path: &Path, data: &Dataset, columns: &[(String, Vec<String>)]) -> Result<()> {
    let name = name_of(path);
    let kind =
        table_kind(path).with_context(|| format!("{name} does not end in .csv, .tsv or .xlsx"))?;
    // Only a text table comes back whole: a workbook would lose its formulas and other sheets.
    let is_source = path.canonicalize().is_ok_and(|path| {
        Path::new(&data.name)
            .canonicalize()
            .is_ok_and(|source| source == path)
    });
    ensure!(
        !is_source || (data.is_table() && kind != TableKind::Xlsx && data.format != Format::Xlsx),
        "{name} is the data itself, and the new file would not keep all that is in it; give another name"
    );
    let bytes = record::write_table(data, columns, kind).map_err(|error| error.in_file(&name))?;
    output::write_atomically(path, |file| Ok(file.write_all(&bytes)?))
}
