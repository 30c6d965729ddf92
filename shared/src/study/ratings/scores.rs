//! Scoring each rated text by Utter's own metrics.

use rustc_hash::FxHashMap;

use super::{Measure, Ratings};
use crate::metrics::{Evaluation, Metric, Resampling};
use crate::record::{Fact, ReadError, Record, parse_mr, quoted};
use crate::study::error::StudyError;

/// A rated text, with the record that it was written for.
pub struct Scored {
    /// Its index in the ratings.
    pub text: u32,
    pub wording: String,
    pub record: Record,
}

impl Ratings {
    /// Adds these metrics. A text whose record has no reference gets no score that needs one.
    pub(in crate::study) fn score(
        &mut self,
        names: &[String],
        mut scored: Vec<Scored>,
    ) -> Result<(), StudyError> {
        let metrics = Metric::named(names.iter().map(String::as_str))?;
        if metrics.is_empty() {
            return Ok(());
        }
        let has_references = |scored: &Scored| !scored.record.references.is_empty();
        if metrics.iter().any(|m| m.needs_references()) && scored.iter().any(has_references) {
            scored.retain(has_references);
        }
        let (texts, (wordings, records)): (Vec<_>, (Vec<_>, Vec<_>)) = (scored.into_iter())
            .map(|scored| (scored.text, (scored.wording, scored.record)))
            .unzip();
        let evaluation = Evaluation::new(&records, &[wordings], &metrics)?;
        let mut measures: Vec<_> = metrics.iter().map(|m| Measure::named(m.name())).collect();
        let no_resampling = Resampling {
            resamples: 0,
            seed: 0,
        };
        for (at, text) in texts.into_iter().enumerate() {
            let scores = &evaluation.figures(&[at], no_resampling)[0];
            for (measure, score) in measures.iter_mut().zip(scores) {
                measure.values.push((text, score.value));
            }
        }
        self.metrics.extend(measures);
        Ok(())
    }
}

/// The record of each item, which is named by its facts or by its number in the data, from 1.
pub fn find_records<'a>(
    items: &[String],
    data: &'a [Record],
) -> Result<Vec<&'a Record>, ReadError> {
    fn sorted(record: &Record) -> Vec<Fact> {
        let mut facts = record.facts.clone();
        facts.sort_unstable();
        facts
    }
    let by_facts: FxHashMap<_, _> = data.iter().map(|record| (sorted(record), record)).collect();
    let find = |item: &String| {
        let record = match item.parse::<usize>() {
            Ok(number) => data.get(number.wrapping_sub(1)),
            // WebNLG's ratings part their triples as the raters' page did.
            Err(_) => (parse_mr(&item.replace("<br>", "\n")).ok())
                .and_then(|record| by_facts.get(&sorted(&record)).copied()),
        };
        record.ok_or_else(|| {
            ReadError::new(format!(
                "the item {} is no record of --data; --item-column must hold each record's facts, or its number from 1",
                quoted(item)
            ))
        })
    };
    items.iter().map(find).collect()
}
