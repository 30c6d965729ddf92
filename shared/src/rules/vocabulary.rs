//! What is known of single words, from `data/words.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::english::{Sections, VerbForm, known_verb, singular};

/// A list in `data/words.txt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Adjective,
    Grade,
    Colour,
    Nationality,
    Country,
    Common,
    Person,
    Animal,
    Place,
    Organisation,
    Work,
    Food,
    Thing,
    Event,
    Matter,
    /// A verb that is rarely also a plural noun: `contains`, but not `reviews`.
    Predicate,
    /// A participle that describes the present: `located`.
    Lasting,
    /// A past tense that needs no `was`: `retired`.
    Active,
    Identifier,
    Substance,
    /// A word that moves before its noun: `temp max`.
    Extreme,
    /// The last word of a name that takes `the`, or the first before `of`.
    Definite,
    DefiniteBeforeOf,
    DefiniteName,
    Venue,
    Street,
    Approximator,
    Yes,
    No,
    Nothing,
    Indifferent,
    Male,
    Female,
    Position,
    Game,
    Question,
    GivenName,
    /// An answer between yes and no: `maybe`.
    Doubt,
    /// `sometimes`, `mostly`
    Extent,
    /// A yes on some terms: `on request`.
    Condition,
    /// A job that one person has, and a word that makes one before `of`.
    SolePost,
    Leader,
    Wrapper,
}

const HEADINGS: [(&str, Class); 43] = [
    ("adjectives", Class::Adjective),
    ("grades", Class::Grade),
    ("colours", Class::Colour),
    ("nationalities", Class::Nationality),
    ("countries", Class::Country),
    ("common nouns", Class::Common),
    ("people", Class::Person),
    ("animals", Class::Animal),
    ("places", Class::Place),
    ("organisations", Class::Organisation),
    ("works", Class::Work),
    ("foods", Class::Food),
    ("things", Class::Thing),
    ("occasions", Class::Event),
    ("matters", Class::Matter),
    ("predicates", Class::Predicate),
    ("lasting", Class::Lasting),
    ("active", Class::Active),
    ("identifiers", Class::Identifier),
    ("substances", Class::Substance),
    ("extremes", Class::Extreme),
    ("the, by the last word", Class::Definite),
    ("the, by the word before of", Class::DefiniteBeforeOf),
    ("the, by the whole name", Class::DefiniteName),
    ("venues", Class::Venue),
    ("streets", Class::Street),
    ("approximators", Class::Approximator),
    ("yes", Class::Yes),
    ("no", Class::No),
    ("nothing", Class::Nothing),
    ("indifferent", Class::Indifferent),
    ("male", Class::Male),
    ("female", Class::Female),
    ("positions", Class::Position),
    ("games", Class::Game),
    ("questions", Class::Question),
    ("given names", Class::GivenName),
    ("doubts", Class::Doubt),
    ("extents", Class::Extent),
    ("conditions", Class::Condition),
    ("sole posts", Class::SolePost),
    ("wrappers", Class::Wrapper),
    ("leaders", Class::Leader),
];

pub const WORDS: Sections = Sections(include_str!("data/words.txt"));

static CLASSES: LazyLock<FxHashMap<&'static str, Classes>> = LazyLock::new(|| {
    let mut classes = FxHashMap::<_, Classes>::default();
    for (heading, class) in HEADINGS {
        for word in WORDS.entries(heading) {
            classes.entry(word).or_default().0 |= 1 << class as u32;
        }
    }
    classes
});

/// The lists that a word is in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Classes(u64);

impl Classes {
    /// Looks a word or a short phrase up, in any letter case.
    pub fn of(words: &str) -> Self {
        let mut buffer = [0; 40];
        let Some(lower) = buffer.get_mut(..words.len()) else {
            return Self::default();
        };
        lower.copy_from_slice(words.as_bytes());
        lower.make_ascii_lowercase();
        str::from_utf8(lower)
            .ok()
            .and_then(|lower| CLASSES.get(lower))
            .copied()
            .unwrap_or_default()
    }

