//! What one cell holds: a number, a date, a list, or nothing.

use std::borrow::Cow;

use crate::record::names::NAMES;

const CURRENCIES: [char; 6] = ['$', '£', '€', '¥', '₹', '₩'];

/// Whether a trimmed cell is a mark such as `n/a`, which says that there is no value.
pub(super) fn is_missing(cell: &str) -> bool {
    cell.len() <= 7 && !cell.starts_with(|c: char| c.is_ascii_digit()) && NAMES.missing.has(cell)
}

/// Whether a trimmed cell has a value.
pub(super) fn is_value(cell: &str) -> bool {
    !cell.is_empty() && !is_missing(cell)
}

/// The size of `-1,234.5`, `1.234,5`, `$89` or `12%`.
///
/// This only tells numbers from words and totals from rows. Values stay as they were typed, so
/// misjudging `1.234` changes none.
pub(super) fn number(cell: &str) -> Option<f64> {
    let is_sign = |c: char| CURRENCIES.contains(&c) || c == '%' || c.is_whitespace();
    let digits = cell.trim_matches(is_sign);
    if !digits.ends_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    if let Ok(number) = digits.parse() {
        return Some(number);
    }
    let is_mark = |c: char| ",.'".contains(c) || c.is_whitespace();
    let unsigned = digits
        .trim_start_matches(['-', '+'])
        .trim_start_matches(CURRENCIES);
    let groups: Vec<_> = unsigned.split(is_mark).collect();
    let is_digits = |group: &&str| !group.is_empty() && group.bytes().all(|b| b.is_ascii_digit());
    let [_, middle @ .., last] = &groups[..] else {
        return unsigned
            .parse()
            .ok()
            .map(|size: f64| if digits.starts_with('-') { -size } else { size });
    };
    if !groups.iter().all(is_digits) || middle.iter().any(|group| group.len() != 3) {
        return None;
    }
    let decimals = if last.len() == 3 { 0 } else { last.len() };
    let sign = if digits.starts_with('-') { "-" } else { "" };
    format!("{sign}{}e-{decimals}", groups.concat())
        .parse()
        .ok()
}

/// Whether a cell is a date or a time, such as `2024-03-15`, `3 May 2020` or `14:30`.
pub(super) fn is_date(cell: &str) -> bool {
    let runs = |keep: fn(char) -> bool| cell.split(move |c| !keep(c)).filter(|run| !run.is_empty());
    let is_date_word = |word: &str| {
        let start: String = word.chars().take(3).flat_map(char::to_lowercase).collect();
        NAMES.date_word.has(&start)
    };
    let is_joined = || cell.contains(['-', '/', '.', ':']) || cell.contains(char::is_alphabetic);
    cell.len() <= 35
        && runs(|c| c.is_ascii_digit()).nth(1).is_some()
        && is_joined()
        && runs(char::is_alphabetic).all(is_date_word)
}

pub(super) fn is_figure(cell: &str) -> bool {
    number(cell).is_some() || is_date(cell)
}

/// A bare number with its unit; any other value as it is.
pub(super) fn with_unit<'a>(value: Cow<'a, str>, unit: &str) -> Cow<'a, str> {
    if number(&value).is_none() || value.contains(CURRENCIES) || value.contains('%') {
        return value;
    }
    Cow::Owned(match value.strip_prefix('-') {
        Some(size) if unit.ends_with(CURRENCIES) => format!("-{unit}{size}"),
        None if unit.ends_with(CURRENCIES) => format!("{unit}{value}"),
        _ if unit == "%" => format!("{value}%"),
        _ => format!("{value} {unit}"),
    })
}

/// Whether a spreadsheet that opens a CSV file would take this cell for a formula.
fn would_run(cell: &str) -> bool {
    let cell = cell.trim_start();
    cell.starts_with(['=', '+', '-', '@']) && number(cell).is_none() && !is_missing(cell)
}

/// The cell behind an apostrophe if it would run, as spreadsheets mark text.
pub(crate) fn guard(cell: &str) -> Cow<'_, str> {
    if would_run(cell) {
        Cow::Owned(format!("'{cell}"))
    } else {
        Cow::Borrowed(cell)
    }
}

/// The cell without the apostrophe that [`guard`] gave it.
pub(in crate::record) fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|rest| would_run(rest))
        .unwrap_or(cell)
}

/// What stands between the brackets of `[a, b]`.
pub(super) fn bracketed(cell: &str) -> Option<&str> {
    let inside = cell.strip_prefix('[')?.strip_suffix(']')?;
    (!inside.contains(']')).then_some(inside)
}

/// The values in a cell of a list column: `a; b`, `a, b, and c`, `[a, b]` or `["a", "b"]`.
pub(super) fn list_items(cell: &str, separator: char) -> Vec<&str> {
    let (mut rest, separator) = bracketed(cell).map_or((cell, separator), |inside| (inside, ','));
    let mut items = Vec::new();
    while !rest.is_empty() {
        let (item, after) = first_item(rest.trim_start(), separator);
        let is_last = after.is_empty() && !items.is_empty();
        items.push(
            item.strip_prefix("and ")
                .filter(|_| is_last)
                .unwrap_or(item),
        );
        rest = after;
    }
    items.retain(|item| !item.is_empty());
    items
}

/// A list's first item, and what follows its separator.
fn first_item(list: &str, separator: char) -> (&str, &str) {
    for quote in ['"', '\''] {
        if let Some((item, after)) = list
            .strip_prefix(quote)
            .and_then(|inside| inside.split_once(quote))
        {
            let after = after.trim_start_matches(' ');
            if after.is_empty() || after.starts_with(separator) {
                return (item, after.get(1..).unwrap_or_default());
            }
        }
    }
    let mut depth = 0_usize;
    for (at, c) in list.char_indices() {
        let in_number = || {
            let digits = list[at + 1..]
                .bytes()
                .take_while(u8::is_ascii_digit)
                .take(4);
            c == ',' && list[..at].ends_with(|c: char| c.is_ascii_digit()) && digits.count() == 3
        };
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ if c == separator && depth == 0 && !in_number() => {
                return (list[..at].trim_end(), &list[at + 1..]);
            }
            _ => {}
        }
    }
    (list.trim_end(), "")
}

pub(super) fn is_cross(cell: &str) -> bool {
    matches!(cell, "x" | "X")
}
