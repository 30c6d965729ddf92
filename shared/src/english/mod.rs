//! The realiser: a [`Clause`] goes through syntax, morphology and orthography to a sentence.
//!
//! ```
//! use utter_shared::english::{Clause, Phrase, Tense, realise};
//!
//! let clause = Clause {
//!     subject: Some("Ann".into()),
//!     tense: Tense::Past,
//!     object: Some(Phrase::value("Ajax").saying(0)),
//!     ..Clause::new("lead")
//! };
//! let sentence = realise(&clause);
//! assert_eq!(sentence.text, "Ann led Ajax.");
//! assert_eq!(sentence.spans[0].range, 8..12);
//! ```

mod aggregation;
mod date;
mod json;
mod lines;
mod morphology;
mod number;
mod orthography;
mod spec;
mod syntax;
mod table;
#[cfg(test)]
mod tests;

pub use date::Date;
pub use lines::{SpecError, realise_lines};
pub use morphology::{
    Agreement, Case, Lexicon, LexiconError, Person, Pronoun, VerbForm, conjugate, graded,
    indefinite_article, inflect, is_plural, is_uncountable, known_verb, plural, possessive_ending,
    singular,
};
pub use number::{cardinal, counts_many, is_numeral, ordinal, ordinal_words, with_separators};
pub use orthography::{OpenSpan, Realised, Writer, join_list};
pub use spec::{
    AdjectivePhrase, Clause, Degree, Form, Gender, Interrogative, NounPhrase, Phrase, Sentence,
    Tense, Text,
};
pub use syntax::{realise, write_phrase, write_sentence};
pub(crate) use table::Sections;

/// Whether this lower-case word is a common preposition.
pub fn is_preposition(word: &str) -> bool {
    const PREPOSITIONS: [&str; 31] = [
        "about", "above", "across", "after", "against", "along", "among", "around", "as", "at",
        "before", "behind", "below", "between", "by", "during", "for", "from", "in", "into",
        "near", "of", "on", "since", "through", "to", "under", "until", "via", "with", "within",
    ];
    PREPOSITIONS.contains(&word)
}
