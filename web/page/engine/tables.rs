//! The user's data file, which a worker reads and holds.

use js_sys::Uint8Array;
use utter_shared::check::Report;
use utter_shared::record::Record;
use utter_shared::site::Manifest;
use utter_web::browser::bytes_of;
use utter_web::parts::Same;
use utter_wire::{Overview, Reading, TableRequest};
use web_sys::File;

use super::download::download;
use super::station::{Answer, Cargo, Station, json};
use crate::hooks::Progress;

/// Records in one message: few enough to take in between two frames.
const BATCH: usize = 500;

/// Far more than a learned pack has, and little enough to parse between two keystrokes.
const MOST_PACK_BYTES: f64 = 1e6;

/// A file, and how to read it.
#[derive(Clone, PartialEq)]
pub struct Upload {
    pub site: Same<Manifest>,
    pub name: String,
    pub bytes: Same<Uint8Array>,
    pub reading: Reading,
}

pub struct Loaded {
    pub upload: Upload,
    pub overview: Overview,
    pub records: Vec<Record>,
}

async fn ask(
    site: &Manifest,
    cargo: Option<Cargo>,
    request: &TableRequest,
    progress: &Progress,
) -> Result<Answer, String> {
    let code = download("the tools", &Station::Tables.code(site)?, progress).await?;
    Station::Tables.ask(&code, cargo, request).await
}

impl Upload {
    pub async fn ask(&self, request: &TableRequest, progress: &Progress) -> Result<Answer, String> {
        let (name, reading) = (self.name.clone(), self.reading.clone());
        let cargo = Cargo {
            place: String::new(),
            request: json(&TableRequest::Open { name, reading }),
            file: (*self.bytes).clone(),
        };
        ask(&self.site, Some(cargo), request, progress).await
    }

    pub async fn load(self, progress: &Progress) -> Result<Loaded, String> {
        let overview: Overview = self.ask(&TableRequest::Overview, progress).await?.parse()?;
        let mut records = Vec::with_capacity(overview.records);
        for start in (0..overview.records).step_by(BATCH) {
            let batch = TableRequest::Records(start..overview.records.min(start + BATCH));
            records.extend(self.ask(&batch, progress).await?.parse::<Vec<Record>>()?);
        }
        Ok(Loaded {
            upload: self,
            overview,
            records,
        })
    }
}

/// The fact check of any text.
pub async fn check(
    site: &Manifest,
    record: &Record,
    text: &str,
    progress: &Progress,
) -> Result<Report, String> {
    let (record, text) = (record.clone(), text.into());
    ask(site, None, &TableRequest::Check { record, text }, progress)
        .await?
        .parse()
}

/// The text of a pack's file. The tables of all encodings are too large for the page itself.
pub async fn pack_source(site: &Manifest, file: &File) -> Result<String, String> {
    let name = file.name();
    if file.size() > MOST_PACK_BYTES {
        return Err(format!(
            "{name} is over the page's limit of 1 MB for a pack; use `utter generate`"
        ));
    }
    let request = TableRequest::Decode {
        name,
        bytes: bytes_of(file).await?,
    };
    let text: String = ask(site, None, &request, &Progress::noop())
        .await?
        .parse()?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
