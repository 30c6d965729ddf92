//! The "13a" tokens of NIST's mteval script, which sacreBLEU also uses.

use std::borrow::Cow;

use super::plain_space;

/// Replaced one after another, as the script does.
const MARKUP: [(&str, &str); 6] = [
    ("<skipped>", ""),
    ("-\n", ""),
    ("&quot;", "\""),
    ("&amp;", "&"),
    ("&lt;", "<"),
    ("&gt;", ">"),
];

/// The script's own tokens, in which only A to Z lose their case.
pub fn mteval(text: &str) -> String {
    let mut tokens = mteval_cased(text);
    tokens.make_ascii_lowercase();
    tokens
}

/// sacreBLEU's tokens with `--lowercase`.
pub fn mteval_lower(text: &str) -> String {
    mteval_cased(&text.to_lowercase())
}

pub fn mteval_cased(text: &str) -> String {
    let text = without_markup(text);
    let mut tokens = String::with_capacity(text.len() * 5 / 4 + 2);
    let mut after_digit = false;
    // The script's pattern for a stop takes the character before it too, so in a run of stops it
    // sees only every other one.
    let mut after_taken_stop = false;
    for (at, character) in text.char_indices() {
        let is_taken_stop = matches!(character, '.' | ',') && !after_digit && !after_taken_stop;
        let stands_alone = match character {
            '.' | ',' => {
                is_taken_stop || !text[at + 1..].starts_with(|next: char| next.is_ascii_digit())
            }
            '-' => after_digit,
            '\'' => false,
            _ => character.is_ascii_punctuation(),
        };
        if stands_alone {
            tokens.extend([' ', character, ' ']);
        } else {
            tokens.push(plain_space(character));
        }
        after_digit = character.is_ascii_digit();
        after_taken_stop = is_taken_stop;
    }
    tokens
}

fn without_markup(text: &str) -> Cow<'_, str> {
    if memchr::memchr3(b'<', b'\n', b'&', text.as_bytes()).is_none() {
        return text.into();
    }
    MARKUP
        .iter()
        .fold(text.to_owned(), |text, (from, to)| text.replace(from, to))
        .into()
}

#[cfg(test)]
mod tests {
    use super::super::tidy;
    use super::*;

    #[test]
    fn marks_split_as_in_sacrebleu() {
        for (text, expected) in [
            ("It's £20-25, or 1,200.5.", "It's £20 - 25 , or 1,200.5 ."),
            ("kid-friendly (A.F.C.)", "kid-friendly ( A . F . C . )"),
            ("wait..5 or 3..4", "wait . .5 or 3 . . 4"),
            ("R&amp;B &amp;lt; jazz", "R & B < jazz"),
        ] {
            assert_eq!(tidy(&mteval_cased(text)), expected);
        }
    }

    #[test]
    fn the_script_lowers_only_ascii() {
        assert_eq!(mteval("ÉCOLE"), "École");
        assert_eq!(mteval_lower("ÉCOLE"), "école");
    }
}
