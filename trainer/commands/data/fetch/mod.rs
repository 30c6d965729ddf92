//! `utter fetch`

mod archive;
mod download;

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ureq::Agent;

use crate::input::catalogue::{DataSet, data_sets};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  utter fetch e2e
  utter stats e2e:train";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// e2e, e2e-cleaned or webnlg; wikiperson and wikibio say where to get them
    name: String,
    /// The address of a folder that holds the same files, to use instead of the official one
    #[arg(long, value_name = "URL")]
    mirror: Option<String>,
    /// Download it even if it is in the cache
    #[arg(long)]
    force: bool,
}

/// The data sets that must be downloaded by hand.
const BY_HAND: &[(&str, &str)] = &[
    (
        "wikiperson",
        "The Wikipedia person set (Wang et al. 2018) is at \
         https://drive.google.com/open?id=1TzcNdjZ0EsLh_rC1pBC7dU70jINcsVJd and states no licence. \
         Unpack it, and give Wiki_dataset/wiki_person.json as DATA",
    ),
    (
        "wikibio",
        "WikiBio (Lebret, Grangier and Auli 2016; CC BY-SA 3.0) is at \
         https://github.com/DavidGrangier/wikipedia-biography-dataset. \
         Unpack it, and give a .box file as DATA",
    ),
];

impl Args {
    pub fn run(self) -> Result<()> {
        let sets = data_sets();
        let Some(set) = sets.iter().find(|set| set.name == self.name) else {
            if let Some((name, advice)) = BY_HAND.iter().find(|(name, _)| *name == self.name) {
                bail!("{name} must be downloaded by hand. {advice}");
            }
            let names: Vec<_> = sets.iter().map(|set| set.name.as_str()).collect();
            bail!(
                "no data set is called `{}`; there are {}, and by hand wikiperson and wikibio",
                self.name,
                names.join(", ")
            );
        };
        eprintln!("{}\nLicence: {}", set.credit, set.licence);
        let folder = set.folder()?;
        if self.force || !is_whole(set, &folder) {
            let address = self.mirror.as_deref().unwrap_or(&set.address);
            fetch(
                set,
                address,
                &download::agent(ureq::Proxy::try_from_env()),
                &folder,
            )?;
        } else {
            eprintln!("It is in the cache already.");
        }
        eprintln!("Use it as {}.", set.split_names());
        let mut out = output::stdout();
        writeln!(out, "{}", folder.display())?;
        Ok(out.flush()?)
    }
}

/// Whether every split is there, and every file that was kept as it came is unchanged.
fn is_whole(set: &DataSet, folder: &Path) -> bool {
    let mut kept = set.files.iter().filter(|file| file.folder.is_none());
    set.splits
        .iter()
        .all(|split| folder.join(&split.path).exists())
        && kept.all(|file| {
            fs::read(folder.join(&file.name))
                .is_ok_and(|bytes| download::sha256(&bytes) == file.sha256)
        })
}

/// Fills a folder beside `folder`, and puts it in place only once all in it is checked.
fn fetch(set: &DataSet, address: &str, agent: &Agent, folder: &Path) -> Result<()> {
    let unwritable = || format!("cannot write {}", folder.display());
    let parent = folder.parent().with_context(unwritable)?;
    fs::create_dir_all(parent).with_context(unwritable)?;
    let scratch = tempfile::Builder::new()
        .prefix(".fetch-")
        .tempdir_in(parent)
        .with_context(unwritable)?;
    let draft = scratch.path().join("new");
    fs::create_dir(&draft).with_context(unwritable)?;
    for file in &set.files {
        let url = format!("{}/{}", address.trim_end_matches('/'), file.name);
        let bytes = download::get(agent, &url, &file.name).with_context(|| {
            format!(
                "cannot download {url} (check the connection, or give another place with --mirror)"
            )
        })?;
        let found = download::sha256(&bytes);
        let mut is_right = found == file.sha256;
        if let Some(inner) = &file.folder {
            archive::unpack(&bytes, inner, set, &draft)
                .with_context(|| format!("cannot unpack {url}"))?;
            // GitLab packs an archive anew for each request, and its bytes may change.
            is_right = is_right || archive::has_known_records(set, &draft);
        } else {
            fs::write(draft.join(&file.name), &bytes).with_context(unwritable)?;
        }
        ensure!(
            is_right,
            "{url} has the SHA-256 checksum {found}, not {}; nothing was kept, so try again or give another --mirror",
            file.sha256
        );
        eprintln!("{}: the checksum is right", file.name);
    }
    if folder.exists() {
        fs::rename(folder, scratch.path().join("old")).with_context(unwritable)?;
    }
    fs::rename(draft, folder).with_context(unwritable)
}

#[cfg(test)]
mod tests;
