//! Cuts a text into words, in a way that gives a value and its rewordings the same words.

use unicode_normalization::char::is_combining_mark;

use super::lexicon::{Class, look_up};
use super::numbers;
use super::words::{Gap, Word};

/// The most words in one synonym.
const LONGEST_SYNONYM: usize = 4;

pub(super) fn scan(text: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::with_capacity(text.len() / 4 + 1);
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let length = if first.is_ascii_digit() {
            numbers::digits_length(rest)
        } else if is_letter(first) {
            letters_length(rest)
        } else if "$£€¥₹%&²³".contains(first) {
            first.len_utf8()
        } else {
            at += first.len_utf8();
            continue;
        };
        push(&mut words, text, at..at + length);
        at += length;
    }
    join_synonyms(numbers::read(words, text))
}

fn is_letter(character: char) -> bool {
    match character.is_ascii() {
        true => character.is_ascii_alphabetic(),
        false if "²³".contains(character) => false,
        false => character.is_alphanumeric() || is_combining_mark(character),
    }
}

/// Signs at the end belong to the word, so that `C++`, `C#` and `C` differ.
fn letters_length(text: &str) -> usize {
    let letters = text.find(|c| !is_letter(c)).unwrap_or(text.len());
    let after = text[letters..].trim_start_matches(['+', '#']);
    match after.starts_with(char::is_alphanumeric) {
        true => letters,
        false => text.len() - after.len(),
    }
}

/// Lower case, without accents.
fn fold(written: &str) -> String {
    match written {
        "&" => return "and".to_owned(),
        "²" => return "2".to_owned(),
        "³" => return "3".to_owned(),
        _ => {}
    }
    if written.is_ascii() || !written.starts_with(is_letter) {
        return written.to_ascii_lowercase();
    }
    let mut folded = deunicode::deunicode_with_tofu(written, "");
    folded.retain(|c| c.is_ascii_alphanumeric());
    match folded.is_empty() {
        true => written.to_lowercase(),
        false => folded.to_ascii_lowercase(),
    }
}

fn push(words: &mut Vec<Word>, text: &str, range: std::ops::Range<usize>) {
    let written = &text[range.clone()];
    let mut key = fold(written);
    let Some(last) = words.last_mut() else {
        words.push(Word::new(key, written, range, Gap::Stop));
        return;
    };
    let between = &text[last.tail..range.start];
    let elided = matches!(between, "'" | "’" | " '" | " ’" | " ' ");
    // A quoted word may begin with a lone S, but then a capital is used.
    if elided && (written == "s" || (written == "S" && between.len() == 1)) {
        last.tail = range.end;
        return;
    }
    if elided && key == "t" && last.key.ends_with('n') {
        key = "not".to_owned();
        if last.key == "n" {
            last.range.end = range.end;
            last.tail = range.end;
            last.set_key(key);
            return;
        }
        last.set_key(last.key[..last.key.len() - 1].to_owned());
    }
    let is_initial = key.len() == 1 && written.starts_with(is_letter);
    if is_initial && last.is_initials && matches!(between, "." | " . ") {
        last.range.end = range.end;
        last.tail = range.end;
        last.set_key(format!("{}{key}", last.key));
        return;
    }
    let gap = gap(between, last, written);
    words.push(Word::new(key, written, range, gap));
}

fn gap(between: &str, last: &Word, next: &str) -> Gap {
    match between {
        "" => return Gap::None,
        " " | "_" => return Gap::Space,
        "-" | "–" | "‑" | "/" | "." | ":" if !next.starts_with(char::is_uppercase) => {
            return Gap::Hyphen;
        }
        "-" | "–" | "‑" | "/" | " - " => return Gap::Hyphen,
        _ => {}
    }
    // In "Orta F.C. It plays" the abbreviation's full stop ends the sentence too.
    let opens_sentence = || {
        next.len() > 1
            && next.starts_with(char::is_uppercase)
            && look_up(&next.to_ascii_lowercase()).is(Class::Function)
    };
    let abbreviated = (last.is_initials || last.is(Class::Title)) && !opens_sentence();
    let after_dot = between.trim_start().strip_prefix('.');
    let between = after_dot.filter(|_| abbreviated).unwrap_or(between);
    if between.contains(['.', '!', '?', '\n']) {
        Gap::Stop
    } else if between.contains([',', ';', ':', '(', ')', '[', ']', '—', '–', '|']) {
        Gap::Pause
    } else {
        Gap::Space
    }
}

/// Makes one word of "United States", so that it can equal "American".
fn join_synonyms(mut words: Vec<Word>) -> Vec<Word> {
    let mut kept = 0;
    let mut at = 0;
    while at < words.len() {
        let joined = synonym_at(&words[at..]);
        let length = joined.as_ref().map_or(1, |&(length, _)| length);
        if let Some((_, key)) = joined {
            let last = &words[at + length - 1];
            (words[at].range.end, words[at].tail) = (last.range.end, last.tail);
            words[at].set_key(key);
        }
        words.swap(kept, at);
        kept += 1;
        at += length;
    }
    words.truncate(kept);
    words
}

fn synonym_at(words: &[Word]) -> Option<(usize, String)> {
    let first = words.first().filter(|word| word.is(Class::Opener))?;
    let mut key = first.key.clone();
    let mut longest = None;
    for (index, word) in words.iter().enumerate().take(LONGEST_SYNONYM).skip(1) {
        if word.gap > Gap::Space {
            break;
        }
        key = key + " " + &word.key;
        if look_up(&key).synonym.is_some() {
            longest = Some((index + 1, key.clone()));
        }
    }
    longest
}
