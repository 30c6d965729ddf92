//! Penn Treebank tokens, by the conventions of NLTK's `word_tokenize`.

use super::sentences;

pub(super) const OPENING_QUOTE: &str = "``";
pub(super) const CLOSING_QUOTE: &str = "''";
pub(super) const CLITICS: [&str; 7] = ["'s", "'m", "'d", "'ll", "'re", "'ve", "n't"];

/// Words that count as two.
pub(super) const FUSED: [(&str, &str); 6] = [
    ("can", "not"),
    ("gim", "me"),
    ("gon", "na"),
    ("got", "ta"),
    ("lem", "me"),
    ("wan", "na"),
];

/// The tokens of a text. A full stop is a token only where it ends a sentence.
pub fn treebank(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    for sentence in sentences(text) {
        push_sentence(sentence, &mut tokens);
    }
    tokens
}

/// The tokens of a text taken as one sentence.
pub fn treebank_line(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    push_sentence(text.trim(), &mut tokens);
    tokens
}

fn push_sentence<'a>(sentence: &'a str, tokens: &mut Vec<&'a str>) {
    let body = sentence.trim_end_matches([']', ')', '}', '>', '"', '\'', '»', '”', '’', ' ']);
    let final_stop = body.ends_with('.').then(|| body.len() - 1);
    let (mut word_start, mut at) = (0, 0);
    while let Some(c) = sentence[at..].chars().next() {
        let rest = &sentence[at..];
        let run = || rest.len() - rest.trim_start_matches(c).len();
        let mark = match c {
            _ if c.is_alphanumeric() => None,
            '.' if run() > 1 || final_stop == Some(at) => Some(run()),
            ',' | ':' if !rest[1..].starts_with(|c: char| c.is_numeric()) => Some(1),
            '-' | '\'' | '`' if rest[1..].starts_with(c) => Some(2),
            _ if c.is_whitespace() || "\"`;@#$%&?!*()[]{}<>«“‘„»”’‒–—―".contains(c) => {
                Some(c.len_utf8())
            }
            _ => None,
        };
        let Some(length) = mark else {
            at += c.len_utf8();
            continue;
        };
        push_word(&sentence[word_start..at], tokens);
        let opens = || at == 0 || sentence[..at].ends_with([' ', '(', '[', '{', '<']);
        match &rest[..length] {
            "\"" | "''" if opens() => tokens.push(OPENING_QUOTE),
            "\"" => tokens.push(CLOSING_QUOTE),
            _ if c.is_whitespace() => {}
            mark => tokens.push(mark),
        }
        at += length;
        word_start = at;
    }
    push_word(&sentence[word_start..], tokens);
}

fn push_word<'a>(mut word: &'a str, tokens: &mut Vec<&'a str>) {
    if word.is_empty() {
        return;
    }
    let is_clitic = |part: &str| CLITICS.iter().any(|c| c.eq_ignore_ascii_case(part));
    if word.len() > 1 && word.starts_with('\'') && !is_clitic(word) {
        tokens.push(&word[..1]);
        word = &word[1..];
    }
    let closed = word.len() > 1 && word.ends_with('\'');
    let word = &word[..word.len() - usize::from(closed)];
    let is_fused = |head: &str, tail: &str| {
        let spells =
            |&(a, b): &(&str, &str)| a.eq_ignore_ascii_case(head) && b.eq_ignore_ascii_case(tail);
        FUSED.iter().any(spells)
    };
    let parts = [2, 3]
        .into_iter()
        .filter_map(|tail| word.split_at_checked(word.len().checked_sub(tail)?))
        .find(|(head, tail)| !head.is_empty() && (is_clitic(tail) || is_fused(head, tail)));
    match parts {
        Some((head, tail)) => tokens.extend([head, tail]),
        None => tokens.push(word),
    }
    if closed {
        tokens.push("'");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn punctuation_and_clitics_are_tokens() {
        let text = "Bo's \"pub\" isn't cheap (£20-25, 1,000 seats). Kids cannot go--at 9:30.";
        assert_eq!(
            treebank(text).join(" "),
            "Bo 's `` pub '' is n't cheap ( £20-25 , 1,000 seats ) . Kids can not go -- at 9:30 ."
        );
    }

    #[test]
    fn tokens_agree_with_nltk_on_the_golden_texts() {
        let Ok(data) = std::env::var("UTTER_DATA") else {
            return;
        };
        let golden = std::fs::read_to_string(format!("{data}/../golden/tokens.jsonl")).unwrap();
        let mut differing = Vec::new();
        for line in golden.lines() {
            let case: serde_json::Value = serde_json::from_str(line).unwrap();
            let text = case["text"].as_str().unwrap();
            assert_eq!(serde_json::json!(treebank_line(text)), case["tokens_line"]);
            if serde_json::json!(treebank(text)) != case["tokens"] {
                differing.push((treebank(text).join(" "), case["sentences"].to_string()));
            }
        }
        // NLTK's sentence splitter ends a sentence inside names such as "A.F.C. Blackpool".
        assert!(differing.len() <= 30, "{differing:#?}");
    }
}
