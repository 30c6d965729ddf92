//! Writing the static site, and previewing it.

mod serve;
mod site;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;

/// A site's files, by their relative names.
type Files = BTreeMap<String, Vec<u8>>;

const INDEX_FILE: &str = "index.html";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Writes the page with your systems, results and studies, for any static file host
    Site(Box<site::Args>),
    /// Serves a site on this computer alone, and can collect a study's answers
    Serve(serve::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Site(args) => args.run()?,
            Self::Serve(args) => args.run()?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// The file that a site's relative name stands for, unless the name leads out of `root`.
fn within(root: &Path, name: &str) -> Option<PathBuf> {
    let name = Path::new(name);
    let is_plain = |part| matches!(part, Component::Normal(_));
    name.components().all(is_plain).then(|| root.join(name))
}
