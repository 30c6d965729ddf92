//! More training texts for a small corpus, written by a pack or by `rules`.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;

use super::{RULES, shipped_pack};
use crate::record::{Fact, Record, Shape};
use crate::rules::{self, gender_given_by};

/// The most texts that a tutor writes for one record.
const MOST_EACH: usize = 50;

/// About `count` records, each a random part of one of `records`, with the tutor's text for it.
///
/// `None` if `tutor` is neither `rules` nor a shipped pack.
pub fn tutored(records: &[Record], tutor: &str, count: usize, seed: u64) -> Option<Vec<Record>> {
    let pack = if tutor == RULES {
        None
    } else {
        Some(shipped_pack(tutor)?)
    };
    let describe = |record: &Record, seed| match &pack {
        Some(pack) => pack.describe(record, seed).text,
        None => rules::describe(record, seed).text,
    };
    let each = count.div_ceil(records.len().max(1)).min(MOST_EACH);
    let mut lenders: BTreeMap<&str, Vec<&Record>> = BTreeMap::new();
    for record in records.iter().take(count) {
        for fact in record
            .facts
            .iter()
            .filter(|fact| record.shape == Shape::Attributes && !fact.names_subject())
        {
            lenders.entry(&fact.property).or_default().push(record);
        }
    }
    let lenders: Vec<_> = lenders.into_iter().collect();
    let write = |(record, draw): (&Record, u64)| {
        let mut rng = Pcg64::seed_from_u64(record.seed(seed ^ draw << 32));
        let share = if draw == 0 {
            1.0
        } else {
            rng.random_range(0.25..1.0)
        };
        let kept = (record.facts.iter())
            .filter(|fact| fact.names_subject() || rng.random::<f32>() < share);
        let mut part = Record {
            facts: kept.cloned().collect(),
            references: Vec::new(),
            ..record.clone()
        };
        // Another record lends a property, so that a rare one is met in many settings.
        if let Some((property, lenders)) = lenders.choose(&mut rng).filter(|_| draw % 2 == 1)
            && let Some((lender, first)) = lenders.choose(&mut rng).zip(record.facts.first())
        {
            part.facts
                .retain(|fact| fact.property != *property || fact.names_subject());
            let lent = lender
                .facts
                .iter()
                .filter(|fact| fact.property == *property);
            part.facts.extend(lent.map(|fact| Fact {
                subject: first.subject.clone(),
                ..fact.clone()
            }));
        }
        let mut text = describe(&part, draw);
        // Few records give a gender, so some people are lent one, to teach the words for it.
        if (text.contains(". They ") || text.contains(". Their "))
            && draw % 3 == 1
            && part
                .facts
                .iter()
                .all(|fact| gender_given_by(fact).is_none())
        {
            let gender = if rng.random() { "female" } else { "male" };
            let lent = Fact::new(&part.facts[0].subject, "sex or gender", gender);
            part.facts.push(lent);
            text = describe(&part, draw);
        }
        part.references.push(text);
        part
    };
    let draws = (records.par_iter().take(count))
        .flat_map_iter(|r| (0..each as u64).map(move |draw| (r, draw)));
    Some(
        draws
            .map(write)
            .filter(|part| part.facts.len() > 1)
            .collect(),
    )
}
