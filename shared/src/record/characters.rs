//! From bytes to text, and from text as it was saved to text as it was meant.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::error::{ReadError, Result};

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    // UTF-16 without its mark passes for UTF-8 with a NUL in every other byte.
    if text.bytes().take(2).any(|byte| byte == 0) {
        return Err(not_unicode("", 1));
    }
    if malformed {
        return Err(not_unicode(&text, 1));
    }
    Ok(text)
}

/// The error for decoded text that holds replacement characters and starts on `first_line`.
pub(super) fn not_unicode(text: &str, first_line: usize) -> ReadError {
    let good = text.split('\u{fffd}').next().unwrap_or_default();
    ReadError::new(
        "the text is not in the UTF-8 encoding; save it as UTF-8 (in Excel, \"CSV UTF-8\")",
    )
    .on_line(first_line + count_line_ends(good))
}

/// The length of the line end that `bytes` starts with: LF, CR, CR LF or CR CR LF.
pub(super) fn line_end_length(bytes: &[u8]) -> usize {
    match bytes {
        [b'\r', b'\r', b'\n', ..] => 3,
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

pub(super) fn count_line_ends(text: &str) -> usize {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'\r', b'\n', bytes)
        .filter(|&at| line_end_length(&bytes[at..]) == 1)
        .count()
}

/// The lines of a text, whichever way they end.
pub(crate) fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\r', b'\n', text.as_bytes()).unwrap_or(text.len());
        let (line, rest) = text.split_at(end);
        text = &rest[line_end_length(rest.as_bytes())..];
        Some(line)
    })
}

/// Gives the line of each of a rising series of offsets, in one pass over the text.
pub(super) struct LineCounter<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str, first_line: usize) -> Self {
        Self {
            text,
            offset: 0,
            line: first_line,
        }
    }

    pub fn line_at(&mut self, offset: usize) -> usize {
        if let Some(passed) = self.text.get(self.offset..offset) {
            self.line += count_line_ends(passed);
            self.offset = offset;
        }
        self.line
    }
}

/// A value on one line, with single spaces, composed accents and nothing invisible.
pub(super) fn tidy(value: &str) -> Cow<'_, str> {
    let value = value.trim();
    let mut before = 0;
    let plain = value.bytes().all(|byte| {
        let doubled = before == b' ' && byte == b' ';
        // 0xC2 starts more controls and the no-break space. What may combine starts from 0xCC.
        let is_invisible = byte == 0x7f || (before == 0xc2 && byte <= 0xa0);
        before = byte;
        (b' '..0xcc).contains(&byte) && !is_invisible && !doubled
    });
    if plain {
        return Cow::Borrowed(value);
    }
    let visible: String = without_colours(value)
        .chars()
        .filter(|&c| !is_invisible(c))
        .nfc()
        .collect();
    Cow::Owned(visible.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// A value without the colour codes that a terminal's output leaves in it.
fn without_colours(value: &str) -> Cow<'_, str> {
    let Some((start, coloured)) = value.split_once("\u{1b}[") else {
        return Cow::Borrowed(value);
    };
    let after_code = |part| str::trim_start_matches(part, |c: char| c.is_ascii_digit() || c == ';');
    let parts = coloured
        .split("\u{1b}[")
        .map(|part| after_code(part).strip_prefix('m').unwrap_or(part));
    Cow::Owned([start].into_iter().chain(parts).collect())
}

fn is_invisible(c: char) -> bool {
    (c.is_control() && !c.is_whitespace()) || matches!(c, '\u{200b}' | '\u{feff}')
}

/// A text as written, but trimmed, with composed accents and with LF for its line ends.
pub(super) fn tidy_text(text: &str) -> String {
    let text = text.trim_end_matches('\0').trim();
    // In UTF-8, no character below U+0300 has a byte as high as 0xCC, and none of them combines.
    let is_unusual = |found, byte| found | (byte >= 0xcc) | (byte == b'\r');
    if !text.bytes().fold(false, is_unusual) {
        return text.to_owned();
    }
    lines(text).collect::<Vec<_>>().join("\n").nfc().collect()
}

/// A reference text, unless it is empty: an empty one is absent.
pub(crate) fn reference(text: &str) -> Option<String> {
    Some(tidy_text(text)).filter(|text| !text.is_empty())
}
