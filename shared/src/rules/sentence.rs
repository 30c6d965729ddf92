//! Statements as specifications for the realiser.

use super::act::Mood;
use super::property::Role;
use super::reference::Reference;
use super::statement::Statement;
use super::subject::Subject;
use crate::english::{Clause, Interrogative, Phrase, Pronoun, Sentence, Tense};

pub fn sentence(mood: Mood, statements: Vec<Statement>, reference: &mut Reference) -> Sentence {
    let contrasts = matches!(&statements[..], [one, other] if one.polarity == Some(true) && other.polarity == Some(false));
    let comma = statements[0].role != Role::Attribute
        && statements
            .iter()
            .any(|statement| statement.role == Role::Attribute);
    let is_relative = statements[0].takes_relative
        && statements
            .get(1)
            .is_some_and(|next| next.role == Role::Predicate);
    let mut clauses: Vec<Clause> = Vec::with_capacity(statements.len());
    for mut statement in statements {
        let (subject, subject_elided) = match (statement.noun.take(), clauses.last()) {
            (Some((noun, is_plural)), _) => (reference.owning(noun, is_plural), false),
            (None, Some(before)) => (
                before
                    .subject
                    .as_ref()
                    .map(agreeing_like)
                    .unwrap_or_default(),
                true,
            ),
            (None, None)
                if statement.role == Role::Class
                    && reference.subject.name.is_empty()
                    && reference.since_named.is_none()
                    && mood == Mood::Stated =>
            {
                reference.since_named = Some(0);
                ("this".into(), false)
            }
            (None, None) => (reference.phrase(), false),
        };
        clauses.push(Clause {
            subject: Some(subject),
            subject_elided,
            ..clause(mood, statement, reference.subject)
        });
    }
    if is_relative {
        let pronoun = if reference.subject.is_person() {
            "who"
        } else {
            "that"
        };
        for (clause, link) in clauses.split_off(1).into_iter().zip([pronoun, "and"]) {
            clauses[0].complements.push(
                Clause {
                    complementiser: Some(link.into()),
                    subject: None,
                    ..clause
                }
                .into(),
            );
        }
    }
    Sentence {
        clauses,
        conjunction: contrasts.then_some("but".into()),
        comma,
        aggregate: false,
    }
}

/// A statement as a clause that still lacks its subject.
pub fn clause(mood: Mood, mut statement: Statement, subject: &Subject) -> Clause {
    let frame = statement.frame;
    let is_own_verb = statement.role == Role::Predicate;
    let is_wish = matches!(mood, Mood::Offered | Mood::Wanted);
    let modal = frame.modal.clone().filter(|_| is_own_verb);
    if statement.role == Role::Verbatim {
        statement.complements = vec![Phrase::Joined(
            ["described thus: ".into()]
                .into_iter()
                .chain(statement.complements)
                .collect(),
        )];
    }
    let is_past = is_own_verb && frame.tense == Tense::Past
        || subject.is_dead && !frame.timeless && modal.is_none();
    Clause {
        tense: if is_past { Tense::Past } else { Tense::Present },
        modal: modal.map(Into::into).or(is_wish.then_some("should".into())),
        perfect: is_own_verb && frame.perfect && !is_past,
        negated: statement.negated,
        adverb: statement
            .also
            .then_some("also")
            .or(statement.adverb)
            .or(frame.adverb)
            .map(Into::into),
        interrogative: matches!(mood, Mood::Asked | Mood::Offered).then_some(Interrogative::YesNo),
        complements: if statement.complements.len() > 1 {
            vec![Phrase::list(statement.complements)]
        } else {
            statement.complements
        },
        fact: statement.fact,
        front_modifiers: statement.front,
        ..Clause::new(statement.verb.to_owned())
    }
}

/// A cheap stand-in for an elided subject, which only has to agree as it does.
fn agreeing_like(subject: &Phrase) -> Phrase {
    Phrase::Pronoun(if *subject == Phrase::Pronoun(Pronoun::They) {
        Pronoun::They
    } else {
        Pronoun::It
    })
}
