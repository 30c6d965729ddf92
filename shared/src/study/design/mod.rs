//! Making a study: drawing records, and laying out the systems' texts so that none can be told.

mod annotation;
mod lists;
mod survey;

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_pcg::Pcg64;

pub use lists::read_n_best;
pub use survey::SurveySize;

use super::digest::Digest;
use super::error::StudyError;
use super::key::{Key, Origin, REFERENCE};
use super::questions::{Question, Study, Task};
use crate::record::{Record, quoted};
use crate::text::{join_tokens, treebank};

/// More than anyone answers, and few enough for a browser's storage.
const MAX_QUESTIONS: usize = 5_000;
const MAX_TEXTS: usize = 50_000;

/// A system in a study.
#[derive(Clone, Debug)]
pub struct Entrant {
    pub name: String,
    /// For each drawn record, its texts with the best first.
    pub texts: Vec<Vec<String>>,
}

/// A new study, with what its organiser should know about it.
#[derive(Clone, Debug)]
pub struct Design {
    pub key: Key,
    pub notes: Vec<String>,
}

/// The records for which a study needs the systems' texts.
#[derive(Clone, Debug)]
pub struct Draw<'a> {
    data: &'a [Record],
    indices: Vec<usize>,
    seed: u64,
    /// Whether texts are shown in lower case and evenly spaced, so that neither tells a system.
    pub normalises: bool,
}

impl<'a> Draw<'a> {
    /// So many records, or all if there are fewer.
    pub fn at_random(data: &'a [Record], seed: u64, count: usize) -> Self {
        let mut indices: Vec<_> = (0..data.len()).collect();
        indices.shuffle(&mut Pcg64::seed_from_u64(seed));
        indices.truncate(count);
        Self {
            data,
            indices,
            seed,
            normalises: false,
        }
    }

    /// So many records for each number of facts (Jagfeld et al. 2018, section 6.3).
    pub fn by_length(data: &'a [Record], seed: u64, per_length: usize) -> Self {
        let mut draw = Self::at_random(data, seed, data.len());
        let mut counts = BTreeMap::<usize, usize>::new();
        draw.indices.retain(|&index| {
            let count = counts.entry(data[index].facts.len()).or_default();
            *count += 1;
            *count <= per_length
        });
        draw
    }

    /// The drawn records' places in the data.
    pub fn indices(&self) -> &[usize] {
        &self.indices
    }

    pub fn records(&self) -> impl Iterator<Item = &'a Record> {
        self.indices.iter().map(|&index| &self.data[index])
    }

    /// A text as participants get it. Stray spaces would tell a person's text from a program's.
    fn shown(&self, text: &str) -> String {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if self.normalises {
            return join_tokens(treebank(&text)).to_lowercase();
        }
        text
    }

    fn shown_reference(&self, record: &Record, random: &mut Pcg64) -> String {
        let reference = record.references.choose(random);
        reference.map_or_else(String::new, |text| self.shown(text))
    }

    /// The source of every choice that could tell a system. It depends on the data and on all the
    /// systems' texts, unpublished ones too, so the seed alone is not enough to replay it.
    fn secret_random(&self, entrants: &[Entrant]) -> Pcg64 {
        let mut digest = Digest::default();
        digest.number(self.seed);
        for record in self.data {
            for fact in &record.facts {
                digest.texts(&[&fact.subject, &fact.property, &fact.value]);
            }
            digest.texts(&record.references);
        }
        for entrant in entrants {
            digest.text(&entrant.name);
            entrant.texts.iter().for_each(|texts| digest.texts(texts));
        }
        Pcg64::from_seed(digest.bytes())
    }

    fn check(&self, entrants: &[Entrant]) -> Result<(), StudyError> {
        for (at, Entrant { name, texts }) in entrants.iter().enumerate() {
            let fault = if name == REFERENCE {
                "is the name of the data's own texts; give the system another, as in NAME=FILE"
            } else if entrants[..at].iter().any(|other| other.name == *name) {
                "is the name of two systems; give each its own, as in NAME=FILE"
            } else if texts.len() != self.indices.len() {
                "does not have texts for each drawn record"
            } else {
                continue;
            };
            return Err(StudyError::Unfit(format!("{} {fault}", quoted(name))));
        }
        Ok(())
    }

    /// Each origin comes with the place of its record in the draw.
    fn finish(
        &self,
        task: Task,
        systems: Vec<String>,
        laid_out: Vec<(Question, Origin)>,
    ) -> Result<Design, StudyError> {
        let (questions, mut origins): (Vec<_>, Vec<_>) = laid_out.into_iter().unzip();
        let texts: usize = questions.iter().map(|question| question.texts.len()).sum();
        if questions.is_empty() {
            return Err(StudyError::Unfit(
                "the systems gave no texts to ask about".into(),
            ));
        }
        if questions.len() > MAX_QUESTIONS || texts > MAX_TEXTS {
            return Err(StudyError::Unfit(format!(
                "the study would pass the limit of {MAX_QUESTIONS} questions or {MAX_TEXTS} texts; draw fewer records"
            )));
        }
        let mut records = Vec::new();
        for same in origins.chunk_by_mut(|a, b| a.record == b.record) {
            records.push(self.data[self.indices[same[0].record]].clone());
            same.iter_mut().for_each(|o| o.record = records.len() - 1);
        }
        let key = Key {
            seed: self.seed,
            systems,
            n_best: 1,
            records,
            origins,
            study: Study::new(task, questions),
        };
        Ok(Design {
            notes: giveaways(&key),
            key,
        })
    }
}

/// Notes on systems that anyone can tell by the look of their texts.
fn giveaways(key: &Key) -> Vec<String> {
    let mut texts = vec![Vec::new(); key.systems.len()];
    for (question, origin) in key.study.questions.iter().zip(&key.origins) {
        for (text, authors) in question.texts.iter().zip(&origin.authors) {
            authors.iter().for_each(|a| texts[a.system].push(text));
        }
    }
    type Look = fn(&str) -> bool;
    let looks: [(&str, Look); 2] = [
        ("have no capitals", |t| !t.contains(char::is_uppercase)),
        ("have a space before a full stop", |t| t.ends_with(" .")),
    ];
    let note = |(look, has): (&str, Look)| {
        let is_marked =
            |texts: &[&String]| 2 * texts.iter().filter(|text| has(text)).count() > texts.len();
        let marked = (key.systems.iter().zip(&texts)).filter(|(_, texts)| is_marked(texts));
        let marked: Vec<_> = marked.map(|(name, _)| name.as_str()).collect();
        (1..texts.len()).contains(&marked.len()).then(|| {
            format!(
                "only the texts of {} {look}, which participants will see; --normalise evens that out",
                marked.join(", ")
            )
        })
    };
    looks.into_iter().filter_map(note).collect()
}
