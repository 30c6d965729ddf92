//! A site's systems, each with its credit and licence.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use utter_shared::site::Site;
use utter_shared::system::{RULES, System, shipped_pack};
use utter_shared::template::{Pack, SHIPPED};

use crate::input;
use crate::systems::{Found, MODELS};
use crate::training::{LOG_FILE, MODEL_FILE};

/// The licence of a shipped model, by the start of its name. `NOTICE` credits the data.
const LICENCES: [(&str, &str); 3] = [
    ("e2e-", "CC BY-SA 4.0"),
    ("webnlg-", "CC BY-NC-SA 4.0"),
    ("bio-", "CC BY-SA"),
];

pub fn shipped_names() -> impl Iterator<Item = &'static str> {
    let packs = SHIPPED.iter().map(|&(name, _)| name);
    packs.chain(MODELS.iter().map(|model| model.name))
}

/// A system that a site has.
pub struct Added {
    pub name: String,
    /// Who made it and its licence, as far as they are known.
    pub terms: String,
    pub is_own: bool,
    pub own_pack: Option<Arc<Pack>>,
    pub is_non_commercial: bool,
}

impl Added {
    fn of_pack(name: &str, pack: &Arc<Pack>, is_own: bool) -> Self {
        let terms = [pack.credit(), pack.licence()].into_iter();
        Self {
            name: name.into(),
            terms: (terms.filter(|term| !term.is_empty()).collect::<Vec<_>>()).join("; "),
            is_own,
            own_pack: is_own.then(|| pack.clone()),
            is_non_commercial: pack.is_non_commercial(),
        }
    }
}

/// Adds a shipped system, a model file, a pack, or a run with its learning curve.
///
/// `credit` is for the data that the owner's own models were trained on.
pub fn add(site: &mut Site, system: &str, credit: &str) -> Result<Added> {
    if let Some(model) = MODELS.iter().find(|model| model.name == system) {
        let licence = licence_of(system).expect("a test finds each model's licence");
        let summary = format!("{} ({licence})", model.summary);
        site.add_model(system, &summary, model.bytes.to_vec())?;
        return Ok(Added {
            name: system.into(),
            terms: licence.into(),
            is_own: false,
            own_pack: None,
            is_non_commercial: licence.contains("-NC-"),
        });
    }
    if let Some(pack) = shipped_pack(system) {
        site.add_pack(system, pack.source())?;
        return Ok(Added::of_pack(system, &pack, false));
    }
    let (found, path) = (Found::find(system)?, Path::new(system));
    let own = |name: String, terms: &str| Added {
        is_own: name != RULES,
        own_pack: None,
        name,
        terms: terms.into(),
        is_non_commercial: false,
    };
    match found {
        Found::Ready(System::Pack(pack)) => {
            let name = name_of(path)?;
            site.add_pack(&name, pack.source())?;
            Ok(Added::of_pack(&name, &pack, true))
        }
        Found::Ready(_) => Ok(own(RULES.into(), "")),
        Found::Model(..) => {
            let name = name_of(path)?;
            add_own_model(site, &name, path, credit)?;
            Ok(own(name, credit))
        }
    }
}

fn licence_of(model: &str) -> Option<&'static str> {
    let found = LICENCES.iter().find(|(start, _)| model.starts_with(start));
    found.map(|&(_, licence)| licence)
}

fn add_own_model(site: &mut Site, name: &str, path: &Path, credit: &str) -> Result<()> {
    let summary = match credit {
        "" => "A model trained for this site".into(),
        credit => format!("A model trained for this site ({credit})"),
    };
    let (model, log) = match path.is_dir() {
        true => (path.join(MODEL_FILE), Some(path.join(LOG_FILE))),
        false => (path.to_owned(), None),
    };
    site.add_model(name, &summary, fs::read(model)?)?;
    if let Some(log) = log.filter(|log| log.is_file()) {
        // A run that is going on, or was killed, may have written half of its last line.
        let text = input::read_text(&log)?;
        if let Some((lines, _)) = text.rsplit_once('\n') {
            let added = site.add_report(name, lines);
            added.with_context(|| log.display().to_string())?;
        }
    }
    Ok(())
}

/// A file goes by its name without the ending, and a run and its files by the run's folder.
pub fn name_of(path: &Path) -> Result<String> {
    let whole =
        fs::canonicalize(path).with_context(|| format!("cannot read {}", path.display()))?;
    let name = if path.is_dir() {
        path.file_name().or(whole.file_name())
    } else if path.ends_with(MODEL_FILE) || path.ends_with(LOG_FILE) {
        whole.parent().and_then(Path::file_name)
    } else {
        path.file_stem()
    };
    Ok(name.unwrap_or(path.as_os_str()).to_string_lossy().into())
}

#[cfg(test)]
#[test]
fn every_shipped_model_has_a_licence_that_the_notice_explains() {
    assert!(MODELS.iter().all(|model| licence_of(model.name).is_some()));
    for (start, licence) in LICENCES {
        let (_, entry) = super::NOTICE.split_once(&format!("\n{start}*")).unwrap();
        assert!(entry.split("\n\n").next().unwrap().contains(licence));
    }
}
