//! Trunk's last step: adds the shipped systems and results to the built page.
//!
//! `utter site` does the same for systems of one's own choice, but takes far longer to build.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use utter_shared::site::Site;
use utter_shared::template::SHIPPED;

fn main() -> Result<()> {
    let out = PathBuf::from(env::var_os("TRUNK_STAGING_DIR").context("Trunk runs this")?);
    let mut site = Site::default();
    for path in files(&out, &["js", "wasm"])? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        site.add_page_file(&name, fs::read(&path)?);
    }
    for (name, source) in SHIPPED {
        site.add_pack(name, source)?;
    }
    for path in files("models", &["safetensors"])? {
        site.add_model(&stem(&path), "", fs::read(&path)?)?;
    }
    for folder in ["results", "results/scores", "results/logs"] {
        for path in files(folder, &["json", "jsonl"])? {
            let added =
                site.add_report(&stem(&path).replace('_', " "), &fs::read_to_string(&path)?);
            added.with_context(|| path.display().to_string())?;
        }
    }
    for (name, bytes) in site.into_files() {
        let path = out.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&out))?;
        fs::write(path, bytes)?;
    }
    Ok(())
}

/// A folder's files with one of these endings, in order.
fn files(folder: impl AsRef<Path>, endings: &[&str]) -> Result<Vec<PathBuf>> {
    let folder = folder.as_ref();
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| folder.display().to_string())? {
        paths.push(entry?.path());
    }
    paths.retain(|path| (endings.iter()).any(|ending| path.extension() == Some(ending.as_ref())));
    paths.sort();
    Ok(paths)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().display().to_string()
}
