//! What kind of thing a subject is.

use super::name::without_disambiguation;
use super::vocabulary::{Class, Classes, first_word, is, last_word, surname};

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

pub const KINDS: [(&str, Class, Kind); 9] = [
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
    pub fn of_name(title: &str) -> Option<Self> {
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

    pub fn of_noun(noun: &str) -> Option<Self> {
        let classes = Classes::of(last_word(noun));
        KINDS
            .iter()
            .find(|(_, class, _)| classes.has(*class))
            .map(|&(.., kind)| kind)
    }
}
