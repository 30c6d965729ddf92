//! Training data whose texts the templates wrote.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{RESTAURANTS, Template, wordings};
use crate::record::Record;
use crate::system::shipped_pack;

/// E2E's training inputs that have a name and an `eatType`.
pub const PAPER_INPUTS: usize = 2261;

/// About half of all combinations of values, so that new ones stay quick to draw.
pub const MOST_MADE_UP: usize = 10_000;

/// The chance that a made-up record has a property that it may lack. E2E's is much the same.
const FILLED: f64 = 0.7;

/// The records that the templates can describe, each with two of their texts for its references.
///
/// A single template's text is there twice, so that every model trains on as much.
pub fn synthesise(records: &[Record], templates: &[Template]) -> Vec<Record> {
    let pack = |template: &Template| {
        shipped_pack(match template {
            Template::One => "e2e-template-1",
            Template::Two => "e2e-template-2",
        })
    };
    let packs: Vec<_> = templates.iter().cycle().take(2).filter_map(pack).collect();
    let with_texts = |record: &Record| {
        let texts = packs.iter().map(|pack| pack.describe_raw(record, 0));
        Some(Record {
            references: texts.map(|d| Some(d?.text)).collect::<Option<_>>()?,
            facts: record.facts.clone(),
            ..Record::default()
        })
    };
    records.par_iter().filter_map(with_texts).collect()
}

/// Up to [`MOST_MADE_UP`] restaurants with made-up names, each another combination of values.
pub fn made_up_records(count: usize, seed: u64) -> Vec<Record> {
    let mut random = Pcg64::seed_from_u64(seed);
    let (mut seen, mut records) = (FxHashSet::default(), Vec::new());
    let names = &RESTAURANTS.names;
    while records.len() < count.min(MOST_MADE_UP) {
        let mut facts = Vec::new();
        for property in RESTAURANTS.values.keys().map(String::as_str) {
            if property == "eatType" || random.random_bool(FILLED) {
                let values: Vec<_> = wordings(property).collect();
                facts.extend((values.choose(&mut random)).map(|&(value, _)| (property, value)));
            }
        }
        let has_landmark = random.random_bool(FILLED);
        if !seen.insert((facts.clone(), has_landmark)) {
            continue;
        }
        let [name, landmark] = [&names.places, &names.landmarks].map(|second| {
            let words = [&names.first, second].map(|words| words.choose(&mut random).cloned());
            words.map(Option::unwrap_or_default).join(" ")
        });
        let near = has_landmark.then_some(("near", landmark.as_str()));
        let facts = [("name", name.as_str())].into_iter().chain(facts);
        records.push(Record::from_attributes(facts.chain(near)));
    }
    records
}
