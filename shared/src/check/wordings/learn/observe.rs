//! What one reference shows, as the check sees it with no wordings.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use crate::check::evidence::{Evidence, Saying, Topic};
use crate::check::negation::is_negated;
use crate::check::{RecordCheck, wordings::value_key};
use crate::record::Record;
use crate::text::mention::{Class, Gap, Likeness, Sort, Word, Words};

/// The most words in a learned phrase.
const LONGEST_PHRASE: usize = 3;

pub(super) struct Observation {
    pub record: usize,
    /// The facts that the text does not say in their own words.
    pub unsaid: Vec<usize>,
    /// For facts that it does, the other words of the clause.
    pub neighbours: Vec<(usize, Vec<String>)>,
    /// Runs of the words that say no value.
    pub grams: Vec<Gram>,
    pub names: Vec<NameUse>,
}

pub(super) struct Gram {
    /// Equal for runs that a phrase would match alike.
    pub id: u64,
    pub written: Box<str>,
    pub is_negated: bool,
}

pub(super) struct NameUse {
    pub key: String,
    pub written: String,
    pub is_capitalised: bool,
}

/// An `ambiguous` value's own words do not show which property is meant, so they count as other words.
pub(super) fn observe(
    index: usize,
    record: &Record,
    closed: &FxHashSet<&str>,
    ambiguous: &FxHashSet<&str>,
) -> Vec<Observation> {
    let check = RecordCheck::new(record, std::iter::empty());
    let observe = |text: &String| {
        let text = Words::new(text);
        let evidence = Evidence::gather(&check, &text);
        let is_sure = |saying: &Saying| {
            let role = evidence.value_of(saying).map(|value| &check.roles[value]);
            let is_ambiguous =
                |&fact: &usize| ambiguous.contains(record.facts[fact].value.as_str());
            saying.likeness <= Likeness::Misspelt
                && role
                    .is_some_and(|role| !role.is_question && !role.facts.iter().any(is_ambiguous))
        };
        let sayings = |fact: usize| {
            evidence.of_value[check.facts[fact].value]
                .iter()
                .map(|&saying| &evidence.sayings[saying])
        };
        // Where an open value is half there, the words around it are slips and not wordings.
        let is_botched = |fact: usize| {
            let fact = &record.facts[fact];
            let is_like = |own: &Word| {
                text.iter().any(|word| {
                    word.root == own.root
                        || strsim::normalized_damerau_levenshtein(&word.key, &own.key) >= 0.7
                })
            };
            !closed.contains(fact.property.as_str())
                && Words::new(&fact.value)
                    .iter()
                    .filter(|word| !word.is(Class::Function))
                    .any(is_like)
        };
        let facts = 0..record.facts.len();
        let is_alone = |&fact: &usize| {
            check.roles[check.facts[fact].value].facts.len() == 1
                && !record.facts[fact].names_subject()
        };
        let neighbours = |fact| Some((fact, neighbours(&evidence, sayings(fact).next()?)));
        let owners: Vec<_> = evidence
            .owners
            .iter()
            .map(|owner| owner.filter(|&owner| is_sure(&evidence.sayings[owner])))
            .collect();
        Observation {
            record: index,
            unsaid: facts
                .clone()
                .filter(|&fact| !sayings(fact).any(is_sure) && !is_botched(fact))
                .collect(),
            neighbours: facts.filter(is_alone).filter_map(neighbours).collect(),
            grams: grams(&text, &owners),
            names: evidence
                .sayings
                .iter()
                .filter_map(|saying| name_use(&evidence, saying))
                .collect(),
        }
    };
    record.references.iter().map(observe).collect()
}

fn neighbours(evidence: &Evidence, saying: &Saying) -> Vec<String> {
    let near = saying.places.start.saturating_sub(4)..saying.places.end + 2;
    let free = evidence
        .clause(&saying.places)
        .filter(|place| near.contains(place) && evidence.owners[*place].is_none());
    let is_telling =
        |word: &&Word| !word.is(Class::Function) && word.number.is_none() && word.key.len() > 2;
    free.map(|place| &evidence.text[place])
        .filter(is_telling)
        .map(|word| word.key.clone())
        .collect()
}

fn grams(text: &Words, owners: &[Option<usize>]) -> Vec<Gram> {
    let is_edge = |word: &Word| !word.is(Class::Function);
    let mut grams = Vec::new();
    for start in (0..text.len()).filter(|&start| is_edge(&text[start])) {
        let mut hasher = FxHasher::default();
        for (end, word) in text.iter().enumerate().skip(start).take(LONGEST_PHRASE) {
            let breaks = end > start && (word.gap > Gap::Space || word.is(Class::Conjunction));
            if owners[end].is_some() || word.is(Class::Negator) || breaks {
                break;
            }
            word.root.hash(&mut hasher);
            if is_edge(word) {
                let places = start..end + 1;
                let keys: Vec<_> = text[places.clone()]
                    .iter()
                    .map(|word| word.key.as_str())
                    .collect();
                grams.push(Gram {
                    id: hasher.finish(),
                    written: keys.join(" ").into(),
                    is_negated: is_negated(text, owners, &places, true),
                });
            }
        }
    }
    grams.sort_by_key(|gram| gram.id);
    grams.dedup_by_key(|gram| gram.id);
    grams
}

fn name_use(evidence: &Evidence, saying: &Saying) -> Option<NameUse> {
    let Topic::Value(value) = saying.topic else {
        return None;
    };
    let words = &evidence.text[saying.places.clone()];
    let is_name =
        evidence.check.matcher.sort(value) == Sort::Name && saying.likeness == Likeness::Verbatim;
    // A capital at the start of a sentence shows nothing, and places are known as names anyway.
    let is_shown = words.len() > 1
        || !(evidence.text.opens_sentence(saying.places.start)
            || words[0].is(Class::Place)
            || words[0].key.len() < 4);
    let written = &evidence.text.text[saying.bytes.clone()];
    (is_name && is_shown && words.len() <= 6 && !written.contains([',', '(', '/'])).then(|| {
        NameUse {
            key: value_key(&Words::new(written)),
            written: written.to_owned(),
            is_capitalised: words
                .iter()
                .any(|word| word.is_capitalised && !word.is(Class::Function))
                && words.iter().skip(1).any(|word| word.is_capitalised) == (words.len() > 1),
        }
    })
}
