//! Personal pronouns, and what a verb agrees with.

use crate::english::Gender;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Person {
    First,
    Second,
    #[default]
    Third,
}

/// The person and number of a subject.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Agreement {
    pub person: Person,
    pub plural: bool,
}

impl Agreement {
    pub const fn third(plural: bool) -> Self {
        Self {
            person: Person::Third,
            plural,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    /// `she`
    Subject,
    /// `her`
    Object,
    /// `her` before a noun
    Determiner,
    /// `hers`
    Possessive,
    /// `herself`
    Reflexive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pronoun {
    I,
    You,
    He,
    She,
    It,
    We,
    They,
}

const FORMS: [(Pronoun, [&str; 5]); 7] = [
    (Pronoun::I, ["I", "me", "my", "mine", "myself"]),
    (Pronoun::You, ["you", "you", "your", "yours", "yourself"]),
    (Pronoun::He, ["he", "him", "his", "his", "himself"]),
    (Pronoun::She, ["she", "her", "her", "hers", "herself"]),
    (Pronoun::It, ["it", "it", "its", "its", "itself"]),
    (Pronoun::We, ["we", "us", "our", "ours", "ourselves"]),
    (
        Pronoun::They,
        ["they", "them", "their", "theirs", "themselves"],
    ),
];

impl Pronoun {
    /// The third-person pronoun.
    pub fn of(gender: Gender, plural: bool) -> Self {
        match (gender, plural) {
            (Gender::Common, _) | (_, true) => Self::They,
            (Gender::Masculine, _) => Self::He,
            (Gender::Feminine, _) => Self::She,
            (Gender::Neuter, _) => Self::It,
        }
    }

    /// Reads a subject or object form. `US` and `IT` are no pronouns.
    pub fn parse(word: &str) -> Option<Self> {
        if word.len() > 4 {
            return None;
        }
        Self::parse_as(word, Case::Subject).or_else(|| Self::parse_as(word, Case::Object))
    }

    pub(crate) fn parse_as(word: &str, case: Case) -> Option<Self> {
        let is_form = |form: &str| form.eq_ignore_ascii_case(word) && form[1..] == word[1..];
        FORMS
            .iter()
            .find(|(_, forms)| is_form(forms[case as usize]))
            .map(|&(pronoun, _)| pronoun)
    }

    pub fn form(self, case: Case) -> &'static str {
        FORMS[self as usize].1[case as usize]
    }

    pub fn agreement(self) -> Agreement {
        let person = match self {
            Self::I | Self::We => Person::First,
            Self::You => Person::Second,
            _ => Person::Third,
        };
        Agreement {
            person,
            plural: matches!(self, Self::We | Self::They),
        }
    }
}
