//! The commands, grouped by what they work on.

mod checking;
mod completions;
mod data;
mod english;
mod generating;
mod publishing;
mod reproducing;
mod scoring;
mod studying;
mod templates;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(flatten)]
    Generating(generating::Command),
    #[command(flatten)]
    Data(data::Command),
    #[command(flatten)]
    Scoring(scoring::Command),
    #[command(flatten)]
    Checking(checking::Command),
    #[command(flatten)]
    English(english::Command),
    #[command(flatten)]
    Templates(templates::Command),
    #[command(flatten)]
    Reproducing(reproducing::Command),
    #[command(flatten)]
    Studying(studying::Command),
    #[command(flatten)]
    Publishing(publishing::Command),
    /// Prints the script with which a shell completes commands and options
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Generating(command) => command.run(),
            Self::Data(command) => command.run(),
            Self::Scoring(command) => command.run(),
            Self::Checking(command) => command.run(),
            Self::English(command) => command.run(),
            Self::Templates(command) => command.run(),
            Self::Reproducing(command) => command.run(),
            Self::Studying(command) => command.run(),
            Self::Publishing(command) => command.run(),
            Self::Completions(args) => args.run().map(|()| ExitCode::SUCCESS),
        }
    }
}
