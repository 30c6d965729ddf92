//! How each value is written where its placeholder stands.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::align::{Aligned, Form};
use super::count;
use super::graph::Graph;
use super::planner::Share;
use crate::english::{Date, Gender, is_numeral, is_plural, plural, possessive_ending};
use crate::record::{Fact, Shape, plain_value};
use crate::rules::{self, needs_the, without_disambiguation, word_value};
use crate::text::mention::{Class, is_word_of, place_adjective};

/// A value's last word is shown to the model if this many records have it.
const LEAST_HEAD_RECORDS: u32 = 8;

/// How a corpus writes dates that its records give in figures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Dates {
    #[default]
    AsGiven,
    DayFirst,
    MonthFirst,
}

/// What a corpus does with values, where that is not to write them as given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Surfaces {
    plain: BTreeMap<String, String>,
    other: BTreeMap<String, String>,
    takes_the: BTreeMap<String, bool>,
    heads: BTreeSet<String>,
    dates: Dates,
    /// Whether `Ida Berg (sailor)` is written without its label.
    drops_labels: bool,
}

fn figures_date(value: &str) -> Option<Date> {
    Date::parse(value).filter(|_| !value.contains(' ') || value.contains(':'))
}

fn has_label(plain: &str) -> bool {
    let label = &plain[without_disambiguation(plain).len()..];
    label
        .trim_start_matches([' ', '('])
        .starts_with(char::is_lowercase)
        && plain.starts_with(char::is_uppercase)
}

fn head(plain: &str) -> Option<String> {
    let name = plain.trim_end_matches(')');
    let last = name.rsplit([' ', '(']).next()?;
    (!last.is_empty() && last.chars().all(|c| c.is_alphabetic() || c == '.'))
        .then(|| last.to_lowercase())
}

