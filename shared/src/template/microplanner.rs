//! The microplanner: fills one template from a subject's unsaid facts (Poulter 2019, section 4.1).

use std::borrow::Cow;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::ledger::{Fate, Ledger};
use super::pattern::admits;
use super::piece::{Piece, Value};
use super::property::NAME;
use super::surface::Surface;
use super::tree::{About, Choice, Condition, Contents, Node, Reference, Sequence, Slot, Style};
use super::wording;
use crate::english::plural;
use crate::record::{Fact, Qualifier, Record, Shape, plain_value, property_words};
use crate::rules;

/// How far a slot looks for values that fit it. Any beyond are left to later sentences.
const LOOKAHEAD: usize = 2_000;

pub(super) struct Microplanner<'a> {
    pub pack: &'a Contents,
    pub ledger: Ledger<'a>,
    pub pieces: Vec<Piece<'a>>,
    pub subject: usize,
    /// None where lists are to stay as they are, repeats included.
    longest_list: Option<usize>,
    random: Pcg32,
    /// While qualifiers are said: the subject of their fact, which conditions can ask about too.
    owner: Option<(&'a Ledger<'a>, usize)>,
}

impl<'a> Microplanner<'a> {
    pub fn new(
        pack: &'a Contents,
        ledger: Ledger<'a>,
        longest_list: Option<usize>,
        seed: u64,
    ) -> Self {
        Self {
            pack,
            ledger,
            pieces: Vec::with_capacity(48),
            subject: 0,
            longest_list,
            random: Pcg32::seed_from_u64(seed),
            owner: None,
        }
    }

