//! Says any facts in plain English, with no training and no templates.
//!
//! A property's name gives frames, ways to say it (`property`); the value's shape picks one
//! (`message`); messages are packed into sentences (`planner`), which the realiser writes
//! (`narrator`).
//!
//! ```
//! use utter_shared::{record::Record, rules};
//!
//! let record = Record::from_attributes([("name", "Kite"), ("weight_kg", "1.2"), ("has_strap", "no")]);
//! assert_eq!(rules::describe(&record, 0).text, "Kite weighs 1.2 kg and has no strap.");
//! ```

mod act;
mod answer;
mod item;
mod kind;
mod list;
mod message;
mod name;
mod narrator;
mod page_title;
mod planner;
mod property;
mod reference;
mod sentence;
mod statement;
mod subject;
#[cfg(test)]
mod tests;
mod value;
mod vocabulary;

pub(crate) use answer::plain_answer;
pub use name::{common_noun, needs_the, without_disambiguation};
pub use subject::{gender_given_by, tells_of_death};
pub use value::word_value;

#[cfg(feature = "neural")]
pub(crate) use act::Act;
pub(crate) use {item::details, vocabulary::surname};

use crate::record::Record;
use crate::system::Description;

/// A text that says every fact of a record.
///
/// It takes a seed as every system does, but makes no random choice: like rows get like texts.
pub fn describe(record: &Record, _seed: u64) -> Description {
    narrator::narrate(record, None)
}

/// A text that says only `facts`, to follow one that has already introduced their first subject.
///
/// The record's other facts still tell what the subject is, its gender and whether it has died.
pub fn describe_rest(record: &Record, facts: &[usize], _seed: u64) -> Description {
    narrator::narrate(record, Some(facts))
}
