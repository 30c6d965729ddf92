//! The things that a record is about: what they are, what to call them, and their facts.

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::kind::{KINDS, Kind};
use super::page_title::shorten_page_titles;
use super::property::{Guard, Property, Role, Sense, Slot};
use super::value::{Form, Value};
use super::vocabulary::{Class, Classes, is, last_word};
use crate::english::{Date, Gender};
use crate::record::{Fact, Record, Shape, plain_value};

/// A fact, with its property and value understood.
pub struct Known<'a> {
    pub index: usize,
    pub fact: &'a Fact,
    pub property: Rc<Property>,
    pub value: Value<'a>,
    /// The subject that the value is.
    pub link: Option<usize>,
}

#[derive(Default)]
pub struct Subject<'a> {
    /// Empty if the record gives none.
    pub name: Cow<'a, str>,
    /// What the column of names calls it: `product`, `order`.
    pub noun: Option<String>,
    /// Whether the name is a code that needs the noun before it: `order 1001`.
    pub is_numbered: bool,
    pub kind: Option<Kind>,
    pub gender: Gender,
    pub is_dead: bool,
    pub is_biography: bool,
    /// Whether it is a place, or has an address.
    pub is_sited: bool,
    /// Whether its values are page titles, which may end in a disambiguation.
    pub has_page_titles: bool,
    /// The facts that only give its name.
    pub naming: Vec<usize>,
    pub facts: Vec<Known<'a>>,
    /// The fact that completes its name: a model's brand, or a home team's opponent.
    pub companion: Option<usize>,
    /// Whether another subject's fact has it as its value.
    pub is_linked: bool,
    votes: [u32; KINDS.len()],
}

/// The gender that a fact gives its subject. It is never guessed from a name.
pub fn gender_given_by(fact: &Fact) -> Option<Gender> {
    gender(
        &Property::named(&fact.property),
        Classes::of(fact.value.trim_matches(['"', ' '])),
    )
}

/// Whether a fact shows that its subject has died or has ceased to exist.
pub fn tells_of_death(fact: &Fact) -> bool {
    let property = Property::named(&fact.property);
    is_ending(
        &property,
        &Value::read(&fact.value, Shape::Triples, &property),
    )
}

pub(super) fn gender(property: &Property, value: Classes) -> Option<Gender> {
    let genders = [
        (Class::Male, Gender::Masculine),
        (Class::Female, Gender::Feminine),
    ];
    let tells = property.means(Sense::Gender) || property.means(Sense::Pronouns);
    genders
        .into_iter()
        .find(|&(class, _)| tells && value.has(class))
        .map(|(_, gender)| gender)
}

pub(super) fn is_ending(property: &Property, value: &Value) -> bool {
    match (property.entry.sense, value.form) {
        _ if value.hedge.adverb.is_some() => false,
        (Some(Sense::Ended), Form::Empty | Form::Nothing | Form::Flag(false)) => false,
        (Some(Sense::Ended), _) | (Some(Sense::Alive), Form::Flag(false)) => true,
        (Some(Sense::Status), _) => ["dead", "deceased", "defunct"]
            .iter()
            .any(|word| value.text.eq_ignore_ascii_case(word)),
        _ => false,
    }
}

/// The record's subjects, in the order in which they first appear.
pub fn subjects(record: &Record) -> Vec<Subject<'_>> {
    let mut subjects: Vec<Subject> = Vec::with_capacity(1);
    let mut by_name = FxHashMap::default();
    for (index, fact) in record.facts.iter().enumerate() {
        let at = *by_name
            .entry(fact.subject.as_str())
            .or_insert(subjects.len());
        if at == subjects.len() {
            let facts = Vec::with_capacity(if at == 0 { record.facts.len() } else { 0 });
            subjects.push(Subject {
                name: plain_value(&fact.subject, record.shape),
                facts,
                ..Subject::default()
            });
        }
        subjects[at].take_in(index, fact, record.shape);
    }
    for at in 0..subjects.len() {
        for position in 0..subjects[at].facts.len() * usize::from(subjects.len() > 1) {
            let known = &mut subjects[at].facts[position];
            known.link = by_name
                .get(known.fact.value.as_str())
                .copied()
                .filter(|&link| link != at && !known.fact.value.is_empty());
            if let (Some(link), kind) = (known.link, known.property.entry.value) {
                subjects[link].is_linked = true;
                subjects[link].vote(kind, 3);
            }
        }
    }
    subjects
        .iter_mut()
        .for_each(|subject| subject.settle(record.shape));
    shorten_page_titles(&mut subjects, record.shape);
    subjects
}

impl<'a> Subject<'a> {
    pub fn is_person(&self) -> bool {
        self.kind == Some(Kind::Person)
    }

    fn vote(&mut self, kind: Option<Kind>, weight: u8) {
        if let Some(kind) = kind {
            self.votes[kind as usize] += u32::from(weight);
        }
    }

