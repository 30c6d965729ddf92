//! The editor's pack in the browser's storage.

use serde::{Deserialize, Serialize};
use utter_web::browser::storage;

/// The format's version is in the key, so that no release overwrites what it cannot read.
const KEY: &str = "utter pack editor 1";

#[derive(Clone, Serialize, Deserialize)]
pub struct Saved {
    pub source: String,
    /// What was there before another pack was opened or learned.
    pub replaced: Option<String>,
}

impl Saved {
    pub fn new(source: String, replaced: Option<String>) -> Self {
        Self { source, replaced }
    }

    pub fn load() -> Option<Self> {
        serde_json::from_str(&storage()?.get_item(KEY).ok()??).ok()
    }

    /// False if the browser refuses.
    pub fn store(&self) -> bool {
        let both = storage().zip(serde_json::to_string(self).ok());
        both.is_some_and(|(storage, json)| storage.set_item(KEY, &json).is_ok())
    }
}
