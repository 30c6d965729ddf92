//! The list of what a site holds.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Beside `index.html`.
pub const MANIFEST_FILE: &str = "site.json";

/// Of the manifest, and of each file that only a site has.
pub(super) const VERSION: u32 = 1;

/// Why something cannot go into a site, or be read from one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SiteError {
    #[error("this site has format version {0}, which needs a later Utter")]
    Newer(u32),
    #[error("two systems are called `{0}`; rename one of them")]
    SameName(String),
    #[error("{0}")]
    Unreadable(String),
}

impl SiteError {
    pub(super) fn unreadable(cause: impl ToString) -> Self {
        Self::Unreadable(cause.to_string())
    }
}

/// All that the page needs to know before it downloads anything else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    pub systems: Vec<SystemEntry>,
    /// The owner's own records to try, beside the page's.
    pub examples: Vec<Example>,
    pub reports: Vec<ReportEntry>,
    /// The page's scripts and WebAssembly, of which it loads the workers on demand.
    pub code: Vec<Asset>,
}

/// A file of the site.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Asset {
    /// Relative to `index.html`.
    pub file: String,
    pub bytes: u64,
    pub sha256: String,
}

/// A system that the page offers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SystemEntry {
    pub name: String,
    /// One line on what it is.
    pub summary: String,
    #[serde(flatten)]
    pub kind: SystemKind,
}

/// What it takes to run a system.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SystemKind {
    Rules,
    Pack { source: String },
    Model(Asset),
}

/// A record to try.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Example {
    pub label: String,
    /// As [`parse_mr`](crate::record::parse_mr) reads it.
    pub mr: String,
}

/// Something for the page's Results.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReportEntry {
    pub title: String,
    pub kind: ReportKind,
    #[serde(flatten)]
    pub asset: Asset,
}

/// How a report's file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReportKind {
    /// By [`Results::parse`](crate::reproduction::Results::parse).
    Paper,
    /// By [`scores_table`](super::scores_table).
    Scores,
    /// The same way as scores.
    Diversity,
    /// By [`Curve::parse`](super::Curve::parse).
    Curve,
    /// By [`Outputs::parse`](super::Outputs::parse).
    Outputs,
}

impl Default for Manifest {
    fn default() -> Self {
        Self {
            version: VERSION,
            systems: Vec::new(),
            examples: Vec::new(),
            reports: Vec::new(),
            code: Vec::new(),
        }
    }
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Result<Self, SiteError> {
        parse_versioned(bytes)
    }

    /// The files of its models and reports: all of a site but the page itself.
    pub fn contents(&self) -> impl Iterator<Item = &Asset> {
        let models = self.systems.iter().filter_map(|system| match &system.kind {
            SystemKind::Model(asset) => Some(asset),
            _ => None,
        });
        models.chain(self.reports.iter().map(|report| &report.asset))
    }
}

impl Asset {
    pub fn of(file: String, bytes: &[u8]) -> Self {
        Self {
            file,
            bytes: bytes.len() as u64,
            sha256: format!("{:x}", Sha256::digest(bytes)),
        }
    }

    /// Whether these are the file's bytes.
    pub fn matches(&self, bytes: &[u8]) -> bool {
        Self::of(self.file.clone(), bytes) == *self
    }

    /// A relative address that changes with the contents, so that no cache serves older ones.
    pub fn address(&self) -> String {
        format!("{}?v={:.16}", self.file, self.sha256)
    }
}

pub(super) fn parse_versioned<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, SiteError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let Versioned { version } = serde_json::from_slice(bytes).map_err(SiteError::unreadable)?;
    if version > VERSION {
        return Err(SiteError::Newer(version));
    }
    serde_json::from_slice(bytes).map_err(SiteError::unreadable)
}

/// Each line of JSON that is not blank.
pub(super) fn parse_lines<T: DeserializeOwned>(text: &str) -> Result<Vec<T>, SiteError> {
    let lines = serde_json::Deserializer::from_str(text).into_iter();
    lines
        .collect::<Result<_, _>>()
        .map_err(SiteError::unreadable)
}
