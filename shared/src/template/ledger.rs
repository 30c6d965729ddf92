//! A record's facts as a pack sees them: by subject and property, and whether each is said yet.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::pattern::admits;
use super::property::{Key, NAME, Properties, folded};
use super::tree::{About, Condition, Settings};
use super::wording::find_words;
use crate::english::Date;
use crate::record::{Fact, Record, Shape, plain_value};

/// The key of the properties that the pack does not know.
pub(super) const UNKNOWN: Key = Key::MAX;

/// Up to this many facts, reading them again is quicker than remembering.
const FEW: usize = 32;

/// What becomes of a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    /// No template has said it, so far. In the end it goes to `rules`.
    Open,
    Said,
    /// It gives the subject's name.
    Name,
    /// It is a word of the name, such as the given name.
    InTheName,
    LeftOut,
}

pub(super) struct Entry<'a> {
    /// An index into the record's facts.
    pub fact: usize,
    pub subject: usize,
    pub key: Key,
    pub value: Cow<'a, str>,
    pub fate: Fate,
    /// The earlier entry that this one repeats, and whose words say both.
    pub repeats: Option<usize>,
    /// In a property's first entry: how many of its entries are surely said, so that a long list
    /// is not read again from its start for each sentence.
    settled: usize,
}

pub(super) struct Subject<'a> {
    /// As the record writes it; empty if the record names none.
    pub written: &'a str,
    pub entries: Range<usize>,
    /// The entry that gives its name.
    pub naming: Option<usize>,
    /// Whether it is also the value of another subject's fact.
    pub is_object: bool,
}

pub(super) struct Ledger<'a> {
    pub facts: &'a [Fact],
    pub shape: Shape,
    category: Option<&'a str>,
    act: Option<&'a str>,
    /// Sorted by subject, then property.
    pub entries: Vec<Entry<'a>>,
    /// In the order of the record.
    pub subjects: Vec<Subject<'a>>,
    numbers: FxHashMap<&'a str, usize>,
    /// The entries said since the last commit.
    trail: Vec<usize>,
    /// Conditions already tested on a subject with many facts, which each sentence would read again.
    answers: RefCell<FxHashMap<(usize, *const Condition), bool>>,
}

impl<'a> Ledger<'a> {
    pub fn new(record: &'a Record, properties: &Properties) -> Self {
        let (facts, shape) = (record.facts.as_slice(), record.shape);
        let mut ledger = Self {
            facts,
            shape,
            category: record.category.as_deref(),
            act: record.act.as_deref(),
            entries: Vec::with_capacity(facts.len()),
            subjects: Vec::new(),
            numbers: FxHashMap::default(),
            trail: Vec::new(),
            answers: RefCell::default(),
        };
        let mut scratch = String::new();
        for (index, fact) in facts.iter().enumerate() {
            let subject = ledger.intern(&fact.subject);
            ledger.entries.push(Entry {
                fact: index,
                subject,
                key: properties
                    .find(&fact.property, &mut scratch)
                    .unwrap_or(UNKNOWN),
                value: plain_value(&fact.value, shape),
                fate: Fate::Open,
                repeats: None,
                settled: 0,
            });
        }
        let place = |entry: &Entry| (entry.subject, entry.key, entry.fact);
        ledger.entries.sort_unstable_by_key(place);
        ledger.find_subjects_entries();
        ledger.find_repeats();
        ledger.find_second_names();
        for entry in 0..facts.len() {
            if let Some(subject) = ledger.subject_named_by(entry) {
                ledger.subjects[subject].is_object = true;
            }
        }
        ledger
    }

    fn intern(&mut self, written: &'a str) -> usize {
        if self.subjects.first().is_some_and(|s| s.written == written) {
            return 0;
        }
        let number = match self.subjects.len() {
            0 => 0,
            next => *self.numbers.entry(written).or_insert(next),
        };
        if number == self.subjects.len() {
            self.subjects.push(Subject {
                written,
                entries: 0..0,
                naming: None,
                is_object: false,
            });
        }
        number
    }

    fn find_subjects_entries(&mut self) {
        let mut start = 0;
        let runs = self.entries.chunk_by(|a, b| a.subject == b.subject);
        for (subject, run) in self.subjects.iter_mut().zip(runs) {
            subject.entries = start..start + run.len();
            // In `name[Ranch], near[Ranch]` only one of the two facts gives the name.
            subject.naming = (start..)
                .zip(run)
                .filter(|(_, entry)| self.facts[entry.fact].names_subject())
                .filter(|_| self.shape == Shape::Attributes)
                .min_by_key(|(_, entry)| (entry.key != NAME, entry.fact))
                .map(|(index, _)| index);
            start += run.len();
        }
        for naming in self.subjects.iter().filter_map(|subject| subject.naming) {
            self.entries[naming].fate = Fate::Name;
        }
    }

    fn find_repeats(&mut self) {
        let place = |entry: &Entry| (entry.subject, entry.key);
        let is_list = |pair: &[Entry]| place(&pair[0]) == place(&pair[1]) && pair[0].key != UNKNOWN;
        if !self.entries.windows(2).any(is_list) {
            return;
        }
        let mut firsts = BTreeMap::new();
        for (index, entry) in self.entries.iter_mut().enumerate() {
            if entry.key == UNKNOWN {
                continue;
            }
            let fact = &self.facts[entry.fact];
            // `28 July 1969` and `July 28 1969` are one value.
            let value = Date::parse(&entry.value).ok_or(&fact.value);
            let details: Vec<_> = fact
                .qualifiers
                .iter()
                .map(|q| (&q.property, &q.value))
                .collect();
            let statement = (place(entry), value, details);
            let first = *firsts.entry(statement).or_insert(index);
            // A later bare mention adds nothing to one with details.
            firsts
                .entry((place(entry), value, Vec::new()))
                .or_insert(index);
            entry.repeats = (first != index).then_some(first);
        }
    }

