//! Writing texts, and making the models that write them.

mod generate;
mod shrink;
mod symbols;
mod systems;
mod train;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Writes a text for each record
    Generate(generate::Args),
    /// Trains a model on records with reference texts
    Train(train::Args),
    /// Lists the shipped systems and recipes
    Systems(systems::Args),
    /// Stores a model in 16 or 8 bits
    Shrink(shrink::Args),
    /// Prints each input and text as a recipe's model sees them
    Symbols(symbols::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Generate(args) => args.run()?,
            Self::Train(args) => return args.run(),
            Self::Systems(args) => args.run()?,
            Self::Shrink(args) => args.run()?,
            Self::Symbols(args) => args.run()?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
