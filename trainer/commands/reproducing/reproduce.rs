//! `utter reproduce`

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::HumanDuration;
use serde_json::json;
use utter_shared::metrics::Style;
use utter_shared::reproduction::{
    Corpus, Evidence, Log, POULTER_TABLES, Paper, Results, Run, TABLES, corpora_for,
    poulter_results, poulter_run, runs_for,
};

use super::corpora::RawCorpus;
use super::runs::RunFolder;
use crate::device::DeviceChoice;
use crate::{input, output};

const EXAMPLES: &str = "\
Examples:
  utter fetch e2e && utter reproduce 7
  utter reproduce 2 3 --seeds 10 --list
  utter reproduce 2 3 --seeds 10 --run $SLURM_ARRAY_TASK_ID
  utter reproduce poulter-4 poulter-5 --data corpora
  utter reproduce --finished --results results --page docs/results.md";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Jagfeld et al.'s tables, from 1 to 7, or poulter-4 and poulter-5 [default: all that there is data for]
    #[arg(value_name = "TABLE", value_delimiter = ',', value_parser = table)]
    tables: Vec<TableName>,
    /// A folder that holds e2e/, webnlg2017/ and wikiperson/ [default: what `utter fetch` downloaded]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Where each run has its folder
    #[arg(long, value_name = "DIR", default_value = "runs")]
    runs: PathBuf,
    /// Runs of each recipe [default: 10 of e2e-word, 3 of webnlg-word, else 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1000))]
    seeds: Option<u64>,
    /// Only list the runs, with their numbers and the time that each has left
    #[arg(long, conflicts_with_all = ["run", "finished", "results", "page"])]
    list: bool,
    /// Only finish one run, given by its name or its number in the list
    #[arg(long, conflicts_with_all = ["finished", "results", "page", "json"])]
    run: Option<String>,
    /// Train nothing: make the tables from the runs that are finished
    #[arg(long)]
    finished: bool,
    /// Store each table in this folder, as JSON
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// Put each table into this Markdown file, between `<!-- table N -->` and `<!-- end of table -->`
    #[arg(long, value_name = "FILE")]
    page: Option<PathBuf>,
    /// Where to train and generate
    #[arg(long, value_enum, default_value_t)]
    device: DeviceChoice,
    /// Print JSON lines
    #[arg(long)]
    json: bool,
}

type TableName = (Paper, u8);

fn all_tables() -> impl Iterator<Item = TableName> {
    let jagfeld = TABLES.map(|table| (Paper::Jagfeld, table));
    jagfeld.chain(POULTER_TABLES.map(|table| (Paper::Poulter, table)))
}

fn table(text: &str) -> Result<TableName, String> {
    let (paper, number) = match text.strip_prefix("poulter-") {
        Some(number) => (Paper::Poulter, number),
        None => (Paper::Jagfeld, text),
    };
    let table =
        all_tables().find(|&known| number.parse().is_ok_and(|number| known == (paper, number)));
    table.ok_or_else(|| {
        format!(
            "the tables are {} to {}, poulter-4 and poulter-5",
            TABLES.start(),
            TABLES.end()
        )
    })
}

impl Args {
    fn tables_of(&self, paper: Paper) -> Vec<u8> {
        self.tables
            .iter()
            .filter(|table| table.0 == paper)
            .map(|table| table.1)
            .collect()
    }

