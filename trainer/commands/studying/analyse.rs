//! `utter study analyse`

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use utter_shared::metrics::Style;
use utter_shared::study::{
    ANSWERS_FOLDER, Analysis, AnalysisOptions, AnswerFile, Answers, KEY_FILE, Key,
    MAX_ANSWER_BYTES, RatingsOptions, Section, Stored, Study, analyse_ratings, analyse_study,
    read_ratings,
};
use walkdir::WalkDir;

use crate::commands::scoring::PrintArgs;
use crate::input::{self, ReadArgs};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  utter study analyse survey
  utter study analyse survey downloads --min-controls 50 --metric chrf
  utter study analyse ratings.csv --system-column team --rating fluency --metric bleu
  utter study analyse ratings.csv --only pairs --table csv";

const FOR_STUDIES: &str = "For a study";
const FOR_TABLES: &str =
    "For a table of ratings (`sys` also stands for the columns sys1, sys2 and so on)";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Analyse {
    /// A study's folder or its key, or a table of ratings in CSV, TSV or xlsx
    #[arg(value_name = "STUDY|FILE")]
    source: PathBuf,
    /// Answer files, or folders of them [default: the study's `answers` folder]
    #[arg(value_name = "ANSWERS")]
    answers: Vec<PathBuf>,
    /// Correlate these with the ratings: scores of `utter eval`, or a table's columns
    #[arg(
        short,
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        alias = "metrics"
    )]
    metric: Vec<String>,
    /// Print only these tables, such as `means`, `pairs` or `answers`; `all` adds the long ones
    #[arg(long, value_name = "TABLES", value_delimiter = ',')]
    only: Vec<String>,
    #[command(flatten)]
    print: PrintArgs,
    /// Count answer files that lack some questions
    #[arg(long, help_heading = FOR_STUDIES, conflicts_with = "TableArgs")]
    partial: bool,
    /// Leave out those who prefer the reference in less than this share of the controls
    #[arg(long, value_name = "PERCENT", help_heading = FOR_STUDIES, conflicts_with = "TableArgs",
          value_parser = clap::value_parser!(u8).range(0..=100))]
    min_controls: Option<u8>,
    #[command(flatten)]
    columns: Option<TableArgs>,
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = FOR_TABLES)]
struct TableArgs {
    /// The column that names each row's system [default: guessed]
    #[arg(long, value_name = "COLUMN")]
    system_column: Option<String>,
    /// The columns of ratings [default: guessed]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', alias = "ratings")]
    rating: Vec<String>,
    /// The column that says what each text was written for, or `none` [default: guessed]
    #[arg(long, value_name = "COLUMN")]
    item_column: Option<String>,
    /// Leave these systems out
    #[arg(long, value_name = "SYSTEMS", value_delimiter = ',')]
    without: Vec<String>,
    /// The labels of the ratings, from worst to best [default: the usual scale that has them all]
    #[arg(long, value_name = "LABELS", value_delimiter = ',')]
    scale: Vec<String>,
    /// Each system has columns of its own [default: where no column names systems]
    #[arg(long, conflicts_with = "system_column")]
    wide: bool,
    /// Where each column is one text: a table that lists those columns with their systems
    #[arg(long, value_name = "FILE")]
    texts: Option<PathBuf>,
    /// The records and references, to compute a --metric that is no column
    #[arg(long, value_name = "DATA", requires = "metric")]
    data: Option<PathBuf>,
    /// The column of the rated texts, to compute a --metric [default: guessed]
    #[arg(long, value_name = "COLUMN", requires = "data")]
    text_column: Option<String>,
    /// The row of column names, from 1 [default: guessed]
    #[arg(long, value_name = "N")]
    header_row: Option<usize>,
    /// The workbook's sheet, by name or number [default: the first with a table]
    #[arg(long)]
    sheet: Option<String>,
}

impl Analyse {
    pub fn run(self) -> Result<()> {
        let mut path = self.source.clone();
        if path.is_dir() {
            path.push(KEY_FILE);
            ensure!(
                path.exists(),
                "{} has no {KEY_FILE}; name a study's own folder first, and then any folders of answers",
                self.source.display()
            );
        }
        let (name, bytes) = (input::name_of(&path), input::read_bytes(&path)?);
        let analysis = if self.source.is_dir() || Key::is_claimed_by(&bytes) {
            let key = Key::from_bytes(&bytes).map_err(|error| error.in_file(&name))?;
            self.study(&key, &path.with_file_name(ANSWERS_FOLDER))?
        } else if Study::is_claimed_by(&bytes) || Answers::is_claimed_by(&bytes) {
            bail!(
                "{name} does not name the systems; name the study's folder or its {KEY_FILE} first"
            );
        } else {
            self.table(&name, &bytes)?
        };
        self.print(&analysis)
    }