impl Surfaces {
    fn as_given<'a>(&self, value: &'a str, shape: Shape) -> Cow<'a, str> {
        let plain = plain_value(value.trim(), shape);
        match (
            figures_date(&plain).map(|date| date.to_string()),
            self.dates,
        ) {
            (Some(date), Dates::DayFirst) => date.into(),
            (Some(date), Dates::MonthFirst) => match date.split(' ').collect::<Vec<_>>()[..] {
                [day, month, year] => format!("{month} {day}, {year}").into(),
                _ => date.into(),
            },
            (None, _) if self.drops_labels && has_label(&plain) => {
                without_disambiguation(&plain).to_owned().into()
            }
            // `143 (metres)`
            (None, _) if shape == Shape::Triples && plain.ends_with(')') => {
                word_value(&Fact::new("", "", value), shape)
                    .into_owned()
                    .into()
            }
            _ => plain,
        }
    }

    pub fn plain<'a>(&'a self, value: &'a str, shape: Shape) -> Cow<'a, str> {
        match self.plain.get(value) {
            Some(learned) => learned.into(),
            None => self.as_given(value, shape),
        }
    }

    pub fn other(&self, value: &str, shape: Shape) -> Option<Cow<'_, str>> {
        let adjective = || {
            let words = place_adjective(&plain_value(value, shape))?.split(' ');
            Some(words.map(capitalised).collect::<Vec<_>>().join(" ").into())
        };
        adjective().or_else(|| Some(self.other.get(value)?.into()))
    }

    pub fn takes_the(&self, value: &str, shape: Shape) -> bool {
        let learned = self.takes_the.get(value).copied();
        learned.unwrap_or_else(|| needs_the(&self.plain(value, shape)))
    }

    /// What the model is told of a value that it does not see.
    pub fn kinds(&self, value: &str, shape: Shape, shows_head: bool, symbols: &mut Vec<String>) {
        let plain = self.plain(value, shape);
        let is_year =
            plain.len() == 4 && plain.parse().is_ok_and(|y: u16| (1000..2200).contains(&y));
        let starts_with_figure = plain.chars().take(2).any(|c| c.is_ascii_digit());
        let kind = match Date::parse(&plain) {
            Some(date) if date.preposition() == "on" => Some("%day"),
            Some(_) => Some("%year"),
            None if is_year => Some("%year"),
            None if plain == "1" => Some("%one"),
            None if is_numeral(&plain) => Some("%number"),
            None if starts_with_figure => Some("%figures"),
            None if plain.contains(" and ") && plain.contains(", ") => Some("%list"),
            None if plain.starts_with(char::is_lowercase) && is_plural(&plain) => Some("%things"),
            // In a table the property tells that, and a new value may have a capital.
            None if plain.starts_with(char::is_lowercase) && shape == Shape::Triples => {
                Some("%thing")
            }
            None => None,
        };
        let takes_the = self.takes_the(value, shape);
        let has_other = self.other(value, shape).is_some();
        let flags = [
            kind,
            takes_the.then_some("%the"),
            has_other.then_some("%other"),
        ];
        symbols.extend(flags.into_iter().flatten().map(String::from));
        let head =
            head(&plain_value(value, shape)).filter(|head| shows_head && self.heads.contains(head));
        symbols.extend(head.map(|head| format!("%{head}%")));
    }

    /// Whether another entity is the `tail` of this one's name, and none has its `short` part.
    fn is_distinct(graph: &Graph, entity: usize, short: &str, tail: &str) -> bool {
        let others = || {
            let others = graph
                .entities
                .iter()
                .enumerate()
                .filter(|&(other, _)| other != entity);
            others.map(|(_, other)| plain_value(other.value, graph.record.shape))
        };
        others().any(|other| other == tail) && !others().any(|other| other.starts_with(short))
    }

    /// The words for an entity. A pronoun needs a gender from the record, or a name takes its place.
    pub fn word(&self, graph: &Graph, entity: usize, form: Form, is_first: bool) -> String {
        let (value, record) = (graph.entities[entity].value, graph.record);
        let plain = self.plain(value, record.shape);
        let words: Cow<str> = match form {
            Form::Plain => match plain.rsplit_once(", ") {
                // "Potter County is in Texas", where Texas is named anyway.
                Some((short, tail))
                    if !graph.is_table() && Self::is_distinct(graph, entity, short, tail) =>
                {
                    short.to_owned().into()
                }
                _ => plain,
            },
            Form::Other => self.other(value, record.shape).unwrap_or(plain),
            _ => {
                let name = without_disambiguation(&plain);
                let name = rules::surname(name).unwrap_or(name);
                return match (graph.gender(entity), form) {
                    (Some(Gender::Masculine), Form::He) => "he".into(),
                    (Some(Gender::Masculine), Form::His) => "his".into(),
                    (Some(Gender::Masculine), _) => "him".into(),
                    (Some(Gender::Feminine), Form::He) => "she".into(),
                    (Some(Gender::Feminine), _) => "her".into(),
                    (_, Form::His) => format!("{name}{}", possessive_ending(name, false)),
                    _ => name.into(),
                };
            }
        };
        let fact = graph.entities[entity].fact.filter(|_| is_first);
        let qualifiers = fact.map_or(&[][..], |fact| &record.facts[fact].qualifiers);
        words.into_owned() + &rules::details(qualifiers, record.shape, true)
    }
}

pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

#[derive(Default)]
struct Seen {
    plain: BTreeMap<String, u32>,
    other: BTreeMap<String, u32>,
    after_the: Share,
    records: u32,
}

/// How a corpus's texts wrote each value.
#[derive(Default)]
pub struct Spellings {
    values: BTreeMap<String, Seen>,
    dates: [u32; 3],
    labels_dropped: Share,
}

impl Spellings {
    pub fn observe_record(&mut self, graph: &Graph) {
        for entity in &graph.entities {
            count(&mut self.values, entity.value, |seen| seen.records += 1);
        }
    }

    pub fn observe(&mut self, graph: &Graph, text: &str, aligned: &Aligned) {
        let mut is_named = vec![false; graph.entities.len()];
        for naming in &aligned.namings {
            let entity = &graph.entities[naming.entity];
            let has_qualifiers = entity
                .fact
                .is_some_and(|f| !graph.record.facts[f].qualifiers.is_empty());
            if std::mem::replace(&mut is_named[naming.entity], true) || has_qualifiers {
                continue;
            }
            let (before, words) = (
                text[..naming.range.start].trim_end(),
                &text[naming.range.clone()],
            );
            let plain = plain_value(entity.value, graph.record.shape);
            if figures_date(&plain).is_some() {
                let style = match words.starts_with(char::is_alphabetic) {
                    _ if !words.contains(' ') => Dates::AsGiven,
                    true => Dates::MonthFirst,
                    false => Dates::DayFirst,
                };
                self.dates[style as usize] += 1;
            }
            if has_label(&plain) {
                self.labels_dropped.add(!words.contains('('));
            }
            // The start of a sentence tells nothing of a word's case.
            let hides_case = (before.is_empty() || before.ends_with('.')) && !words.contains(' ');
            let after_the = before
                .rsplit(' ')
                .next()
                .is_some_and(|w| w.eq_ignore_ascii_case("the"));
            count(&mut self.values, entity.value, |seen| match naming.form {
                Form::Plain if hides_case && words.to_lowercase() == plain.to_lowercase() => {
                    seen.after_the.add(false)
                }
                Form::Plain => {
                    seen.after_the.add(after_the);
                    count(&mut seen.plain, words, |count| *count += 1);
                }
                Form::Other => count(&mut seen.other, words, |count| *count += 1),
                _ => {}
            });
        }
    }

