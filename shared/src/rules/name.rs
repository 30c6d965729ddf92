//! Names and common nouns: their articles, capitals and brackets.

use std::borrow::Cow;

use super::vocabulary::{Class, Classes, first_word, is, is_common, is_participle, last_word};
use crate::english::is_numeral;

/// A page title without the words that tell it from others: `John Morgan (golfer)` is `John Morgan`.
pub fn without_disambiguation(title: &str) -> &str {
    let name = title
        .strip_suffix(')')
        .and_then(|title| title.rsplit_once(" ("))
        .map(|(name, _)| name);
    name.filter(|name| !name.is_empty() && !is_numeral(name))
        .unwrap_or(title)
}

/// Whether a name goes with `the`: `United States`, `University of Leeds`, `Royal Navy`.
pub fn needs_the(name: &str) -> bool {
    if !name.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit())
        || first_word(name) == "The"
    {
        return false;
    }
    let head = name.split([',', '(']).next().unwrap_or_default().trim_end();
    let is_owned = || head.contains("'s ") && !head.starts_with("People");
    let (mut before, mut is_linked) = ("", false);
    for word in head.split(' ') {
        if matches!(word, "of" | "for") {
            is_linked = true;
            if Classes::of(before).has_any(&[Class::Definite, Class::DefiniteBeforeOf]) {
                return !is_owned();
            }
        }
        before = word;
    }
    let has_definite_head =
        before.len() < head.len() && (before == "team" || is(before, Class::Definite));
    let has_definite_head = has_definite_head || head.starts_with("River ");
    has_definite_head && !is_linked && !is_owned() || is(head, Class::DefiniteName)
}

/// A value that cannot be a name, in lower case: `Software Engineer`, but `IT manager` and `French horn`.
pub fn common_noun(value: &str) -> Cow<'_, str> {
    lowered(value, |_| true)
}

/// The same, but only where every word is known to be an ordinary one: `Green`, but not `Gore-Tex`.
pub fn lowered_if_common(value: &str) -> Cow<'_, str> {
    let first = first_word(value).to_lowercase();
    let is_plain_start = is_common(&first) || is_participle(&first);
    // In `Detached villa`, the lower-case word shows that the capital only starts the value.
    let is_sentence_case = ends_in_lower_case(value) && is_plain_start;
    let is_ordinary = is_sentence_case || is(value, Class::Adjective);
    lowered(value, |word| is_ordinary || is_common(word))
}

pub fn ends_in_lower_case(value: &str) -> bool {
    last_word(value).starts_with(char::is_lowercase)
}

fn lowered(value: &str, is_ordinary: impl Fn(&str) -> bool) -> Cow<'_, str> {
    if !value.contains(char::is_uppercase) || value.contains(|c: char| c.is_ascii_digit()) {
        return value.into();
    }
    let mut text = String::with_capacity(value.len());
    for piece in value.split_inclusive([' ', '-', '/']) {
        let word = piece.trim_end_matches([' ', '-', '/', ',']);
        let is_titled = word.chars().count() > 1 && !word.chars().skip(1).any(char::is_uppercase);
        if !is_titled || Classes::of(word).has_any(&[Class::Nationality, Class::Country]) {
            text.push_str(piece);
        } else if is_ordinary(&word.to_lowercase()) {
            text.push_str(&piece.to_lowercase());
        } else {
            return value.into();
        }
    }
    text.into()
}
