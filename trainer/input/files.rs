//! Files, folders and standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use utter_shared::record::{self, Batches, Dataset, Format, MAX_FILE_BYTES, ReadOptions};
use walkdir::WalkDir;

use super::{catalogue, read_text};

/// A file smaller than this is read whole, so that a fault in it shows before any output.
const STREAMED_BYTES: u64 = 1_000_000;

/// The endings of the files that are read from a folder.
const DATA_EXTENSIONS: &[&str] = &[
    "csv", "tsv", "xlsx", "json", "jsonl", "ndjson", "xml", "box", "ttl", "nt",
];

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn name_of(path: &Path) -> String {
    if is_stdin(path) {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let found = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|known| found.eq_ignore_ascii_case(known))
}

/// Whether a file's name says that it holds records.
pub fn is_data_file(path: &Path) -> bool {
    has_extension(path, DATA_EXTENSIONS)
}

fn open(path: &Path) -> Result<Box<dyn Read>> {
    if is_stdin(path) {
        return Ok(Box::new(io::stdin()));
    }
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Box::new(file))
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let name = name_of(path);
    let check_size = |bytes| record::check_size(bytes).map_err(|error| error.in_file(&name));
    let size = path.metadata().map_or(0, |metadata| metadata.len());
    check_size(size)?;
    let mut bytes = Vec::with_capacity(usize::try_from(size)? + 1);
    let read = open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
    check_size(read.with_context(|| format!("cannot read {name}"))? as u64)?;
    Ok(bytes)
}

pub fn load(path: &Path, options: &ReadOptions) -> Result<Dataset> {
    let path = &*catalogue::resolve(path)?;
    if !path.is_dir() {
        return load_file(path, options);
    }
    let parts: Vec<_> = data_files(path)?
        .par_iter()
        .map(|file| load_file(file, options))
        .collect();
    Ok(Dataset::join(
        &name_of(path),
        parts.into_iter().collect::<Result<_>>()?,
    ))
}

fn load_file(path: &Path, options: &ReadOptions) -> Result<Dataset> {
    let mut data = record::read(&name_of(path), read_bytes(path)?, options)?;
    if data.format == Format::WikiBio {
        add_wikibio_texts(path, &mut data)?;
    }
    Ok(data)
}

/// The texts of `x.box` are in `x.summary`, or in `x.sent` with their counts in `x.nb`.
fn add_wikibio_texts(path: &Path, data: &mut Dataset) -> Result<()> {
    let [summary, sent] = ["summary", "sent"].map(|extension| path.with_extension(extension));
    let (sentences, counts) = if summary.is_file() {
        (summary, None)
    } else if sent.is_file() {
        (sent, Some(read_text(&path.with_extension("nb"))?))
    } else {
        return Ok(());
    };
    let added = data.add_wikibio_texts(&read_text(&sentences)?, counts.as_deref());
    Ok(added.map_err(|error| error.in_file(&name_of(&sentences)))?)
}

pub fn batches(path: &Path, options: &ReadOptions) -> Result<Batches<Box<dyn Read>>> {
    let path = &*catalogue::resolve(path)?;
    let is_small = path
        .metadata()
        .is_ok_and(|file| file.is_file() && file.len() < STREAMED_BYTES);
    let has_texts_beside = options.format == Some(Format::WikiBio) || has_extension(path, &["box"]);
    if is_small || has_texts_beside || path.is_dir() {
        return Ok(load(path, options)?.into());
    }
    Ok(Batches::open(&name_of(path), open(path)?, options)?)
}

/// A folder's data files in the order of their names. Beside XML, other files are a corpus's extras.
fn data_files(folder: &Path) -> Result<Vec<PathBuf>> {
    // Excel keeps a `~$` file beside each open workbook.
    let is_hidden = |name: &str| name.starts_with('.') || name.starts_with("~$");
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let mut files = Vec::new();
    for entry in entries.filter_entry(|entry| {
        entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy())
    }) {
        let entry = entry.with_context(|| format!("cannot read {}", folder.display()))?;
        if entry.file_type().is_file() && is_data_file(entry.path()) {
            files.push(entry.into_path());
        }
    }
    if files.iter().any(|file| has_extension(file, &["xml"])) {
        files.retain(|file| has_extension(file, &["xml"]));
    }
    ensure!(
        !files.is_empty(),
        "{} holds no data files; their names must end in .{}",
        folder.display(),
        DATA_EXTENSIONS.join(", .")
    );
    Ok(files)
}
