//! The commands that help to write a template pack.

mod cluster;
mod coverage;
mod learn;

use std::io::Write;
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use utter_shared::system::shipped_pack;
use utter_shared::template::SHIPPED;

use crate::output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Helps to write a template pack
    #[command(subcommand)]
    Templates(Tool),
}

#[derive(clap::Subcommand)]
pub enum Tool {
    /// Writes a pack from records with references, keeping the sentences that say exactly their facts
    Learn(learn::Args),
    /// Groups records by their properties, and shows each group's typical sentences
    Cluster(cluster::Args),
    /// Shows how much of some data a pack can say, and what it lacks
    Coverage(coverage::Args),
    /// Prints a shipped pack, to read or to start your own from
    #[command(after_help = "Example:\n  utter templates show e2e-templates > mine.pack")]
    Show {
        #[arg(value_parser = PossibleValuesParser::new(SHIPPED.iter().map(|&(name, _)| name)))]
        name: String,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let Self::Templates(tool) = self;
        match tool {
            Tool::Learn(args) => args.run()?,
            Tool::Cluster(args) => args.run()?,
            Tool::Coverage(args) => args.run()?,
            Tool::Show { name } => {
                let mut out = output::stdout();
                let pack = shipped_pack(&name).expect("clap takes only these names");
                out.write_all(pack.source().as_bytes())?;
                out.flush()?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}
