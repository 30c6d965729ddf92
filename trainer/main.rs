//! The native shell: files, the terminal and the training loop around `utter_shared`.

/// The standard macro panics where it cannot write. A closed pipe or a full disk behind standard
/// error is no reason to stop training.
macro_rules! eprintln {
    ($($argument:tt)*) => {{
        use std::io::Write as _;
        writeln!(std::io::stderr(), $($argument)*).ok();
    }};
}

mod commands;
mod device;
mod input;
mod output;
mod systems;
#[cfg(test)]
mod tests;
mod training;

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// It takes memory in huge pages, which makes a model quicker to load and to run.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The exit status for bad input. `utter check` keeps 1 for texts with errors.
const BAD_INPUT: u8 = 2;

const EXAMPLES: &str = "\
Examples:
  utter generate products.csv --out described.xlsx
  utter generate --mr 'name[The Owl], eatType[pub], food[Italian]'
  utter train described.csv --out run
  utter check products.csv texts.txt

`utter COMMAND --help` gives a command's options and examples.";

/// Turns structured data into English and shows which facts each text says
#[derive(Parser)]
#[command(name = "utter", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(BAD_INPUT)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
