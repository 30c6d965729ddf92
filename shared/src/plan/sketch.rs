//! A plan as a model's input, with the placeholders that its text must and may have.
//!
//! A value is first named by its property's own placeholder, as in `#1 was born in @birthplace`.
//! The words before a placeholder then bear on its probability, so that a search which must say
//! each in turn prefers the right words for it. Subjects are numbered in the order of the plan.

use super::Plan;
use super::align::{Form, Role};
use super::graph::Graph;
use super::grounds::{Allowed, act_key};
use super::planner::bit;
use super::planning::Planning;
use super::surface::capitalised;
use crate::record::property_words;
use crate::text::{Capitals, join_tokens, mark};

/// Stands for the words of a property that the model has not seen.
pub const PROPERTY_WORDS: &str = "@(words)";
/// The placeholder of any property too rare to have its own.
const RARE: &str = "@(value)";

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
}

impl<'a> Sketch<'a> {
    pub(super) fn new(
        planning: &'a Planning,
        graph: Graph<'a>,
        roles: &[Role],
        plan: &Plan,
        hidden: &Hidden,
    ) -> Self {
        let mut writer = Writer {
            numbers: vec![None; graph.entities.len()],
            last_value: 0,
            shows_heads: !hidden.heads,
            sketch: Self {
                planning,
                source: graph
                    .record
                    .act
                    .as_deref()
                    .map(act_key)
                    .into_iter()
                    .collect(),
                graph,
                facts: plan.facts().collect(),
                slots: Vec::new(),
                complete: 0,
            },
        };
        for sentence in &plan.sentences {
            for &fact in sentence {
                let is_hidden = hidden.properties.contains(&fact);
                writer.add(fact, roles[fact], plan.backwards.contains(&fact), is_hidden);
            }
            writer.sketch.source.push(".".into());
        }
        writer.sketch
    }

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

    /// A model's output as a text, and how far its placeholders stray from the plan.
    pub fn restore(&self, symbols: &[&str], capitals: &Capitals) -> (String, usize) {
        let (mut tokens, mut values) = (Vec::<String>::new(), Vec::<String>::new());
        let (mut named, mut strays) = (0, 0);
        for (at, &symbol) in symbols.iter().enumerate() {
            let own = || {
                self.slots
                    .iter()
                    .rev()
                    .filter(move |slot| slot.symbol == symbol)
            };
            if !Self::is_placeholder(symbol) {
                // "Fast food" is not followed by "food".
                let value = values
                    .last()
                    .filter(|_| at > 0 && Self::is_placeholder(symbols[at - 1]));
                let last_word = value.and_then(|value| value.rsplit_once(' '));
                if last_word.is_none_or(|(_, last)| !last.eq_ignore_ascii_case(symbol)) {
                    tokens.push(symbol.into());
                }
                continue;
            }
            let in_turn = match symbol {
                PROPERTY_WORDS => own().rfind(|slot| slot.rule.fits(named)).or(own().next()),
                _ => own().find(|slot| slot.rule.fits(named)),
            };
            strays += usize::from(in_turn.is_none());
            let unsaid = || own().rfind(|slot| named & slot.rule.before == 0);
            let Some(slot) = in_turn.or_else(unsaid).or(own().next()) else {
                tokens.push(symbol.into());
                continue;
            };
            let opens = at == 0 || matches!(symbols[at - 1], "." | "!" | "?");
            tokens.push(mark(values.len()).into());
            values.push(self.fill(slot.filler, named, opens));
            named |= slot.rule.names;
        }
        let text = join_tokens(tokens.iter().map(String::as_str));
        let unsaid = (self.complete & !named).count_ones() as usize;
        (capitals.restore_around(&text, &values), strays + unsaid)
    }

    fn fill(&self, filler: Filler, named: u128, opens_sentence: bool) -> String {
        let (words, is_name) = match filler {
            Filler::Property(fact) => (
                property_words(&self.graph.record.facts[fact].property),
                false,
            ),
            Filler::Entity(entity, form) => {
                let is_first = named & bit(entity) == 0;
                let words = self
                    .planning
                    .surfaces
                    .word(&self.graph, entity, form, is_first);
                let own = &self.graph.entities[entity];
                let is_name = own.is_subject && own.value.contains(&words);
                (words, is_name && matches!(form, Form::Plain))
            }
        };
        let is_plain_word = words
            .split(' ')
            .next()
            .is_some_and(|w| w.chars().all(char::is_lowercase));
        match opens_sentence && is_plain_word && !is_name {
            true => capitalised(&words),
            false => words,
        }
    }
}

