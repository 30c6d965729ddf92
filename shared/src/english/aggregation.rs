//! Saying once what neighbouring clauses share.

use std::mem;

use super::{Clause, Form, Phrase};

/// Merges clauses that differ in one phrase, and elides a subject that the clause before has said.
pub fn aggregate(clauses: &[Clause], conjunction: &str) -> Vec<Clause> {
    let mut groups: Vec<Group> = Vec::new();
    for clause in clauses {
        if !groups.last_mut().is_some_and(|group| group.take_in(clause)) {
            groups.push(Group {
                clause: clause.clone(),
                varying: None,
            });
        }
    }
    let mut merged: Vec<_> = groups
        .into_iter()
        .map(|group| group.into_clause(conjunction))
        .collect();
    for index in 1..merged.len() {
        let (before, clause) = (&merged[index - 1], &merged[index]);
        let is_statement =
            |clause: &Clause| clause.interrogative.is_none() && clause.form == Form::Finite;
        merged[index].subject_elided |= is_statement(before)
            && is_statement(clause)
            && clause.front_modifiers.is_empty()
            && clause.surface_subject() == before.surface_subject();
    }
    merged
}

#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Subject,
    Object,
    Complement(usize),
}

impl Slot {
    fn of(self, clause: &mut Clause) -> Option<&mut Phrase> {
        match self {
            Self::Subject => clause.subject.as_mut(),
            Self::Object => clause.object.as_mut(),
            Self::Complement(index) => clause.complements.get_mut(index),
        }
    }
}

/// A clause, and the phrases that later clauses have in one of its slots.
struct Group {
    clause: Clause,
    varying: Option<(Slot, Vec<Phrase>)>,
}

impl Group {
    fn take_in(&mut self, other: &Clause) -> bool {
        if *other == self.clause {
            return true;
        }
        let slots = match &self.varying {
            Some((slot, _)) => vec![*slot],
            // `not A and not B` is not `not A and B`.
            None if other.negated => vec![Slot::Subject],
            None => [Slot::Subject, Slot::Object]
                .into_iter()
                .chain((0..other.complements.len()).map(Slot::Complement))
                .collect(),
        };
        let mut other = other.clone();
        // Only the first slot that differs can be the one slot that does.
        let Some(slot) = slots
            .into_iter()
            .find(|slot| slot.of(&mut other) != slot.of(&mut self.clause))
        else {
            return false;
        };
        let (Some(ours), Some(theirs)) = (slot.of(&mut self.clause), slot.of(&mut other)) else {
            return false;
        };
        let differing = mem::replace(theirs, ours.clone());
        let is_alike = other == self.clause;
        if is_alike {
            self.varying
                .get_or_insert((slot, Vec::new()))
                .1
                .push(differing);
        }
        is_alike
    }

    fn into_clause(mut self, conjunction: &str) -> Clause {
        if let Some((slot, mut phrases)) = self.varying
            && let Some(first) = slot.of(&mut self.clause)
        {
            phrases.insert(0, mem::take(first));
            phrases.dedup();
            *first = coordinate(phrases, conjunction);
        }
        self.clause
    }
}

/// Coordinates phrases, and says a preposition that they all have once: `for Ajax and Lyon`.
fn coordinate(phrases: Vec<Phrase>, conjunction: &str) -> Phrase {
    let conjunction = conjunction.to_owned().into();
    match phrases
        .iter()
        .map(split_preposition)
        .collect::<Option<Vec<_>>>()
    {
        Some(parts)
            if parts
                .iter()
                .all(|(preposition, _)| *preposition == parts[0].0) =>
        {
            let preposition = parts[0].0.to_owned();
            Phrase::Coordination(
                parts.into_iter().map(|(_, object)| object).collect(),
                conjunction,
            )
            .after(preposition)
        }
        _ => Phrase::Coordination(phrases, conjunction),
    }
}

fn split_preposition(phrase: &Phrase) -> Option<(&str, Phrase)> {
    match phrase {
        Phrase::Preposition(preposition, object) => Some((preposition, (**object).clone())),
        Phrase::Text(text) => {
            let (first, rest) = text.split_once(' ')?;
            super::is_preposition(first).then(|| (first, rest.to_owned().into()))
        }
        Phrase::Fact(fact, phrase) => split_preposition(phrase)
            .map(|(preposition, object)| (preposition, object.saying(*fact))),
        _ => None,
    }
}
