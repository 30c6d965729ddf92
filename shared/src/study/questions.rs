//! The public half of a study: what participants are shown.

use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::site::COLLECT_PATH;
use super::stored::Stored;
use crate::record::quoted;

/// What is asked of each question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// Two texts without their facts: how clear and fluent each is, and which is more natural.
    Survey,
    /// One text with its facts: the kinds of error in it.
    Errors,
    /// Several texts with their facts: whether each is correct.
    NBest,
}

impl Task {
    fn name(self) -> &'static str {
        match self {
            Self::Survey => "survey",
            Self::Errors => "errors",
            Self::NBest => "n_best",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    /// Subject, property and value. A survey shows none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<[String; 3]>,
    pub texts: Vec<String>,
}

/// All that may be published. Nothing in it says which system wrote a text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Study {
    /// A hash of the task and the questions, and so of nothing secret.
    pub id: String,
    pub task: Task,
    /// Where the page posts a participant's answers.
    #[serde(default)]
    pub send_to: Option<String>,
    /// Filled in from the organiser's text files when the study is published.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub consent: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub definitions: String,
    pub questions: Vec<Question>,
}

impl Study {
    pub(super) fn new(task: Task, questions: Vec<Question>) -> Self {
        Self {
            id: id_of(task, &questions),
            task,
            send_to: None,
            consent: String::new(),
            definitions: String::new(),
            questions,
        }
    }
}

fn id_of(task: Task, questions: &[Question]) -> String {
    let mut digest = Digest::default();
    digest.text(task.name());
    for question in questions {
        digest.texts(question.facts.as_flattened());
        digest.texts(&question.texts);
    }
    digest.id()
}

/// Refuses an address that a browser would not post to, or not where its writer meant.
pub fn check_address(address: &str) -> Result<(), String> {
    let starts = ["https://", "http://", "/", "./", "../"];
    let has_start = |start| address.strip_prefix(start).is_some_and(|s| !s.is_empty());
    if address == COLLECT_PATH || starts.into_iter().any(has_start) && !address.contains(' ') {
        return Ok(());
    }
    Err(format!(
        "answers cannot be sent to {}; give an address that starts with https://, or `{COLLECT_PATH}` for `utter serve`",
        quoted(address)
    ))
}

impl Stored for Study {
    const FORMAT: &'static str = "utter-study";
    const NOUN: &'static str = "a study";

    fn check(&self) -> Result<(), String> {
        let fits = |question: &Question| match self.task {
            Task::Survey => question.texts.len() == 2,
            Task::Errors => question.texts.len() == 1,
            Task::NBest => !question.texts.is_empty(),
        };
        let is_whole = !self.questions.is_empty() && self.questions.iter().all(fits);
        if !is_whole || self.id != id_of(self.task, &self.questions) {
            return Err(
                "the questions have been changed, so answers would not fit the key; \
                 undo the change, or make a new study"
                    .into(),
            );
        }
        self.send_to.as_deref().map_or(Ok(()), check_address)
    }
}
