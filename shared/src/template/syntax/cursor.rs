//! A stretch of the source that remembers where it lies, so that errors can point at it.

use std::ops::Range;

use crate::template::error::Fault;

#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch<'s> {
    pub text: &'s str,
    pub start: usize,
}

impl<'s> Stretch<'s> {
    pub fn whole(text: &'s str) -> Self {
        Self { text, start: 0 }
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn part(self, range: Range<usize>) -> Self {
        Self {
            start: self.start + range.start,
            text: &self.text[range],
        }
    }

    pub fn after(self, bytes: usize) -> Self {
        self.part(bytes..self.text.len())
    }

    pub fn trim(self) -> Self {
        let lead = self.text.len() - self.text.trim_start().len();
        self.part(lead..lead + self.text.trim().len())
    }

    pub fn fault(self, message: impl Into<String>, mend: impl Into<String>) -> Fault {
        Fault::new(self.range(), message, mend)
    }

    /// What follows `word` and a space, in any case.
    pub fn after_word(self, word: &str) -> Option<Self> {
        let (first, rest) = self.text.split_at_checked(word.len())?;
        (first.eq_ignore_ascii_case(word) && rest.starts_with(char::is_whitespace))
            .then(|| self.after(word.len()).trim())
    }

    /// The first of `marks` that is neither escaped nor within quotes.
    pub fn find(self, marks: &[char]) -> Option<usize> {
        let mut letters = self.text.char_indices();
        let mut quoted = false;
        while let Some((at, letter)) = letters.next() {
            match letter {
                '\\' => _ = letters.next(),
                '"' | '“' | '”' => quoted = !quoted,
                _ if !quoted && marks.contains(&letter) => return Some(at),
                _ => {}
            }
        }
        None
    }

    /// The untrimmed parts between the ASCII `mark`s.
    pub fn pieces(self, mark: char) -> impl Iterator<Item = Self> {
        let mut rest = Some(self);
        std::iter::from_fn(move || {
            let whole = rest?;
            let at = whole.find(&[mark]);
            rest = at.map(|at| whole.after(at + 1));
            Some(at.map_or(whole, |at| whole.part(0..at)))
        })
    }

    pub fn split(self, mark: char) -> impl Iterator<Item = Self> {
        self.pieces(mark).map(Self::trim)
    }

    /// The trimmed parts before and after the first ASCII `mark`.
    pub fn split_once(self, mark: char) -> (Self, Option<Self>) {
        match self.find(&[mark]) {
            Some(at) => (self.part(0..at).trim(), Some(self.after(at + 1).trim())),
            None => (self.trim(), None),
        }
    }

    pub fn is_quoted(self) -> bool {
        self.text.starts_with(['"', '“']) && self.text.ends_with(['"', '”'])
    }

    /// The text without its escapes and quotes, on one line.
    pub fn plain(self) -> String {
        let mut plain = String::with_capacity(self.text.len());
        let mut letters = self.text.chars();
        while let Some(letter) = letters.next() {
            match letter {
                '\\' => plain.extend(letters.next()),
                '"' | '“' | '”' => {}
                _ => push_squeezed(&mut plain, letter),
            }
        }
        plain
    }
}

/// Adds a letter, with any run of white space as one space.
pub(super) fn push_squeezed(text: &mut String, letter: char) {
    if !letter.is_whitespace() {
        text.push(letter);
    } else if !text.ends_with(' ') {
        text.push(' ');
    }
}

/// `text` with a backslash before each of `marks`, and before each backslash.
pub(super) fn escaped(text: &str, marks: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter == '\\' || marks.contains(letter) {
            escaped.push('\\');
        }
        push_squeezed(&mut escaped, letter);
    }
    escaped
}
