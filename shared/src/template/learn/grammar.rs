//! Whether a draft is a whole sentence, and where in a text it can stand.

use super::draft::{Draft, Part, Saying};
use crate::english::{VerbForm, known_verb};
use crate::record::Shape;
use crate::template::property::folded;
use crate::template::wording;

/// Longer sentences make poor templates.
const MOST_WORDS: usize = 40;
const AUXILIARIES: [&str; 9] = [
    "is", "are", "was", "were", "has", "have", "had", "can", "does",
];

pub(super) fn judge(draft: &mut Draft, sentence: &str) {
    let mut properties: Vec<_> = draft
        .slots()
        .map(|(_, slot)| folded(&slot.fact.property))
        .collect();
    let slots = properties.len();
    properties.sort_unstable();
    properties.dedup();
    properties.retain(|property| property != "name");
    let parts = draft.parts.as_slice();
    let names = parts
        .iter()
        .filter(|part| matches!(part, Part::Name))
        .count();
    let has_pronoun = parts.iter().any(|part| matches!(part, Part::Pronoun(_)));
    draft.is_sound &= slots > 0
        && properties.len() == slots
        && names <= 1
        && has_verb(parts)
        && !parts.windows(2).any(is_cut)
        && sentence.split_whitespace().nth(MOST_WORDS).is_none()
        && !sentence.ends_with('?')
        && sentence.matches('(').count() == sentence.matches(')').count()
        && sentence.matches('"').count().is_multiple_of(2);
    draft.name_is_subject = matches!(parts, [Part::Name, rest @ ..] if starts_with_verb(rest));
    draft.opens_text = names == 1 && !matches!(parts.first(), Some(Part::Pronoun(_)));
    draft.can_follow = match (names, draft.shape) {
        (0, Shape::Attributes) => true,
        (0, Shape::Triples) => has_pronoun,
        (_, Shape::Attributes) => draft.name_is_subject,
        (_, Shape::Triples) => true,
    };
}

/// Whether a slot was cut out of a word, as "Italian" is out of "Italians". A unit may cling: "5kg".
fn is_cut(pair: &[Part]) -> bool {
    match pair {
        [Part::Words(words), _] => words.ends_with(char::is_alphanumeric),
        [Part::Slot(slot), Part::Words(words)] if wording::number(&slot.fact.value).is_some() => {
            words.starts_with(char::is_numeric)
        }
        [_, Part::Words(words)] => words.starts_with(char::is_alphanumeric),
        _ => false,
    }
}

fn own_words<'p>(parts: &'p [Part]) -> impl Iterator<Item = &'p str> {
    let stretches = parts.iter().map(|part| match part {
        Part::Words(words) => words,
        Part::Slot(slot) if let Saying::Words(words) = slot.saying => words,
        _ => "<slot>",
    });
    stretches.flat_map(str::split_whitespace)
}

fn has_verb(parts: &[Part]) -> bool {
    let mut after_noun = (1..parts.len()).filter(|&at| !matches!(parts[at - 1], Part::Words(_)));
    let is_finite = |word: &str| {
        matches!(
            known_verb(word),
            Some((_, VerbForm::ThirdSingular | VerbForm::Past))
        )
    };
    own_words(parts).any(|word| AUXILIARIES.contains(&word))
        || matches!(parts, [Part::Name | Part::Pronoun("It"), rest @ ..] if starts_with_verb(rest))
        || after_noun.any(|at| own_words(&parts[at..]).next().is_some_and(is_finite))
        || own_words(parts).take(4).skip(1).any(is_finite)
}

fn starts_with_verb(parts: &[Part]) -> bool {
    let mut words = own_words(parts).skip_while(|&word| word == "also");
    words.next().is_some_and(|word| {
        wording::is_singular_verb(word)
            || matches!(word, "can" | "had")
            || word.ends_with("ed")
            || matches!(known_verb(word), Some((_, VerbForm::Past)))
    })
}
