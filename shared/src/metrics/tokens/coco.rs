//! The tokens of the COCO caption scorer, which e2e-metrics uses for ROUGE-L and CIDEr.
//!
//! They are those of Stanford CoreNLP 3.4.1's Treebank tokeniser, in lower case and without
//! quotation marks or sentence punctuation. At each place the longest matching form wins.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Deserializer};
use unicode_normalization::char::is_combining_mark;

/// How far a form may reach, in bytes, which keeps the time linear on any text.
const LONGEST_FORM: usize = 256;

/// Forms see every byte of a letter outside ASCII as this one, which keeps their patterns small.
const FOREIGN_LETTER: u8 = 0x80;

/// Stands for a curly apostrophe, so that forms see it in one byte as they do a straight one.
const CURLY: char = '\x01';

/// Stands for the space within one token, as in `1 1/2`.
const JOINER: &str = "\u{a0}";

/// `Ł` is any letter and `Ð` any letter or digit. Where a form has a group, that is the token, and
/// the rest is what must follow it.
const FORMS: &[&str] = &[
    // The first half of a word with a clitic, or of two words written as one.
    r"(ŁÐ*(?:[.!?]ŁÐ*)*)'(?i:[msd]|re|ve|ll)",
    r"([A-Za-z]*[A-MO-Za-mo-z])(?i:n't)",
    r"(?i:(can)not|(gon|wan)na|(got)ta|(lem|gim)me|('t)(?:is|was))",
    r"ŁÐ*(?:[.!?]ŁÐ*)*",
    // Words with an apostrophe of their own: Ka'ena, ma'am, rock 'n' roll, the '90s.
    r"[A-HJ-XZn]['`]ŁŁ+|Ł+[aeiouyAEIOUY]['`][aeiouA-Z]Ł*",
    r"(?i:'n'|'em|'till?|'cause|'[2-9]0s|dunkin'|ol'|c'est|c'mon|e'er|li'l|[ldj]')|(?i:('n|'[0-9][0-9])\s|(y')Ł)",
    r"(?i:('(?:[msd]|re|ve|ll))[^A-Za-z]|n't)",
    r#"(?i:https?)://[^\s"<>|()]+[^\s"<>|.!?(){},-]"#,
    r#"(?:www\.(?:[^\s"<>|.!?(){},]+\.)+[A-Za-z]{2,4}|(?:[^\s"`'<>|.!?(){}$,-_]+\.)+(?:com|net|org|edu))(?:/[^\s"<>|()]+[^\s"<>|.!?(){},-])?"#,
    r#"[A-Za-z0-9][^\s"<>|(){}]*@(?:[^\s"<>|(){}.]+\.)*[^\s"<>|(){}\[\].,;:]+"#,
    r"@[A-Za-z_][A-Za-z_0-9]*|\#Ł+|&\#\d+;|</?[A-Za-z][\w:.-]* */?>",
    // Dates, numbers, fractions and telephone numbers.
    r"\d{1,2}[-/]\d{1,2}[-/]\d{2,4}",
    r"[-+]?(?:\d*(?:[.:,]\d+)+|\d+)",
    r"(?:\d{1,4}[- ])?\d{1,4}/\d{1,4}",
    r"(?:\(\d{2,3}\) ?|\+{0,2}(?:\d{2,4}[- ])?\d{2,4}[- ])\d{3,4}[- ]?\d{3,5}",
    // Words joined by slashes, hyphens, underscores or ampersands.
    r"[A-Za-z0-9]+(?:-[A-Za-z]+){0,2}(?:/[A-Za-z0-9]+(?:-[A-Za-z]+){0,2}){1,2}",
    r"[A-Za-z0-9][A-Za-z0-9.,]*(?:-(?:[A-Za-z](?:\.[A-Za-z])+\.|[A-Za-z0-9]+))+",
    r"(?:[dDoOlL]['`]Ð)?Ð+(?:[-_](?:[dDoOlL]['`]Ð)?Ð+)*",
    r"[A-Z]+(?:[+&][A-Z]+)+|[A-Z]*\$|(?i:c\+\+|[cf]\#|-[lr][rcs]b-|pro-|anti-)",
    // Initials, and any word whose full stop comes before a comma.
    r"[A-Za-z](?:\.[A-Za-z])+\.",
    r"(Ð+(?:[-_]Ð+)*\.)[,;:]|(ŁÐ*(?:[.!?]ŁÐ*)*\.)[,;:]",
    r"([<>]?[:;=][-o*']?[()DPdpO\\{@|\[\]])[^A-Za-z0-9]",
    r"-+|\.{3,}|[?!]+|\*+|@+|\#+|_+|<<|>>|''",
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let compile = |form: &&str| {
        let form = form
            .replace('Ł', r"[A-Za-z\x80]")
            .replace('Ð', r"[A-Za-z0-9\x80]");
        RegexBuilder::new(&format!("^(?:{form})"))
            .unicode(false)
            .build()
            .expect("the forms are valid patterns")
    };
    FORMS.iter().map(compile).collect()
});

