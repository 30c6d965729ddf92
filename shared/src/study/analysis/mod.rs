//! From answers or ratings to tables and charts.

mod annotation;
mod intake;
mod pairs;
mod ratings;
mod report;
mod survey;

pub use intake::{AnswerFile, SetAside};
pub use ratings::analyse_ratings;
pub use report::{Analysis, Chart, Section};

use super::error::StudyError;
use super::key::Key;
use super::questions::Task;
use super::ratings::{Ratings, Scored};
use intake::Intake;

#[derive(Clone, Debug, Default)]
pub struct AnalysisOptions {
    /// Whether an answer file counts though it lacks some questions.
    pub counts_partial: bool,
    /// The percentage of a survey's controls on which a participant must prefer the reference.
    pub min_controls: f64,
    /// Metrics to correlate with the answers.
    pub metrics: Vec<String>,
}

/// The tables of a study. They are missing only where no answer file counts.
pub fn analyse_study(
    key: &Key,
    files: &[AnswerFile],
    options: &AnalysisOptions,
) -> Result<Analysis, StudyError> {
    let Intake { counted, set_aside } = Intake::new(key, files, options);
    let sections = match key.study.task {
        _ if counted.is_empty() => Vec::new(),
        Task::Survey => survey::sections(key, &counted, options)?,
        Task::Errors => annotation::error_sections(key, &counted, options)?,
        Task::NBest => annotation::n_best_sections(key, &counted, options)?,
    };
    Ok(Analysis {
        participants: counted.len(),
        set_aside,
        sections,
    })
}

/// Adds metrics to ratings whose texts are the study's own, given by question and index.
fn score(
    key: &Key,
    ratings: &mut Ratings,
    places: &[(usize, usize)],
    metrics: &[String],
) -> Result<(), StudyError> {
    // A reference would be scored against itself.
    let is_written =
        |&(text, _): &(u32, _)| !key.is_reference(ratings.texts[text as usize].system as usize);
    let scored = |(text, &(question, index)): (u32, &(usize, usize))| Scored {
        text,
        wording: key.study.questions[question].texts[index].clone(),
        record: key.records[key.origins[question].record].clone(),
    };
    let scored = (0..).zip(places).filter(is_written).map(scored).collect();
    ratings.score(metrics, scored)
}
