//! Which words each fact can account for.
//!
//! The fact check sees no claim in common words, such as "award-winning" or a wrong "died". So a
//! model learns and says only words that the corpus's texts often use for one of the facts in hand.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::graph::{Graph, given_gender};
use crate::record::{plain_value, property_words};
use crate::text::mention::{Class, is_word_of};

/// Words that would give a subject a gender.
const GENDERED: [&str; 12] = [
    "man", "woman", "father", "mother", "son", "daughter", "brother", "sister", "husband", "wife",
    "actress", "widow",
];

/// The words of each `property`, `property=value`, `act()` and `<subject>`, parted by spaces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Grounds(pub BTreeMap<String, String>);

/// Whether a word makes no claim, and so needs no ground.
pub fn is_free(word: &str) -> bool {
    !word.contains(char::is_alphanumeric)
        || matches!(word, "'s" | "s")
        || (is_word_of(Class::Function, word) && !is_word_of(Class::Negator, word))
}

pub fn act_key(act: &str) -> String {
    format!("{}()", act.to_lowercase().replace(char::is_whitespace, "_"))
}

pub fn subject_key(subject: &str) -> String {
    format!("<{subject}>")
}

/// The words of these facts themselves.
pub fn own_words(graph: &Graph, facts: impl Iterator<Item = usize>) -> FxHashSet<String> {
    let mut words = FxHashSet::default();
    for fact in facts.map(|fact| &graph.record.facts[fact]) {
        let plain = |value| plain_value(value, graph.record.shape).to_lowercase();
        for part in [
            property_words(&fact.property),
            plain(&fact.value),
            plain(&fact.subject),
        ] {
            // A stray number is never harmless.
            let parts = part.split(|c: char| !c.is_alphabetic());
            words.extend(parts.filter(|word| word.len() > 1).map(String::from));
        }
    }
    words
}

impl Grounds {
    /// The words that a text for these facts may use, besides the free ones.
    pub fn words(&self, graph: &Graph, facts: &[usize]) -> Allowed<'_> {
        let links = facts.iter().map(|&fact| &graph.links[fact]);
        let subjects = facts.iter().filter(|_| !graph.is_table());
        let subjects = subjects.map(|&fact| subject_key(&graph.record.facts[fact].subject));
        let others: Vec<_> = subjects
            .chain(graph.record.act.as_deref().map(act_key))
            .collect();
        let keys = links
            .flat_map(|link| [&link.property, &link.pair])
            .chain(&others);
        Allowed {
            learned: keys
                .filter_map(|key| Some(self.0.get(key)?.as_str()))
                .collect(),
            own: own_words(graph, facts.iter().copied()),
            knows_gender: graph
                .record
                .facts
                .iter()
                .any(|fact| given_gender(fact).is_some()),
        }
    }
}

pub struct Allowed<'a> {
    learned: Vec<&'a str>,
    own: FxHashSet<String>,
    knows_gender: bool,
}

impl Allowed<'_> {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        let learned = self.learned.iter().flat_map(|words| words.split(' '));
        let learned = learned.filter(|word| self.knows_gender || !GENDERED.contains(word));
        learned.chain(self.own.iter().map(String::as_str))
    }
}
