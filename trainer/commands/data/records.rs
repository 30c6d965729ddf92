//! `utter records`

use std::io::Write;

use anyhow::Result;

use crate::input::DataArgs;
use crate::output;

#[derive(clap::Args)]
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

impl Args {
    pub fn run(self) -> Result<()> {
        let mut out = output::stdout();
        if self.count {
            self.print_counts(&mut out)?;
        } else {
            self.data.for_each_batch(|records| {
                Ok(records
                    .iter()
                    .try_for_each(|record| output::json_line(&mut out, record))?)
            })?;
        }
        Ok(out.flush()?)
    }

    fn print_counts(&self, out: &mut impl Write) -> Result<()> {
        let batches = self.data.batches()?;
        let format = batches.format().to_string();
        let (mut records, mut facts, mut references) = (0, 0, 0);
        batches.for_each(|batch| {
            for record in &batch {
                records += 1;
                facts += record.facts.len();
                references += record.references.len();
            }
            Ok(())
        })?;
        if self.json {
            let counts = serde_json::json!({ "format": format, "records": records, "facts": facts, "references": references });
            output::json_line(out, &counts)?;
        } else {
            writeln!(
                out,
                "format      {format}\nrecords     {records}\nfacts       {facts}\nreferences  {references}"
            )?;
        }
        Ok(())
    }
}
