//! Faults in a pack, shown at their place in its source.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// A fault in a pack. It displays as the message, then the line with the place marked and the mend.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{report}")]
pub struct PackError {
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    report: String,
}

/// A fault whose file is not yet known.
#[derive(Debug)]
pub(super) struct Fault {
    at: Range<usize>,
    message: String,
    mend: String,
}

impl Fault {
    pub fn new(at: Range<usize>, message: impl Into<String>, mend: impl Into<String>) -> Self {
        Self {
            at,
            message: message.into(),
            mend: mend.into(),
        }
    }

    /// `word` is not one of the `known` names of its `kind`.
    pub fn unknown<'a>(
        at: Range<usize>,
        kind: &str,
        word: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        const MOST_LISTED: usize = 12;
        let known: Vec<_> = known.into_iter().collect();
        let mend = match nearest(word, known.iter().copied()) {
            Some(name) => format!("did you mean `{name}`?"),
            None if known.is_empty() => format!("define this {kind} above its first use"),
            None => {
                let listed = &known[..known.len().min(MOST_LISTED)];
                format!("use one of `{}`", listed.join("`, `"))
            }
        };
        Self::new(at, format!("no {kind} is called `{word}`"), mend)
    }

    /// The same fault, with a second mend unless the first is a likely guess.
    pub fn or_else(mut self, mend: &str) -> Self {
        if !self.mend.ends_with('?') {
            self.mend += &format!("; {mend}");
        }
        self
    }

    /// The same fault, shown at another place.
    pub fn moved_to(self, at: Range<usize>) -> Self {
        Self { at, ..self }
    }

    pub fn in_file(self, name: &str, source: &str) -> PackError {
        let before = &source[..self.at.start];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        let snippet = Snippet::source(source)
            .annotation(AnnotationKind::Primary.span(self.at).label(self.mend));
        // The caller says whether this is an error or a warning.
        let group = Level::ERROR
            .no_name()
            .primary_title(format!("{name}:{line}:{column}: {}", self.message))
            .element(snippet);
        PackError {
            line,
            column,
            report: Renderer::plain().render(&[group]),
        }
    }
}

/// The name that `word` is most likely a slip for.
pub(super) fn nearest<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let most_slips = (word.chars().count() / 4).clamp(1, 2);
    names
        .into_iter()
        .filter(|name| name.len().abs_diff(word.len()) <= 2 * most_slips)
        .map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name))
        .filter(|&(slips, _)| slips <= most_slips)
        .min()
        .map(|(_, name)| name)
}
