//! Finding records by their facts, and merging the rows that share them.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use super::model::{Fact, Record};

/// A hash of a record's act and facts that does not depend on their order.
pub(super) fn fingerprint(record: &Record) -> u64 {
    fn hash(part: impl Hash) -> u64 {
        let mut hasher = DefaultHasher::new();
        part.hash(&mut hasher);
        hasher.finish()
    }
    let facts = record.facts.iter().map(hash);
    facts.fold(hash(&record.act), u64::wrapping_add)
}

/// Whether two records have the same act and the same facts in any order.
pub(super) fn same_input(a: &Record, b: &Record) -> bool {
    fn sorted(record: &Record) -> Vec<&Fact> {
        let mut facts: Vec<_> = record.facts.iter().collect();
        facts.sort_unstable();
        facts
    }
    a.act == b.act && (a.facts == b.facts || sorted(a) == sorted(b))
}

/// Gathers records in the order in which they first appear.
#[derive(Default)]
pub(super) struct Collector {
    records: Vec<Record>,
    by_fingerprint: FxHashMap<u64, usize>,
    /// Texts and their records. Handing each over as it comes would wait on memory every time.
    later_texts: Vec<(usize, String)>,
}

impl Collector {
    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn into_records(mut self) -> Vec<Record> {
        let mut counts = vec![0; self.records.len()];
        for &(record, _) in &self.later_texts {
            counts[record] += 1;
        }
        for (record, count) in self.records.iter_mut().zip(counts) {
            record.references.reserve_exact(count);
        }
        for (record, text) in self.later_texts {
            self.records[record].references.push(text);
        }
        self.records
    }

    /// Adds a reference to an earlier record.
    pub fn add_text(&mut self, record: usize, text: String) {
        self.later_texts.push((record, text));
    }

    /// Adds a record of its own, and gives its index.
    pub fn push(&mut self, record: Record) -> usize {
        self.records.push(record);
        self.records.len() - 1
    }

    /// Adds a record's references to an earlier one with the same facts, or else adds the record.
    ///
    /// A row with one text is kept even if it repeats another, as the corpora count it. Rows that
    /// each list all the texts give that list once.
    pub fn merge(&mut self, record: Record) -> usize {
        let next = self.records.len();
        let index = *self
            .by_fingerprint
            .entry(fingerprint(&record))
            .or_insert(next);
        match self.records.get(index) {
            Some(first) if same_input(first, &record) && first.category == record.category => {
                if record.references.len() == 1 || record.references != first.references {
                    let texts = record.references.into_iter();
                    self.later_texts.extend(texts.map(|text| (index, text)));
                }
                index
            }
            _ => self.push(record),
        }
    }
}
