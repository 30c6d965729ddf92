//! One participant's way through a study, which the page keeps across reloads.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde::{Deserialize, Serialize};

use super::answers::{Answer, Answers, Judgement, Mistake, Rated};
use super::digest::{id, is_id};
use super::questions::{Question, Study, Task};
use super::stored::Stored;

/// One choice in a question. Texts are counted in the study's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Clarity(usize),
    Fluency(usize),
    /// Holds the index of a text.
    Natural,
    /// Holds 1 if the text has the error.
    Mistake(Mistake),
    /// Holds 1 if the text is correct.
    Correct(usize),
}

impl Field {
    fn index(self) -> usize {
        match self {
            Self::Clarity(text) | Self::Correct(text) => text,
            Self::Fluency(text) => 2 + text,
            Self::Natural => 4,
            Self::Mistake(kind) => kind as usize,
        }
    }

    fn count(task: Task, question: &Question) -> usize {
        match task {
            Task::Survey => 5,
            Task::Errors => Mistake::ALL.len(),
            Task::NBest => question.texts.len(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sitting {
    study: String,
    task: Task,
    participant: String,
    mirrored: bool,
    /// The questions' indices, in the order in which they are asked.
    order: Vec<usize>,
    /// For each question of the study, its fields.
    choices: Vec<Vec<Option<u8>>>,
    revision: u32,
    /// The place in the order that is on show. One past the last question is the closing page.
    position: usize,
    /// The text of a list that the keyboard marks next.
    #[serde(default)]
    cursor: usize,
    /// Whether the participant tried to leave this question with something unanswered.
    #[serde(default)]
    was_stopped: bool,
    /// The revisions that last reached the organiser's address, and the participant's disk.
    sent: Option<u32>,
    downloaded: Option<u32>,
}

impl Sitting {
    /// In a survey, each participant has an order of their own, and half see every pair the
    /// other way round. That keeps each system's sides as even as the study has them.
    pub fn start(study: &Study, random_bytes: [u8; 32]) -> Self {
        let mut random = Pcg64::from_seed(random_bytes);
        let is_survey = study.task == Task::Survey;
        let mut order: Vec<_> = (0..study.questions.len()).collect();
        if is_survey {
            order.shuffle(&mut random);
        }
        let open = |question| vec![None; Field::count(study.task, question)];
        Self {
            study: study.id.clone(),
            task: study.task,
            participant: id(&random_bytes),
            mirrored: is_survey && random.random(),
            order,
            choices: study.questions.iter().map(open).collect(),
            revision: 0,
            position: 0,
            cursor: 0,
            was_stopped: false,
            sent: None,
            downloaded: None,
        }
    }

    pub fn is_of(&self, study: &Study) -> bool {
        let counts = study.questions.iter().map(|q| Field::count(study.task, q));
        (&self.study, self.task) == (&study.id, study.task)
            && counts.eq(self.choices.iter().map(Vec::len))
    }

    pub fn participant(&self) -> &str {
        &self.participant
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn go_to(&mut self, position: usize) {
        self.position = position.min(self.order.len());
        let open = |question: usize| self.choices[question].iter().position(Option::is_none);
        self.cursor = self.question().and_then(open).unwrap_or(0);
        self.was_stopped = false;
    }

    pub fn go_back(&mut self) {
        self.go_to(self.position.saturating_sub(1));
    }

    pub fn skip(&mut self) {
        self.go_to(self.position + 1);
    }

    /// Leaves a question that is answered. A text is taken to have no errors but those marked.
    pub fn go_on(&mut self) {
        let Some(question) = self.question() else {
            return;
        };
        if self.task == Task::Errors {
            for field in Mistake::ALL.map(Field::Mistake) {
                self.set(question, field, self.get(question, field).unwrap_or(0));
            }
        }
        if self.is_answered(question) {
            self.skip();
        } else {
            self.was_stopped = true;
        }
    }

    /// Whether the participant should be told that the question on show is not yet answered.
    pub fn is_wanting(&self) -> bool {
        self.was_stopped && self.question().is_some_and(|q| !self.is_answered(q))
    }

    /// Marks or unmarks an error in the text on show.
    pub fn toggle(&mut self, kind: Mistake) {
        if let Some(question) = self.question().filter(|_| self.task == Task::Errors) {
            let field = Field::Mistake(kind);
            self.set(
                question,
                field,
                u8::from(self.get(question, field) != Some(1)),
            );
        }
    }

    pub fn cursor(&self) -> usize {
        self.cursor
    }

    pub fn move_cursor(&mut self, steps: isize) {
        let texts = self
            .question()
            .map_or(0, |question| self.choices[question].len());
        self.cursor = (self.cursor.saturating_add_signed(steps)).min(texts.saturating_sub(1));
    }

    /// Marks the text at the cursor, and moves to the next.
    pub fn mark(&mut self, is_correct: bool) {
        if let Some(question) = self.question().filter(|_| self.task == Task::NBest) {
            self.move_cursor(0);
            self.set(question, Field::Correct(self.cursor), is_correct.into());
            self.move_cursor(1);
        }
    }

    /// The index of the question on show, if any is.
    pub fn question(&self) -> Option<usize> {
        self.order.get(self.position).copied()
    }

    /// The indices of a survey's two texts, in the order in which they are shown.
    pub fn sides(&self) -> [usize; 2] {
        if self.mirrored { [1, 0] } else { [0, 1] }
    }

    pub fn get(&self, question: usize, field: Field) -> Option<u8> {
        self.choices[question][field.index()]
    }

    pub fn set(&mut self, question: usize, field: Field, value: u8) {
        if self.choices[question][field.index()].replace(value) != Some(value) {
            self.revision = self.revision.saturating_add(1);
        }
    }

    pub fn is_answered(&self, question: usize) -> bool {
        self.choices[question].iter().all(Option::is_some)
    }

    /// The positions of the questions that still need an answer.
    pub fn open_positions(&self) -> impl Iterator<Item = usize> {
        (0..self.order.len()).filter(|&position| !self.is_answered(self.order[position]))
    }

    /// The answer file, with every question that is fully answered.
    pub fn answers(&self) -> Answers {
        let answer = |&question: &usize| {
            Some(Answer {
                question: question + 1,
                judgement: self.judgement(question)?,
            })
        };
        Answers {
            study: self.study.clone(),
            participant: self.participant.clone(),
            revision: self.revision,
            mirrored: self.mirrored,
            answers: self.order.iter().filter_map(answer).collect(),
        }
    }

    fn judgement(&self, question: usize) -> Option<Judgement> {
        let get = |field| self.get(question, field).unwrap_or(0);
        self.is_answered(question).then(|| match self.task {
            Task::Survey => Judgement::Rated(Rated {
                clarity: [0, 1].map(Field::Clarity).map(get),
                fluency: [0, 1].map(Field::Fluency).map(get),
                natural: get(Field::Natural).into(),
            }),
            Task::Errors => {
                let is_marked = |&kind: &Mistake| get(Field::Mistake(kind)) == 1;
                Judgement::Errors(Mistake::ALL.into_iter().filter(is_marked).collect())
            }
            Task::NBest => {
                let marks = self.choices[question].iter();
                Judgement::Correct(marks.map(|&mark| mark == Some(1)).collect())
            }
        })
    }

    pub fn note_sent(&mut self, answers: &Answers) {
        if answers.participant == self.participant {
            self.sent = self.sent.max(Some(answers.revision));
        }
    }

    pub fn note_downloaded(&mut self) {
        self.downloaded = Some(self.revision);
    }

    /// Whether the organiser's address has the answers as they now stand.
    pub fn is_sent(&self) -> bool {
        self.sent == Some(self.revision)
    }

    pub fn is_downloaded(&self) -> bool {
        self.downloaded == Some(self.revision)
    }
}

impl Stored for Sitting {
    const FORMAT: &'static str = "utter-sitting";
    const NOUN: &'static str = "a participant's saved work";

    fn check(&self) -> Result<(), String> {
        let mut order = self.order.clone();
        order.sort_unstable();
        let is_whole = is_id(&self.participant)
            && self.position <= order.len()
            && order.into_iter().eq(0..self.choices.len());
        is_whole
            .then_some(())
            .ok_or("the saved work is damaged".into())
    }
}