    pub fn run(mut self) -> Result<()> {
        let has_people = self
            .data
            .iter()
            .any(|data| RawCorpus::subfolder(Corpus::WikiPerson, data).is_dir());
        let is_asked = |table: &TableName| match self.tables[..] {
            [] => table.0 == Paper::Jagfeld || has_people,
            _ => self.tables.contains(table),
        };
        self.tables = all_tables().filter(is_asked).collect();
        let (jagfeld, poulter) = (
            self.tables_of(Paper::Jagfeld),
            self.tables_of(Paper::Poulter),
        );
        let mut runs = runs_for(&jagfeld, self.seeds);
        // Last, so that the others keep their numbers.
        runs.extend((!poulter.is_empty()).then(poulter_run));
        if let Some(name) = &self.run {
            let folder = RunFolder::new(&self.runs, find(name, &runs)?);
            if folder.is_finished() {
                eprintln!("{} is finished already", folder.run);
                return Ok(());
            }
            let corpus = RawCorpus::load(folder.run.experiment.corpus, self.data.as_deref())?;
            return self.finish(&[folder], &[corpus]);
        }
        let folders = runs.into_iter().map(|run| RunFolder::new(&self.runs, run));
        let mut folders: Vec<_> = folders.collect();
        if self.list {
            return self.print_list(&folders);
        }

        // Whatever is wrong with the data or the page shows before hours of training.
        let load = |corpus| RawCorpus::load(corpus, self.data.as_deref());
        let people = (!poulter.is_empty()).then_some(Corpus::WikiPerson);
        let corpora = corpora_for(&jagfeld).into_iter().chain(people).map(load);
        let mut corpora: Vec<_> = corpora.collect::<Result<_>>()?;
        if let Some(page) = &self.page {
            let blank = self
                .tables
                .iter()
                .map(|&(paper, table)| Results::of(paper, table));
            with_tables(page, &blank.collect::<Vec<_>>())?;
        }
        if !self.finished {
            self.finish(&folders, &corpora)?;
        }
        let mut last = Vec::new();
        if people.is_some()
            && let Some((folder, corpus)) = folders.pop().zip(corpora.pop())
        {
            let written = folder
                .is_finished()
                .then(|| folder.read_dev(&corpus))
                .transpose()?;
            let splits = corpus.into_splits(false);
            for table in poulter {
                last.push(poulter_results(table, &splits, written.as_ref())?);
            }
        }
        let evidence = self.gather(&folders, corpora)?;
        let results = |&table: &u8| evidence.results(table).context(format!("Table {table}"));
        let mut tables: Vec<_> = jagfeld.iter().map(results).collect::<Result<_>>()?;
        tables.extend(last);
        for table in &mut tables {
            if let Some(earlier) = self.stored(table)? {
                table.keep_from(&earlier);
            }
        }
        self.store(&tables)?;
        self.print(&tables)
    }

    fn print_list(&self, folders: &[RunFolder]) -> Result<()> {
        let mut out = output::stdout();
        for ((number, folder), seconds) in (1..).zip(folders).zip(seconds_left(folders)) {
            let run = folder.run;
            let state = if folder.is_finished() {
                "finished"
            } else if folder.log().has_started() {
                "started"
            } else {
                "waiting"
            };
            if self.json {
                let (run, seconds) = (run.to_string(), seconds.round());
                let line =
                    json!({"number": number, "run": run, "state": state, "seconds_left": seconds});
                output::json_line(&mut out, &line)?;
            } else if folder.is_finished() {
                writeln!(out, "{number:>3}  {run:<16}{state}")?;
            } else {
                writeln!(out, "{number:>3}  {run:<16}{state:<10}{}", about(seconds))?;
            }
        }
        Ok(out.flush()?)
    }

    fn finish(&self, folders: &[RunFolder], corpora: &[RawCorpus]) -> Result<()> {
        let open: Vec<_> = folders.iter().filter(|f| !f.is_finished()).collect();
        for (done, folder) in open.iter().enumerate() {
            let (run, left) = (folder.run, open.len() - done);
            let time = about(seconds_left(folders).iter().sum());
            eprintln!(
                "{left} of {} runs left, which should take {time}; now {run}",
                folders.len()
            );
            // Another job may have taken it meanwhile.
            if !folder.is_finished() {
                folder.finish(corpus_of(run, corpora), self.device)?;
            }
        }
        Ok(())
    }

