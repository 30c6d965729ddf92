//! The fact check and its wordings.

mod check;
mod wordings;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Lists the facts that each text drops, adds, changes or repeats
    ///
    /// Exits with 1 if there is any such error, and with 2 for bad input.
    Check(Box<check::CheckArgs>),
    /// Learns or shows the wordings that the fact check knows
    #[command(subcommand)]
    Wordings(wordings::Command),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Check(args) => args.run(),
            Self::Wordings(command) => command.run().map(|()| ExitCode::SUCCESS),
        }
    }
}
