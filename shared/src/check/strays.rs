//! The numbers, dates and names of a text that say no value of the record.

use std::ops::Range;

use super::evidence::{Evidence, Topic};
use crate::text::mention::{Class, Gap, Sort, Word, is_derived};

/// The most words in a record for a stray to be compared with each of them.
const MOST_COMPARED: usize = 2000;

#[derive(Debug)]
pub(super) struct Stray {
    pub sort: Sort,
    pub places: Range<usize>,
    /// False if it could be harmless, and so matters only where it takes a dropped value's place.
    pub is_addition: bool,
}

pub(super) fn find(evidence: &Evidence) -> Vec<Stray> {
    let mut strays = Vec::new();
    let mut place = 0;
    while place < evidence.text.len() {
        let stray = match evidence.owners[place].map(|owner| &evidence.sayings[owner]) {
            Some(saying) => matches!(saying.topic, Topic::Name).then(|| Stray {
                sort: Sort::Name,
                places: saying.places.clone(),
                is_addition: true,
            }),
            None => date(evidence, place)
                .or_else(|| code(evidence, place))
                .or_else(|| name(evidence, place)),
        };
        place = stray.as_ref().map_or(place + 1, |stray| stray.places.end);
        strays.extend(stray);
    }
    strays
}

fn date(evidence: &Evidence, place: usize) -> Option<Stray> {
    let (places, _) = evidence
        .text
        .date_at(place)
        .filter(|(places, _)| places.start == place)?;
    // A date may lie inside a longer value, with its month in digits there.
    let is_new = |word: &Word| word.number.is_some() && !evidence.check.has_source(word);
    let is_addition = evidence.text[places.clone()].iter().any(is_new);
    Some(Stray {
        sort: Sort::Date,
        places: places.clone(),
        is_addition,
    })
}

/// A number, with whatever is attached to it: `$99`, `12kg`, `AB-1234`.
fn code(evidence: &Evidence, start: usize) -> Option<Stray> {
    let text = evidence.text;
    let is_attached = |&place: &usize| {
        let is_plain = text[place].number.is_none() && !text[place].is_upper;
        evidence.owners[place].is_none()
            && match text[place].gap {
                Gap::None => true,
                Gap::Hyphen => !is_plain,
                Gap::Space => text[place].number.is_some() && text[place - 1].number.is_some(),
                _ => false,
            }
    };
    let places = start
        ..start
            + 1
            + (start + 1..text.len())
                .take(32)
                .take_while(is_attached)
                .count();
    let mut numbers = places
        .clone()
        .filter(|&place| text[place].number.is_some())
        .peekable();
    numbers.peek()?;
    let is_code = text[start].is_capitalised && text[start].number.is_none();
    Some(Stray {
        sort: if is_code { Sort::Name } else { Sort::Number },
        is_addition: numbers.any(|place| is_new_number(evidence, place)),
        places,
    })
}

fn is_new_number(evidence: &Evidence, place: usize) -> bool {
    let (text, word) = (evidence.text, &evidence.text[place]);
    let Some(number) = word.number.filter(|_| !evidence.check.has_source(word)) else {
        return false;
    };
    let is_measure = text.get(place + 1).is_some_and(Word::is_unit);
    let is_idiom = number.in_words && (number.is_ordinal || (number.size == 1.0 && !is_measure));
    let is_power =
        word.gap == Gap::None && place > 0 && text[place - 1].is_unit() && number.size <= 3.0;
    let is_count = !is_measure
        && evidence
            .check
            .list_lengths
            .contains(&(number.size as usize))
        && number.step == 1.0;
    !(is_idiom || is_power || is_count)
}

fn name(evidence: &Evidence, start: usize) -> Option<Stray> {
    let text = evidence.text;
    let is_part = |place: usize| {
        let word = &text[place];
        let is_marked = if text.is_cased {
            word.is_capitalised
        } else {
            word.is(Class::Place)
        };
        let is_function = word.is(Class::Function) && !(word.is_upper && word.key.len() > 1);
        is_marked && !is_function && word.number.is_none() && evidence.owners[place].is_none()
    };
    let goes_on =
        |&place: &usize| is_part(place) && (place == start || text[place].gap <= Gap::Space);
    let places = start..start + (start..text.len()).take_while(goes_on).count();
    let first = text[places.clone()].first()?;
    let is_new = |place: usize| {
        let word = &text[place];
        let is_common =
            word.is_unit() || word.key.len() == 1 || word.is(Class::Light) || word.is(Class::Yes);
        // The "CA" of "CA$45" is part of a unit.
        let is_currency = word.is_upper && text.text[word.range.end..].starts_with('$');
        !is_common && !is_currency && !has_loose_source(evidence, word)
    };
    // A sentence's first word has a capital anyway, so only a name's other marks give it away.
    let is_plain_opener = text.opens_sentence(start)
        && !first.is(Class::Place)
        && !(first.is_upper && first.key.len() > 1);
    let is_addition = places
        .clone()
        .skip(usize::from(is_plain_opener))
        .any(is_new);
    let is_subject = text
        .get(places.end)
        .is_some_and(|next| matches!(next.key.as_str(), "is" | "was" | "has"));
    let could_be_name = (first.key.len() == 1 && !first.is_unit())
        || (places.clone().any(is_new) && (places.len() > 1 || is_subject));
    (is_addition || could_be_name).then_some(Stray {
        sort: Sort::Name,
        places,
        is_addition,
    })
}

fn has_loose_source(evidence: &Evidence, word: &Word) -> bool {
    let sources = &evidence.check.sources;
    let is_related = |source: &String| {
        let is_run_together = word.key.len() > 4 && source.starts_with(&word.key);
        is_run_together || is_derived(source, &word.key) || is_derived(&word.key, source)
    };
    evidence.check.has_source(word)
        || (!word.is(Class::Place)
            && sources.len() <= MOST_COMPARED
            && sources.values().any(is_related))
}

/// Whether the text has a word that might say a fact in a way that the check does not know.
pub(super) fn has_unexplained_word(evidence: &Evidence) -> bool {
    let text = evidence.text;
    let is_content =
        |&place: &usize| !text[place].is(Class::Function) || evidence.owners[place].is_some();
    // The "costs" of "costs $89" is there for the price.
    let leads_to_value = |place: usize| {
        let next = (place + 1..text.len())
            .take(4)
            .take_while(|&next| text[next].gap <= Gap::Space)
            .find(is_content);
        let value =
            next.and_then(|next| evidence.value_of(&evidence.sayings[evidence.owners[next]?]));
        value.is_some_and(|value| {
            matches!(
                evidence.check.matcher.sort(value),
                Sort::Number | Sort::Date
            )
        }) || (value.is_some() && text[place + 1].is(Class::Preposition))
    };
    (0..text.len()).filter(is_content).any(|place| {
        let word = &text[place];
        evidence.owners[place].is_none()
            && !word.is_unit()
            && word.number.is_none()
            && !evidence.check.has_source(word)
            && !leads_to_value(place)
    })
}
