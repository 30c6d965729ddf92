//! Whether training had the like of a plan and of its text.
//!
//! The fact check cannot see a wrong relation, and a model words one where it leaves what it has
//! seen: "born in Oslo on Norway". So each value must be led in as its property's values were in
//! training, and in a graph each two neighbouring facts must have been neighbours there.
//! A model of few texts may also ramble, so each two neighbouring words must have a precedent too.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::repeat;

use serde::{Deserialize, Serialize};

use super::graph::Graph;
use super::planner::{Tie, ends};
use super::sketch::Sketch;
use super::{Plan, count};

/// Among this many cases of a property, a single one is likely a writer's slip. A value's
/// lead, which has a `_`, is held to a stricter count, since it words the relation.
const MANY: usize = 400;

/// A property, and something that a plan or a text does with it; or a word after a space, and the next.
pub type Case = (String, String);

/// The cases of each property.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Precedents(BTreeMap<String, BTreeSet<String>>);

impl Precedents {
    pub fn learn(cases: impl Iterator<Item = Case>) -> Self {
        let mut counts: BTreeMap<String, BTreeMap<String, usize>> = BTreeMap::new();
        for (property, case) in cases {
            count(&mut counts, &property, |own| {
                count(own, &case, |count| *count += 1)
            });
        }
        let usual = |(property, own): (String, BTreeMap<String, usize>)| {
            let all: usize = own.values().sum();
            let least = |case: &str| match case.contains('_') && all >= MANY / 4 {
                true => (all / MANY).max(2),
                false => 1 + usize::from(all >= MANY),
            };
            let own = own
                .into_iter()
                .filter(|(case, count)| *count >= least(case));
            (property, own.map(|(case, _)| case).collect())
        };
        Self(counts.into_iter().map(usual).collect())
    }

    pub fn has_all(&self, cases: impl IntoIterator<Item = Case>) -> bool {
        let has =
            |(property, case): Case| self.0.get(&property).is_some_and(|own| own.contains(&case));
        cases.into_iter().all(has)
    }
}

/// How each triple follows the one before: that one's property, and what the two share.
pub fn joins(graph: &Graph, plan: &Plan) -> Vec<Case> {
    let (mut cases, mut last, mut named) = (Vec::new(), None, 0);
    for fact in plan.facts().filter(|_| !graph.is_table()) {
        if let Some(before) = last.map(|last: usize| &graph.links[last]) {
            let tie = Tie::of(graph, last, named, fact);
            cases.push((
                graph.links[fact].property.clone(),
                format!("{}:{}", before.property, tie as u8),
            ));
        }
        (last, named) = (Some(fact), named | ends(graph, fact));
    }
    cases
}

/// Each two neighbouring symbols, under the first.
pub fn pairs(symbols: &[&str]) -> impl Iterator<Item = Case> {
    let pair = |at: usize| {
        (
            format!(" {}", shown(symbols, at.checked_sub(1))),
            shown(symbols, Some(at)).to_owned(),
        )
    };
    (0..symbols.len()).map(pair)
}

/// All placeholders are alike here, and a text is bounded by full stops.
fn shown<'a>(symbols: &[&'a str], at: Option<usize>) -> &'a str {
    match at.and_then(|at| symbols.get(at)) {
        Some(symbol) if Sketch::is_placeholder(symbol) => "@",
        Some(&"an") => "a",
        Some(symbol) => symbol,
        None => ".",
    }
}

/// The two symbols before the one at `at`, articles aside; or, at a sentence's start, the two after it.
///
/// A value of the same property shows as `=`, so that only its like can join a list.
pub fn lead(symbols: &[&str], at: usize) -> String {
    let show = |other: usize| match symbols[other].trim_end_matches('~')
        == symbols[at].trim_end_matches('~')
    {
        true => "=",
        false => shown(symbols, Some(other)),
    };
    let is_telling = |symbol: &&str| !matches!(*symbol, "a" | "the");
    let mut before = (0..at)
        .rev()
        .map(show)
        .filter(is_telling)
        .chain(repeat("."));
    let after = (at + 1..symbols.len())
        .map(show)
        .filter(is_telling)
        .chain(repeat("."));
    let words: Vec<_> = match [before.next(), before.next()].map(Option::unwrap_or_default) {
        [".", _] => ["_"].into_iter().chain(after.take(2)).collect(),
        [near, far] => vec![far, near, "_"],
    };
    words.join(" ")
}
