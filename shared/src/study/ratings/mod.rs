//! Numbers that people or metrics gave to systems' texts, wherever they were gathered.

mod columns;
mod layout;
mod listing;
mod numbering;
mod read;
mod scores;
mod values;
mod vocabulary;

pub use read::{RatingsOptions, read_ratings};
pub(super) use scores::Scored;

use super::statistics::Tally;

/// One system's text for one item, which is whatever the text was written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Text {
    pub system: u32,
    pub item: u32,
}

/// A criterion such as fluency, or a metric.
#[derive(Clone, Debug, Default)]
pub(super) struct Measure {
    pub name: String,
    /// Each with the index of its text, which may have any number of them.
    pub values: Vec<(u32, f64)>,
}

impl Measure {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            values: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Ratings {
    pub(super) systems: Vec<String>,
    pub(super) texts: Vec<Text>,
    pub(super) criteria: Vec<Measure>,
    pub(super) metrics: Vec<Measure>,
    /// What was guessed and what was left out in reading them.
    pub notes: Vec<String>,
}

impl Ratings {
    /// One for each text.
    pub(super) fn tallies(&self, measure: &Measure) -> Vec<Tally> {
        let mut tallies = vec![Tally::default(); self.texts.len()];
        for &(text, value) in &measure.values {
            tallies[text as usize].add(value);
        }
        tallies
    }

    /// For each system, the items that have a value, in order.
    pub(super) fn by_system(&self, measure: &Measure) -> Vec<Vec<(u32, Tally)>> {
        let mut systems = vec![Vec::new(); self.systems.len()];
        for (text, tally) in self.texts.iter().zip(self.tallies(measure)) {
            if tally.count > 0 {
                systems[text.system as usize].push((text.item, tally));
            }
        }
        for items in &mut systems {
            items.sort_unstable_by_key(|&(item, _)| item);
        }
        systems
    }
}
