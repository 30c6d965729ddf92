//! From lower-cased tokens back to written English: spacing and capitals.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::treebank::{CLITICS, CLOSING_QUOTE, FUSED, OPENING_QUOTE};
use super::{sentences, treebank_line};
use crate::english::indefinite_article;

/// Joins Treebank tokens with the spacing that people write.
pub fn join_tokens<'a>(tokens: impl IntoIterator<Item = &'a str>) -> String {
    let mut text = String::new();
    let mut previous = "(";
    for token in tokens {
        let opens = previous == OPENING_QUOTE || is_one_of(previous, "([{$£€¥#“‘«");
        // What was joined to a value: "non-" and "-style".
        let is_joined = |part: Option<&str>| part.is_some_and(|p| p.contains(char::is_alphabetic));
        let opens =
            opens || is_joined(previous.strip_suffix('-')) || is_joined(token.strip_prefix('-'));
        let closes = token == CLOSING_QUOTE || token == "..." || is_one_of(token, ".,;:!?%)]}'”’»");
        // A curly apostrophe is a token of its own: "it ’ s".
        let is_clitic = CLITICS.contains(&token)
            || previous == "’" && ["s", "t", "re", "ll", "ve", "d", "m"].contains(&token);
        if !(opens || closes || is_clitic || FUSED.contains(&(previous, token))) {
            text.push(' ');
        }
        text.push_str(match token {
            OPENING_QUOTE | CLOSING_QUOTE => "\"",
            _ => token,
        });
        previous = token;
    }
    text
}

fn is_one_of(token: &str, marks: &str) -> bool {
    token.chars().count() == 1 && marks.contains(token)
}

/// The private-use character that stands for a value in a text.
pub(crate) fn mark(index: usize) -> char {
    char::from_u32(FIRST_MARK + index as u32).unwrap_or_default()
}

pub(crate) fn marked(c: char) -> Option<usize> {
    Some((c as u32).checked_sub(FIRST_MARK)? as usize)
}

const FIRST_MARK: u32 = 0xF_0000;

/// Never "the The Mill" or "a Italian".
fn push_value(text: &mut String, value: &str) {
    let word_before = text.strip_suffix(' ').and_then(|t| t.rsplit(' ').next());
    let start = text.len() - word_before.map_or(0, |word| word.len() + 1);
    match word_before {
        Some("the" | "The") if value.starts_with("The ") => text.truncate(start),
        Some("a" | "an" | "A" | "An") => {
            text.truncate(start + 1);
            text.extend([&indefinite_article(value)[1..], " "]);
        }
        _ => {}
    }
    text.push_str(value);
}

/// The words that a corpus usually writes with capitals, such as "Italian".
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Capitals(BTreeMap<String, String>);

impl Capitals {
    /// Takes each word's commonest form, leaving out the first word of each sentence.
    pub fn learn<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        for sentence in texts.into_iter().flat_map(sentences) {
            for token in treebank_line(sentence).into_iter().skip(1) {
                for word in token.split(|c: char| !c.is_alphabetic()) {
                    *counts.entry(word).or_default() += 1;
                }
            }
        }
        let mut by_count: Vec<_> = counts.into_iter().map(|(word, n)| (n, word)).collect();
        by_count.sort_unstable();
        let mut forms = BTreeMap::new();
        for (_, word) in by_count {
            forms.insert(word.to_lowercase(), word.to_owned());
        }
        forms.retain(|lower, form| lower != form);
        Self(forms)
    }

    /// Gives a lower-cased text its usual capitals, and one at the start of each sentence.
    pub fn restore(&self, text: &str) -> String {
        let mut cased = String::with_capacity(text.len());
        for piece in text.split_inclusive(|c: char| !c.is_alphabetic()) {
            let word = piece.trim_end_matches(|c: char| !c.is_alphabetic());
            let follows_apostrophe = cased.ends_with(['\'', '’']) && word.len() <= 2;
            let form = self.0.get(word).filter(|_| !follows_apostrophe);
            cased.push_str(form.map_or(word, String::as_str));
            cased.push_str(&piece[word.len()..]);
        }
        let with_capital = |sentence: &str| {
            let body = sentence.trim_start_matches(['"', '(', '“']);
            let mut letters = body.chars();
            let first = letters.next().into_iter().flat_map(char::to_uppercase);
            let lead = sentence[..sentence.len() - body.len()].chars();
            lead.chain(first).chain(letters).collect::<String>()
        };
        let sentences: Vec<_> = sentences(&cased).into_iter().map(with_capital).collect();
        sentences.join(" ")
    }

    /// Restores a text, and puts in the place of each [`mark`] its value, as it is.
    pub(crate) fn restore_around(&self, text: &str, values: &[impl AsRef<str>]) -> String {
        let mut restored = String::new();
        let mut is_after_value = false;
        for c in self.restore(text).chars() {
            let value = marked(c).and_then(|index| values.get(index));
            match value {
                Some(value) => push_value(&mut restored, value.as_ref()),
                // "F.C." ends its sentence with one full stop.
                None if c == '.' && is_after_value && restored.ends_with('.') => {}
                None => restored.push(c),
            }
            is_after_value = value.is_some();
        }
        restored
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::treebank;

    #[test]
    fn joining_undoes_tokenising() {
        let text = "Bo's \"pub\" isn't cheap (£20-25, or $30); kids cannot go, and it’s 5% full.";
        assert_eq!(join_tokens(treebank(text)), text);
    }

    #[test]
    fn capitals_come_from_the_middle_of_sentences() {
        let capitals = Capitals::learn(["Cheap Thai food. Cheap, says I.", "It is cheap Thai S"]);
        assert_eq!(
            capitals.restore("it's cheap. i like thai-style food."),
            "It's cheap. I like Thai-style food."
        );
    }
}
