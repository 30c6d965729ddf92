//! Chooses phrases for a value among the words of the texts that lack the value's own.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::observe::{Gram, Observation};
use super::{LEAST_RECORDS, Pair};
use crate::check::wordings::truth;
use crate::record::{Fact, Record};
use crate::text::mention::Words;

const MOST_PHRASES: usize = 12;
/// The least share of a phrase's texts whose records have a value that it stands for.
const PRECISION: f64 = 0.8;
/// The least log-likelihood ratio against chance, which must beat thousands of other phrases.
const SIGNIFICANCE: f64 = 7.0;

/// Values that are answers are counted as `yes` and `no`, and a negated phrase for the other one.
const ANSWERS: [&str; 2] = ["no", "yes"];

struct Corpus<'a> {
    observations: &'a [Observation],
    /// Each record's facts, with whether each is an answer.
    pairs: Vec<Vec<(Pair<'a>, bool)>>,
    /// For each run of words, the texts that have it, and whether they negate it.
    uses: FxHashMap<u64, Vec<(usize, bool)>>,
    /// The share of all texts whose record has each pair.
    rates: FxHashMap<Pair<'a>, f64>,
}

pub(super) fn learn<'a>(
    records: &[&'a Record],
    observations: &[Observation],
    is_allowed: impl Fn(Pair, &str) -> bool,
) -> FxHashMap<Pair<'a>, Vec<String>> {
    let corpus = Corpus::new(records, observations);
    let mut lacking: BTreeMap<Pair, (Pair, Vec<usize>)> = BTreeMap::new();
    for (text, observation) in observations.iter().enumerate() {
        for &index in &observation.unsaid {
            let fact = &records[observation.record].facts[index];
            let counted_as = corpus.pairs[observation.record][index].0;
            lacking
                .entry((&fact.property, &fact.value))
                .or_insert((counted_as, Vec::new()))
                .1
                .push(text);
        }
    }
    let mut judged = FxHashMap::default();
    let choose = |(pair, (counted_as, texts))| {
        (
            pair,
            corpus.choose(
                counted_as,
                texts,
                |phrase| is_allowed(pair, phrase),
                &mut judged,
            ),
        )
    };
    lacking.into_iter().map(choose).collect()
}

impl<'a> Corpus<'a> {
    fn new(records: &[&'a Record], observations: &'a [Observation]) -> Self {
        let pair = |fact: &'a Fact| match truth(&Words::new(&fact.value)) {
            Some(truth) => ((fact.property.as_str(), ANSWERS[usize::from(truth)]), true),
            None => ((fact.property.as_str(), fact.value.as_str()), false),
        };
        let pairs: Vec<Vec<_>> = records
            .iter()
            .map(|record| record.facts.iter().map(pair).collect())
            .collect();
        let mut uses: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut rates: FxHashMap<_, f64> = FxHashMap::default();
        for (text, observation) in observations.iter().enumerate() {
            for gram in &observation.grams {
                uses.entry(gram.id)
                    .or_default()
                    .push((text, gram.is_negated));
            }
            for (pair, _) in &pairs[observation.record] {
                *rates.entry(*pair).or_default() += 1.0 / observations.len() as f64;
            }
        }
        Self {
            observations,
            pairs,
            uses,
            rates,
        }
    }

    /// Takes the phrase that is in most of `texts`, then in most of the rest, and so on.
    fn choose(
        &self,
        pair: Pair<'a>,
        mut texts: Vec<usize>,
        is_allowed: impl Fn(&str) -> bool,
        judged: &mut FxHashMap<(u64, &'a str), Vec<&'a str>>,
    ) -> Vec<String> {
        let least = LEAST_RECORDS.max(texts.len() / 100);
        let mut chosen = Vec::new();
        while chosen.len() < MOST_PHRASES && texts.len() >= least {
            let mut counts: FxHashMap<u64, (usize, &Gram)> = FxHashMap::default();
            for gram in texts
                .iter()
                .flat_map(|&text| &self.observations[text].grams)
            {
                counts.entry(gram.id).or_insert((0, gram)).0 += 1;
            }
            let mut ranked: Vec<_> = counts
                .into_values()
                .filter(|&(count, _)| count >= least)
                .collect();
            ranked.sort_by_key(|&(count, gram)| {
                (Reverse(count), Reverse(gram.written.len()), &gram.written)
            });
            let stands_for_it = |(_, gram): &(usize, &Gram)| {
                judged
                    .entry((gram.id, pair.0))
                    .or_insert_with(|| self.values_said_by(gram.id, pair.0))
                    .contains(&pair.1)
                    && is_allowed(&gram.written)
            };
            let Some((_, best)) = ranked.into_iter().find(stands_for_it) else {
                break;
            };
            texts.retain(|&text| {
                self.observations[text]
                    .grams
                    .iter()
                    .all(|gram| gram.id != best.id)
            });
            chosen.push(best.written.to_string());
        }
        chosen
    }

    /// The values of `property` that a phrase stands for: "inexpensive" may do for two.
    fn values_said_by(&self, gram: u64, property: &'a str) -> Vec<&'a str> {
        let mut counts: BTreeMap<&str, (usize, usize, FxHashSet<usize>)> = BTreeMap::new();
        let mut total = 0;
        for &(text, is_negated) in &self.uses[&gram] {
            let observation = &self.observations[text];
            let facts = self.pairs[observation.record].iter().enumerate();
            total += 1;
            for (fact, &((_, value), is_answer)) in
                facts.filter(|(_, (pair, _))| pair.0 == property)
            {
                let value = if is_answer {
                    ANSWERS[usize::from((value == "yes") != is_negated)]
                } else {
                    value
                };
                let (count, in_its_place, records) = counts.entry(value).or_default();
                *count += 1;
                *in_its_place += usize::from(observation.unsaid.contains(&fact));
                records.insert(observation.record);
            }
        }
        let share = |count: usize| count as f64 / f64::from(total);
        let rate = |value| self.rates.get(&(property, value)).copied().unwrap_or(1.0);
        // A phrase that mostly comes beside the value's own words is a companion, not a wording.
        counts.retain(|&value, (count, in_its_place, records)| {
            let evidence = records.len() as f64 * (share(*count) / rate(value)).ln();
            share(*count) >= 0.25
                && *in_its_place * 3 >= *count * 2
                && records.len() >= LEAST_RECORDS
                && evidence >= SIGNIFICANCE
        });
        let precision = share(counts.values().map(|(count, ..)| count).sum());
        let chance: f64 = counts.keys().map(|&value| rate(value)).sum();
        let is_precise = precision >= PRECISION && 1.0 - precision <= (1.0 - chance) / 3.0;
        counts.into_keys().filter(|_| is_precise).collect()
    }
}
