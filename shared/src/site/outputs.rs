//! Systems' texts beside their records and references, for the page to browse.

use serde::{Deserialize, Serialize};

use super::manifest::{SiteError, VERSION, parse_versioned};
use crate::check::{Checker, Report};
use crate::record::Record;

/// The texts of some systems for some records.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outputs {
    version: u32,
    /// Who made the data, and its licence.
    pub credit: String,
    pub records: Vec<Record>,
    /// Each system's name, and its text for each record.
    pub systems: Vec<(String, Vec<Judged>)>,
}

/// A text, and what the fact check finds in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judged {
    pub text: String,
    pub report: Report,
}

impl Outputs {
    /// Checks each system's texts, of which it has one for each record.
    pub fn new(
        records: Vec<Record>,
        systems: Vec<(String, Vec<String>)>,
        checker: &Checker,
        credit: &str,
    ) -> Result<Self, SiteError> {
        let judge = |(name, texts): (String, Vec<String>)| {
            check_count(&name, texts.len(), records.len())?;
            let reports = checker.check_all(&texts, &records);
            let judged = texts.into_iter().zip(reports);
            let judged = judged.map(|(text, report)| Judged { text, report });
            Ok((name, judged.collect()))
        };
        Ok(Self {
            version: VERSION,
            credit: credit.into(),
            systems: systems.into_iter().map(judge).collect::<Result<_, _>>()?,
            records,
        })
    }

    /// From a site's file.
    pub fn parse(bytes: &[u8]) -> Result<Self, SiteError> {
        let outputs: Self = parse_versioned(bytes)?;
        for (name, texts) in &outputs.systems {
            check_count(name, texts.len(), outputs.records.len())?;
        }
        Ok(outputs)
    }
}

fn check_count(system: &str, texts: usize, records: usize) -> Result<(), SiteError> {
    if texts == records {
        return Ok(());
    }
    Err(SiteError::unreadable(format!(
        "{system} has {texts} texts for {records} records; give one for each"
    )))
}
