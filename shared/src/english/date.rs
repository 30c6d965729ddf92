//! Dates, read in the forms that cannot be mistaken and written as `4 May 1981`.

use std::fmt;

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// A day, or a whole month.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    pub year: u16,
    month: u8,
    day: Option<u8>,
}

impl Date {
    /// Reads `1981-05-04`, `1981/05/04`, `4 May 1981`, `May 4, 1981` and `May 1981`.
    ///
    /// `04/05/1981` is not read, because it means two different days.
    pub fn parse(text: &str) -> Option<Self> {
        if !(7..=32).contains(&text.len()) {
            return None;
        }
        let text = ["T00:00:00Z", "T00:00:00", " 00:00:00"]
            .iter()
            .find_map(|midnight| text.strip_suffix(midnight))
            .unwrap_or(text);
        let mut parts = text
            .split([' ', '-', '/', ','])
            .filter(|part| !part.is_empty());
        let (year, month, day) = match (parts.next()?, parts.next()?, parts.next(), parts.next()) {
            (_, _, _, Some(_)) => return None,
            _ if text.starts_with('-') => return None,
            (month, year, None, _) => (year, month_number(month)?, None),
            (first, second, Some(third), _) => match (month_number(first), month_number(second)) {
                (Some(month), _) => (third, month, Some(second)),
                (_, Some(month)) => (third, month, Some(first)),
                _ if first.len() == 4 => (first, second.parse().ok()?, Some(third)),
                _ => return None,
            },
        };
        // `APR-014` and `MAR-1001` are codes.
        let is_code = day.is_none()
            && !text.contains(' ')
            && !year
                .parse()
                .is_ok_and(|year: u16| (1900..2100).contains(&year));
        if is_code || !(3..=4).contains(&year.len()) {
            return None;
        }
        let day = match day {
            Some(day) => Some(
                day.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h'])
                    .parse()
                    .ok()?,
            ),
            None => None,
        };
        Some(Self {
            year: year.parse().ok()?,
            month,
            day,
        })
        .filter(Self::exists)
    }

    /// `on` a day, `in` a month.
    pub fn preposition(&self) -> &'static str {
        if self.day.is_some() { "on" } else { "in" }
    }

    fn exists(&self) -> bool {
        let divides = |years| self.year.is_multiple_of(years);
        let length = match self.month {
            2 if divides(4) && (!divides(100) || divides(400)) => 29,
            2 => 28,
            4 | 6 | 9 | 11 => 30,
            1..=12 => 31,
            _ => return false,
        };
        self.day.is_none_or(|day| (1..=length).contains(&day))
    }
}

impl fmt::Display for Date {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(day) = self.day {
            write!(out, "{day} ")?;
        }
        write!(out, "{} {}", MONTHS[usize::from(self.month) - 1], self.year)
    }
}

fn month_number(word: &str) -> Option<u8> {
    let word = word.trim_end_matches('.');
    let is_named = |month: &&str| {
        word.len() >= 3
            && month
                .get(..word.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(word))
    };
    MONTHS
        .iter()
        .position(is_named)
        .map(|index| index as u8 + 1)
}
