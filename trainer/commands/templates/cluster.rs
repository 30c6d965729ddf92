//! `utter templates cluster`

use std::io::Write;

use anyhow::Result;
use utter_shared::check::Checker;
use utter_shared::template::{self, ClusterOptions, Counted};

use super::percent;
use crate::input::DataArgs;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  utter templates cluster described.csv
  utter templates cluster people.jsonl --similarity 0.9 --clusters 3";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The least cosine similarity, from 0 to 1, between a record's properties and its cluster's
    #[arg(long, default_value_t = 0.8, value_parser = parse_similarity)]
    similarity: f64,
    /// How many of the largest clusters to show
    #[arg(long, value_name = "N", default_value_t = 10)]
    clusters: usize,
    /// How many sentences to show for each
    #[arg(long, value_name = "N", default_value_t = 5)]
    sentences: usize,
    /// Print a line of JSON for each cluster
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data: DataArgs,
}

fn parse_similarity(text: &str) -> Result<f64, &'static str> {
    let similarity = text.parse().ok();
    (similarity.filter(|number| (0.0..=1.0).contains(number))).ok_or("give a number from 0 to 1")
}

impl Args {
    pub fn run(self) -> Result<()> {
        let data = self.data.load()?;
        if data.reference_count() == 0 {
            eprintln!(
                "note: {} has no reference texts, so no sentences are shown",
                data.name
            );
        }
        let options = ClusterOptions {
            similarity: self.similarity,
            clusters: self.clusters,
            sentences: self.sentences,
        };
        let clusters = template::cluster(&data.records, Checker::shipped(), options);
        let mut out = output::stdout();
        for (number, cluster) in (1..).zip(&clusters) {
            if self.json {
                output::json_line(&mut out, cluster)?;
                continue;
            }
            let (size, all) = (cluster.records, data.records.len());
            let with_share = |Counted { text, count }: &Counted| match *count == size {
                true => text.clone(),
                false => format!("{text} ({:.0}%)", percent(*count, size)),
            };
            let usual = cluster
                .properties
                .iter()
                .filter(|property| 10 * property.count >= size);
            let mut properties: Vec<_> = usual.map(with_share).collect();
            let rare = cluster.properties.len() - properties.len();
            properties.extend((rare > 0).then(|| format!("and {rare} rarer")));
            writeln!(
                out,
                "Cluster {number}: {size} of {all} records ({:.1}%)",
                percent(size, all)
            )?;
            writeln!(out, "  {}", properties.join(", "))?;
            for Counted { text, count } in &cluster.sentences {
                writeln!(out, "{count:>7}  {text}")?;
            }
            writeln!(out)?;
        }
        Ok(out.flush()?)
    }
}
