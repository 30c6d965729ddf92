//! `utter templates learn`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use utter_shared::check::Checker;
use utter_shared::template::{self, LearnOptions, Pack};

use super::percent;
use crate::input::ReadArgs;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  utter templates learn described.csv --out products.pack
  utter generate products.csv --system products.pack";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Records with texts that people wrote for them
    #[arg(value_name = "DATA")]
    data: PathBuf,
    /// The pack to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace FILE if it exists
    #[arg(long)]
    force: bool,
    /// How often a sentence must occur [default: from 1 in small data to 3 in large]
    #[arg(long, value_name = "N")]
    min_count: Option<usize>,
    /// The most templates in each section, beyond one for each property
    #[arg(long, value_name = "N", default_value_t = 200)]
    most: usize,
    #[command(flatten)]
    read: ReadArgs,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let out = self.out.display();
        // A learned pack is there to be edited, so one that exists may hold someone's work.
        ensure!(
            self.force || !self.out.metadata().is_ok_and(|file| file.len() > 0),
            "{out} exists; name another file, or pass --force to replace it"
        );
        let data = self.read.load(&self.data)?;
        ensure!(
            data.reference_count() > 0,
            "{}: there are no reference texts to learn from; name their column with --reference",
            data.name
        );
        let file_name = Path::new(&data.name).file_name().unwrap_or_default();
        let options = LearnOptions {
            data_name: file_name.display().to_string(),
            least_count: self.min_count,
            most_templates: self.most,
            ..LearnOptions::of(&data)
        };
        let learned = template::learn(&data.records, Checker::shipped(), &options);
        if learned.templates == 0 {
            bail!(
                "{}: {} of the {} sentences in its references say exactly some of their facts, which \
                 is too few for a template; `utter templates cluster` shows them, to write a pack from",
                data.name,
                learned.exact_sentences,
                learned.sentences
            );
        }
        let coverage = Pack::parse(&out.to_string(), &learned.source)?.coverage(&data.records);
        output::write_atomically(&self.out, |file| {
            Ok(file.write_all(learned.source.as_bytes())?)
        })?;
        eprintln!(
            "wrote {} templates to {out}, from the {} of {} sentences that say exactly their facts\n\
             they say {:.1}% of the data's facts, and `rules` says the rest; read them before you rely on them",
            learned.templates,
            learned.exact_sentences,
            learned.sentences,
            percent(coverage.said_by_pack, coverage.facts)
        );
        Ok(())
    }
}
