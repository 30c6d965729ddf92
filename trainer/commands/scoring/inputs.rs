//! The records, references and outputs that the scoring commands take.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use utter_shared::metrics::{self, Runs, ScoreError};
use utter_shared::record::{Dataset, Format, Record};
use walkdir::WalkDir;

use crate::input::{DataArgs, ReadArgs, is_data_file, read_outputs, read_text, split_name};

#[derive(clap::Args)]
pub struct InputArgs {
    /// The records with their references, or a plain file of references
    #[arg(value_name = "DATA")]
    first: PathBuf,
    /// A file with one text for each record, a folder of such files, or `NAME=FILE,FILE…`
    #[arg(value_name = "OUTPUT")]
    rest: Vec<PathBuf>,
    /// A plain file of references to use instead of DATA's, which may then be left out. Repeat it
    /// for parallel files, or part one file's groups with blank lines
    #[arg(short, long, value_name = "FILE")]
    refs: Vec<PathBuf>,
    /// Use only the first N references of each record
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_refs: Option<u32>,
    /// One record instead of DATA, as `name[Aromi], area[riverside]`
    #[arg(long, value_name = "TEXT")]
    mr: Option<String>,
    #[command(flatten)]
    pub read: ReadArgs,
}

pub struct Inputs {
    pub data: Dataset,
    pub systems: Vec<Runs<String>>,
    /// The file of every run, one system after another.
    pub files: Vec<PathBuf>,
}

impl InputArgs {
    pub fn load(&self) -> Result<Inputs> {
        let is_plain = self.mr.is_none() && is_plain_text(&self.first);
        let is_lone_pipe = self.rest.is_empty() && !self.first.is_file() && !self.first.is_dir();
        let first_is_output =
            self.mr.is_some() || !self.refs.is_empty() && (is_plain || is_lone_pipe);
        let arguments = first_is_output
            .then_some(&self.first)
            .into_iter()
            .chain(&self.rest);
        let sources = arguments
            .map(|argument| Source::parse(argument))
            .collect::<Result<Vec<_>>>()?;
        let files: Vec<_> = sources
            .iter()
            .flat_map(|source| source.files.clone())
            .collect();

        let mut data = if self.mr.is_none() && (is_plain || first_is_output) {
            let paths = if first_is_output {
                &self.refs[..]
            } else {
                std::slice::from_ref(&self.first)
            };
            references_alone(paths, files.first())?
        } else {
            self.records()?
        };
        for record in &mut data.records {
            record
                .references
                .truncate(self.max_refs.map_or(usize::MAX, |most| most as usize));
        }

        let mut systems = Vec::new();
        for source in &sources {
            let runs = source.files.iter().map(|file| read_outputs(file, &data));
            systems.push(Runs {
                name: source.name_among(&sources),
                runs: runs.collect::<Result<_>>()?,
            });
        }
        Ok(Inputs {
            data,
            systems,
            files,
        })
    }

    fn records(&self) -> Result<Dataset> {
        let data = self.mr.is_none().then(|| self.first.clone());
        let mut data = DataArgs {
            data,
            mr: self.mr.clone(),
            read: self.read.clone(),
        }
        .load()?;
        if !self.refs.is_empty() {
            let references = read_references(&self.refs, |_| data.records.len())?;
            for (record, references) in data.records.iter_mut().zip(references) {
                record.references = references;
            }
        }
        Ok(data)
    }
}

impl Inputs {
    /// Names the file that an error is about.
    pub fn locate(&self, error: ScoreError) -> anyhow::Error {
        match error.system() {
            Some(run) => anyhow!("{}: {error}", self.files[run].display()),
            None => anyhow!("{}: {error}", self.data.name),
        }
    }
}

/// Whether a file holds texts and no records.
fn is_plain_text(path: &Path) -> bool {
    path.is_file()
        && !is_data_file(path)
        && read_text(path).is_ok_and(|text| metrics::is_plain_text(&text))
}

/// Records that have references and no facts.
fn references_alone(paths: &[PathBuf], first_output: Option<&PathBuf>) -> Result<Dataset> {
    // A pipe can be read only once, so only a file may help to count the records.
    let outputs = first_output
        .filter(|path| path.is_file())
        .map(|path| read_text(path))
        .transpose()?;
    let references = read_references(paths, |files| {
        metrics::count_records(files, &outputs.unwrap_or_default())
    })?;
    let records = references.into_iter().map(|references| Record {
        references,
        ..Record::default()
    });
    let data = Dataset::new(
        paths[0].display().to_string(),
        records.collect(),
        Format::Csv,
    );
    let (references, records) = (data.reference_count(), data.records.len());
    ensure!(records > 0, "{} holds no references", data.name);
    if paths.len() == 1 && references > records {
        eprintln!(
            "note: {}: read as {references} references for {records} records, in groups",
            data.name
        );
    }
    Ok(data)
}

fn read_references(
    paths: &[PathBuf],
    count: impl FnOnce(&[String]) -> usize,
) -> Result<Vec<Vec<String>>> {
    let files = paths
        .iter()
        .map(|path| read_text(path))
        .collect::<Result<Vec<_>>>()?;
    metrics::read_references(&files, count(&files))
        .map_err(|error| anyhow!("{}: {error}", paths[error.file()].display()))
}

/// One OUTPUT argument.
struct Source {
    /// The name that the user gave, or else the path.
    label: PathBuf,
    is_named: bool,
    files: Vec<PathBuf>,
}

impl Source {
    fn parse(argument: &Path) -> Result<Self> {
        let named = split_name(argument);
        let (label, paths) = match named {
            Some((name, paths)) => (name.into(), paths.split(',').map(Path::new).collect()),
            _ => (argument.to_owned(), vec![argument]),
        };
        let files = paths
            .into_iter()
            .map(files_of)
            .collect::<Result<Vec<_>>>()?;
        Ok(Self {
            label,
            is_named: named.is_some(),
            files: files.concat(),
        })
    }

    fn name_among(&self, all: &[Self]) -> String {
        if self.is_named {
            return self.label.display().to_string();
        }
        short_name(&self.label, all.iter().map(|source| source.label.as_path()))
    }
}

/// A file's name without its folder and ending, unless another path has the same.
pub fn short_name<'a>(path: &Path, all: impl Iterator<Item = &'a Path>) -> String {
    let is_shared = all
        .filter(|other| other.file_stem() == path.file_stem())
        .count()
        > 1;
    let short = if path.is_dir() {
        path.file_name()
    } else {
        path.file_stem()
    };
    let name = short.filter(|_| !is_shared).unwrap_or(path.as_os_str());
    name.display().to_string()
}

/// A file itself, or the visible files in a folder in the order of their names.
fn files_of(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in WalkDir::new(path)
        .min_depth(1)
        .max_depth(1)
        .sort_by_file_name()
    {
        let entry = entry.with_context(|| format!("cannot read {}", path.display()))?;
        if entry.path().is_file() && !entry.file_name().as_encoded_bytes().starts_with(b".") {
            files.push(entry.into_path());
        }
    }
    ensure!(
        !files.is_empty(),
        "{} holds no files of outputs",
        path.display()
    );
    Ok(files)
}
