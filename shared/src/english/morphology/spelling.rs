//! How a stem's spelling changes before an ending.

pub fn is_vowel(letter: u8) -> bool {
    matches!(letter, b'a' | b'e' | b'i' | b'o' | b'u')
}

/// The stem of a word such as `city` or `soliloquy`, whose `y` becomes `i`.
pub fn before_consonant_y(word: &str) -> Option<&str> {
    let stem = word.strip_suffix('y')?;
    let last = stem.bytes().last()?;
    (last.is_ascii_alphabetic() && !is_vowel(last) || stem.ends_with("qu")).then_some(stem)
}

/// Adds the `-s` of plurals and of the third person: `plays`, `tries`, `watches`.
pub fn with_s(word: &str) -> String {
    if let Some(stem) = before_consonant_y(word) {
        [stem, "ies"].concat()
    } else if word.ends_with(['s', 'x', 'z']) || word.ends_with("sh") || word.ends_with("ch") {
        [word, "es"].concat()
    } else {
        [word, "s"].concat()
    }
}

/// Adds `-ed`, `-er` or `-est`: `liked`, `drier`, `hottest`.
pub fn with_e_ending(word: &str, ending: &str, doubles: bool) -> String {
    match before_consonant_y(word) {
        Some(stem) => [stem, "i", ending].concat(),
        None if doubles => doubled(word, ending),
        None => [word.strip_suffix('e').unwrap_or(word), ending].concat(),
    }
}

pub fn doubled(word: &str, ending: &str) -> String {
    let last = word.char_indices().last().map_or(0, |(at, _)| at);
    [word, &word[last..], ending].concat()
}

/// Whether a word ends in one short vowel and one consonant that can double: `stop`, `quit`, `travel`.
pub fn ends_short(word: &str) -> bool {
    match word.as_bytes() {
        [before @ .., vowel, last] => {
            let is_alone =
                before.last().is_none_or(|&letter| !is_vowel(letter)) || before.ends_with(b"qu");
            let is_short = is_vowel(*vowel) || *vowel == b'y' && !before.is_empty();
            is_alone && is_short && b"bdfgklmnprstvz".contains(last)
        }
        _ => false,
    }
}

/// An estimate from the spelling: runs of vowels, less a silent `e`.
pub fn syllables(word: &str) -> usize {
    let letters = word.as_bytes();
    let sounds_vowel = |at: usize| {
        is_vowel(letters[at])
            || letters[at] == b'y'
                && at > 0
                && !letters
                    .get(at + 1)
                    .is_some_and(|&next| is_vowel(next) && is_vowel(letters[at - 1]))
    };
    let runs = (0..letters.len())
        .filter(|&at| sounds_vowel(at) && (at == 0 || !sounds_vowel(at - 1)))
        .count();
    let has_silent_e = match letters {
        [.., before, b'l', b'e'] => is_vowel(*before),
        [.., b'g' | b'q', b'u', b'e'] => true,
        [.., before, b'e'] => !is_vowel(*before),
        _ => false,
    };
    runs.saturating_sub(usize::from(has_silent_e)).max(1)
}
