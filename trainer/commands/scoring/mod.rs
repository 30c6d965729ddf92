//! Scoring texts: against references, over several runs, and for their variety.

mod compare;
mod diversity;
mod eval;
mod inputs;
mod print;

use std::process::ExitCode;

pub use inputs::short_name;
pub use print::PrintArgs;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Scores output files against references, with intervals and significance
    Eval(eval::Eval),
    /// Compares systems over several runs each, and with the people who wrote the references
    Compare(compare::Compare),
    /// Measures how varied texts are, and how many the training data lacks
    Diversity(diversity::Diversity),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Eval(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Diversity(command) => command.run(),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}
