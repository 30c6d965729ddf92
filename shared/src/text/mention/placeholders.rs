//! WebNLG's numbered placeholders (Jagfeld et al. 2018, section 4).

use rustc_hash::{FxHashMap, FxHashSet};

use super::Matcher;
use crate::record::Record;

/// A name for each entity of a record: `AGENT-n` if it is only a subject, `PATIENT-n` if it is only
/// an object, and `BRIDGE-n` if it is both. Each kind is numbered from 1 in the order of the facts.
#[derive(Clone, Debug)]
pub struct Placeholders {
    /// Placeholder and entity.
    pairs: Vec<(String, String)>,
    indices: FxHashMap<String, usize>,
    matcher: Matcher,
}

impl Placeholders {
    pub fn of(record: &Record) -> Self {
        let names = Self::names(record).into_iter();
        let pairs: Vec<_> = names
            .map(|(name, entity)| (name, entity.to_owned()))
            .collect();
        Self {
            indices: pairs
                .iter()
                .map(|(_, entity)| entity.clone())
                .zip(0..)
                .collect(),
            pairs,
            matcher: Matcher::of(record),
        }
    }

    /// Each placeholder with its entity, in the order of the facts.
    pub(crate) fn names(record: &Record) -> Vec<(String, &str)> {
        let facts = || record.facts.iter();
        let subjects: FxHashSet<_> = facts().map(|fact| &fact.subject).collect();
        let objects: FxHashSet<_> = facts()
            .filter(|fact| !fact.names_subject())
            .map(|fact| &fact.value)
            .collect();
        let mut kinds = [("AGENT", 0), ("PATIENT", 0), ("BRIDGE", 0)];
        let mut seen = FxHashSet::default();
        let entities = facts().flat_map(|fact| [&fact.subject, &fact.value]);
        let entities = entities.filter(|&entity| !entity.is_empty() && seen.insert(entity));
        let named = entities.map(|entity| {
            let (kind, count) = match (subjects.contains(entity), objects.contains(entity)) {
                (true, false) => &mut kinds[0],
                (false, _) => &mut kinds[1],
                (true, true) => &mut kinds[2],
            };
            *count += 1;
            (format!("{kind}-{count}"), entity.as_str())
        });
        named.collect()
    }

    /// The placeholder of a subject or value, given as the record writes it.
    pub fn name(&self, value: &str) -> Option<&str> {
        self.indices
            .get(value)
            .map(|&index| self.pairs[index].0.as_str())
    }

    /// Each placeholder with its entity, in the order of the facts.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.pairs
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The text with a placeholder for each mention of an entity.
    pub fn delexicalise(&self, text: &str) -> String {
        self.matcher.replace(text, |value| self.name(value), "")
    }
}
