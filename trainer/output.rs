//! Writing results: to standard output, and to files that are never left half-written.

use std::fs::{self, File};
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

const DRAFT_PREFIX: &str = ".utter-draft-";

/// Buffered standard output. Flush it, so that a failed write is reported.
pub fn stdout() -> BufWriter<StdoutLock<'static>> {
    BufWriter::with_capacity(1 << 16, io::stdout().lock())
}

/// Writes one line of JSON.
pub fn json_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}

/// Fills a temporary file beside `path`, and puts it in place only once it is whole and on disk.
pub fn write_atomically(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
) -> Result<()> {
    let write = || -> Result<()> {
        // Renaming onto a link would replace the link and not the file that it names.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let existing = fs::metadata(&path).ok();
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            return fill_file(&File::options().write(true).open(&path)?, fill);
        }
        let draft = draft_for(&path)?;
        if let Some(permissions) = existing.map(|existing| existing.permissions()) {
            ensure!(
                !permissions.readonly(),
                "it is read-only; name another file"
            );
            draft.as_file().set_permissions(permissions)?;
        }
        fill_file(draft.as_file(), fill)?;
        draft.as_file().sync_all()?;
        draft.persist(&path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// The same, for a file that must not exist yet.
pub fn write_new(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
) -> Result<()> {
    let write = || -> Result<()> {
        let draft = draft_for(path)?;
        fill_file(draft.as_file(), fill)?;
        draft.as_file().sync_all()?;
        draft.persist_noclobber(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// A temporary file beside `path`, in place of any that a killed process left for it.
fn draft_for(path: &Path) -> Result<NamedTempFile> {
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    ensure!(
        folder.is_dir(),
        "its folder does not exist; make that first"
    );
    let name = Sha256::digest(path.file_name().unwrap_or_default().as_encoded_bytes());
    let prefix = format!("{DRAFT_PREFIX}{name:.8x}-");
    // A draft that cannot be cleared away is only litter.
    remove_abandoned(&folder, &prefix).ok();
    // `File::create_new` gives the usual permissions, where tempfile's own are private.
    let draft = tempfile::Builder::new()
        .prefix(&prefix)
        .make_in(folder, |draft| File::create_new(draft))?;
    // Where a file system has no locks, no draft is ever taken for abandoned.
    draft.as_file().try_lock().ok();
    Ok(draft)
}

/// Removes the temporary files that killed processes left in a folder.
pub fn remove_drafts(folder: &Path) -> io::Result<()> {
    remove_abandoned(folder, DRAFT_PREFIX)
}

/// A draft is locked for as long as its writer lives.
fn remove_abandoned(folder: &Path, prefix: &str) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let is_draft = entry.file_name().to_string_lossy().starts_with(prefix);
        if is_draft && File::open(entry.path())?.try_lock().is_ok() {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

fn fill_file(file: &File, fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>) -> Result<()> {
    let mut writer = BufWriter::with_capacity(1 << 16, file);
    fill(&mut writer)?;
    Ok(writer.flush()?)
}
