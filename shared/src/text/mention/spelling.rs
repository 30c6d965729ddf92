//! How close one word is to another.

use super::lexicon::Class;
use super::words::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Closeness {
    Same,
    /// A synonym or another form of the word: "Californian", "printed", "Ave."
    Derived,
    Misspelt,
}

const ENDINGS: [&str; 10] = [
    "n", "an", "ans", "ian", "ians", "ese", "nese", "ed", "ing", "ly",
];

/// Compares a word of a value with a word of a text.
///
/// More is forgiven `in_company` of a neighbour that matches, where a word that `is_dotted` may be
/// an abbreviation.
pub(crate) fn compare(
    own: &Word,
    said: &Word,
    in_company: bool,
    is_dotted: bool,
) -> Option<Closeness> {
    if own.same_as(said) {
        let is_synonym = own.entry.synonym.is_some()
            && own.key.trim_end_matches('s') != said.key.trim_end_matches('s');
        return Some(if is_synonym {
            Closeness::Derived
        } else {
            Closeness::Same
        });
    }
    if own.number.is_some() || said.number.is_some() {
        let is_padded =
            |a: &Word, b: &Word| a.key.len() == 2 && a.key.strip_prefix('0') == Some(&b.key);
        return (is_padded(own, said) || is_padded(said, own)).then_some(Closeness::Derived);
    }
    let (a, b) = (own.key.as_str(), said.key.as_str());
    let same_start = a.as_bytes().first() == b.as_bytes().first();
    if !(same_start || in_company)
        || said.is(Class::Function)
        || (own.is(Class::Place) && said.is(Class::Place))
    {
        return None;
    }
    if (in_company && is_dotted && a.starts_with(b)) || is_derived(a, b) || is_derived(b, a) {
        return Some(Closeness::Derived);
    }
    let allowed = match a.len().max(b.len()) + if in_company { 2 } else { 0 } {
        0..=5 => return None,
        6..=8 => 1,
        _ => 2,
    };
    let is_near = a.len().abs_diff(b.len()) <= allowed
        && a.len() < 40
        && unshared_letters(a, b) <= 2 * allowed;
    (is_near && strsim::osa_distance(a, b) <= allowed).then_some(Closeness::Misspelt)
}

/// Whether `longer` is `base` with an ending.
pub(crate) fn is_derived(base: &str, longer: &str) -> bool {
    let has_ending = |stem: &str| {
        stem.len() > 3
            && longer
                .strip_prefix(stem)
                .is_some_and(|ending| ENDINGS.contains(&ending))
    };
    has_ending(base)
        || base
            .strip_suffix(['a', 'e', 'o', 'y'])
            .is_some_and(has_ending)
}

/// A quick bound that spares most pairs of words the edit distance.
fn unshared_letters(a: &str, b: &str) -> usize {
    let letters = |word: &str| word.bytes().fold(0u32, |set, byte| set | 1 << (byte % 32));
    (letters(a) ^ letters(b)).count_ones() as usize
}
