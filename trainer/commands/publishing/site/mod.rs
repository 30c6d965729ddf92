//! `utter site`

mod folder;
mod page;
mod records;
mod systems;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::DecimalBytes;
use utter_shared::site::Site;
use utter_shared::study::{self, Publication};

use super::Files;
use crate::input::{self, ReadArgs};
use crate::output;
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
