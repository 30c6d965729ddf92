//! Patterns that values are tested against, and the tables that reword values.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::wording;
use crate::rules::plain_answer;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Pattern {
    /// In lower case.
    Exactly(String),
    /// The words before, between and after the stars: two parts at least.
    Starred(Vec<String>),
    /// A number, or a date's year, in this range.
    Within(RangeInclusive<f64>),
    AnyNumber,
    /// A date with its day.
    AnyDate,
}

impl Pattern {
    /// What the first star stands for, or the whole value where there is none.
    pub fn capture<'v>(&self, value: &'v str) -> Option<&'v str> {
        let fits = match self {
            Self::Starred(parts) => return capture_starred(parts, value),
            Self::Exactly(wanted) if wanted == "yes" || wanted == "no" => {
                answer(value) == Some(wanted)
            }
            Self::Exactly(wanted) if value.is_ascii() => wanted.eq_ignore_ascii_case(value),
            Self::Exactly(wanted) => *wanted == value.to_lowercase(),
            Self::Within(range) => wording::number(value)
                .or_else(|| wording::year(value))
                .is_some_and(|number| range.contains(&number)),
            Self::AnyNumber => wording::number(value).is_some(),
            Self::AnyDate => wording::is_day(value),
        };
        fits.then_some(value)
    }
}

/// `yes` for `Y` and `TRUE`, since a spreadsheet may save an answer either way.
fn answer(value: &str) -> Option<&'static str> {
    plain_answer(value).map(|is_yes| if is_yes { "yes" } else { "no" })
}

/// Whether `value` fits one of the patterns. With none, every value does.
pub(super) fn admits(patterns: &[Pattern], value: &str) -> bool {
    patterns.is_empty() || patterns.iter().any(|one| one.capture(value).is_some())
}

/// The first star takes all that it can, so `* (*)` cuts off only the last bracket.
fn capture_starred<'v>(parts: &[String], value: &'v str) -> Option<&'v str> {
    let [first, middle @ .., last] = parts else {
        return None;
    };
    let is_at = |text: &str, start: usize, part: &str| {
        text.get(start..start + part.len())
            .is_some_and(|found| found.eq_ignore_ascii_case(part))
    };
    let mut rest = is_at(value, 0, first).then(|| &value[first.len()..])?;
    let end = rest.len().checked_sub(last.len())?;
    rest = is_at(rest, end, last).then(|| &rest[..end])?;
    for part in middle.iter().rev() {
        let latest = rest.len().checked_sub(part.len())?;
        rest = &rest[..(0..=latest).rfind(|&start| is_at(rest, start, part))?];
    }
    Some(rest)
}

/// A table's words for a value.
#[derive(Clone, Debug)]
pub(super) struct Wording {
    /// The words before, between and after the gaps.
    pub parts: Vec<String>,
    /// Whether the gaps take the whole value, and not just what the pattern's star matched.
    pub takes_whole: bool,
}

/// The words for values. A whole value is looked up first, then the other patterns in order.
#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    exact: FxHashMap<String, Wording>,
    general: Vec<(Pattern, Wording)>,
}

/// A reworded value.
pub(super) struct Reworded<'t> {
    pub text: Cow<'t, str>,
    /// Whether the table's own words come first, which may take a capital as a value may not.
    pub starts_with_own_words: bool,
}

impl Table {
    pub fn add(&mut self, pattern: Pattern, wording: Wording) {
        match pattern {
            Pattern::Exactly(value) => {
                if value == "yes" || value == "no" {
                    self.general
                        .push((Pattern::Exactly(value.clone()), wording.clone()));
                }
                self.exact.entry(value).or_insert(wording);
            }
            general => self.general.push((general, wording)),
        }
    }

    pub fn reword(&self, value: &str) -> Option<Reworded<'_>> {
        let exact = (!self.exact.is_empty())
            .then(|| self.exact.get(&value.to_lowercase()))
            .flatten();
        let (Wording { parts, takes_whole }, captured) =
            exact.map(|wording| (wording, value)).or_else(|| {
                self.general
                    .iter()
                    .find_map(|(pattern, wording)| Some((wording, pattern.capture(value)?)))
            })?;
        let text = match parts.as_slice() {
            [whole] => Cow::Borrowed(whole.as_str()),
            _ => Cow::Owned(parts.join(if *takes_whole { value } else { captured })),
        };
        (!text.trim().is_empty()).then(|| Reworded {
            text,
            starts_with_own_words: !parts[0].is_empty(),
        })
    }
}
