//! The files that may be served.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use utter_shared::study::{ANSWERS_FOLDER, KEY_FILE};

use crate::commands::publishing::{Files, INDEX_FILE, within};

pub enum Content {
    /// With all links resolved.
    Folder(PathBuf),
    Memory(Files),
}

impl Content {
    pub fn of_folder(folder: &Path) -> Result<Self> {
        let shown = folder.display();
        ensure!(
            !folder.join(KEY_FILE).exists(),
            "{shown} holds a study's {KEY_FILE}, which must stay private; write a site with `utter site --out site --study {shown}`, and serve that"
        );
        ensure!(
            folder.join(INDEX_FILE).is_file(),
            "{shown} has no {INDEX_FILE}; write a site with `utter site --out {shown}`"
        );
        let folder = fs::canonicalize(folder).with_context(|| format!("cannot read {shown}"))?;
        Ok(Self::Folder(folder))
    }

    /// Whether a folder, with all links resolved, is part of the site.
    pub fn holds(&self, folder: &Path) -> bool {
        matches!(self, Self::Folder(root) if folder.starts_with(root))
    }

    /// What is private is not found, just as what is missing.
    pub fn read(&self, name: &str) -> io::Result<Cow<'_, [u8]>> {
        match self {
            Self::Memory(files) => files.get(name).map(|bytes| Ok(bytes.into())),
            Self::Folder(root) => public_file(root, name).map(|file| Ok(fs::read(file)?.into())),
        }
        .unwrap_or(Err(io::ErrorKind::NotFound.into()))
    }
}

/// A plain file inside `root` that is neither hidden nor part of a study's own folder.
fn public_file(root: &Path, name: &str) -> Option<PathBuf> {
    // A link is judged by where it leads.
    let file = fs::canonicalize(within(root, name)?).ok()?;
    let is_private_name = |part: &std::ffi::OsStr| {
        part.as_encoded_bytes().starts_with(b".")
            || part.eq_ignore_ascii_case(KEY_FILE)
            || part.eq_ignore_ascii_case(ANSWERS_FOLDER)
    };
    let mut folders = file.ancestors().take_while(|folder| *folder != root);
    let is_private = file.strip_prefix(root).ok()?.iter().any(is_private_name)
        || folders.any(|folder| folder.join(KEY_FILE).exists());
    (file.is_file() && !is_private).then_some(file)
}
