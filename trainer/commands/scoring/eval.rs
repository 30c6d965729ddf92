//! `utter eval`

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use utter_shared::metrics::{Breakdown, Evaluation, Group, Metric, Report, Resampling};
use utter_shared::record::{Dataset, Record};

use super::inputs::{InputArgs, Inputs, short_name};
use super::print::PrintArgs;

#[derive(Clone, Copy, clap::ValueEnum)]
enum By {
    /// The number of facts
    Size,
    Category,
    /// Seen and unseen categories; needs --train or --unseen
    Seen,
    /// Each record alone
    Record,
}

const EXAMPLES: &str = "\
Examples:
  utter eval testset.csv texts.txt
  utter eval testset.csv baseline.txt new.txt --metric bleu,chrf --by size
  utter eval --refs references.txt texts.txt --table markdown";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Eval {
    /// Scores, or the sets main, e2e, rouge, coverage and all [default: main; all in JSON and CSV]
    #[arg(
        short,
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        alias = "metrics"
    )]
    metric: Vec<String>,
    /// Also score groups of records
    #[arg(long, value_name = "GROUPS", value_delimiter = ',')]
    by: Vec<By>,
    /// The training data, whose categories are the seen ones
    #[arg(long, value_name = "DATA", requires = "by")]
    train: Option<PathBuf>,
    /// The categories that the training data lacks
    #[arg(
        long,
        value_name = "CATEGORIES",
        value_delimiter = ',',
        requires = "by",
        conflicts_with = "train"
    )]
    unseen: Vec<String>,
    /// Resamples for the intervals and for the tests against the first output; 0 for neither
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = parse_resamples)]
    resamples: usize,
    /// The seed of the resamples
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    print: PrintArgs,
    #[command(flatten)]
    inputs: InputArgs,
}

fn parse_resamples(text: &str) -> Result<usize, &'static str> {
    let count = text
        .parse()
        .ok()
        .filter(|count| matches!(count, 0 | 100..=100_000));
    count.ok_or("give 0, or a number from 100 to 100000")
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let inputs = self.inputs.load()?;
        ensure!(
            !inputs.files.is_empty(),
            "no OUTPUT is given; write `utter eval DATA OUTPUT`"
        );
        let records = &inputs.data.records;
        let default = if self.print.is_for_programs() {
            "all"
        } else {
            "main"
        };
        let metrics = Metric::chosen(&self.metric, default, records)?;
        let groups = self.groups(&inputs.data)?;

        let outputs: Vec<_> = inputs
            .systems
            .iter()
            .flat_map(|system| &system.runs)
            .collect();
        let evaluation =
            Evaluation::new(records, &outputs, &metrics).map_err(|error| inputs.locate(error))?;
        let names = names_of_runs(&inputs);
        let resampling = Resampling {
            resamples: self.resamples,
            seed: self.seed,
        };
        let report = Report::new(&evaluation, &names, groups, resampling);
        self.print.print(
            || report.table(),
            || {
                let mut lines = report.json();
                for (line, file) in lines.iter_mut().zip(&inputs.files) {
                    line["file"] = file.display().to_string().into();
                }
                lines
            },
        )
    }

    fn groups(&self, data: &Dataset) -> Result<Vec<Group>> {
        let mut groups = Vec::new();
        for by in &self.by {
            let breakdown = match by {
                By::Size => Breakdown::Size,
                By::Category => Breakdown::Category,
                By::Seen => Breakdown::Seen(self.seen_categories(data)?),
                By::Record => Breakdown::Record,
            };
            groups.extend(
                breakdown
                    .groups(&data.records)
                    .with_context(|| data.name.clone())?,
            );
        }
        Ok(groups)
    }

    fn seen_categories(&self, data: &Dataset) -> Result<BTreeSet<String>> {
        if let Some(path) = &self.train {
            let seen = categories(&self.inputs.read.load(path)?.records);
            ensure!(
                !seen.is_empty(),
                "{} has no categories, so none is seen",
                path.display()
            );
            return Ok(seen);
        }
        ensure!(
            !self.unseen.is_empty(),
            "`--by seen` needs the training data (--train DATA) or the unseen categories (--unseen A,B)"
        );
        let all = categories(&data.records);
        let unseen: BTreeSet<_> = self
            .unseen
            .iter()
            .map(|name| name.trim().to_owned())
            .collect();
        if let Some(unknown) = unseen.difference(&all).next() {
            bail!(
                "{} has no category `{unknown}`; its categories are {all:?}",
                data.name
            );
        }
        Ok(&all - &unseen)
    }
}

fn categories(records: &[Record]) -> BTreeSet<String> {
    records
        .iter()
        .filter_map(|record| record.category.clone())
        .collect()
}

/// Here every file is a row of its own.
fn names_of_runs(inputs: &Inputs) -> Vec<String> {
    let systems = inputs
        .systems
        .iter()
        .flat_map(|system| system.runs.iter().map(move |_| system));
    let all = || inputs.files.iter().map(PathBuf::as_path);
    systems
        .zip(all())
        .map(|(system, file)| match system.runs.len() {
            1 => system.name.clone(),
            _ => short_name(file, all()),
        })
        .collect()
}
