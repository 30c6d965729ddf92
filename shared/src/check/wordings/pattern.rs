//! The small language of phrases: `price|prices ... low`, `by the? river`, `@family friendly`.

use std::collections::BTreeMap;

use crate::text::mention::{Class, Gap, Words};

/// The most words that `...` stands for.
const LONGEST_GAP: usize = 3;
/// The most `?` and `...` in one phrase, each of which multiplies the ways to match it.
const MOST_CHOICES: usize = 6;

#[derive(Clone, Debug)]
enum Item {
    Word { roots: Vec<u64>, is_optional: bool },
    Gap,
}

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    items: Vec<Item>,
    /// A name may have commas and full stops in it.
    is_name: bool,
}

fn plain(text: &str) -> Vec<Item> {
    let item = |root| Item::Word {
        roots: vec![root],
        is_optional: false,
    };
    Words::new(text)
        .iter()
        .map(|word| item(word.root))
        .collect()
}

impl Pattern {
    /// The very words of `text`, in which no character is special.
    pub fn literal(text: &str) -> Self {
        Self {
            items: plain(text),
            is_name: true,
        }
    }

    /// An error is the cause and its mend.
    pub fn parse(phrase: &str, lists: &BTreeMap<String, Vec<String>>) -> Result<Self, String> {
        let is_special = |piece: &str| piece == "..." || piece.contains(['|', '@', '?']);
        let pieces: Vec<_> = phrase.split_whitespace().collect();
        let mut items = Vec::new();
        // Plain words are read together, since "twenty five" is one word to the matcher.
        for group in pieces.chunk_by(|a, b| !is_special(a) && !is_special(b)) {
            match group {
                ["..."] => items.push(Item::Gap),
                [piece] if is_special(piece) => items.push(choice(piece, lists)?),
                _ => items.extend(plain(&group.join(" "))),
            }
        }
        let is_fixed = |item: &Item| {
            matches!(
                item,
                Item::Word {
                    is_optional: false,
                    ..
                }
            )
        };
        if !items.first().is_some_and(is_fixed) || matches!(items.last(), Some(Item::Gap)) {
            return Err(
                "a phrase must start with a word that has no `?`, and cannot end with `...`".into(),
            );
        }
        if items.iter().filter(|item| !is_fixed(item)).count() > MOST_CHOICES {
            return Err(format!(
                "a phrase can have at most {MOST_CHOICES} of `?` and `...`; split it into several"
            ));
        }
        Ok(Self {
            items,
            is_name: false,
        })
    }

    /// The roots of the words that a match can start with.
    pub fn first_roots(&self) -> &[u64] {
        match self.items.first() {
            Some(Item::Word { roots, .. }) => roots,
            _ => &[],
        }
    }

    /// The places of the words that match from `start` on, without those in gaps.
    pub fn match_at(&self, text: &Words, start: usize) -> Option<Vec<usize>> {
        let mut places = Vec::new();
        self.extend(&self.items, text, start, &mut places)
            .then_some(places)
    }

    fn extend(
        &self,
        mut items: &[Item],
        text: &Words,
        mut at: usize,
        places: &mut Vec<usize>,
    ) -> bool {
        let is_joined = |at: usize| {
            at < text.len()
                && (self.is_name || text[at].gap <= Gap::Space || text.before(at).trim() == ":")
        };
        let before = places.len();
        let matched = loop {
            let Some((item, rest)) = items.split_first() else {
                break true;
            };
            items = rest;
            let Item::Word { roots, is_optional } = item else {
                let can_skip = |&at: &usize| is_joined(at) && !text[at].is(Class::Conjunction);
                let longest = (at..at + LONGEST_GAP).take_while(can_skip).count();
                break (at..=at + longest).any(|next| self.extend(rest, text, next, places));
            };
            let fits = (places.is_empty() || is_joined(at)) && roots.contains(&text[at].root);
            if fits {
                places.push(at);
                if !is_optional {
                    at += 1;
                    continue;
                }
                if self.extend(rest, text, at + 1, places) {
                    break true;
                }
                places.pop();
            } else if !is_optional {
                break false;
            }
        };
        if !matched {
            places.truncate(before);
        }
        matched
    }
}

fn choice(piece: &str, lists: &BTreeMap<String, Vec<String>>) -> Result<Item, String> {
    let root = |word: &str| match &*Words::new(word) {
        [word] => Ok(word.root),
        _ => Err(format!(
            "`{word}` in `{piece}` is not one word; give it a phrase of its own"
        )),
    };
    let mut roots = Vec::new();
    for alternative in piece.trim_end_matches('?').split('|') {
        let Some(name) = alternative.strip_prefix('@') else {
            roots.push(root(alternative)?);
            continue;
        };
        let list = lists
            .get(name)
            .ok_or_else(|| format!("there is no list `{name}`; add it under [words]"))?;
        for word in list {
            roots.push(root(word)?);
        }
    }
    roots.sort_unstable();
    roots.dedup();
    Ok(Item::Word {
        roots,
        is_optional: piece.ends_with('?'),
    })
}
