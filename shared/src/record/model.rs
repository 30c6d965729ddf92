//! The one record type behind every command and the page.

use serde::{Deserialize, Serialize};

/// A detail of one fact, such as the number of goals scored for a club.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Qualifier {
    pub property: String,
    pub value: String,
}

/// One statement, with its parts as the source wrote them.
///
/// A property with several values is several facts.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fact {
    /// Empty where the record does not name what it is about.
    pub subject: String,
    pub property: String,
    pub value: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub qualifiers: Vec<Qualifier>,
}

impl Fact {
    pub fn new(
        subject: impl Into<String>,
        property: impl Into<String>,
        value: impl Into<String>,
    ) -> Self {
        Self {
            subject: subject.into(),
            property: property.into(),
            value: value.into(),
            qualifiers: Vec::new(),
        }
    }

    /// Whether this fact only gives the subject's name, as `name[Aromi]` does.
    pub fn names_subject(&self) -> bool {
        !self.subject.is_empty() && self.value == self.subject
    }
}

/// How a record's facts hang together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// Properties of one subject. Its name, if it has one, is itself a fact. Values are plain text.
    #[default]
    Attributes,
    /// A graph of entities written as in WebNLG: `Lake_Orta`, `"a quoted literal"`, `143 (metres)`.
    Triples,
}

/// The facts that one text should say, with any texts that people wrote for them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub facts: Vec<Fact>,
    pub references: Vec<String>,
    pub shape: Shape,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    /// The dialogue act, such as `inform` or `request`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub act: Option<String>,
    /// The source row or line where the record starts, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<usize>,
}

impl Record {
    /// Properties of one subject, which a property called `name` names.
    pub fn from_attributes<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let pairs: Vec<_> = pairs.into_iter().collect();
        let subject = pairs
            .iter()
            .find(|(property, _)| property.eq_ignore_ascii_case("name"))
            .map_or("", |&(_, name)| name);
        let facts = pairs
            .iter()
            .map(|&(property, value)| Fact::new(subject, property, value))
            .collect();
        Self {
            facts,
            ..Self::default()
        }
    }

    /// A graph of `(subject, property, object)` triples.
    pub fn from_triples<'a>(
        triples: impl IntoIterator<Item = (&'a str, &'a str, &'a str)>,
    ) -> Self {
        let facts = triples
            .into_iter()
            .map(|(subject, property, value)| Fact::new(subject, property, value))
            .collect();
        Self {
            facts,
            shape: Shape::Triples,
            ..Self::default()
        }
    }

    /// The seed of this record's random choices.
    ///
    /// It depends on `seed` and the facts alone, so adding a row changes no other row's text.
    /// FNV-1a is spelt out because the value must be the same on every platform and release.
    pub fn seed(&self, seed: u64) -> u64 {
        self.facts
            .iter()
            .flat_map(|fact| [&fact.subject, &fact.property, &fact.value])
            .flat_map(|part| part.bytes().chain([0xff]))
            .chain(seed.to_le_bytes())
            .fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
                (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
            })
    }
}
