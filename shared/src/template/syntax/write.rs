//! Writing a user's words into a pack so that they read back as themselves.

use super::cursor::escaped;
use super::slot::is_reserved;

/// Words outside any slot.
pub(in crate::template) fn escaped_words(words: &str) -> String {
    escaped(words, "<>[]{}|~@").replace("(s)", "\\(s)")
}

/// A value in a pattern, or words to say for one.
pub(in crate::template) fn quoted(text: &str) -> String {
    format!("\"{}\"", escaped(text, "\"“”"))
}

/// A property's name in a slot, or a value in a pattern: in quotes only if it needs them.
pub(in crate::template) fn slot_name(name: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || " _-/()'£$€%&,".contains(letter);
    if name.chars().all(is_plain) && !name.trim().is_empty() && !is_reserved(name) {
        name.to_owned()
    } else {
        quoted(name)
    }
}
