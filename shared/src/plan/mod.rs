//! Plan, then realise (Poulter 2019, section 3.2, after Moryossef, Goldberg and Dagan 2019).
//!
//! Each reference is aligned to its facts (`align`), which gives the plans that the planner counts
//! (`planner`), the wordings of values (`surface`) and the words that each fact can account for
//! (`grounds`). A plan becomes a model's input and the rules of its output (`sketch`); `lessons`
//! makes clean training pairs of both. Nothing here knows any domain.

mod align;
mod graph;
mod grounds;
mod lessons;
mod planner;
mod planning;
mod search;
mod sketch;
mod surface;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use lessons::{Cleaning, Lesson};
pub use planning::{Planning, Treatment};
pub use sketch::{Move, Sketch};

/// The most facts in one plan. Larger records are said in parts.
pub const MAX_FACTS: usize = 60;

/// The order in which a text says its facts, and where its sentences end.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Plan {
    /// Indices into the record's facts.
    pub sentences: Vec<Vec<usize>>,
    /// The triples whose object comes before their subject: "Turin is the capital of Piedmont".
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub backwards: Vec<usize>,
}

impl Plan {
    pub fn new(sentences: Vec<Vec<usize>>) -> Self {
        let backwards = Vec::new();
        Self {
            sentences,
            backwards,
        }
    }

    pub fn facts(&self) -> impl Iterator<Item = usize> {
        self.sentences.iter().flatten().copied()
    }

    /// The same plan with other numbers for its facts, and without those that get none.
    pub fn renumbered(&self, number: impl Fn(usize) -> Option<usize>) -> Self {
        let renumber = |facts: &Vec<usize>| facts.iter().filter_map(|&f| number(f)).collect();
        let sentences = self.sentences.iter().map(renumber);
        Self {
            sentences: sentences.filter(|s: &Vec<_>| !s.is_empty()).collect(),
            backwards: renumber(&self.backwards),
        }
    }
}

/// Adds one to a count, without making a key that is there already.
fn count<T: Default>(
    counts: &mut std::collections::BTreeMap<String, T>,
    key: &str,
    add: impl FnOnce(&mut T),
) {
    match counts.get_mut(key) {
        Some(count) => add(count),
        None => add(counts.entry(key.to_owned()).or_default()),
    }
}

pub fn knob(name: &str, default: f64) -> f64 {
    static KNOBS: std::sync::LazyLock<Vec<(String, f64)>> = std::sync::LazyLock::new(|| {
        std::env::vars()
            .filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_owned(), v.parse().ok()?)))
            .collect()
    });
    KNOBS
        .iter()
        .find(|(k, _)| k == name)
        .map_or(default, |k| k.1)
}
