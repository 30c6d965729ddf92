//! `utter compare`

use anyhow::{Result, ensure};
use utter_shared::metrics::{Comparison, Metric};

use super::inputs::InputArgs;
use super::print::PrintArgs;

const EXAMPLES: &str = "\
Each OUTPUT is one system, and its files are its runs.

Examples:
  utter compare testset.csv word=word-1.txt,word-2.txt char=char-1.txt,char-2.txt
  utter compare devset.csv texts.txt --human --table latex";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Compare {
    /// Scores or sets of them, as in `utter eval` [default: bleu,rouge_l]
    #[arg(
        short,
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        alias = "metrics"
    )]
    metric: Vec<String>,
    /// Score each reference against the others too, and the systems against one reference fewer
    #[arg(long)]
    human: bool,
    /// The seed that picks the reference to leave out
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    print: PrintArgs,
    #[command(flatten)]
    inputs: InputArgs,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let inputs = self.inputs.load()?;
        let (records, systems) = (&inputs.data.records, &inputs.systems);
        ensure!(
            self.human || !systems.is_empty(),
            "there is nothing to compare; give an OUTPUT or --human"
        );
        let metrics = Metric::chosen(&self.metric, "bleu,rouge_l", records)?;
        let comparison = if self.human {
            Comparison::with_humans(records, systems, &metrics, self.seed)
        } else {
            Comparison::of_runs(records, systems, &metrics)
        };
        let comparison = comparison.map_err(|error| inputs.locate(error))?;
        self.print
            .print(|| comparison.table(), || comparison.json())
    }
}
