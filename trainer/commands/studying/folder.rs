//! A study's folder, which is never written over anything.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;
use utter_shared::study::{ANSWERS_FOLDER, KEY_FILE, Key, folder_files};

pub fn check_is_free(folder: &Path) -> Result<()> {
    let is_empty = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    ensure!(
        is_empty || folder.symlink_metadata().is_err(),
        "{} exists, and a study is never written over anything; name a new folder",
        folder.display()
    );
    Ok(())
}

/// The key comes first, so there is never a study to publish without one. Of two commands at
/// once, the second stops at that file.
pub fn create(folder: &Path, key: &Key) -> Result<()> {
    check_is_free(folder)?;
    let create = || -> Result<()> {
        for (name, text) in folder_files(key) {
            write_new(&folder.join(name), &text, name == KEY_FILE)?;
        }
        Ok(fs::create_dir(folder.join(ANSWERS_FOLDER))?)
    };
    create().with_context(|| format!("cannot write {}", folder.display()))
}

/// Writes a file whole or not at all.
fn write_new(path: &Path, text: &str, is_secret: bool) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // tempfile's own files can be read by their owner alone.
    let mut draft = if is_secret {
        NamedTempFile::new_in(folder)?
    } else {
        tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?
    };
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist_noclobber(path)?;
    Ok(())
}
