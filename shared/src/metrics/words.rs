//! Texts as sequences of numbers, which compare faster than strings.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::family::{Item, Rows};
use super::tokens::Tokeniser;

pub type Word = u32;

/// Gives each distinct token a number, from 0 up.
#[derive(Default)]
pub struct Vocabulary<'a>(FxHashMap<&'a str, Word>);

impl<'a> Vocabulary<'a> {
    /// Numbers the tokens of a [`Tokeniser`]'s result.
    pub fn number(&mut self, tokens: &'a str) -> Vec<Word> {
        let mut words = Vec::with_capacity(tokens.len() / 4);
        let mut start = 0;
        // Tokens are too short for `split`, which calls `memchr` for each, to pay.
        for (at, byte) in tokens.bytes().chain([b' ']).enumerate() {
            if byte == b' ' {
                if start < at {
                    words.push(self.word(&tokens[start..at]));
                }
                start = at + 1;
            }
        }
        words
    }

    pub fn word(&mut self, token: &'a str) -> Word {
        let next = self.0.len() as Word;
        *self.0.entry(token).or_insert(next)
    }
}

/// The texts of one item in some form.
pub struct Texts<T> {
    pub references: Vec<T>,
    /// One for each system.
    pub outputs: Vec<T>,
}

impl<T> Texts<T> {
    pub fn of(item: &Item, convert: impl Fn(&str) -> T) -> Self {
        Self {
            references: item.references.iter().map(|text| convert(text)).collect(),
            outputs: item.outputs.iter().map(|text| convert(text)).collect(),
        }
    }

    pub fn map<'a, U>(&'a self, mut convert: impl FnMut(&'a T) -> U) -> Texts<U> {
        Texts {
            references: self.references.iter().map(&mut convert).collect(),
            outputs: self.outputs.iter().map(&mut convert).collect(),
        }
    }
}

impl Texts<String> {
    pub fn numbered<'a>(&'a self, vocabulary: &mut Vocabulary<'a>) -> Texts<Vec<Word>> {
        self.map(|text| vocabulary.number(text))
    }
}

/// Measures each output against its references, with words numbered afresh for each item.
pub fn measure_words<Row: IntoIterator<Item = f64>>(
    items: &[Item],
    tokeniser: Tokeniser,
    measure: impl Fn(&[Word], &[Vec<Word>]) -> Row + Sync,
) -> Rows {
    items
        .par_iter()
        .map(|item| {
            let words = Texts::of(item, tokeniser).numbered(&mut Vocabulary::default());
            let outputs = words.outputs.iter();
            outputs
                .flat_map(|output| measure(output, &words.references))
                .collect()
        })
        .collect()
}

/// Tokenises every item, for the metrics that number words across the whole corpus.
pub fn tokenise_all(items: &[Item], tokeniser: Tokeniser) -> Vec<Texts<String>> {
    items
        .par_iter()
        .map(|item| Texts::of(item, tokeniser))
        .collect()
}
