//! Training pairs in which the text says the plan, and nothing else.

use std::ops::Add;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::align::{Aligned, Form, Role, Sentence, Token};
use super::graph::Graph;
use super::grounds::is_free;
use super::planner::bit;
use super::planning::{Planning, Reading};
use super::precedent::{Case, Precedents, joins, pairs};
use super::sketch::{Hidden, PROPERTY_WORDS, Sketch};
use super::{MAX_FACTS, Plan};
use crate::check::Checker;
use crate::record::{Record, property_words};
use crate::text::Capitals;

/// Stands for a word that no fact accounts for. A search never says it.
const UNGROUNDED: &str = "<unk>";

/// The most such words in a sentence that is kept.
const MOST_UNGROUNDED: usize = 2;

/// The share of texts that are also taught a sentence at a time.
const BY_SENTENCE: f64 = 0.15;
/// The share of lessons that do not show the last words of values.
const WITHOUT_HEADS: f64 = 0.15;
/// The share of a graph's lessons that copy their properties' words, as a new property needs.
const WITHOUT_PROPERTIES: f64 = 0.08;

/// How many more lessons to make of each text of a small corpus.
pub fn remixes(texts: usize) -> usize {
    (3000 / texts.max(1)).min(12)
}

/// An input and its text, each as symbols parted by spaces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lesson {
    pub source: String,
    pub target: String,
    cases: Vec<Case>,
}

/// What was changed to make the texts say their plans.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Cleaning {
    pub texts: usize,
    /// Texts that lost a sentence, or that leave a fact unsaid.
    pub changed: usize,
    /// Texts of which nothing could be used.
    pub discarded: usize,
    /// Texts that first lost brackets and clauses, as most would otherwise be of no use.
    pub shortened: usize,
    /// Facts taken out of an input because its text does not say them.
    pub facts_unsaid: usize,
    /// Sentences cut because they add, change or repeat a fact.
    pub sentences_faulty: usize,
    /// Sentences cut for words that none of the facts accounts for.
    pub sentences_ungrounded: usize,
}

impl Add for Cleaning {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            texts: self.texts + other.texts,
            changed: self.changed + other.changed,
            discarded: self.discarded + other.discarded,
            shortened: self.shortened + other.shortened,
            facts_unsaid: self.facts_unsaid + other.facts_unsaid,
            sentences_faulty: self.sentences_faulty + other.sentences_faulty,
            sentences_ungrounded: self.sentences_ungrounded + other.sentences_ungrounded,
        }
    }
}

pub(super) fn plan_of<'a>(sentences: impl Iterator<Item = &'a Sentence>) -> Plan {
    let mut plan = Plan::default();
    for sentence in sentences.filter(|sentence| !sentence.facts.is_empty()) {
        let facts = || sentence.facts.iter();
        plan.sentences
            .push(facts().map(|&(fact, _)| fact).collect());
        (plan.backwards).extend(facts().filter(|fact| fact.1).map(|fact| fact.0));
    }
    plan
}

impl Planning {
    /// Learns from a corpus. Also gives its lessons, and the capitals of the words around values.
    pub fn learn(records: &[Record]) -> (Self, Vec<Lesson>, Cleaning, Capitals) {
        let (mut planning, checker, capitals) = Self::observe(records);
        let (lessons, cleaning) = planning.lessons(records, &checker);
        planning.precedents = Precedents::learn(lessons.iter().flat_map(|lesson| {
            let symbols: Vec<_> = lesson.target.split(' ').collect();
            lesson
                .cases
                .iter()
                .cloned()
                .chain(pairs(&symbols))
                .collect::<Vec<_>>()
        }));
        (planning, lessons, cleaning, capitals)
    }

