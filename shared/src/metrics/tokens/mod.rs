//! The tokenisers of the public scorers. A score is only comparable with that scorer's own tokens.

mod coco;
mod mteval;

pub use coco::coco;
pub use mteval::{mteval, mteval_cased, mteval_lower};

/// Gives a text's tokens with one or more spaces between them.
pub type Tokeniser = fn(&str) -> String;

/// Python's white space, which has four control characters more than Unicode's.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || ('\x1c'..='\x1f').contains(&character)
}

fn plain_space(character: char) -> char {
    if is_space(character) { ' ' } else { character }
}

/// TER's tokens: lower case, split at white space.
pub fn tercom(text: &str) -> String {
    text.to_lowercase().chars().map(plain_space).collect()
}

/// The words of chrF++: one ASCII mark comes off the end of each, or else off its start.
pub fn chrf(text: &str) -> String {
    let is_mark = |character: char| character.is_ascii_punctuation();
    let mut tokens = String::with_capacity(text.len() * 5 / 4);
    for word in text.split(is_space) {
        let cut = if word.ends_with(is_mark) {
            word.len() - 1
        } else {
            usize::from(word.starts_with(is_mark))
        };
        tokens.extend([&word[..cut], " ", &word[cut..], " "]);
    }
    tokens
}

/// The WebNLG challenge's tokens: ASCII, lower case, and every non-word character by itself.
pub fn webnlg(text: &str) -> String {
    let mut tokens = String::with_capacity(text.len() * 5 / 4);
    for character in deunicode::deunicode_with_tofu_cow(text, "").chars() {
        if character.is_ascii_alphanumeric() || character == '_' {
            tokens.push(character.to_ascii_lowercase());
        } else if is_space(character) {
            tokens.push(' ');
        } else {
            tokens.extend([' ', character, ' ']);
        }
    }
    tokens
}

/// py-rouge's tokens: runs of `a-z0-9`, of which NLTK cuts five spoken forms in two.
pub fn py_rouge(text: &str) -> String {
    let mut tokens = String::with_capacity(text.len() + 1);
    let lower = text.to_lowercase();
    for word in lower.split(|character: char| !character.is_ascii_alphanumeric()) {
        if matches!(word, "gimme" | "gonna" | "gotta" | "lemme" | "wanna") {
            tokens.extend([&word[..3], " ", &word[3..], " "]);
        } else {
            tokens.extend([word, " "]);
        }
    }
    tokens
}

/// jiwer's tokens. It splits at a space or a run of white space, but not at a lone tab.
pub fn jiwer(text: &str) -> String {
    let mut tokens = String::with_capacity(text.len());
    let mut characters = text.trim_matches(is_space).chars().peekable();
    while let Some(mut character) = characters.next() {
        while is_space(character) && characters.next_if(|&next| is_space(next)).is_some() {
            character = ' ';
        }
        tokens.push(character);
    }
    tokens
}

#[cfg(test)]
pub fn tidy(tokens: &str) -> String {
    let tokens: Vec<_> = tokens
        .split(' ')
        .filter(|token| !token.is_empty())
        .collect();
    tokens.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_scorer_has_its_own_tokens() {
        let text = "(Café) Noé's\u{a0}gonna  cost £4.50.";
        let cases: [(Tokeniser, &str); 5] = [
            (tercom, "(café) noé's gonna cost £4.50."),
            (chrf, "(Café ) Noé's gonna cost £4.50 ."),
            (webnlg, "( cafe ) noe ' s gonna cost ps4 . 50 ."),
            (py_rouge, "caf no s gon na cost 4 50"),
            (jiwer, "(Café) Noé's\u{a0}gonna cost £4.50."),
        ];
        for (tokeniser, expected) in cases {
            assert_eq!(tidy(&tokeniser(text)), expected);
        }
    }
}
