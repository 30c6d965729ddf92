//! Dialogue acts, from `data/acts.txt`: a question stays a question.

use crate::english::Sections;
use crate::record::property_words;

const ACTS: Sections = Sections(include_str!("data/acts.txt"));

/// How the facts are put.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mood {
    #[default]
    Stated,
    /// `Does it serve tea?`
    Asked,
    /// `Should it serve tea?`: a question about what the hearer wants.
    Offered,
    /// `It should serve tea.`: what was looked for and not found.
    Wanted,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Act {
    pub mood: Mood,
    /// Whether a property's several values are alternatives.
    pub is_choice: bool,
    pub is_question: bool,
    /// A sentence to end with.
    pub closing: &'static str,
}

impl Act {
    #[cfg(feature = "neural")]
    pub fn of(record: &crate::record::Record) -> Self {
        let is_named = record.facts.iter().any(|fact| fact.names_subject());
        Self::read(record.act.as_deref(), is_named, !record.facts.is_empty())
    }

    /// Whether it only states its facts.
    #[cfg(feature = "neural")]
    pub fn is_plain(&self) -> bool {
        self.mood == Mood::Stated && self.closing.is_empty() && !self.is_question
    }

    pub fn read(act: Option<&str>, names_something: bool, has_facts: bool) -> Self {
        let Some(act) = act else {
            return Self::default();
        };
        let name = property_words(act.trim_start_matches('?')).replace('-', " ");
        let closing = |heading| {
            ACTS.definitions(heading)
                .find(|(known, _)| *known == name)
                .map(|(_, closing)| closing)
        };
        let is_listed = |heading| {
            ACTS.entries(heading)
                .any(|word| name.split(' ').any(|part| part == word))
        };
        let is_question = act.starts_with('?') || is_listed("questions");
        let (mood, closing) = match (
            closing("about something named"),
            closing("not found"),
            closing("alone"),
        ) {
            (Some(closing), ..) if names_something => (Mood::Stated, closing),
            (_, Some(closing), _) => (
                if names_something {
                    Mood::Stated
                } else {
                    Mood::Wanted
                },
                closing,
            ),
            (.., Some(closing)) => (Mood::Stated, closing),
            _ if is_question && !has_facts => (Mood::Stated, "What would you like?"),
            _ if is_question => (
                if names_something {
                    Mood::Asked
                } else {
                    Mood::Offered
                },
                "",
            ),
            _ => (Mood::Stated, ""),
        };
        Self {
            mood,
            is_choice: is_listed("choices"),
            is_question,
            closing,
        }
    }
}
