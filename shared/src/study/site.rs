//! A study's folder, what a site publishes of it, and the answers that come back.

use std::io;

use rustc_hash::FxHashSet;

use super::answers::{Answers, MAX_ANSWER_BYTES};
use super::digest::is_id;
use super::error::StudyError;
use super::key::Key;
use super::questions::{Study, Task};
use super::stored::Stored;
use crate::record::{ReadError, decode};

/// The one file of a study's folder that names the systems.
pub const KEY_FILE: &str = "key.json";
/// Where in a study's folder its answer files are looked for.
pub const ANSWERS_FOLDER: &str = "answers";
pub const STUDY_FILE: &str = "public/study.json";
pub const CONSENT_FILE: &str = "public/consent.txt";
pub const DEFINITIONS_FILE: &str = "public/definitions.txt";

/// The address, relative to a site, at which `utter serve` takes answers.
pub const COLLECT_PATH: &str = "answers";

/// The files of a new study's folder, by their paths in it.
pub fn folder_files(key: &Key) -> [(&'static str, String); 5] {
    let (consent, definitions) = match key.study.task {
        Task::Survey => (
            include_str!("data/survey-consent.txt"),
            include_str!("data/survey-definitions.txt"),
        ),
        Task::Errors => (
            include_str!("data/annotation-consent.txt"),
            include_str!("data/error-definitions.txt"),
        ),
        Task::NBest => (
            include_str!("data/annotation-consent.txt"),
            include_str!("data/n-best-definitions.txt"),
        ),
    };
    [
        (KEY_FILE, key.to_json()),
        (STUDY_FILE, key.study.to_json()),
        (CONSENT_FILE, consent.to_owned()),
        (DEFINITIONS_FILE, definitions.to_owned()),
        // Sites are often published by pushing the repository that holds them.
        (".gitignore", format!("/{KEY_FILE}\n")),
    ]
}

/// Where a site keeps the study with this id. There is none for what is no id.
pub fn published_path(id: &str) -> Option<String> {
    is_id(id).then(|| format!("studies/{id}.json"))
}

/// The one file that a site needs for a study.
#[derive(Clone, Debug)]
pub struct Publication {
    pub id: String,
    /// Where `bytes` go in the site.
    pub path: String,
    pub bytes: Vec<u8>,
    /// Where participants start, relative to the site.
    pub address: String,
    pub send_to: Option<String>,
    texts: Vec<String>,
}

impl Publication {
    /// Whether other texts that a site shows with their authors include any of the study's.
    pub fn is_unblinded_by<'a>(&self, texts: impl IntoIterator<Item = &'a String>) -> bool {
        // A study may show a text in lower case and with other spaces.
        let letters = |text: &String| {
            text.to_lowercase()
                .replace(|c: char| !c.is_alphanumeric(), "")
        };
        let own: FxHashSet<_> = self
            .texts
            .iter()
            .map(letters)
            .filter(|text| !text.is_empty())
            .collect();
        texts.into_iter().any(|text| own.contains(&letters(text)))
    }
}

/// Gathers the public parts of a study's folder, whose files `read` gives by their paths in it.
pub fn publish(read: impl Fn(&str) -> io::Result<Vec<u8>>) -> Result<Publication, StudyError> {
    let text = |path: &str| -> Result<String, ReadError> {
        let bytes = read(path).map_err(|error| {
            ReadError::new(format!(
                "cannot read {path} ({error}); name a folder that `utter study new` or `utter study annotate` made"
            ))
        })?;
        let text = decode(&bytes).map_err(|error| error.in_file(path))?;
        Ok(text.trim().replace("\r\n", "\n"))
    };
    let mut study = Study::from_json(&text(STUDY_FILE)?).map_err(|e| e.in_file(STUDY_FILE))?;
    study.consent = text(CONSENT_FILE)?;
    study.definitions = text(DEFINITIONS_FILE)?;
    if study.consent.is_empty() {
        let cause = "the consent page is empty; write a title and what participants agree to";
        return Err(ReadError::new(cause).in_file(CONSENT_FILE).into());
    }
    Ok(Publication {
        path: published_path(&study.id).expect("a study's id is checked"),
        bytes: study.to_json().into_bytes(),
        address: format!("survey.html?study={}", study.id),
        id: study.id,
        send_to: study.send_to,
        texts: study.questions.into_iter().flat_map(|q| q.texts).collect(),
    })
}

/// An answer file that is fit to keep.
#[derive(Clone, Debug)]
pub struct Received {
    /// The same only for the same `bytes`, so no file need ever be replaced.
    pub file_name: String,
    /// The answers, without anything else that was sent.
    pub bytes: Vec<u8>,
}

/// Checks posted answers against a site's study. `read` gives a file by its path in the site.
pub fn receive(
    body: &[u8],
    read: impl Fn(&str) -> io::Result<Vec<u8>>,
) -> Result<Received, StudyError> {
    let answers = read_answers(body)?;
    let published = published_path(&answers.study).and_then(|path| read(&path).ok());
    let published = published.ok_or_else(|| ReadError::new("this site has no such study"))?;
    let study = Study::from_bytes(&published)?;
    answers.check_against(&study).map_err(ReadError::new)?;
    Ok(Received {
        file_name: answers.file_name(),
        bytes: answers.to_json().into_bytes(),
    })
}

pub(super) fn read_answers(bytes: &[u8]) -> Result<Answers, ReadError> {
    if bytes.len() > MAX_ANSWER_BYTES {
        return Err(ReadError::new(format!(
            "this is larger than the limit of {} MB for an answer file",
            MAX_ANSWER_BYTES / 1_000_000
        )));
    }
    Answers::from_bytes(bytes)
}
