//! A system's n-best lists, from a file.

use serde::Deserialize;

use crate::record::{Dataset, ReadError, decode, read_outputs};

#[derive(Deserialize)]
struct Line {
    n_best: Option<Vec<Ranked>>,
}

#[derive(Deserialize)]
struct Ranked {
    text: String,
}

/// Reads what `utter generate --n-best` prints, with or without `--json`: a line for each record.
/// Any other file of outputs gives lists of one.
pub fn read_n_best(
    name: &str,
    bytes: &[u8],
    data: &Dataset,
) -> Result<Vec<Vec<String>>, ReadError> {
    let text = decode(bytes).unwrap_or_default();
    let lines = || text.lines().filter(|line| !line.trim().is_empty());
    let json = lines().map(|line| {
        serde_json::from_str::<Line>(line)
            .ok()
            .map(|line| line.n_best)
    });
    let json: Option<Vec<_>> = json.collect();
    let is_table = [".csv", ".tsv"].iter().any(|end| name.ends_with(end));
    let lists: Vec<Vec<String>> = match json.filter(|lists| lists.iter().any(Option::is_some)) {
        Some(lists) => {
            let texts =
                |list: Option<Vec<Ranked>>| list.into_iter().flatten().map(|r| r.text).collect();
            lists.into_iter().map(texts).collect()
        }
        None if !is_table && text.contains('\t') => {
            let texts = |line: &str| line.split('\t').map(str::to_owned).collect();
            text.lines().map(texts).collect()
        }
        None => {
            let texts = read_outputs(name, bytes, data)?;
            texts.into_iter().map(|text| vec![text]).collect()
        }
    };
    if lists.len() == data.records.len() {
        return Ok(lists);
    }
    let cause = format!(
        "there are {} lists for the {} records of {}; give one line for each record",
        lists.len(),
        data.records.len(),
        data.name
    );
    Err(ReadError::new(cause).in_file(name))
}
