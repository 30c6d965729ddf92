//! Which words each fact can account for.
//!
//! The fact check sees no claim in common words, such as "award-winning" or a wrong "died". So a
//! model learns and says only words that the corpus's texts often use for one of the facts in hand.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::align::{Role, Sentence, Token};
use super::graph::Graph;
use super::knob;
use crate::record::{plain_value, property_words};
use crate::text::mention::{Class, is_word_of};

/// A word belongs to a property, and not to one value, if it goes with this many values.
const LEAST_VALUES: usize = 3;

/// The words of each property, of each `property=value` and of each `act()`, parted by spaces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Grounds(BTreeMap<String, String>);

/// Whether a word makes no claim, and so needs no ground.
pub fn is_free(word: &str) -> bool {
    !word.contains(char::is_alphanumeric)
        || matches!(word, "'s" | "s")
        || (is_word_of(Class::Function, word) && !is_word_of(Class::Negator, word))
}

pub fn act_key(act: &str) -> String {
    format!("{}()", act.to_lowercase().replace(char::is_whitespace, "_"))
}

/// The words of these facts themselves.
fn own_words(graph: &Graph, facts: impl Iterator<Item = usize>) -> FxHashSet<String> {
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
        let act = graph.record.act.as_deref().map(act_key);
        let keys = links
            .flat_map(|link| [&link.property, &link.pair])
            .chain(&act);
        Allowed {
            learned: keys
                .filter_map(|key| Some(self.0.get(key)?.as_str()))
                .collect(),
            own: own_words(graph, facts.iter().copied()),
        }
    }
}

pub struct Allowed<'a> {
    learned: Vec<&'a str>,
    own: FxHashSet<String>,
}

impl Allowed<'_> {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        let learned = self.learned.iter().flat_map(|words| words.split(' '));
        learned.chain(self.own.iter().map(String::as_str))
    }
}

/// A corpus's sentences, as numbered words and the numbered keys that could account for them.
#[derive(Default)]
pub struct Usage {
    ids: FxHashMap<String, u32>,
    sentences: Vec<Used>,
}

struct Used {
    words: Vec<u32>,
    /// Each fact's widest key, and its `property=value`.
    keys: Vec<(u32, u32)>,
}

impl Usage {
    fn id(&mut self, name: &str) -> u32 {
        let next = self.ids.len() as u32;
        match self.ids.get(name) {
            Some(&id) => id,
            None => *self.ids.entry(name.to_owned()).or_insert(next),
        }
    }

    pub fn observe(&mut self, graph: &Graph, roles: &[Role], sentence: &Sentence) {
        let mut keys = Vec::new();
        for &(fact, _) in &sentence.facts {
            let link = &graph.links[fact];
            let is_worded = roles[fact] == Role::Worded;
            let wide = if is_worded {
                &link.pair
            } else {
                &link.property
            };
            keys.push((self.id(wide), self.id(&link.pair)));
        }
        if let Some(act) = &graph.record.act {
            let act = self.id(&act_key(act));
            keys.push((act, act));
        }
        keys.sort_unstable();
        keys.dedup_by_key(|key| key.0);
        let said = |&fact: &usize| roles[fact] == Role::Copied;
        let own = own_words(graph, (0..roles.len()).filter(said));
        let mut words = Vec::new();
        for token in sentence.tokens() {
            if let Token::Word(word) = token
                && !is_free(&word)
                && !own.contains(&word)
            {
                words.push(self.id(&word));
            }
        }
        words.sort_unstable();
        words.dedup();
        self.sentences.push(Used { words, keys });
    }

    /// Gives each use of a word to the fact of its sentence that best predicts the word.
    pub fn grounds(&self) -> Grounds {
        let mut uses = vec![0u32; self.ids.len()];
        let mut together: FxHashMap<(u32, u32), u32> = FxHashMap::default();
        let mut pairs = FxHashSet::default();
        for sentence in &self.sentences {
            for &(wide, narrow) in &sentence.keys {
                uses[wide as usize] += 1;
                uses[narrow as usize] += u32::from(narrow != wide);
                pairs.insert((wide, narrow));
                for &word in &sentence.words {
                    *together.entry((wide, word)).or_default() += 1;
                }
            }
        }
        let mut credits: FxHashMap<(u32, u32), FxHashMap<u32, u32>> = FxHashMap::default();
        for sentence in &self.sentences {
            for &word in &sentence.words {
                let chance =
                    |wide: u32| together[&(wide, word)] as f32 / (uses[wide as usize] + 3) as f32;
                let best = sentence
                    .keys
                    .iter()
                    .map(|key| chance(key.0))
                    .fold(0.0, f32::max);
                // Facts that nearly always come together share their words.
                let near = sentence
                    .keys
                    .iter()
                    .filter(|key| chance(key.0) >= knob("NEAR", 0.7) as f32 * best);
                for &(wide, narrow) in near {
                    *credits
                        .entry((wide, word))
                        .or_default()
                        .entry(narrow)
                        .or_default() += 1;
                }
            }
        }
        let mut value_counts = vec![0; self.ids.len()];
        pairs
            .iter()
            .for_each(|&(wide, _)| value_counts[wide as usize] += 1);
        let is_usual = |count: u32, key: u32, share: f64| {
            let uses = uses[key as usize];
            (count > 1 || uses < 20) && f64::from(count) >= share * f64::from(uses)
        };
        let mut names = vec![""; self.ids.len()];
        self.ids
            .iter()
            .for_each(|(name, &id)| names[id as usize] = name);
        let mut words: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for ((wide, word), by_value) in credits {
            let mut ground = |key: u32| {
                words
                    .entry(names[key as usize])
                    .or_default()
                    .push(names[word as usize])
            };
            if by_value.len() >= LEAST_VALUES.min(value_counts[wide as usize]) {
                if is_usual(by_value.values().sum(), wide, knob("SHARE", 0.01)) {
                    ground(wide);
                    continue;
                }
            }
            for (narrow, count) in by_value {
                if count > 1 && is_usual(count, narrow, knob("VSHARE", 0.1)) {
                    ground(narrow);
                }
            }
        }
        let joined = words.into_iter().map(|(key, mut words)| {
            words.sort_unstable();
            (key.to_owned(), words.join(" "))
        });
        Grounds(joined.collect())
    }
}
