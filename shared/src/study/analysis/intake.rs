//! Deciding which answer files count.

use std::collections::BTreeMap;

use super::AnalysisOptions;
use crate::study::answers::{Answers, Judgement};
use crate::study::key::Key;
use crate::study::site::read_answers;
use crate::study::statistics::Tally;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AnswerFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// A file that does not count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SetAside {
    pub file: String,
    /// `foreign`, `duplicate`, `conflicting`, `partial` or `controls`.
    pub kind: &'static str,
    pub cause: String,
}

#[derive(Default)]
pub(super) struct Intake {
    /// One for each participant, in the order of their ids.
    pub counted: Vec<Answers>,
    pub set_aside: Vec<SetAside>,
}

impl Intake {
    pub fn new(key: &Key, files: &[AnswerFile], options: &AnalysisOptions) -> Self {
        let mut intake = Self::default();
        let mut participants = BTreeMap::<String, Vec<(&str, Answers)>>::new();
        for file in files {
            let read = read_answers(&file.bytes).map_err(|error| error.to_string());
            match read.and_then(|answers| answers.check_against(&key.study).map(|()| answers)) {
                Ok(answers) => (participants.entry(answers.participant.clone()).or_default())
                    .push((&file.name, answers)),
                Err(cause) => intake.set_aside(&file.name, "foreign", cause),
            }
        }
        for own in participants.into_values() {
            if let Some((file, answers)) = intake.latest(own) {
                intake.screen(key, file, answers, options);
            }
        }
        intake.set_aside.sort_by(|a, b| a.file.cmp(&b.file));
        intake
    }

    fn set_aside(&mut self, file: &str, kind: &'static str, cause: String) {
        let file = file.to_owned();
        self.set_aside.push(SetAside { file, kind, cause });
    }

    /// The last of one participant's files, unless another claims to be it too.
    fn latest<'a>(&mut self, mut own: Vec<(&'a str, Answers)>) -> Option<(&'a str, Answers)> {
        // Of two copies, the one called `x (1).json` is the duplicate.
        own.sort_by_key(|(file, answers)| (u32::MAX - answers.revision, file.len(), *file));
        let (kept, latest) = own.remove(0);
        let is_rival = |other: &Answers| other.revision == latest.revision && *other != latest;
        if let Some((rival, _)) = own.iter().find(|(_, other)| is_rival(other)) {
            let cause = format!(
                "{kept} and {rival} give different answers for one participant; remove the wrong one"
            );
            for file in own.iter().map(|(file, _)| *file).chain([kept]) {
                self.set_aside(file, "conflicting", cause.clone());
            }
            return None;
        }
        for (file, other) in &own {
            let cause = if *other == latest {
                format!("it is a copy of {kept}")
            } else {
                format!("the same participant's later answers are in {kept}")
            };
            self.set_aside(file, "duplicate", cause);
        }
        Some((kept, latest))
    }

    fn screen(&mut self, key: &Key, file: &str, answers: Answers, options: &AnalysisOptions) {
        let (answered, asked) = (answers.answers.len(), key.study.questions.len());
        let passed = controls(key, &answers);
        if answered == 0 || answered < asked && !options.counts_partial {
            let cause = format!("it answers {answered} of {asked} questions");
            self.set_aside(file, "partial", cause);
        } else if 100.0 * passed.sum < options.min_controls * passed.count as f64 {
            let Tally { sum, count } = passed;
            let cause = format!("it prefers the reference in only {sum} of {count} controls");
            self.set_aside(file, "controls", cause);
        } else {
            self.counted.push(answers);
        }
    }
}

/// How often a participant preferred the reference, of the controls that they answered.
pub(super) fn controls(key: &Key, answers: &Answers) -> Tally {
    let passed = answers.answers.iter().filter_map(|answer| {
        let Judgement::Rated(rated) = answer.judgement else {
            return None;
        };
        let is_reference = (key.pair(answer.question - 1)).map(|system| key.is_reference(system));
        (is_reference.contains(&true)).then(|| f64::from(is_reference[rated.natural]))
    });
    passed.collect()
}
