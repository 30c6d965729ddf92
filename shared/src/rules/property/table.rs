//! The common column names of `data/properties.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::english::{Sections, singular};
use crate::rules::kind::Kind;

/// Where in a text a property is said. Within a stage, facts keep the record's order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Identity,
    Origin,
    #[default]
    Body,
    Flags,
    End,
    Reference,
    Remarks,
}

const STAGES: [(&str, Stage); 6] = [
    ("identity", Stage::Identity),
    ("origin", Stage::Origin),
    ("body", Stage::Body),
    ("end", Stage::End),
    ("reference", Stage::Reference),
    ("remarks", Stage::Remarks),
];

/// A use that the planner has for a property, beyond saying it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    Gender,
    Pronouns,
    /// A given name or a surname.
    NamePart,
    /// It names a page of an encyclopaedia.
    PageTitle,
    /// Only biographies have it.
    Biography,
    /// The subject has died or ceased to exist.
    Ended,
    Alive,
    Status,
    Currency,
    Money,
    /// It stands before the name of a model: `Toyota Yaris`.
    Brand,
    /// It stands after the name of a home team: `Ely v Soham`.
    Opponent,
    /// A match that has it is over.
    Result,
    /// It holds only for its row's date, as the weather does.
    Reading,
    /// The date of a row.
    Dated,
    /// Its value takes `at`, whatever it is called.
    Venue,
}

#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub frames: &'static str,
    pub stage: Stage,
    /// The row's place in the file, from 1, which orders the parts of an address or of an event.
    pub order: usize,
    /// What the subject is likely to be, and how strongly this property says so.
    pub subject: Option<(Kind, u8)>,
    pub value: Option<Kind>,
    pub sense: Option<Sense>,
}

impl Entry {
    /// Whether the table does not know the property.
    pub fn is_by_default(&self) -> bool {
        self.order == 0
    }

    /// Takes in a mark such as `@person`. Anything else is a name.
    fn mark(&mut self, mark: &str) -> bool {
        match mark.split_at_checked(1) {
            Some(("@", kind)) => {
                let weight = if kind.ends_with('?') { 1 } else { 4 };
                let before = self.subject.map_or(0, |(_, weight)| weight);
                self.subject =
                    Kind::parse(kind.trim_end_matches('?')).map(|kind| (kind, before + weight));
            }
            Some((">", kind)) => self.value = Kind::parse(kind),
            Some(("+", sense)) => {
                self.sense = match sense {
                    "gender" => Some(Sense::Gender),
                    "name" => Some(Sense::NamePart),
                    "page" => Some(Sense::PageTitle),
                    "biography" => Some(Sense::Biography),
                    "ended" => Some(Sense::Ended),
                    "alive" => Some(Sense::Alive),
                    "status" => Some(Sense::Status),
                    "currency" => Some(Sense::Currency),
                    "money" => Some(Sense::Money),
                    "pronouns" => Some(Sense::Pronouns),
                    "brand" => Some(Sense::Brand),
                    "opponent" => Some(Sense::Opponent),
                    "result" => Some(Sense::Result),
                    "reading" => Some(Sense::Reading),
                    "dated" => Some(Sense::Dated),
                    "venue" => Some(Sense::Venue),
                    _ => None,
                }
            }
            _ => return false,
        }
        true
    }
}

struct Table {
    entries: Vec<Entry>,
    /// By the name without its spaces, so that `birthplace` is `birth place`.
    names: FxHashMap<String, (&'static str, usize)>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let data = Sections(include_str!("../data/properties.txt"));
    let mut table = Table {
        entries: Vec::new(),
        names: FxHashMap::default(),
    };
    for (heading, stage) in STAGES {
        for (names, frames) in data.rows(heading).filter_map(|row| row.split_once(" =")) {
            let index = table.entries.len();
            let mut entry = Entry {
                frames: frames.trim(),
                stage,
                order: index + 1,
                ..Entry::default()
            };
            for name in names.split(", ").filter(|name| !entry.mark(name)) {
                table
                    .names
                    .entry(name.replace(' ', ""))
                    .or_insert((name, index));
            }
            table.entries.push(entry);
        }
    }
    table
});

/// The entry for lower-case words, and the name as the table spells it.
pub fn exact(words: &str) -> Option<(&'static str, &'static Entry)> {
    let &(name, index) = TABLE.names.get(&words.replace([' ', '-'], ""))?;
    Some((name, &TABLE.entries[index]))
}

/// The entry for these words, for their singular, or for any words that end as they do.
pub fn find(words: &str) -> Option<&'static Entry> {
    let one = singular(words);
    let by_ending = || {
        let endings = one.match_indices(' ').map(|(at, _)| &one[at..]);
        endings
            .rev()
            .take(3)
            .filter_map(|ending| exact(&format!("*{ending}")))
            .last()
    };
    exact(words)
        .or_else(|| exact(&one))
        .or_else(by_ending)
        .map(|(_, entry)| entry)
}

#[cfg(test)]
pub fn entries() -> &'static [Entry] {
    &TABLE.entries
}
