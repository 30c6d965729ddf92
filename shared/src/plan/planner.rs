//! What a corpus's plans have in common, as counts (Moryossef et al. 2019, section 4.2).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::graph::Graph;
use super::{Plan, count};

/// How often something happened, and how often it could have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Share(pub u32, pub u32);

impl Share {
    pub fn add(&mut self, happened: bool) {
        *self = Self(self.0 + u32::from(happened), self.1 + 1);
    }

    /// Pulled towards `prior` as if by two more cases.
    pub fn near(self, prior: f32) -> f32 {
        ((self.0 as f32 + 2.0 * prior) / (self.1 as f32 + 2.0)).clamp(1e-4, 1.0 - 1e-4)
    }
}

/// How often one property came before another: at all, directly, and directly across a full stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sequence(pub u32, pub u32, pub u32);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Habits {
    pub opens_text: Share,
    pub ends_sentence: Share,
    /// Where neither of its ends is named yet, and elsewhere.
    pub backwards: [Share; 2],
    pub before: BTreeMap<String, Sequence>,
}

/// How a fact hangs on what was said before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tie {
    SameSubject,
    /// Its subject is the last object.
    Chained,
    KnownSubject,
    KnownObject,
    None,
}

impl Tie {
    pub const COUNT: usize = 5;

    /// `named` has a bit for each entity named so far.
    pub fn of(graph: &Graph, last: Option<usize>, named: u128, fact: usize) -> Self {
        let (link, last) = (&graph.links[fact], last.map(|last| &graph.links[last]));
        match last {
            Some(last) if last.subject == link.subject => Self::SameSubject,
            Some(last) if Some(last.object) == link.subject => Self::Chained,
            _ if link.subject.is_some_and(|s| named & bit(s) != 0) => Self::KnownSubject,
            _ if named & bit(link.object) != 0 => Self::KnownObject,
            _ => Self::None,
        }
    }
}

pub fn bit(index: usize) -> u128 {
    1u128.checked_shl(index as u32).unwrap_or(0)
}

pub fn ends(graph: &Graph, fact: usize) -> u128 {
    let link = &graph.links[fact];
    bit(link.object) | link.subject.map_or(0, bit)
}

/// Whether a fact's subject is the object of another of these facts.
pub fn is_nested(graph: &Graph, facts: &[usize], fact: usize) -> bool {
    let leads_to_it = |&other: &usize| Some(graph.links[other].object) == graph.links[fact].subject;
    !graph.is_table() && facts.iter().any(leads_to_it)
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Planner {
    pub properties: BTreeMap<String, Habits>,
    /// How often a fact with each [`Tie`] came next, where it could have.
    pub ties: [Share; Tie::COUNT],
    /// The same for the first fact: one about a root, or one that is nested.
    pub openings: [Share; 2],
    pub breaks_by_tie: [Share; Tie::COUNT],
    pub backwards_by_tie: [Share; Tie::COUNT],
    /// Whether a sentence ended, by the plan's size and the pattern so far, such as `5:--.-`.
    pub patterns: BTreeMap<String, Share>,
    /// By the plan's size, how many plans had each number of backward facts.
    pub directions: Vec<Vec<u32>>,
}

/// Longer patterns of sentence sizes are too many to count.
pub const LONGEST_PATTERN: usize = 10;

impl Planner {
    pub fn observe(&mut self, graph: &Graph, plan: &Plan) {
        let facts: Vec<_> = plan.facts().collect();
        let size = facts.len();
        let opens = (plan.sentences.iter()).flat_map(|s| (0..s.len()).map(|at| at == 0));
        let opens: Vec<_> = opens.collect();
        let (mut named, mut pattern) = (0, format!("{size}:"));
        for (at, &fact) in facts.iter().enumerate() {
            let last = at.checked_sub(1).map(|at| facts[at]);
            for &other in &facts[at..] {
                let share = match last {
                    Some(_) => &mut self.ties[Tie::of(graph, last, named, other) as usize],
                    None => &mut self.openings[usize::from(is_nested(graph, &facts, other))],
                };
                share.add(other == fact);
            }
            let (tie, is_backward) = (
                Tie::of(graph, last, named, fact),
                plan.backwards.contains(&fact),
            );
            self.backwards_by_tie[tie as usize].add(is_backward);
            if last.is_some() {
                self.breaks_by_tie[tie as usize].add(opens[at]);
                if size <= LONGEST_PATTERN {
                    count(&mut self.patterns, &pattern, |share| share.add(opens[at]));
                    pattern.push(if opens[at] { '.' } else { '-' });
                }
            }
            count(
                &mut self.properties,
                &graph.links[fact].property,
                |habits| {
                    habits.backwards[usize::from(tie != Tie::None)].add(is_backward);
                    if size > 1 {
                        habits.opens_text.add(at == 0);
                    }
                    if let Some(&ends_sentence) = opens.get(at + 1) {
                        habits.ends_sentence.add(ends_sentence);
                    }
                    for (later, &other) in facts.iter().enumerate().skip(at + 1) {
                        count(
                            &mut habits.before,
                            &graph.links[other].property,
                            |sequence| {
                                sequence.0 += 1;
                                sequence.1 += u32::from(later == at + 1);
                                sequence.2 += u32::from(later == at + 1 && opens[later]);
                            },
                        );
                    }
                },
            );
            named |= ends(graph, fact);
        }
        if self.directions.len() <= size {
            self.directions.resize(size + 1, Vec::new());
        }
        self.directions[size].resize(size + 1, 0);
        self.directions[size][plan.backwards.len()] += 1;
    }

    /// The size that all but a few of the counted plans keep within.
    pub fn largest(&self) -> usize {
        let counts: Vec<u32> = self.directions.iter().map(|row| row.iter().sum()).collect();
        let rare = (counts.iter().sum::<u32>() / 1000).min(10);
        counts.iter().rposition(|&count| count > rare).unwrap_or(1)
    }
}
