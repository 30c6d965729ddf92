//! The symbols that a model knows, by id.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::preprocess::Symbols;

/// Ends a text, and stands before its first symbol.
pub const END: u32 = 0;
pub const UNKNOWN: u32 = 1;
const RESERVED: [&str; 2] = ["</s>", "<unk>"];

/// Rarer symbols than the most frequent 50,000 are unknown, as in OpenNMT.
const MAX_SIZE: usize = 50_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Vocabulary {
    symbols: Vec<String>,
    ids: FxHashMap<String, u32>,
}

impl Vocabulary {
    /// The most frequent symbol comes first.
    pub fn learn<'a>(symbols: impl IntoIterator<Item = &'a str>) -> Self {
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        for symbol in symbols {
            *counts.entry(symbol).or_default() += 1;
        }
        counts.retain(|symbol, _| !RESERVED.contains(symbol));
        let mut ranked: Vec<_> = counts.into_iter().map(|(s, n)| (Reverse(n), s)).collect();
        ranked.sort_unstable();
        let learned = ranked.into_iter().map(|(_, symbol)| symbol).take(MAX_SIZE);
        Self::of(
            RESERVED
                .into_iter()
                .chain(learned)
                .map(Into::into)
                .collect(),
        )
    }

    fn of(symbols: Vec<String>) -> Self {
        let ids = symbols.iter().cloned().zip(0..).collect();
        Self { symbols, ids }
    }

    pub fn size(&self) -> usize {
        self.symbols.len()
    }

    pub fn ids(&self, symbols: &Symbols) -> Vec<u32> {
        let id = |symbol| self.id(symbol).unwrap_or(UNKNOWN);
        symbols.iter().map(id).collect()
    }

    pub fn id(&self, symbol: &str) -> Option<u32> {
        self.ids.get(symbol).copied()
    }

    pub fn symbol(&self, id: u32) -> &str {
        &self.symbols[id as usize]
    }
}

impl TryFrom<Vec<String>> for Vocabulary {
    type Error = &'static str;

    fn try_from(symbols: Vec<String>) -> Result<Self, Self::Error> {
        if symbols.len() > RESERVED.len() && symbols[..RESERVED.len()] == RESERVED {
            Ok(Self::of(symbols))
        } else {
            Err("a vocabulary must start with </s>, <unk> and a symbol")
        }
    }
}

impl From<Vocabulary> for Vec<String> {
    fn from(vocabulary: Vocabulary) -> Self {
        vocabulary.symbols
    }
}
