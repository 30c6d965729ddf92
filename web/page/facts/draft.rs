//! A record as its form has it, half-filled rows included.

use utter_shared::record::{Fact, Record, Shape, to_mr};

#[derive(Clone, Default, PartialEq)]
pub struct Draft {
    pub record: Record,
    /// The row whose value is the subject.
    naming: Option<usize>,
}

impl Draft {
    pub fn of(record: Record) -> Self {
        let naming = record.facts.iter().position(Fact::names_subject);
        Self { record, naming }
    }

    pub fn has_triples(&self) -> bool {
        self.record.shape == Shape::Triples
    }

    pub fn is_filled(&self, fact: &Fact) -> bool {
        let is_typed = |part: &String| !part.trim().is_empty();
        is_typed(&fact.property)
            && is_typed(&fact.value)
            && (is_typed(&fact.subject) || !self.has_triples())
    }

    /// A new triple is most likely about the subject of the last.
    pub fn add_row(&mut self) {
        let subject = self.record.facts.last().map(|last| last.subject.clone());
        self.record
            .facts
            .push(Fact::new(subject.unwrap_or_default(), "", ""));
    }

    pub fn remove_row(&mut self, row: usize) {
        self.record.facts.remove(row);
        match self.naming {
            Some(naming) if naming == row && !self.has_triples() => {
                self.naming = None;
                self.record
                    .facts
                    .iter_mut()
                    .for_each(|fact| fact.subject.clear());
            }
            Some(naming) if naming > row => self.naming = Some(naming - 1),
            _ => {}
        }
    }

    /// The filled rows, as a meaning representation.
    pub fn spelt(&self) -> String {
        let name = self.naming.filter(|_| !self.has_triples());
        let name = name.map(|row| self.record.facts[row].value.trim());
        let tidied = |fact: &Fact| Fact {
            subject: name.unwrap_or(fact.subject.trim()).into(),
            property: fact.property.trim().into(),
            value: fact.value.trim().into(),
            qualifiers: fact.qualifiers.clone(),
        };
        let filled = self.record.facts.iter().filter(|fact| self.is_filled(fact));
        let facts = filled.map(tidied).collect();
        let text = to_mr(&Record {
            facts,
            ..self.record.clone()
        });
        // A form cannot say "no subject", so a new `name` row is free to be one.
        text.strip_prefix("*[], ").unwrap_or(&text).into()
    }
}
