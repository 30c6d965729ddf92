//! What a property or a column is, going by its name.

use std::sync::LazyLock;

use serde::Deserialize;

use super::words::property_words;

/// A list from `names.toml`.
#[derive(Deserialize)]
pub(super) struct Words(Vec<String>);

impl Words {
    pub fn has(&self, words: &str) -> bool {
        self.rank(words).is_some()
    }

    pub fn rank(&self, words: &str) -> Option<usize> {
        self.0.iter().position(|known| known == words)
    }

    pub fn has_last_word_of(&self, words: &str) -> bool {
        self.has(last_word(words))
    }

    /// Whether `words` is in the list, with or without a number after it: `ref 2`.
    pub fn has_numbered(&self, words: &str) -> bool {
        self.has(words.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' '))
    }

    /// Whether `words` is in the list, with or without `name` or `title` after it.
    pub fn has_named(&self, words: &str) -> bool {
        let noun = words.strip_suffix(" name");
        self.has(
            noun.or_else(|| words.strip_suffix(" title"))
                .unwrap_or(words),
        )
    }

    pub fn has_start_of(&self, text: &str) -> bool {
        self.0.iter().any(|known| text.starts_with(known))
    }
}

/// `names.toml`, which explains each list.
#[derive(Deserialize)]
pub(super) struct Names {
    pub name: Words,
    pub thing: Words,
    pub place_or_group: Words,
    pub home_side: Words,
    pub away_side: Words,
    pub numbered: Words,
    pub quality: Words,
    pub first_name: Words,
    pub last_name: Words,
    pub identifier: Words,
    pub meaning_representation: Words,
    pub reference: Words,
    pub description: Words,
    pub output: Words,
    list: Words,
    pub no_list: Words,
    pub name_suffix: Words,
    pub date_word: Words,
    pub ticks: Words,
    pub truth: Words,
    pub total: Words,
    pub remark: Words,
    pub missing: Words,
    pub wrapper: Words,
    pub label: Words,
    pub address: Words,
}

pub(super) static NAMES: LazyLock<Names> = LazyLock::new(|| {
    toml::from_str(include_str!("names.toml")).expect("names.toml is built in and tested")
});

fn last_word(words: &str) -> &str {
    words.rsplit(' ').next().unwrap_or(words)
}

impl Names {
    /// Whether `words` is something that a table is often about.
    pub fn is_thing(&self, words: &str) -> bool {
        self.thing.has_named(words) || self.place_or_group.has_named(words)
    }

    /// Whether a cell is likely to be the name of a column.
    pub fn is_heading(&self, cell: &str) -> bool {
        let words = property_words(cell);
        let lists = [&self.name, &self.first_name, &self.meaning_representation];
        words == "id" || self.is_thing(&words) || lists.iter().any(|list| list.has(&words))
    }

    /// Whether a property has several values by its name: `genres`, `languages spoken`.
    pub fn is_plural(&self, property: &str) -> bool {
        let words = property_words(property);
        let plural = |word: &str| {
            self.list.has(word)
                || (word.ends_with('s')
                    && !["ss", "us", "is", "'s"]
                        .iter()
                        .any(|end| word.ends_with(end))
                    && !self.no_list.has(word))
        };
        // The head of `sales region` is its last word; that of `places of work` is its first.
        let modified = words.split_once(' ').filter(|(_, rest)| {
            rest.starts_with("of ") || ["ed", "en", "able"].iter().any(|end| rest.ends_with(end))
        });
        self.list.has(&words)
            || modified.map_or_else(|| plural(last_word(&words)), |(head, _)| plural(head))
    }
}
