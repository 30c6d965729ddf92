//! Human evaluation: blind surveys and annotations, and the statistics of their answers.
//!
//! A [`Draw`] of records and the systems' texts give a [`Key`], which holds the public [`Study`].
//! A [`Sitting`] takes one participant through that study to their [`Answers`], and
//! [`analyse_study`] turns those into tables. [`read_ratings`] takes ratings gathered elsewhere.

mod analysis;
mod answers;
mod design;
mod digest;
mod error;
mod key;
mod questions;
mod ratings;
mod site;
mod sitting;
mod statistics;
mod stored;
#[cfg(test)]
mod tests;

pub use analysis::{
    Analysis, AnalysisOptions, AnswerFile, Chart, Section, SetAside, analyse_ratings, analyse_study,
};
pub use answers::{Answer, Answers, Judgement, MAX_ANSWER_BYTES, Mistake, Rated, SCALE};
pub use design::{Design, Draw, Entrant, SurveySize, read_n_best};
pub use error::StudyError;
pub use key::{Author, Key, Origin, REFERENCE};
pub use questions::{Question, Study, Task, check_address};
pub use ratings::{Ratings, RatingsOptions, read_ratings};
pub use site::{
    ANSWERS_FOLDER, COLLECT_PATH, CONSENT_FILE, KEY_FILE, Publication, Received, folder_files,
    publish, published_path, receive,
};
pub use sitting::{Field, Sitting};
pub use stored::Stored;