    fn gather(&self, folders: &[RunFolder], corpora: Vec<RawCorpus>) -> Result<Evidence> {
        let (finished, missing): (Vec<_>, Vec<_>) = folders.iter().partition(|f| f.is_finished());
        let read = |folder: &RunFolder| folder.read(corpus_of(folder.run, &corpora));
        let finished = finished.into_iter().map(read).collect::<Result<_>>()?;
        let splits =
            |corpus: RawCorpus| corpus.into_splits(self.tables.contains(&(Paper::Jagfeld, 1)));
        Ok(Evidence {
            finished,
            missing: missing.iter().map(|folder| folder.run).collect(),
            corpora: corpora.into_iter().map(splits).collect(),
        })
    }

    /// What `--results` already holds for a table that lacks some of its runs.
    fn stored(&self, table: &Results) -> Result<Option<Results>> {
        let path = self.results.as_ref().map(|dir| dir.join(table.file_name()));
        let read = |path: PathBuf| {
            Results::parse(&input::read_text(&path)?).with_context(|| path.display().to_string())
        };
        let path = path.filter(|path| path.exists() && !table.missing.is_empty());
        path.map(read).transpose()
    }

    fn store(&self, tables: &[Results]) -> Result<()> {
        if let Some(folder) = &self.results {
            let shown = folder.display();
            fs::create_dir_all(folder).with_context(|| format!("cannot make {shown}"))?;
            for results in tables {
                let path = folder.join(results.file_name());
                let json = serde_json::to_string_pretty(results)?;
                output::write_atomically(&path, |out| Ok(writeln!(out, "{json}")?))?;
            }
        }
        if let Some(path) = &self.page {
            let page = with_tables(path, tables)?;
            output::write_atomically(path, |out| Ok(out.write_all(page.as_bytes())?))?;
        }
        Ok(())
    }

    fn print(&self, tables: &[Results]) -> Result<()> {
        let mut out = output::stdout();
        for (at, results) in tables.iter().enumerate() {
            if self.json {
                output::json_line(&mut out, results)?;
            } else {
                let gap = if at == 0 { "" } else { "\n" };
                write!(out, "{gap}{}", results.render(Style::Text))?;
            }
        }
        Ok(out.flush()?)
    }
}

fn find(name: &str, runs: &[Run]) -> Result<Run> {
    let numbered = |number: usize| runs.get(number.checked_sub(1)?).copied();
    let found = name.parse().ok().and_then(numbered).or(Run::named(name));
    found.with_context(|| {
        let count = runs.len();
        format!("there is no run `{name}`; --list shows the {count} runs, numbered from 1")
    })
}

fn corpus_of(run: Run, corpora: &[RawCorpus]) -> &RawCorpus {
    let found = corpora.iter().find(|c| c.corpus == run.experiment.corpus);
    found.expect("the corpus of each run is loaded")
}

fn seconds_left(folders: &[RunFolder]) -> Vec<f64> {
    let mut seconds = Vec::new();
    for seeds in folders.chunk_by(|a, b| a.run.experiment == b.run.experiment) {
        let logs: Vec<_> = seeds.iter().map(RunFolder::log).collect();
        let left = |(folder, log): (&RunFolder, &_)| match folder.is_finished() {
            true => 0.0,
            false => Log::seconds_left(log, folder.run.experiment, &logs),
        };
        seconds.extend(seeds.iter().zip(&logs).map(left));
    }
    seconds
}

fn about(seconds: f64) -> String {
    let time = Duration::try_from_secs_f64(seconds.max(1.0)).unwrap_or(Duration::MAX);
    format!("about {}", HumanDuration(time))
}

fn with_tables(page: &Path, tables: &[Results]) -> Result<String> {
    let put = |text: String, results: &Results| results.put_into(&text);
    let filled = tables.iter().try_fold(input::read_text(page)?, put);
    filled.with_context(|| page.display().to_string())
}
