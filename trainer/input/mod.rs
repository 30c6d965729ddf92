//! Reading the DATA and OUTPUT arguments.

mod args;
mod files;

use std::path::Path;

use anyhow::Result;
use utter_shared::record::{self, Dataset};

pub use args::{DataArgs, ReadArgs};
use files::{name_of, read_bytes};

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
