//! The JSON files of a study, each of which states its format and version.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::error::Category;

use crate::record::{ReadError, decode};

const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Head {
    format: String,
    version: u32,
}

#[derive(Serialize)]
struct Headed<'a, T> {
    format: &'a str,
    version: u32,
    #[serde(flatten)]
    content: &'a T,
}

/// Something that is kept in a file, and must open in every later release.
pub trait Stored: Serialize + DeserializeOwned {
    /// The value of the file's `format` field.
    const FORMAT: &'static str;
    /// What messages call such a file.
    const NOUN: &'static str;

    /// Whether the parts fit each other, so that no later use can go out of bounds.
    fn check(&self) -> Result<(), String>;

    fn to_json(&self) -> String {
        let headed = Headed {
            format: Self::FORMAT,
            version: VERSION,
            content: self,
        };
        serde_json::to_string_pretty(&headed).expect("every key is a string") + "\n"
    }

    fn from_json(text: &str) -> Result<Self, ReadError> {
        let noun = Self::NOUN;
        let foreign = || ReadError::new(format!("this is not {noun} of Utter's"));
        let damaged = |error: serde_json::Error| {
            ReadError::new(format!(
                "this is {noun} that is damaged or cut short: {error}"
            ))
        };
        let head: Head = serde_json::from_str(text).map_err(|error| match error.classify() {
            Category::Syntax | Category::Eof if text.contains(Self::FORMAT) => damaged(error),
            _ => foreign(),
        })?;
        if head.format != Self::FORMAT {
            return Err(foreign());
        }
        if head.version > VERSION {
            return Err(ReadError::new(format!(
                "this is {noun} of version {}, and this Utter reads up to {VERSION}; update Utter",
                head.version
            )));
        }
        let stored: Self = serde_json::from_str(text).map_err(damaged)?;
        stored.check().map_err(ReadError::new)?;
        Ok(stored)
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, ReadError> {
        Self::from_json(&decode(bytes)?)
    }

    /// Whether a file says that it is of this format, whatever state it is in.
    fn is_claimed_by(bytes: &[u8]) -> bool {
        let start = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
        let head = |text: &str| serde_json::from_str::<Head>(text).ok();
        start.contains('{')
            && decode(bytes).is_ok_and(|text| head(&text).is_some_and(|h| h.format == Self::FORMAT))
    }
}
