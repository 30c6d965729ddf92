//! Taking a data set's splits out of a zip archive.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};
use utter_shared::record::Record;
use zip::ZipArchive;

use super::download::{MAX_BYTES, sha256};
use crate::input::ReadArgs;
use crate::input::catalogue::{DataSet, Split};

/// Writes the splits, which lie somewhere under a folder called `inner`, into `into`.
pub fn unpack(archive: &[u8], inner: &str, set: &DataSet, into: &Path) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(archive))?;
    let mut room = MAX_BYTES;
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let path = entry
            .enclosed_name()
            .filter(|_| entry.is_file())
            .unwrap_or_default();
        let within: PathBuf = path
            .iter()
            .skip_while(|part| *part != inner)
            .skip(1)
            .collect();
        let is_plain = within
            .components()
            .all(|part| matches!(part, Component::Normal(_)));
        if !is_plain
            || !set
                .splits
                .iter()
                .any(|split| within.starts_with(&split.path))
        {
            continue;
        }
        let target = into.join(within);
        fs::create_dir_all(target.parent().unwrap_or(into))?;
        room -= io::copy(&mut entry.take(room), &mut File::create(target)?)?;
        ensure!(
            room > 0,
            "it unpacks to more than {} MB",
            MAX_BYTES / 1_000_000
        );
    }
    for split in &set.splits {
        ensure!(
            into.join(&split.path).exists(),
            "it holds no {inner}/{}",
            split.path
        );
    }
    Ok(())
}

/// Whether each split holds exactly the records that the catalogue has a digest of.
pub fn has_known_records(set: &DataSet, folder: &Path) -> bool {
    let is_known = |split: &Split| {
        let data = ReadArgs::default().load(&folder.join(&split.path));
        data.is_ok_and(|data| split.records_sha256 == Some(records_digest(&data.records)))
    };
    set.splits.iter().all(is_known)
}

/// A digest of triples and texts that does not depend on how they are spread over files.
pub fn records_digest(records: &[Record]) -> String {
    let line = |record: &Record| {
        let facts = record
            .facts
            .iter()
            .flat_map(|fact| [&fact.subject, &fact.property, &fact.value]);
        facts
            .chain(&record.references)
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join("\t")
    };
    let mut lines: Vec<_> = records.iter().map(line).collect();
    lines.sort_unstable();
    sha256(lines.join("\n").as_bytes())
}
