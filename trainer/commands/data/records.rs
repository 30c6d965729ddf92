//! `utter records`

use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use crate::input::DataArgs;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  utter records products.csv
  utter records products.xlsx --sheet Stock --subject Title --ignore cost,supplier
  utter records webnlg2017/train --count";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    data: DataArgs,
    /// Print only the format and the numbers of records, facts and references
    #[arg(long)]
    count: bool,
    /// Print JSON lines, as is done anyway unless --count is given
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Counts {
    format: String,
    records: usize,
    facts: usize,
    references: usize,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut out = output::stdout();
        let batches = self.data.batches()?;
        let is_streaming = batches.is_streaming();
        let mut counts = Counts {
            format: batches.format().to_string(),
            ..Counts::default()
        };
        batches.for_each(|records| {
            for record in &records {
                counts.records += 1;
                counts.facts += record.facts.len();
                counts.references += record.references.len();
                if !self.count {
                    output::json_line(&mut out, record)?;
                }
            }
            // Freeing data that is held whole takes a sixth of the time, and the exit does it.
            if !is_streaming {
                std::mem::forget(records);
            }
            Ok(())
        })?;
        if self.count && self.json {
            output::json_line(&mut out, &counts)?;
        } else if self.count {
            writeln!(out, "format      {}", counts.format)?;
            writeln!(out, "records     {}", counts.records)?;
            writeln!(out, "facts       {}", counts.facts)?;
            writeln!(out, "references  {}", counts.references)?;
        }
        Ok(out.flush()?)
    }
}