    pub fn has(self, class: Class) -> bool {
        self.0 & 1 << class as u32 != 0
    }

    pub fn has_any(self, classes: &[Class]) -> bool {
        classes.iter().any(|&class| self.has(class))
    }
}

/// A word as its list spells it.
pub fn listed(word: &str) -> Option<&'static str> {
    let found = CLASSES.get_key_value(word.to_ascii_lowercase().as_str());
    found.map(|(&word, _)| word)
}

pub fn is(word: &str, class: Class) -> bool {
    Classes::of(word).has(class)
}

pub fn last_word(words: &str) -> &str {
    words.rsplit(' ').next().unwrap_or_default()
}

pub fn first_word(words: &str) -> &str {
    words.split(' ').next().unwrap_or_default()
}

const NOUNS: [Class; 11] = [
    Class::Event,
    Class::Matter,
    Class::Common,
    Class::Person,
    Class::Animal,
    Class::Place,
    Class::Organisation,
    Class::Work,
    Class::Food,
    Class::Thing,
    Class::Substance,
];

/// The surname in a name such as `Ann B. Lee`, which a common given name shows to be a person's.
pub fn surname(name: &str) -> Option<&str> {
    let last = last_word(name);
    let is_name_word =
        |word: &str| word.starts_with(char::is_uppercase) && !word.contains([',', '\'', ':']);
    let is_personal = is(first_word(name), Class::GivenName)
        && name.split(' ').count() <= 3
        && name.split(' ').all(is_name_word);
    let is_surname = last.len() < name.len()
        && last.ends_with(char::is_lowercase)
        && !Classes::of(last).has_any(&[
            Class::Place,
            Class::Organisation,
            Class::Venue,
            Class::Definite,
            Class::Street,
        ]);
    (is_personal && is_surname).then_some(last)
}

/// Whether a lower-case word is a past participle.
pub fn is_participle(word: &str) -> bool {
    match known_verb(word) {
        Some((_, form)) => form == VerbForm::PastParticiple || word == "born",
        None => word.len() > 4 && word.ends_with("ed") && !word.ends_with("eed"),
    }
}

/// Whether a word, which may be hyphenated, is an adjective by the lists or by its ending.
pub fn is_adjective(word: &str) -> bool {
    const ENDINGS: [&str; 8] = ["able", "ible", "ful", "less", "ous", "proof", "ive", "ical"];
    let classes = Classes::of(word);
    if classes.has_any(&[
        Class::Adjective,
        Class::Grade,
        Class::Colour,
        Class::Nationality,
    ]) {
        return true;
    }
    match word.rsplit_once('-') {
        _ if classes.has_any(&NOUNS) => false,
        Some((_, last)) => is_adjective(last) || is_participle(last),
        None => ENDINGS
            .iter()
            .any(|ending| word.len() > ending.len() + 1 && word.ends_with(ending)),
    }
}

/// A bolder test, for a word that is known to be an adjective or a noun: `volcanic`, `residential`.
pub fn is_likely_adjective(word: &str) -> bool {
    let has_ending = ["ic", "al", "ular", "ish"]
        .iter()
        .any(|ending| word.len() > 5 && word.ends_with(ending));
    is_adjective(word) || has_ending && !Classes::of(word).has_any(&NOUNS)
}

/// Whether a lower-case word is an ordinary one, which a capital does not make a name.
pub fn is_common(word: &str) -> bool {
    const ENDINGS: [&str; 12] = [
        "ist", "ing", "tion", "sion", "ment", "ology", "ics", "ness", "ship", "ware", "wear",
        "graphy",
    ];
    let is_listed = |word: &str| Classes::of(word).has_any(&NOUNS);
    !Classes::of(word).has_any(&[Class::Nationality, Class::Country])
        && (is_listed(word)
            || is_adjective(word)
            || matches!(
                word,
                "and" | "or" | "of" | "in" | "at" | "on" | "out" | "for" | "not" | "&"
            )
            || ENDINGS
                .iter()
                .any(|ending| word.len() > ending.len() + 3 && word.ends_with(ending))
            || is_listed(&singular(word))
            || known_verb(word).is_some())
}
