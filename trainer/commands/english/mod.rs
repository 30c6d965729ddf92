//! `utter realise`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use utter_shared::english::{Lexicon, realise_lines};

use crate::{input, output};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Turns clause specifications into sentences
    #[command(after_help = EXAMPLE)]
    Realise(Realise),
}

const EXAMPLE: &str = r#"Example:
  echo '{"clauses": [{"subject": "Ann", "verb": "win", "tense": "PAST"}]}' | utter realise -"#;

#[derive(clap::Args)]
pub struct Realise {
    /// One JSON object with `clauses` per sentence, or - for standard input
    file: PathBuf,
    /// A TOML file of your own irregular words
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Say once what neighbouring clauses share: "Ann plays for Ajax and Lyon"
    #[arg(long)]
    aggregate: bool,
    /// Print each sentence with the spans of its facts
    #[arg(long)]
    json: bool,
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        let Self::Realise(args) = self;
        let lexicon = match &args.words {
            Some(path) => Lexicon::parse(&input::read_text(path)?)
                .with_context(|| path.display().to_string())?,
            None => Lexicon::default(),
        };
        let name = input::name_of(&args.file);
        let source = input::read_text(&args.file)?;
        let sentences =
            realise_lines(&source, &lexicon, args.aggregate).with_context(|| name.clone())?;
        ensure!(
            !sentences.is_empty(),
            "{name}: there are no sentences; write one JSON object with `clauses` on each line"
        );
        let mut out = output::stdout();
        for sentence in &sentences {
            if args.json {
                output::json_line(&mut out, sentence)?;
            } else {
                writeln!(out, "{}", sentence.text)?;
            }
        }
        out.flush()?;
        Ok(ExitCode::SUCCESS)
    }
}
