//! Finding and reading the raw data.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use utter_shared::record::Dataset;
use utter_shared::reproduction::{Corpus, Splits, SymbolCounts};

use crate::input::{ReadArgs, catalogue};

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
        let set = set.expect("the catalogue has both corpora");
        let subfolder = match corpus {
            Corpus::E2e => "e2e",
            Corpus::WebNlg => "webnlg2017",
        };
        let load = |split: &str| -> Result<Split> {
            let known = set.splits.iter().find(|known| known.name == split);
            let path = match folder.zip(known) {
                Some((folder, known)) => folder.join(subfolder).join(&known.path),
                None => format!("{name}:{split}").into(),
            };
            ensure!(
                folder.is_none() || path.exists(),
                "there is no {}; put {corpus}'s {split} set there, or leave out --data and run `utter fetch {name}`",
                path.display()
            );
            let data = ReadArgs::default().load(&path)?;
            let has_texts = data.reference_count() > 0;
            ensure!(has_texts, "{} has no reference texts", data.name);
            Ok(Split { path, data })
        };
        Ok(Self {
            corpus,
            credit: format!("{}; {}", set.credit, set.licence),
            train: load("train")?,
            dev: load("dev")?,
            test: load("test")?,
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