    /// A `name` and a `page title` that agree are said by one naming.
    fn find_second_names(&mut self) {
        for (index, entry) in self.entries.iter_mut().enumerate() {
            let fact = &self.facts[entry.fact];
            if let Some(naming) = self.subjects[entry.subject]
                .naming
                .filter(|&naming| naming != index)
                && fact.names_subject()
                && (entry.key == NAME || entry.key == UNKNOWN)
                && ["name", "title"]
                    .iter()
                    .any(|end| folded(&fact.property).ends_with(end))
            {
                entry.repeats = Some(naming);
            }
        }
    }

    /// The subject that an entry's value is, in a graph.
    pub fn subject_named_by(&self, entry: usize) -> Option<usize> {
        if self.subjects.len() == 1 {
            return None;
        }
        let value = self.facts[self.entries[entry].fact].value.as_str();
        let first = (self.subjects[0].written == value).then_some(0);
        first
            .or_else(|| self.numbers.get(value).copied())
            .filter(|&subject| subject != self.entries[entry].subject)
    }

    /// A subject's entries for one property.
    pub fn group(&self, subject: usize, key: Key) -> Range<usize> {
        let all = &self.subjects[subject].entries;
        let entries = &self.entries[all.clone()];
        let start = entries.partition_point(|entry| entry.key < key);
        let end = entries.partition_point(|entry| entry.key <= key);
        all.start + start..all.start + end
    }

    pub fn is_open(&self, entry: usize) -> bool {
        self.entries[entry].fate == Fate::Open && self.entries[entry].repeats.is_none()
    }

    /// A repeated fact shares the fate of the first.
    pub fn fate(&self, entry: usize) -> Fate {
        self.entries[self.entries[entry].repeats.unwrap_or(entry)].fate
    }

    /// Closes the facts that need no words of their own.
    pub fn set_aside(&mut self, settings: &Settings) {
        for subject in 0..self.subjects.len() {
            let Subject {
                written, naming, ..
            } = self.subjects[subject];
            let title = written.split(" (").next().unwrap_or(written);
            let left_out = settings.leave_out.iter().map(|rule| (rule, Fate::LeftOut));
            let in_name = settings.in_the_name.iter().filter(|_| naming.is_some());
            for (rule, fate) in left_out.chain(in_name.map(|rule| (rule, Fate::InTheName))) {
                for index in self.fitting(subject, rule).collect::<Vec<_>>() {
                    let entry = &mut self.entries[index];
                    let applies =
                        fate == Fate::LeftOut || find_words(title, &entry.value).is_some();
                    if applies && entry.fate == Fate::Open {
                        entry.fate = fate;
                    }
                }
            }
        }
    }

    /// The part of a group where unsaid entries can be.
    pub fn unsettled(&self, group: Range<usize>) -> Range<usize> {
        let first = self.entries[group.clone()].first();
        group.start + first.map_or(0, |entry| entry.settled)..group.end
    }

    /// The entries that a condition is about, said or not.
    pub fn fitting(&self, subject: usize, condition: &Condition) -> impl Iterator<Item = usize> {
        let group = match condition.about {
            About::Property(key) => self.group(subject, key),
            About::Category | About::Act => 0..0,
        };
        group.filter(|&index| {
            let entry = &self.entries[index];
            entry.repeats.is_none() && admits(&condition.patterns, &entry.value)
        })
    }

    pub fn holds(&self, subject: usize, condition: &Condition) -> bool {
        if self.subjects[subject].entries.len() <= FEW {
            return self.test(subject, condition);
        }
        let mut answers = self.answers.borrow_mut();
        *(answers.entry((subject, condition))).or_insert_with(|| self.test(subject, condition))
    }

    fn test(&self, subject: usize, condition: &Condition) -> bool {
        let Subject {
            written, is_object, ..
        } = self.subjects[subject];
        // The name, the category and the act are known without a fact that gives them.
        let implied = match condition.about {
            About::Property(NAME) if self.group(subject, NAME).is_empty() => Some(written),
            About::Property(_) => None,
            About::Category => self.category.filter(|_| !is_object),
            About::Act => self.act,
        };
        let implied =
            implied.filter(|value| !value.is_empty() && admits(&condition.patterns, value));
        let fitting = self.fitting(subject, condition).take(condition.at_least);
        (fitting.count() + usize::from(implied.is_some()) >= condition.at_least)
            != condition.negated
    }

    pub fn holds_any(&self, subject: usize, conditions: &[Condition]) -> bool {
        (conditions.iter()).any(|condition| self.holds(subject, condition))
    }

    pub fn say(&mut self, entry: usize) {
        if self.entries[entry].fate == Fate::Open {
            self.entries[entry].fate = Fate::Said;
            self.trail.push(entry);
        }
    }

    /// How many entries have been said since the last commit.
    pub fn newly_said(&self) -> usize {
        self.trail.len()
    }

    /// Takes back all but the first `kept` of them.
    pub fn take_back(&mut self, kept: usize) {
        for entry in self.trail.drain(kept..) {
            self.entries[entry].fate = Fate::Open;
        }
    }

    pub fn commit(&mut self) {
        while let Some(entry) = self.trail.pop() {
            let group = self.group(self.entries[entry].subject, self.entries[entry].key);
            let mut unsettled = self.unsettled(group.clone());
            let open = unsettled.find(|&index| self.is_open(index));
            self.entries[group.start].settled = open.unwrap_or(group.end) - group.start;
        }
    }
}
