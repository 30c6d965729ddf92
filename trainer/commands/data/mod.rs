//! The commands that show, measure and download data.

mod records;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Shows how the data was read, as one line of JSON for each record
    Records(records::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Records(args) => args.run()?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
