//! `utter diversity`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use utter_shared::metrics::{Delexicalise, diversity};
use utter_shared::record::Format;

use super::inputs::InputArgs;
use super::print::PrintArgs;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Placeholders {
    None,
    /// The subject and `near`
    Names,
    /// Every subject and value
    All,
}

const EXAMPLES: &str = "\
Each OUTPUT is one system, and its files are its runs.

Examples:
  utter diversity testset.csv texts.txt
  utter diversity testset.csv word=word-1.txt,word-2.txt --train trainset.csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Diversity {
    /// The training data, for the shares of texts and sentences that are new
    #[arg(long, value_name = "DATA")]
    train: Option<PathBuf>,
    /// Which values to replace first [default: names for E2E's format, else all]
    #[arg(long, value_name = "VALUES")]
    placeholders: Option<Placeholders>,
    #[command(flatten)]
    print: PrintArgs,
    #[command(flatten)]
    inputs: InputArgs,
}

impl Diversity {
    pub fn run(self) -> Result<()> {
        let inputs = self.inputs.load()?;
        let training = self
            .train
            .map(|path| self.inputs.read.load(&path))
            .transpose()?;
        if let Some(training) = &training {
            ensure!(
                training.reference_count() > 0,
                "{} has no reference texts to compare with",
                training.name
            );
        }
        let delexicalise = match self.placeholders {
            // Without facts the outputs keep their values, so the training texts must too.
            _ if inputs
                .data
                .records
                .iter()
                .all(|record| record.facts.is_empty()) =>
            {
                Delexicalise::Nothing
            }
            Some(Placeholders::None) => Delexicalise::Nothing,
            Some(Placeholders::Names) => Delexicalise::Names,
            None if inputs.data.format == Format::E2e => Delexicalise::Names,
            Some(Placeholders::All) | None => Delexicalise::All,
        };
        let training = training.as_ref().map(|data| &data.records[..]);
        let comparison = diversity(
            &inputs.data.records,
            &inputs.systems,
            training,
            delexicalise,
        )
        .map_err(|error| inputs.locate(error))?;
        self.print
            .print(|| comparison.table(), || comparison.json())
    }
}
