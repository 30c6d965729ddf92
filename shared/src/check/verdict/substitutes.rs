//! Finds what a text says in the place of a fact.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Verdict;
use crate::check::evidence::{Evidence, Topic};
use crate::check::strays::Stray;
use crate::text::mention::{Candidate, Class, Likeness, Sort, Words};

/// Turns a dropped fact and a stray into one changed fact, where the stray is near the fact's cue,
/// or has some of its words, or is the only one of its sort.
pub(super) fn pair(evidence: &Evidence, verdicts: &mut [Verdict], strays: &mut Vec<Stray>) {
    let check = evidence.check;
    let is_open = |verdict: &Verdict| matches!(verdict, Verdict::Dropped | Verdict::Partial(_));
    let open: Vec<_> = (0..verdicts.len())
        .filter(|&fact| is_open(&verdicts[fact]))
        .collect();
    if open.is_empty() || strays.is_empty() {
        return;
    }
    let sort = |fact: usize| {
        check.facts[fact]
            .truth
            .map_or(check.matcher.sort(check.facts[fact].value), |_| Sort::Prose)
    };
    let mut by_root = FxHashMap::default();
    for &fact in &open {
        let value = Words::new(&check.record.facts[fact].value);
        by_root.extend(
            value
                .iter()
                .filter(|word| !word.is(Class::Function))
                .map(|word| (word.root, fact)),
        );
    }
    let change = |verdicts: &mut [Verdict], fact: usize, stray: &Stray| {
        verdicts[fact] = Verdict::Changed(evidence.text.bytes(&stray.places))
    };
    strays.retain(|stray| {
        let is_idiom = !stray.is_addition
            && evidence.text[stray.places.start]
                .number
                .is_some_and(|number| number.in_words);
        let touching =
            stray.places.start.saturating_sub(1)..evidence.text.len().min(stray.places.end + 1);
        let sharing = touching.filter_map(|place| by_root.get(&evidence.text[place].root).copied());
        let could_be = |&fact: &usize| match (sort(fact), stray.sort) {
            (Sort::Date, Sort::Number) | (Sort::Phrase, _) => true,
            (own, other) => own == other || (own == Sort::Name && has_digits(evidence, fact)),
        };
        let cued = evidence
            .cued_facts(evidence.clause(&stray.places))
            .filter(could_be);
        let fact = sharing
            .chain(cued)
            .find(|&fact| is_open(&verdicts[fact]) && !is_idiom);
        fact.map(|fact| change(verdicts, fact, stray)).is_none()
    });
    for wanted in [Sort::Date, Sort::Number, Sort::Name] {
        let facts: Vec<_> = open
            .iter()
            .filter(|&&fact| is_open(&verdicts[fact]) && sort(fact) == wanted)
            .collect();
        let is_name = matches!(facts[..], [&fact] if check.record.facts[fact].names_subject());
        let could_be = |stray: &Stray| {
            stray.sort == wanted && (stray.is_addition || is_name || wanted == Sort::Date)
        };
        let found: Vec<_> = (0..strays.len())
            .filter(|&index| could_be(&strays[index]))
            .collect();
        if let (&[&fact], [index]) = (&facts[..], &found[..]) {
            change(verdicts, fact, &strays.remove(*index));
        }
    }
}

fn has_digits(evidence: &Evidence, fact: usize) -> bool {
    evidence.check.record.facts[fact]
        .value
        .contains(|c: char| c.is_ascii_digit())
}

/// Marks two facts whose values each stand by the other's cue alone, as in "3 baths and 2 beds".
pub(super) fn find_swaps(evidence: &Evidence, verdicts: &mut [Verdict]) {
    let check = evidence.check;
    let mut misplaced: FxHashMap<(usize, usize), Range<usize>> = FxHashMap::default();
    for (value, role) in check
        .roles
        .iter()
        .enumerate()
        .filter(|(_, role)| !role.is_question)
    {
        let (&[fact], &[saying]) = (&role.facts[..], &evidence.of_value[value][..]) else {
            continue;
        };
        let saying = &evidence.sayings[saying];
        let clause = evidence.clause(&saying.places);
        if matches!(saying.topic, Topic::Value(_))
            && !role.is_subject
            && !evidence.has_cue(fact, clause.clone())
        {
            let is_alike = |&other: &usize| {
                check.matcher.sort(check.facts[other].value) == check.matcher.sort(value)
            };
            misplaced.extend(
                evidence
                    .cued_facts(clause)
                    .filter(is_alike)
                    .map(|other| ((other, fact), saying.bytes.clone())),
            );
        }
    }
    for (&(fact, other), bytes) in &misplaced {
        let words = |bytes: &Range<usize>| evidence.text.text[bytes.clone()].to_lowercase();
        if misplaced
            .get(&(other, fact))
            .is_some_and(|others| words(others) != words(bytes))
        {
            verdicts[fact] = Verdict::Changed(bytes.clone());
        }
    }
}

/// For each subject that is never named and is no fact's value, the first of its facts that is said.
pub(super) fn unnamed_subjects(evidence: &Evidence, verdicts: &[Verdict]) -> Vec<usize> {
    let is_named = |subject: usize| {
        let is_inside = |found: &Candidate| found.likeness <= Likeness::Shortened;
        let is_near = |&saying: &usize| evidence.sayings[saying].likeness != Likeness::Misspelt;
        !evidence.check.roles[subject].facts.is_empty()
            || evidence.candidates[subject].iter().any(is_inside)
            || evidence.of_value[subject].iter().any(is_near)
    };
    let mut seen = FxHashSet::default();
    let said = (0..verdicts.len()).filter(|&fact| matches!(verdicts[fact], Verdict::Said(_)));
    said.filter(|&fact| {
        evidence.check.facts[fact]
            .subject
            .is_some_and(|subject| seen.insert(subject) && !is_named(subject))
    })
    .collect()
}