    pub fn surfaces(&self, shape: Shape) -> Surfaces {
        let styles = [Dates::AsGiven, Dates::DayFirst, Dates::MonthFirst]
            .into_iter()
            .rev();
        let mut surfaces = Surfaces {
            dates: styles
                .max_by_key(|&style| self.dates[style as usize])
                .unwrap_or_default(),
            drops_labels: self.labels_dropped.near(0.0) > 0.5,
            ..Surfaces::default()
        };
        let mut heads: BTreeMap<String, u32> = BTreeMap::new();
        for (value, seen) in &self.values {
            if let Some(head) = head(&plain_value(value, shape)) {
                *heads.entry(head).or_default() += seen.records;
            }
            let usual = |counts: &BTreeMap<String, u32>| {
                let most = counts
                    .iter()
                    .max_by_key(|(words, count)| (**count, words.len()));
                most.filter(|(_, count)| **count > 1)
                    .map(|(words, _)| words.clone())
            };
            let given = surfaces.as_given(value, shape).into_owned();
            let plain =
                usual(&seen.plain).filter(|words| *words != given && keeps(words, &given, shape));
            let Share(after_the, all) = seen.after_the;
            if all > 2 && (2 * after_the > all) != needs_the(plain.as_ref().unwrap_or(&given)) {
                surfaces
                    .takes_the
                    .insert(value.clone(), 2 * after_the > all);
            }
            surfaces
                .plain
                .extend(plain.map(|words| (value.clone(), words)));
            let is_common = 10 * seen.other.values().sum::<u32>() >= all;
            let other = usual(&seen.other).filter(|words| is_common && derives(words, &given));
            surfaces
                .other
                .extend(other.map(|words| (value.clone(), words)));
        }
        heads.retain(|_, records| *records >= LEAST_HEAD_RECORDS);
        surfaces.heads = heads.into_keys().collect();
        surfaces
    }
}

/// Whether a corpus's usual words lose nothing of a value. A table's may differ only in case; a
/// graph's page titles may also be punctuated or joined in another way.
fn keeps(words: &str, given: &str, shape: Shape) -> bool {
    let (words, title) = (
        words.to_lowercase(),
        without_disambiguation(given).to_lowercase(),
    );
    if shape == Shape::Attributes {
        return words == given.to_lowercase() || words == title;
    }
    let cut = |text: &str| -> Vec<String> {
        let bare = |word: &str| {
            word.trim_end_matches(".0")
                .replace(['.', ',', '"', '(', ')'], "")
        };
        text.split(' ').map(bare).collect()
    };
    let (said, mut own) = (cut(&words), cut(&title));
    // "English" says `English_language`.
    own.pop_if(|last| title.contains(' ') && matches!(&**last, "language" | "people"));
    let is_said = |word: &String| {
        is_word_of(Class::Linker, word)
            || said
                .iter()
                .any(|said| said == word || *said == plural(word))
    };
    // "Acta Math. Hungar" has lost its last full stop.
    let is_cut = title.strip_suffix('.') == Some(&words);
    Date::parse(given).is_some() || !is_cut && own.iter().all(is_said)
}

/// Whether other words can stand for a value, as "footballer" can for `football`. A name has none.
fn derives(words: &str, given: &str) -> bool {
    let stem = |word: &str| word.to_lowercase().chars().take(4).collect::<String>();
    let is_shared = |word: &str| given.split(' ').any(|own| stem(own) == stem(word));
    !words.contains(char::is_uppercase) && words.split(' ').any(is_shared)
}
