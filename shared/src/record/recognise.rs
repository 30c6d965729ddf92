//! Telling the formats apart, and handing a file to its reader.

use std::borrow::Cow;

use super::characters::decode;
use super::dataset::{Dataset, ReadOptions};
use super::error::Result;
use super::limits::check_size;
use super::{json, table, xml};

/// Reads the records of one file, whose `name` goes into messages.
pub fn read<'a>(
    name: &str,
    bytes: impl Into<Cow<'a, [u8]>>,
    _options: &ReadOptions,
) -> Result<Dataset> {
    let bytes = bytes.into();
    let read = || {
        check_size(bytes.len() as u64)?;
        let text = decode(&bytes)?;
        match text.trim_start().bytes().next() {
            Some(b'<') => xml::read(&text),
            Some(b'{') => json::read(&text),
            _ => table::read(&text),
        }
    };
    let mut data = read().map_err(|error| error.in_file(name))?;
    name.clone_into(&mut data.name);
    Ok(data)
}
