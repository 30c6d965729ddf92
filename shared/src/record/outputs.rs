//! A system's outputs, one for each record.

use super::characters::{decode, lines, tidy_text};
use super::dataset::Dataset;
use super::error::{ReadError, Result};

/// Reads one text for each record of `data`, in its order.
pub fn read_outputs(name: &str, bytes: &[u8], data: &Dataset) -> Result<Vec<String>> {
    let text = decode(bytes).map_err(|error| error.in_file(name))?;
    let texts: Vec<_> = match text.strip_prefix("MR\toutput") {
        Some(rest) => lines(rest.trim())
            .filter_map(|line| line.split_once('\t'))
            .map(|(mr, text)| {
                let quote = if mr.starts_with('\'') { '\'' } else { '"' };
                tidy_text(
                    text.strip_prefix(quote)
                        .and_then(|t| t.strip_suffix(quote))
                        .unwrap_or(text),
                )
            })
            .collect(),
        None => lines(&text).map(tidy_text).collect(),
    };
    if texts.len() != data.records.len() {
        return Err(ReadError::new(format!(
            "{name} has {} outputs, but {} has {} records; give one line for each record",
            texts.len(),
            data.name,
            data.records.len()
        )));
    }
    Ok(texts)
}
