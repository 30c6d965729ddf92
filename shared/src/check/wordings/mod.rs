//! Wordings: what a domain's texts write for its properties and values.

mod file;
mod learn;
mod pattern;

use rustc_hash::FxHashMap;
use serde::Deserialize;

pub use file::WordingsFile;
pub use learn::learn_wordings;

use self::file::{PropertyEntry, VERSION};
use self::pattern::Pattern;
use crate::record::Shape;
use crate::text::mention::{Class, Words};

/// A wordings file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{file}:{line}: {cause}")]
pub struct WordingsError {
    pub file: String,
    pub line: usize,
    pub cause: String,
}

/// A wordings file, ready for a [`Checker`](super::Checker).
#[derive(Debug, Default)]
pub struct Wordings {
    pub(super) name: String,
    pub(super) shape: Option<Shape>,
    pub(super) has_names: bool,
    pub(super) properties: Vec<Property>,
    by_name: FxHashMap<String, usize>,
    patterns: Vec<(Pattern, Meaning)>,
    by_first_root: FxHashMap<u64, Vec<usize>>,
}

/// What a phrase says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Meaning {
    /// Indices of a property and of one of its values.
    Value(usize, usize),
    Name,
}

#[derive(Debug)]
pub(super) struct Property {
    pub name: String,
    /// Stems.
    pub cues: Vec<String>,
    pub closed: bool,
    pub needs_cue: bool,
    pub implied: bool,
    pub values: Vec<Value>,
    by_key: FxHashMap<String, usize>,
}

#[derive(Debug)]
pub(super) struct Value {
    pub name: String,
    pub is_assumed: bool,
    /// Other values whose phrases say this one too.
    pub also: Vec<usize>,
}

/// Equal for names that differ only in case and separators.
pub(crate) fn property_key(property: &str) -> String {
    let mut key = property.to_lowercase();
    key.retain(char::is_alphanumeric);
    key
}

/// What a value such as `yes`, `N` or `false` answers.
pub(super) fn truth(value: &Words) -> Option<bool> {
    match &**value {
        [word] if word.is(Class::Yes) => Some(true),
        [word] if word.is(Class::No) => Some(false),
        _ => None,
    }
}

/// Equal for values that differ only in case, accents and marks, or in their word for yes or no.
pub(crate) fn value_key(value: &Words) -> String {
    match truth(value) {
        Some(truth) => truth.to_string(),
        None if value.is_empty() => value.text.to_owned(),
        None => value
            .iter()
            .map(|word| word.key.as_str())
            .collect::<Vec<_>>()
            .join(" "),
    }
}

impl Property {
    pub fn value(&self, value: &Words) -> Option<usize> {
        self.by_key.get(&value_key(value)).copied()
    }

    /// The value `yes` or `no`.
    pub fn answer(&self, truth: bool) -> Option<usize> {
        self.by_key.get(&truth.to_string()).copied()
    }
}

/// A cause, and the byte of the file where it lies.
type Fault = (usize, String);

impl Wordings {
    /// `file` names the source in errors.
    pub fn parse(file: &str, source: &str) -> Result<Self, WordingsError> {
        read(source)
            .and_then(Self::compile)
            .map_err(|(byte, cause)| WordingsError {
                file: file.to_owned(),
                line: 1 + source
                    .bytes()
                    .take(byte)
                    .filter(|&byte| byte == b'\n')
                    .count(),
                cause,
            })
    }

