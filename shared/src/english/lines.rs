//! Realising a whole file of specifications.

use rayon::prelude::*;

use super::{Lexicon, Realised, Sentence, Writer, write_sentence};

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct SpecError {
    pub line: usize,
    pub cause: String,
}

/// Realises one [`Sentence`] per line of JSON, or a series of them that are spread over lines.
pub fn realise_lines(
    source: &str,
    lexicon: &Lexicon,
    aggregate: bool,
) -> Result<Vec<Realised>, SpecError> {
    let realise = |mut sentence: Sentence| {
        sentence.aggregate |= aggregate;
        let mut writer = Writer::new(lexicon);
        write_sentence(&mut writer, &sentence);
        writer.finish()
    };
    let lines: Vec<_> = source
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    let by_line = lines
        .par_iter()
        .with_min_len(256)
        .map(|line| serde_json::from_str(line).ok().map(realise));
    if let Some(sentences) = by_line.collect() {
        return Ok(sentences);
    }
    // Reading the whole text also gives an error its true line.
    let sentences: serde_json::Result<_> = if source.trim_start().starts_with('[') {
        serde_json::from_str(source)
            .map(|sentences: Vec<Sentence>| sentences.into_iter().map(realise).collect())
    } else {
        serde_json::Deserializer::from_str(source)
            .into_iter()
            .map(|sentence| sentence.map(realise))
            .collect()
    };
    sentences.map_err(|error| {
        let message = error.to_string();
        let cause = message
            .rsplit_once(" at line ")
            .map_or(&*message, |(cause, _)| cause);
        let cause = cause.replace(
            "recursion limit exceeded",
            "objects and lists are nested more than 128 deep; split the sentence",
        );
        let mend = if error.is_data() || cause.contains("nested") {
            ""
        } else {
            "; the file must hold JSON and nothing else"
        };
        SpecError {
            line: error.line(),
            cause: format!("{cause} (column {}){mend}", error.column()),
        }
    })
}
