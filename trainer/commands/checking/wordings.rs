//! `utter wordings`, and the options that choose wordings.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use utter_shared::check::{Checker, SHIPPED_WORDINGS, Wordings, learn_wordings};

use crate::input::{DataArgs, read_text};
use crate::output;

#[derive(clap::Args)]
pub struct WordingsArgs {
    /// A wordings file of your own, used before the shipped ones; may be repeated
    #[arg(long, value_name = "FILE")]
    wordings: Vec<PathBuf>,
    /// Leave out the shipped wordings
    #[arg(long)]
    no_shipped_wordings: bool,
}

impl WordingsArgs {
    pub fn checker(&self) -> Result<Checker> {
        let read = |path: &PathBuf| {
            Ok(Wordings::parse(
                &path.display().to_string(),
                &read_text(path)?,
            )?)
        };
        let own = self.wordings.iter().map(read).collect::<Result<_>>()?;
        Ok(if self.no_shipped_wordings {
            Checker::only(own)
        } else {
            Checker::with(own)
        })
    }
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Learns wordings from records with reference texts, and writes them as a file to edit
    #[command(after_help = "Example:\n  utter wordings learn described.csv --out wordings.toml")]
    Learn(Box<LearnArgs>),
    /// Prints a shipped wordings file, to copy and edit
    #[command(after_help = "Example:\n  utter wordings show restaurants > mine.toml")]
    Show {
        #[arg(value_parser = PossibleValuesParser::new(SHIPPED_WORDINGS.map(|(name, _)| name)))]
        name: String,
    },
}

#[derive(clap::Args)]
pub struct LearnArgs {
    #[command(flatten)]
    data: DataArgs,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace the file if it exists, with any edits in it
    #[arg(long)]
    force: bool,
    /// The wordings' name. They take the place of shipped wordings of that name
    #[arg(long, default_value_t, hide_default_value = true)]
    name: String,
    /// Whose data this is, to be stated in the file
    #[arg(long, value_name = "TEXT", default_value_t, hide_default_value = true)]
    credit: String,
    /// The data's licence, to be stated in the file
    #[arg(long, value_name = "TEXT", default_value_t, hide_default_value = true)]
    licence: String,
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Learn(args) => args.run(),
            Self::Show { name } => {
                let found = SHIPPED_WORDINGS
                    .iter()
                    .find(|(shipped, _)| *shipped == name);
                let (_, source) =
                    found.with_context(|| format!("no wordings are called {name}"))?;
                let mut out = output::stdout();
                out.write_all(source.as_bytes())?;
                Ok(out.flush()?)
            }
        }
    }
}

impl LearnArgs {
    fn run(self) -> Result<()> {
        let out = self.out.display();
        ensure!(
            self.force || !self.out.is_file(),
            "{out} exists and may hold your edits; choose another name, or add --force"
        );
        let data = self.data.load()?;
        let texts: usize = data
            .records
            .iter()
            .map(|record| record.references.len())
            .sum();
        ensure!(
            texts > 0,
            "the data has no reference texts to learn from; name their column with --reference"
        );
        let mut file = learn_wordings(&data.records);
        (file.name, file.credit, file.licence) = (self.name, self.credit, self.licence);
        output::write_atomically(&self.out, |writer| Ok(write!(writer, "{file}")?))?;
        eprintln!(
            "learned from {texts} texts; read {out}, then use it with `utter check --wordings {out}`"
        );
        Ok(())
    }
}
