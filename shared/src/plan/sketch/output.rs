//! Reads a model's output: which entity each placeholder is, and the text with their values.

use super::{Filler, PROPERTY_WORDS, Sketch, Slot};
use crate::english::indefinite_article;
use crate::plan::align::Form;
use crate::plan::planner::{bit, ends};
use crate::plan::precedent::{Case, lead, pairs};
use crate::plan::surface::capitalised;
use crate::record::{plain_value, property_words};
use crate::text::mention::place_adjective;
use crate::text::{Capitals, join_tokens, mark};

impl Sketch<'_> {
    /// For each symbol that is a placeholder of this plan: its slot, whether it comes in its turn,
    /// and the entities named before it.
    fn resolve(&self, symbols: &[&str]) -> Vec<Option<(&Slot, bool, u128)>> {
        let mut named = 0;
        let resolve = |&symbol: &&str| {
            let own = || self.slots.iter().filter(move |slot| slot.symbol == symbol);
            let in_turn = match symbol {
                PROPERTY_WORDS => own()
                    .find(|slot| slot.rule.fits(named))
                    .or(own().next_back()),
                _ => own().rfind(|slot| slot.rule.fits(named)),
            };
            let unsaid = || own().find(|slot| named & slot.rule.before == 0);
            let (slot, before) = (in_turn.or_else(unsaid).or(own().next_back())?, named);
            named |= slot.rule.names;
            Some((slot, in_turn.is_some(), before))
        };
        symbols.iter().map(resolve).collect()
    }

    /// How a text leads in each of its values, and the subject of each backward fact.
    pub(in crate::plan) fn leads(&self, symbols: &[&str]) -> Vec<Case> {
        let mut cases = Vec::new();
        for (at, resolved) in self.resolve(symbols).into_iter().enumerate() {
            let Some((slot, _, named)) = resolved else {
                continue;
            };
            let (Filler::Entity(entity, form), Some(fact)) = (slot.filler, slot.says) else {
                continue;
            };
            if named & bit(entity) == 0 {
                let link = &self.graph.links[fact];
                let role = if link.object == entity { "" } else { "<" };
                cases.push((
                    link.property.clone(),
                    format!("{role}{}", lead(symbols, at)),
                ));
                let (value, shape) = (self.graph.entities[entity].value, self.graph.record.shape);
                let is_bare =
                    form == Form::Plain && !self.planning.surfaces.takes_the(value, shape);
                if is_bare && at > 0 && symbols[at - 1] == "the" {
                    cases.push((link.property.clone(), "the _".into()));
                }
            }
        }
        cases
    }

    /// Whether each entity that is named again belongs to the fact just said or to the next.
    fn refers_in_place(&self, symbols: &[&str]) -> bool {
        let links = || self.facts.iter().map(|&fact| ends(&self.graph, fact));
        let is_in_place = |(slot, _, named): (&Slot, bool, u128)| match slot.filler {
            Filler::Entity(entity, _) if named & bit(entity) != 0 => {
                let next = links().position(|ends| ends & self.complete & !named != 0);
                // A fact that names nothing new may still be to come.
                let is_new = |at: &usize| {
                    links().nth(*at).is_some_and(|own| {
                        own & !links().take(*at).fold(0, |all, ends| all | ends) != 0
                    })
                };
                let last = (0..next.unwrap_or(self.facts.len()))
                    .rfind(is_new)
                    .unwrap_or(0);
                let mut near = links()
                    .take(next.map_or(usize::MAX, |next| next + 1))
                    .skip(last);
                near.any(|ends| ends & bit(entity) != 0)
            }
            _ => true,
        };
        self.graph.is_table() || self.resolve(symbols).into_iter().flatten().all(is_in_place)
    }

    /// Whether a text keeps to its plan's sentences, and to what training had precedents for.
    pub fn has_precedent(&self, symbols: &[&str]) -> bool {
        let sentences = || symbols.split_inclusive(|symbol| matches!(*symbol, "." | "!" | "?"));
        let loops = |sentence: &[&str]| {
            let runs = || {
                sentence
                    .windows(4)
                    .filter(|run| !run.iter().any(|s| Self::is_placeholder(s)))
            };
            runs()
                .enumerate()
                .any(|(at, run)| runs().skip(at + 1).filter(|&other| other == run).count() > 1)
        };
        // A dialogue act has sentences without facts, and a model may cut a long sentence in two.
        let spare = if self.graph.record.act.is_some() {
            3
        } else {
            1
        };
        sentences().count() <= self.sentences + spare
            && !sentences().any(loops)
            && self.refers_in_place(symbols)
            && (self.planning.precedents)
                .has_all(self.leads(symbols).into_iter().chain(pairs(symbols)))
    }

    /// How many paraphrased values a text gives without their numbers: "cheap" for `less than £20`.
    pub fn vagueness(&self, symbols: &[&str]) -> usize {
        let has = |figure: &&String| {
            symbols
                .iter()
                .any(|s| !Self::is_placeholder(s) && s.contains(*figure))
        };
        self.figures.iter().filter(|figure| !has(figure)).count()
    }

    /// A model's output as a text, and how far its placeholders stray from the plan.
    pub fn restore(&self, symbols: &[&str], capitals: &Capitals) -> (String, usize) {
        let (mut tokens, mut values) = (Vec::<String>::new(), Vec::<String>::new());
        let (mut unsaid, mut strays) = (self.complete, 0);
        for (at, resolved) in self.resolve(symbols).into_iter().enumerate() {
            let (symbol, before) = (symbols[at], at.checked_sub(1).map_or(".", |at| symbols[at]));
            let Some((slot, is_in_turn, named)) = resolved else {
                strays += usize::from(Self::is_placeholder(symbol));
                // "Fast food" is not followed by "food".
                let value = values.last().filter(|_| Self::is_placeholder(before));
                let last_word = value.and_then(|value| value.rsplit_once(' '));
                if last_word.is_none_or(|(_, last)| !last.eq_ignore_ascii_case(symbol)) {
                    let next = symbols.get(at + 1).filter(|_| matches!(symbol, "a" | "an"));
                    tokens.push(next.map_or(symbol, |next| indefinite_article(next)).into());
                }
                continue;
            };
            strays += usize::from(!is_in_turn);
            unsaid &= !slot.rule.names;
            // Never "a China physicist".
            let is_modifier = matches!(before, "a" | "an")
                && symbols.get(at + 1).is_some_and(|next| !Self::is_free(next));
            let filler = match slot.filler {
                Filler::Entity(entity, Form::Plain) if is_modifier && self.is_place(entity) => {
                    Filler::Entity(entity, Form::Other)
                }
                filler => filler,
            };
            tokens.push(mark(values.len()).into());
            values.push(self.fill(filler, named, matches!(before, "." | "!" | "?")));
        }
        let text = join_tokens(tokens.iter().map(String::as_str));
        (
            capitals.restore_around(&text, &values),
            strays + unsaid.count_ones() as usize,
        )
    }

    fn is_place(&self, entity: usize) -> bool {
        let (entity, shape) = (&self.graph.entities[entity], self.graph.record.shape);
        place_adjective(&plain_value(entity.value, shape)).is_some()
            && !(self.graph.is_table() && entity.is_subject)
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
