//! The commands that show, measure and download data.

mod fetch;
mod records;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Shows how the data was read, as one line of JSON for each record
    Records(records::Args),
    /// Downloads a public data set, after which `e2e:train` and the like work as DATA
    Fetch(fetch::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Records(args) => args.run()?,
            Self::Fetch(args) => args.run()?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
