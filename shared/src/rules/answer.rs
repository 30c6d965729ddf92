//! Answers that are more than a plain yes or no: `maybe`, `on request`, `Yes (small dogs only)`.

use super::name::lowered_if_common;
use super::property::{Property, Stage};
use super::vocabulary::{Class, Classes, listed};
use crate::record::Shape;

/// What an answer adds to its yes or no.
#[derive(Default)]
pub struct Hedge {
    pub adverb: Option<&'static str>,
    /// What follows the answer, from the space before it.
    pub details: String,
}

/// What a value answers, where it is known to be a yes or a no: `Y`, `TRUE`, `0`.
pub fn plain_answer(value: &str) -> Option<bool> {
    let classes = Classes::of(value);
    match value {
        "1" | "0" => Some(value == "1"),
        _ => (classes.has_any(&[Class::Yes, Class::No])).then(|| classes.has(Class::Yes)),
    }
}

/// Whether a value means yes, and with what reservation. `classes` are the value's.
pub fn hedged(
    value: &str,
    classes: Classes,
    property: &Property,
    shape: Shape,
) -> Option<(bool, Hedge)> {
    let with_details = |details| Hedge {
        adverb: None,
        details,
    };
    if property.is_claim && classes.has_any(&[Class::Doubt, Class::Extent]) {
        let hedge = Hedge {
            adverb: listed(value),
            ..Hedge::default()
        };
        return Some((true, hedge));
    }
    if property.is_claim && classes.has(Class::Condition) {
        return Some((true, with_details(format!(" {}", value.to_lowercase()))));
    }
    let (first, rest) = value.split_at(value.find([' ', ',', ';', ':', '('])?);
    let remark = remark(rest)?;
    let answer = Classes::of(first);
    // In a graph, `Yes_(band)` is a name.
    let may_ask = shape == Shape::Attributes
        && property.entry.stage == Stage::Body
        && property.entry.value.is_none();
    let answers = first.len() > 1 && answer.has_any(&[Class::Yes, Class::No]);
    let details = || with_details(format!(" ({})", lowered_if_common(remark)));
    (answers && (property.is_claim || may_ask)).then(|| (answer.has(Class::Yes), details()))
}

/// The words that a sign sets off from the answer before them. `No smoking` has none.
fn remark(rest: &str) -> Option<&str> {
    let rest = rest.trim_start();
    let bracketed = || rest.strip_prefix('(')?.strip_suffix(')');
    let remark = (rest.strip_prefix([',', ';', ':', '-', '–', '—'])).or_else(bracketed)?;
    Some(remark.trim()).filter(|remark| !remark.is_empty())
}
