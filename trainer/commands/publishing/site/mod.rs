//! `utter site`

mod folder;
mod page;
mod systems;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::DecimalBytes;
use utter_shared::check::Checker;
use utter_shared::neural::Device;
use utter_shared::record::{Dataset, Record};
use utter_shared::site::{Outputs, Site};
use utter_shared::study::{self, Publication};
use utter_shared::system::Options;

use super::Files;
use crate::input::{self, ReadArgs, catalogue};
use crate::output;
use crate::systems::{Found, best_for};
pub use page::PageArgs;
use systems::Added;

const EXAMPLES: &str = "\
Examples:
  utter site --out site
  utter site --out site --system products.pack --system run --data products.csv
  utter site --out site --system shipped --system run --report Scores=scores.jsonl
  utter site --out site --study survey";

const NOTICE: &str = include_str!("../../../../NOTICE");
const LICENSE: &str = include_str!("../../../../LICENSE");

/// Stands for all the shipped systems, or all the shipped results.
const SHIPPED: &str = "shipped";

const EXAMPLE_RECORDS: usize = 5;

/// A visitor downloads the records of `--data` as one file.
const MOST_RECORDS: usize = 50_000;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The site's folder. Files in it that this command did not write are left alone
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    contents: Contents,
    #[command(flatten)]
    page: PageArgs,
}

#[derive(clap::Args, Default)]
struct Contents {
    /// A shipped name, a run's folder, a model file, a pack, or `shipped` for all that ship; may be repeated [default: shipped]
    #[arg(long, value_name = "SYSTEM")]
    system: Vec<String>,
    /// What `eval`, `compare` or `diversity` printed with --json, a training log, a table of `reproduce`, or `shipped` [default: shipped, with all the shipped systems]
    #[arg(long, value_name = "[TITLE=]FILE")]
    report: Vec<PathBuf>,
    /// Publish all these records and their references, beside texts for them
    #[arg(long, value_name = "DATA")]
    data: Option<PathBuf>,
    /// A file with a text for each record of --data [default: each named system writes them]
    #[arg(long, value_name = "[NAME=]FILE", requires = "data")]
    texts: Vec<PathBuf>,
    /// Publish the first five of these records, for visitors to try [default: those of --data]
    #[arg(long, value_name = "DATA")]
    examples: Option<PathBuf>,
    /// Who made your data, and its licence; shown with your models and with --data
    #[arg(long, value_name = "TEXT")]
    credit: Option<String>,
    /// A study's folder. Its key and its answers are never published
    #[arg(long, value_name = "DIR")]
    study: Vec<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
}

impl Args {
    pub fn run(self) -> Result<()> {
        for study in &self.contents.study {
            ensure_outside(study, &self.out)?;
        }
        let studies = self.contents.study.iter().map(|folder| publication(folder));
        let studies = studies.collect::<Result<Vec<_>>>()?;
        let files = self.contents.files(&self.page, &studies)?;
        folder::write(&self.out, &files)?;

        let size = DecimalBytes(files.values().map(|bytes| bytes.len() as u64).sum());
        let (count, shown) = (files.len(), self.out.display());
        eprintln!("wrote {count} files, {size}; preview them with `utter serve {shown}`");
        let mut out = output::stdout();
        for (folder, study) in self.contents.study.iter().zip(studies) {
            writeln!(out, "{}: {}", folder.display(), study.address)?;
        }
        Ok(out.flush()?)
    }
}

/// The site that `utter site` writes where it is given no contents.
pub fn shipped_files(page: &PageArgs) -> Result<Files> {
    Contents::default().files(page, &[])
}

fn publication(folder: &Path) -> Result<Publication> {
    study::publish(|name| fs::read(folder.join(name))).context(folder.display().to_string())
}

fn ensure_outside(study: &Path, out: &Path) -> Result<()> {
    let [inner, outer] = [study, out].map(fs::canonicalize);
    ensure!(
        !matches!((inner, outer), (Ok(inner), Ok(outer)) if inner.starts_with(&outer)),
        "{} is inside {}, so its key and answers would be uploaded with the site; name another folder for --out",
        study.display(),
        out.display()
    );
    Ok(())
}

/// `NAME=FILE`, or a file that goes by its own name.
fn named_file(argument: &Path) -> Result<(String, &Path)> {
    match input::split_name(argument) {
        Some((name, file)) => Ok((name.into(), Path::new(file))),
        None => Ok((systems::name_of(argument)?, argument)),
    }
}

impl Contents {
    fn files(&self, page: &PageArgs, studies: &[Publication]) -> Result<Files> {
        let (page, mut site) = (page.find()?, Site::default());
        page.add_to(&mut site)?;

        let mut added = Vec::new();
        for system in self.systems() {
            let credit = self.credit.as_deref().unwrap_or_default();
            added.push(systems::add(&mut site, system, credit)?);
        }
        for argument in &self.report {
            if argument.as_os_str() == SHIPPED {
                page.add_reports_to(&mut site)?;
                continue;
            }
            let (title, file) = named_file(argument)?;
            let report = site.add_report(&title, &input::read_text(file)?);
            report.context(input::name_of(file))?;
        }
        if self.report.is_empty() && self.has_all_shipped() {
            page.add_reports_to(&mut site)?;
        }
        self.add_records(&mut site, &added, studies)?;

        let restricted = added.iter().filter(|system| system.is_non_commercial);
        let restricted: Vec<_> = restricted.map(|system| system.name.as_str()).collect();
        if !restricted.is_empty() {
            let names = restricted.join(", ");
            eprintln!("note: for non-commercial use only: {names}; --system chooses others");
        }
        let mut files = site.into_files();
        files.extend(studies.iter().map(|s| (s.path.clone(), s.bytes.clone())));
        files.insert("NOTICE".into(), notice(&added).into_bytes());
        files.insert("LICENSE".into(), LICENSE.into());
        // Otherwise GitHub Pages passes a branch through Jekyll, which drops some files.
        files.insert(".nojekyll".into(), Vec::new());
        Ok(files)
    }

