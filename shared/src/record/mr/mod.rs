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

use super::model::Fact;
use super::names::NAMES;
use super::words::property_words;

/// The characters that a backslash makes plain.
const SIGNS: &str = "\\[]{}(,;|*&";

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
    is_word.then_some((act, contents))
}

#[cfg(test)]
mod tests;
