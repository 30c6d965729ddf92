//! Rerunning the papers' experiments.

mod corpora;
mod reproduce;
mod runs;
mod synthesise;

use std::process::ExitCode;

use anyhow::{Context, Result};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Reruns the tables of Jagfeld et al. (2018) and Poulter (2019), and prints them beside the papers'
    Reproduce(reproduce::Args),
    /// Makes training data with the two restaurant templates of Jagfeld et al. (2018)
    #[command(alias = "synthesize")]
    Synthesise(synthesise::Args),
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Reproduce(args) => args.run(),
            Self::Synthesise(args) => args.run(),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Another command of this program, so that each step is just what a user could type.
fn utter(command: &str) -> Result<std::process::Command> {
    let program = std::env::current_exe().context("cannot find utter's own program file")?;
    let mut process = std::process::Command::new(program);
    process.arg(command);
    Ok(process)
}
