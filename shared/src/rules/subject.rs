//! The things that a record is about: what they are, what to call them, and their facts.

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::property::{Guard, Property, Role, Sense, Slot};
use super::value::{Form, Value, without_disambiguation};
use super::vocabulary::{Class, Classes, first_word, is, last_word, surname};
use crate::english::{Date, Gender};
use crate::record::{Fact, Record, Shape, plain_value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Person,
    Animal,
    Place,
    Organisation,
    Work,
    Food,
    Product,
    Event,
    /// A job, an order or another thing that exists on paper.
    Matter,
}

const KINDS: [(&str, Class, Kind); 9] = [
    ("person", Class::Person, Kind::Person),
    ("animal", Class::Animal, Kind::Animal),
    ("place", Class::Place, Kind::Place),
    ("organisation", Class::Organisation, Kind::Organisation),
    ("work", Class::Work, Kind::Work),
    ("food", Class::Food, Kind::Food),
    ("product", Class::Thing, Kind::Product),
    ("event", Class::Event, Kind::Event),
    ("matter", Class::Matter, Kind::Matter),
];

impl Kind {
    pub fn parse(name: &str) -> Option<Self> {
        KINDS
            .iter()
            .find(|(known, ..)| *known == name)
            .map(|&(.., kind)| kind)
    }

    /// By its words: `Ann Lee`, `Lake Orta`, `Leeds Rowing Club`, `Dune (novel)`, `Attica, Indiana`.
    fn of_name(title: &str) -> Option<Self> {
        let name = without_disambiguation(title);
        let shows_in_name =
            |kind: &Self| matches!(kind, Self::Place | Self::Organisation | Self::Food);
        let has_particle = name
            .split(' ')
            .any(|word| matches!(word, "van" | "von" | "de" | "da" | "di" | "del"));
        if name.len() < title.len()
            && let Some(kind) = Self::of_noun(title[name.len()..].trim_matches([' ', '(', ')']))
        {
            Some(kind)
        } else if surname(name).is_some()
            || is(name, Class::GivenName)
            || has_particle && is(first_word(name), Class::GivenName)
        {
            Some(Self::Person)
        } else if is(name, Class::Country)
            || is(name.rsplit(", ").next().unwrap_or(name), Class::Country)
        {
            Some(Self::Place)
        } else {
            let by_word = |word| Self::of_noun(word).filter(shows_in_name);
            by_word(name)
                .or_else(|| by_word(first_word(name)))
                .filter(|_| name.contains(' '))
        }
    }

    fn of_noun(noun: &str) -> Option<Self> {
        let classes = Classes::of(last_word(noun));
        KINDS
            .iter()
            .find(|(_, class, _)| classes.has(*class))
            .map(|&(.., kind)| kind)
    }
}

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
    genders
        .into_iter()
        .find(|&(class, _)| property.means(Sense::Gender) && value.has(class))
        .map(|(_, gender)| gender)
}

pub(super) fn is_ending(property: &Property, value: &Value) -> bool {
    match (property.entry.sense, value.form) {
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
        if let Some(date) = Date::parse(&self.name) {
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
        self.facts = facts;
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

/// Drops `(golfer)` from page titles, unless two things in the record would then have one name.
fn shorten_page_titles(subjects: &mut [Subject], shape: Shape) {
    let is_title = |written: &str| {
        shape == Shape::Triples && written.contains("_(") && !written.starts_with('"')
    };
    let mut titles: Vec<&mut Cow<str>> = Vec::new();
    let mut others: Vec<&str> = Vec::new();
    for subject in subjects {
        let is_page = subject.is_biography
            || subject.has_page_titles
            || subject
                .facts
                .first()
                .is_some_and(|known| is_title(&known.fact.subject));
        let values = subject
            .facts
            .iter_mut()
            .filter(|known| known.value.form == Form::Text);
        let values = values.map(|known| {
            (
                subject.has_page_titles || is_title(&known.fact.value),
                &mut known.value.text,
            )
        });
        for (is_page, text) in values.chain([(is_page, &mut subject.name)]) {
            if is_page && text.ends_with(')') {
                titles.push(text);
            } else if shape == Shape::Triples {
                others.push(text);
            }
        }
    }
    if titles.is_empty() {
        return;
    }
    let mut meanings: FxHashMap<&str, Option<&str>> = FxHashMap::default();
    for title in titles.iter().map(|title| &***title).chain(others) {
        let meaning = meanings
            .entry(without_disambiguation(title))
            .or_insert(Some(title));
        *meaning = meaning.filter(|meaning| *meaning == title);
    }
    let short_lengths: Vec<_> = (titles.iter())
        .map(|title| without_disambiguation(title))
        .map(|short| meanings[short].map(|_| short.len()))
        .collect();
    for (title, length) in titles.into_iter().zip(short_lengths) {
        if let Some(length) = length {
            title.to_mut().truncate(length);
        }
    }
}
