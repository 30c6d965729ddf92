//! A line for a property that a pack lacks, in the words that `rules` would use.

use super::syntax::{escaped_words, quoted, slot_name};
use crate::english::{Date, is_numeral};
use crate::record::{Record, property_words};
use crate::rules::{self, plain_answer};

const SUBJECT: &str = "Xy";

/// A line for `[sentences]` that suits values like `example`.
pub(super) fn sentence(property: &str, example: &str) -> String {
    let slot = slot_name(property);
    let answers = || {
        let [yes, no] = ["yes", "no"].map(|value| predicate(property, value));
        let (yes, no) = (quoted(&yes?), quoted(&no?));
        Some(format!("{{<{slot} = yes: {yes}> | <{slot} = no: {no}>}}"))
    };
    let around = |value: &str| {
        let words = predicate(property, value)?;
        let said = Date::parse(value).map_or(value.to_owned(), |date| date.to_string());
        let (before, after) = words.split_once(&said)?;
        Some(
            [before, after]
                .map(escaped_words)
                .join(&format!("<{slot}>")),
        )
    };
    // `1 room` and `2 rooms` make `room(s)`.
    let amount = || match (around(example)?, around("1")?, around("2")?) {
        (_, one, many) if many.strip_suffix('s') == Some(&one) => Some(one + "(s)"),
        (words, ..) => Some(words),
    };
    let words = match example {
        _ if is_numeral(example) => amount(),
        _ if plain_answer(example).is_some() => answers(),
        _ if Date::parse(example).is_some() => around(example),
        // Words that suit only this value, as `allows pets` suits `on request`, are no template.
        _ => around(example).filter(|words| around("Zq").as_ref() == Some(words)),
    };
    match words {
        Some(words) => format!("<It> {words}."),
        None => format!(
            "<Its {}> is <{slot}>.",
            escaped_words(&property_words(property))
        ),
    }
}

/// What `rules` says after the subject, if it starts with that.
fn predicate(property: &str, value: &str) -> Option<String> {
    let record = Record::from_attributes([("name", SUBJECT), (property, value)]);
    let text = rules::describe(&record, 0).text;
    let words = text.strip_prefix(SUBJECT)?.strip_prefix(' ')?;
    Some(words.strip_suffix('.')?.to_owned())
}
