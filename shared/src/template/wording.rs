//! What packs need to know about values.

use std::borrow::Cow;
use std::ops::Range;

use crate::english::{self, Agreement, Date, Gender, Tense, VerbForm};
use crate::record::{Fact, Shape, plain_value};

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

pub(super) fn value(written: &str, shape: Shape) -> Cow<'_, str> {
    plain_value(written, shape)
}

pub(super) fn common_noun(value: Cow<str>) -> Cow<str> {
    let mut letters = value.chars();
    match letters.next() {
        Some(first) if first.is_uppercase() && !letters.clone().any(char::is_uppercase) => {
            first.to_lowercase().chain(letters).collect()
        }
        _ => value,
    }
}

/// The gender that a fact gives its subject.
pub(super) fn gender(fact: &Fact) -> Option<Gender> {
    let is_any =
        |text: &str, words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    let gender = match &fact.value {
        value if is_any(value, &["male", "m", "man"]) => Gender::Masculine,
        value if is_any(value, &["female", "f", "woman"]) => Gender::Feminine,
        _ => return None,
    };
    is_any(
        &super::property::folded(&fact.property),
        &["gender", "sex", "sexorgender"],
    )
    .then_some(gender)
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
