//! Spaces, capitals and punctuation, and the spans of facts in the finished text.

use serde::Serialize;

use super::Lexicon;
use crate::system::Span;

/// A text, with the places where it says each fact.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Realised {
    pub text: String,
    pub spans: Vec<Span>,
}

/// A span that [`Writer::open_span`] has begun.
#[must_use = "a span is empty until it is closed"]
pub struct OpenSpan(usize);

/// Builds tidy sentences piece by piece.
///
/// Spaces and commas are held back until something follows them, so a part that turns out to be
/// empty leaves no `,,`, `,.` or double space behind.
pub struct Writer<'a> {
    lexicon: &'a Lexicon,
    text: String,
    spans: Vec<Span>,
    /// The spans from here on wait for their first word.
    first_unplaced_span: usize,
    first_span_of_sentence: usize,
    in_sentence: bool,
    wants_capital: bool,
    wants_space: bool,
    wants_comma: bool,
    /// The end of an `a` that may yet become `an`.
    article_end: Option<usize>,
}

impl Default for Writer<'_> {
    fn default() -> Self {
        Self::new(Lexicon::standard())
    }
}

impl<'a> Writer<'a> {
    pub fn new(lexicon: &'a Lexicon) -> Self {
        Self {
            lexicon,
            text: String::with_capacity(128),
            spans: Vec::new(),
            first_unplaced_span: 0,
            first_span_of_sentence: 0,
            in_sentence: false,
            wants_capital: true,
            wants_space: false,
            wants_comma: false,
            article_end: None,
        }
    }

    pub fn lexicon(&self) -> &'a Lexicon {
        self.lexicon
    }

    /// What has been written so far.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Writes `words` after a space.
    pub fn words(&mut self, words: &str) {
        self.space();
        self.text(words);
    }

    /// Writes running text, which brings its own spaces. Punctuation at its ends is tidied.
    pub fn text(&mut self, text: &str) {
        let is_separator = |c: char| c == ',' || c.is_whitespace();
        let rest = text.trim_start_matches(is_separator);
        let mut core = rest.trim_end_matches(is_separator);
        self.separate(&text[..text.len() - rest.len()]);
        let after = &rest[core.len()..];
        if starts_with_closing_mark(core) {
            self.wants_space = false;
            self.wants_comma = false;
            if ends_sentence(&self.text) && !core.starts_with("..") {
                core = core.strip_prefix('.').unwrap_or(core);
            }
        }
        self.put(core, true);
        self.separate(after);
    }

    /// Writes a user's value as it is, with no space before it. Only line breaks become spaces.
    pub fn value(&mut self, value: &str) {
        self.put(value.trim(), false);
    }

    pub fn space(&mut self) {
        self.wants_space = true;
    }

    /// Takes back a space that has not been written yet.
    pub(super) fn no_space(&mut self) {
        self.wants_space = false;
    }

    /// Asks for a comma and a space, unless other punctuation comes next.
    pub fn comma(&mut self) {
        self.wants_comma = true;
        self.wants_space = true;
    }

    /// Writes `a` or `an`, whichever suits what is written next.
    pub fn article(&mut self) {
        self.put("a", true);
        self.article_end = Some(self.text.len());
        self.space();
    }

    /// Writes what comes before item `index` of `count`: nothing, a comma or the conjunction.
    pub fn list_separator(&mut self, index: usize, count: usize, conjunction: &str) {
        if index > 0 && index + 1 == count && !conjunction.is_empty() {
            self.words(conjunction);
            self.space();
        } else if index > 0 {
            self.comma();
        }
    }

    /// Begins the span of a fact at the next word.
    pub fn open_span(&mut self, fact: usize) -> OpenSpan {
        let end = self.text.len();
        self.spans.push(Span {
            fact,
            range: end..end,
        });
        OpenSpan(self.spans.len() - 1)
    }

    pub fn close_span(&mut self, OpenSpan(index): OpenSpan) {
        self.spans[index].range.end = self.text.len();
    }

    /// Ends the sentence with `mark`, unless it is empty or already ends so, as `F.C.` does.
    pub fn end_sentence(&mut self, mark: char) {
        if self.in_sentence {
            let is_marked = if mark == '.' {
                ends_sentence(&self.text)
            } else {
                self.text.ends_with(mark)
            };
            if !is_marked {
                if self.text.ends_with([',', ';', ':']) {
                    self.text.pop();
                }
                self.text.push(mark);
            }
        }
        self.first_span_of_sentence = self.spans.len();
        self.in_sentence = false;
        self.wants_capital = true;
        self.wants_space = true;
        self.wants_comma = false;
        self.article_end = None;
    }

    pub fn finish(self) -> Realised {
        Realised {
            text: self.text,
            spans: self.spans,
        }
    }

    fn separate(&mut self, separators: &str) {
        self.wants_comma |= separators.contains(',');
        self.wants_space |= !separators.is_empty();
    }

    fn put(&mut self, piece: &str, may_capitalise: bool) {
        if piece.is_empty() {
            return;
        }
        if self.wants_comma && self.in_sentence && !self.text.ends_with([',', ';', ':', '(']) {
            self.text.push(',');
        }
        if self.wants_space && !self.text.is_empty() && !self.text.ends_with(['(', '[', '“']) {
            self.text.push(' ');
        }
        (self.wants_comma, self.wants_space, self.in_sentence) = (false, false, true);
        let start = self.text.len();
        for span in &mut self.spans[self.first_unplaced_span..] {
            span.range = start..start;
        }
        self.first_unplaced_span = self.spans.len();

        let mut rest = piece;
        if self.wants_capital
            && let Some(at) = piece.find(char::is_alphanumeric)
        {
            self.wants_capital = false;
            let mut letters = piece[at..].chars();
            if may_capitalise && starts_with_plain_word(piece, at) {
                self.text.push_str(&piece[..at]);
                self.text
                    .extend(letters.next().into_iter().flat_map(char::to_uppercase));
                rest = letters.as_str();
            }
        }
        self.push_on_one_line(rest);
        if self.article_end.is_some() && piece.contains(char::is_alphanumeric) {
            self.settle_article();
        }
    }

    fn push_on_one_line(&mut self, text: &str) {
        let breaks_line = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
        if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) || !text.contains(breaks_line) {
            return self.text.push_str(text);
        }
        let lines = text
            .split(breaks_line)
            .map(str::trim)
            .filter(|line| !line.is_empty());
        for (index, line) in lines.enumerate() {
            if index > 0 {
                self.text.push(' ');
            }
            self.text.push_str(line);
        }
    }

    fn settle_article(&mut self) {
        let Some(end) = self.article_end.take() else {
            return;
        };
        if self.lexicon.indefinite_article(&self.text[end..]) == "an" {
            self.text.insert(end, 'n');
            for Span { range, .. } in &mut self.spans[self.first_span_of_sentence..] {
                range.start += usize::from(range.start >= end);
                range.end += usize::from(range.end >= end);
            }
        }
    }
}

