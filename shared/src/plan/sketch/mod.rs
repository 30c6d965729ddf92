//! A plan as a model's input, with the placeholders that its text must and may have.
//!
//! A value is first named by its property's own placeholder, as in `#1 was born in @birthplace`.
//! The words before a placeholder then bear on its probability, so that a search which must say
//! each in turn prefers the right words for it. Subjects are numbered in the order of the plan.

mod input;
mod output;

use super::align::Form;
use super::graph::Graph;
use super::grounds::Allowed;
use super::planner::bit;
use super::planning::Planning;

/// Stands for the words of a property that the model has not seen.
pub const PROPERTY_WORDS: &str = "@(words)";

/// When a placeholder may be said. Each mask has a bit for each entity of the record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    /// Those that must have been named.
    pub after: u128,
    /// Those that must not.
    pub before: u128,
    pub names: u128,
}

impl Move {
    /// A placeholder that may come anywhere, and any number of times.
    pub fn at_will(names: u128) -> Self {
        let (after, before) = (0, 0);
        Self {
            after,
            before,
            names,
        }
    }

    pub fn fits(self, named: u128) -> bool {
        named & self.after == self.after && named & self.before == 0
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Filler {
    Entity(usize, Form),
    /// A fact's property.
    Property(usize),
}

struct Slot {
    symbol: String,
    filler: Filler,
    rule: Move,
    /// The fact that is complete once it names its entity for the first time.
    says: Option<usize>,
}

/// What a training pair keeps from the model, so that it learns to do without.
#[derive(Default)]
pub struct Hidden {
    pub heads: bool,
    pub properties: Vec<usize>,
}

pub struct Sketch<'a> {
    planning: &'a Planning,
    pub(super) graph: Graph<'a>,
    facts: Vec<usize>,
    pub source: Vec<String>,
    slots: Vec<Slot>,
    /// The entities that the text must name.
    pub complete: u128,
    sentences: usize,
    /// The numbers in the paraphrased values.
    figures: Vec<String>,
}

impl<'a> Sketch<'a> {
    pub fn moves(&self) -> impl Iterator<Item = (&str, Move)> {
        self.slots
            .iter()
            .map(|slot| (slot.symbol.as_str(), slot.rule))
    }

    pub(super) fn allowed(&self) -> Allowed<'a> {
        self.planning.grounds.words(&self.graph, &self.facts)
    }

    /// Calls `allow` with each word that the plan's facts account for.
    pub fn for_each_word(&self, allow: impl FnMut(&str)) {
        self.allowed().iter().for_each(allow);
    }

    pub fn is_placeholder(symbol: &str) -> bool {
        symbol.len() > 1 && symbol.starts_with(['@', '#'])
    }

    /// Whether a word makes no claim, so that any text may have it.
    pub fn is_free(symbol: &str) -> bool {
        !Self::is_placeholder(symbol) && super::grounds::is_free(symbol)
    }

    /// The placeholder with which a training text names an entity, once it has named `named`.
    pub(super) fn symbol(&self, entity: usize, form: Form, named: u128) -> Option<&str> {
        let is_first = named & bit(entity) == 0;
        let find = |form: Form| {
            let suits = |slot: &&Slot| match is_first {
                true => slot.rule.names != 0,
                false => slot.rule.before == 0,
            };
            let mut slots = self.slots.iter().filter(suits);
            slots.find(|slot| slot.filler == Filler::Entity(entity, form))
        };
        Some(&find(form).or_else(|| find(Form::Plain))?.symbol)
    }
}
