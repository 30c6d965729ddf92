//! The words of a text that say something that the record or the wordings know.

use std::ops::Range;

use super::expected::RecordCheck;
use super::wordings::Property;
use super::{negation, phrases};
use crate::record::Shape;
use crate::text::mention::{Candidate, Class, Gap, Likeness, Word, Words};

/// How far from a value a cue is looked for.
const REACH: usize = 24;

/// What some words are about.
#[derive(Clone, Copy, Debug)]
pub(super) enum Topic<'a> {
    /// One of the matcher's values, in its own words.
    Value(usize),
    /// A fact, in a phrase from the wordings.
    Fact(usize),
    /// A listed value that the record lacks, with any fact that has the same property.
    Rival {
        property: &'a Property,
        value: usize,
        fact: Option<usize>,
    },
    /// A listed name that the record lacks.
    Name,
    /// A phrase that neither says a fact nor is an error.
    Nothing,
}

#[derive(Clone, Debug)]
pub(super) struct Saying<'a> {
    pub topic: Topic<'a>,
    pub places: Range<usize>,
    pub bytes: Range<usize>,
    pub likeness: Likeness,
    pub is_derived: bool,
    /// For a yes or a no, whether the words answer no; else whether they are denied.
    pub is_negated: bool,
}

pub(super) struct Evidence<'a> {
    pub check: &'a RecordCheck<'a>,
    pub text: &'a Words<'a>,
    pub sayings: Vec<Saying<'a>>,
    /// The saying that has each word.
    pub owners: Vec<Option<usize>>,
    /// For each of the matcher's values, all the words that could say it, whatever took them.
    pub candidates: Vec<Vec<Candidate>>,
    /// For each of the matcher's values, its sayings in the text's order.
    pub of_value: Vec<Vec<usize>>,
}

impl<'a> Evidence<'a> {
    pub fn gather(check: &'a RecordCheck<'a>, text: &'a Words<'a>) -> Self {
        let found = check.matcher.candidates(text);
        let mut evidence = Self {
            check,
            text,
            sayings: Vec::new(),
            owners: vec![None; text.len()],
            candidates: vec![Vec::new(); check.roles.len()],
            of_value: vec![Vec::new(); check.roles.len()],
        };
        // Half of a question, as "rain" is of "rain cover", answers nothing.
        let counts = |found: &Candidate| {
            found.likeness <= Likeness::Reworded || !check.roles[found.value].is_question
        };
        let found: Vec<_> = found.into_iter().filter(counts).collect();
        for mention in check.matcher.choose(text, &found) {
            let saying = Saying {
                topic: Topic::Value(mention.value),
                bytes: check.matcher.bytes(text, &mention),
                places: mention.places.clone(),
                likeness: mention.likeness,
                is_derived: mention.is_derived,
                is_negated: false,
            };
            evidence.add(saying, mention.places);
        }
        for candidate in found {
            evidence.candidates[candidate.value].push(candidate);
        }
        phrases::add(&mut evidence);
        evidence.add_opposites();
        for index in 0..evidence.sayings.len() {
            let saying = &evidence.sayings[index];
            let is_subject = evidence.value_of(saying).is_some_and(|value| {
                check.roles[value].is_subject && check.record.shape == Shape::Attributes
            });
            let is_negated = !is_subject
                && negation::is_negated(
                    text,
                    &evidence.owners,
                    &saying.places,
                    evidence.is_answer(saying),
                );
            evidence.sayings[index].is_negated ^= is_negated;
        }
        evidence.spread_denials();
        evidence.index_by_value();
        evidence
    }

    /// Adds a saying that has the words at `places`.
    pub fn add(&mut self, saying: Saying<'a>, places: impl IntoIterator<Item = usize>) {
        for place in places {
            self.owners[place] = Some(self.sayings.len());
        }
        self.sayings.push(saying);
    }

