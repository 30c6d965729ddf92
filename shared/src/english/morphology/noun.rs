//! Plurals and possessives of nouns.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Lexicon;
use super::spelling::with_s;
use crate::english::Sections;

struct Nouns {
    plurals: FxHashMap<&'static str, &'static str>,
    singulars: FxHashMap<&'static str, &'static str>,
    /// Irregular nouns that stay so at the end of a compound: `grandchild`.
    compounding: Vec<(&'static str, &'static str)>,
    invariant: FxHashSet<&'static str>,
    uncountable: FxHashSet<&'static str>,
    plural_only: FxHashSet<&'static str>,
    plain_s: FxHashSet<&'static str>,
    singular_in_s: FxHashSet<&'static str>,
    after_head: FxHashSet<&'static str>,
    head_first: FxHashMap<&'static str, &'static str>,
}

static NOUNS: LazyLock<Nouns> = LazyLock::new(|| {
    let data = Sections(include_str!("../data/nouns.txt"));
    let compounding: Vec<_> = data
        .entries("compounding")
        .filter_map(|entry| entry.split_once(' '))
        .collect();
    let mut plurals = data.pairs("irregular");
    plurals.extend(compounding.iter().copied());
    Nouns {
        singulars: plurals.iter().map(|(&one, &many)| (many, one)).collect(),
        plurals,
        compounding,
        invariant: data.set("invariant"),
        uncountable: data.set("uncountable"),
        plural_only: data.set("plural only"),
        plain_s: data.set("plain s"),
        singular_in_s: data.set("singular in s"),
        after_head: data.set("after the head"),
        head_first: data.pairs("head first"),
    }
});

/// Splits a compound round the word that takes the plural: `sister` in `sister-in-law`.
fn split_at_head(noun: &str) -> (&str, &str, &str) {
    let mut end = noun.len();
    let mut boundaries = noun.match_indices([' ', '-']).map(|(at, _)| at).peekable();
    while let Some(at) = boundaries.next() {
        let word_end = boundaries.peek().copied();
        let word = &noun[at + 1..word_end.unwrap_or(noun.len())];
        let is_link = word_end.is_some() && NOUNS.after_head.contains(word);
        // In `stay-at-home parent` the hyphenated words only describe the head.
        let only_describes = noun[at..].starts_with('-') && noun[at..].contains(' ');
        if is_link && !only_describes
            || word.starts_with('(')
            || word_end.is_none() && has_trailing_modifier(&noun[..at], word)
        {
            end = at;
            break;
        }
    }
    let start = noun[..end].rfind([' ', '-']).map_or(0, |at| at + 1);
    (&noun[..start], &noun[start..end], &noun[end..])
}

/// Whether a compound of two words is listed as having its head first, in either number: `runners-up`.
fn has_trailing_modifier(head: &str, modifier: &str) -> bool {
    NOUNS.head_first.get(head.strip_suffix('s').unwrap_or(head)) == Some(&modifier)
}

fn lower(word: &str) -> Cow<'_, str> {
    if word.contains(char::is_uppercase) {
        word.to_lowercase().into()
    } else {
        word.into()
    }
}

/// `changed` with the capitals of `original`, as far as the two agree.
fn with_case_of(original: &str, changed: &str) -> String {
    let shared = original
        .bytes()
        .zip(changed.bytes())
        .take_while(|(old, new)| old.eq_ignore_ascii_case(new))
        .count();
    let shared = original.floor_char_boundary(shared);
    [&original[..shared], &changed[shared..]].concat()
}

fn plural_of_word(word: &str) -> String {
    let nouns = &*NOUNS;
    if !word.ends_with(char::is_lowercase) {
        return [word, "s"].concat();
    }
    let key = &*lower(word);
    if let Some(plural) = nouns.plurals.get(key) {
        return with_case_of(word, plural);
    }
    if nouns.plain_s.contains(key) {
        return [word, "s"].concat();
    }
    let is_invariant = nouns.invariant.contains(key)
        || ["craft", "fish", "deer", "sheep", "ware", "ois", "ics"]
            .iter()
            .any(|end| key.ends_with(end));
    let is_nationality = key != word && key.ends_with("ese");
    if is_invariant || is_nationality || is_plural(key) {
        return word.to_owned();
    }
    if let Some((stem, plural)) = nouns
        .compounding
        .iter()
        .find_map(|(one, many)| Some((word.strip_suffix(one)?, many)))
    {
        return [stem, plural].concat();
    }
    match word.strip_suffix("is") {
        Some(stem) if stem.ends_with(['s', 'x']) => [stem, "es"].concat(),
        _ => with_s(word),
    }
}

