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
    let is_open = |verdict: &Verdict| matches!(verdict, Verdict::Dropped | Verdict::Partial(_));
    let open: Vec<_> = (0..verdicts.len())
        .filter(|&fact| is_open(&verdicts[fact]))
        .collect();
    if open.is_empty() || strays.is_empty() {
        return;
    }
    let mut is_paired = vec![false; strays.len()];
    let changed = |stray: &Stray| Verdict::Changed(evidence.text.bytes(&stray.places));
    for (_, stray, fact) in links(evidence, &open, strays) {
        if !is_paired[stray] && is_open(&verdicts[fact]) {
            (is_paired[stray], verdicts[fact]) = (true, changed(&strays[stray]));
        }
    }
    for wanted in [Sort::Date, Sort::Number, Sort::Name] {
        let is_left =
            |&fact: &usize| is_open(&verdicts[fact]) && sort(evidence, fact) == Some(wanted);
        let [fact] = open.iter().copied().filter(is_left).collect::<Vec<_>>()[..] else {
            continue;
        };
        let is_any_enough =
            wanted == Sort::Date || evidence.check.record.facts[fact].names_subject();
        let could_be = |&stray: &usize| {
            !is_paired[stray]
                && strays[stray].sort == wanted
                && (strays[stray].is_addition || is_any_enough)
        };
        if let [stray] = (0..strays.len()).filter(could_be).collect::<Vec<_>>()[..] {
            (is_paired[stray], verdicts[fact]) = (true, changed(&strays[stray]));
        }
    }
    let mut is_paired = is_paired.into_iter();
    strays.retain(|_| is_paired.next() == Some(false));
}

/// A yes or a no has no sort.
fn sort(evidence: &Evidence, fact: usize) -> Option<Sort> {
    let fact = &evidence.check.facts[fact];
    fact.truth
        .is_none()
        .then(|| evidence.check.matcher.sort(fact.value))
}

/// Each stray with the facts that it may stand for, after the distance between them, the nearest first.
fn links(evidence: &Evidence, open: &[usize], strays: &[Stray]) -> Vec<(usize, usize, usize)> {
    /// A word shared with the value counts as much as a cue this many words away.
    const SHARED_WORD: usize = 3;
    let text = evidence.text;
    let mut by_root = FxHashMap::default();
    for &fact in open {
        let value = Words::new(&evidence.check.record.facts[fact].value);
        by_root.extend(
            value
                .iter()
                .filter(|word| !word.is(Class::Function))
                .map(|word| (word.root, fact)),
        );
    }
    let mut links = Vec::new();
    for (index, stray) in strays.iter().enumerate() {
        let Range { start, end } = stray.places;
        if !stray.is_addition && text[start].number.is_some_and(|number| number.in_words) {
            continue;
        }
        let touching = &text[start.saturating_sub(1)..text.len().min(end + 1)];
        links.extend(
            touching
                .iter()
                .filter_map(|word| Some((SHARED_WORD, index, *by_root.get(&word.root)?))),
        );
        let could_be = |&(fact, _): &(usize, usize)| match (sort(evidence, fact), stray.sort) {
            (Some(Sort::Date), Sort::Number) | (Some(Sort::Phrase), _) => true,
            (Some(own), other) => own == other || (own == Sort::Name && has_digits(evidence, fact)),
            (None, _) => false,
        };
        let cued = evidence
            .cued_facts(evidence.clause(&stray.places))
            .filter(could_be);
        links.extend(
            cued.map(|(fact, cue)| (cue.abs_diff(start).min(cue.abs_diff(end - 1)), index, fact)),
        );
    }
    links.sort_unstable();
    links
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
                    .map(|(other, _)| other)
                    .filter(is_alike)
                    .map(|other| ((other, fact), saying.bytes.clone())),
            );
        }
    }
    for (&(fact, other), bytes) in &misplaced {
        let words = |bytes: &Range<usize>| {
            Words::new(&evidence.text.text[bytes.clone()])
                .iter()
                .map(|word| word.root)
                .collect::<Vec<_>>()
        };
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
