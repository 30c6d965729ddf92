//! Meaning representations: one record on one line.
//!
//! | Form | Example |
//! |---|---|
//! | E2E | `name[Aromi], area[riverside]` |
//! | ViGGO | `inform(name[Tetris], genres[puzzle, arcade])` |
//! | RNNLG | `inform(name='red door';area=soma)` |
//! | triples | `Lake_Orta \| isPartOf \| Piedmont; Piedmont \| capital \| Turin` |
//!
//! So that every record can be written, `*` marks a subject that its property's name does not
//! give away, qualifiers follow their fact in braces, and a backslash makes a sign plain text.

mod parse;
mod write;

pub use parse::parse_mr;
pub(super) use parse::triple;
pub use write::to_mr;

use super::model::{Fact, Record, Shape};
use super::names::NAMES;
use super::words::property_words;

/// The characters that a backslash makes plain.
const SIGNS: &str = "\\[]{}(,;|*&";

/// Whether a text can only be a meaning representation, as `weight(kg)` or `price[EUR]` need not.
pub(super) fn looks_like_mr(text: &str) -> bool {
    let is_evident = |record: Record| match (record.shape, &record.facts[..]) {
        (Shape::Triples, _) => text.contains(" | ") && !NAMES.is_heading(&record.facts[0].subject),
        (_, [only]) => only.names_subject() || (record.act.is_some() && !only.value.is_empty()),
        (_, facts) => facts.iter().any(|fact| !fact.value.is_empty()),
    };
    // One that starts so but is broken must get its error, and not pass for a column's name.
    text.starts_with("name[")
        || (text.contains(['[', '(', '|']) && parse_mr(text).is_ok_and(is_evident))
}

/// The subject of attributes among which none is marked.
fn implied_subject(facts: &[Fact]) -> &str {
    let is_name = |fact: &&Fact| {
        fact.property.eq_ignore_ascii_case("name")
            || NAMES.name.has(&property_words(&fact.property))
    };
    let is_thing = |fact: &&Fact| NAMES.is_thing(&property_words(&fact.property));
    let named = facts.iter().find(is_name);
    named
        .or_else(|| facts.first().filter(is_thing))
        .map_or("", |fact| &fact.value)
}

/// The act and the contents of `inform(…)`.
fn split_act(text: &str) -> Option<(&str, &str)> {
    let (act, contents) = text.strip_suffix(')')?.split_once('(')?;
    let name = act.strip_prefix('?').unwrap_or(act);
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    // `Mercury_(element) | namedAfter | Mercury_(planet)` is a triple.
    (is_word && !name.ends_with('_')).then_some((act, contents))
}