    pub fn lessons(&self, records: &[Record], checker: &Checker) -> (Vec<Lesson>, Cleaning) {
        let teach = |record: &Record| {
            let texts = record.references.len();
            let (mut lessons, mut cleaning) = (
                Vec::new(),
                Cleaning {
                    texts,
                    ..Cleaning::default()
                },
            );
            let Some(reading) = self.read(record, checker) else {
                cleaning.discarded = texts;
                return (lessons, cleaning);
            };
            for (index, (text, aligned)) in reading.texts.iter().enumerate() {
                cleaning.shortened +=
                    usize::from(text.len() < record.references[index].trim().len());
                let teacher = Teacher {
                    planning: self,
                    reading: &reading,
                    seed: record.seed(index as u64),
                };
                teacher.teach(aligned, &mut lessons, &mut cleaning);
            }
            (lessons, cleaning)
        };
        let (lessons, cleanings): (Vec<_>, Vec<_>) = records.par_iter().map(teach).unzip();
        let cleaning = cleanings.into_iter().fold(Cleaning::default(), Add::add);
        (lessons.into_iter().flatten().collect(), cleaning)
    }
}

struct Teacher<'a> {
    planning: &'a Planning,
    reading: &'a Reading<'a>,
    seed: u64,
}

impl Teacher<'_> {
    fn teach(&self, aligned: &Aligned, lessons: &mut Vec<Lesson>, cleaning: &mut Cleaning) {
        let graph = &self.reading.graph;
        let mut kept: Vec<_> = aligned.sentences.iter().filter(|s| !s.is_faulty).collect();
        let sound = kept.len();
        let unsaid = self.planning.unsaid(graph, aligned);
        // Cutting a sentence takes its facts' words from the others.
        loop {
            let facts: Vec<_> = plan_of(kept.iter().copied()).facts().collect();
            let (allowed, before) = (self.planning.grounds.words(graph, &facts), kept.len());
            let allowed: FxHashSet<_> = allowed.iter().collect();
            kept.retain(|sentence| {
                let is_ungrounded = |token: &Token| {
                    matches!(token, Token::Word(word) if !is_free(word) && !allowed.contains(word.as_str()))
                };
                let has_purpose = !sentence.facts.is_empty() || graph.record.act.is_some();
                let spare = if unsaid == 0 && has_purpose { MOST_UNGROUNDED } else { 0 };
                sentence.tokens().filter(is_ungrounded).count() <= spare
            });
            if kept.len() == before {
                break;
            }
        }
        cleaning.facts_unsaid += unsaid;
        cleaning.sentences_faulty += aligned.sentences.len() - sound;
        cleaning.sentences_ungrounded += sound - kept.len();

        let (before, rng) = (lessons.len(), &mut Pcg64::seed_from_u64(self.seed));
        lessons.extend(self.lesson(&kept, rng));
        // The guard may ask for one sentence at a time.
        let is_part = kept.len() > 1 && graph.record.act.is_none();
        if is_part
            && (lessons.len() == before
                || self.planning.remixes > 0
                || rng.random_bool(BY_SENTENCE))
        {
            lessons.extend(
                kept.iter()
                    .filter_map(|sentence| self.lesson(&[sentence], rng)),
            );
        }
        // Only with one subject does each pronoun keep its meaning.
        for _ in (0..self.planning.remixes).filter(|_| is_part && graph.is_table()) {
            let mut remix = kept.clone();
            remix[1..].shuffle(rng);
            remix.truncate(rng.random_range(2..=kept.len()));
            lessons.extend(self.lesson(&remix, rng));
        }
        cleaning.discarded += usize::from(lessons.len() == before);
        let is_changed = kept.len() < aligned.sentences.len() || unsaid > 0;
        cleaning.changed += usize::from(is_changed && lessons.len() > before);
    }

    /// `None` unless the sentences name just the entities of their plan.
    fn lesson(&self, sentences: &[&Sentence], rng: &mut Pcg64) -> Option<Lesson> {
        let Reading { graph, roles, .. } = self.reading;
        let mut plan = plan_of(sentences.iter().copied());
        let mut tokens: Vec<Vec<_>> = sentences.iter().map(|s| s.tokens().collect()).collect();
        let is_bare_act = graph.record.facts.is_empty() && graph.record.act.is_some();
        if sentences.is_empty()
            || (plan.sentences.is_empty() && !is_bare_act)
            || plan.facts().count() >= MAX_FACTS
        {
            return None;
        }
        if graph.is_table() {
            name_first(graph, &mut plan, &mut tokens)?;
        }
        let mut hidden = Hidden {
            heads: rng.random_bool(WITHOUT_HEADS),
            properties: Vec::new(),
        };
        if !graph.is_table() && rng.random_bool(WITHOUT_PROPERTIES) {
            for (sentence, tokens) in sentences.iter().zip(&mut tokens) {
                let facts = sentence.facts.iter().map(|&(fact, _)| fact);
                let facts = facts.filter(|&fact| roles[fact] == Role::Copied);
                (hidden.properties)
                    .extend(facts.filter(|&fact| hide_property(graph, fact, tokens)));
            }
        }
        let sketch = Sketch::new(
            self.planning,
            Graph::of(graph.record),
            roles,
            &plan,
            &hidden,
        );
        let allowed = sketch.allowed();
        let allowed: FxHashSet<_> = allowed.iter().collect();
        let (mut target, mut named) = (Vec::new(), 0);
        for token in tokens.iter().flatten() {
            let owns =
                matches!(*token, Token::Naming(entity, Form::His) if named & bit(entity) == 0);
            target.push(match token {
                Token::Word(word)
                    if is_free(word)
                        || word == PROPERTY_WORDS
                        || allowed.contains(word.as_str()) =>
                {
                    word
                }
                Token::Word(_) => UNGROUNDED,
                &Token::Naming(entity, form) => {
                    let symbol = sketch.symbol(entity, form, named)?;
                    named |= bit(entity);
                    symbol
                }
            });
            // A text cannot open with "his", so a name has taken its place.
            target.extend(owns.then_some("'s"));
        }
        (named == sketch.complete).then(|| Lesson {
            source: sketch.source.join(" "),
            target: target.join(" "),
            cases: [joins(graph, &plan), sketch.leads(&target)].concat(),
        })
    }
}

