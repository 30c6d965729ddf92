//! JSON and JSON lines.

mod corpora;
mod value;

use serde_json::value::RawValue;

use super::collect::Collector;
use super::dataset::Dataset;
use super::error::{ReadError, Result};
use corpora::Corpus;
use value::{Json, not_json};

pub(super) fn read(text: &str) -> Result<Dataset> {
    let mut collector = Collector::default();
    let mut corpus = None;
    for (index, raw) in serde_json::Deserializer::from_str(text)
        .into_iter::<&RawValue>()
        .enumerate()
    {
        let item = Json::parse(raw.map_err(|error| not_json(&error).on_line(error.line()))?)?;
        corpus = corpus.or_else(|| Corpus::of(&item));
        let corpus = corpus.ok_or_else(|| ReadError::new("this JSON is of no known corpus"))?;
        corpus.add(&item, index + 1, &mut collector)?;
    }
    Ok(Dataset::unnamed(
        collector.records,
        corpus.map(Corpus::format).unwrap_or_default(),
    ))
}