    fn has_all_shipped(&self) -> bool {
        self.system.is_empty() || self.system.iter().any(|name| name == SHIPPED)
    }

    /// Those that are named, and then any other shipped ones.
    fn systems(&self) -> Vec<&str> {
        let shipped = systems::shipped_names().filter(|_| self.has_all_shipped());
        let mut all = Vec::new();
        for name in self.system.iter().map(String::as_str) {
            if name != SHIPPED && !all.contains(&name) {
                all.push(name);
            }
        }
        let others: Vec<_> = shipped.filter(|name| !all.contains(name)).collect();
        [all, others].concat()
    }

    fn add_records(&self, site: &mut Site, added: &[Added], studies: &[Publication]) -> Result<()> {
        let load = |path: &Option<PathBuf>| path.as_ref().map(|p| self.read.load(p)).transpose();
        let (examples, data) = (load(&self.examples)?, load(&self.data)?);
        match examples.as_ref().or(data.as_ref()) {
            Some(examples) => {
                for (record, number) in examples.records.iter().zip(1..=EXAMPLE_RECORDS) {
                    site.add_example(&label(record, number), record);
                }
            }
            None if added.iter().any(|system| system.is_own) => {
                eprintln!("note: give visitors records to try your systems on with --examples");
            }
            None => {}
        }
        let (Some(data), Some(path)) = (data, &self.data) else {
            return Ok(());
        };
        let count = data.records.len();
        ensure!(
            count <= MOST_RECORDS,
            "{} has {count} records, and a site shows at most {MOST_RECORDS}; give fewer",
            data.name
        );
        let texts = self.texts(&data, added)?;
        for (folder, study) in self.study.iter().zip(studies) {
            let references = data.records.iter().flat_map(|record| &record.references);
            ensure!(
                !study.is_unblinded_by(texts.iter().flat_map(|(_, texts)| texts).chain(references)),
                "--data would show who wrote the texts of {}; publish the study on a site of its own",
                folder.display()
            );
        }
        let credit = (self.credit.clone()).or_else(|| credit_of_fetched(path));
        let credit = credit.unwrap_or_default();
        let title = path.file_stem().unwrap_or_default().to_string_lossy();
        let outputs = Outputs::new(data.records, texts, Checker::shipped(), &credit)?;
        site.add_outputs(&title, &outputs);
        Ok(())
    }

    /// Each system's name, and its text for each record.
    fn texts(&self, data: &Dataset, added: &[Added]) -> Result<Vec<(String, Vec<String>)>> {
        if !self.texts.is_empty() {
            let read = |argument: &PathBuf| {
                let (name, file) = named_file(argument)?;
                Ok((name, input::read_outputs(file, data)?))
            };
            return self.texts.iter().map(read).collect();
        }
        let is_named = |(system, _): &(&str, _)| self.system.iter().any(|name| name == system);
        let names = added.iter().map(|system| system.name.as_str());
        let mut writers: Vec<_> = self
            .systems()
            .into_iter()
            .zip(names)
            .filter(is_named)
            .collect();
        if writers.is_empty() {
            let best = best_for(&data.records, data.format)?;
            writers.push((best, best));
        }
        let write = |(system, name): (&str, &str)| {
            let mut system = Found::find(system)?.start(&Device::Cpu)?;
            let outputs = pollster::block_on(system.describe(&data.records, &Options::default()))?;
            let texts = outputs.into_iter().map(|output| output.description.text);
            Ok((name.to_owned(), texts.collect()))
        };
        writers.into_iter().map(write).collect()
    }
}

fn label(record: &Record, number: usize) -> String {
    let subject = record
        .facts
        .first()
        .map(|fact| fact.subject.replace('_', " "));
    (subject.filter(|subject| !subject.is_empty())).unwrap_or(format!("Record {number}"))
}

/// The credit and licence of `e2e:dev` and its like.
fn credit_of_fetched(data: &Path) -> Option<String> {
    let (name, _) = data.to_str()?.split_once(':')?;
    let set = catalogue::data_sets()
        .into_iter()
        .find(|s| s.name == name)?;
    Some(format!("{}; {}", set.credit, set.licence))
}

fn notice(systems: &[Added]) -> String {
    let mut notice = format!("{NOTICE}\nThe systems of this site:\n\n");
    for Added { name, terms, .. } in systems {
        notice += &match terms.as_str() {
            "" => format!("{name}\n"),
            terms => format!("{name}: {terms}\n"),
        };
    }
    notice
}