#[derive(Deserialize)]
struct Words {
    abbreviations: WordSet,
    capitalised: WordSet,
    before_numbers: WordSet,
    sentence_openers: WordSet,
}

struct WordSet(FxHashSet<String>);

impl<'de> Deserialize<'de> for WordSet {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let words = String::deserialize(source)?;
        Ok(Self(words.split_whitespace().map(String::from).collect()))
    }
}

static WORDS: LazyLock<Words> = LazyLock::new(|| {
    toml::from_str(include_str!("coco_words.toml")).expect("the word lists are valid")
});

pub fn coco(text: &str) -> String {
    let text = normalised(text);
    let shape = shape_of(&text);
    let mut tokens = String::with_capacity(text.len() + 8);
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let length = match first {
            ' ' => 1,
            _ => {
                let length = token_length(&text[at..], &shape[at..]).max(first.len_utf8());
                let token = &text[at..text.ceil_char_boundary(at + length)];
                write(token, &mut tokens);
                token.len()
            }
        };
        at += length;
    }
    tokens.to_lowercase()
}

/// Gives each kind of space, apostrophe and escape one form, and ends the text with a space.
fn normalised(text: &str) -> String {
    let mut plain = String::with_capacity(text.len() + 1);
    for character in text.chars() {
        match character {
            '’' => plain.push(CURLY),
            '‘' => plain.push('`'),
            '\u{ad}' => {}
            _ => plain.push(super::plain_space(character)),
        }
    }
    plain.push(' ');
    if plain.contains('&') {
        for (from, to) in [
            ("&quot;", "\""),
            ("&apos;", "'"),
            ("&lt;", "<"),
            ("&gt;", ">"),
            ("&amp;", "&"),
        ] {
            plain = plain.replace(from, to);
        }
    }
    plain
}

fn shape_of(text: &str) -> Vec<u8> {
    let mut shape = text.replace(CURLY, "'").into_bytes();
    for (at, character) in text
        .char_indices()
        .filter(|(_, character)| !character.is_ascii())
    {
        let is_letter = character.is_alphabetic() || is_combining_mark(character);
        shape[at..at + character.len_utf8()].fill(if is_letter { FOREIGN_LETTER } else { 0xff });
    }
    shape
}

/// The length in bytes of the token that starts `text`, or 0 for a character by itself.
fn token_length(text: &str, shape: &[u8]) -> usize {
    let letters = shape
        .iter()
        .take_while(|&&byte| byte.is_ascii_alphabetic() || byte == FOREIGN_LETTER)
        .count();
    let abbreviation = abbreviation_length(text, letters);
    // Nearly every token is a plain word or mark that needs no pattern.
    let is_plain = match shape[letters..] {
        [b' ', ..] | [b'.' | b',', b' ', ..] => !is_two_words(&text[..letters]),
        _ => letters > LONGEST_FORM,
    };
    if is_plain {
        return letters.max(abbreviation);
    }
    let window = &shape[..shape.len().min(LONGEST_FORM)];
    let longest = PATTERNS
        .iter()
        .rev()
        .filter_map(|pattern| Some((pattern, pattern.find(window)?.end())))
        .max_by_key(|&(_, reach)| reach);
    match longest {
        Some((pattern, reach)) if reach > abbreviation => pattern
            .captures(window)
            .and_then(|groups| groups.iter().skip(1).flatten().next())
            .map_or(reach, |token| token.end()),
        _ => abbreviation,
    }
}

fn is_two_words(word: &str) -> bool {
    ["cannot", "gimme", "gonna", "gotta", "lemme", "wanna"]
        .iter()
        .any(|form| word.eq_ignore_ascii_case(form))
}