struct Writer<'a> {
    sketch: Sketch<'a>,
    numbers: Vec<Option<usize>>,
    /// The bit of the last entity that a property's placeholder names.
    last_value: u128,
    shows_heads: bool,
}

impl Writer<'_> {
    fn add(&mut self, fact: usize, role: Role, is_backward: bool, is_hidden: bool) {
        let (graph, planning) = (&self.sketch.graph, self.sketch.planning);
        let (link, subject) = (&graph.links[fact], graph.introduced_subject(fact));
        let known = planning
            .properties
            .get(&link.property)
            .filter(|_| !is_hidden);
        let own = format!("@{}", link.property);
        let placeholder = known
            .filter(|known| known.has_placeholder())
            .map_or(RARE, |_| &own)
            .to_owned();
        let mut relation = vec![known.map_or(PROPERTY_WORDS.into(), |_| own)];
        if known.is_some_and(|known| known.is_rare()) {
            let words = property_words(&graph.record.facts[fact].property);
            relation.extend(words.split(' ').map(String::from));
        }
        relation.extend((role == Role::Worded).then(|| format!("@{}", link.pair)));
        let object = (role == Role::Copied).then_some(link.object);
        if known.is_none() {
            self.sketch.slots.push(Slot {
                symbol: PROPERTY_WORDS.into(),
                filler: Filler::Property(fact),
                rule: Move {
                    after: 0,
                    before: bit(link.object),
                    names: 0,
                },
            });
        }
        if is_backward {
            self.sketch.source.push("<".into());
        } else if let Some(subject) = subject {
            self.add_entity(subject, None);
        }
        self.sketch.source.extend(relation);
        if let Some(object) = object {
            self.add_entity(object, Some(&placeholder));
        }
        if let Some(subject) = subject.filter(|_| is_backward) {
            self.sketch.source.push("of".into());
            self.add_entity(subject, None);
        }
    }

    /// `placeholder` is that of the property whose value the entity is here.
    fn add_entity(&mut self, entity: usize, placeholder: Option<&str>) {
        let Sketch {
            planning,
            graph,
            facts,
            source,
            slots,
            complete,
        } = &mut self.sketch;
        let own = bit(entity);
        if let Some(number) = self.numbers[entity] {
            return source.push(format!("#{number}"));
        }
        *complete |= own;
        let (value, shape) = (graph.entities[entity].value, graph.record.shape);
        let has_other = planning.surfaces.other(value, shape).is_some();
        let mut add = |symbol: &str, forms: &[Form], [after, before, names]: [u128; 3]| {
            for &form in forms
                .iter()
                .filter(|&&form| form != Form::Other || has_other)
            {
                let ending = ["", "~", ":he", ":his", ":him"][form as usize];
                slots.push(Slot {
                    symbol: format!("{symbol}{ending}"),
                    filler: Filler::Entity(entity, form),
                    rule: Move {
                        after,
                        before,
                        names,
                    },
                });
            }
        };
        const NAMES: [Form; 2] = [Form::Plain, Form::Other];
        if let Some(placeholder) = placeholder {
            add(placeholder, &NAMES, [self.last_value, own, own]);
            self.last_value = own;
        }
        let links = || facts.iter().map(|&fact| &graph.links[fact]);
        let is_subject = links().any(|link| link.subject == Some(entity));
        if is_subject || links().filter(|link| link.object == entity).count() > 1 {
            let number = 1 + self.numbers.iter().flatten().count();
            self.numbers[entity] = Some(number);
            let symbol = format!("#{number}");
            add(
                &symbol,
                &NAMES,
                if placeholder.is_some() {
                    [own, 0, 0]
                } else {
                    [0, 0, own]
                },
            );
            add(&symbol, &[Form::He, Form::His, Form::Him], [own, 0, 0]);
            source.push(symbol);
        } else if let Some(placeholder) = placeholder.filter(|_| graph.is_table()) {
            // "A pub. The pub is cheap."
            add(&format!("{placeholder}+"), &[Form::Plain], [own, 0, 0]);
        }
        (planning.surfaces).kinds(value, shape, self.shows_heads, source);
    }
}
