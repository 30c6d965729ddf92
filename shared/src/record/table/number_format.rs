//! A workbook's numbers and dates as the sheet shows them: `00417`, `$1,299.50`, `15%`.
//!
//! Dates are ISO whatever their format, since `03/04/2024` is read two ways.

use calamine::ExcelDateTime;

/// A number in the General format, free of binary noise: Excel keeps 15 digits.
fn general(number: f64) -> String {
    let rounded: f64 = format!("{number:.14e}").parse().unwrap_or(number);
    if rounded != 0.0 && !(1e-15..1e21).contains(&rounded.abs()) {
        return format!("{rounded:e}");
    }
    (rounded + 0.0).to_string()
}

/// A part of a format code.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Piece {
    /// `0`, which shows a zero where there is no digit, or `#`, which shows nothing.
    Digit {
        padded: bool,
    },
    Point,
    Text(char),
}

#[derive(Default)]
struct Pattern {
    pieces: Vec<Piece>,
    grouped: bool,
    percent: bool,
}

impl Pattern {
    /// The code's section for positive numbers, unless it asks for exponents, fractions or scaling.
    fn parse(code: &str) -> Option<Self> {
        let mut pattern = Self::default();
        let mut chars = code.chars().peekable();
        while let Some(c) = chars.next() {
            let pieces = &mut pattern.pieces;
            match c {
                ';' => break,
                '0' | '#' | '?' => pieces.push(Piece::Digit { padded: c == '0' }),
                '.' if !pieces.contains(&Piece::Point) => pieces.push(Piece::Point),
                ',' if chars.peek().is_some_and(|next| "0#?".contains(*next)) => {
                    pattern.grouped = true
                }
                '"' => pieces.extend(chars.by_ref().take_while(|&c| c != '"').map(Piece::Text)),
                '\\' => pieces.extend(chars.next().map(Piece::Text)),
                // Padding as wide as the next character, and filling with it.
                '_' | '*' => drop(chars.next()),
                '[' => {
                    let inside: String = chars.by_ref().take_while(|&c| c != ']').collect();
                    if inside.starts_with(['<', '>', '=']) {
                        return None;
                    }
                    let currency = inside
                        .strip_prefix('$')
                        .and_then(|rest| rest.split('-').next());
                    pieces.extend(currency.unwrap_or_default().chars().map(Piece::Text));
                }
                ',' | '/' | '@' | 'E' | 'e' => return None,
                _ => {
                    pattern.percent |= c == '%';
                    pieces.push(Piece::Text(c));
                }
            }
        }
        pattern.pieces.iter().any(is_digit).then_some(pattern)
    }

    fn show(&self, number: f64) -> String {
        let point = self.pieces.iter().position(|&piece| piece == Piece::Point);
        let (before, after) = self.pieces.split_at(point.unwrap_or(self.pieces.len()));
        let padded = |pieces: &[Piece]| {
            pieces
                .iter()
                .filter(|&&piece| piece == Piece::Digit { padded: true })
                .count()
        };
        let decimals = after.iter().filter(|piece| is_digit(piece)).count().min(15);
        let scale = 10_f64.powi(decimals as i32);
        let size = number.abs() * if self.percent { 100.0 } else { 1.0 };
        // Rounding the 15 digits that Excel keeps makes 1.005 into 1.01, as the sheet does.
        let size = general(size * scale)
            .parse()
            .map_or(size, |scaled: f64| scaled.round() / scale);
        let digits = format!("{size:.decimals$}");
        let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
        let whole = format!("{whole:0>width$}", width = padded(before));
        let kept = fraction
            .trim_end_matches('0')
            .len()
            .max(padded(after))
            .min(fraction.len());
        let sign = if number < 0.0 && size > 0.0 { "-" } else { "" };
        let point = if kept > 0 { "." } else { "" };
        let (start, end): (String, String) = (self.fill(before, &whole), texts(after).collect());
        format!(
            "{sign}{}{point}{}{end}",
            start.trim_start(),
            &fraction[..kept]
        )
        .trim()
        .to_owned()
    }

    /// Sets digits into their places from the right. The leftmost place takes all that remain.
    fn fill(&self, pieces: &[Piece], digits: &str) -> String {
        let mut digits = digits.chars().rev().enumerate();
        let leftmost = pieces.iter().position(is_digit);
        let mut reversed = Vec::new();
        let mut set = |reversed: &mut Vec<char>, count: usize| {
            for (place, digit) in digits.by_ref().take(count) {
                reversed.extend((self.grouped && place > 0 && place % 3 == 0).then_some(','));
                reversed.push(digit);
            }
        };
        if leftmost.is_none() {
            set(&mut reversed, usize::MAX);
        }
        for (index, piece) in pieces.iter().enumerate().rev() {
            match piece {
                Piece::Text(c) => reversed.push(*c),
                _ => set(
                    &mut reversed,
                    if Some(index) == leftmost {
                        usize::MAX
                    } else {
                        1
                    },
                ),
            }
        }
        reversed.into_iter().rev().collect()
    }
}