    fn study(&self, key: &Key, own_answers: &Path) -> Result<Analysis> {
        ensure!(
            self.columns.is_none(),
            "{} is a study, and the options about columns are for tables; leave them out",
            self.source.display()
        );
        let own = [own_answers.to_owned()];
        let places = if self.answers.is_empty() {
            &own
        } else {
            &self.answers[..]
        };
        let options = AnalysisOptions {
            counts_partial: self.partial,
            min_controls: self.min_controls.unwrap_or(0).into(),
            metrics: self.metric.clone(),
        };
        let files = answer_files(places)?;
        let analysis = analyse_study(key, &files, &options)?;
        for aside in &analysis.set_aside {
            let mend = if aside.kind == "partial" {
                " (--partial counts it)"
            } else {
                ""
            };
            eprintln!(
                "left out, {}: {}: {}{mend}",
                aside.kind, aside.file, aside.cause
            );
        }
        ensure!(
            analysis.participants > 0,
            "there are no answers to count in {}; put the participants' files there",
            places[0].display()
        );
        eprintln!("counted {} of {} files", analysis.participants, files.len());
        Ok(analysis)
    }

    fn table(&self, name: &str, bytes: &[u8]) -> Result<Analysis> {
        ensure!(
            self.answers.is_empty() && !self.partial && self.min_controls.is_none(),
            "{name} is no study's key, so it takes no answer files, --partial or --min-controls; analyse one table at a time"
        );
        let guessed = TableArgs::default();
        let args = self.columns.as_ref().unwrap_or(&guessed);
        let read = |path: &PathBuf| Ok((input::name_of(path), input::read_bytes(path)?));
        let texts: Result<_> = args.texts.as_ref().map(read).transpose();
        let data = args
            .data
            .as_ref()
            .map(|path| ReadArgs::default().load(path));
        let (texts, data) = (texts?, data.transpose()?);
        let options = RatingsOptions {
            system_column: args.system_column.clone(),
            ratings: args.rating.clone(),
            item_column: args.item_column.clone(),
            text_column: args.text_column.clone(),
            metrics: self.metric.clone(),
            data: data.as_ref().map(|data| &data.records[..]),
            without: args.without.clone(),
            scale: args.scale.clone(),
            is_wide: args.wide,
            texts: texts.as_ref().map(|(name, bytes)| (&name[..], &bytes[..])),
            sheet: args.sheet.clone(),
            header_row: args.header_row,
        };
        let ratings = read_ratings(name, bytes, &options)?;
        for note in &ratings.notes {
            eprintln!("note: {name}: {note}");
        }
        Ok(analyse_ratings(&ratings))
    }

    fn chosen<'a>(&self, analysis: &'a Analysis) -> Result<Vec<&'a Section>> {
        let mut names: Vec<_> = analysis.sections.iter().map(|s| s.name).collect();
        names.dedup();
        let is_unknown = |name: &&String| *name != "all" && !names.contains(&name.as_str());
        if let Some(unknown) = self.only.iter().find(is_unknown) {
            bail!(
                "there is no table `{unknown}` here; the tables are {}",
                names.join(", ")
            );
        }
        let is_chosen = |section: &&Section| match &self.only[..] {
            [] => !section.is_detail,
            only => only
                .iter()
                .any(|name| name == "all" || name == section.name),
        };
        Ok(analysis.sections.iter().filter(is_chosen).collect())
    }

    fn print(&self, analysis: &Analysis) -> Result<()> {
        let (sections, mut out) = (self.chosen(analysis)?, output::stdout());
        for (at, section) in sections.iter().enumerate() {
            match self.print.style() {
                None => (section.json()).try_for_each(|line| output::json_line(&mut out, &line))?,
                Some(style) => {
                    let gap = if at == 0 { "" } else { "\n" };
                    write!(out, "{gap}{}", section.render(style))?;
                }
            }
        }
        out.flush()?;
        let details = analysis.sections.iter().filter(|section| section.is_detail);
        for section in
            details.filter(|_| self.only.is_empty() && self.print.style() == Some(Style::Text))
        {
            eprintln!("note: --only {} gives: {}", section.name, section.title);
        }
        Ok(())
    }
}

/// Every visible file in these places. Of one that is too large, only enough is read to say so.
fn answer_files(places: &[PathBuf]) -> Result<Vec<AnswerFile>> {
    let mut files = Vec::new();
    for place in places {
        let entries = WalkDir::new(place).follow_links(true).sort_by_file_name();
        let is_visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in entries.into_iter().filter_entry(is_visible) {
            let entry = entry.with_context(|| format!("cannot read {}", place.display()))?;
            if entry.file_type().is_file() {
                let (name, mut bytes) = (entry.path().display().to_string(), Vec::new());
                File::open(entry.path())
                    .and_then(|file| {
                        file.take(MAX_ANSWER_BYTES as u64 + 1)
                            .read_to_end(&mut bytes)
                    })
                    .with_context(|| format!("cannot read {name}"))?;
                files.push(AnswerFile { name, bytes });
            }
        }
    }
    Ok(files)
}
