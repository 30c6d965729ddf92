//! Learns [`Grounds`] from the words that stand around values.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::align::{Role, Sentence, Token};
use super::graph::Graph;
use super::grounds::{Grounds, act_key, is_free, own_words, subject_key};
use crate::record::property_words;

/// A word belongs to a property, and not to one value, if it goes with this many values.
const LEAST_VALUES: usize = 3;
/// Facts that nearly always come together share a word that one predicts only this much less well.
const NEARLY: f32 = 0.7;
/// The share of a value's sentences that must have a word.
const VALUE_SHARE: f32 = 0.1;
/// The same for a property's sentences.
const PROPERTY_SHARE: f32 = 0.005;
/// The same for a word that says what something is.
const CLASS_SHARE: f32 = 0.05;
/// The same for a word of another property's name.
const RIVAL_SHARE: f32 = 0.15;

/// A corpus's sentences, as numbered words and the numbered keys that could account for them.
#[derive(Default)]
pub struct Usage {
    ids: FxHashMap<String, u32>,
    sentences: Vec<Used>,
    /// How often each word was used, how often to say what something is, and how often as the noun.
    classing: FxHashMap<u32, [u32; 3]>,
}

struct Used {
    words: Vec<u32>,
    keys: Vec<Key>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    /// A copied fact's property; else the same as `pair`.
    wide: u32,
    pair: u32,
    /// In a graph, whose subjects are of many sorts.
    subject: Option<u32>,
}

