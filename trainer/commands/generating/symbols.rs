//! `utter symbols`

use std::io::Write;

use anyhow::Result;
use utter_shared::neural::preprocess::{Scheme, Symbols};
use utter_shared::plan::{Lesson, Planning};
use utter_shared::record::Record;

use super::train::read_recipe;
use crate::input::DataArgs;
use crate::output;
use crate::training::review;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  utter symbols trainset.csv --recipe e2e-char > pairs.tsv")]
pub struct Args {
    #[command(flatten)]
    data: DataArgs,
    /// A shipped recipe or a recipe file
    #[arg(long, default_value = "e2e-word")]
    recipe: String,
    /// Print each record's input once, without its texts
    #[arg(long)]
    inputs: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let (recipe, data) = (read_recipe(&self.recipe)?, self.data.load()?);
        if recipe.planned {
            return self.print_lessons(&data.records);
        }
        let scheme = Scheme::learn(recipe.unit, recipe.copied, &data.records);
        let mut out = output::stdout();
        for record in &data.records {
            let input = scheme.input(record);
            let source = spelt(&input.source());
            if self.inputs || record.references.is_empty() {
                writeln!(out, "{source}")?;
                continue;
            }
            for target in input.targets(&record.references) {
                writeln!(out, "{source}\t{}", spelt(&target))?;
            }
        }
        Ok(out.flush()?)
    }

    /// A planned model's input depends on the text, so there is one for each.
    fn print_lessons(&self, records: &[Record]) -> Result<()> {
        let (planning, lessons, cleaning, _) = Planning::learn(records);
        review::tell_preparation(&planning, cleaning);
        let mut out = output::stdout();
        for Lesson { source, target, .. } in lessons {
            match self.inputs {
                true => writeln!(out, "{source}")?,
                false => writeln!(out, "{source}\t{target}")?,
            }
        }
        Ok(out.flush()?)
    }
}

/// As other toolkits read symbols: parted by spaces, with U+2581 for a space.
fn spelt(symbols: &Symbols) -> String {
    let visible = symbols.iter().map(|s| if s == " " { "▁" } else { s });
    visible.collect::<Vec<_>>().join(" ")
}
