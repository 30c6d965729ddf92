//! Finds where a text says a value, however it is worded.
//!
//! A value and a text are cut into the same kind of words. Each value, as a date, a quantity or a
//! name, proposes the words that may say it, and the heaviest proposals that do not overlap stand.

mod dates;
mod lexicon;
mod matcher;
mod name;
mod numbers;
mod placeholders;
mod quantity;
mod scan;
mod spelling;
mod times;
mod words;

#[cfg(test)]
mod corpus_tests;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use matcher::Matcher;
pub use placeholders::Placeholders;

pub(crate) use lexicon::{Class, is_word_of, place_adjective};
pub(crate) use matcher::{Candidate, Sort};
pub(crate) use spelling::is_derived;
pub(crate) use words::{Gap, Word, Words};

use crate::record::Record;

/// How closely words say a value, from the closest to the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Likeness {
    /// Its words in their order, but for case, accents, marks and plurals.
    Verbatim,
    /// All of it in another form: "23 July 1927" for `1927-07-23`.
    Reworded,
    /// Enough of it to name the same thing: "Shepard" for `Alan_Shepard`.
    Shortened,
    /// With a letter or two wrong.
    Misspelt,
    /// Only a part of it: the year of a date, or some items of a list.
    Fragment,
}

/// Words of a text that say a subject or a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The subject or value, as the record writes it.
    pub value: String,
    /// Byte offsets into the text.
    pub range: Range<usize>,
    pub likeness: Likeness,
    /// Whether it has a word in another form, as "Italian" is of `Italy`.
    pub is_derived: bool,
}

/// Where `text` says each subject and value of `record`, in the text's order. No two mentions overlap.
///
/// Pronouns and descriptions such as "the airport" are not mentions. To search many texts for one
/// record, keep a [`Matcher`].
pub fn entities(record: &Record, text: &str) -> Vec<Mention> {
    Matcher::of(record).find(text)
}
