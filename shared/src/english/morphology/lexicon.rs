//! The irregular words that a user adds.

use std::collections::BTreeMap;

use serde::Deserialize;

const FORMAT_VERSION: u32 = 1;

/// A user's irregular words. They come before the built-in tables and rules.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lexicon {
    version: Option<u32>,
    /// The plural.
    pub nouns: BTreeMap<String, String>,
    /// The past tense and the past participle.
    pub verbs: BTreeMap<String, [String; 2]>,
    /// The comparative and the superlative.
    pub adjectives: BTreeMap<String, [String; 2]>,
    /// Words that take `a`, whatever the rules say.
    pub a: Vec<String>,
    /// Words that take `an`, whatever the rules say.
    pub an: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum LexiconError {
    #[error(
        "{0}Write entries as `[nouns] cow = \"kine\"` or `[verbs] glide = [\"glode\", \"glidden\"]`"
    )]
    Syntax(String),
    #[error("it has format version {0}, and this Utter reads up to {FORMAT_VERSION}; update Utter")]
    TooNew(u32),
}

impl Lexicon {
    /// The built-in words alone.
    pub fn standard() -> &'static Self {
        static STANDARD: Lexicon = Lexicon {
            version: None,
            nouns: BTreeMap::new(),
            verbs: BTreeMap::new(),
            adjectives: BTreeMap::new(),
            a: Vec::new(),
            an: Vec::new(),
        };
        &STANDARD
    }

    /// Reads a TOML file of irregular words.
    pub fn parse(source: &str) -> Result<Self, LexiconError> {
        let syntax = |error: toml::de::Error| LexiconError::Syntax(error.to_string());
        // A newer file may have keys that are unknown here, so its version is read first.
        let table: toml::Table = source.parse().map_err(syntax)?;
        match table
            .get("version")
            .and_then(toml::Value::as_integer)
            .map(u32::try_from)
        {
            Some(Ok(version)) if version > FORMAT_VERSION => Err(LexiconError::TooNew(version)),
            _ => toml::from_str(source).map_err(syntax),
        }
    }
}