/// For each token, whether it says what something is: the "popular dish" of "is a popular dish from".
fn classes(tokens: &[Token]) -> Vec<bool> {
    let word = |at: usize| match tokens.get(at) {
        Some(Token::Word(word)) => word.as_str(),
        _ => "@",
    };
    let mut is_class = vec![false; tokens.len()];
    for start in 2..tokens.len() {
        if matches!(word(start - 2), "is" | "was" | "are" | "were" | ",")
            && matches!(word(start - 1), "a" | "an")
        {
            let length = (start..tokens.len())
                .take_while(|&at| word(at) == "@" || !is_free(word(at)))
                .count();
            // "A member of" words a relation.
            let end = start + length - usize::from(length > 0 && word(start + length) == "of");
            is_class[start..end].fill(true);
        }
    }
    is_class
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
            let (link, subject) = (&graph.links[fact], &graph.record.facts[fact].subject);
            keys.push(Key {
                wide: self.id(if roles[fact] == Role::Worded {
                    &link.pair
                } else {
                    &link.property
                }),
                pair: self.id(&link.pair),
                subject: (!graph.is_table()).then(|| self.id(&subject_key(subject))),
            });
        }
        if let Some(act) = &graph.record.act {
            let act = self.id(&act_key(act));
            keys.push(Key {
                wide: act,
                pair: act,
                subject: None,
            });
        }
        keys.sort_unstable();
        keys.dedup_by_key(|key| key.wide);
        let own = own_words(
            graph,
            (0..roles.len()).filter(|&fact| roles[fact] == Role::Copied),
        );
        let (tokens, mut words): (Vec<_>, _) = (sentence.tokens().collect(), Vec::new());
        let classes = classes(&tokens);
        for (at, token) in tokens.iter().enumerate() {
            if let Token::Word(word) = token
                && !is_free(word)
                && !own.contains(word)
            {
                // No word has a space, so none is taken for a property.
                let word = self.id(&format!("{word} "));
                let is_noun = classes[at] && classes.get(at + 1) != Some(&true);
                let counts = self.classing.entry(word).or_default().iter_mut();
                counts
                    .zip([true, classes[at], is_noun])
                    .for_each(|(count, is)| *count += u32::from(is));
                words.push(word);
            }
        }
        words.sort_unstable();
        words.dedup();
        self.sentences.push(Used { words, keys });
    }

    /// How many sentences have each key.
    fn uses(&self) -> Vec<u32> {
        let mut uses = vec![0; self.ids.len()];
        for key in self.sentences.iter().flat_map(|sentence| &sentence.keys) {
            uses[key.wide as usize] += 1;
            uses[key.pair as usize] += u32::from(key.pair != key.wide);
        }
        uses
    }

    /// Gives each use of a word to the facts of its sentence that best predict the word.
    fn credits(&self, uses: &[u32]) -> FxHashMap<(u32, u32), Vec<Key>> {
        let mut together: FxHashMap<(u32, u32), u32> = FxHashMap::default();
        for Used { words, keys } in &self.sentences {
            for pair in keys
                .iter()
                .flat_map(|key| words.iter().map(|&word| (key.wide, word)))
            {
                *together.entry(pair).or_default() += 1;
            }
        }
        let mut credits: FxHashMap<_, Vec<Key>> = FxHashMap::default();
        for Used { words, keys } in &self.sentences {
            for &word in words {
                let chance = |key: &Key| {
                    together[&(key.wide, word)] as f32 / (uses[key.wide as usize] + 3) as f32
                };
                let best = keys.iter().map(chance).fold(0.0, f32::max);
                for key in keys.iter().filter(|key| chance(key) >= NEARLY * best) {
                    credits.entry((key.wide, word)).or_default().push(*key);
                }
            }
        }
        credits
    }

    /// `properties` are the corpus's own names for them.
    pub fn grounds<'a>(&self, properties: impl Iterator<Item = &'a str>) -> Grounds {
        let mut names = vec![""; self.ids.len()];
        self.ids
            .iter()
            .for_each(|(name, &id)| names[id as usize] = name.trim_end());
        let properties: Vec<_> = properties.map(property_words).collect();
        let property_words: FxHashSet<_> =
            properties.iter().flat_map(|name| name.split(' ')).collect();
        let keys = self.sentences.iter().flat_map(|sentence| &sentence.keys);
        let mut values = vec![0; self.ids.len()];
        for (wide, _) in keys
            .map(|key| (key.wide, key.pair))
            .collect::<FxHashSet<_>>()
        {
            values[wide as usize] += 1;
        }
        let uses = self.uses();
        let mut grounds: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for ((wide, word), keys) in self.credits(&uses) {
            let mut ground = |key: u32| {
                grounds
                    .entry(names[key as usize])
                    .or_default()
                    .push(names[word as usize])
            };
            let is_usual = |count: usize, key: u32, share: f32| {
                let uses = uses[key as usize];
                // A graph has properties so rare that one sentence is all there is to go by.
                let is_enough = count > 1 || (uses < 20 && keys[0].subject.is_some());
                is_enough && count as f32 >= share * uses as f32
            };
            let is_copied = keys[0].pair != wide;
            let [all, classing, as_noun] = self.classing[&word];
            let is_class = is_copied && 5 * classing >= all;
            if is_class && keys[0].subject.is_some() {
                // That a subject is a dish does not follow from its country, and "popular" from nothing.
                let subjects = tally(keys.iter().filter_map(|key| key.subject));
                subjects
                    .into_iter()
                    .filter(|&(_, count)| count > 1 && 3 * as_noun >= classing)
                    .for_each(|(subject, _)| ground(subject));
                continue;
            }
            // Another property's name, as "northwest" is beside "north", is likely a writer's slip.
            let is_rival = is_copied && property_words.contains(names[word as usize]);
            let by_value = tally(keys.iter().map(|key| key.pair));
            let share = match (is_rival, is_class) {
                (true, _) => RIVAL_SHARE,
                (_, true) => CLASS_SHARE,
                _ => PROPERTY_SHARE,
            };
            let is_general = by_value.len() >= LEAST_VALUES.min(values[wide as usize]);
            if is_general
                && is_usual(keys.len(), wide, share)
                && (keys.len() > 1 || !(is_rival || is_class))
            {
                ground(wide);
            } else {
                let is_its_own = |&(pair, count): &(u32, usize)| {
                    count > 1 && is_usual(count, pair, VALUE_SHARE + share)
                };
                by_value
                    .into_iter()
                    .filter(is_its_own)
                    .for_each(|(pair, _)| ground(pair));
            }
        }
        let joined = grounds.into_iter().map(|(key, mut words)| {
            words.sort_unstable();
            words.dedup();
            (key.to_owned(), words.join(" "))
        });
        Grounds(joined.collect())
    }
}

fn tally(items: impl Iterator<Item = u32>) -> FxHashMap<u32, usize> {
    let mut counts = FxHashMap::default();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}
