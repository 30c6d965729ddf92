//! Writing a site into a folder that may also hold other files.
//!
//! An inventory in the folder lists what was written, with checksums. Only a file that is still as
//! it was written is ever replaced or removed.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use utter_shared::site::{Asset, MANIFEST_FILE};

use crate::commands::publishing::{Files, INDEX_FILE, within};
use crate::output;

const INVENTORY_FILE: &str = ".utter-site.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Inventory {
    version: u32,
    files: Vec<Asset>,
}

pub fn write(folder: &Path, files: &Files) -> Result<()> {
    let before = read_inventory(folder)?;
    let (mut ours, mut changed) = (Vec::new(), Vec::new());
    for (name, bytes) in files {
        let path = folder.join(name);
        let found = read_if_there(&path)?;
        let is_same = found.as_ref() == Some(bytes);
        if found.is_none_or(|found| before.contains(&Asset::of(name.clone(), &found))) {
            ours.push(Asset::of(name.clone(), bytes));
            changed.extend((!is_same).then_some((name, bytes)));
        } else if !is_same {
            bail!(
                "{} is not as `utter site` wrote it, and would be replaced; move it away, or name another folder",
                path.display()
            );
        }
    }

    // Until the end the inventory has both states of a file, so a killed run can be repeated.
    write_inventory(folder, [&before[..], &ours[..]].concat())?;
    changed.sort_by_key(|(name, _)| [INDEX_FILE, MANIFEST_FILE].contains(&name.as_str()));
    for (name, bytes) in changed {
        write_file(&folder.join(name), bytes)?;
    }
    for old in before.iter().filter(|old| !files.contains_key(&old.file)) {
        remove(folder, old)?;
    }
    write_inventory(folder, ours)
}

/// Removes a file that the site no longer has, unless it was changed.
fn remove(folder: &Path, old: &Asset) -> Result<()> {
    let Some(path) = within(folder, &old.file) else {
        return Ok(());
    };
    let shown = path.display();
    match read_if_there(&path)? {
        Some(found) if old.matches(&found) => {
            fs::remove_file(&path).with_context(|| format!("cannot remove {shown}"))?;
            if old.file.starts_with("studies/") {
                eprintln!("note: removed {shown}; give its --study again to keep a study open");
            }
        }
        Some(_) => eprintln!("note: kept {shown}, which was changed; the site no longer uses it"),
        None => {}
    }
    Ok(())
}

fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => {
            Ok(Some(read.with_context(|| {
                format!("cannot read {}", path.display())
            })?))
        }
    }
}

fn read_inventory(folder: &Path) -> Result<Vec<Asset>> {
    let shown = folder.display();
    ensure!(!folder.is_file(), "{shown} is a file; name a folder");
    let Some(bytes) = read_if_there(&folder.join(INVENTORY_FILE))? else {
        return Ok(Vec::new());
    };
    let inventory: Inventory = serde_json::from_slice(&bytes).with_context(|| {
        format!("{shown}/{INVENTORY_FILE}, which lists the site's own files, is damaged; name another folder")
    })?;
    ensure!(
        inventory.version <= VERSION,
        "{shown} was written by a later Utter; use that, or name another folder"
    );
    Ok(inventory.files)
}

fn write_inventory(folder: &Path, files: Vec<Asset>) -> Result<()> {
    let inventory = Inventory {
        version: VERSION,
        files,
    };
    write_file(
        &folder.join(INVENTORY_FILE),
        &serde_json::to_vec(&inventory)?,
    )
}

fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    }
    output::write_atomically(path, |out| Ok(out.write_all(bytes)?))
}
