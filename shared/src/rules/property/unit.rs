//! Units and currencies in a property's name: `weight_kg`, `Revenue (USD millions)`, `price per night`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::english::{Sections, counts_many, plural};

const UNITS: Sections = Sections(include_str!("../data/units.txt"));

struct Spelling {
    /// With `#` for the number. One that ends in `+` is a word that takes a plural.
    written: &'static str,
    /// The list of nouns that this spelling must follow, where it could also be an ordinary word.
    only_after: Option<&'static str>,
}

static SPELLINGS: LazyLock<FxHashMap<&'static str, Vec<Spelling>>> = LazyLock::new(|| {
    let mut spellings = FxHashMap::<_, Vec<_>>::default();
    for (name, written) in UNITS.definitions("units") {
        let (name, only_after) = name
            .split_once(" after ")
            .map_or((name, None), |(name, list)| (name, Some(list)));
        spellings.entry(name).or_default().push(Spelling {
            written,
            only_after,
        });
    }
    spellings
});

/// What is written round a number.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unit {
    written: Option<&'static str>,
    scale: Option<&'static str>,
    /// `per night`, `out of 5`, or a remark in brackets.
    tail: String,
}

impl Unit {
    /// Takes any unit from the end of a property's lower-case words and from the remark after them.
    pub fn take(words: &mut Vec<&str>, remark: &str) -> Self {
        let mut unit = Self::default();
        let mut remark_words: Vec<_> = remark.split_whitespace().collect();
        unit.take_from(&mut remark_words, 0, words.last().copied());
        if !remark_words.is_empty() {
            unit = Self::default();
            unit.tail = format!(" ({remark})");
        }
        unit.take_from(words, 1, None);
        unit
    }

    /// Whether a lower-case word is a unit.
    pub fn is_spelt(word: &str) -> bool {
        SPELLINGS.contains_key(word)
    }

    /// The currency that a code such as `EUR` names.
    pub fn of_currency(code: &str) -> Option<Self> {
        let written = SPELLINGS
            .get(code.to_lowercase().as_str())?
            .first()?
            .written;
        Some(Self {
            written: Some(written),
            ..Self::default()
        })
    }

    /// `keep` words must stay. In a remark, `noun` is the word before it, and any spelling will do.
    fn take_from(&mut self, words: &mut Vec<&str>, keep: usize, noun: Option<&str>) {
        self.take_measure(words, keep, noun);
        let is_rate = |at: &usize| words[*at] == "per" || words[*at..].starts_with(&["out", "of"]);
        if let Some(at) = (keep..words.len().saturating_sub(1)).find(is_rate) {
            // In `price per kg` the unit just taken was the rate's.
            self.tail
                .insert_str(0, &format!(" {}", words.split_off(at).join(" ")));
            self.take_measure(words, keep, noun);
        }
    }

    fn take_measure(&mut self, words: &mut Vec<&str>, keep: usize, noun: Option<&str>) {
        let before = words.len();
        while let Some((start, written)) = self.measure_at_end(words, keep, noun) {
            *(if written.starts_with('×') {
                &mut self.scale
            } else {
                &mut self.written
            }) = Some(written);
            words.truncate(start);
            if words.len() > keep && words.last() == Some(&"of") {
                words.pop();
            }
        }
        if words.len() < before && words.len() > keep && words.last() == Some(&"in") {
            words.pop();
        }
    }

    fn measure_at_end(
        &self,
        words: &[&str],
        keep: usize,
        noun: Option<&str>,
    ) -> Option<(usize, &'static str)> {
        (keep.max(words.len().saturating_sub(4))..words.len()).find_map(|start| {
            let previous = start.checked_sub(1).map(|at| words[at]);
            let spellings = SPELLINGS
                .get(words[start..].join(" ").as_str())
                .filter(|_| previous != Some("per"))?;
            let is_free = |spelling: &&Spelling| {
                (if spelling.written.starts_with('×') {
                    self.scale
                } else {
                    self.written
                })
                .is_none()
            };
            let fits = |spelling: &&Spelling| {
                let is_clue = |clue| words[..start].contains(&clue) || noun == Some(clue);
                spelling
                    .only_after
                    .is_none_or(|list| UNITS.entries(list).any(is_clue))
            };
            let mut free = spellings.iter().filter(is_free);
            let is_surely_unit = noun.is_some() || previous == Some("in");
            let spelling = free
                .clone()
                .find(fits)
                .or_else(|| free.next().filter(|_| is_surely_unit))?;
            Some((start, spelling.written))
        })
    }

    /// Whether it makes a number a measure and not a count.
    pub fn measures(&self) -> bool {
        self.written.is_some()
    }

    pub fn with_measure_of(&self, other: &Self) -> Self {
        Self {
            written: other.written,
            ..self.clone()
        }
    }

    /// A number with its scale and unit, or else with `counted`, a noun: `$2 million a year`, `3 rooms`.
    pub fn around(&self, number: &str, counted: &str) -> String {
        let (before, after) = self
            .written
            .and_then(|written| written.split_once('#'))
            .unwrap_or_default();
        let (sign, digits) = number.split_at(usize::from(number.starts_with('-')));
        let scale = self.scale.map_or("", |scale| scale.trim_start_matches('×'));
        let mut text = [sign, before, digits, scale].concat();
        let noun = match after.strip_suffix('+') {
            Some(noun) => noun.trim_start(),
            None if self.measures() => {
                text.push_str(after);
                ""
            }
            None => counted,
        };
        if !noun.is_empty() {
            let is_one = scale.is_empty() && counts_many(number) == Some(false);
            text.push(' ');
            text.push_str(&if is_one { noun.into() } else { plural(noun) });
        }
        text + &self.tail
    }

    /// What follows a value that brings its own unit.
    pub fn tail(&self) -> &str {
        &self.tail
    }
}
