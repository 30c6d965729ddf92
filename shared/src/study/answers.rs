//! One participant's answer file. It holds no name, time or address.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::digest::{Digest, is_id};
use super::questions::{Study, Task};
use super::stored::Stored;

/// Several times what the largest study that Utter makes can give.
pub const MAX_ANSWER_BYTES: usize = 4_000_000;

/// The ratings of clarity and fluency.
pub const SCALE: RangeInclusive<u8> = 1..=5;

/// The kinds of error of Jagfeld et al. 2018, Table 5.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mistake {
    Dropped,
    Added,
    Modified,
    Repeated,
    Punctuation,
    Grammar,
    Spelling,
}

impl Mistake {
    pub const ALL: [Self; 7] = [
        Self::Dropped,
        Self::Added,
        Self::Modified,
        Self::Repeated,
        Self::Punctuation,
        Self::Grammar,
        Self::Spelling,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Dropped => "information dropped",
            Self::Added => "information added",
            Self::Modified => "information modified",
            Self::Repeated => "information repeated",
            Self::Punctuation => "punctuation errors",
            Self::Grammar => "grammatical errors",
            Self::Spelling => "spelling mistakes",
        }
    }

    /// Whether it is an error of content, and not of language.
    pub fn is_of_content(self) -> bool {
        !matches!(self, Self::Punctuation | Self::Grammar | Self::Spelling)
    }
}

/// What a participant made of a question's two texts, in the study's order of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rated {
    pub clarity: [u8; 2],
    pub fluency: [u8; 2],
    /// The index of the more natural text.
    pub natural: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Judgement {
    Rated(Rated),
    Errors(Vec<Mistake>),
    /// For each text.
    Correct(Vec<bool>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    /// Its number in the study, from 1.
    pub question: usize,
    #[serde(flatten)]
    pub judgement: Judgement,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answers {
    /// The study's id.
    pub study: String,
    /// Drawn at random in the browser.
    pub participant: String,
    /// Rises with every change, so that of one participant's files the latest is known.
    pub revision: u32,
    /// Whether the second text of each question was shown first.
    pub mirrored: bool,
    /// In the order in which they were asked.
    pub answers: Vec<Answer>,
}

impl Answers {
    /// A name that files share only if their contents are the same.
    pub fn file_name(&self) -> String {
        let mut digest = Digest::default();
        digest.text(&self.to_json());
        format!("answers-{}-{}.json", self.participant, digest.id())
    }

    /// Refuses answers to another study, or to questions that this one does not ask.
    pub fn check_against(&self, study: &Study) -> Result<(), String> {
        if self.study != study.id {
            return Err(format!(
                "these are answers to another study ({})",
                self.study
            ));
        }
        let mut is_answered = vec![false; study.questions.len()];
        for Answer {
            question: number,
            judgement,
        } in &self.answers
        {
            let Some(question) = study.questions.get(number.wrapping_sub(1)) else {
                return Err(format!("the study has no question {number}"));
            };
            if std::mem::replace(&mut is_answered[number - 1], true) {
                return Err(format!("question {number} is answered twice"));
            }
            let fits = match (study.task, judgement) {
                (Task::Survey, Judgement::Rated(rated)) => {
                    let mut ratings = rated.clarity.iter().chain(&rated.fluency);
                    rated.natural < 2 && ratings.all(|rating| SCALE.contains(rating))
                }
                (Task::Errors, Judgement::Errors(kinds)) => kinds.len() <= Mistake::ALL.len(),
                (Task::NBest, Judgement::Correct(marks)) => marks.len() == question.texts.len(),
                _ => false,
            };
            if !fits {
                return Err(format!(
                    "the answer to question {number} is not one that the page offers"
                ));
            }
        }
        Ok(())
    }
}

impl Stored for Answers {
    const FORMAT: &'static str = "utter-answers";
    const NOUN: &'static str = "an answer file";

    fn check(&self) -> Result<(), String> {
        if is_id(&self.study) && is_id(&self.participant) {
            return Ok(());
        }
        Err("the id of the study or of the participant is damaged".into())
    }
}
