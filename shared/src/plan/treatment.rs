//! Which properties a corpus copies into its texts, and which it puts in other words.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::align::Role;
use super::count;
use super::graph::Graph;
use super::planner::Share;
use super::planning::CHUNK;
use crate::check::Checker;
use crate::english::{Date, is_numeral};
use crate::record::{Record, Shape, plain_value};
use crate::text::mention::Mention;

/// The fewest texts that must say a property or a paraphrased value for the model to say it.
const LEAST_SAID: u32 = 4;
/// A property that fewer than one text in this many says is likely found there by chance.
const RARELY: usize = 20;
/// A property can be paraphrased only if it has at most this many values.
const MOST_WORDED_VALUES: usize = 24;
/// It is then paraphrased unless this share of its sayings are the value's own words.
const VERBATIM: f32 = 0.95;

/// What a model does with a property.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Treatment {
    /// Any value is copied into the text.
    Copied,
    /// The values of training are said in the model's own words.
    Paraphrased,
    /// The training texts never say it.
    #[default]
    Unsaid,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Property {
    pub name: String,
    pub treatment: Treatment,
    said: u32,
    /// Whether any of its values were words, and whether any were a number or a date.
    sorts: [bool; 2],
    /// The paraphrased values, each as `property=value`.
    values: BTreeSet<String>,
}

impl Property {
    pub fn can_say(&self, graph: &Graph, fact: usize, role: Role) -> bool {
        let own = &graph.record.facts[fact];
        match self.treatment {
            Treatment::Copied => {
                role == Role::Copied
                    && (own.names_subject() || self.sorts[sort(&own.value, graph.record.shape)])
            }
            Treatment::Paraphrased => {
                self.values.contains(&graph.links[fact].pair) && own.qualifiers.is_empty()
            }
            Treatment::Unsaid => false,
        }
    }

    /// Whether it is said often enough to have a placeholder of its own.
    pub fn has_placeholder(&self) -> bool {
        self.said >= 12
    }

    /// Whether the model is also shown the property's words, which others may share.
    pub fn is_rare(&self) -> bool {
        self.said < 300
    }
}

/// An index into [`Property::sorts`]. `area[45]` is not the `area[riverside]` that a model knows.
fn sort(value: &str, shape: Shape) -> usize {
    let plain = plain_value(value, shape);
    usize::from(is_numeral(&plain) || Date::parse(&plain).is_some())
}

#[derive(Default)]
struct Sayings {
    name: String,
    verbatim: Share,
    answers: u32,
    /// How often a text could have said it.
    chances: usize,
    /// Whether its values are entities, of which there may always be more.
    is_open: bool,
    /// For as long as the values are few: how often each was said, and of up to two subjects.
    values: BTreeMap<String, (u32, BTreeSet<u64>)>,
    sorts: [bool; 2],
}

/// A property is paraphrased if it is a yes or a no, or has few values that texts often reword.
pub fn treatments(records: &[Record], checker: &Checker) -> BTreeMap<String, Property> {
    let mut all: BTreeMap<String, Sayings> = BTreeMap::new();
    for chunk in records.chunks(CHUNK) {
        let read = |record| {
            let check = checker.prepare(record);
            let mut sayings = Vec::new();
            for text in &record.references {
                let (mut spans, mentions) = (check.check(text).spans, check.mentions(text));
                spans.sort_by_key(|span| span.fact);
                spans.dedup_by_key(|span| span.fact);
                sayings.extend(spans.into_iter().map(|span| {
                    let is_own =
                        |mention: &Mention| mention.range == span.range && !mention.is_derived;
                    let is_verbatim = mentions.iter().any(is_own);
                    (span.fact, is_verbatim, check.is_answer(span.fact))
                }));
            }
            (Graph::of(record), sayings)
        };
        for (graph, sayings) in chunk.par_iter().map(read).collect::<Vec<_>>() {
            for (link, fact) in graph.links.iter().zip(&graph.record.facts) {
                count(&mut all, &link.property, |sayings| {
                    sayings.chances += graph.record.references.len();
                    if sayings.name.is_empty() {
                        sayings.name.clone_from(&fact.property);
                    }
                });
            }
            for (fact, is_verbatim, is_answer) in sayings {
                let (link, fact) = (&graph.links[fact], &graph.record.facts[fact]);
                count(&mut all, &link.property, |sayings| {
                    sayings.verbatim.add(is_verbatim);
                    sayings.answers += u32::from(is_answer);
                    sayings.sorts[sort(&fact.value, graph.record.shape)] = true;
                    sayings.is_open |= !graph.is_table() || fact.names_subject();
                    if sayings.values.len() <= MOST_WORDED_VALUES {
                        let owner = if fact.subject.is_empty() {
                            graph.record.seed(0)
                        } else {
                            FxBuildHasher.hash_one(&fact.subject)
                        };
                        count(&mut sayings.values, &link.pair, |(count, owners)| {
                            *count += 1;
                            owners.extend((owners.len() < 2).then_some(owner));
                        });
                    }
                });
            }
        }
    }
    let property = |sayings: Sayings| {
        let (said, values) = (sayings.verbatim.1, sayings.values.len());
        // Where many values were seen just once, many more are still to come.
        let singles = sayings
            .values
            .values()
            .filter(|(_, owners)| owners.len() < 2)
            .count();
        let is_closed = sayings.sorts[0]
            && !sayings.is_open
            && values <= MOST_WORDED_VALUES
            && 4 * singles <= values;
        let is_reworded = is_closed && sayings.verbatim.near(1.0) < VERBATIM;
        let treatment = match is_reworded || 2 * sayings.answers > said {
            _ if said < LEAST_SAID || (said as usize) < sayings.chances / RARELY => {
                Treatment::Unsaid
            }
            true => Treatment::Paraphrased,
            false => Treatment::Copied,
        };
        let is_learned = |count: u32| treatment == Treatment::Paraphrased && count >= LEAST_SAID;
        let values = sayings
            .values
            .into_iter()
            .filter(|(_, (count, _))| is_learned(*count));
        Property {
            name: sayings.name,
            treatment,
            said,
            sorts: sayings.sorts,
            values: values.map(|(pair, _)| pair).collect(),
        }
    };
    all.into_iter()
        .map(|(key, sayings)| (key, property(sayings)))
        .collect()
}