impl Lexicon {
    /// See [`plural`](super::plural).
    pub fn plural<'a>(&'a self, noun: &'a str) -> Cow<'a, str> {
        if let Some(plural) = self.nouns.get(noun) {
            return plural.into();
        }
        match split_at_head(noun) {
            (_, "", _) => noun.into(),
            (before, head, after) => match self.nouns.get(head) {
                Some(plural) => [before, plural, after].concat().into(),
                None if head.len() == noun.len() => plural_of_word(head).into(),
                None => [before, &plural_of_word(head), after].concat().into(),
            },
        }
    }
}

/// Whether a noun looks plural: `employees` and `children` do, `status` and `series` do not.
pub fn is_plural(noun: &str) -> bool {
    let nouns = &*NOUNS;
    let head = split_at_head(noun).1;
    let key = &*lower(head);
    if nouns.plural_only.contains(key) || nouns.singulars.contains_key(key) {
        return true;
    }
    if let Some(stem) = head.strip_suffix('s') {
        let is_listed = nouns.singular_in_s.contains(key)
            || nouns.invariant.contains(key)
            || nouns.plurals.contains_key(key);
        let has_singular_ending =
            stem.ends_with(['s', 'u', 'i', '\'']) && !nouns.plain_s.contains(stem);
        return stem.len() > 1 && !is_listed && !has_singular_ending;
    }
    compound_singular(key).is_some()
}

/// The singular of a compound that ends in an irregular plural: `midwives`.
fn compound_singular(word: &str) -> Option<String> {
    let mut endings = NOUNS
        .compounding
        .iter()
        .filter(|_| !NOUNS.plain_s.contains(word));
    endings.find_map(|(one, many)| Some([word.strip_suffix(many)?, one].concat()))
}

/// Whether a noun usually takes neither `a` nor a plural: `parking`, `furniture`.
pub fn is_uncountable(noun: &str) -> bool {
    let key = lower(split_at_head(noun).1);
    NOUNS.uncountable.contains(&*key) || key.ends_with("ware") || key.ends_with("wear")
}

/// The singular of a noun that may be plural: `employees`, `countries of origin`.
pub fn singular(noun: &str) -> Cow<'_, str> {
    let nouns = &*NOUNS;
    let (before, head, after) = split_at_head(noun);
    let key = &*lower(head);
    let one = if let Some(one) = nouns.singulars.get(key) {
        with_case_of(head, one)
    } else if let Some(one) = compound_singular(key) {
        with_case_of(head, &one)
    } else if let Some(stem) = head
        .strip_suffix('s')
        .filter(|_| is_plural(head) && !nouns.plural_only.contains(key))
    {
        let hisses = |stem: &str| {
            ["ss", "sh", "ch", "x", "zz"]
                .iter()
                .any(|end| stem.ends_with(end))
                || nouns.singular_in_s.contains(stem)
        };
        match (stem.strip_suffix("ie"), stem.strip_suffix('e')) {
            _ if nouns.plain_s.contains(stem) => stem.to_owned(),
            (Some(root), _) if root.len() > 1 => [root, "y"].concat(),
            (_, Some(root)) if hisses(root) => root.to_owned(),
            _ => stem.to_owned(),
        }
    } else {
        return noun.into();
    };
    [before, &one, after].concat().into()
}

/// `'s`, or a bare apostrophe after a plural or a name that ends in `s`: `the boss's`, `James'`.
pub fn possessive_ending(owner: &str, plural: bool) -> &'static str {
    let last_word = owner.rsplit(' ').next().unwrap_or_default();
    let is_bare = owner.ends_with('s')
        && (plural || last_word.starts_with(char::is_uppercase) || is_plural(last_word));
    if is_bare { "'" } else { "'s" }
}
