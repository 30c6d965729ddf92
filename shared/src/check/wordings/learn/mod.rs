//! Learns wordings from records and the texts that people wrote for them.

mod observe;
mod phrases;
mod prune;

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use toml::Spanned;

use self::observe::{Observation, observe};
use super::file::{PropertyEntry, VERSION};
use super::{WordingsFile, truth};
use crate::record::{Record, Shape};
use crate::text::mention::Words;

/// The fewest records that must show a cue or a phrase.
const LEAST_RECORDS: usize = 3;
const MOST_CUES: usize = 8;
/// A property is closed if it has at most this many values, with this many records for each.
const CLOSED_VALUES: usize = 12;
const CLOSED_RECORDS: usize = 5;

/// A property and one of its values.
type Pair<'a> = (&'a str, &'a str);

/// Each property's cues, phrases for its values, and the names that the records hold.
///
/// Records without references teach nothing.
pub fn learn_wordings(records: &[Record]) -> WordingsFile {
    let records: Vec<_> = records
        .iter()
        .filter(|record| !record.references.is_empty())
        .collect();
    let values = count_values(&records);
    let are_triples =
        !records.is_empty() && records.iter().all(|record| record.shape == Shape::Triples);
    let closed = values
        .iter()
        .filter(|(_, counts)| !are_triples && is_closed(counts));
    let ambiguous = ambiguous_values(
        closed
            .clone()
            .flat_map(|(_, counts)| counts.keys().copied()),
    );
    let closed: FxHashSet<_> = closed.map(|(&property, _)| property).collect();
    let observe = |(index, record): (usize, &&_)| observe(index, record, &closed, &ambiguous);
    let observations: Vec<_> = records
        .par_iter()
        .enumerate()
        .flat_map_iter(observe)
        .collect();

    let mut cues = cues(&records, &observations);

    let is_allowed = |(property, value): Pair, phrase: &str| {
        let counts = &values[property];
        could_say(phrase, value, closed.contains(property).then_some(counts))
    };
    let mut phrases = phrases::learn(&records, &observations, is_allowed);
    let mut file = WordingsFile {
        version: VERSION,
        shape: are_triples.then_some(Shape::Triples),
        ..WordingsFile::default()
    };
    for (&property, counts) in &values {
        let mut entry = PropertyEntry {
            cues: cues.remove(property).unwrap_or_default(),
            closed: closed.contains(property),
            ..PropertyEntry::default()
        };
        for &value in counts.keys() {
            let mut own = phrases.remove(&(property, value)).unwrap_or_default();
            let words = Words::new(value);
            let is_answer = truth(&words).is_some();
            let is_ambiguous = ambiguous.contains(value) && !own.is_empty();
            entry.needs_cue |= is_ambiguous;
            if entry.closed && !own.is_empty() && !is_answer && !is_ambiguous && !words.is_empty() {
                own.insert(
                    0,
                    words
                        .iter()
                        .map(|word| word.key.as_str())
                        .collect::<Vec<_>>()
                        .join(" "),
                );
            }
            // A listed answer that is not found counts as dropped, which is fair only with phrases for it.
            if !own.is_empty() || (entry.closed && !is_answer && !ambiguous.contains(value)) {
                entry.values.insert(
                    value.to_owned(),
                    own.into_iter()
                        .map(|phrase| Spanned::new(0..0, phrase))
                        .collect(),
                );
            }
        }
        for &value in counts
            .keys()
            .filter(|value| truth(&Words::new(value)).is_some())
        {
            if !entry.values.is_empty() {
                entry.values.entry(value.to_owned()).or_default();
            }
        }
        file.properties.insert(property.to_owned(), entry);
    }
    file.names = names(&observations);
    prune::names(&mut file, &records);
    prune::phrases(&mut file, &records);
    file
}

/// For each property, the number of records with each value.
fn count_values<'a>(records: &[&'a Record]) -> BTreeMap<&'a str, BTreeMap<&'a str, usize>> {
    let mut values: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    for fact in records.iter().flat_map(|record| &record.facts) {
        *values
            .entry(fact.property.as_str())
            .or_default()
            .entry(fact.value.as_str())
            .or_default() += 1;
    }
    values
}

