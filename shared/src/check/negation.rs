//! Whether a text denies some of its words.

use std::ops::Range;

use crate::text::mention::{Class, Gap, Word, Words};

/// The most words from a negator to the last item of the list that it denies.
const LONGEST_SCOPE: usize = 24;

/// `owners` marks the words that say something: a negator denies only the first such after it, and
/// any that "or" joins to that. Words that `answer` a yes-or-no property are denied in more ways.
pub(super) fn is_negated(
    text: &Words,
    owners: &[Option<usize>],
    places: &Range<usize>,
    answer: bool,
) -> bool {
    let is_negator = |place: usize| owners[place].is_none() && negates(text, place);
    // A phrase's gap may hold the negator: "children are not welcome".
    places.clone().any(is_negator)
        || is_denied_before(text, owners, places, answer)
        || (answer && is_denied_after(text, owners, places.end))
}

fn negates(text: &Words, place: usize) -> bool {
    let word = &text[place];
    let next = text.get(place + 1);
    let is_numbering = word.key == "no" && next.is_some_and(|next| next.number.is_some());
    let is_out_of = word.key == "out"
        && next.is_some_and(|next| next.key == "of")
        && (place == 0 || text[place - 1].number.is_none());
    (word.is(Class::Negator) || is_out_of)
        && !is_numbering
        && !next.is_some_and(|next| next.is(Class::Intensifier))
}

fn is_denied_before(
    text: &Words,
    owners: &[Option<usize>],
    places: &Range<usize>,
    answer: bool,
) -> bool {
    let mut in_list = false;
    let mut between = 0;
    for place in (0..places.start).rev().take(LONGEST_SCOPE) {
        let word = &text[place];
        match text[place + 1].gap {
            Gap::Stop => return false,
            Gap::Pause if in_list || list_goes_on(text, places.end) => {
                (in_list, between) = (true, 0)
            }
            Gap::Pause => return false,
            _ => {}
        }
        if owners[place].is_some() {
            if !in_list {
                return false;
            }
            between = 0;
        } else if negates(text, place) {
            // "Does not serve X" denies X, but "a non-smoking pub" and "no frills pub" deny no pub.
            let follows_verb = place > 0
                && text[place - 1].is(Class::Function)
                && !text[place - 1].is(Class::Article);
            let is_verbal =
                word.key == "never" || (matches!(word.key.as_str(), "not" | "nor") && follows_verb);
            let is_prefix = word.key == "non" || word.key == "out";
            let reach = match (answer, is_verbal) {
                _ if is_prefix => 0,
                (true, true) => 3,
                (true, false) | (false, true) => 1,
                (false, false) => 0,
            };
            return between <= reach && (answer || word.key != "out");
        } else if word.key == "or" {
            (in_list, between) = (true, 0);
        } else if word.key == "with"
            && between == 0
            && place > 0
            && text[place - 1].key.ends_with(['d', 'e'])
        {
            // "Does not come with" and "is not fitted with" are one verb.
            continue;
        } else if word.is(Class::Conjunction) || (is_verb_of_being(word) && between > 0) {
            return false;
        } else if !word.is(Class::Function) {
            between += 1;
        }
    }
    false
}

fn is_verb_of_being(word: &Word) -> bool {
    matches!(word.key.as_str(), "is" | "are" | "was" | "were")
}

/// Whether an "or" closes the list that goes on at `from`, as in "no pool, gym or bar".
fn list_goes_on(text: &Words, from: usize) -> bool {
    let is_item = |word: &&Word| {
        word.gap < Gap::Stop && (!word.is(Class::Function) || word.is(Class::Article))
    };
    let items = text[from..]
        .iter()
        .take(LONGEST_SCOPE)
        .take_while(is_item)
        .count();
    text.get(from + items)
        .is_some_and(|word| matches!(word.key.as_str(), "or" | "nor"))
}

/// "Parking is not available", "waterproof: no" and "gluten-free".
fn is_denied_after(text: &Words, owners: &[Option<usize>], from: usize) -> bool {
    let word = |place: usize| {
        text.get(place)
            .filter(|word| word.gap < Gap::Stop && owners[place].is_none())
    };
    if word(from).is_some_and(|word| word.key == "free" && word.gap == Gap::Hyphen) {
        return true;
    }
    let from = from
        + usize::from(
            word(from).is_some_and(|word| word.is(Class::Availability) || word.key == "status"),
        );
    let has_verb = word(from).is_some_and(is_verb_of_being);
    let at = from + usize::from(has_verb);
    let Some(denial) = word(at)
        .filter(|word| has_verb || word.gap <= Gap::Space || text.before(at).contains([':', '(']))
    else {
        return false;
    };
    let ends_clause = text
        .get(at + 1)
        .is_none_or(|next| next.gap >= Gap::Pause || next.is(Class::Conjunction));
    match denial.key.as_str() {
        "unavailable" | "prohibited" | "forbidden" | "disabled" => true,
        "not" => ends_clause || text[at + 1].is(Class::Availability),
        _ => denial.is(Class::No) && ends_clause,
    }
}
