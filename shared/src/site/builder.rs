//! Gathering the files of a site.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::manifest::{
    Asset, Example, MANIFEST_FILE, Manifest, ReportEntry, ReportKind, SiteError, SystemEntry,
    SystemKind,
};
use super::{Curve, Outputs, scores_table};
use crate::record::{Record, to_mr};
use crate::reproduction::Results;
use crate::system::RULES;
use crate::template::Pack;

/// A site in the making. The page lists things in the order in which they are added.
#[derive(Clone, Debug)]
pub struct Site {
    manifest: Manifest,
    files: BTreeMap<String, Vec<u8>>,
}

/// Every site has `rules`, which the page itself holds.
impl Default for Site {
    fn default() -> Self {
        let mut manifest = Manifest::default();
        manifest.systems.push(SystemEntry {
            name: RULES.into(),
            summary: "Says any facts, with no training and no templates".into(),
            kind: SystemKind::Rules,
        });
        Self {
            manifest,
            files: BTreeMap::new(),
        }
    }
}

impl Site {
    /// A file of the built page, such as `index.html`, under its own relative name.
    pub fn add_page_file(&mut self, name: &str, bytes: Vec<u8>) {
        if name.ends_with(".js") || name.ends_with(".wasm") {
            self.manifest.code.push(Asset::of(name.into(), &bytes));
        }
        self.files.insert(name.into(), bytes);
    }

    pub fn add_pack(&mut self, name: &str, source: &str) -> Result<(), SiteError> {
        let pack = Pack::parse(name, source).map_err(SiteError::unreadable)?;
        let source = source.to_owned();
        self.add_system(name, pack.summary(), |_| SystemKind::Pack { source })
    }

    pub fn add_model(
        &mut self,
        name: &str,
        summary: &str,
        bytes: Vec<u8>,
    ) -> Result<(), SiteError> {
        self.add_system(name, summary, |site| {
            SystemKind::Model(site.store("models", name, "safetensors", bytes))
        })
    }

    /// A record that the page offers under "Your own". Its references stay out.
    pub fn add_example(&mut self, label: &str, record: &Record) {
        self.manifest.examples.push(Example {
            label: label.into(),
            mr: to_mr(record),
        });
    }

    /// A file that `utter` wrote: a table of `reproduce`, which brings its own title, a training
    /// log, or the `--json` output of `eval`, `compare` or `diversity`.
    pub fn add_report(&mut self, title: &str, text: &str) -> Result<(), SiteError> {
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
        let first = values.next().and_then(Result::ok).unwrap_or_default();
        if first.get("parts").is_some() {
            let results = Results::parse(text).map_err(SiteError::unreadable)?;
            let title = results.name();
            self.list(&title, ReportKind::Paper, json(&results));
        } else if first.get("loss").is_some() {
            self.list(title, ReportKind::Curve, json(&Curve::of_log(text)?));
        } else if let Some(scores) = first.get("scores") {
            scores_table(text)?;
            let kind = match scores.get("word_entropy") {
                Some(_) => ReportKind::Diversity,
                None => ReportKind::Scores,
            };
            self.list(title, kind, without_paths(text)?);
        } else {
            return Err(SiteError::unreadable(
                "this is no table of `utter reproduce`, no log of `utter train`, and no --json \
                 output of `utter eval`, `compare` or `diversity`",
            ));
        }
        Ok(())
    }

    /// A browser of texts. It publishes their records and references.
    pub fn add_outputs(&mut self, title: &str, outputs: &Outputs) {
        self.list(title, ReportKind::Outputs, json(outputs));
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Each file to write, the manifest included, by its relative name.
    pub fn into_files(mut self) -> BTreeMap<String, Vec<u8>> {
        self.files
            .insert(MANIFEST_FILE.into(), json(&self.manifest));
        self.files
    }

    fn add_system(
        &mut self,
        name: &str,
        summary: &str,
        kind: impl FnOnce(&mut Self) -> SystemKind,
    ) -> Result<(), SiteError> {
        if self.manifest.systems.iter().any(|old| old.name == name) {
            return Err(SiteError::SameName(name.into()));
        }
        let entry = SystemEntry {
            name: name.into(),
            summary: summary.into(),
            kind: kind(self),
        };
        // `rules` stays last.
        let systems = &mut self.manifest.systems;
        systems.insert(systems.len() - 1, entry);
        Ok(())
    }

    /// A report as another site stores it.
    pub fn list(&mut self, title: &str, kind: ReportKind, bytes: Vec<u8>) {
        let asset = self.store("results", title, "json", bytes);
        let title = title.into();
        self.manifest
            .reports
            .push(ReportEntry { title, kind, asset });
    }

    /// Keeps bytes under a new name that is safe in any address and on any file system.
    fn store(&mut self, folder: &str, name: &str, ending: &str, bytes: Vec<u8>) -> Asset {
        let words = name.split(|c: char| !c.is_ascii_alphanumeric());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let stem = format!("{:.60}", words.join("-").to_lowercase());
        let mut file = format!("{folder}/{stem}.{ending}");
        if stem.is_empty() || self.files.contains_key(&file) {
            file = format!("{folder}/{stem}{}_.{ending}", self.files.len());
        }
        let asset = Asset::of(file.clone(), &bytes);
        self.files.insert(file, bytes);
        asset
    }
}

fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("a site's files have string keys")
}

/// `utter eval` names each file by its path, which is not for the public.
fn without_paths(scores: &str) -> Result<Vec<u8>, SiteError> {
    let mut bytes = Vec::new();
    for mut line in super::manifest::parse_lines::<serde_json::Map<_, _>>(scores)? {
        line.shift_remove("file");
        bytes.extend(json(&line));
        bytes.push(b'\n');
    }
    Ok(bytes)
}
