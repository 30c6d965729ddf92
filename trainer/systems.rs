//! Finding a system by its name or path, and choosing one where the user names none.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use utter_shared::neural::{Device, Generator, Model};
use utter_shared::record::{self, Format, Record};
use utter_shared::system::{PLANS, RULES, System, fitting_pack, shipped_pack};
use utter_shared::template::{self, Pack};

use crate::training::MODEL_FILE;

pub struct ShippedModel {
    pub name: &'static str,
    pub summary: &'static str,
    pub bytes: &'static [u8],
}

macro_rules! model {
    ($name:literal, $summary:literal) => {
        ShippedModel {
            name: $name,
            summary: $summary,
            bytes: include_bytes!(concat!("../models/", $name, ".safetensors")),
        }
    };
}

pub const MODELS: &[ShippedModel] = &[
    model!(
        "e2e-plan",
        "Plans, realises and verifies descriptions of restaurants"
    ),
    model!(
        "webnlg-plan",
        "Plans, realises and verifies texts for DBpedia's triples"
    ),
    model!("bio-plan", "Plans, realises and verifies short biographies"),
    model!("e2e-word", "Jagfeld et al.'s word model for restaurants"),
    #[cfg(feature = "paper-models")]
    model!(
        "e2e-char",
        "Jagfeld et al.'s character model for restaurants"
    ),
    #[cfg(feature = "paper-models")]
    model!(
        "webnlg-word",
        "Jagfeld et al.'s word model for DBpedia's triples"
    ),
    #[cfg(feature = "paper-models")]
    model!(
        "webnlg-char",
        "Jagfeld et al.'s character model for DBpedia's triples"
    ),
    model!("e2e-t1", "Jagfeld et al.'s model of Template 1's texts"),
    model!("e2e-t2", "Jagfeld et al.'s model of Template 2's texts"),
    model!("e2e-t12", "Jagfeld et al.'s model of both templates' texts"),
];

/// A system that is read, but not yet on a device.
pub enum Found {
    Ready(System),
    Model(Box<Model>, Vec<f32>),
}

impl Found {
    /// A shipped name, a training run's folder, a model file or a template pack.
    pub fn find(name: &str) -> Result<Self> {
        if name == RULES {
            return Ok(Self::Ready(System::Rules));
        }
        if let Some(pack) = shipped_pack(name) {
            return Ok(Self::Ready(System::Pack(pack)));
        }
        if let Some(model) = MODELS.iter().find(|model| model.name == name) {
            return Self::model(name, model.bytes);
        }
        if !Path::new(name).exists() {
            let packs = template::SHIPPED.iter().map(|&(name, _)| name);
            let names: Vec<_> = (MODELS.iter().map(|model| model.name).chain(packs)).collect();
            bail!(
                "`{name}` is no file, folder or shipped system; those are {}, and {RULES}",
                names.join(", ")
            );
        }
        Self::file(Path::new(name))
    }

    /// A training run's folder, a model file or a template pack.
    pub fn file(path: &Path) -> Result<Self> {
        let mut path = path.to_owned();
        if path.is_dir() {
            let folder = path.display().to_string();
            path.push(MODEL_FILE);
            if !path.exists() {
                bail!("{folder} has no {MODEL_FILE}: name a run that has trained for an epoch");
            }
        }
        let shown = path.display().to_string();
        let bytes = std::fs::read(&path).with_context(|| format!("cannot read {shown}"))?;
        // A safetensors file starts with its header's length in eight bytes, and then a brace.
        let is_model = bytes.get(4..9) == Some(b"\0\0\0\0{");
        if is_model || path.extension().is_some_and(|e| e == "safetensors") {
            return Self::model(&shown, &bytes);
        }
        let source = record::decode(&bytes).map_err(|error| error.in_file(&shown))?;
        let pack = Pack::parse(&shown, &source)?;
        Ok(Self::Ready(System::Pack(Arc::new(pack))))
    }

    fn model(name: &str, bytes: &[u8]) -> Result<Self> {
        let (model, weights) = Model::from_bytes(bytes).with_context(|| name.to_owned())?;
        Ok(Self::Model(Box::new(model), weights))
    }

    /// Roughly what a model multiplies for one record; `None` for other systems.
    pub fn multiplications(&self, beam: Option<usize>) -> Option<f64> {
        let Self::Model(model, weights) = self else {
            return None;
        };
        let plans = if model.planning.is_some() { PLANS } else { 1 };
        let rows = plans * beam.unwrap_or(model.recipe.beam) * model.longest_target / 3;
        Some(rows as f64 * weights.len() as f64 / 2.0)
    }

    pub fn start(self, device: &Device) -> Result<System> {
        Ok(match self {
            Self::Ready(system) => system,
            Self::Model(model, weights) => {
                System::Neural(Box::new(Generator::new(*model, weights, device)?))
            }
        })
    }
}

/// The best shipped system for data that starts with these records.
pub fn best_for(records: &[Record], format: Format) -> Result<&'static str> {
    let sample = &records[..records.len().min(1000)];
    Ok(match format {
        // Only WebNLG's own files get a system under its non-commercial licence.
        Format::WebNlg => "webnlg-plan",
        Format::WikiPerson => "bio-plan",
        Format::WikiBio => "bio-templates",
        _ => match fitting_pack(sample) {
            Some(("e2e-templates", _)) if knows_most("e2e-plan", sample)? => "e2e-plan",
            fitting => fitting.map_or(RULES, |(name, _)| name),
        },
    })
}

fn knows_most(name: &str, records: &[Record]) -> Result<bool> {
    let shipped = MODELS.iter().find(|model| model.name == name);
    let model = Model::without_weights(shipped.context("no such model is shipped")?.bytes)?;
    let is_known = |record: &&Record| record.facts.len() > 1 && model.is_familiar_with(record);
    Ok(2 * records.iter().filter(is_known).count() > records.len())
}
