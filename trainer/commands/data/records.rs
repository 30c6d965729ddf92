//! `utter records`

use std::io::Write;

use anyhow::Result;

use crate::input::DataArgs;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    data: DataArgs,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut out = output::stdout();
        for record in &self.data.load()?.records {
            output::json_line(&mut out, record)?;
        }
        Ok(out.flush()?)
    }
}
