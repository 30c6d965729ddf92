//! `utter templates coverage`

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use utter_shared::system::shipped_pack;
use utter_shared::template::{Coverage, Pack};

use super::percent;
use crate::input::{DataArgs, read_text};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  utter templates coverage products.csv --system products.pack
  utter templates coverage e2e:dev --system e2e-templates --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A pack's file, or the name of a shipped pack
    #[arg(long, visible_alias = "pack", value_name = "PACK")]
    system: String,
    /// How many of the lacking properties to list
    #[arg(long, value_name = "N", default_value_t = 20)]
    most: usize,
    /// Print one line of JSON, with every lacking property
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data: DataArgs,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let shipped = shipped_pack(&self.system);
        let pack = match &shipped {
            Some(pack) => pack.clone(),
            None => {
                let source = read_text(Path::new(&self.system)).context(
                    "--system takes a pack's file, or a pack that `utter systems` lists",
                )?;
                Pack::parse(&self.system, &source)?.into()
            }
        };
        let records = self.data.load()?.records;
        if shipped.is_none() {
            for slip in pack.misspelt_slots(&records) {
                eprintln!("warning: {slip}");
            }
        }
        let coverage = pack.coverage(&records);
        let mut out = output::stdout();
        if self.json {
            output::json_line(&mut out, &coverage)?;
        } else {
            report(&mut out, &coverage, self.most)?;
        }
        Ok(out.flush()?)
    }
}

fn report(out: &mut impl Write, coverage: &Coverage, most: usize) -> io::Result<()> {
    let Coverage { records, facts, .. } = *coverage;
    for (label, count, whole) in [
        ("Records", records, records),
        (
            "  with a major template",
            coverage.with_major_template,
            records,
        ),
        ("  said in full by the pack", coverage.said_in_full, records),
        ("Facts, names aside", facts, facts),
        ("  said by the pack", coverage.said_by_pack, facts),
        ("  left out on purpose", coverage.left_out, facts),
        ("  left to rules", coverage.said_by_rules, facts),
    ] {
        writeln!(out, "{label:<28}{count:>9}{:>8.1}%", percent(count, whole))?;
    }
    if !coverage.gaps.is_empty() {
        writeln!(
            out,
            "\nThe pack lacks words for these. Add lines like them under [sentences]:\n"
        )?;
    }
    for gap in coverage.gaps.iter().take(most) {
        writeln!(
            out,
            "# Unsaid: {}, such as {:?}\n{}",
            gap.facts, gap.example, gap.suggestion
        )?;
    }
    match coverage.gaps.len().saturating_sub(most) {
        0 => Ok(()),
        more => writeln!(out, "# and {more} more; --most shows them"),
    }
}