    /// Fills one of `options`, by a draw among those that can be filled.
    pub fn draw(&mut self, options: &'a [Sequence], must_say_a_fact: bool) -> Option<&'a Sequence> {
        if let [only] = options {
            return self.attempt(only, must_say_a_fact).then_some(only);
        }
        let mut left: Vec<_> = options.iter().collect();
        while !left.is_empty() {
            // Drawn as a u32 so that 32-bit machines, such as browsers, draw the same.
            let drawn = self.random.random_range(0..left.len() as u32);
            let drawn = left.swap_remove(drawn as usize);
            if self.attempt(drawn, must_say_a_fact) {
                return Some(drawn);
            }
        }
        None
    }

    /// Fills all of `sequence`, or leaves no trace of it.
    pub fn attempt(&mut self, sequence: &'a Sequence, must_say_a_fact: bool) -> bool {
        let (pieces, said) = (self.pieces.len(), self.ledger.newly_said());
        let filled = sequence.nodes.iter().all(|node| self.node(node))
            && !(must_say_a_fact && sequence.has_slots && self.ledger.newly_said() == said);
        if !filled {
            self.pieces.truncate(pieces);
            self.ledger.take_back(said);
        }
        filled
    }

    fn node(&mut self, node: &'a Node) -> bool {
        let piece = match node {
            Node::Words(words) => Piece::Words(words),
            Node::Stop(mark) => Piece::Stop(*mark),
            Node::Article => Piece::Article,
            Node::Verb(verb) => Piece::Verb(verb),
            Node::Noun(noun) => Piece::Noun(noun),
            Node::Also => Piece::Also,
            Node::Reference(Reference::Name) => return self.name(),
            Node::Reference(reference) => Piece::Reference(reference),
            Node::Slot(slot) => return self.slot(slot),
            Node::Condition(condition) => return self.holds(condition),
            Node::Choice(choice) => return self.choice(choice),
            Node::Phrase(phrase) => return self.attempt(phrase, false),
        };
        self.pieces.push(piece);
        true
    }

    fn holds(&self, condition: &Condition) -> bool {
        let is_here = matches!(condition.about, About::Property(key) if !self.ledger.group(self.subject, key).is_empty());
        match self.owner {
            Some((ledger, subject)) if !is_here => ledger.holds(subject, condition),
            _ => self.ledger.holds(self.subject, condition),
        }
    }

    fn choice(&mut self, choice: &'a Choice) -> bool {
        let mut ranks = choice.ranks.iter();
        ranks.any(|rank| self.draw(rank, choice.optional).is_some()) || choice.optional
    }

    fn name(&mut self) -> bool {
        self.pieces.push(Piece::Reference(&Reference::Name));
        !self.ledger.subjects[self.subject].written.is_empty()
    }

    fn slot(&mut self, slot: &'a Slot) -> bool {
        let group = self.ledger.group(self.subject, slot.property);
        let naming = self.ledger.subjects[self.subject].naming;
        if let Some(naming) = naming.filter(|naming| group.contains(naming)) {
            return admits(&slot.patterns, &self.ledger.entries[naming].value) && self.name();
        }
        if group.is_empty() {
            return slot.property == NAME && slot.patterns.is_empty() && self.name();
        }
        let is_said = |entry: usize| self.ledger.entries[entry].fate == Fate::Said;
        let again = group.clone().take(LOOKAHEAD).any(is_said);
        let mut values = self.values(slot);
        if values.is_empty() && slot.styles.contains(&Style::Again) {
            let said = group.take(LOOKAHEAD).filter(|&entry| is_said(entry));
            let worded = said.filter_map(|entry| self.worded(slot, entry));
            values.extend(worded.take(self.longest_list.unwrap_or(LOOKAHEAD)));
        }
        let count = values.len();
        if count == 0 {
            return false;
        }
        // "a United States firm" and "Troy, United States" have no room for "the".
        if let [.., Piece::Article] | [.., Piece::Value(_), Piece::Words(", ")] = self.pieces[..]
            && !self.ledger.entries[values[0].entry]
                .value
                .starts_with("the ")
            && let Some(bare) = values[0].text.strip_prefix("the ")
        {
            values[0].text = bare.to_owned().into();
        }
        self.pieces.push(Piece::List {
            several: count > 1,
            again,
        });
        let has_commas = count > 2 && values.iter().any(|value| value.text.contains(", "));
        for (place, value) in values.into_iter().enumerate() {
            let separator = match (place + 1 == count, slot.styles.contains(&Style::Or)) {
                _ if place == 0 => "",
                (false, _) if has_commas => "; ",
                (false, _) => ", ",
                (true, false) if has_commas => "; and ",
                (true, false) => " and ",
                (true, true) => " or ",
            };
            if !separator.is_empty() {
                self.pieces.push(Piece::Words(separator));
            }
            if slot.styles.contains(&Style::Article) {
                self.pieces.push(Piece::Article);
            }
            self.ledger.say(value.entry);
            let fact = &self.ledger.facts[self.ledger.entries[value.entry].fact];
            self.pieces.push(Piece::Value(value));
            if !fact.qualifiers.is_empty() && self.longest_list.is_some() {
                let details = details(self.pack, &fact.qualifiers, (&self.ledger, self.subject));
                self.pieces.push(Piece::Details(details));
            }
        }
        true
    }

    /// The values that a slot says now. A list that is too long is cut so that no stub is left.
    fn values(&self, slot: &'a Slot) -> Vec<Value<'a>> {
        let group = self.ledger.group(self.subject, slot.property);
        let is_single = |style: &Style| matches!(style, Style::One | Style::Words(_));
        let worded = |entry: usize| self.worded(slot, entry);
        let open = self.ledger.unsettled(group.clone()).take(LOOKAHEAD);
        let open = open.filter(|&entry| self.ledger.is_open(entry));
        match self.longest_list {
            _ if slot.styles.iter().any(is_single) => open.filter_map(worded).take(1).collect(),
            Some(longest) => {
                let mut values: Vec<_> = open.filter_map(worded).take(2 * longest).collect();
                if values.len() > longest {
                    values.truncate(values.len().div_ceil(2));
                }
                values
            }
            None => group
                .filter(|&entry| self.ledger.entries[entry].fate == Fate::Open)
                .filter_map(worded)
                .collect(),
        }
    }

    fn worded(&self, slot: &'a Slot, entry: usize) -> Option<Value<'a>> {
        let plain = &self.ledger.entries[entry].value;
        if plain.trim().is_empty() || !admits(&slot.patterns, plain) {
            return None;
        }
        let mut value = Value {
            text: plain.clone(),
            entry,
            is_verbatim: true,
        };
        let chooses_words =
            |style: &Style| matches!(style, Style::Table(_) | Style::Words(_) | Style::Exact);
        let own_table = self.pack.table_of.get(&slot.property);
        if !slot.styles.iter().any(chooses_words)
            && !own_table.is_some_and(|&table| self.reword(&mut value, table))
        {
            let written = &self.ledger.facts[self.ledger.entries[entry].fact].value;
            value.text = spoken(self.pack, written, self.ledger.shape);
        }
        for style in &slot.styles {
            match style {
                Style::Table(table) => self.reword(&mut value, *table).then_some(())?,
                Style::Words(words) => (value.text, value.is_verbatim) = (words.into(), false),
                Style::Lower => {
                    value.text = rules::common_noun(&value.text).into_owned().into();
                    value.is_verbatim = false;
                }
                Style::The => value.text = wording::with_the(value.text),
                Style::Plural => value.text = plural(&value.text).into_owned().into(),
                Style::Article | Style::Or | Style::One | Style::Exact | Style::Again => {}
            }
        }
        value.is_verbatim &= !value.text.starts_with("the ") || plain.starts_with("the ");
        Some(value)
    }

    fn reword(&self, value: &mut Value<'a>, table: usize) -> bool {
        let Some(reworded) = self.pack.tables[table].reword(&value.text) else {
            return false;
        };
        value.text = reworded.text;
        value.is_verbatim &= !reworded.starts_with_own_words;
        true
    }
}

/// A name or value as it is said where no table of its own applies.
pub(super) fn spoken<'a>(pack: &'a Contents, written: &'a str, shape: Shape) -> Cow<'a, str> {
    let everywhere = pack.everywhere.map(|table| &pack.tables[table]);
    everywhere
        .and_then(|table| table.reword(&plain_value(written, shape)))
        .map_or_else(|| wording::value(written, shape), |reworded| reworded.text)
}

/// A fact's qualifiers, such as `22 matches, 3 goals`.
fn details(pack: &Contents, qualifiers: &[Qualifier], owner: (&Ledger, usize)) -> String {
    let as_fact = |detail: &Qualifier| Fact::new("", &detail.property, &detail.value);
    let record = Record {
        facts: qualifiers.iter().map(as_fact).collect(),
        ..Record::default()
    };
    let facts = &record.facts;
    let ledger = Ledger::new(&record, &pack.properties);
    let mut planner = Microplanner::new(pack, ledger, Some(facts.len()), 0);
    planner.owner = Some(owner);
    let mut phrases = Vec::new();
    for detail in &pack.details {
        if planner.attempt(detail, true) {
            phrases.push(Surface::phrase(pack, &planner.ledger, &planner.pieces));
            planner.pieces.clear();
        }
    }
    let entries = planner.ledger.entries.iter();
    let unsaid = entries.filter(|entry| entry.fate == Fate::Open && entry.repeats.is_none());
    phrases.extend(unsaid.map(|entry| {
        let property = property_words(&facts[entry.fact].property);
        format!("{property}: {}", entry.value)
    }));
    phrases.join(", ")
}
