//! Which runs each table needs.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use serde::Deserialize;

use super::templates::Template;

/// The numbers of the paper's tables of results.
pub const TABLES: RangeInclusive<u8> = 1..=7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Corpus {
    E2e,
    WebNlg,
    WikiPerson,
}

impl Corpus {
    /// The name that `utter fetch` knows it by, if it can be fetched.
    pub fn data_set(self) -> &'static str {
        match self {
            Self::E2e => "e2e",
            Self::WebNlg => "webnlg",
            Self::WikiPerson => "wikiperson",
        }
    }
}

impl fmt::Display for Corpus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::E2e => "E2E",
            Self::WebNlg => "WebNLG",
            Self::WikiPerson => "Wikipedia person",
        })
    }
}

/// One recipe on one corpus.
#[derive(Debug, PartialEq, Deserialize)]
pub struct Experiment {
    pub recipe: String,
    pub corpus: Corpus,
    /// If there are any, their texts take the place of the corpus's own.
    #[serde(default)]
    pub templates: Vec<Template>,
    tables: Vec<u8>,
    seeds: u64,
    pub(super) symbols: f64,
    pub(super) speed: f64,
}

impl Experiment {
    /// Cheapest first.
    pub fn all() -> &'static [Self] {
        #[derive(Deserialize)]
        struct File {
            experiments: Vec<Experiment>,
        }
        static FILE: LazyLock<File> = LazyLock::new(|| {
            toml::from_str(include_str!("data/experiments.toml")).expect("it is tested")
        });
        &FILE.experiments
    }

    pub(super) fn named(recipe: &str) -> Option<&'static Self> {
        Self::all().iter().find(|e| e.recipe == recipe)
    }

    pub(super) fn is_in(&self, table: u8) -> bool {
        self.tables.contains(&table)
    }
}

/// One training run. It is displayed as its folder's name, `e2e-word-3`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    pub experiment: &'static Experiment,
    pub seed: u64,
}

impl Run {
    pub fn named(name: &str) -> Option<Self> {
        let (recipe, seed) = name.rsplit_once('-')?;
        Some(Self {
            experiment: Experiment::named(recipe)?,
            seed: seed.parse().ok().filter(|&seed| seed > 0)?,
        })
    }
}

impl fmt::Display for Run {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{}-{}", self.experiment.recipe, self.seed))
    }
}

/// The runs behind some tables, cheapest first. `seeds` replaces each recipe's own number.
pub fn runs_for(tables: &[u8], seeds: Option<u64>) -> Vec<Run> {
    let needed = (Experiment::all().iter()).filter(|e| tables.iter().any(|&table| e.is_in(table)));
    let runs = |experiment: &'static Experiment| {
        (1..=seeds.unwrap_or(experiment.seeds)).map(move |seed| Run { experiment, seed })
    };
    needed.flat_map(runs).collect()
}

pub fn corpora_for(tables: &[u8]) -> Vec<Corpus> {
    let runs = runs_for(tables, Some(1));
    // Table 1 describes both corpora, and needs no run.
    let is_needed = |&corpus: &Corpus| {
        tables.contains(&1) || runs.iter().any(|r| r.experiment.corpus == corpus)
    };
    let all = [Corpus::E2e, Corpus::WebNlg];
    all.into_iter().filter(is_needed).collect()
}
