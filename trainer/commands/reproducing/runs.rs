//! A run's folder: how far it is, taking it to its end, and reading what it wrote.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use utter_shared::reproduction::{Corpus, Finished, Log, Run};

use super::corpora::{RawCorpus, Split};
use super::{synthesise, utter};
use crate::device::DeviceChoice;
use crate::input;

const LOG: &str = "log.jsonl";
const DEV_TEXTS: &str = "dev.txt";
const GUARDED_DEV_TEXTS: &str = "dev-guarded.txt";
const TEST_TEXTS: &str = "test.txt";

/// For a model of templates: the files of its test hypotheses, and the options that order them.
const HYPOTHESES: [(&str, &str); 2] = [
    ("test-hypotheses.txt", "--raw"),
    ("test-reranked.txt", "--rerank"),
];

pub struct RunFolder {
    pub run: Run,
    path: PathBuf,
}

impl RunFolder {
    pub fn new(runs: &Path, run: Run) -> Self {
        // The dot keeps a relative path from reading as an option.
        let path = Path::new(".").join(runs).join(run.to_string());
        Self { run, path }
    }

    fn has(&self, name: &str) -> bool {
        self.path.join(name).is_file()
    }

    fn hypotheses(&self) -> &'static [(&'static str, &'static str)] {
        match self.run.experiment.templates[..] {
            [] => &[],
            _ => &HYPOTHESES,
        }
    }

    /// The weights are not needed for this, so they may be deleted.
    pub fn is_finished(&self) -> bool {
        let mut lists = self.hypotheses().iter();
        [LOG, DEV_TEXTS, TEST_TEXTS].iter().all(|n| self.has(n)) && lists.all(|(n, _)| self.has(n))
    }

    pub fn log(&self) -> Log {
        Log::parse(&fs::read_to_string(self.path.join(LOG)).unwrap_or_default())
    }

    /// Trains from wherever the run stopped, and writes its texts.
    pub fn finish(&self, corpus: &RawCorpus, device: DeviceChoice) -> Result<()> {
        let resumes = self.has("checkpoint.safetensors");
        ensure!(
            resumes || !self.log().has_started(),
            "{} has neither all its texts nor a checkpoint to resume from; move it away to start the run again",
            self.path.display()
        );
        let mut train = utter("train")?;
        train.arg(self.training_data(&corpus.train, "train.csv")?);
        train.arg("--dev");
        train.arg(self.training_data(&corpus.dev, "dev.csv")?);
        train.args(["--recipe", &self.run.experiment.recipe]);
        train.args(["--seed", &self.run.seed.to_string()]);
        train.arg("--out").arg(&self.path);
        // Standard output is for the tables.
        train.stdout(std::io::stderr());
        self.execute(train.args(resumes.then_some("--resume")), device)?;

        let generate = |split: &Split, options: &[&str], name: &str| -> Result<()> {
            let mut generate = utter("generate")?;
            generate.arg(&split.path).arg("--system").arg(&self.path);
            generate.arg("--out").arg(self.path.join(name));
            self.execute(generate.args(options), device)
        };
        if corpus.corpus == Corpus::WikiPerson {
            generate(&corpus.dev, &[], GUARDED_DEV_TEXTS)?;
        }
        generate(&corpus.dev, &["--raw"], DEV_TEXTS)?;
        generate(&corpus.test, &["--raw"], TEST_TEXTS)?;
        for &(name, order) in self.hypotheses() {
            generate(&corpus.test, &[order, "--n-best", "30"], name)?;
        }
        Ok(())
    }

    /// The split itself, or a file in the folder with the templates' texts for it.
    fn training_data(&self, split: &Split, name: &str) -> Result<PathBuf> {
        let templates = &self.run.experiment.templates;
        if templates.is_empty() {
            return Ok(split.path.clone());
        }
        let (path, shown) = (self.path.join(name), self.path.display());
        fs::create_dir_all(&self.path).with_context(|| format!("cannot make {shown}"))?;
        synthesise::write(&path, &split.data, templates)?;
        Ok(path)
    }

    fn execute(&self, command: &mut Command, device: DeviceChoice) -> Result<()> {
        let device = device.to_possible_value().expect("no choice is hidden");
        let status = command.args(["--device", device.get_name()]).status()?;
        ensure!(
            status.success(),
            "{} did not finish ({status}); the same command takes it up again",
            self.run
        );
        Ok(())
    }

    /// The dev texts of Poulter's tables: raw, and guarded.
    pub fn read_dev(&self, corpus: &RawCorpus) -> Result<[Vec<String>; 2]> {
        let read = |name| input::read_outputs(&self.path.join(name), &corpus.dev.data);
        Ok([read(DEV_TEXTS)?, read(GUARDED_DEV_TEXTS)?])
    }

    pub fn read(&self, corpus: &RawCorpus) -> Result<Finished> {
        let mut hypotheses = [Vec::new(), Vec::new()];
        for (lists, (name, _)) in hypotheses.iter_mut().zip(self.hypotheses()) {
            *lists = read_lists(&self.path.join(name), corpus.test.data.records.len())?;
        }
        let recipe = fs::read_to_string(self.path.join("recipe.toml")).ok();
        Ok(Finished {
            run: self.run,
            dev: input::read_outputs(&self.path.join(DEV_TEXTS), &corpus.dev.data)?,
            test: input::read_outputs(&self.path.join(TEST_TEXTS), &corpus.test.data)?,
            hypotheses,
            departures: (self.log()).departures(self.run.experiment, recipe.as_deref()),
        })
    }
}

/// A line for each record, with its texts parted by tabs.
fn read_lists(path: &Path, records: usize) -> Result<Vec<Vec<String>>> {
    let list = |line: &str| {
        let texts = line.split('\t').filter(|text| !text.is_empty());
        texts.map(String::from).collect()
    };
    let lists: Vec<_> = input::read_text(path)?.lines().map(list).collect();
    ensure!(
        lists.len() == records,
        "{} has {} lines for {records} records; delete it to have it written again",
        path.display(),
        lists.len()
    );
    Ok(lists)
}
