//! The forms of words: by table where English is irregular, and by rule for every other word.

mod adjective;
mod article;
mod lexicon;
mod noun;
mod pronoun;
mod spelling;
mod verb;

use std::borrow::Cow;

pub use lexicon::{Lexicon, LexiconError};
pub use noun::{is_plural, is_uncountable, possessive_ending, singular};
pub use pronoun::{Agreement, Case, Person, Pronoun};
pub(super) use verb::is_separable;
pub use verb::{VerbForm, known_verb};

use super::{Degree, Tense};

/// `a` or `an`, by the sound of the words that follow.
pub fn indefinite_article(next_words: &str) -> &'static str {
    Lexicon::standard().indefinite_article(next_words)
}

/// The plural of a noun, which may be a compound: `sisters-in-law`, `coffee shops`.
pub fn plural(noun: &str) -> Cow<'_, str> {
    Lexicon::standard().plural(noun)
}

/// One form of a verb that is given in any form, and with any particle: `gives up` to `gave up`.
pub fn inflect(verb: &str, form: VerbForm) -> Cow<'_, str> {
    Lexicon::standard().inflect(verb, form)
}

/// A verb in a simple tense, agreeing with its subject: `are`, `played`, `will play`.
pub fn conjugate(verb: &str, tense: Tense, subject: Agreement) -> Cow<'_, str> {
    Lexicon::standard().conjugate(verb, tense, subject)
}

/// An adjective's comparative or superlative: `bigger`, `most famous`.
pub fn graded(adjective: &str, degree: Degree) -> Cow<'_, str> {
    Lexicon::standard().graded(adjective, degree)
}