/// Where the sentence that named a table's subject is left out, a later naming or an opening "it"
/// takes its place. `None` if the subject has a name and none is left.
fn name_first(graph: &Graph, plan: &mut Plan, tokens: &mut [Vec<Token>]) -> Option<()> {
    let name = graph
        .record
        .facts
        .iter()
        .position(|fact| fact.names_subject());
    let Some(name) =
        name.filter(|&name| plan.facts().all(|fact| fact != name) && graph.record.act.is_none())
    else {
        return Some(());
    };
    let (subject, first) = (graph.links[name].object, tokens.first_mut()?);
    match first.first()? {
        Token::Word(word) if word == "it" => first[0] = Token::Naming(subject, Form::Plain),
        Token::Word(word) if word == "its" => first[0] = Token::Naming(subject, Form::His),
        _ => {}
    }
    let named = first.iter().find_map(|token| match token {
        Token::Naming(entity, _) => Some(*entity),
        Token::Word(_) => None,
    });
    (named == Some(subject)).then(|| plan.sentences[0].insert(0, name))
}

/// Puts one symbol in the place of a property's own words, if the sentence has them.
fn hide_property(graph: &Graph, fact: usize, tokens: &mut Vec<Token>) -> bool {
    let words = property_words(&graph.record.facts[fact].property);
    let words: Vec<_> = words.split(' ').collect();
    let spells = |window: &[Token]| {
        let is = |(token, word): (&Token, &&str)| matches!(token, Token::Word(own) if own == word);
        window.iter().zip(&words).all(is)
    };
    let at = tokens.windows(words.len()).position(spells);
    if let Some(at) = at {
        tokens.splice(at..at + words.len(), [Token::Word(PROPERTY_WORDS.into())]);
    }
    at.is_some()
}
