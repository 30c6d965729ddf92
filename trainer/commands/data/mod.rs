//! The commands that show, measure and download data.

mod fetch;
mod records;
mod stats;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Shows how the data was read, as one line of JSON for each record
    Records(records::Args),
    /// Shows the sizes, lengths and vocabularies of data, as in Table 1 of Jagfeld et al. (2018)
    Stats(stats::Args),
    /// Downloads a public data set, after which `e2e:train` and the like work as DATA
    Fetch(fetch::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Records(args) => args.run()?,
            Self::Stats(args) => args.run()?,
            Self::Fetch(args) => args.run()?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
