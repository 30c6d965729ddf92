//! Parsing a text into the templates' clauses.
//!
//! ```text
//! text      = (opening 1 | opening 2) ("It" clauses)*
//! opening 1 = NAME "is a" kind ["which serves" FOOD] [PRICE] "."
//! opening 2 = "The" kind NAME clauses
//! kind      = ["family-friendly"] EATTYPE
//! clauses   = clause ("and" clause)* "."
//! clause    = "serves" FOOD [PRICE] | "is" PRICE | "has" RATING | "is located" place
//!           | "is not family friendly"
//! place     = AREA [", near" NEAR] | "near" NEAR
//! ```
//!
//! This is wider than either template, so a text can be sound English and still follow neither.

use super::{Template, wordings};
use crate::record::Record;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Follows(Template),
    /// The opening of one template, and the rest as only the other has it.
    Mixture,
    Neither,
}

/// What a text is, as an answer to one record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    /// By its form alone, whatever values it has.
    pub class: Class,
    /// Whether it parses, and says each fact once and nothing else.
    pub is_correct: bool,
}

impl Reading {
    pub fn of(record: &Record, text: &str) -> Self {
        let mut facts: Vec<_> = (record.facts.iter())
            .map(|fact| (fact.property.as_str(), fact.value.as_str()))
            .collect();
        let mut parser = Parser {
            record,
            rest: &text.trim().to_lowercase(),
            said: Vec::new(),
        };
        let class = parser.text();
        facts.sort_unstable();
        parser.said.sort_unstable();
        Self {
            class: class.unwrap_or(Class::Neither),
            is_correct: class.is_some() && parser.said == facts,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Clause {
    /// The food, the price or both.
    Menu,
    Rating,
    Place,
    NotForFamilies,
}

impl Template {
    /// Whether these are the sentences that it has after its opening.
    fn goes_on_with(self, sentences: &[Vec<Clause>]) -> bool {
        use Clause::{NotForFamilies, Place, Rating};
        let mut sentences: Vec<_> = sentences.iter().map(Vec::as_slice).collect();
        sentences.pop_if(|last| *last == [NotForFamilies]);
        match sentences[..] {
            [] | [[Rating | Place]] => true,
            [[Rating, Place]] => self == Self::One,
            [[Place], [Rating]] => self == Self::Two,
            _ => false,
        }
    }
}

struct Parser<'a> {
    record: &'a Record,
    /// In lower case.
    rest: &'a str,
    /// Properties and values.
    said: Vec<(&'a str, &'a str)>,
}

impl Parser<'_> {
    fn text(&mut self) -> Option<Class> {
        let mut sentences = Vec::new();
        let (opening, other) = if self.attempt(Self::first_opening).is_some() {
            (Template::One, Template::Two)
        } else {
            self.words("the ")?;
            self.kind()?;
            self.name(" ", "name")?;
            // With no food or price, the opening takes in the next sentence.
            sentences.extend(Some(self.clauses()?).filter(|first| first != &[Clause::Menu]));
            (Template::Two, Template::One)
        };
        while !self.rest.is_empty() {
            self.words(" it")?;
            sentences.push(self.clauses()?);
        }
        Some(if opening.goes_on_with(&sentences) {
            Class::Follows(opening)
        } else if other.goes_on_with(&sentences) {
            Class::Mixture
        } else {
            Class::Neither
        })
    }

    fn first_opening(&mut self) -> Option<()> {
        self.name("", "name")?;
        self.words(" is a ")?;
        self.kind()?;
        self.value(" which serves ", "food");
        self.value(" ", "priceRange");
        self.words(".")
    }

    fn kind(&mut self) -> Option<()> {
        self.attempt(|parser| {
            parser.value("", "familyFriendly").filter(|&v| v == "yes")?;
            parser.words(" ")
        });
        self.value("", "eatType").map(drop)
    }

    fn clauses(&mut self) -> Option<Vec<Clause>> {
        let mut clauses = vec![self.clause()?];
        while self.words(" and").is_some() {
            clauses.push(self.clause()?);
        }
        self.words(".").map(|()| clauses)
    }

    fn clause(&mut self) -> Option<Clause> {
        if self.value(" serves ", "food").is_some() {
            self.value(" ", "priceRange");
            Some(Clause::Menu)
        } else if self.value(" is ", "priceRange").is_some() {
            Some(Clause::Menu)
        } else if self.value(" has ", "customer rating").is_some() {
            Some(Clause::Rating)
        } else if self.value(" is located ", "area").is_some() {
            self.name(", near ", "near");
            Some(Clause::Place)
        } else if self.name(" is located near ", "near").is_some() {
            Some(Clause::Place)
        } else {
            let value = self.value(" is ", "familyFriendly")?;
            (value == "no").then_some(Clause::NotForFamilies)
        }
    }

    fn words(&mut self, words: &str) -> Option<()> {
        self.rest = self.rest.strip_prefix(words)?;
        Some(())
    }

    /// Reads `lead` and then any value of a property, or nothing at all.
    fn value(&mut self, lead: &str, property: &'static str) -> Option<&'static str> {
        let rest = self.rest.strip_prefix(lead)?;
        let (value, words) = wordings(property).find(|(_, words)| rest.starts_with(words))?;
        self.rest = &rest[words.len()..];
        self.said.push((property, value));
        Some(value)
    }

    /// The same for a copied value. Where the record has none, a model leaves its placeholder.
    fn name(&mut self, lead: &str, property: &'static str) -> Option<()> {
        let fact = self.record.facts.iter().find(|f| f.property == property);
        let value = fact.map_or(property, |fact| &fact.value);
        self.words(&format!("{lead}{}", value.to_lowercase()))?;
        self.said.push((property, value));
        Some(())
    }

    /// Reads nothing unless all of `parse` succeeds.
    fn attempt(&mut self, parse: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let (rest, said) = (self.rest, self.said.len());
        let parsed = parse(self);
        if parsed.is_none() {
            self.rest = rest;
            self.said.truncate(said);
        }
        parsed
    }
}
