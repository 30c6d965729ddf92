//! A text as words that can be compared and looked up.

use std::hash::BuildHasher;
use std::ops::{Deref, Range};

use rustc_hash::FxBuildHasher;

use super::dates::{self, Date};
use super::lexicon::{Class, Entry, look_up};
use super::numbers::Number;
use super::scan::scan;

/// What separates a word from the one before it, from the tightest to the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    None,
    Hyphen,
    Space,
    /// A comma, a bracket or the like.
    Pause,
    /// The start of a sentence.
    Stop,
}

#[derive(Clone, Debug)]
pub(crate) struct Word {
    /// In lower case and without accents; a number is in its plainest digits.
    pub key: String,
    pub range: Range<usize>,
    /// The end, with any possessive ending.
    pub(super) tail: usize,
    pub gap: Gap,
    pub is_capitalised: bool,
    /// Written all in capitals.
    pub is_upper: bool,
    /// One letter, or several with full stops between them.
    pub(super) is_initials: bool,
    pub number: Option<Number>,
    /// Equal for words that are [`Word::same_as`] each other.
    pub root: u64,
    pub(super) entry: &'static Entry,
}

impl Word {
    pub(super) fn new(key: String, written: &str, range: Range<usize>, gap: Gap) -> Self {
        let is_capitalised = written.starts_with(char::is_uppercase);
        let entry = look_up(&key);
        Self {
            tail: range.end,
            range,
            gap,
            is_capitalised,
            is_upper: is_capitalised && !written.contains(char::is_lowercase),
            is_initials: key.len() == 1 && written.starts_with(char::is_alphabetic),
            number: None,
            root: root(&key, entry),
            entry,
            key,
        }
    }

    pub(super) fn set_key(&mut self, key: String) {
        self.entry = look_up(&key);
        self.root = root(&key, self.entry);
        self.key = key;
    }

    pub fn is(&self, class: Class) -> bool {
        self.entry.is(class)
    }

    pub fn is_unit(&self) -> bool {
        !self.entry.units.is_empty()
    }

    /// Whether two words differ at most in number, in British or American spelling, or as synonyms.
    pub fn same_as(&self, other: &Word) -> bool {
        // Jan and Jane have one root, but only a plural or a known spelling may differ so.
        let may_differ = |word: &Word| {
            word.entry.synonym.is_some()
                || ["s", "tre", "our"]
                    .iter()
                    .any(|end| word.key.ends_with(end))
        };
        self.root == other.root && (self.key == other.key || may_differ(self) || may_differ(other))
    }

    /// The key without a verb's or an adverb's ending: "locat" for "located" and "location".
    pub fn stem(&self) -> &str {
        const ENDINGS: [&str; 16] = [
            "ations", "ation", "ions", "ion", "ing", "ies", "ied", "ers", "ed", "er", "es", "ly",
            "s", "e", "y", "t",
        ];
        let shortened = |ending| self.key.strip_suffix(ending).filter(|stem| stem.len() > 2);
        ENDINGS.into_iter().find_map(shortened).unwrap_or(&self.key)
    }
}

fn root(key: &str, entry: &Entry) -> u64 {
    let word = entry.synonym.unwrap_or(key);
    let cut = |word, ending, least| cut_ending(word, ending, least).unwrap_or(word);
    let word = if word.ends_with("ss") {
        word
    } else {
        cut(word, "s", 3)
    };
    let respelt = [
        ("tre", "ter"),
        ("ter", "ter"),
        ("our", "or"),
        ("or", "or"),
        ("ie", "y"),
        ("y", "y"),
    ]
    .into_iter()
    .find_map(|(from, to)| Some((cut_ending(word, from, 2)?, to)));
    FxBuildHasher.hash_one(respelt.unwrap_or((cut(word, "e", 3), "")))
}

fn cut_ending<'a>(word: &'a str, ending: &str, least: usize) -> Option<&'a str> {
    word.strip_suffix(ending).filter(|rest| rest.len() >= least)
}

/// A text's words, with an index of them.
#[derive(Debug)]
pub(crate) struct Words<'a> {
    pub text: &'a str,
    /// Whether capitals tell names from other words, as they do not in a text all in one case.
    pub is_cased: bool,
    words: Vec<Word>,
    pub dates: Vec<(Range<usize>, Date)>,
    by_root: Vec<(u64, usize)>,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        let words = scan(text);
        let mut by_root: Vec<_> = words.iter().map(|word| word.root).zip(0..).collect();
        by_root.sort_unstable();
        Self {
            text,
            is_cased: words.iter().any(|word| word.is_capitalised)
                && text.contains(char::is_lowercase),
            dates: dates::find(&words),
            words,
            by_root,
        }
    }

    /// The places of the words that have this root, in order.
    pub fn places(&self, root: u64) -> impl ExactSizeIterator<Item = usize> {
        let start = self.by_root.partition_point(|&(other, _)| other < root);
        let end = self.by_root.partition_point(|&(other, _)| other <= root);
        self.by_root[start..end].iter().map(|&(_, place)| place)
    }

    /// The bytes that some words cover.
    pub fn bytes(&self, places: &Range<usize>) -> Range<usize> {
        self[places.start].range.start..self[places.end - 1].range.end
    }

    /// The characters between a word and the one before it.
    pub fn before(&self, place: usize) -> &'a str {
        let start = place.checked_sub(1).map_or(0, |last| self[last].tail);
        &self.text[start..self[place].range.start]
    }

    /// Whether a word could owe its capital to its place alone.
    pub fn opens_sentence(&self, place: usize) -> bool {
        self[place].gap == Gap::Stop || self.before(place).contains(['.', ':'])
    }

    /// The date that a word is part of.
    pub fn date_at(&self, place: usize) -> Option<&(Range<usize>, Date)> {
        let next = self
            .dates
            .partition_point(|(places, _)| places.end <= place);
        self.dates
            .get(next)
            .filter(|(places, _)| places.contains(&place))
    }
}

impl Deref for Words<'_> {
    type Target = [Word];

    fn deref(&self) -> &[Word] {
        &self.words
    }
}
