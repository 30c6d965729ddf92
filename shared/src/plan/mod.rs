//! Plan, then realise (Poulter 2019, section 3.2, after Moryossef, Goldberg and Dagan 2019).
//!
//! Each reference is aligned to its facts (`align`), which gives the plans that the planner counts
//! (`planner`), the wordings of values (`surface`) and the words that each fact can account for
//! (`usage`, `grounds`). A plan becomes a model's input and the rules of its output (`sketch`); `lessons`
//! makes clean training pairs of both, whose `precedent`s bound what the guard accepts. Nothing here knows any domain.

mod align;
mod graph;
mod grounds;
mod lessons;
mod planner;
mod planning;
mod precedent;
mod search;
mod sketch;
mod surface;
#[cfg(test)]
mod tests;
mod treatment;
mod trim;
mod usage;

use serde::{Deserialize, Serialize};

pub use lessons::{Cleaning, Lesson, remixes};
pub use planning::Planning;
pub use sketch::{Move, Sketch};
pub use treatment::Treatment;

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
