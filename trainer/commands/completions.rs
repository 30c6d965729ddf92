//! `utter completions`

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Cli, output};

const EXAMPLES: &str = "\
Examples:
  utter completions bash > ~/.local/share/bash-completion/completions/utter
  utter completions zsh > ~/.zfunc/_utter
  utter completions fish > ~/.config/fish/completions/utter.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    shell: Shell,
}

impl Args {
    pub fn run(self) -> Result<()> {
        // The generator panics where it cannot write, so it gets no pipe that could close.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "utter", &mut script);
        let mut out = output::stdout();
        out.write_all(&script)?;
        Ok(out.flush()?)
    }
}
