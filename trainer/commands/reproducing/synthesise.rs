//! `utter synthesise`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::builder::RangedU64ValueParser;
use utter_shared::record::{Dataset, Format};
use utter_shared::reproduction::{
    MOST_MADE_UP, PAPER_INPUTS, Template, made_up_records, synthesise,
};

use crate::input::{self, ReadArgs};

const EXAMPLES: &str = "\
Examples:
  utter synthesise --out restaurants.csv
  utter train restaurants.csv --recipe e2e-t12 --out run
  utter synthesise e2e:train --template 1 --out template-1.csv";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Templates {
    #[value(name = "1")]
    One,
    #[value(name = "2")]
    Two,
    Both,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Restaurants to describe [default: combinations of values, with made-up names]
    #[arg(value_name = "DATA")]
    data: Option<PathBuf>,
    /// A new .csv, .tsv or .xlsx file, with two rows of `mr,ref` for each restaurant
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Which of the paper's templates write the texts
    #[arg(long, value_enum, default_value = "both")]
    template: Templates,
    /// How many restaurants to make up
    #[arg(long, value_name = "N", default_value_t = PAPER_INPUTS, conflicts_with = "data")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_MADE_UP as u64))]
    records: usize,
    /// Decides which are made up
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "data")]
    seed: u64,
    #[command(flatten)]
    read: ReadArgs,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let shown = self.out.display();
        ensure!(!self.out.exists(), "{shown} exists; name a new file");
        let data = match &self.data {
            Some(path) => self.read.load(path)?,
            None => {
                let records = made_up_records(self.records, self.seed);
                Dataset::new("made-up data", records, Format::E2e)
            }
        };
        let templates: &[_] = match self.template {
            Templates::One => &[Template::One],
            Templates::Two => &[Template::Two],
            Templates::Both => &[Template::One, Template::Two],
        };
        let (written, all) = (write(&self.out, &data, templates)?, data.records.len());
        eprintln!("wrote two texts for each of {written} restaurants to {shown}");
        if written < all {
            let rest = all - written;
            eprintln!("the other {rest} lack a name or an eatType, which the templates need");
        }
        Ok(())
    }
}

/// Writes the templates' texts as training data, and counts the records that have them.
pub fn write(path: &Path, data: &Dataset, templates: &[Template]) -> Result<usize> {
    let records = synthesise(&data.records, templates);
    let (name, count) = (&data.name, records.len());
    ensure!(
        count > 0,
        "{name} has no record with a name and an eatType, which the templates need"
    );
    let columns = [0, 1].map(|at| {
        let texts = records.iter().map(|record| record.references[at].clone());
        (format!("text {at}"), texts.collect())
    });
    input::write_table(path, &Dataset::new(name, records, Format::E2e), &columns)?;
    Ok(count)
}
