//! Finds dates in any of their usual orders.

use std::ops::Range;

use super::words::{Gap, Word};

/// A month, with a day, a year or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Date {
    pub year: Option<u32>,
    pub month: u32,
    pub day: Option<u32>,
    /// Written as in 03/04/1990, where the day and the month could be either way round.
    is_ambiguous: bool,
}

impl Date {
    /// Whether this date, in a text, says nothing that `value` does not.
    pub fn agrees_with(&self, value: &Date) -> bool {
        let same_year = match (self.year, value.year) {
            (Some(said), Some(year)) if said.min(year) < 100 => said % 100 == year % 100,
            (said, year) => said.is_none() || said == year,
        };
        let as_written = self.month == value.month && (self.day.is_none() || self.day == value.day);
        let swapped = self.day == Some(value.month) && value.day == Some(self.month);
        // Two dates in digits follow one convention, whichever it is.
        same_year && (as_written || (swapped && self.is_ambiguous != value.is_ambiguous))
    }

    pub fn parts(&self) -> usize {
        1 + usize::from(self.year.is_some()) + usize::from(self.day.is_some())
    }
}

pub(super) fn find(words: &[Word]) -> Vec<(Range<usize>, Date)> {
    let mut dates = Vec::new();
    let mut at = 0;
    while at < words.len() {
        match in_digits(&words[at..]).or_else(|| with_month_name(&words[at..])) {
            Some((length, date)) => {
                dates.push((at..at + length, date));
                at += length;
            }
            None => at += 1,
        }
    }
    dates
}

fn whole(word: &Word, range: Range<u32>) -> Option<u32> {
    let size = word.number.filter(|number| number.step == 1.0)?.size;
    Some(size as u32).filter(|size| range.contains(size))
}

fn day(word: &Word) -> Option<u32> {
    whole(word, 1..32)
}

fn year(word: &Word) -> Option<u32> {
    whole(word, 100..3000).filter(|_| word.range.len() <= 4)
}

fn month(word: &Word) -> Option<u32> {
    word.entry.month.map(|month| month as u32)
}

fn in_digits(words: &[Word]) -> Option<(usize, Date)> {
    let [first, second, third, rest @ ..] = words else {
        return None;
    };
    let is_spaced = rest.is_empty() && first.range.start == 0 && first.range.len() == 4;
    let is_joined = |word: &Word| (word.gap == Gap::Hyphen || is_spaced) && word.number.is_some();
    // A dash with spaces may lead on to a second date, but a bare one makes a code of it all.
    let goes_on = |word: &Word| {
        is_joined(word) && word.range.start == third.range.end + 1 && year(word).is_none()
    };
    if !is_joined(second) || !is_joined(third) || rest.first().is_some_and(goes_on) {
        return None;
    }
    let (year, month, day, is_ambiguous) = match year(first).filter(|_| first.range.len() == 4) {
        Some(year) => (year, day(second)?, day(third)?, false),
        None => {
            let year = whole(third, 0..3000).filter(|_| matches!(third.range.len(), 2 | 4))?;
            let (one, other) = (day(first)?, day(second)?);
            let (month, day) = if other > 12 {
                (one, other)
            } else {
                (other, one)
            };
            (year, month, day, day <= 12)
        }
    };
    let date = Date {
        year: Some(year),
        month,
        day: Some(day),
        is_ambiguous,
    };
    (month <= 12).then_some((3, date))
}

fn with_month_name(words: &[Word]) -> Option<(usize, Date)> {
    let first = words.first()?;
    if first.number.is_none() && month(first).is_none() {
        return None;
    }
    // Reads the next part, past "of" or "the", and moves `at` beyond it.
    let read = |at: &mut usize, part: fn(&Word) -> Option<u32>| {
        let is_filler = |word: &Word| matches!(word.key.as_str(), "of" | "the" | "in");
        let place = *at + usize::from(is_filler(words.get(*at)?));
        let word = words.get(place)?;
        let follows_abbreviation =
            month(&words[place - 1]).is_some() && words[place - 1].key.len() <= 4;
        let found = part(word).filter(|_| word.gap < Gap::Stop || follows_abbreviation)?;
        *at = place + 1;
        Some(found)
    };
    let mut at = 1;
    let (year, month, day) = if let Some(month) = month(first) {
        let day = read(&mut at, day);
        (read(&mut at, year), month, day)
    } else if let Some(day) = day(first) {
        let month = read(&mut at, month)?;
        let short_year = |word: &Word| whole(word, 0..100).filter(|_| word.gap == Gap::Hyphen);
        (
            read(&mut at, year).or_else(|| read(&mut at, short_year)),
            month,
            Some(day),
        )
    } else {
        let (year, month) = (year(first)?, read(&mut at, month)?);
        let day = read(&mut at, day)?;
        // In "in 1990, May 5 1991" the year belongs to something else.
        if read(&mut at.clone(), self::year).is_some() {
            return None;
        }
        (Some(year), month, Some(day))
    };
    let date = Date {
        year,
        month,
        day,
        is_ambiguous: false,
    };
    (date.parts() > 1).then_some((at, date))
}
