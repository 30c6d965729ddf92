//! `utter stats`

use std::io::Write;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;
use utter_shared::neural::preprocess::{Scheme, Unit};
use utter_shared::record::{Record, Sequences, Sizes};

use crate::input::DataArgs;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    data: DataArgs,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

/// A column of Table 1 in Jagfeld et al. (2018).
#[derive(Serialize)]
struct Column {
    input_length: Option<f64>,
    text_length: Option<f64>,
    input_vocabulary: usize,
    output_vocabulary: usize,
}

impl Column {
    fn of(records: &[Record], unit: Unit) -> Self {
        let scheme = Scheme::new(unit);
        let add = |(mut inputs, mut texts): (Sequences, Sequences), record: &Record| {
            let input = scheme.input(record);
            inputs.add(input.source().iter(), record.references.len().max(1));
            for target in input.targets(&record.references) {
                texts.add(target.iter(), 1);
            }
            (inputs, texts)
        };
        let parts = records.par_iter().fold(Default::default, add);
        let (inputs, texts) =
            parts.reduce(Default::default, |a, b| (a.0.merged(b.0), a.1.merged(b.1)));
        Self {
            input_length: inputs.mean_length(),
            text_length: texts.mean_length(),
            input_vocabulary: inputs.vocabulary_size(),
            output_vocabulary: texts.vocabulary_size(),
        }
    }

    fn cells(&self) -> [String; 4] {
        let length =
            |mean: Option<f64>| mean.map_or_else(|| "-".to_owned(), |mean| format!("{mean:.1}"));
        [
            length(self.input_length),
            length(self.text_length),
            self.input_vocabulary.to_string(),
            self.output_vocabulary.to_string(),
        ]
    }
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
        let [word, character] =
            [Unit::Word, Unit::Character].map(|unit| Column::of(&data.records, unit));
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
                ROWS.iter().zip(word.cells().iter().zip(character.cells()))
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
