//! The properties that a pack names, however the data spells them.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// A property's number in its pack.
pub(super) type Key = usize;

/// Every pack knows `name`.
pub(super) const NAME: Key = 0;

#[derive(Clone, Debug)]
pub(super) struct Properties {
    keys: FxHashMap<String, Key>,
    /// By key: the pack's first spelling, and where it stands.
    spellings: Vec<(String, Range<usize>)>,
}

impl Default for Properties {
    fn default() -> Self {
        let mut properties = Self {
            keys: FxHashMap::default(),
            spellings: Vec::new(),
        };
        properties.intern("name", 0..0);
        properties
    }
}

impl Properties {
    pub fn intern(&mut self, name: &str, at: Range<usize>) -> Key {
        *self.keys.entry(folded(name)).or_insert_with(|| {
            self.spellings.push((name.to_owned(), at));
            self.spellings.len() - 1
        })
    }

    /// Makes `name` a further name of `key`. False if it already names another property.
    pub fn alias(&mut self, name: &str, key: Key) -> bool {
        *self.keys.entry(folded(name)).or_insert(key) == key
    }

    /// `scratch` saves an allocation for each fact of each record.
    pub fn find(&self, name: &str, scratch: &mut String) -> Option<Key> {
        fold_into(name, scratch);
        self.keys.get(scratch.as_str()).copied()
    }

    /// Says that the properties after the first `known` stand at `at`.
    pub fn move_since(&mut self, known: usize, at: &Range<usize>) {
        for (_, place) in &mut self.spellings[known..] {
            place.clone_from(at);
        }
    }

    pub fn count(&self) -> usize {
        self.spellings.len()
    }

    pub fn spelling(&self, key: Key) -> (&str, Range<usize>) {
        let (name, at) = &self.spellings[key];
        (name, at.clone())
    }
}

/// What `birthPlace`, `birth_place` and `Birth place` have in common.
pub(super) fn folded(name: &str) -> String {
    let mut folded = String::new();
    fold_into(name, &mut folded);
    folded
}

fn fold_into(name: &str, folded: &mut String) {
    folded.clear();
    for letter in name.chars() {
        match letter {
            '_' | '-' => {}
            _ if letter.is_whitespace() => {}
            _ if letter.is_ascii() => folded.push(letter.to_ascii_lowercase()),
            _ => folded.extend(letter.to_lowercase()),
        }
    }
}
