//! `utter shrink`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use utter_shared::neural::Storage;

use crate::output;
use crate::systems::Found;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  utter shrink run --bits 8 --out small.safetensors")]
pub struct Args {
    /// A training run's folder, or a model file
    model: String,
    /// Bits for each weight
    #[arg(long, default_value = "8", value_parser = ["8", "16"])]
    bits: String,
    /// The new model file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let Found::Model(model, weights) = Found::find(&self.model)? else {
            bail!("{} is not a neural model", self.model);
        };
        // Rounding cannot be undone, so it never takes the place of a file.
        let shown = self.out.display();
        ensure!(!self.out.exists(), "{shown} exists; name a new file");
        let storage = match self.bits.as_str() {
            "8" => Storage::Int8,
            _ => Storage::F16,
        };
        let bytes = model.to_bytes(&weights, storage);
        output::write_atomically(&self.out, |out| Ok(out.write_all(&bytes)?))
    }
}
