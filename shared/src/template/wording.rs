//! What packs need to know about values.

use std::borrow::Cow;
use std::ops::Range;

use crate::english::{self, Agreement, Date, Gender, Tense, VerbForm};
use crate::record::{Fact, Record, Shape, plain_value};
use crate::rules;

/// A number in figures, with any commas between its thousands.
pub(super) fn number(value: &str) -> Option<f64> {
    let mut groups = value.split('.').next()?.split(',').skip(1);
    let is_number = english::is_numeral(value) && groups.all(|group| group.len() == 3);
    is_number.then(|| value.replace(',', "").parse().ok())?
}

pub(super) fn year(value: &str) -> Option<f64> {
    Date::parse(value).map(|date| date.year.into())
}

pub(super) fn is_day(value: &str) -> bool {
    Date::parse(value).is_some_and(|date| date.preposition() == "on")
}

/// A name or value as it reads in a sentence: `4 May 1981`, `143 metres`, `the United States`.
///
/// A number stays bare, since the template has its own words for the unit.
pub(super) fn value(written: &str, shape: Shape) -> Cow<'_, str> {
    let mut text = plain_value(written, shape);
    let may_be_for_machines = match shape {
        Shape::Attributes => text.starts_with(|c: char| c.is_ascii_digit()) && text.len() >= 8,
        Shape::Triples => text.starts_with(|c: char| c.is_ascii_digit() || c == '-'),
    };
    if may_be_for_machines && !english::is_numeral(&text) {
        let fact = Fact::new("", "", written);
        text = rules::word_value(&fact, shape).into_owned().into();
    }
    if shape == Shape::Attributes || written.starts_with('"') {
        return text;
    }
    // "(film)" only tells page titles apart, but "(New Zealand)" tells the reader something.
    let name = rules::without_disambiguation(&text);
    if text[name.len()..]
        .trim_start_matches([' ', '('])
        .starts_with(char::is_lowercase)
    {
        text = name.to_owned().into();
    }
    with_the(text)
}

/// A name with "the" if it takes one. Titles such as "A Severed Union" do not.
pub(super) fn with_the(name: Cow<str>) -> Cow<str> {
    match rules::needs_the(&name)
        && !name.starts_with("A ")
        && !name.contains(": ")
        && !name.contains(" in the ")
    {
        true => format!("the {name}").into(),
        false => name,
    }
}

/// The gender that a fact gives its subject.
pub(super) fn gender(fact: &Fact) -> Option<Gender> {
    // Reading a property's name is slow, and this is asked of every fact.
    let has = |word: &[u8]| {
        (fact.property.as_bytes().windows(word.len())).any(|part| part.eq_ignore_ascii_case(word))
    };
    (has(b"sex") || has(b"gender")).then(|| rules::gender_given_by(fact))?
}

/// Where `words` stand whole in `text`.
pub(super) fn find_words(text: &str, words: &str) -> Option<Range<usize>> {
    let mut places = text
        .match_indices(words)
        .map(|(at, _)| at..at + words.len());
    places.find(|place| {
        !words.is_empty()
            && !text[..place.start].ends_with(char::is_alphanumeric)
            && !text[place.end..].starts_with(char::is_alphanumeric)
    })
}

/// Whether a value only answers yes or no.
pub(super) fn is_flag(value: &str) -> bool {
    ["yes", "no", "true", "false"]
        .iter()
        .any(|flag| value.eq_ignore_ascii_case(flag))
}

/// Whether a record plainly states its facts, and is no other dialogue act.
pub(super) fn is_statement(record: &Record) -> bool {
    (record.act.as_ref()).is_none_or(|act| act.eq_ignore_ascii_case("inform"))
}

/// A verb that agrees with its subject. One that is written in the past stays there.
pub(super) fn agreeing(verb: &str, tense: Tense, plural: bool) -> Cow<'_, str> {
    let is_past = matches!(verb, "was" | "were")
        || matches!(english::known_verb(verb), Some((_, VerbForm::Past)));
    let tense = if is_past { Tense::Past } else { tense };
    english::conjugate(verb, tense, Agreement::third(plural))
}

/// Whether the word after a subject is a verb that a plural subject would change.
pub(super) fn is_singular_verb(word: &str) -> bool {
    word.ends_with('s')
        && word.chars().all(char::is_lowercase)
        && !matches!(
            word,
            "always" | "sometimes" | "perhaps" | "thus" | "as" | "nevertheless"
        )
}
