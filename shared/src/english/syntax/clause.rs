//! The order of a clause: statements, questions, passives and embedded clauses.

use super::phrase::{self, agreement};
use super::verb_group::VerbGroup;
use crate::english::morphology::is_separable;
use crate::english::{
    Agreement, Case, Clause, Form, Interrogative, NounPhrase, Phrase, Writer, counts_many,
    is_plural,
};

/// Where a clause stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    Main,
    Embedded,
    /// After a relative pronoun, which stands for a noun of this number.
    Relative(Agreement),
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Subject,
    Object,
    IndirectObject,
}

/// The question word, and the phrase that it replaces.
fn question(interrogative: Interrogative) -> (&'static str, Option<Role>) {
    match interrogative {
        Interrogative::YesNo => ("", None),
        Interrogative::WhoSubject => ("who", Some(Role::Subject)),
        Interrogative::WhoObject => ("who", Some(Role::Object)),
        Interrogative::WhoIndirectObject => ("who", Some(Role::IndirectObject)),
        Interrogative::WhatSubject => ("what", Some(Role::Subject)),
        Interrogative::WhatObject => ("what", Some(Role::Object)),
        Interrogative::Why => ("why", None),
        Interrogative::Where => ("where", None),
        Interrogative::When => ("when", None),
        Interrogative::How => ("how", None),
        Interrogative::HowMany => ("how many", Some(Role::Subject)),
        Interrogative::HowPredicate => ("how", Some(Role::Object)),
    }
}

pub fn write_clause(writer: &mut Writer, clause: &Clause, setting: Setting) {
    let lexicon = writer.lexicon();
    let verb = clause.verb.trim();
    let (head, particle) = verb.split_once(' ').unwrap_or((verb, ""));
    let base = lexicon.base_of(head);
    let (question_word, asked) = clause.interrogative.map_or(("", None), question);
    let surface_role = match (clause.passive, &clause.object, &clause.indirect_object) {
        (false, ..) => Role::Subject,
        (true, None, Some(_)) if asked != Some(Role::Object) => Role::IndirectObject,
        (true, ..) => Role::Object,
    };
    let asks_subject = asked == Some(surface_role);
    let is_inverted = clause.interrogative.is_some()
        && setting == Setting::Main
        && !asks_subject
        && clause.form == Form::Finite;

    if setting == Setting::Embedded {
        writer.words(
            match (
                clause.complementiser.as_deref(),
                clause.interrogative,
                clause.form,
            ) {
                (Some("that"), _, Form::Infinitive) => "",
                (Some(word), ..) => word,
                (None, Some(Interrogative::YesNo), _) => "whether",
                (None, None, Form::Finite) => "that",
                (None, ..) => "",
            },
        );
    }
    for modifier in &clause.front_modifiers {
        phrase::write_spaced(writer, modifier, Case::Object);
    }
    writer.words(question_word);
    let counts_subject = clause.interrogative == Some(Interrogative::HowMany);
    if counts_subject && let Some(subject) = &clause.subject {
        write_counted(writer, subject);
    }

    let subject = clause.surface_subject().filter(|_| !asks_subject);
    let agreement = match (subject, setting) {
        (Some(subject), _) if is_existential(subject) => Agreement::third(introduces_many(clause)),
        (Some(subject), _) => agreement(subject),
        (None, Setting::Relative(antecedent)) => antecedent,
        (None, _) if asks_subject && counts_subject => Agreement::third(true),
        // `Who are the winners?`
        (None, _) if asks_subject && base == "be" => Agreement::third(
            clause
                .object
                .as_ref()
                .is_some_and(|object| agreement(object).plural),
        ),
        (None, _) => Agreement::default(),
    };
    let group = VerbGroup::new(
        lexicon,
        clause,
        &base,
        agreement,
        clause.negated || is_inverted,
    );
    let mut verbs = group.words();
    if is_inverted && let Some((operator, rest)) = verbs.split_first() {
        writer.words(operator);
        verbs = rest;
    }
    if let Some(subject) = subject.filter(|_| !clause.subject_elided) {
        match clause.form {
            Form::Finite => phrase::write_spaced(writer, subject, Case::Subject),
            Form::Infinitive => phrase::write_spaced(writer, subject, Case::Object),
            Form::Gerund => phrase::write_spaced(writer, subject, Case::Determiner),
            Form::Imperative => {}
        }
    }
    let span = clause.fact.map(|fact| writer.open_span(fact));
    write_verbs(writer, clause, verbs, is_inverted, base == "be");

    let present = |role, phrase| {
        Option::as_ref(phrase).filter(|_| asked != Some(role) && surface_role != role)
    };
    let object = present(Role::Object, &clause.object);
    let recipient = present(Role::IndirectObject, &clause.indirect_object);
    let is_pronoun =
        |phrase: Option<&Phrase>| phrase.is_some_and(|phrase| phrase.as_pronoun().is_some());
    let particle_follows =
        !particle.is_empty() && is_pronoun(object) && is_separable(&base, particle);
    // `gave the boy a book`, but `gave it to the boy` and `was given to the boy`.
    let recipient_follows = clause.passive || is_pronoun(object);
    writer.words(if particle_follows { "" } else { particle });
    for phrase in [recipient.filter(|_| !recipient_follows), object]
        .into_iter()
        .flatten()
    {
        phrase::write_spaced(writer, phrase, Case::Object);
    }
    writer.words(if particle_follows { particle } else { "" });
    if asked == Some(Role::IndirectObject) && !asks_subject {
        writer.words("to");
    } else if let Some(recipient) = recipient.filter(|_| recipient_follows) {
        writer.words("to");
        phrase::write_spaced(writer, recipient, Case::Object);
    }
    write_complements(writer, clause, asked == Some(Role::Subject));
    if let Some(span) = span {
        writer.close_span(span);
    }
}

