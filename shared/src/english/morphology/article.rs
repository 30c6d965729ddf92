//! `a` or `an`, by sound.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Lexicon;
use super::spelling::is_vowel;
use crate::english::Sections;

struct Sounds {
    /// Whether words that begin so begin with a vowel sound. The longest beginning decides.
    beginnings: FxHashMap<&'static str, bool>,
    said_as_words: FxHashSet<&'static str>,
    spelt_out: FxHashSet<&'static str>,
    other_vowels: FxHashSet<&'static str>,
}

const LONGEST_BEGINNING: usize = 9;

static SOUNDS: LazyLock<Sounds> = LazyLock::new(|| {
    let data = Sections(include_str!("../data/articles.txt"));
    let vowels = data.entries("an").map(|beginning| (beginning, true));
    Sounds {
        beginnings: data
            .entries("a")
            .map(|beginning| (beginning, false))
            .chain(vowels)
            .collect(),
        said_as_words: data.set("said as words"),
        spelt_out: data.set("spelt out"),
        other_vowels: data.set("other vowels"),
    }
});

impl Lexicon {
    /// See [`indefinite_article`](super::indefinite_article).
    pub fn indefinite_article(&self, next_words: &str) -> &'static str {
        // Quotes and currency signs are not said first: `an £8 meal`.
        let words = next_words.trim_start_matches(|c: char| !c.is_alphanumeric());
        let is_listed = |listed: &String| {
            words
                .strip_prefix(listed.as_str())
                .is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        let is_negative = next_words.trim_start().starts_with(['-', '−']);
        let has_vowel_sound = if self.a.iter().any(is_listed) {
            false
        } else if self.an.iter().any(is_listed) {
            true
        } else if words.starts_with(|c: char| c.is_ascii_digit()) {
            !is_negative && number_has_vowel_sound(words)
        } else {
            let word = words
                .split(|c: char| !c.is_alphabetic())
                .next()
                .unwrap_or_default();
            if word.is_ascii() {
                word_has_vowel_sound(word)
            } else {
                word_has_vowel_sound(&in_plain_letters(word))
            }
        };
        if has_vowel_sound { "an" } else { "a" }
    }
}

/// A word with no accents, and `a` or `k` for any other vowel or consonant. A table to
/// transliterate all scripts would be a seventh of the page's first download.
fn in_plain_letters(word: &str) -> String {
    let plain = |letter: char| {
        let lower = letter.to_lowercase().to_string();
        let like = if SOUNDS.other_vowels.contains(&*lower) {
            'a'
        } else {
            'k'
        };
        match letter {
            _ if letter.is_ascii() => letter,
            _ if letter.is_uppercase() => like.to_ascii_uppercase(),
            _ => like,
        }
    };
    word.nfd()
        .filter(|&letter| !is_combining_mark(letter))
        .map(plain)
        .collect()
}

/// Eight, eighty, eleven and eighteen, with any number of thousands, and years such as 1850.
fn number_has_vowel_sound(words: &str) -> bool {
    let digits = words.bytes().take_while(u8::is_ascii_digit).count();
    let is_year = digits == 4;
    words.starts_with('8')
        || (words.starts_with("11") || words.starts_with("18")) && (digits % 3 == 2 || is_year)
}

fn word_has_vowel_sound(word: &str) -> bool {
    let Some(first) = word
        .bytes()
        .next()
        .map(|letter| letter.to_ascii_lowercase())
    else {
        return false;
    };
    if is_spelt_out(word) {
        return b"aefhilmnorsx".contains(&first);
    }
    let mut beginning = word[..word.len().min(LONGEST_BEGINNING)].to_ascii_lowercase();
    beginning.push('$');
    let listed = (1..=beginning.len())
        .rev()
        .find_map(|length| SOUNDS.beginnings.get(&beginning[..length]));
    listed.copied().unwrap_or(match beginning.as_bytes() {
        // A `u` before one consonant and a vowel is long: `user`, `utopia`.
        [b'u', consonant, vowel, ..] if !is_vowel(*consonant) && is_vowel(*vowel) => false,
        _ => is_vowel(first),
    })
}

/// Whether the word starts with the name of a letter: `MP`, `mRNA`, `X` in `X-ray`, but not `NATO`.
fn is_spelt_out(word: &str) -> bool {
    let letters = word.as_bytes();
    let capitals = letters
        .iter()
        .take_while(|letter| letter.is_ascii_uppercase())
        .count();
    let is_vocalic =
        |letter: &u8| is_vowel(letter.to_ascii_lowercase()) || letter.eq_ignore_ascii_case(&b'y');
    if letters.len() == 1 || SOUNDS.spelt_out.contains(word) {
        return true;
    }
    if SOUNDS.said_as_words.contains(&word[..capitals]) || SOUNDS.said_as_words.contains(word) {
        return false;
    }
    match capitals {
        0 => letters[1].is_ascii_uppercase() || !letters.iter().any(is_vocalic),
        1 => !letters.iter().any(is_vocalic),
        2 | 3 => true,
        // Longer capitals are read as a word if English could begin so.
        _ if is_vocalic(&letters[0]) => {
            letters[0] == b'U' && capitals == 4 && !is_vocalic(&letters[2])
        }
        _ => {
            let opens_well = is_vocalic(&letters[1])
                || matches!(
                    letters,
                    [
                        b'S',
                        b'C' | b'H' | b'K' | b'L' | b'M' | b'N' | b'P' | b'T' | b'W',
                        ..
                    ] | [b'F', b'L' | b'R', ..]
                );
            !opens_well || !letters[..4].iter().any(is_vocalic)
        }
    }
}
