//! Noun, adjective, prepositional and coordinated phrases.

use super::clause::{Setting, write_clause};
use crate::english::{
    AdjectivePhrase, Agreement, Case, Clause, Gender, NounPhrase, Phrase, Writer, counts_many,
    possessive_ending,
};

/// The person and number that a verb takes after this phrase.
pub fn agreement(phrase: &Phrase) -> Agreement {
    if let Some(pronoun) = phrase.as_pronoun() {
        return pronoun.agreement();
    }
    match phrase {
        Phrase::Noun(noun) => Agreement::third(noun.is_plural() || agreement(&noun.noun).plural),
        Phrase::Coordination(items, conjunction) if items.len() > 1 && conjunction == "and" => {
            Agreement::third(true)
        }
        Phrase::Coordination(items, conjunction) if conjunction.ends_with("or") => {
            items.last().map(agreement).unwrap_or_default()
        }
        Phrase::Coordination(items, _) | Phrase::Words(items) | Phrase::Joined(items) => {
            items.first().map(agreement).unwrap_or_default()
        }
        Phrase::Fact(_, phrase) => agreement(phrase),
        _ => Agreement::default(),
    }
}

pub fn write_spaced(writer: &mut Writer, phrase: &Phrase, case: Case) {
    writer.space();
    write(writer, phrase, case);
}

pub fn write(writer: &mut Writer, phrase: &Phrase, case: Case) {
    let is_marked = matches!(phrase, Phrase::Fact(..));
    if !is_marked && let Some(pronoun) = phrase.as_pronoun() {
        return writer.text(pronoun.form(case));
    }
    match phrase {
        _ if case == Case::Determiner && phrase.as_pronoun().is_none() => {
            write_possessor(writer, phrase)
        }
        Phrase::Fact(fact, phrase) => {
            let span = writer.open_span(*fact);
            write(writer, phrase, case);
            writer.close_span(span);
        }
        Phrase::Text(text) => writer.text(text),
        Phrase::Value(value) => writer.value(value),
        Phrase::Noun(noun) => write_noun(writer, noun),
        Phrase::Pronoun(pronoun) => writer.text(pronoun.form(case)),
        Phrase::Possessive(pronoun) => writer.text(pronoun.form(Case::Possessive)),
        Phrase::Reflexive(pronoun) => writer.text(pronoun.form(Case::Reflexive)),
        Phrase::Adjective(adjective) => write_adjective(writer, adjective),
        Phrase::Preposition(preposition, object) => {
            writer.text(preposition);
            write_spaced(writer, object, Case::Object);
        }
        Phrase::Coordination(items, conjunction) => {
            write_list(writer, items, conjunction, |_| case)
        }
        Phrase::Clause(clause) => write_clause(writer, clause, Setting::Embedded),
        Phrase::Words(parts) | Phrase::Joined(parts) => {
            for (index, part) in parts.iter().enumerate() {
                if index > 0 && matches!(phrase, Phrase::Words(_)) {
                    writer.space();
                }
                write_part(writer, part, case);
            }
        }
    }
}

/// Writes one of several parts. Text among them is no pronoun, and a lone `a` adapts to what follows.
fn write_part(writer: &mut Writer, part: &Phrase, case: Case) {
    match part {
        Phrase::Text(text) if matches!(&**text, "a" | "an") => writer.article(),
        Phrase::Text(text) => writer.text(text),
        _ => write(writer, part, case),
    }
}

fn write_list(
    writer: &mut Writer,
    items: &[Phrase],
    conjunction: &str,
    case_of: impl Fn(usize) -> Case,
) {
    for (index, item) in items.iter().enumerate() {
        writer.list_separator(index, items.len(), conjunction);
        write(writer, item, case_of(index));
    }
}

fn write_possessor(writer: &mut Writer, owner: &Phrase) {
    match owner {
        Phrase::Possessive(pronoun) => writer.text(pronoun.form(Case::Determiner)),
        // `Ida and Paul's`, but `Ida's and my`.
        Phrase::Coordination(items, conjunction) => {
            let marks_each = items.iter().any(|item| item.as_pronoun().is_some());
            let is_marked = |index| marks_each || index + 1 == items.len();
            write_list(writer, items, conjunction, |index| {
                if is_marked(index) {
                    Case::Determiner
                } else {
                    Case::Object
                }
            });
        }
        _ => {
            write(writer, owner, Case::Object);
            let ending = possessive_ending(writer.as_str(), agreement(owner).plural);
            writer.no_space();
            writer.value(ending);
        }
    }
}

fn write_adjective(writer: &mut Writer, phrase: &AdjectivePhrase) {
    if let Some(adverb) = &phrase.adverb {
        writer.text(adverb);
        writer.space();
    }
    match phrase.degree {
        Some(degree) => writer.text(&writer.lexicon().graded(&phrase.adjective, degree)),
        None => writer.text(&phrase.adjective),
    }
}

fn write_noun(writer: &mut Writer, phrase: &NounPhrase) {
    let plural = phrase.is_plural();
    match (&phrase.possessor, phrase.determiner.as_deref(), plural) {
        (Some(owner), determiner, _) => {
            write(writer, owner, Case::Determiner);
            // `her three sons`
            writer.words(
                determiner
                    .filter(|count| counts_many(count).is_some())
                    .unwrap_or_default(),
            );
        }
        (None, Some("a" | "an" | "A" | "An"), false) => writer.article(),
        (None, Some("a" | "an" | "A" | "An"), true) => writer.text("some"),
        (None, Some("this"), true) => writer.text("these"),
        (None, Some("that"), true) => writer.text("those"),
        (None, Some(determiner), _) => writer.text(determiner),
        (None, None, _) => {}
    }
    let is_bare = phrase.possessor.is_none() && phrase.determiner.is_none();
    if !is_bare {
        writer.space();
    }
    for (index, adjective) in phrase.adjectives.iter().enumerate() {
        if index > 0 {
            writer.comma();
        }
        write(writer, adjective, Case::Object);
        writer.space();
    }
    match &phrase.noun {
        Phrase::Text(noun) if plural => writer.text(&writer.lexicon().plural(noun)),
        Phrase::Text(noun) => writer.text(noun),
        head => write(writer, head, Case::Object),
    }
    for modifier in &phrase.post_modifiers {
        write_spaced(writer, modifier, Case::Object);
    }
    if let Some(appositive) = &phrase.appositive {
        writer.comma();
        write(writer, appositive, Case::Object);
        writer.comma();
    }
    if let Some(relative) = &phrase.relative {
        write_relative(writer, phrase, relative);
    }
}

fn write_relative(writer: &mut Writer, antecedent: &NounPhrase, clause: &Clause) {
    let pronoun = match (antecedent.gender, antecedent.restrictive) {
        (Gender::Neuter, true) => "that",
        (Gender::Neuter, false) => "which",
        _ => "who",
    };
    if !antecedent.restrictive {
        writer.comma();
    }
    writer.words(clause.complementiser.as_deref().unwrap_or(pronoun));
    let is_plural = antecedent.is_plural() || agreement(&antecedent.noun).plural;
    write_clause(
        writer,
        clause,
        Setting::Relative(Agreement::third(is_plural)),
    );
    if !antecedent.restrictive {
        writer.comma();
    }
}