    fn take_in(&mut self, index: usize, fact: &'a Fact, shape: Shape) {
        let property = Property::named(&fact.property);
        let is_name = property.noun.ends_with("name") || property.means(Sense::PageTitle);
        // In a row, a later cell may equal the name by chance: Luxembourg's capital is Luxembourg.
        let names = fact.names_subject()
            && fact.qualifiers.is_empty()
            && (is_name || shape == Shape::Attributes && self.naming.is_empty());
        if names {
            self.has_page_titles |= property.means(Sense::PageTitle);
            self.naming.push(index);
            if !property.means(Sense::PageTitle) && self.noun.is_none() {
                self.take_noun(&property);
            }
        } else {
            let value = Value::read(&fact.value, shape, &property);
            self.facts.push(Known {
                index,
                fact,
                property,
                value,
                link: None,
            });
        }
    }

    /// Learns from the column of names: `product_name`, `Company`, `order_id`.
    fn take_noun(&mut self, property: &Property) {
        let last = last_word(&property.noun);
        let is_identifier = is(last, Class::Identifier);
        let noun = if is_identifier || matches!(last, "name" | "title") {
            property.noun[..property.noun.len() - last.len()].trim_end()
        } else {
            &property.noun
        };
        if let Some(date) = Date::parse(&self.name).filter(|_| !is_identifier) {
            self.name = date.to_string().into();
            return;
        }
        let kind = Kind::of_noun(noun);
        self.vote(kind, 12);
        self.is_numbered = is_identifier
            || !noun.is_empty()
                && !self.name.contains(char::is_alphabetic)
                && kind != Some(Kind::Work);
        if self.is_numbered || kind.is_some() {
            self.noun = Some(match noun {
                "" if matches!(last, "ID" | "number" | "key") => "record".to_owned(),
                "" => last.to_owned(),
                noun => noun.to_owned(),
            });
        }
    }

    /// A row that is named by its home team is about the match, and a model goes by its brand too.
    fn find_companion(&mut self) {
        let sense = match self.noun.as_deref() {
            Some("model") => Sense::Brand,
            Some("home team" | "home club" | "home side") => Sense::Opponent,
            _ => return,
        };
        let is_plain =
            |known: &&Known| known.value.form == Form::Text && known.fact.qualifiers.is_empty();
        let mut found = self.facts.iter().filter(|k| k.property.means(sense));
        let known = found.next().filter(is_plain);
        let Some(known) = known.filter(|_| found.next().is_none()) else {
            return;
        };
        if sense == Sense::Brand && self.name.contains(&*known.value.text) {
            return;
        }
        (self.companion, self.noun) = (Some(known.index), None);
        if sense == Sense::Opponent {
            self.vote(Some(Kind::Event), u8::MAX);
            self.is_dead |= self.facts.iter().any(|k| k.property.means(Sense::Result));
        }
    }

    /// Decides what the subject is, once all its facts are in.
    fn settle(&mut self, shape: Shape) {
        let mut facts = std::mem::take(&mut self.facts);
        for known in &mut facts {
            // In a table of products, `product_price` is the price.
            let own = self.noun.as_ref().and_then(|noun| {
                known
                    .property
                    .words
                    .strip_prefix(noun.as_str())?
                    .strip_prefix(' ')
            });
            if let Some(own) = own
                .filter(|_| known.property.entry.is_by_default())
                .map(Property::named)
                .filter(|own| !own.entry.is_by_default())
            {
                known.value = Value::read(&known.fact.value, shape, &own);
                known.property = own;
            }
            let Known {
                property, value, ..
            } = known;
            if let Some((kind, weight)) = property.entry.subject {
                self.vote(Some(kind), weight);
            }
            if property
                .frames
                .iter()
                .any(|frame| frame.role == Role::Class)
            {
                self.vote(Kind::of_noun(&value.text), 6);
            }
            self.gender = gender(property, value.classes).unwrap_or(self.gender);
            self.is_sited |= property
                .frames
                .iter()
                .any(|frame| frame.slot == Slot::Place && frame.guards == [Guard::Text]);
            self.is_dead |= is_ending(property, value);
        }
        // Pronouns that are given count for more than a gender.
        if let Some(known) = facts.iter().find(|k| k.property.means(Sense::Pronouns)) {
            self.gender = gender(&known.property, known.value.classes).unwrap_or_default();
        }
        self.facts = facts;
        self.find_companion();
        self.vote(Kind::of_name(&self.name), 2);
        // One weak clue is not enough.
        let best = KINDS
            .iter()
            .rev()
            .map(|&(.., kind)| kind)
            .max_by_key(|&kind| self.votes[kind as usize]);
        self.kind = best.filter(|&kind| self.votes[kind as usize] > 1);
        self.is_sited |= matches!(self.kind, Some(Kind::Place | Kind::Organisation));
        let is_of_a_life = |known: &Known| {
            matches!(
                known.property.entry.sense,
                Some(Sense::Biography | Sense::Ended)
            )
        };
        self.is_biography = self.is_person() && self.facts.iter().any(is_of_a_life);
        self.gender = match (self.kind, self.gender) {
            (Some(Kind::Person), Gender::Neuter) => Gender::Common,
            (Some(Kind::Person | Kind::Animal), gender) => gender,
            _ => Gender::Neuter,
        };
    }
}
