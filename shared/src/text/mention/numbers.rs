//! Reads numbers in digits and in words: `16,000`, `3500.0`, `63rd`, `twenty-five`, `$1.2m`.

use super::words::{Gap, Word};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Number {
    /// Without its sign, since a dash before a number is often no minus.
    pub size: f64,
    pub is_negative: bool,
    /// The worth of the last digit written: 100,000 in "1.8 million".
    pub step: f64,
    /// The scale that was written after it, or 1.
    pub scale: f64,
    pub is_ordinal: bool,
    pub in_words: bool,
}

/// The length of the number at the start of `text`. A tokeniser may have spaced out its marks.
pub(super) fn digits_length(text: &str) -> usize {
    let run = |from: usize| text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let after = |at: usize, marks: &[&str]| {
        let mark = marks.iter().find(|&mark| text[at..].starts_with(mark))?;
        Some((at + mark.len(), run(at + mark.len()))).filter(|&(_, digits)| digits > 0)
    };
    let mut end = run(0);
    if end <= 3 && !text.starts_with('0') {
        while let Some((start, 3)) = after(end, &[",", " , ", "\u{a0}", "\u{202f}"]) {
            end = start + 3;
        }
    }
    let Some((start, digits)) = after(end, &[".", " . "]) else {
        return end;
    };
    // A second point makes a date or a version of it, whose parts are numbers of their own.
    match after(start + digits, &["."]) {
        Some(_) => end,
        None => start + digits,
    }
}

/// Gives each number its worth, and makes one word of a number that is written as several.
pub(super) fn read(words: Vec<Word>, text: &str) -> Vec<Word> {
    let mut read: Vec<Word> = Vec::with_capacity(words.len());
    for mut word in words {
        let is_money = read.len() > 1 && is_currency(&read[read.len() - 2]);
        if let Some(last) = read.last_mut()
            && let Some(number) = extended(last, &word, is_money)
        {
            (last.range.end, last.tail) = (word.range.end, word.tail);
            set_number(last, number);
            continue;
        }
        if word.key.starts_with(|c: char| c.is_ascii_digit()) {
            let follows_point = word.gap == Gap::Hyphen && text[..word.range.start].ends_with('.');
            if follows_point && let Some(rest) = split_at_point(&mut word, text) {
                read_digits(&mut word, text);
                read.push(std::mem::replace(&mut word, rest));
            }
            read_digits(&mut word, text);
        } else if let Some(size) = word.entry.cardinal.or(word.entry.ordinal) {
            let number = Number {
                is_ordinal: word.entry.ordinal.is_some(),
                in_words: true,
                ..whole(size)
            };
            let entry = word.entry;
            set_number(&mut word, number);
            // A second stays a unit of time.
            word.entry = entry;
        }
        read.push(word);
    }
    read
}

/// The end of `15.03.1932` was scanned as a decimal.
fn split_at_point(word: &mut Word, text: &str) -> Option<Word> {
    let written = &text[word.range.clone()];
    let (first, rest) = written.split_once('.').filter(|_| !written.contains(' '))?;
    let start = word.range.start + first.len() + 1;
    let second = Word::new(rest.to_owned(), rest, start..word.range.end, Gap::Hyphen);
    (word.range.end, word.tail) = (start - 1, start - 1);
    word.set_key(first.to_owned());
    Some(second)
}

fn whole(size: f64) -> Number {
    Number {
        size,
        is_negative: false,
        step: 1.0,
        scale: 1.0,
        is_ordinal: false,
        in_words: false,
    }
}

pub(super) fn is_currency(word: &Word) -> bool {
    word.is_unit()
        && !word
            .key
            .starts_with(|c: char| c.is_alphabetic() || c == '%')
}

/// The key keeps leading zeros and every digit, which a code needs and a float would lose.
fn read_digits(word: &mut Word, text: &str) {
    let mut key = word.key.clone();
    key.retain(|c| c.is_ascii_digit() || c == '.');
    let Ok(size) = key.parse() else { return };
    let decimals = key
        .split_once('.')
        .map_or(0, |(_, decimals)| decimals.len());
    if decimals > 0 {
        key.truncate(key.trim_end_matches('0').trim_end_matches('.').len());
    }
    let before = text[..word.range.start].trim_end_matches(['$', '£', '€']);
    let is_negative = before
        .strip_suffix(['-', '−'])
        .is_some_and(|rest| !rest.ends_with(|c: char| c.is_alphanumeric() || "-%".contains(c)));
    word.number = Some(Number {
        is_negative,
        step: 10f64.powi(-(decimals.min(20) as i32)),
        ..whole(size)
    });
    word.set_key(key);
}

fn set_number(word: &mut Word, number: Number) {
    // Rounding hides that 4.1 times a million is not whole in binary.
    let size = (number.size * 1e4).round() / 1e4;
    word.number = Some(Number { size, ..number });
    word.set_key(size.to_string());
}

/// The number that `last` becomes if `next` is its ending, its scale or more of its words.
fn extended(last: &Word, next: &Word, is_money: bool) -> Option<Number> {
    let number = last.number.filter(|number| !number.is_ordinal)?;
    if next.gap > Gap::Space {
        return None;
    }
    let is_attached = next.gap == Gap::None;
    if is_attached && matches!(next.key.as_str(), "st" | "nd" | "rd" | "th") {
        return Some(Number {
            is_ordinal: true,
            ..number
        });
    }
    let money_scale = next
        .entry
        .money_scale
        .filter(|_| is_attached && (is_money || next.key == "k"));
    if let Some(scale) = next
        .entry
        .scale
        .or(money_scale)
        .filter(|&scale| scale > number.scale)
    {
        return Some(Number {
            size: number.size * scale,
            step: number.step * scale,
            scale,
            ..number
        });
    }
    let more = next.entry.cardinal.or(next.entry.ordinal)?;
    let room = if more < 10.0 { 10.0 } else { 100.0 };
    (number.in_words && number.size >= 20.0 && number.size % room == 0.0).then_some(Number {
        size: number.size + more,
        step: 1.0,
        is_ordinal: next.entry.ordinal.is_some(),
        ..number
    })
}