/// The length of the abbreviation that starts `text`, full stop included, or 0.
fn abbreviation_length(text: &str, letters: usize) -> usize {
    let Some(rest) = text[letters..].strip_prefix('.').filter(|_| letters > 0) else {
        return 0;
    };
    let word = text[..letters].to_ascii_lowercase();
    let is_capital = |text: &str| text.starts_with(|first: char| first.is_ascii_uppercase());
    let words = &*WORDS;
    if let Some(degree) = text
        .get(..letters + 3)
        .and_then(|degree| degree.strip_suffix('.'))
        && words.abbreviations.0.contains(&degree.to_ascii_lowercase())
    {
        return degree.len() + 1;
    }
    let keeps_stop = if letters == 1 {
        let next = rest.trim_start();
        let opens_sentence = next.len() < rest.len()
            && is_capital(next)
            && next.split_once(' ').is_some_and(|(next, _)| {
                words
                    .sentence_openers
                    .0
                    .contains(&next.to_ascii_lowercase())
            });
        !opens_sentence
    } else {
        let next = rest.strip_prefix(' ').unwrap_or(rest);
        words.abbreviations.0.contains(&word)
            || is_capital(text) && words.capitalised.0.contains(&word)
            || next.starts_with(|first: char| first.is_ascii_digit())
                && words.before_numbers.0.contains(&word)
    };
    if keeps_stop { letters + 1 } else { 0 }
}

/// Adds a token in the Treebank's spelling, unless the scorer drops it.
fn write(token: &str, tokens: &mut String) {
    // A clitic is spelt with a straight apostrophe, but a name keeps its curly one.
    let straightened;
    let token = if token.starts_with(CURLY) || token.eq_ignore_ascii_case("n\x01t") {
        straightened = token.replace(CURLY, "'");
        &straightened
    } else {
        token
    };
    let spelt = match token {
        "." | "?" | "!" | "," | ":" | ";" | "'" | "''" | "`" | "\"" => return,
        "“" | "”" | "«" | "»" | "‹" | "›" | "–" | "—" | "―" | "…" | "‐" | "‑" =>
        {
            return;
        }
        "(" => "-lrb-",
        ")" => "-rrb-",
        "[" => "-lsb-",
        "]" => "-rsb-",
        "{" => "-lcb-",
        "}" => "-rcb-",
        "£" => "#",
        "€" | "¤" => "$",
        "¢" => "cents",
        "¼" => "1/4",
        "½" => "1/2",
        "¾" => "3/4",
        _ if token.starts_with("...") || "----".starts_with(token) => return,
        _ if token.starts_with(is_unknown) => return,
        _ => token,
    };
    for character in spelt.chars() {
        match character {
            ' ' => tokens.push_str(JOINER),
            CURLY => tokens.push('’'),
            '(' => tokens.push_str("-lrb-"),
            ')' => tokens.push_str("-rrb-"),
            _ => tokens.push(character),
        }
    }
    tokens.push(' ');
}

/// The tokeniser skips what it has no rule for: controls, invisible marks, emoji, new currencies.
fn is_unknown(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{20a5}'..='\u{20cf}' | '\u{fe00}'..='\u{feff}' | '\u{fff0}'..)
}

#[cfg(test)]
mod tests {
    use super::super::tidy;
    use super::*;

    #[test]
    fn tokens_are_those_of_corenlp() {
        for (text, expected) in [
            (
                "Noé's isn't kid-friendly, \"sadly\".",
                "noé 's is n't kid-friendly sadly",
            ),
            (
                "It costs £20-25 (or €30.50).",
                "it costs # 20-25 -lrb- or $ 30.50 -rrb-",
            ),
            (
                "Dr. O'Neil left Acme Inc. for the U.S.",
                "dr. o'neil left acme inc. for the u.s.",
            ),
            (
                "J. Doe took plan B. It cannot fail!",
                "j. doe took plan b it can not fail",
            ),
            (
                "Runway 09L/27R is No. 1... No.",
                "runway 09l/27r is no. 1 no",
            ),
            (
                "It shut.Then -3.5 became 1,200",
                "it shut.then -3.5 became 1,200",
            ),
            ("Add 1 1/2 cups", "add 1\u{a0}1/2 cups"),
        ] {
            assert_eq!(tidy(&coco(text)), expected);
        }
    }

    #[test]
    fn tokens_are_those_of_the_golden_file() {
        let Some(data) = std::env::var_os("UTTER_DATA") else {
            return;
        };
        let path = std::path::Path::new(&data).join("../golden/tokens.jsonl");
        for line in std::fs::read_to_string(path).unwrap().lines() {
            let case: serde_json::Value = serde_json::from_str(line).unwrap();
            let expected: Vec<String> =
                serde_json::from_value(case["tokens_coco"].clone()).unwrap();
            assert_eq!(
                tidy(&coco(case["text"].as_str().unwrap())),
                expected.join(" ")
            );
        }
    }
}
