//! WikiBio: an infobox on each line of a `.box` file, and its text in files beside it.

use super::characters::{lines, reference, tidy};
use super::dataset::{Dataset, Format};
use super::error::{ReadError, Result, counted, quoted};
use super::limits::{check_name, set_subject};
use super::model::{Fact, Record};

const EMPTY_FIELD: &str = "<none>";

/// The field, position and token of `birth_date_2:february`.
fn split_item(item: &str) -> Option<(&str, Option<usize>, &str)> {
    if let Some(field) = item
        .strip_suffix(EMPTY_FIELD)
        .and_then(|rest| rest.strip_suffix(':'))
    {
        return Some((field, None, EMPTY_FIELD));
    }
    // Both a field and a token may hold a colon.
    item.match_indices(':').find_map(|(colon, _)| {
        let numbered = &item[..colon];
        let field = numbered.trim_end_matches(|c: char| c.is_ascii_digit());
        let position = numbered[field.len()..].parse().ok()?;
        Some((field.strip_suffix('_')?, Some(position), &item[colon + 1..]))
    })
}

/// Whether a line is an infobox.
pub(super) fn is_infobox(line: &str) -> bool {
    line.contains('\t')
        && line
            .trim()
            .split('\t')
            .take(10)
            .all(|item| split_item(item).is_some())
}

pub(super) fn read(text: &str) -> Result<Dataset> {
    let boxes = lines(text)
        .zip(1..)
        .filter(|(line, _)| !line.trim().is_empty());
    let records = boxes.map(|(line, row)| infobox(line, row).map_err(|error| error.on_line(row)));
    Ok(Dataset::unnamed(
        records.collect::<Result<_>>()?,
        Format::WikiBio,
    ))
}

fn infobox(line: &str, row: usize) -> Result<Record> {
    let mut record = Record {
        row: Some(row),
        ..Record::default()
    };
    for item in line
        .split('\t')
        .map(str::trim)
        .filter(|item| !item.is_empty())
    {
        let (field, position, token) = split_item(item).ok_or_else(|| {
            ReadError::new(format!(
                "{} is not `field_position:token`, as the items of an infobox are",
                quoted(item)
            ))
        })?;
        // Some fields keep the wiki markup before their name.
        let field = field.trim_start_matches(|c: char| !c.is_alphanumeric());
        check_name(field)?;
        let token = with_brackets(token);
        match record.facts.last_mut() {
            _ if position.is_none() || token == EMPTY_FIELD || field.is_empty() => {}
            Some(fact) if fact.property == field && position != Some(1) => {
                let touches = [",", ")", "]", ";", ":", "'s"].contains(&token)
                    || fact.value.ends_with(['(', '[']);
                fact.value += if touches { "" } else { " " };
                fact.value += token;
            }
            _ => record.facts.push(Fact::new("", field, token)),
        }
    }
    for fact in &mut record.facts {
        fact.value = tidy(&fact.value).into_owned();
    }
    record.facts.retain(|fact| !fact.value.is_empty());
    if record.facts.is_empty() {
        return Err(ReadError::new(
            "this infobox has no filled field; remove it and its text",
        ));
    }
    let value_of = |property| record.facts.iter().find(|fact| fact.property == property);
    let name = value_of("name").or_else(|| value_of("article_title"));
    let name = name.map(|fact| fact.value.clone()).unwrap_or_default();
    set_subject(&mut record, &name)?;
    Ok(record)
}

fn with_brackets(token: &str) -> &str {
    match token {
        "-lrb-" => "(",
        "-rrb-" => ")",
        "-lsb-" => "[",
        "-rsb-" => "]",
        "-lcb-" => "{",
        "-rcb-" => "}",
        other => other,
    }
}

impl Dataset {
    /// Gives each WikiBio infobox its article's first sentence as a reference.
    ///
    /// `sentences` is a `.summary` file, or a `.sent` file whose `.nb` file is `counts`.
    pub fn add_wikibio_texts(&mut self, sentences: &str, counts: Option<&str>) -> Result<()> {
        let sentences: Vec<_> = lines(sentences).collect();
        let counts: Vec<usize> = match counts {
            Some(counts) => {
                let parsed = counts
                    .split_whitespace()
                    .map(str::parse)
                    .collect::<Result<_, _>>();
                parsed.map_err(|_| {
                    ReadError::new("its .nb file holds something other than numbers of sentences")
                })?
            }
            None => vec![1; self.records.len()],
        };
        let wanted = counts
            .iter()
            .fold(0_usize, |sum, &count| sum.saturating_add(count));
        let surplus = sentences
            .get(wanted..)
            .is_none_or(|rest| rest.iter().any(|line| !line.trim().is_empty()));
        if surplus || counts.len() != self.records.len() {
            return Err(ReadError::new(format!(
                "there are {}, which do not match the {} infoboxes of {}; use files of the same split",
                counted(sentences.len(), "sentence"),
                self.records.len(),
                self.name
            )));
        }
        let mut first = 0;
        for (record, count) in self
            .records
            .iter_mut()
            .zip(counts)
            .filter(|&(_, count)| count > 0)
        {
            let tokens: Vec<_> = sentences[first].split(' ').map(with_brackets).collect();
            record.references.extend(reference(&tokens.join(" ")));
            first += count;
        }
        Ok(())
    }
}
