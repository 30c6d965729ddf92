//! The public data sets that `utter fetch` knows, and where it keeps them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

/// One entry of `catalogue.toml`.
#[derive(Deserialize)]
pub struct DataSet {
    pub name: String,
    pub credit: String,
    pub licence: String,
    /// The address of the folder that holds its files.
    pub address: String,
    pub files: Vec<Download>,
    pub splits: Vec<Split>,
}

#[derive(Deserialize)]
pub struct Download {
    pub name: String,
    pub sha256: String,
    /// For a zip archive, the folder in it that holds the splits.
    pub folder: Option<String>,
}

#[derive(Deserialize)]
pub struct Split {
    pub name: String,
    /// A file or a folder, within the data set's folder.
    pub path: String,
    /// A digest of its records, for an archive that its host may pack anew.
    pub records_sha256: Option<String>,
}

pub fn data_sets() -> Vec<DataSet> {
    #[derive(Deserialize)]
    struct Catalogue {
        sets: Vec<DataSet>,
    }
    let catalogue: Result<Catalogue, _> = toml::from_str(include_str!("catalogue.toml"));
    catalogue
        .expect("catalogue.toml is built in and tested")
        .sets
}

impl DataSet {
    /// Its folder in the user's cache.
    pub fn folder(&self) -> Result<PathBuf> {
        let chosen = std::env::var_os("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .filter(|path| path.is_absolute());
        let cache = chosen
            .or_else(dirs::cache_dir)
            .context("there is no cache folder; set XDG_CACHE_HOME to one")?;
        Ok(cache.join("utter").join("data").join(&self.name))
    }

    /// `e2e:train, e2e:dev, e2e:test`
    pub fn split_names(&self) -> String {
        let names: Vec<_> = self
            .splits
            .iter()
            .map(|split| format!("{}:{}", self.name, split.name))
            .collect();
        names.join(", ")
    }
}

/// The place of a name such as `e2e:train`. Any other path, and any that exists, is itself.
pub(super) fn resolve(path: &Path) -> Result<Cow<'_, Path>> {
    let Some((name, split)) = path
        .to_str()
        .and_then(|text| text.split_once(':'))
        .filter(|_| !path.exists())
    else {
        return Ok(Cow::Borrowed(path));
    };
    let Some(set) = data_sets().into_iter().find(|set| set.name == name) else {
        return Ok(Cow::Borrowed(path));
    };
    let Some(split) = set.splits.iter().find(|known| known.name == split) else {
        bail!(
            "{name} has no part `{split}`; its parts are {}",
            set.split_names()
        );
    };
    let place = set.folder()?.join(&split.path);
    ensure!(
        place.exists(),
        "{} has not been downloaded; run `utter fetch {name}`",
        path.display()
    );
    Ok(Cow::Owned(place))
}
