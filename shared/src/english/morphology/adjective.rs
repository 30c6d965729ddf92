//! Comparatives and superlatives.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Lexicon;
use super::spelling::{before_consonant_y, ends_short, syllables, with_e_ending};
use crate::english::{Degree, Sections};

struct Adjectives {
    irregular: FxHashMap<&'static str, &'static str>,
    with_ending: FxHashSet<&'static str>,
    with_more: FxHashSet<&'static str>,
}

static ADJECTIVES: LazyLock<Adjectives> = LazyLock::new(|| {
    let data = Sections(include_str!("../data/adjectives.txt"));
    Adjectives {
        irregular: data.pairs("irregular"),
        with_ending: data.set("with an ending"),
        with_more: data.set("with more"),
    }
});

fn takes_ending(adjective: &str) -> bool {
    if ADJECTIVES.with_ending.contains(adjective) {
        return true;
    }
    let is_plain_word = adjective.bytes().all(|letter| letter.is_ascii_lowercase());
    if !is_plain_word || ADJECTIVES.with_more.contains(adjective) {
        return false;
    }
    let root = adjective
        .strip_prefix("un")
        .filter(|root| root.ends_with('y'))
        .unwrap_or(adjective);
    match syllables(root) {
        1 => !root.ends_with("ed") && !root.ends_with("ing"),
        2 => before_consonant_y(root).is_some(),
        _ => false,
    }
}

impl Lexicon {
    /// See [`graded`](super::graded).
    pub fn graded<'a>(&'a self, adjective: &'a str, degree: Degree) -> Cow<'a, str> {
        let index = usize::from(degree == Degree::Superlative);
        let irregular = |word| {
            ADJECTIVES
                .irregular
                .get(word)
                .and_then(|forms| forms.split(' ').nth(index))
        };
        if let Some(forms) = self.adjectives.get(adjective) {
            return forms[index].as_str().into();
        }
        if let Some(form) = irregular(adjective) {
            return form.into();
        }
        if let Some((first @ ("well" | "good"), rest)) = adjective.split_once('-') {
            return [irregular(first).unwrap_or(first), "-", rest]
                .concat()
                .into();
        }
        if takes_ending(adjective) {
            let doubles = ends_short(adjective) && syllables(adjective) == 1;
            with_e_ending(adjective, ["er", "est"][index], doubles).into()
        } else {
            [["more ", "most "][index], adjective].concat().into()
        }
    }
}
