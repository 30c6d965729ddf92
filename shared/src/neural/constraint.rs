//! What a search may say next, so that a text has each of its placeholders and no other.

use crate::plan::Move;

use super::vocabulary::END;

/// A set of a vocabulary's symbols.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SymbolSet(Vec<u64>);

impl SymbolSet {
    pub fn insert(&mut self, symbol: u32) {
        let word = symbol as usize / 64;
        self.0.resize(self.0.len().max(word + 1), 0);
        self.0[word] |= 1 << (symbol % 64);
    }

    fn contains(&self, symbol: u32) -> bool {
        let word = self.0.get(symbol as usize / 64);
        word.is_some_and(|word| word >> (symbol % 64) & 1 == 1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Constraint {
    /// The symbols that may come anywhere.
    pub words: SymbolSet,
    pub placeholders: Vec<(u32, Move)>,
    /// The entities that must be named before the end.
    pub complete: u128,
}

impl Constraint {
    /// The entities that are named once `symbol` is said; `None` if it may not be.
    pub fn step(&self, named: u128, symbol: u32) -> Option<u128> {
        if symbol == END {
            return (named == self.complete).then_some(named);
        }
        if self.words.contains(symbol) {
            return Some(named);
        }
        let mut moves = self.placeholders.iter();
        let (_, rule) = moves.find(|(own, rule)| *own == symbol && rule.fits(named))?;
        Some(named | rule.names)
    }

    /// Whether the vocabulary has a placeholder for each entity.
    pub fn can_be_met(&self) -> bool {
        let namable = (self.placeholders.iter()).fold(0, |all, (_, rule)| all | rule.names);
        namable == self.complete
    }
}
