//! A study's folder, which is never written over anything.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use utter_shared::study::{ANSWERS_FOLDER, KEY_FILE, Key, folder_files};

use crate::output;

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
    let make_folder = |path: &Path| {
        fs::create_dir_all(path).with_context(|| format!("cannot write {}", path.display()))
    };
    check_is_free(folder)?;
    for (name, text) in folder_files(key) {
        let path = folder.join(name);
        make_folder(path.parent().unwrap_or(folder))?;
        output::write_new(&path, |file| {
            if name == KEY_FILE {
                keep_private(file.get_ref());
            }
            Ok(file.write_all(text.as_bytes())?)
        })?;
    }
    make_folder(&folder.join(ANSWERS_FOLDER))
}

/// Some file systems have no permissions, which is no reason to go without a study.
#[cfg(unix)]
fn keep_private(file: &File) {
    use std::os::unix::fs::PermissionsExt;
    file.set_permissions(fs::Permissions::from_mode(0o600)).ok();
}

#[cfg(not(unix))]
fn keep_private(_: &File) {}
