//! JSON values that keep numbers as they were typed, and keys in their order.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::record::error::{ReadError, Result};
use crate::record::limits::check_depth;

pub(super) type Fields<'a> = Vec<(Cow<'a, str>, Json<'a>)>;

#[derive(Clone, Debug)]
pub(super) enum Json<'a> {
    Null,
    /// A string, or the very characters of a number or a truth value: `4.50` keeps its zero.
    Text(Cow<'a, str>),
    List(Vec<Json<'a>>),
    Object(Fields<'a>),
}

impl<'a> Json<'a> {
    pub fn parse(raw: &'a RawValue) -> Result<Self> {
        Self::parse_at(raw, 1)
    }

    fn parse_at(raw: &'a RawValue, depth: usize) -> Result<Self> {
        check_depth(depth)?;
        let inner = |raw| Self::parse_at(raw, depth + 1);
        Ok(match raw.get().as_bytes().first() {
            Some(b'{') => {
                let fields = raw_fields(raw)?.into_iter();
                let fields = fields.map(|(key, value)| Ok((key, inner(value)?)));
                Self::Object(fields.collect::<Result<_>>()?)
            }
            Some(b'[') => Self::List(
                raw_items(raw)?
                    .into_iter()
                    .map(inner)
                    .collect::<Result<_>>()?,
            ),
            Some(b'"') => Self::Text(from_raw::<Text>(raw)?.0),
            Some(b'n') => Self::Null,
            _ => Self::Text(Cow::Borrowed(raw.get())),
        })
    }

    /// An object's value under `key`; `Null` where there is none.
    pub fn get(&self, key: &str) -> &Self {
        let found = self.fields().iter().find(|(name, _)| name == key);
        found.map_or(&Json::Null, |(_, value)| value)
    }

    pub fn has(&self, key: &str) -> bool {
        self.fields().iter().any(|(name, _)| name == key)
    }

    pub fn fields(&self) -> &[(Cow<'a, str>, Self)] {
        match self {
            Self::Object(fields) => fields,
            _ => &[],
        }
    }

    /// A list's items. Any other value is a list of itself, and `null` an empty one.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            Self::Null => &[],
            other => std::slice::from_ref(other),
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.items().iter().filter_map(Self::text)
    }
}

/// An object's fields, with their values not yet parsed.
pub(super) fn raw_fields(raw: &RawValue) -> Result<Vec<(Cow<'_, str>, &RawValue)>> {
    Ok(from_raw::<RawFields>(raw)?.0)
}

/// A list's items, not yet parsed.
pub(super) fn raw_items(raw: &RawValue) -> Result<Vec<&RawValue>> {
    from_raw(raw)
}

fn from_raw<'a, T: Deserialize<'a>>(raw: &'a RawValue) -> Result<T> {
    serde_json::from_str(raw.get()).map_err(|error| not_json(&error))
}

/// The error without serde's own position, which counts from wherever parsing began.
pub(super) fn not_json(error: &serde_json::Error) -> ReadError {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    let mend = if error.is_eof() {
        "a bracket or a quote is never closed, or the file is cut short"
    } else {
        "JSON wants double quotes, and allows no comments, trailing commas or NaN"
    };
    ReadError::new(format!("this is not valid JSON ({cause}); {mend}"))
}

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

struct RawFields<'a>(Vec<(Cow<'a, str>, &'a RawValue)>);

impl<'de> Deserialize<'de> for RawFields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(RawFields(Vec::new()))
    }
}

impl<'de> Visitor<'de> for RawFields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((Text(key), value)) = map.next_entry()? {
            self.0.push((key, value));
        }
        Ok(self)
    }
}