/// Writes the verbs that a question has not moved, with `not` and the adverb in their places.
fn write_verbs(
    writer: &mut Writer,
    clause: &Clause,
    mut verbs: &[impl AsRef<str>],
    is_inverted: bool,
    is_copula: bool,
) {
    let has_operator = !is_inverted && matches!(clause.form, Form::Finite | Form::Imperative);
    let mut negation = if clause.negated { "not" } else { "" };
    let is_bare_copula = is_copula && clause.form == Form::Finite;
    if has_operator
        && (verbs.len() > 1 || is_bare_copula)
        && let Some((operator, rest)) = verbs.split_first()
    {
        if clause.negated && operator.as_ref() == "can" {
            writer.words("cannot");
            negation = "";
        } else {
            writer.words(operator.as_ref());
        }
        verbs = rest;
    }
    writer.words(negation);
    let adverb = clause.adverb.as_deref().unwrap_or_default();
    // Adverbs of manner stay by the main verb; the others follow the first: `has never been seen`.
    let is_manner =
        adverb.ends_with("ly") && !matches!(adverb, "usually" | "rarely" | "probably" | "recently");
    let after_to = usize::from(verbs.first().is_some_and(|verb| verb.as_ref() == "to"));
    let (before, after) = verbs.split_at(if is_manner {
        verbs.len().saturating_sub(1)
    } else {
        after_to
    });
    let words = before
        .iter()
        .map(AsRef::as_ref)
        .chain([adverb])
        .chain(after.iter().map(AsRef::as_ref));
    words.for_each(|word| writer.words(word));
}

/// Writes the complements and subclauses, and among them the agent of a passive.
fn write_complements(writer: &mut Writer, clause: &Clause, asks_agent: bool) {
    // `was sent to Rome by her in May`
    let completing = clause
        .complements
        .iter()
        .take_while(|phrase| completes_verb(phrase))
        .count();
    let (close, loose) = clause.complements.split_at(completing);
    close
        .iter()
        .for_each(|phrase| phrase::write_spaced(writer, phrase, Case::Object));
    if clause.passive && asks_agent {
        writer.words("by");
    } else if let Some(agent) = clause.subject.as_ref().filter(|_| clause.passive) {
        writer.words("by");
        phrase::write_spaced(writer, agent, Case::Object);
    }
    loose
        .iter()
        .for_each(|phrase| phrase::write_spaced(writer, phrase, Case::Object));
    clause
        .subclauses
        .iter()
        .for_each(|subclause| write_clause(writer, subclause, Setting::Embedded));
}

fn completes_verb(complement: &Phrase) -> bool {
    match complement {
        Phrase::Text(words) | Phrase::Preposition(words, _) => {
            matches!(words.split(' ').next(), Some("to" | "into" | "as" | "of"))
        }
        Phrase::Adjective(_) => true,
        _ => false,
    }
}

/// Writes the subject after `how many`: plural, and with no determiner.
fn write_counted(writer: &mut Writer, subject: &Phrase) {
    match subject {
        _ if subject.as_pronoun().is_some() => {
            writer.words("of");
            phrase::write_spaced(writer, subject, Case::Object);
        }
        Phrase::Noun(noun) => {
            let counted = NounPhrase {
                determiner: None,
                plural: true,
                ..(**noun).clone()
            };
            writer.words(if noun.possessor.is_some() { "of" } else { "" });
            phrase::write_spaced(writer, &counted.into(), Case::Subject);
        }
        _ => phrase::write_spaced(writer, subject, Case::Subject),
    }
}

fn is_existential(subject: &Phrase) -> bool {
    matches!(subject, Phrase::Text(word) if word.eq_ignore_ascii_case("there"))
}

/// Whether what follows `there is` is plural.
fn introduces_many(clause: &Clause) -> bool {
    match clause.object.as_ref().or(clause.complements.first()) {
        Some(Phrase::Text(words)) => {
            let first = words.split(' ').next().unwrap_or_default();
            let is_singular = matches!(first, "a" | "an") && !words.starts_with("a few ");
            !is_singular && counts_many(first).unwrap_or_else(|| is_plural(words))
        }
        Some(phrase) => agreement(phrase).plural,
        None => false,
    }
}
