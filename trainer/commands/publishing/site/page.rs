//! Finding the built page, which is not part of the binary.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use utter_shared::site::{MANIFEST_FILE, Manifest, ReportKind, Site};
use walkdir::{DirEntry, WalkDir};

use crate::commands::publishing::{INDEX_FILE, within};

/// The folders of a site that hold its contents, and none of the page.
const CONTENTS: [&str; 3] = ["models", "results", "studies"];

const HOW_TO_GET_IT: &str = "Utter's release archive has it beside the program. Or run \
    `scripts/page` in a checkout of Utter, and give its dist folder as --page";

#[derive(clap::Args, Default)]
pub struct PageArgs {
    /// The built page [default: `page` beside the program, or a checkout's `dist`]
    #[arg(long, value_name = "DIR")]
    page: Option<PathBuf>,
}

pub struct Page {
    folder: PathBuf,
    manifest: Manifest,
}

impl PageArgs {
    pub fn find(&self) -> Result<Page> {
        if let Some(folder) = &self.page {
            let shown = folder.display();
            ensure!(
                is_page(folder),
                "{shown} holds no built page. {HOW_TO_GET_IT}"
            );
            return Page::open(folder);
        }
        let program = env::current_exe().and_then(fs::canonicalize).ok();
        let beside = program.map(|program| program.with_file_name("page"));
        let checkouts = [".", env!("CARGO_MANIFEST_DIR")].map(|root| Path::new(root).join("dist"));
        match beside.into_iter().chain(checkouts).find(|f| is_page(f)) {
            Some(folder) => Page::open(&folder),
            None => bail!("the built page is not installed. {HOW_TO_GET_IT}"),
        }
    }
}

fn is_page(folder: &Path) -> bool {
    folder.join(INDEX_FILE).is_file() && folder.join(MANIFEST_FILE).is_file()
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

impl Page {
    fn open(folder: &Path) -> Result<Self> {
        let file = folder.join(MANIFEST_FILE);
        Ok(Self {
            manifest: Manifest::parse(&read(&file)?).context(file.display().to_string())?,
            folder: folder.to_owned(),
        })
    }

    /// Its markup, styles and code.
    pub fn add_to(&self, site: &mut Site) -> Result<()> {
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_content = name == MANIFEST_FILE || CONTENTS.contains(&&*name);
            !(name.starts_with('.') || entry.depth() == 1 && is_content)
        };
        let entries = WalkDir::new(&self.folder).min_depth(1).sort_by_file_name();
        for entry in entries.into_iter().filter_entry(is_wanted) {
            let entry = entry?;
            if entry.path().is_file() {
                let name = entry.path().strip_prefix(&self.folder)?.to_string_lossy();
                site.add_page_file(&name.replace('\\', "/"), read(entry.path())?);
            }
        }
        let added = &site.manifest().code;
        match (self.manifest.code.iter()).find(|asset| !added.contains(asset)) {
            Some(asset) => Err(self.damaged(&asset.file)),
            None => Ok(()),
        }
    }

    /// The results that were built with it.
    pub fn add_reports_to(&self, site: &mut Site) -> Result<()> {
        // Records and references go out only where this site's own options name them.
        let reports = self.manifest.reports.iter();
        for report in reports.filter(|report| report.kind != ReportKind::Outputs) {
            let bytes = within(&self.folder, &report.asset.file).and_then(|f| fs::read(f).ok());
            let bytes = bytes.filter(|bytes| report.asset.matches(bytes));
            let bytes = bytes.ok_or_else(|| self.damaged(&report.asset.file))?;
            site.list(&report.title, report.kind, bytes);
        }
        Ok(())
    }

    fn damaged(&self, file: &str) -> anyhow::Error {
        let shown = self.folder.join(file);
        let shown = shown.display();
        anyhow::anyhow!("{shown} is missing or damaged; build or unpack the page again")
    }
}
