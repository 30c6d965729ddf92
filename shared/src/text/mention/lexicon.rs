//! What is known of single English words, read from the data files beside this one.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// A section of `lexicon.txt` that only lists words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Function,
    Linker,
    Article,
    Definite,
    Preposition,
    Light,
    Distinction,
    Title,
    Negator,
    Intensifier,
    Conjunction,
    Approximator,
    Below,
    Yes,
    No,
    Blank,
    Availability,
    Square,
    Place,
    /// The first word of a synonym that has several.
    Opener,
}

const SECTIONS: [(&str, Class); 18] = [
    ("function", Class::Function),
    ("linker", Class::Linker),
    ("article", Class::Article),
    ("definite", Class::Definite),
    ("preposition", Class::Preposition),
    ("light", Class::Light),
    ("distinction", Class::Distinction),
    ("title", Class::Title),
    ("negator", Class::Negator),
    ("intensifier", Class::Intensifier),
    ("conjunction", Class::Conjunction),
    ("approximator", Class::Approximator),
    ("below", Class::Below),
    ("yes", Class::Yes),
    ("no", Class::No),
    ("blank", Class::Blank),
    ("availability", Class::Availability),
    ("square", Class::Square),
];

/// A multiple of a base unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct UnitSize {
    pub base: &'static str,
    pub size: f64,
}

#[derive(Debug, Default)]
pub(super) struct Entry {
    classes: u32,
    pub cardinal: Option<f64>,
    pub ordinal: Option<f64>,
    pub scale: Option<f64>,
    pub money_scale: Option<f64>,
    pub month: Option<f64>,
    /// Several, because a pound is both a weight and money.
    pub units: Vec<UnitSize>,
    /// The first word on this word's line of `synonyms.txt`.
    pub synonym: Option<&'static str>,
    adjective: Option<&'static str>,
}

impl Entry {
    pub fn is(&self, class: Class) -> bool {
        self.classes & (1 << class as u32) != 0
    }

    fn add(&mut self, class: Class) {
        self.classes |= 1 << class as u32;
    }
}

type Lexicon = FxHashMap<&'static str, Entry>;

static UNKNOWN: LazyLock<Entry> = LazyLock::new(Entry::default);

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut lexicon = Lexicon::with_capacity_and_hasher(1024, Default::default());
    for (section, line) in lines(include_str!("lexicon.txt")) {
        add_words(&mut lexicon, section, line);
    }
    for (section, line) in lines(include_str!("synonyms.txt")) {
        add_synonyms(&mut lexicon, section, line);
    }
    lexicon
});

/// The entry of a folded word or, for a unit or a synonym, of its singular.
pub(super) fn look_up(word: &str) -> &'static Entry {
    let singular = || {
        let entry = LEXICON.get(word.strip_suffix('s').filter(|rest| rest.len() > 2)?)?;
        (entry.synonym.is_some() || !entry.units.is_empty() || entry.is(Class::Light))
            .then_some(entry)
    };
    LEXICON.get(word).or_else(singular).unwrap_or(&UNKNOWN)
}

pub(crate) fn is_word_of(class: Class, word: &str) -> bool {
    look_up(word).is(class)
}

/// The adjective of a place, in lower case: "dutch" for "Kingdom of the Netherlands".
pub(crate) fn place_adjective(place: &str) -> Option<&'static str> {
    let place = place.to_lowercase();
    let entry = LEXICON.get(place.as_str()).filter(|e| e.is(Class::Place))?;
    entry.adjective.filter(|&adjective| adjective != place)
}

/// Each line of a data file, with the name of its section.
fn lines(source: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut section = "";
    source.lines().filter_map(move |line| {
        if let Some(heading) = line.strip_prefix('[') {
            section = heading.trim_end_matches(']');
            return None;
        }
        (!line.is_empty() && !line.starts_with('#')).then_some((section, line))
    })
}

fn add_words(lexicon: &mut Lexicon, section: &str, line: &'static str) {
    let mut words = line.split(' ');
    if let Some(&(_, class)) = SECTIONS.iter().find(|(name, _)| *name == section) {
        words.for_each(|word| lexicon.entry(word).or_default().add(class));
        return;
    }
    let number = words.next().and_then(|number| number.parse().ok());
    let base = (section == "unit").then(|| words.next()).flatten();
    for word in words {
        let entry = lexicon.entry(word).or_default();
        match section {
            "cardinal" => entry.cardinal = number,
            "ordinal" => entry.ordinal = number,
            "scale" => entry.scale = number,
            "money scale" => entry.money_scale = number,
            "month" => entry.month = number,
            _ => entry
                .units
                .extend(base.zip(number).map(|(base, size)| UnitSize { base, size })),
        }
    }
}

fn add_synonyms(lexicon: &mut Lexicon, section: &str, line: &'static str) {
    let first = line.split(", ").next();
    for synonym in line.split(", ") {
        let entry = lexicon.entry(synonym).or_default();
        entry.synonym = first;
        if section == "place" {
            entry.add(Class::Place);
            entry.adjective = line.split(", ").nth(1);
        }
        if let Some((opener, _)) = synonym.split_once(' ') {
            lexicon.entry(opener).or_default().add(Class::Opener);
        }
    }
}
