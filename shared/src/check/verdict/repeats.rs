//! Tells a fact that is said again from a value that is only referred to again.

use std::ops::Range;

use crate::check::evidence::{Evidence, Saying, Topic};
use crate::record::Shape;
use crate::text::mention::{Class, Gap, Likeness};

/// Each fact that is said again, with the bytes of its last saying.
pub(super) fn find(evidence: &Evidence) -> Vec<(usize, Range<usize>)> {
    let roles = evidence.check.roles.iter().zip(&evidence.of_value);
    let repeated = roles.filter(|(role, sayings)| {
        !role.is_subject && !role.is_qualifier && sayings.len() > role.facts.len()
    });
    repeated
        .filter_map(|(role, sayings)| {
            let mut sayings = sayings
                .iter()
                .map(|&index| &evidence.sayings[index])
                .filter(|saying| is_statement(evidence, saying));
            let mut last = sayings.next()?;
            let mut count = 1;
            for saying in sayings {
                if says_again(evidence, last, saying) {
                    (last, count) = (saying, count + 1);
                }
            }
            let fact = match last.topic {
                Topic::Fact(fact) => fact,
                _ => *role.facts.last()?,
            };
            let is_implied = evidence.check.facts[fact]
                .wording
                .is_some_and(|known| known.implied);
            (count > role.facts.len() && !is_implied).then(|| (fact, last.bytes.clone()))
        })
        .collect()
}

/// Whether words state their value in full, and are not there for another reason.
fn is_statement(evidence: &Evidence, saying: &Saying) -> bool {
    let first = &evidence.text[saying.places.start];
    let Topic::Value(value) = saying.topic else {
        return true;
    };
    let role = &evidence.check.roles[value];
    let is_scale = first.number.is_some()
        && (first.gap == Gap::Hyphen
            || preceding(evidence, saying)
                .take(2)
                .any(|word| word == "out"));
    let is_cue = saying.places.len() == 1
        && !role.is_question
        && evidence.check.cued.contains_key(first.stem());
    let needs_cue = role.facts.first().is_some_and(|&fact| {
        evidence.check.facts[fact]
            .wording
            .is_some_and(|known| known.needs_cue)
    });
    let is_spelt_out = first.number.is_some_and(|number| number.in_words);
    saying.likeness <= Likeness::Reworded
        && !(saying.is_derived || is_scale || is_cue || needs_cue || is_spelt_out)
}

/// The words before a saying in its clause, the nearest first.
fn preceding<'a>(evidence: &'a Evidence, saying: &Saying) -> impl Iterator<Item = &'a str> {
    let before = evidence.clause(&saying.places).start..saying.places.start;
    evidence.text[before]
        .iter()
        .rev()
        .map(|word| word.key.as_str())
}

fn says_again(evidence: &Evidence, earlier: &Saying, later: &Saying) -> bool {
    let before = |saying: &Saying| {
        evidence.text[evidence.clause(&saying.places).start..saying.places.start]
            .iter()
            .rev()
    };
    let is_definite = |saying: &Saying| {
        let determiner = before(saying).take(4).find(|word| word.is(Class::Function));
        determiner.is_some_and(|word| word.is(Class::Definite))
    };
    let is_topic = before(later).all(|word| word.is(Class::Definite))
        && evidence.text[evidence.clause(&later.places).start].gap == Gap::Stop;
    // "A pub. The pub is cheap" refers back, and "a high rating of 5 stars" is one statement.
    let refers_back = is_topic || (is_definite(later) && !is_definite(earlier));
    let is_adjoining = evidence
        .clause(&earlier.places)
        .contains(&later.places.start)
        && evidence.text[earlier.places.start].root != evidence.text[later.places.start].root;
    // An entity of a graph may come up for many reasons, so there the same words must lead to it.
    let lead = |saying: &Saying| {
        before(saying)
            .find(|word| !word.is(Class::Function))
            .map(|word| word.root)
    };
    let is_same_relation = evidence.check.record.shape == Shape::Attributes
        || (lead(later).is_some() && lead(later) == lead(earlier));
    // "Armenian" and "Armenians" may well be a citizenship and a people.
    let (first, second) = (
        &evidence.text[earlier.places.start],
        &evidence.text[later.places.start],
    );
    let is_other_form = first.is(Class::Place) && first.key != second.key;
    !refers_back
        && !is_other_form
        && !is_adjoining
        && is_same_relation
        && earlier.is_negated == later.is_negated
}
