//! `utter stats`

use std::io::Write;

use anyhow::Result;
use serde_json::json;
use utter_shared::record::Sizes;
use utter_shared::reproduction::SymbolCounts;

use crate::input::DataArgs;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  utter stats products.csv
  utter stats e2e:train --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    data: DataArgs,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

fn cells(counts: &SymbolCounts) -> [String; 4] {
    let length = |mean: Option<f64>| mean.map_or_else(|| "-".into(), |mean| format!("{mean:.1}"));
    [
        length(counts.input_length),
        length(counts.text_length),
        counts.input_vocabulary.to_string(),
        counts.output_vocabulary.to_string(),
    ]
}

const ROWS: [&str; 4] = [
    "avg. input length",
    "avg. text length",
    "input vocabulary",
    "output vocabulary",
];

impl Args {
    pub fn run(self) -> Result<()> {
        let data = self.data.load()?;
        let sizes = Sizes::of(&data.records);
        let [word, character] = SymbolCounts::of(&data.records);
        let mut out = output::stdout();
        if self.json {
            let mut all = json!(sizes);
            all["format"] = json!(data.format.to_string());
            all["word"] = json!(word);
            all["character"] = json!(character);
            output::json_line(&mut out, &all)?;
        } else {
            writeln!(out, "{:19}{}", "format", data.format)?;
            print_sizes(&mut out, &sizes)?;
            writeln!(out, "\n{:19}{:>8}{:>11}", "", "word", "character")?;
            for (row, (word, character)) in
                ROWS.iter().zip(cells(&word).iter().zip(cells(&character)))
            {
                writeln!(out, "{row:19}{word:>8}{character:>11}")?;
            }
        }
        Ok(out.flush()?)
    }
}

fn print_sizes(out: &mut impl Write, sizes: &Sizes) -> Result<()> {
    let mean = sizes.facts as f64 / sizes.records as f64;
    let spread = format!("{mean:.1} ({} to {})", sizes.fewest_facts, sizes.most_facts);
    for (name, value) in [
        ("records", sizes.records.to_string()),
        ("references", sizes.references.to_string()),
        ("facts per record", spread),
        ("subjects", sizes.subjects.to_string()),
        ("properties", sizes.properties.to_string()),
        ("categories", sizes.categories.to_string()),
    ] {
        writeln!(out, "{name:19}{value}")?;
    }
    Ok(())
}