/// Whether the first word, at byte `at`, may take a capital: `the` may, `iPhone` and `example.com` not.
fn starts_with_plain_word(piece: &str, at: usize) -> bool {
    let word = piece[at..]
        .split(char::is_whitespace)
        .next()
        .unwrap_or_default();
    let word = word.trim_end_matches(|c: char| !c.is_alphanumeric());
    let first_part = word.split('-').next().unwrap_or_default();
    !piece[..at].ends_with(['@', '#', '.', '/', '_', '-', '$'])
        && first_part
            .chars()
            .all(|c| c.is_lowercase() || matches!(c, '\'' | '’'))
        && !word.contains(['.', '@', '_', '/'])
}

/// Whether this is punctuation that clings to the word before. `.NET` and `.5` are not.
fn starts_with_closing_mark(text: &str) -> bool {
    match text.as_bytes() {
        [b'.', next, ..] => !next.is_ascii_alphanumeric(),
        [b'\'', b's'] | [b'\'', b's', b' ', ..] => true,
        [first, ..] => b".;:!?)]".contains(first),
        [] => false,
    }
}

fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(['"', '”'])
        .ends_with(['.', '!', '?', '…'])
}

/// `A`, `A and B`, `A, B and C`.
pub fn join_list(items: &[impl AsRef<str>], conjunction: &str) -> String {
    let mut writer = Writer {
        wants_capital: false,
        ..Writer::default()
    };
    for (index, item) in items.iter().enumerate() {
        writer.list_separator(index, items.len(), conjunction);
        writer.value(item.as_ref());
    }
    writer.text
}
