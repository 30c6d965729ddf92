//! `utter study new` and `utter study annotate`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::builder::RangedU64ValueParser;
use utter_shared::neural::MAX_BEAM;
use utter_shared::record::{Dataset, Record};
use utter_shared::study::{
    ANSWERS_FOLDER, COLLECT_PATH, CONSENT_FILE, Design, Draw, Entrant, KEY_FILE, StudyError,
    SurveySize, check_address,
};

use super::entrants::EntrantArgs;
use super::folder;
use crate::input::ReadArgs;
use crate::output;

const SURVEY_EXAMPLES: &str = "\
Examples:
  utter study new devset.csv --system e2e-templates --system e2e-word --out survey
  utter study new devset.csv ours=run.txt theirs=baseline.txt --questions 20 --send-to answers --out survey";

const ANNOTATION_EXAMPLES: &str = "\
Examples:
  utter study annotate devset.csv --system e2e-word --raw --out errors
  utter study annotate devset.csv --system e2e-t12+raw --system e2e-t12+rerank --n-best 30 --out lists";

/// The records for which Jagfeld et al. marked n-best lists.
const N_BEST_RECORDS: usize = 10;

fn up_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

fn parse_address(text: &str) -> Result<String, String> {
    check_address(text).map(|()| text.to_owned())
}

#[derive(clap::Args)]
struct StudyArgs {
    /// A file or a folder, `-` for standard input, or a fetched data set such as `e2e:dev`
    #[arg(value_name = "DATA")]
    data: PathBuf,
    #[command(flatten)]
    entrants: EntrantArgs,
    /// A new folder for the study
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Where the page posts answers: `answers` for `utter serve`, or an https address [default: participants download them]
    #[arg(long, value_name = "ADDRESS", value_parser = parse_address)]
    send_to: Option<String>,
    /// Show every text in lower case and evenly spaced, where some systems write that way
    #[arg(long, alias = "normalize")]
    normalise: bool,
    /// Makes the same study again; keep it as secret as the key [default: random, and kept in the key]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    read: ReadArgs,
}

impl StudyArgs {
    fn make(
        &self,
        n_best: usize,
        draw: impl FnOnce(&[Record], u64) -> Draw,
        lay_out: impl FnOnce(&Draw, &[Entrant]) -> Result<Design, StudyError>,
    ) -> Result<()> {
        folder::check_is_free(&self.out)?;
        let data: Dataset = self.read.load(&self.data)?;
        let seed = match self.seed {
            Some(seed) => seed,
            None => getrandom::u64().map_err(|error| anyhow!("no random seed: {error}"))?,
        };
        let mut draw = draw(&data.records, seed);
        draw.normalises = self.normalise;
        let entrants = self.entrants.gather(&data, &draw, seed, n_best)?;
        let Design { mut key, notes } = lay_out(&draw, &entrants)?;
        key.study.send_to.clone_from(&self.send_to);
        folder::create(&self.out, &key)?;
        notes.iter().for_each(|note| eprintln!("note: {note}"));

        let (shown, mut out) = (self.out.display(), output::stdout());
        let (questions, id) = (key.study.questions.len(), &key.study.id);
        let [consent, secret, answers] =
            [CONSENT_FILE, KEY_FILE, ANSWERS_FOLDER].map(|name| self.out.join(name));
        writeln!(
            out,
            "Made study {id} in {shown}, with {questions} questions."
        )?;
        writeln!(
            out,
            "Keep {} safe and to yourself: it alone names the systems.",
            secret.display()
        )?;
        writeln!(out, "1. Say who you are in {}", consent.display())?;
        writeln!(out, "2. utter site --out site --study {shown}")?;
        writeln!(
            out,
            "3. Send participants to survey.html?study={id} on that site"
        )?;
        if self.send_to.as_deref() == Some(COLLECT_PATH) {
            writeln!(out, "4. utter serve site --answers {}", answers.display())?;
        } else {
            writeln!(out, "4. Gather their files in {}", answers.display())?;
        }
        writeln!(out, "5. utter study analyse {shown}")?;
        Ok(out.flush()?)
    }
}

#[derive(clap::Args)]
#[command(after_help = SURVEY_EXAMPLES)]
pub struct New {
    /// The number of questions, controls included [default: 6 for each pair of systems, and the controls]
    #[arg(long, value_name = "N", value_parser = up_to(1000))]
    questions: Option<usize>,
    /// The questions that set a system against the reference [default: 2 for each system]
    #[arg(long, value_name = "N")]
    controls: Option<u16>,
    #[command(flatten)]
    study: StudyArgs,
}

impl New {
    pub fn run(self) -> Result<()> {
        let size = SurveySize {
            questions: self.questions,
            controls: self.controls.map(usize::from),
        };
        self.study.make(
            0,
            |records, seed| Draw::for_survey(records, seed, size),
            |draw, entrants| draw.survey(entrants, size),
        )
    }
}

#[derive(clap::Args)]
#[command(after_help = ANNOTATION_EXAMPLES)]
pub struct Annotate {
    /// Draw N records for each number of facts [default: 15]
    #[arg(long, value_name = "N", value_parser = up_to(5000))]
    per_length: Option<usize>,
    /// Draw N records of any length instead [default: 10 with --n-best]
    #[arg(long, value_name = "N", value_parser = up_to(5000), conflicts_with = "per_length")]
    records: Option<usize>,
    /// Have each system's N best texts marked correct or not, for c@n
    #[arg(long, value_name = "N", value_parser = up_to(MAX_BEAM))]
    n_best: Option<usize>,
    #[command(flatten)]
    study: StudyArgs,
}

impl Annotate {
    pub fn run(self) -> Result<()> {
        let is_short = self.n_best.is_some() && self.per_length.is_none();
        self.study.make(
            self.n_best.unwrap_or(0),
            |records, seed| match self.records.or(is_short.then_some(N_BEST_RECORDS)) {
                Some(count) => Draw::at_random(records, seed, count),
                None => Draw::by_length(records, seed, self.per_length.unwrap_or(15)),
            },
            |draw, entrants| match self.n_best {
                Some(n) => draw.n_best_annotation(entrants, n),
                None => draw.error_annotation(entrants),
            },
        )
    }
}