    pub fn saying(&self, topic: Topic<'a>, places: Range<usize>, is_negated: bool) -> Saying<'a> {
        let bytes = self.text.bytes(&places);
        Saying {
            topic,
            places,
            bytes,
            likeness: Likeness::Reworded,
            is_derived: false,
            is_negated,
        }
    }

    /// "Inactive" and "wireless" answer `active` and `wire` with no.
    fn add_opposites(&mut self) {
        if !self.check.roles.iter().any(|role| role.is_question) {
            return;
        }
        for (place, word) in self.text.iter().enumerate() {
            let prefixed = ["un", "in", "non", "dis"]
                .iter()
                .find_map(|prefix| word.key.strip_prefix(prefix));
            let plain = prefixed
                .or(word.key.strip_suffix("less"))
                .filter(|_| self.owners[place].is_none());
            let value = plain.and_then(|plain| self.check.matcher.index(plain));
            if let Some(value) = value.filter(|&value| self.check.roles[value].is_question) {
                self.add(
                    self.saying(Topic::Value(value), place..place + 1, true),
                    [place],
                );
            }
        }
    }

    /// Where "family" and "friendly" are each a phrase, "not family friendly" denies both.
    fn spread_denials(&mut self) {
        for place in (1..self.text.len()).filter(|&place| self.text[place].gap <= Gap::Space) {
            if let (Some(last), Some(next)) = (self.owners[place - 1], self.owners[place])
                && let (Topic::Fact(a), Topic::Fact(b)) =
                    (self.sayings[last].topic, self.sayings[next].topic)
                && a == b
            {
                self.sayings[next].is_negated |= self.sayings[last].is_negated;
            }
        }
    }

    fn is_answer(&self, saying: &Saying) -> bool {
        match saying.topic {
            Topic::Value(value) => self.check.roles[value].is_question,
            Topic::Fact(fact) => self.check.facts[fact].truth.is_some(),
            Topic::Rival { property, .. } => {
                property.answer(true).or(property.answer(false)).is_some()
            }
            Topic::Name | Topic::Nothing => false,
        }
    }

    /// The matcher's value that a saying is about.
    pub fn value_of(&self, saying: &Saying) -> Option<usize> {
        match saying.topic {
            Topic::Value(value) => Some(value),
            Topic::Fact(fact) => Some(self.check.facts[fact].value),
            _ => None,
        }
    }

    fn index_by_value(&mut self) {
        for (place, owner) in self.owners.iter().enumerate() {
            let first = owner.filter(|&index| self.sayings[index].places.start == place);
            if let Some(index) = first
                && let Some(value) = self.value_of(&self.sayings[index])
            {
                self.of_value[value].push(index);
            }
        }
    }

    /// The words around `places` up to the nearest that `ends`, given each word and its place.
    fn around(&self, places: &Range<usize>, ends: impl Fn(&Word) -> bool) -> Range<usize> {
        let before = (1..=places.start)
            .rev()
            .take(REACH)
            .take_while(|&place| !ends(&self.text[place]))
            .count();
        let after = (places.end..self.text.len())
            .take(REACH)
            .take_while(|&place| !ends(&self.text[place]))
            .count();
        places.start - before..places.end + after
    }

    pub fn sentence(&self, places: &Range<usize>) -> Range<usize> {
        self.around(places, |word| word.gap == Gap::Stop)
    }

    /// The words around `places` up to a comma or a conjunction, which usually say one fact.
    pub fn clause(&self, places: &Range<usize>) -> Range<usize> {
        self.around(places, |word| {
            word.gap >= Gap::Pause || word.is(Class::Conjunction)
        })
    }

    /// The places in `within` of the words that are cues of `fact`.
    pub fn cues(&self, fact: usize, within: Range<usize>) -> impl Iterator<Item = usize> {
        let cues = &self.check.facts[fact].cues;
        within.filter(move |&place| {
            let is_free = self.owners[place].is_none_or(
                |owner| matches!(self.sayings[owner].topic, Topic::Fact(other) if other == fact),
            );
            is_free && cues.iter().any(|cue| cue == self.text[place].stem())
        })
    }

    pub fn has_cue(&self, fact: usize, within: Range<usize>) -> bool {
        self.cues(fact, within).next().is_some()
    }

    /// The facts that have a cue in `within`, each with the cue's place. A cue that very many share tells nothing.
    pub fn cued_facts(&self, within: Range<usize>) -> impl Iterator<Item = (usize, usize)> {
        let is_free = |&place: &usize| {
            self.owners[place].is_none_or(|owner| self.is_answer(&self.sayings[owner]))
        };
        within.filter(is_free).flat_map(|place| {
            let facts = self
                .check
                .cued
                .get(self.text[place].stem())
                .filter(|facts| facts.len() <= REACH);
            facts.into_iter().flatten().map(move |&fact| (fact, place))
        })
    }
}
