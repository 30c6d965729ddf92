//! Finds the wordings' phrases in a text, and settles them against the values' own words.

use std::cmp::Reverse;

use super::evidence::{Evidence, Topic};
use super::expected::{File, RecordCheck};
use super::wordings::Meaning;
use crate::text::mention::{Class, Likeness};

struct Found<'a> {
    topic: Topic<'a>,
    /// Without the words in its gaps.
    places: Vec<usize>,
    answers_no: bool,
    /// Of two that overlap and have as many words, the lower is kept.
    rank: u8,
}

pub(super) fn add(evidence: &mut Evidence) {
    let mut found = Vec::new();
    for file in &evidence.check.files {
        let phrases = file.wordings.find(evidence.text);
        found.extend(
            phrases
                .filter_map(|(meaning, places)| interpret(evidence.check, file, meaning, places)),
        );
    }
    let length = |found: &Found| found.places[found.places.len() - 1] - found.places[0] + 1;
    found.sort_by_key(|found| (Reverse(found.places.len()), found.rank, length(found)));
    for found in found {
        let mut rivals: Vec<_> = found
            .places
            .iter()
            .filter_map(|&place| evidence.owners[place])
            .collect();
        rivals.dedup();
        let words = || found.places.iter().map(|&place| &evidence.text[place]);
        let is_innocent = || {
            words().all(|word| evidence.check.has_source(word) || word.is(Class::Function))
                || (evidence.text.is_cased && !words().any(|word| word.is_capitalised))
        };
        if !rivals.iter().all(|&rival| yields(evidence, rival, &found))
            || (matches!(found.topic, Topic::Name) && is_innocent())
        {
            continue;
        }
        for rival in rivals {
            evidence.owners[evidence.sayings[rival].places.clone()].fill(None);
            evidence.sayings[rival].topic = Topic::Nothing;
        }
        let places = found.places[0]..found.places[0] + length(&found);
        evidence.add(
            evidence.saying(found.topic, places, found.answers_no),
            found.places,
        );
    }
}

fn interpret<'a>(
    check: &RecordCheck,
    file: &File<'a>,
    meaning: Meaning,
    places: Vec<usize>,
) -> Option<Found<'a>> {
    let Meaning::Value(index, value) = meaning else {
        return Some(Found {
            topic: Topic::Name,
            places,
            answers_no: false,
            rank: 3,
        });
    };
    let property = &file.wordings.properties[index];
    let answers_no = property.answer(false) == Some(value);
    let is_answer = answers_no || property.answer(true) == Some(value);
    let fact = file.facts_of.get(&index).map(|facts| facts[0]);
    let (topic, rank) = match (file.says.get(&meaning), fact) {
        (_, Some(fact)) if is_answer && check.facts[fact].truth.is_some() => (Topic::Fact(fact), 0),
        (Some(&(fact, is_own)), _) => (Topic::Fact(fact), u8::from(!is_own)),
        (None, _) if !property.closed => return None,
        (None, None) if !file.fits => return None,
        (None, None) if property.values[value].is_assumed => (Topic::Nothing, 2),
        (None, fact) => (
            Topic::Rival {
                property,
                value,
                fact,
            },
            2,
        ),
    };
    Some(Found {
        topic,
        places,
        answers_no,
        rank,
    })
}

/// Whether a value's own words give way to a phrase, as "high" does to "high prices".
fn yields(evidence: &Evidence, rival: usize, phrase: &Found) -> bool {
    let mention = &evidence.sayings[rival];
    let Topic::Value(value) = mention.topic else {
        return false;
    };
    let role = &evidence.check.roles[value];
    let is_covered = mention
        .places
        .clone()
        .all(|place| phrase.places.contains(&place));
    let is_longer = is_covered && phrase.places.len() > mention.places.len();
    let is_weak = mention.likeness > Likeness::Shortened
        || (is_longer && mention.likeness == Likeness::Shortened);
    let is_listed = || {
        !role.is_subject
            && role
                .facts
                .iter()
                .all(|&fact| evidence.check.facts[fact].is_listed)
    };
    match phrase.topic {
        Topic::Fact(fact) if evidence.check.facts[fact].value == value => is_covered || is_weak,
        Topic::Rival {
            fact: Some(fact), ..
        } if evidence.check.facts[fact].value == value => is_weak,
        Topic::Name => {
            is_weak && is_covered && (is_longer || mention.likeness == Likeness::Misspelt)
        }
        _ => is_weak || (is_longer && is_listed()),
    }
}
