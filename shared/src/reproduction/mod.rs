//! Rerunning the experiments of Jagfeld et al. (2018) and of Poulter (2019).
//!
//! `plan` says which runs a table needs. `tables` scores the finished ones, and sets the figures
//! beside the paper's as [`Results`], which are stored as JSON and printed into the docs.

mod counts;
mod log;
mod plan;
mod poulter;
mod results;
mod tables;
mod templates;
#[cfg(test)]
mod tests;

pub use counts::SymbolCounts;
pub use log::Log;
pub use plan::{Corpus, Experiment, Run, TABLES, corpora_for, runs_for};
pub use poulter::{POULTER_TABLES, poulter_results, poulter_run};
pub use results::{By, Line, Measure, Paper, Part, Results, ResultsError};
pub use tables::{Evidence, Finished, Splits};
pub use templates::{
    Class, MOST_MADE_UP, PAPER_INPUTS, Reading, Template, made_up_records, synthesise,
};
