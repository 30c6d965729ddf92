//! The secret half of a study: who wrote each text.

use serde::{Deserialize, Serialize};

use super::questions::{Question, Study, Task};
use super::stored::Stored;
use crate::record::Record;

/// The name of the people who wrote the data's own texts, as a system.
pub const REFERENCE: &str = "reference";

/// A system that gave a text, and the place that the text had in its list, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Author {
    /// An index into [`Key::systems`].
    pub system: usize,
    pub rank: usize,
}

/// Where the texts of one question came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// An index into [`Key::records`].
    pub record: usize,
    /// For each text. An annotator sees a text once, however many systems wrote it.
    pub authors: Vec<Vec<Author>>,
}

/// What stays with the organiser. With the answers, it is all that an analysis needs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Key {
    pub seed: u64,
    pub systems: Vec<String>,
    /// How many texts each system was asked for.
    pub n_best: usize,
    pub records: Vec<Record>,
    /// One for each question.
    pub origins: Vec<Origin>,
    pub study: Study,
}

impl Key {
    /// The systems behind the two texts of a survey's question.
    pub(super) fn pair(&self, question: usize) -> [usize; 2] {
        [0, 1].map(|text| self.origins[question].authors[text][0].system)
    }

    pub(super) fn is_reference(&self, system: usize) -> bool {
        self.systems[system] == REFERENCE
    }
}

impl Stored for Key {
    const FORMAT: &'static str = "utter-key";
    const NOUN: &'static str = "a study's key";

    fn check(&self) -> Result<(), String> {
        self.study.check()?;
        let is_known = |author: &Author| author.system < self.systems.len() && author.rank > 0;
        let are_known = |authors: &Vec<Author>| !authors.is_empty() && authors.iter().all(is_known);
        let fits = |(origin, question): (&Origin, &Question)| {
            origin.record < self.records.len()
                && origin.authors.len() == question.texts.len()
                && origin.authors.iter().all(are_known)
        };
        let differs = |question| self.pair(question)[0] != self.pair(question)[1];
        let is_whole = self.origins.len() == self.study.questions.len()
            && self.origins.iter().zip(&self.study.questions).all(fits)
            && (self.study.task != Task::Survey || (0..self.origins.len()).all(differs));
        if is_whole {
            return Ok(());
        }
        Err("the key does not fit its own questions; go back to a copy that was not edited".into())
    }
}
