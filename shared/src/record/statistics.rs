//! The sizes of a data set.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::model::Record;

/// How much a data set holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Sizes {
    pub records: usize,
    pub references: usize,
    pub facts: usize,
    pub fewest_facts: usize,
    pub most_facts: usize,
    pub subjects: usize,
    pub properties: usize,
    pub categories: usize,
}

impl Sizes {
    pub fn of(records: &[Record]) -> Self {
        fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> usize {
            names
                .filter(|name| !name.is_empty())
                .collect::<FxHashSet<_>>()
                .len()
        }
        let facts = || records.iter().flat_map(|record| &record.facts);
        let counts = || records.iter().map(|record| record.facts.len());
        Self {
            records: records.len(),
            references: records.iter().map(|record| record.references.len()).sum(),
            facts: counts().sum(),
            fewest_facts: counts().min().unwrap_or(0),
            most_facts: counts().max().unwrap_or(0),
            subjects: distinct(facts().map(|fact| &fact.subject)),
            properties: distinct(facts().map(|fact| &fact.property)),
            categories: distinct(records.iter().flat_map(|record| &record.category)),
        }
    }
}
