//! Finding and reading the raw data.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use utter_shared::record::Dataset;
use utter_shared::reproduction::{Corpus, Splits, SymbolCounts};

use crate::input::{ReadArgs, catalogue};

const PERSON_CREDIT: &str =
    "The Wikipedia person set, by Wang et al. (2018); its text is Wikipedia's, under CC BY-SA 3.0";

pub struct Split {
    /// As a command takes it for DATA.
    pub path: PathBuf,
    pub data: Dataset,
}

pub struct RawCorpus {
    pub corpus: Corpus,
    credit: String,
    pub train: Split,
    pub dev: Split,
    pub test: Split,
}

impl RawCorpus {
    /// Reads a corpus from a folder of data sets, or else from where `utter fetch` keeps it.
    pub fn load(corpus: Corpus, folder: Option<&Path>) -> Result<Self> {
        let name = corpus.data_set();
        let set = catalogue::data_sets().into_iter().find(|s| s.name == name);
        let locate = |split: &str| -> Result<PathBuf> {
            let known = set
                .iter()
                .flat_map(|set| &set.splits)
                .find(|known| known.name == split);
            let Some(folder) = folder else {
                ensure!(
                    set.is_some(),
                    "the {corpus} set cannot be fetched; give --data a folder with {name}/{split}.jsonl"
                );
                return Ok(format!("{name}:{split}").into());
            };
            let file = known.map_or(format!("{split}.jsonl"), |known| known.path.clone());
            let path = Self::subfolder(corpus, folder).join(file);
            let fetch = set
                .as_ref()
                .map(|_| format!(", or leave out --data and run `utter fetch {name}`"));
            ensure!(
                path.exists(),
                "there is no {}; put {corpus}'s {split} set there{}",
                path.display(),
                fetch.unwrap_or_default()
            );
            Ok(path)
        };
        let load = |split: &str| -> Result<Split> {
            let path = locate(split)?;
            let data = ReadArgs::default().load(&path)?;
            let has_texts = data.reference_count() > 0;
            ensure!(has_texts, "{} has no reference texts", data.name);
            Ok(Split { path, data })
        };
        Ok(Self {
            corpus,
            credit: set.as_ref().map_or(PERSON_CREDIT.into(), |set| {
                format!("{}; {}", set.credit, set.licence)
            }),
            train: load("train")?,
            dev: load("dev")?,
            test: load("test")?,
        })
    }

    pub fn subfolder(corpus: Corpus, folder: &Path) -> PathBuf {
        folder.join(if corpus == Corpus::WebNlg {
            "webnlg2017"
        } else {
            corpus.data_set()
        })
    }

    pub fn into_splits(self, with_counts: bool) -> Splits {
        Splits {
            counts: with_counts.then(|| SymbolCounts::of(&self.train.data.records)),
            corpus: self.corpus,
            credit: self.credit,
            train: self.train.data.records,
            dev: self.dev.data.records,
            test: self.test.data.records,
        }
    }
}
