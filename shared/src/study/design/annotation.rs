//! The annotations of Jagfeld et al. 2018: kinds of error (section 6.3) and n-best lists (section 7).

use std::collections::BTreeMap;

use rand::seq::SliceRandom;

use super::{Design, Draw, Entrant};
use crate::record::{Fact, Record, Shape, plain_value, property_words};
use crate::study::error::StudyError;
use crate::study::key::{Author, Origin};
use crate::study::questions::{Question, Task};

impl Draw<'_> {
    /// A question for each text. Those of one record come together, in an order of their own.
    pub fn error_annotation(&self, entrants: &[Entrant]) -> Result<Design, StudyError> {
        self.annotation(entrants, Task::Errors, 1)
    }

    /// A question for each record, with all the systems' lists shuffled into one, so that neither
    /// a list's length nor a text's rank shows.
    pub fn n_best_annotation(&self, entrants: &[Entrant], n: usize) -> Result<Design, StudyError> {
        self.annotation(entrants, Task::NBest, n)
    }

    fn annotation(&self, entrants: &[Entrant], task: Task, n: usize) -> Result<Design, StudyError> {
        self.check(entrants)?;
        let mut random = self.secret_random(entrants);
        let mut laid_out = Vec::new();
        for (at, record) in self.records().enumerate() {
            let mut written = BTreeMap::<String, Vec<Author>>::new();
            for (system, entrant) in entrants.iter().enumerate() {
                let texts = &entrant.texts[at];
                // Saying nothing drops every fact, which the annotator must be able to mark.
                let least = usize::from(task == Task::Errors);
                for rank in 1..=texts.len().clamp(least, n) {
                    let text = self.shown(texts.get(rank - 1).map_or("", |text| text));
                    let authors = written.entry(text).or_default();
                    if authors.iter().all(|author| author.system != system) {
                        authors.push(Author { system, rank });
                    }
                }
            }
            written.retain(|text, _| task == Task::Errors || !text.is_empty());
            let mut written: Vec<_> = written.into_iter().collect();
            written.shuffle(&mut random);
            let per_question = if task == Task::Errors { 1 } else { usize::MAX };
            for part in written.chunks(per_question) {
                let (texts, authors) = part.iter().cloned().unzip();
                let facts = record.facts.iter().map(|fact| shown(fact, record));
                let question = Question {
                    facts: facts.collect(),
                    texts,
                };
                let record = at;
                laid_out.push((question, Origin { record, authors }));
            }
        }
        let systems = entrants.iter().map(|entrant| entrant.name.clone());
        let mut design = self.finish(task, systems.collect(), laid_out)?;
        design.key.n_best = n;
        Ok(design)
    }
}

/// A fact in plain words. Its subject is left out where all of the record's facts share it.
fn shown(fact: &Fact, record: &Record) -> [String; 3] {
    let plain = |value| plain_value(value, record.shape).into_owned();
    let is_named =
        record.shape == Shape::Attributes && record.facts.iter().any(Fact::names_subject);
    let subject = if is_named { "" } else { &fact.subject };
    let mut value = plain(&fact.value);
    for qualifier in &fact.qualifiers {
        value += &format!(" ({}: {})", qualifier.property, qualifier.value);
    }
    [plain(subject), property_words(&fact.property), value]
}
