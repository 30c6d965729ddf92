//! Keeping the answers that participants send.

use std::fs;
use std::io::{Read, Write};
use std::path::{self, Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use utter_shared::study::{self, MAX_ANSWER_BYTES};

use super::Refusal;
use super::content::Content;
use crate::output;

/// The folder takes no more once it holds this much.
const MOST_BYTES: u64 = 1_000_000_000;

/// What a file takes on the disk at least.
const BLOCK_BYTES: u64 = 4096;

pub struct Collector {
    folder: PathBuf,
    /// The folder's size. Whoever holds it may write there.
    used: Mutex<u64>,
}

impl Collector {
    pub fn open(folder: &Path, content: &Content) -> Result<Self> {
        let shown = folder.display();
        let failed = || format!("cannot keep answers in {shown}");
        let whole = path::absolute(folder).with_context(failed)?;
        let nearest = whole.ancestors().find_map(|f| fs::canonicalize(f).ok());
        let ensure_private = |resolved: &Path| {
            ensure!(
                !content.holds(resolved),
                "{shown} is inside the site, so the answers would be published with it; name another folder, such as the study's own answers folder"
            );
            Ok(())
        };
        nearest.as_deref().map_or(Ok(()), ensure_private)?;
        fs::create_dir_all(folder).with_context(failed)?;
        ensure_private(&fs::canonicalize(folder)?)?;
        // Better to fail now than once a participant has finished.
        tempfile::tempfile_in(folder).with_context(failed)?;
        let files = fs::read_dir(folder).with_context(failed)?;
        let sizes = files.filter_map(|file| Some(file.ok()?.metadata().ok()?.len()));
        Ok(Self {
            used: Mutex::new(sizes.map(|size| size.max(BLOCK_BYTES)).sum()),
            folder: folder.to_owned(),
        })
    }

    pub fn take(&self, body: &mut dyn Read, content: &Content) -> Result<(), Refusal> {
        let mut bytes = Vec::new();
        let read = body
            .take(MAX_ANSWER_BYTES as u64 + 1)
            .read_to_end(&mut bytes);
        if read.map_err(|error| Refusal::new(400, error))? > MAX_ANSWER_BYTES {
            let cause = format!("answers may have at most {MAX_ANSWER_BYTES} bytes");
            return Err(Refusal::new(413, cause));
        }
        let received = study::receive(&bytes, |name| Ok(content.read(name)?.into_owned()));
        let received = received.map_err(|error| Refusal::new(400, error))?;
        self.keep(&received.file_name, &received.bytes)
            .map_err(|error| {
                eprintln!("error: {error:#}");
                Refusal::new(507, "the answers could not be saved")
            })
    }

    fn keep(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut used = self.used.lock().expect("no writer panics");
        // The name comes from the contents, so another file under it was edited or damaged.
        let names = (1..).map(|copy| match copy {
            1 => self.folder.join(name),
            _ => self.folder.join(format!("{copy}-{name}")),
        });
        let mut names = names.filter(|p| !p.exists() || fs::read(p).is_ok_and(|old| old == bytes));
        let Some(path) = names.next().filter(|path| !path.exists()) else {
            return Ok(());
        };
        let size = BLOCK_BYTES.max(bytes.len() as u64);
        ensure!(
            *used + size <= MOST_BYTES,
            "{} has reached its limit of 1 GB; move its files away and start again",
            self.folder.display()
        );
        output::write_new(&path, |out| Ok(out.write_all(bytes)?))?;
        *used += size;
        eprintln!("saved {}", path.display());
        Ok(())
    }
}
