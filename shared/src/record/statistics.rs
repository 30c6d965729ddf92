//! The sizes, lengths and vocabularies of a data set.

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

/// The mean length and the vocabulary of sequences of symbols (Jagfeld et al. 2018, Table 1).
#[derive(Clone, Debug, Default)]
pub struct Sequences {
    count: usize,
    symbols: usize,
    vocabulary: FxHashSet<String>,
}

impl Sequences {
    /// Adds a sequence that occurs `times` times, as an input does once for each of its texts.
    pub fn add<'a>(&mut self, symbols: impl Iterator<Item = &'a str>, times: usize) {
        self.count += times;
        for symbol in symbols {
            self.symbols += times;
            if !self.vocabulary.contains(symbol) {
                self.vocabulary.insert(symbol.to_owned());
            }
        }
    }

    #[must_use]
    pub fn merged(mut self, other: Self) -> Self {
        self.count += other.count;
        self.symbols += other.symbols;
        self.vocabulary.extend(other.vocabulary);
        self
    }

    /// `None` where there are no sequences.
    pub fn mean_length(&self) -> Option<f64> {
        (self.count > 0).then(|| self.symbols as f64 / self.count as f64)
    }

    pub fn vocabulary_size(&self) -> usize {
        self.vocabulary.len()
    }
}
