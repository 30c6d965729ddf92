//! Typed specifications of sentences, clauses and phrases.

use std::borrow::Cow;

use serde::Deserialize;

use super::Pronoun;

/// Words that are either compiled in or made at run time.
pub type Text = Cow<'static, str>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Tense {
    #[serde(alias = "past")]
    Past,
    #[default]
    #[serde(alias = "present")]
    Present,
    #[serde(alias = "future")]
    Future,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Form {
    #[default]
    #[serde(alias = "NORMAL", alias = "finite")]
    Finite,
    #[serde(alias = "imperative")]
    Imperative,
    #[serde(alias = "infinitive")]
    Infinitive,
    #[serde(alias = "gerund")]
    Gerund,
}

/// What a question asks about. Subject and object are the roles of the active clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Interrogative {
    YesNo,
    WhoSubject,
    WhoObject,
    WhoIndirectObject,
    WhatSubject,
    WhatObject,
    Why,
    Where,
    When,
    How,
    HowMany,
    HowPredicate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Degree {
    #[serde(alias = "comparative")]
    Comparative,
    #[serde(alias = "superlative")]
    Superlative,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Gender {
    #[serde(alias = "masculine")]
    Masculine,
    #[serde(alias = "feminine")]
    Feminine,
    #[default]
    #[serde(alias = "neuter")]
    Neuter,
    /// A person whose gender is not given: `who` and `they`.
    #[serde(alias = "common")]
    Common,
}

/// One clause, or several that are coordinated.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(expecting = "an object with a list of `clauses`")]
pub struct Sentence {
    #[serde(deserialize_with = "super::json::some_clauses")]
    pub clauses: Vec<Clause>,
    /// `and` if absent.
    pub conjunction: Option<Text>,
    /// Whether a comma comes before the conjunction.
    #[serde(default)]
    pub comma: bool,
    /// Whether what neighbouring clauses share is said only once.
    #[serde(default)]
    pub aggregate: bool,
}

impl From<Clause> for Sentence {
    fn from(clause: Clause) -> Self {
        Self {
            clauses: vec![clause],
            ..Self::default()
        }
    }
}

/// A verb with its arguments. In the passive they keep their active roles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clause {
    pub front_modifiers: Vec<Phrase>,
    pub subject: Option<Phrase>,
    /// In any form, and with its particle if it has one: `is`, `give up`.
    pub verb: Text,
    pub adverb: Option<Text>,
    pub indirect_object: Option<Phrase>,
    pub object: Option<Phrase>,
    pub complements: Vec<Phrase>,
    pub subclauses: Vec<Clause>,
    pub tense: Tense,
    pub form: Form,
    pub modal: Option<Text>,
    pub interrogative: Option<Interrogative>,
    pub negated: bool,
    pub passive: bool,
    pub perfect: bool,
    pub progressive: bool,
    /// The word that introduces this clause when it is embedded: `that` if absent, none if empty.
    pub complementiser: Option<Text>,
    /// The verb agrees with the subject, but the clause before has already said it.
    pub subject_elided: bool,
    /// The index of the fact that the words after the subject say.
    pub fact: Option<usize>,
}

impl Clause {
    pub fn new(verb: impl Into<Text>) -> Self {
        Self {
            verb: verb.into(),
            ..Self::default()
        }
    }

    /// The phrase that comes before the verb.
    pub(super) fn surface_subject(&self) -> Option<&Phrase> {
        if self.passive {
            self.object.as_ref().or(self.indirect_object.as_ref())
        } else {
            self.subject.as_ref()
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Phrase {
    /// Fixed words: third person singular, unless they are a personal pronoun.
    Text(Text),
    /// A user's value. It is never capitalised, inflected or taken for a pronoun.
    Value(Text),
    Noun(Box<NounPhrase>),
    /// It takes the case of its position.
    Pronoun(Pronoun),
    /// `mine`, `hers`.
    Possessive(Pronoun),
    /// `myself`, `herself`.
    Reflexive(Pronoun),
    Adjective(Box<AdjectivePhrase>),
    Preposition(Text, Box<Phrase>),
    /// The phrases, and the conjunction before the last.
    Coordination(Vec<Phrase>, Text),
    Clause(Box<Clause>),
    /// Phrases with spaces between them. The first decides agreement.
    Words(Vec<Phrase>),
    /// Phrases with only their own spaces between them.
    Joined(Vec<Phrase>),
    /// A phrase that says the fact with this index, and so gets a span.
    Fact(usize, Box<Phrase>),
}

impl Phrase {
    pub fn value(value: impl Into<Text>) -> Self {
        Self::Value(value.into())
    }

    /// `A`, `A and B`, `A, B and C`.
    pub fn list(items: Vec<Self>) -> Self {
        Self::Coordination(items, "and".into())
    }

    /// This phrase as the object of `preposition`.
    pub fn after(self, preposition: impl Into<Text>) -> Self {
        Self::Preposition(preposition.into(), Box::new(self))
    }

    /// This phrase, marked as saying a fact.
    pub fn saying(self, fact: usize) -> Self {
        Self::Fact(fact, Box::new(self))
    }

    /// The personal pronoun that this phrase is realised as, if it is one.
    pub(super) fn as_pronoun(&self) -> Option<Pronoun> {
        match self {
            Self::Text(text) => Pronoun::parse(text),
            Self::Pronoun(pronoun) => Some(*pronoun),
            Self::Noun(noun) if noun.pronominal => Some(Pronoun::of(noun.gender, noun.is_plural())),
            Self::Fact(_, phrase) => phrase.as_pronoun(),
            _ => None,
        }
    }
}

impl Default for Phrase {
    fn default() -> Self {
        Self::Text(Text::default())
    }
}

impl From<&'static str> for Phrase {
    fn from(text: &'static str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<NounPhrase> for Phrase {
    fn from(noun: NounPhrase) -> Self {
        Self::Noun(Box::new(noun))
    }
}

impl From<Clause> for Phrase {
    fn from(clause: Clause) -> Self {
        Self::Clause(Box::new(clause))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NounPhrase {
    /// Plain text is inflected; any other phrase stands as it is.
    pub noun: Phrase,
    /// `a` adapts to the next word. A count, such as `1.5` or `three`, decides the number.
    pub determiner: Option<Text>,
    pub possessor: Option<Phrase>,
    pub adjectives: Vec<Phrase>,
    pub post_modifiers: Vec<Phrase>,
    /// Set off by commas: `Aromi, a pub,`.
    pub appositive: Option<Phrase>,
    /// The noun fills its subject if it has none, and else its object.
    pub relative: Option<Clause>,
    /// The relative clause picks the thing out (`the pub that`) and so takes no commas.
    pub restrictive: bool,
    pub plural: bool,
    /// Replaced by a pronoun.
    pub pronominal: bool,
    pub gender: Gender,
}

impl NounPhrase {
    pub fn new(noun: impl Into<Phrase>) -> Self {
        Self {
            noun: noun.into(),
            ..Self::default()
        }
    }

    pub(super) fn is_plural(&self) -> bool {
        self.determiner
            .as_deref()
            .and_then(super::counts_many)
            .unwrap_or(self.plural)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AdjectivePhrase {
    pub adjective: Text,
    pub degree: Option<Degree>,
    pub adverb: Option<Text>,
}