    fn compile(file: WordingsFile) -> Result<Self, Fault> {
        let mut wordings = Self {
            name: file.name.clone(),
            shape: file.shape,
            has_names: !file.names.is_empty(),
            ..Self::default()
        };
        for (name, entry) in &file.properties {
            let index = wordings.properties.len();
            for name in entry.also_called.iter().chain([name]) {
                wordings.by_name.insert(property_key(name), index);
            }
            let property = compile_property(name, entry)?;
            for (name, phrases) in &entry.values {
                // Values that differ only in case or marks are one, with the phrases of both.
                let meaning = Meaning::Value(index, property.by_key[&value_key(&Words::new(name))]);
                if phrases.is_empty() && truth(&Words::new(name)).is_none() {
                    wordings.add(Pattern::literal(name), meaning);
                }
                for phrase in phrases {
                    let pattern = Pattern::parse(phrase.get_ref(), &file.words);
                    wordings.add(
                        pattern.map_err(|cause| (phrase.span().start, cause))?,
                        meaning,
                    );
                }
            }
            wordings.properties.push(property);
        }
        for name in &file.names {
            wordings.add(Pattern::literal(name), Meaning::Name);
        }
        Ok(wordings)
    }

    fn add(&mut self, pattern: Pattern, meaning: Meaning) {
        for &root in pattern.first_roots() {
            self.by_first_root
                .entry(root)
                .or_default()
                .push(self.patterns.len());
        }
        self.patterns.push((pattern, meaning));
    }

    /// The property with this [`property_key`].
    pub(super) fn property(&self, key: &str) -> Option<usize> {
        self.by_name.get(key).copied()
    }

    /// Every phrase in a text, with the places of its words.
    pub(super) fn find<'a>(
        &'a self,
        text: &'a Words,
    ) -> impl Iterator<Item = (Meaning, Vec<usize>)> {
        text.iter().enumerate().flat_map(move |(start, word)| {
            let patterns = self.by_first_root.get(&word.root).into_iter().flatten();
            patterns.filter_map(move |&index| {
                let (pattern, meaning) = &self.patterns[index];
                Some((*meaning, pattern.match_at(text, start)?))
            })
        })
    }
}

fn read(source: &str) -> Result<WordingsFile, Fault> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let parsed = toml::from_str::<WordingsFile>(source);
    // A newer file may have keys that this release lacks, and then its version is the cause.
    let version = match &parsed {
        Ok(file) => Some(file.version),
        Err(_) => toml::from_str::<Header>(source)
            .ok()
            .map(|header| header.version),
    };
    if let Some(version) = version.filter(|&version| version > VERSION) {
        let cause = format!(
            "the file has format version {version}, and this Utter reads up to {VERSION}; update Utter"
        );
        return Err((source.find("version").unwrap_or(0), cause));
    }
    parsed.map_err(|error| {
        let cause = match error.message() {
            "missing field `version`" => {
                format!("this is not a wordings file, which starts with `version = {VERSION}`")
            }
            cause => cause.to_owned(),
        };
        (error.span().map_or(0, |span| span.start), cause)
    })
}

fn compile_property(name: &str, entry: &PropertyEntry) -> Result<Property, Fault> {
    let keys = entry
        .values
        .keys()
        .map(|value| value_key(&Words::new(value)));
    let by_key: FxHashMap<_, _> = keys.zip(0..).collect();
    let mut values: Vec<_> = entry
        .values
        .keys()
        .map(|name| Value {
            name: name.clone(),
            is_assumed: entry.assumed.contains(name),
            also: Vec::new(),
        })
        .collect();
    for (value, others) in &entry.also {
        for other in others {
            let index = |value: &str| {
                let cause =
                    || format!("`{value}` is not among the values of `{name}`; add it there");
                by_key
                    .get(&value_key(&Words::new(value)))
                    .copied()
                    .ok_or_else(|| (other.span().start, cause()))
            };
            values[index(value)?].also.push(index(other.get_ref())?);
        }
    }
    let stems = |cue: &String| {
        Words::new(cue)
            .iter()
            .map(|word| word.stem().to_owned())
            .collect::<Vec<_>>()
    };
    Ok(Property {
        name: name.to_owned(),
        cues: entry.cues.iter().flat_map(stems).collect(),
        closed: entry.closed,
        needs_cue: entry.needs_cue,
        implied: entry.implied,
        values,
        by_key,
    })
}
