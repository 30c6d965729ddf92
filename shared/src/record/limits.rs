//! The sizes past which input is refused. All lie far above real use.

use super::error::{ReadError, Result, quoted};
use super::model::Record;

/// Bytes in a file that is read whole, and in an unpacked workbook.
pub const MAX_FILE_BYTES: u64 = 2_000_000_000;
/// Bytes in one row of a table that is read in batches.
pub(super) const MAX_ROW_BYTES: usize = 64_000_000;
/// Levels of JSON, of XML and of RDF's blank nodes.
pub(super) const MAX_DEPTH: usize = 64;
/// The width of an Excel sheet.
pub(super) const MAX_COLUMNS: usize = 16_384;
/// Cells of a sheet, counting the empty ones to the left of a filled one.
pub(super) const MAX_SHEET_CELLS: usize = 50_000_000;
pub(super) const MAX_FACTS: usize = 100_000;
/// Bytes in a subject or a property, which are copied into each of their facts.
const MAX_NAME_BYTES: usize = 2_000;

/// Refuses a file of more than [`MAX_FILE_BYTES`].
pub fn check_size(bytes: u64) -> Result<()> {
    if bytes <= MAX_FILE_BYTES {
        return Ok(());
    }
    Err(ReadError::new(format!(
        "the data is larger than the limit of {} GB; split it into several files",
        MAX_FILE_BYTES / 1_000_000_000
    )))
}

pub(super) fn check_name(name: &str) -> Result<()> {
    if name.len() <= MAX_NAME_BYTES {
        return Ok(());
    }
    Err(ReadError::new(format!(
        "{} is longer than the limit of {MAX_NAME_BYTES} bytes for a subject or a property; shorten it",
        quoted(name)
    )))
}

pub(super) fn check_fact_count(facts: usize) -> Result<()> {
    if facts <= MAX_FACTS {
        return Ok(());
    }
    Err(ReadError::new(format!(
        "a record has more than the limit of {MAX_FACTS} facts; split it"
    )))
}

pub(super) fn check_column_count(columns: usize) -> Result<()> {
    if columns <= MAX_COLUMNS {
        return Ok(());
    }
    Err(ReadError::new(format!(
        "the table has more than the limit of {MAX_COLUMNS} columns; give each record a row of its own"
    )))
}

pub(super) fn check_depth(depth: usize) -> Result<()> {
    if depth <= MAX_DEPTH {
        return Ok(());
    }
    Err(ReadError::new(format!(
        "the data is nested deeper than the limit of {MAX_DEPTH} levels; flatten it"
    )))
}

/// Gives every fact of a record the same subject.
pub(super) fn set_subject(record: &mut Record, subject: &str) -> Result<()> {
    check_name(subject)?;
    check_fact_count(record.facts.len())?;
    for fact in &mut record.facts {
        subject.clone_into(&mut fact.subject);
    }
    Ok(())
}
