//! Tries learned wordings on their own training texts, and takes out what raises false alarms.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::LEAST_RECORDS;
use crate::check::evidence::{Evidence, Topic};
use crate::check::wordings::{Wordings, WordingsFile, truth};
use crate::check::{Checker, ErrorKind};
use crate::record::Record;
use crate::text::mention::{Word, Words};

/// Leaves out the names that people often write with no source, even without their capitals.
pub(super) fn names(file: &mut WordingsFile, records: &[&Record]) {
    let names = WordingsFile {
        names: file.names.clone(),
        ..WordingsFile::default()
    };
    let checker = Checker::only(Wordings::compile(names).into_iter().collect());
    let additions = |record: &&Record| {
        let check = checker.prepare(record);
        let mut added = Vec::new();
        for text in record.references.iter().map(|text| text.to_lowercase()) {
            let errors = check
                .check(&text)
                .errors
                .into_iter()
                .filter(|error| error.kind == ErrorKind::Added);
            added.extend(errors.filter_map(|error| Some(text[error.range?].to_owned())));
        }
        added
    };
    let mut counts: FxHashMap<_, usize> = FxHashMap::default();
    for added in records
        .par_iter()
        .flat_map_iter(additions)
        .collect::<Vec<_>>()
    {
        *counts.entry(added).or_default() += 1;
    }
    file.names.retain(|name| {
        name.contains(' ')
            || counts
                .get(&name.to_lowercase())
                .is_none_or(|&count| count < LEAST_RECORDS)
    });
}

/// What a phrase turned out to be in one text.
#[derive(Clone, Copy)]
enum Use {
    Right,
    /// The record has another value.
    Wrong,
    /// The record lacks the property.
    Unprompted,
}

fn roots(words: &[Word]) -> Vec<u64> {
    words.iter().map(|word| word.root).collect()
}

fn uses(checker: &Checker, record: &Record) -> Vec<(Vec<u64>, Use)> {
    let check = checker.prepare(record);
    let mut uses = Vec::new();
    for text in record.references.iter().map(|text| Words::new(text)) {
        for saying in Evidence::gather(&check, &text).sayings {
            let found = match saying.topic {
                Topic::Fact(_) => Use::Right,
                Topic::Rival { fact: Some(_), .. } => Use::Wrong,
                Topic::Rival { fact: None, .. } => Use::Unprompted,
                _ => continue,
            };
            uses.push((roots(&text[saying.places]), found));
        }
    }
    uses
}

/// Leaves out the phrases that are often wrong, and assumes the values that people often add.
pub(super) fn phrases(file: &mut WordingsFile, records: &[&Record]) {
    let checker = Checker::only(Wordings::compile(file.clone()).into_iter().collect());
    let all: Vec<_> = records
        .par_iter()
        .flat_map_iter(|record| uses(&checker, record))
        .collect();
    let mut counts: FxHashMap<_, [usize; 3]> = FxHashMap::default();
    for (phrase, found) in all {
        counts.entry(phrase).or_default()[found as usize] += 1;
    }
    let is_often = |phrase: &str, found: Use| {
        let count = counts
            .get(&roots(&Words::new(phrase)))
            .copied()
            .unwrap_or_default();
        count[found as usize] >= LEAST_RECORDS
            && count[found as usize] * 4 > count[Use::Right as usize]
    };
    for entry in file.properties.values_mut() {
        entry.values.retain(|value, phrases| {
            if truth(&Words::new(value)).is_some() {
                phrases.retain(|phrase| !is_often(phrase.get_ref(), Use::Unprompted));
                return true;
            }
            let is_assumed = is_often(value, Use::Unprompted);
            entry.assumed.extend(is_assumed.then(|| value.clone()));
            let had_phrases = !phrases.is_empty();
            phrases.retain(|phrase| {
                let phrase = phrase.get_ref();
                !is_often(phrase, Use::Wrong) && (is_assumed || !is_often(phrase, Use::Unprompted))
            });
            // A value with no phrases is watched for in its own words, which must then be reliable.
            !phrases.is_empty()
                || (entry.closed && (is_assumed || !had_phrases || !is_often(value, Use::Wrong)))
        });
    }
}
