//! A parsed pack.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::pattern::{Pattern, Table};
use super::property::{Key, NAME, Properties};

#[derive(Clone, Debug)]
pub(super) enum Node {
    Words(String),
    /// The mark that ends a sentence.
    Stop(char),
    /// `a` or `an`, by the sound of what follows.
    Article,
    Slot(Slot),
    Condition(Condition),
    Reference(Reference),
    /// `@is`: agrees with its subject, and goes into the past for the dead.
    Verb(String),
    /// `goal(s)`.
    Noun(String),
    /// The word "also", where the text has said this property before.
    Also,
    Choice(Choice),
    Phrase(Arc<Sequence>),
}

/// A way to refer to the subject.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Reference {
    Name,
    /// `<it>`: the name, or it, he, she, they.
    Nominative,
    /// `<him>`: the name, or it, him, her, them.
    Objective,
    /// `<its>`: Italy's, or its, his, her, their.
    Possessive,
    /// `<its capital>`: the capital of Italy, or its capital.
    Owned {
        noun: String,
        /// The noun ended in `(s)`.
        counted: bool,
    },
}

#[derive(Clone, Debug, Default)]
pub(super) struct Slot {
    pub property: Key,
    pub patterns: Vec<Pattern>,
    pub styles: Vec<Style>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// Only the values in this table, in its words.
    Table(usize),
    /// These words in place of the value.
    Words(String),
    Lower,
    Plural,
    Article,
    The,
    Or,
    One,
    Exact,
    /// Even if the text has said it already.
    Again,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum About {
    #[default]
    Category,
    /// The record's dialogue act.
    Act,
    Property(Key),
}

/// The default always holds.
#[derive(Clone, Debug, Default)]
pub(super) struct Condition {
    pub about: About,
    pub patterns: Vec<Pattern>,
    /// How many values must fit.
    pub at_least: usize,
    pub negated: bool,
}

/// `{a ~ b | c}`, or with square brackets if it may be left out.
#[derive(Clone, Debug)]
pub(super) struct Choice {
    /// The first rank that can be filled is taken; within a rank, a draw decides.
    pub ranks: Vec<Vec<Sequence>>,
    pub optional: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sequence {
    pub nodes: Vec<Node>,
    /// Whether it can say any fact but the name.
    pub has_slots: bool,
    /// The number of nodes, with phrases written out.
    pub size: usize,
    /// How deep its brackets and phrases go.
    pub depth: usize,
    /// Where a whole template stands in the pack.
    pub at: Range<usize>,
}

impl Sequence {
    pub fn new(nodes: Vec<Node>) -> Self {
        let inner = || nodes.iter().flat_map(Node::sequences);
        let is_slot = |node: &Node| matches!(node, Node::Slot(slot) if slot.property != NAME);
        Self {
            has_slots: nodes.iter().any(is_slot) || inner().any(|part| part.has_slots),
            size: nodes.len() + inner().map(|part| part.size).sum::<usize>(),
            depth: inner().map(|part| part.depth + 1).max().unwrap_or(0),
            nodes,
            at: 0..0,
        }
    }

    /// The properties without which it cannot be said, sorted.
    pub fn needs(&self) -> Vec<Key> {
        self.slot_keys(|node| matches!(node, Node::Phrase(_)))
    }

    /// All the properties that it can say, sorted.
    pub fn offers(&self) -> Vec<Key> {
        self.slot_keys(|_| true)
    }

    fn slot_keys(&self, enters: fn(&Node) -> bool) -> Vec<Key> {
        let mut keys = Vec::new();
        for node in &self.nodes {
            match node {
                Node::Slot(slot) => keys.push(slot.property),
                _ if enters(node) => {
                    keys.extend(node.sequences().flat_map(|part| part.slot_keys(enters)));
                }
                _ => {}
            }
        }
        keys.sort_unstable();
        keys.dedup();
        keys
    }
}

impl Node {
    fn sequences(&self) -> impl Iterator<Item = &Sequence> {
        let (ranks, phrase) = match self {
            Self::Choice(choice) => (choice.ranks.as_slice(), None),
            Self::Phrase(phrase) => (&[][..], Some(&**phrase)),
            _ => (&[][..], None),
        };
        ranks.iter().flatten().chain(phrase)
    }
}

/// Poulter's major template: the texts, or minor templates, that need the same properties.
#[derive(Clone, Debug)]
pub(super) struct Major {
    pub needs: Vec<Key>,
    pub minors: Vec<Sequence>,
}

/// The lines above the first section.
#[derive(Clone, Debug)]
pub(super) struct Settings {
    pub summary: String,
    pub credit: String,
    pub licence: String,
    pub longest_list: usize,
    pub leave_out: Vec<Condition>,
    pub in_the_name: Vec<Condition>,
    pub person_if: Vec<Condition>,
    pub past_if: Vec<Condition>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            summary: String::new(),
            credit: String::new(),
            licence: String::new(),
            longest_list: 5,
            leave_out: Vec::new(),
            in_the_name: Vec::new(),
            person_if: Vec::new(),
            past_if: Vec::new(),
        }
    }
}

/// All that a pack's file defines.
#[derive(Clone, Debug, Default)]
pub(super) struct Contents {
    pub settings: Settings,
    pub properties: Properties,
    pub tables: Vec<Table>,
    /// The tables that are named after a property.
    pub table_of: FxHashMap<Key, usize>,
    /// The table for every name and value.
    pub everywhere: Option<usize>,
    /// Whether any template asks about the dialogue act.
    pub knows_acts: bool,
    pub majors: Vec<Major>,
    pub sentences: Vec<Sequence>,
    /// Phrases for the qualifiers of a fact.
    pub details: Vec<Sequence>,
}