fn is_digit(piece: &Piece) -> bool {
    matches!(piece, Piece::Digit { .. })
}

fn texts(pieces: &[Piece]) -> impl Iterator<Item = char> {
    pieces.iter().filter_map(|piece| match piece {
        Piece::Text(c) => Some(*c),
        _ => None,
    })
}

/// Excel's limit on the length of a format code.
const LONGEST_CODE: usize = 255;

pub(super) fn show_number(number: f64, code: &str) -> String {
    let usable = code.len() <= LONGEST_CODE && number.abs() < 1e21;
    match Pattern::parse(code).filter(|_| usable) {
        Some(pattern) => pattern.show(number),
        None => general(number),
    }
}

/// The serial number after Excel's last day, 31 December 9999.
const END_OF_TIME: f64 = 2_958_466.0;

pub(super) fn show_date(date: &ExcelDateTime, code: &str) -> String {
    let serial = date.as_f64();
    if !(0.0..END_OF_TIME).contains(&serial) {
        return general(serial);
    }
    let clock = |hours: u64, minutes: u64, seconds: u64| match seconds {
        0 => format!("{hours:02}:{minutes:02}"),
        _ => format!("{hours:02}:{minutes:02}:{seconds:02}"),
    };
    // What stands in brackets is a locale, a colour or elapsed time.
    let letters: String = code
        .split(['[', ']'])
        .step_by(2)
        .collect::<String>()
        .to_lowercase();
    let shows = |letter| letters.contains(letter);
    let seconds = (serial * 86_400.0).round() as u64;
    if date.is_duration() || (shows('s') && !shows('d') && !shows('y')) {
        return match seconds / 3600 {
            0 if !shows('h') && !date.is_duration() => {
                format!("{}:{:02}", seconds / 60, seconds % 60)
            }
            hours => format!("{hours}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
        };
    }
    let time = clock(seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    let (year, month, day, ..) = date.to_ymd_hms_milli();
    match (shows('d'), shows('y')) {
        (false, false) if shows('h') => time,
        (false, true) if shows('m') => format!("{year}-{month:02}"),
        (false, true) => year.to_string(),
        _ if shows('h') && !seconds.is_multiple_of(86_400) => {
            format!("{year}-{month:02}-{day:02} {time}")
        }
        _ => format!("{year}-{month:02}-{day:02}"),
    }
}

#[cfg(test)]
mod tests {
    use calamine::ExcelDateTimeType;

    use super::*;

    #[test]
    fn numbers_look_as_the_sheet_shows_them() {
        for (number, code, shown) in [
            (417.0, "00000", "00417"),
            (0.1 + 0.2, "General", "0.3"),
            (9_780_141_036_144.0, "General", "9780141036144"),
            (4.5, "0.00", "4.50"),
            (1.005, "0.00", "1.01"),
            (4.5, "0.0#", "4.5"),
            (0.153, "0.0%", "15.3%"),
            (-1299.5, "\"$\"#,##0.00;[Red](\"$\"#,##0.00)", "-$1,299.50"),
            (89.0, r#"_("$"* #,##0.00_);_("$"* \(#,##0.00\)"#, "$89.00"),
            (1234.0, r"#,##0.00\ [$€-407]", "1,234.00 €"),
            (1.2, "0.0\" kg\"", "1.2 kg"),
            (12.0, "0\" kg\"", "12 kg"),
            (5_550_100.0, "000-0000", "555-0100"),
            (1500.0, "0.00E+00", "1500"),
            (1_500_000.0, "0.0,,\"M\"", "1500000"),
        ] {
            assert_eq!(show_number(number, code), shown, "{code}");
        }
    }

    #[test]
    fn dates_are_iso_and_no_finer_than_the_sheet_shows() {
        for (serial, code, shown) in [
            (45_366.0, "mm-dd-yy", "2024-03-15"),
            (45_366.604_166_666_7, "m/d/yy h:mm", "2024-03-15 14:30"),
            (45_366.0, "[$-409]mmm\\-yy", "2024-03"),
            (0.395_833_333_3, "h:mm", "09:30"),
            (0.002_430_555_6, "mm:ss", "3:30"),
        ] {
            let date = ExcelDateTime::new(serial, ExcelDateTimeType::DateTime, false);
            assert_eq!(show_date(&date, code), shown, "{code}");
        }
    }
}
