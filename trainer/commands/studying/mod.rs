//! Human evaluation: making a study, and analysing its answers or other ratings.

mod analyse;
mod create;
mod entrants;
mod folder;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Makes blind surveys and error annotations, and analyses people's ratings
    #[command(subcommand)]
    Study(Study),
}

#[derive(clap::Subcommand)]
pub enum Study {
    /// Makes a survey that compares texts for clarity, fluency and naturalness
    New(create::New),
    /// Makes an annotation of the errors in texts, or of n-best lists
    Annotate(create::Annotate),
    /// Turns a study's answers, or a table of ratings, into tables with tests
    #[command(alias = "analyze")]
    Analyse(analyse::Analyse),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let Self::Study(command) = self;
        match command {
            Study::New(command) => command.run(),
            Study::Annotate(command) => command.run(),
            Study::Analyse(command) => command.run(),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}
