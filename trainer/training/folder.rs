//! A run's folder: its checkpoint, model, log and learning curve.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use utter_shared::neural::{Checkpoint, Model, Storage};
use utter_shared::site::Curve;

use super::curve;
use crate::output;

pub const MODEL_FILE: &str = "model.safetensors";
const CHECKPOINT_FILE: &str = "checkpoint.safetensors";
pub const LOG_FILE: &str = "log.jsonl";
const CURVE_FILE: &str = "curve.svg";
const RECIPE_FILE: &str = "recipe.toml";

/// One line of the log. It covers the steps since the line before.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub step: u64,
    /// The mean cross-entropy of a symbol, in nats.
    pub loss: f64,
    pub target_tokens_per_second: f64,
    pub target_tokens: usize,
    pub epoch: usize,
    pub learning_rate: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dev_perplexity: Option<f64>,
}

pub struct Folder {
    path: PathBuf,
    /// Locked, so that no second process works in the folder.
    log: File,
    entries: Vec<Entry>,
}

impl Folder {
    pub fn ensure_unused(path: &Path) -> Result<()> {
        let is_used = |name: &&str| fs::metadata(path.join(name)).is_ok_and(|m| m.len() > 0);
        let shown = path.display();
        match [
            CHECKPOINT_FILE,
            MODEL_FILE,
            LOG_FILE,
            CURVE_FILE,
            RECIPE_FILE,
        ]
        .into_iter()
        .find(is_used)
        {
            Some(CHECKPOINT_FILE) => bail!(
                "{shown} already holds a run; continue it with --resume, or name another folder"
            ),
            Some(name) => bail!("{shown} already has a {name}; name another folder"),
            None => Ok(()),
        }
    }

    pub fn create(path: &Path, start: &Checkpoint) -> Result<Self> {
        fs::create_dir_all(path).with_context(|| format!("cannot make {}", path.display()))?;
        let folder = Self::lock(path)?;
        Self::ensure_unused(path)?;
        folder.write(CHECKPOINT_FILE, &start.to_bytes())?;
        Ok(folder)
    }

    pub fn reopen(path: &Path) -> Result<(Self, Checkpoint)> {
        let file = path.join(CHECKPOINT_FILE);
        let shown = file.display();
        ensure!(
            file.exists(),
            "there is no {shown} to resume from; start without --resume"
        );
        let folder = Self::lock(path)?;
        let bytes = fs::read(&file).with_context(|| format!("cannot read {shown}"))?;
        let checkpoint = Checkpoint::from_bytes(&bytes).context(shown.to_string())?;
        Ok((folder, checkpoint))
    }

    fn lock(path: &Path) -> Result<Self> {
        let (file, shown) = (path.join(LOG_FILE), path.display());
        let log = File::options().create(true).append(true).open(file);
        let log = log.with_context(|| format!("cannot write in {shown}"))?;
        // Some network file systems have no locks, which is no reason not to train on them.
        if let Err(TryLockError::WouldBlock) = log.try_lock() {
            bail!("another process is training in {shown}");
        }
        Ok(Self {
            path: path.to_owned(),
            log,
            entries: Vec::new(),
        })
    }

    /// Clears away what a killed run left after its last checkpoint: log lines and half-written
    /// files.
    pub fn rewind(&mut self, start: &Checkpoint) -> Result<()> {
        let log = fs::read(self.path.join(LOG_FILE))?;
        let mut kept = 0;
        for line in log.split_inclusive(|&byte| byte == b'\n') {
            match serde_json::from_slice::<Entry>(line) {
                Ok(entry) if entry.step <= start.progress.step && line.ends_with(b"\n") => {
                    self.entries.push(entry);
                    kept += line.len() as u64;
                }
                _ => break,
            }
        }
        File::options()
            .write(true)
            .open(self.path.join(LOG_FILE))?
            .set_len(kept)?;
        output::remove_drafts(&self.path)?;
        self.write(RECIPE_FILE, start.model.recipe.to_source().as_bytes())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn log(&mut self, entry: Entry) -> Result<()> {
        let mut line = Vec::new();
        output::json_line(&mut line, &entry)?;
        self.entries.push(entry);
        let failed = || format!("cannot write {}", self.path.join(LOG_FILE).display());
        self.log.write_all(&line).with_context(failed)
    }

    pub fn save_checkpoint(&self, checkpoint: &Checkpoint) -> Result<()> {
        self.write(CHECKPOINT_FILE, &checkpoint.to_bytes())?;
        let point = |entry: &Entry| (entry.step as f64, entry.loss, entry.dev_perplexity);
        let curve = Curve::of(&self.entries.iter().map(point).collect::<Vec<_>>());
        self.write(CURVE_FILE, curve::draw(&curve).as_bytes())
    }

    pub fn save_model(&self, model: &Model, weights: &[f32]) -> Result<()> {
        self.write(MODEL_FILE, &model.to_bytes(weights, Storage::F32))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        output::write_atomically(&self.path.join(name), |out| Ok(out.write_all(bytes)?))
    }
}
