//! A wordings file as it is stored.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::Deserialize;
use toml::{Spanned, Value};

use crate::record::Shape;

/// The newest format that this release reads, and the one that it writes.
pub(super) const VERSION: u32 = 1;

/// A phrase, with its place in the file for messages.
pub(super) type Phrase = Spanned<String>;

/// The contents of a wordings file. It displays as TOML.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WordingsFile {
    pub(super) version: u32,
    /// A file takes the place of the shipped one with the same name.
    #[serde(default)]
    pub name: String,
    /// Whose data the wordings were made from.
    #[serde(default)]
    pub credit: String,
    #[serde(default)]
    pub licence: String,
    /// The only shape of record that the file applies to.
    pub(super) shape: Option<Shape>,
    /// Names that are additions wherever the record lacks them, even in a text without capitals.
    #[serde(default)]
    pub(super) names: Vec<String>,
    /// Lists of words, for which a phrase can write `@list`.
    #[serde(default)]
    pub(super) words: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    pub(super) properties: BTreeMap<String, PropertyEntry>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct PropertyEntry {
    pub also_called: Vec<String>,
    /// Words that show that the property is meant.
    pub cues: Vec<String>,
    /// Whether it is an error to say a listed value that the record lacks.
    pub closed: bool,
    /// Whether a value's own words, such as "high", count only near a cue.
    pub needs_cue: bool,
    /// Whether texts leave the property to be understood, so that its absence is no error.
    pub implied: bool,
    /// Values that a text may say when the record lacks the property.
    pub assumed: Vec<String>,
    /// For a value, the other values whose phrases say it too.
    pub also: BTreeMap<String, Vec<Phrase>>,
    pub values: BTreeMap<String, Vec<Phrase>>,
}

fn quoted(text: &str) -> Value {
    Value::from(text)
}

/// A key is always a basic string, which JSON's escapes also make.
fn key(text: &str) -> String {
    serde_json::Value::from(text)
        .to_string()
        .replace('\u{7f}', "\\u007f")
}

fn write_list<'a>(
    out: &mut fmt::Formatter<'_>,
    key: &str,
    items: impl Iterator<Item = &'a String>,
) -> fmt::Result {
    let items: Vec<_> = items.map(|item| quoted(item).to_string()).collect();
    match items.iter().map(String::len).sum::<usize>() < 80 {
        true => writeln!(out, "{key} = [{}]", items.join(", ")),
        false => writeln!(out, "{key} = [\n  {},\n]", items.join(",\n  ")),
    }
}

impl Display for WordingsFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            "# Wordings for `utter check --wordings`. Edit them freely; docs/check.md explains the keys."
        )?;
        writeln!(out, "version = {}", self.version)?;
        for (key, text) in [
            ("name", &self.name),
            ("credit", &self.credit),
            ("licence", &self.licence),
        ] {
            if !text.is_empty() {
                writeln!(out, "{key} = {}", quoted(text))?;
            }
        }
        if let Some(shape) = self.shape {
            writeln!(
                out,
                "shape = {}",
                Value::try_from(shape).map_err(|_| fmt::Error)?
            )?;
        }
        write_list(out, "names", self.names.iter())?;
        for (name, words) in &self.words {
            write_list(out, &format!("words.{}", key(name)), words.iter())?;
        }
        for (name, property) in &self.properties {
            write!(out, "\n[properties.{}]\n{property}", key(name))?;
        }
        Ok(())
    }
}

impl Display for PropertyEntry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (key, is_set) in [
            ("closed", self.closed),
            ("needs_cue", self.needs_cue),
            ("implied", self.implied),
        ] {
            if is_set {
                writeln!(out, "{key} = true")?;
            }
        }
        for (key, list) in [
            ("also_called", &self.also_called),
            ("assumed", &self.assumed),
        ] {
            if !list.is_empty() {
                write_list(out, key, list.iter())?;
            }
        }
        for (table, entries) in [("also", &self.also), ("values", &self.values)] {
            for (value, phrases) in entries {
                write_list(
                    out,
                    &format!("{table}.{}", key(value)),
                    phrases.iter().map(Spanned::get_ref),
                )?;
            }
        }
        write_list(out, "cues", self.cues.iter())
    }
}
