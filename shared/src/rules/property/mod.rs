//! What a property's name means: its words, its unit, and the frames that can say it.

mod amount;
mod frame;
mod guess;
mod question;
mod table;
mod unit;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use frame::{Frame, Guard, Role, Slot};
pub use table::{Entry, Sense, Stage};
pub use unit::Unit;

use super::vocabulary::{Class, WORDS, is, is_common, is_participle, last_word};
use crate::english::{is_plural, is_preposition, plural};
use crate::record::property_words;

/// The cache is emptied at this size, so that endless new names cannot fill memory.
const MOST_CACHED: usize = 4096;

static EXPANSIONS: LazyLock<FxHashMap<&'static str, &'static str>> =
    LazyLock::new(|| WORDS.pairs("abbreviations"));
static CAPITALS: LazyLock<FxHashMap<String, &'static str>> = LazyLock::new(|| {
    WORDS
        .entries("capitals")
        .map(|word| (word.to_lowercase(), word))
        .collect()
});

thread_local! {
    /// Every row of a table has the same properties, so each is worked out once.
    static CACHE: RefCell<FxHashMap<String, Rc<Property>>> = RefCell::default();
}

pub struct Property {
    /// The whole name in lower-case words.
    pub words: String,
    /// As something that the subject has, without the unit: `maximum depth`.
    pub noun: String,
    pub unit: Unit,
    pub entry: Entry,
    pub frames: Vec<Frame>,
    /// Whether `1` and `0` mean yes and no.
    pub is_question: bool,
    /// Whether `maybe` and `on request` answer it.
    pub is_claim: bool,
}

impl Property {
    pub fn named(name: &str) -> Rc<Self> {
        CACHE.with_borrow_mut(|cache| {
            if let Some(property) = cache.get(name) {
                return Rc::clone(property);
            }
            if cache.len() >= MOST_CACHED {
                cache.clear();
            }
            let property = Rc::new(Self::analyse(name));
            cache.insert(name.to_owned(), Rc::clone(&property));
            property
        })
    }

    fn analyse(name: &str) -> Self {
        let all_words = property_words(&without_inner_capitals(name));
        let (main, remark) = split_remark(&all_words);
        let main = separate_words(main);
        let mut words: Vec<_> = main.split_whitespace().flat_map(unglue).collect();
        if words.len() > 1 && is(words[0], Class::Wrapper) && table::exact(words[1]).is_some() {
            words.remove(0);
        }
        let unit = if table::exact(&main).is_some() && remark.is_empty() {
            Unit::default()
        } else {
            Unit::take(&mut words, remark)
        };
        let key = normalise(words);
        let entry = find_entry(&key);
        // Where the entry is for `room`, `rooms` may still be a count.
        let counts = table::exact(&key).is_none()
            && is_plural(&key)
            && !entry.is_some_and(|entry| entry.frames.contains("number: "));
        let shown = frame::escape(&with_capitals(&key, name));
        let noun = guess::noun_of(&shown);
        let listed = entry
            .into_iter()
            .filter(|entry| !entry.frames.is_empty())
            .flat_map(|entry| Frame::parse_all(entry.frames, &noun));
        let guessed = guess::frames(&shown);
        let guessed = || guessed.iter().flat_map(|frame| Frame::parse_all(frame, ""));
        let counting = guessed()
            .filter(|frame| counts && matches!(frame.guards[..], [Guard::Count | Guard::Year]));
        let is_question = question::is_question(&key)
            || name.ends_with('?')
            || entry.is_some_and(|entry| entry.frames.starts_with("flag:"));
        let is_listed = entry.is_some_and(|entry| !entry.frames.is_empty());
        Self {
            frames: counting.chain(listed).chain(guessed()).collect(),
            noun: guess::noun_of(&with_capitals(&key, name)),
            unit,
            entry: entry.cloned().unwrap_or_default(),
            is_question,
            is_claim: match is_listed {
                true => is_question && !is(last_word(&key), Class::Person),
                false => name.ends_with('?') || question::is_claim(&key),
            },
            words: all_words,
        }
    }

    pub fn means(&self, sense: Sense) -> bool {
        self.entry.sense == Some(sense)
    }
}

/// Lower-cases `mAh`, `GHz` and `IMDb`, whose capitals start no new word.
fn without_inner_capitals(name: &str) -> String {
    let is_sign = |c: char| !c.is_alphanumeric();
    let plain = |piece: &str| {
        let lower = piece.to_lowercase();
        let word = lower.trim_end_matches(is_sign);
        let is_one_word = Unit::is_spelt(word) || CAPITALS.contains_key(word);
        if is_one_word { lower } else { piece.to_owned() }
    };
    name.split_inclusive(is_sign).map(plain).collect()
}

/// The entry for a name, or for what it only rewords: `has author`, `number of goals`.
fn find_entry(key: &str) -> Option<&'static Entry> {
    let exact = |words: &str| table::exact(words).map(|(_, entry)| entry);
    let counted = amount::counted(key).and_then(|things| exact(&plural(things)));
    exact(key)
        .or(counted.filter(|entry| entry.frames.starts_with("count:")))
        .or_else(|| {
            table::find(key.strip_prefix("has ").unwrap_or(key))
                .filter(|_| amount::counted(key).is_none())
        })
}

