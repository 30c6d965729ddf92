//! Referring to a subject: by name, by surname or by pronoun.

use super::kind::Kind;
use super::name::needs_the;
use super::property::Sense;
use super::subject::{Known, Subject};
use super::vocabulary::surname;
use crate::english::{Gender, NounPhrase, Phrase, Pronoun};

/// In a long text the subject is named again after this many sentences.
const SENTENCES_PER_NAME: usize = 8;

/// How the subject in hand is referred to.
pub struct Reference<'a> {
    pub subject: &'a Subject<'a>,
    /// The fact that its next naming says.
    pub naming: Option<usize>,
    /// The brand or the opponent that is said as part of its name.
    pub companion: Option<&'a Known<'a>>,
    /// The fact that its next pronoun says.
    pub gender: Option<usize>,
    /// The sentences since it was last named; `None` if it must be named next.
    pub since_named: Option<usize>,
    /// A biography that gives no gender goes on with the surname.
    pub avoids_pronoun: bool,
}

impl Reference<'_> {
    fn wants_name(&self) -> bool {
        match self.since_named {
            None => {
                !self.subject.name.is_empty()
                    || self.subject.is_person() && self.subject.gender == Gender::Common
            }
            Some(_) if self.subject.name.is_empty() => false,
            Some(sentences) => {
                sentences >= SENTENCES_PER_NAME || self.avoids_pronoun && sentences > 0
            }
        }
    }

    pub fn name(&mut self) -> Phrase {
        let is_known = self.since_named.replace(0).is_some();
        let Subject {
            name,
            noun,
            is_numbered,
            kind,
            ..
        } = self.subject;
        if is_known
            && self.avoids_pronoun
            && let Some(surname) = surname(name)
        {
            return Phrase::value(surname.to_owned());
        }
        if name.is_empty() {
            return "this person".into();
        }
        let naming = self.naming.take();
        let saying = |words: &str, fact: Option<usize>| {
            let value = Phrase::value(words.to_owned());
            fact.into_iter().fold(value, Phrase::saying)
        };
        let value = saying(name, naming);
        if let Some(known) = self.companion {
            let other = saying(&known.value.text, naming.and(Some(known.index)));
            return Phrase::Words(match known.property.means(Sense::Brand) {
                true => vec![other, value],
                false => vec![value, "v".into(), other],
            });
        }
        match noun {
            Some(noun) if *is_numbered => Phrase::Words(vec![noun.clone().into(), value]),
            _ if !matches!(
                kind,
                Some(Kind::Person | Kind::Work | Kind::Product | Kind::Food)
            ) && needs_the(name) =>
            {
                Phrase::Words(vec!["the".into(), value])
            }
            _ => value,
        }
    }

    fn pronoun(&mut self) -> Phrase {
        self.since_named.get_or_insert(0);
        let pronoun = Phrase::Pronoun(Pronoun::of(self.subject.gender, false));
        match self.gender.take() {
            Some(fact) => pronoun.saying(fact),
            None => pronoun,
        }
    }

    pub fn phrase(&mut self) -> Phrase {
        if self.wants_name() {
            self.name()
        } else {
            self.pronoun()
        }
    }

    /// `its capital`, `the capital of Italy`, `Ann's employer`.
    pub fn owning(&mut self, noun: String, plural: bool) -> Phrase {
        let prefers_of = self.wants_name() && !self.subject.is_person() && !noun.contains(" of ");
        let owned = NounPhrase {
            plural,
            ..NounPhrase::new(Phrase::value(noun))
        };
        if prefers_of {
            NounPhrase {
                determiner: Some("the".into()),
                post_modifiers: vec![self.name().after("of")],
                ..owned
            }
            .into()
        } else {
            NounPhrase {
                possessor: Some(self.phrase()),
                ..owned
            }
            .into()
        }
    }
}