fn is_closed(counts: &BTreeMap<&str, usize>) -> bool {
    let is_worded = |value: &&str| value.contains(char::is_alphabetic);
    (2..=CLOSED_VALUES).contains(&counts.len())
        && counts.values().sum::<usize>() >= counts.len() * CLOSED_RECORDS
        && counts.keys().any(is_worded)
}

/// Keeps people's slips, such as a wrong number or half of a name, from becoming wordings.
fn could_say(phrase: &str, value: &str, closed_values: Option<&BTreeMap<&str, usize>>) -> bool {
    let (phrase, value) = (Words::new(phrase), Words::new(value));
    let shared = |value: &Words| {
        phrase
            .iter()
            .filter(|word| value.places(word.root).len() > 0)
            .count()
    };
    let has_number = |words: &Words| words.iter().any(|word| word.number.is_some());
    let Some(others) = closed_values else {
        return phrase.len() <= 2
            && value.len() <= 3
            && !has_number(&phrase)
            && !has_number(&value);
    };
    let is_piece_of = |other: Words| other.len() > phrase.len() && shared(&other) == phrase.len();
    shared(&value) > 0
        || has_number(&phrase)
        || !others
            .keys()
            .map(|other| Words::new(other))
            .any(is_piece_of)
}

/// Common words that several closed properties have as a value, as a price and a rating have "high".
fn ambiguous_values<'a>(closed: impl Iterator<Item = &'a str>) -> FxHashSet<&'a str> {
    let mut seen = FxHashSet::default();

    let is_common =
        |value: &&str| value.chars().all(char::is_lowercase) && truth(&Words::new(value)).is_none();
    closed
        .filter(is_common)
        .filter(|value| !seen.insert(*value))
        .collect()
}

/// The words that often stand by a property's values, and seldom by others.
fn cues<'a>(
    records: &[&'a Record],
    observations: &[Observation],
) -> FxHashMap<&'a str, Vec<String>> {
    let mut by_word: FxHashMap<&str, usize> = FxHashMap::default();
    let mut by_property: FxHashMap<&str, usize> = FxHashMap::default();
    let mut together: BTreeMap<(&str, &str), (usize, FxHashSet<usize>)> = BTreeMap::new();
    for observation in observations {
        for (fact, words) in &observation.neighbours {
            let property = records[observation.record].facts[*fact].property.as_str();
            *by_property.entry(property).or_default() += 1;
            for word in words {
                *by_word.entry(word).or_default() += 1;
                let (count, seen_in) = together.entry((property, word)).or_default();
                *count += 1;
                seen_in.insert(observation.record);
            }
        }
    }
    let mut ranked: Vec<_> = together.into_iter().collect();
    ranked.sort_by_key(|(_, (count, _))| std::cmp::Reverse(*count));
    let mut cues: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for ((property, word), (count, seen_in)) in ranked {
        let is_typical = count * 20 >= by_property[property] && count * 5 >= by_word[word];
        let own = cues.entry(property).or_default();
        if is_typical && seen_in.len() >= LEAST_RECORDS && own.len() < MOST_CUES {
            own.push(word.to_owned());
        }
    }
    cues
}

/// The values that texts nearly always write with capitals.
fn names(observations: &[Observation]) -> Vec<String> {
    let mut spellings: BTreeMap<String, (&str, usize, usize)> = BTreeMap::new();
    for name in observations
        .iter()
        .flat_map(|observation| &observation.names)
    {
        let (written, capitalised, all) = spellings.entry(name.key.clone()).or_default();
        if name.is_capitalised && written.is_empty() {
            *written = &name.written;
        }
        *capitalised += usize::from(name.is_capitalised);
        *all += 1;
    }
    let is_name = |&(_, capitalised, all): &(&str, usize, usize)| capitalised * 10 >= all * 9;
    spellings
        .into_values()
        .filter(is_name)
        .map(|(written, ..)| written.to_owned())
        .collect()
}
