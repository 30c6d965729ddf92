//! Splitting a text into sentences.

use super::range_in;

const CLOSERS: [char; 8] = ['"', '\'', ')', ']', '}', '’', '”', '»'];

/// Titles and the like, whose full stop never ends a sentence: "St. Louis", "Dr. Berg".
const TITLES: [&str; 17] = [
    "st", "mr", "mrs", "ms", "dr", "prof", "gen", "col", "lt", "maj", "rev", "sen", "mt", "ft",
    "vs", "e.g", "i.e",
];

/// Short forms that end a sentence only before a word that usually starts one: "Inc. It is".
const SHORT_FORMS: [&str; 19] = [
    "inc", "ltd", "co", "corp", "bros", "jr", "sr", "jan", "feb", "aug", "sep", "sept", "oct",
    "nov", "dec", "ave", "approx", "etc", "sq",
];

const STARTERS: [&str; 18] = [
    "The", "It", "Its", "He", "His", "She", "Her", "They", "Their", "This", "These", "There", "A",
    "An", "In", "However", "But", "Both",
];

/// The sentences of a text, trimmed. Abbreviations and initials do not end one.
pub fn sentences(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut start = None;
    let mut words = text.split_whitespace().peekable();
    while let Some(word) = words.next() {
        let from = *start.get_or_insert(range_in(text, word).start);
        if words.peek().is_none_or(|next| ends_sentence(word, next)) {
            found.push(&text[from..range_in(text, word).end]);
            start = None;
        }
    }
    found
}

/// Whether a sentence ends between two words that a space parts.
fn ends_sentence(word: &str, next: &str) -> bool {
    let word = word.trim_end_matches(CLOSERS);
    if next.starts_with([',', ';', ':', '.', '!', '?']) {
        return false;
    }
    let Some(stem) = word.strip_suffix('.') else {
        return word.ends_with(['!', '?']);
    };
    let stem = stem.trim_start_matches(|c: char| !c.is_alphanumeric());
    let is_among = |list: &[&str]| list.iter().any(|known| known.eq_ignore_ascii_case(stem));
    let is_letter = |part: &str| part.len() == 1 && part.as_bytes()[0].is_ascii_alphabetic();
    if is_among(&TITLES) {
        false
    } else if is_among(&SHORT_FORMS) || stem.ends_with('.') || stem.split('.').all(is_letter) {
        STARTERS.contains(&next)
    } else {
        // "No. 5"
        !(stem.eq_ignore_ascii_case("no") && next.starts_with(|c: char| c.is_ascii_digit()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_end_at_stops_and_marks() {
        assert_eq!(
            sentences(" It is rated 5.  Is it \"cheap?\" yes! 4.5 is fine"),
            ["It is rated 5.", "Is it \"cheap?\"", "yes!", "4.5 is fine"]
        );
        assert!(sentences(" \n").is_empty());
    }

    #[test]
    fn abbreviations_and_initials_do_not_end_a_sentence() {
        assert_eq!(
            sentences("Dr. J. Berg joined A.F.C. Orta in the U.S. It is No. 5 in St. Ives."),
            [
                "Dr. J. Berg joined A.F.C. Orta in the U.S.",
                "It is No. 5 in St. Ives."
            ]
        );
    }
}
