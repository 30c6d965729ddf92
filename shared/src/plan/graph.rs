//! A record as entities, and facts that link them.

use rustc_hash::FxHashMap;

use crate::check::{property_key, value_key};
use crate::english::Gender;
use crate::record::{Fact, Record, Shape};
use crate::rules::gender_given_by;
use crate::text::mention::Words;

pub struct Graph<'a> {
    pub record: &'a Record,
    pub entities: Vec<Entity<'a>>,
    /// One for each fact.
    pub links: Vec<Link>,
}

pub struct Entity<'a> {
    pub value: &'a str,
    /// The first fact that has it as its value.
    pub fact: Option<usize>,
    pub is_subject: bool,
}

pub struct Link {
    pub subject: Option<usize>,
    pub object: usize,
    /// The same for `eatType` and `Eat type`.
    pub property: String,
    /// `property=value`, the same for `Yes` and `true`.
    pub pair: String,
}

pub fn given_gender(fact: &Fact) -> Option<Gender> {
    // Reading a property's name is slow, and few values are short enough to be a gender.
    (fact.value.len() <= "\"masculine\"".len()).then(|| gender_given_by(fact))?
}

impl<'a> Graph<'a> {
    /// In a table, two facts with one value are two entities: 2 bedrooms and 2 bathrooms.
    pub fn of(record: &'a Record) -> Self {
        let mut entities: Vec<Entity> = Vec::new();
        let mut named: FxHashMap<&str, usize> = FxHashMap::default();
        let mut entity = |value: &'a str, is_shared: bool| {
            let next = entities.len();
            let index = match is_shared {
                true => *named.entry(value).or_insert(next),
                false => next,
            };
            if index == next {
                entities.push(Entity {
                    value,
                    fact: None,
                    is_subject: false,
                });
            }
            index
        };
        let links: Vec<_> = (record.facts.iter())
            .map(|fact| {
                let property = property_key(&fact.property);
                let value = value_key(&Words::new(&fact.value)).replace(char::is_whitespace, "_");
                let is_shared = record.shape == Shape::Triples || fact.names_subject();
                Link {
                    subject: (!fact.subject.is_empty()).then(|| entity(&fact.subject, true)),
                    object: entity(&fact.value, is_shared),
                    pair: format!("{property}={value}"),
                    property,
                }
            })
            .collect();
        for (fact, link) in links.iter().enumerate() {
            entities[link.object].fact.get_or_insert(fact);
            if let Some(subject) = link.subject {
                entities[subject].is_subject = true;
            }
        }
        Self {
            record,
            entities,
            links,
        }
    }

    pub fn is_table(&self) -> bool {
        self.record.shape == Shape::Attributes
    }

    pub fn facts_about(&self, entity: usize) -> impl Iterator<Item = &'a Fact> {
        let facts = self.record.facts.iter().zip(&self.links);
        facts
            .filter(move |(_, link)| link.subject == Some(entity))
            .map(|(fact, _)| fact)
    }

    pub fn gender(&self, entity: usize) -> Option<Gender> {
        self.facts_about(entity).find_map(given_gender)
    }

    /// The subject that a fact brings into a text. A table's name is a fact of its own.
    pub fn introduced_subject(&self, fact: usize) -> Option<usize> {
        let is_unnamed =
            |&subject: &usize| !self.is_table() || self.entities[subject].fact.is_none();
        self.links[fact].subject.filter(is_unnamed)
    }
}
