//! The one interface that every generator stands behind.

#[cfg(feature = "neural")]
mod choice;
mod description;
#[cfg(feature = "neural")]
mod guard;
#[cfg(feature = "neural")]
mod parts;
mod shipped;
mod tutor;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use description::{Description, Source, Span};
#[cfg(feature = "neural")]
pub use guard::PLANS;
pub use shipped::{RULES, fitting_pack, shipped_pack};
pub use tutor::tutored;

use crate::check::{Checker, ErrorKind, FactError};
#[cfg(feature = "neural")]
use crate::neural::Generator;
use crate::plan::{MAX_FACTS, Plan};
use crate::record::Record;
use crate::rules;
use crate::template::Pack;

/// Something that writes texts for records.
pub enum System {
    Rules,
    Pack(std::sync::Arc<Pack>),
    #[cfg(feature = "neural")]
    Neural(Box<Generator>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// Every fact is said, and no neural text that fails the fact check is given out.
    #[default]
    Guarded,
    /// Exactly as the system's paper has it.
    Raw,
    /// Raw, with Jagfeld's reranker on a neural system's hypotheses.
    Reranked,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub mode: Mode,
    /// Chooses among the wordings of a pack or of `rules`, and of a model that samples.
    pub seed: u64,
    /// Whether a model draws among its good texts, and does not take the best.
    pub sample: bool,
    /// In place of a model's own beam width.
    pub beam: Option<usize>,
    /// How many texts to list in [`Output::n_best`].
    pub n_best: usize,
    /// Whether each of those comes with its attention weights.
    pub attention: bool,
}

/// One of the texts that a system could give.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub text: String,
    /// The mean log-probability of its symbols; 0 for the text of a template or of `rules`.
    pub score: f32,
    /// The reranker's points: one for each fact omitted or added.
    pub errors: usize,
    pub attention: Option<AttentionMap>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AttentionMap {
    pub input: Vec<String>,
    pub output: Vec<String>,
    /// For each output symbol, a weight for each input symbol.
    pub weights: Vec<Vec<f32>>,
}

/// How a text came about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Route {
    /// The system wrote it in one piece.
    #[default]
    Whole,
    /// A model wrote it a sentence or a few at a time.
    BySentence,
    /// A pack or `rules` wrote some or all of it, in a model's place.
    Fallback,
}

/// What a system gives for one record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Output {
    /// Its text is empty only where a raw system has none for the record.
    pub description: Description,
    pub errors: Vec<FactError>,
    pub n_best: Vec<Candidate>,
    /// Whether a raw model never ended the text.
    pub is_cut: bool,
    pub route: Route,
    /// The plan that a planned model followed, for the facts that it said.
    pub plan: Option<Plan>,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct SystemError(String);

#[cfg(feature = "neural")]
impl From<crate::neural::DeviceError> for SystemError {
    fn from(error: crate::neural::DeviceError) -> Self {
        Self(error.0)
    }
}

impl System {
    /// One output for each record. It waits only where a model is on a GPU.
    pub async fn describe(
        &mut self,
        records: &[Record],
        options: &Options,
    ) -> Result<Vec<Output>, SystemError> {
        let seed = options.seed;
        let each = |describe: &(dyn Fn(&Record) -> Description + Sync)| {
            let output = |record| Output::vouched(record, describe(record), options);
            records.par_iter().map(output).collect()
        };
        Ok(match self {
            Self::Rules => each(&|record| rules::describe(record, seed)),
            Self::Pack(pack) if options.mode == Mode::Guarded => each(&|r| pack.describe(r, seed)),
            Self::Pack(pack) => each(&|record| {
                (pack.describe_raw(record, seed)).unwrap_or(Description::empty(Source::Template))
            }),
            #[cfg(feature = "neural")]
            Self::Neural(generator) => guard::describe(generator, records, None, options).await?,
        })
    }

    /// The text of a planned model for a plan of the caller's own.
    ///
    /// Under the guard, facts that the plan lacks are said after it.
    pub async fn realise(
        &mut self,
        record: &Record,
        plan: &Plan,
        options: &Options,
    ) -> Result<Output, SystemError> {
        let mut facts: Vec<_> = plan.facts().collect();
        facts.sort_unstable();
        let is_sound = facts.windows(2).all(|pair| pair[0] != pair[1])
            && facts.last() < Some(&record.facts.len());
        if !is_sound || record.facts.len() > MAX_FACTS {
            let cause = format!(
                "a plan must use each fact of its record at most once, and the limit is {MAX_FACTS} facts"
            );
            return Err(SystemError(cause));
        }
        match self {
            #[cfg(feature = "neural")]
            Self::Neural(generator) if generator.model().planning.is_some() => {
                let records = std::slice::from_ref(record);
                Ok(guard::describe(generator, records, Some(plan), options)
                    .await?
                    .remove(0))
            }
            _ => {
                let _ = options;
                Err(SystemError("only a planned model can follow a plan".into()))
            }
        }
    }

    /// The check that judges this system's texts. A model of a user's data has its own wordings.
    pub fn checker(&self) -> &Checker {
        match self {
            #[cfg(feature = "neural")]
            Self::Neural(generator) => &generator.voice().checker,
            _ => Checker::shipped(),
        }
    }
}

impl Output {
    /// A text whose spans are known to be right, so that its only errors are facts without one.
    fn vouched(record: &Record, description: Description, options: &Options) -> Self {
        let mut is_missing = vec![true; record.facts.len()];
        let said = description.spans.iter().map(|span| span.fact);
        for fact in said.chain(description.left_out.iter().copied()) {
            is_missing[fact] = false;
        }
        let missing = (record.facts.iter().enumerate()).filter(|&(index, _)| is_missing[index]);
        let errors = missing.map(|(index, fact)| FactError {
            kind: ErrorKind::Dropped,
            property: fact.property.clone(),
            fact: Some(index),
            range: None,
            message: format!("{} ({}) is not said", fact.property, fact.value),
        });
        let errors: Vec<_> = errors.collect();
        let candidate = || Candidate {
            text: description.text.clone(),
            score: 0.0,
            errors: errors.len(),
            attention: None,
        };
        let is_listed = options.n_best > 0 && !description.text.is_empty();
        Self {
            n_best: is_listed.then(candidate).into_iter().collect(),
            errors,
            route: Route::Whole,
            plan: None,
            description,
            is_cut: false,
        }
    }
}