/// Splits `weight (kg)` or `population 2020` into the name and a remark on it.
fn split_remark(words: &str) -> (&str, &str) {
    let split = words
        .strip_suffix([')', ']'])
        .and_then(|words| words.split_once(['(', '[']));
    let is_year = |word: &str| {
        word.parse()
            .is_ok_and(|year: u16| (1900..2100).contains(&year))
    };
    let dated = || {
        words
            .rsplit_once(' ')
            .filter(|(main, last)| is_year(last) && !is_preposition(last_word(main)))
    };
    split
        .or_else(dated)
        .filter(|(main, _)| !main.trim().is_empty())
        .unwrap_or((words, ""))
}

/// Turns the signs that join the words of a column's name into spaces: `dims.width`, `unit-price`.
fn separate_words(words: &str) -> String {
    let words = words
        .trim_end_matches(['?', ':', '*', ' '])
        .replace('%', " % ")
        .replace('#', " number ");
    let letters: Vec<_> = words.chars().collect();
    let separated = letters.iter().enumerate().map(|(at, &letter)| {
        let is_in_number = at > 0
            && letters[at - 1].is_ascii_digit()
            && letters.get(at + 1).is_some_and(char::is_ascii_digit);
        let joins = matches!(letter, '.' | ':' | ',') || letter == '-' && !words.contains(' ');
        if joins && !is_in_number { ' ' } else { letter }
    });
    separated.collect()
}

/// Splits a word that is two common ones typed together: `debutdate`, but not `candidate`.
fn unglue(word: &str) -> impl Iterator<Item = &str> {
    const HEADS: [&str; 15] = [
        "date", "year", "number", "name", "team", "size", "type", "count", "price", "code",
        "years", "teams", "clubs", "caps", "goals",
    ];
    let mut firsts = HEADS.iter().filter_map(|head| word.strip_suffix(head));
    let is_glued = |first: &&str| {
        first.len() > 3
            && (is_common(first) || is_participle(first))
            && !is_common(word)
            && table::exact(word).is_none()
    };
    let (first, head) = word.split_at(firsts.find(is_glued).map_or(0, str::len));
    [first, head].into_iter().filter(|part| !part.is_empty())
}

/// Spells abbreviations out and puts words in their usual order: `temp max` is `maximum temperature`.
fn normalise(words: Vec<&str>) -> String {
    let mut words: Vec<_> = words
        .into_iter()
        .map(|word| EXPANSIONS.get(word).copied().unwrap_or(word))
        .collect();
    match words[..] {
        [] => return "value".to_owned(),
        [_, .., last] if is(last, Class::Extreme) && !words.contains(&"of") => {
            words.rotate_right(1)
        }
        [_, .., "no"] => {
            words.pop();
            words.push("number");
        }
        ["%", ..] => {
            words[0] = "percentage";
            words.rotate_left(1);
        }
        _ => {}
    }
    let key = words.join(" ");
    // The `author name` is the author.
    let role = || {
        key.strip_suffix(" name")
            .and_then(table::exact)
            .filter(|(_, entry)| entry.value.is_some())
    };
    let listed = table::exact(&key.replace(" the ", " ")).or_else(role);
    listed.map_or(key, |(name, _)| name.to_owned())
}

/// Gives abbreviations their capitals back, and the names in a property that is written as a phrase.
fn with_capitals(key: &str, written: &str) -> String {
    let is_shouted = !written.contains(char::is_lowercase);
    let is_phrase = written.contains(' ')
        && written
            .split(' ')
            .any(|word| word.starts_with(char::is_lowercase) && word.len() > 2);
    let mut kept: FxHashMap<String, &str> = FxHashMap::default();
    for (index, word) in written.split(|c: char| !c.is_alphanumeric()).enumerate() {
        let has_vowel = word.contains(['A', 'E', 'I', 'O', 'U', 'Y']);
        let is_initials = || {
            let lower = word.to_lowercase();
            word == written
                && word.len() < 4
                && !is_common(&lower)
                && table::exact(&lower).is_none()
        };
        let is_abbreviation =
            !word.contains(char::is_lowercase) && (!is_shouted || !has_vowel || is_initials());
        if is_abbreviation || is_phrase && index > 0 {
            kept.insert(word.to_lowercase(), word);
        }
    }
    let shown = key.split_inclusive([' ', '-']).flat_map(|piece| {
        let (word, end) = piece.split_at(piece.trim_end_matches([' ', '-']).len());
        let known = CAPITALS.get(word).or(kept.get(word));
        [known.copied().unwrap_or(word), end]
    });
    shown.collect()
}

#[cfg(test)]
#[test]
fn every_frame_in_the_table_is_well_formed() {
    for entry in table::entries()
        .iter()
        .filter(|entry| !entry.frames.is_empty())
    {
        for frame in Frame::parse_all(entry.frames, "noun") {
            assert!(
                !frame.pattern.contains(": "),
                "unknown guard in {}",
                entry.frames
            );
            assert!(
                crate::english::known_verb(&frame.verb).is_some(),
                "unknown verb in {}",
                frame.pattern
            );
            assert_eq!(
                frame.slot == Slot::Absent,
                matches!(frame.guards[..], [Guard::Flag | Guard::Nothing]),
                "{}",
                frame.pattern
            );
        }
    }
}
