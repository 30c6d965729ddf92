//! The parts of a filled template, and how they give way to their neighbours.

use std::borrow::Cow;

use super::tree::Reference;
use crate::english;

pub(super) enum Piece<'a> {
    Words(&'a str),
    Stop(char),
    Article,

    Verb(&'a str),
    Noun(&'a str),
    Also,
    Reference(&'a Reference),
    /// Stands before a slot's values.
    List {
        several: bool,
        /// Other values of the property have been said already.
        again: bool,
    },
    Value(Value<'a>),
    Details(String),
}

pub(super) struct Value<'a> {
    pub text: Cow<'a, str>,
    pub entry: usize,
    /// It starts with the user's own letters, which must not change.
    pub is_verbatim: bool,
}

/// Whether the next slot has several values, and whether its property has been said before.
pub(super) fn next_list(after: &[Piece]) -> (bool, bool) {
    let list = after.iter().find_map(|piece| match piece {
        Piece::List { several, again } => Some((*several, *again)),
        _ => None,
    });
    list.unwrap_or_default()
}

fn next_value<'p>(after: &'p [Piece]) -> Option<&'p str> {
    match after {
        [Piece::List { .. }, Piece::Value(value), ..] => Some(&value.text),
        _ => None,
    }
}

/// Words without a last "the" that the next value brings itself: "near the" before "The Pier".
pub(super) fn before_value<'w>(words: &'w str, after: &[Piece]) -> &'w str {
    let has_article = |value: &str| value.starts_with("the ") || value.starts_with("The ");
    (words.strip_suffix("the ").or(words.strip_suffix("The ")))
        .filter(|rest| !rest.ends_with(char::is_alphanumeric))
        .filter(|_| next_value(after).is_some_and(has_article))
        .unwrap_or(words)
}

impl Value<'_> {
    /// Its words, less an ending that the next value says again: "Troy, Ohio" before ", Ohio".
    pub fn words(&self, after: &[Piece]) -> &str {
        let shortened = match after {
            [Piece::Words(", "), rest @ ..] => next_value(rest).and_then(|next| {
                let next = next.strip_prefix("the ").unwrap_or(next);
                self.text.strip_suffix(next)?.strip_suffix(", ")
            }),
            _ => None,
        };
        shortened
            .filter(|words| !words.trim().is_empty())
            .unwrap_or(&self.text)
    }
}

/// Whether the number just before a noun calls for its plural. One adjective may stand between.
pub(super) fn counts_many(before: &[Piece]) -> Option<bool> {
    let mut adjectives = 0;
    for piece in before.iter().rev() {
        match piece {
            Piece::Value(value) => return english::counts_many(&value.text),
            Piece::Words(words) => {
                for word in words.split_whitespace() {
                    adjectives += 1;
                    if adjectives > 1 || word == "and" || !word.ends_with(char::is_alphabetic) {
                        return None;
                    }
                }
            }
            _ => return None,
        }
    }
    None
}

/// Whether the template's own words have opened a bracket and not yet closed it.
pub(super) fn is_in_brackets(before: &[Piece]) -> bool {
    let last = before.iter().rev().find_map(|piece| match piece {
        Piece::Words(words) => words.matches(['(', ')']).next_back(),
        _ => None,
    });
    last == Some("(")
}
