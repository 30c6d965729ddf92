//! One value in the words that a frame asks for, with its qualifiers.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::name::{common_noun, ends_in_lower_case, lowered_if_common, needs_the};
use super::property::{Frame, Guard, Property, Role, Sense, Slot, Unit};
use super::subject::Known;
use super::value::{Form, Value};
use super::vocabulary::{Class, WORDS, first_word, is, is_participle, last_word};
use crate::english::{Phrase, is_plural, is_uncountable};
use crate::record::{Qualifier, Shape};

static QUALIFIERS: LazyLock<FxHashMap<&'static str, &'static str>> =
    LazyLock::new(|| WORDS.definitions("qualifiers").collect());

/// What an item tells of an event, in the order in which they are said.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Agent,
    Time,
    Place,
}

pub struct Item {
    pub fact: usize,
    /// `the` or `a`.
    pub article: Option<&'static str>,
    pub words: String,
    /// What weakens a yes: `sometimes`.
    pub adverb: Option<&'static str>,
    /// What the qualifiers say, from the space before it.
    pub details: String,
    pub preposition: &'static str,
    pub part: Part,
    pub is_country: bool,
    /// Its property's place among the parts of an address.
    pub order: usize,
    pub link: Option<usize>,
}

impl Item {
    pub fn new(known: &Known, frame: &Frame, unit: &Unit, shape: Shape, is_in_list: bool) -> Self {
        let value = &known.value;
        let text = &*value.text;
        let is_attribute = frame.role == Role::Attribute && shape == Shape::Attributes;
        let is_open_answer = is_attribute && value.classes.has(Class::Doubt);
        // A cell starts with a capital whether or not it holds a name: `its tenure is Freehold`.
        let is_quality = is_attribute
            && text.starts_with(char::is_uppercase)
            && known.property.entry.value.is_none()
            && !known.property.means(Sense::NamePart);
        let words: Cow<str> = match (&frame.slot, value.form) {
            (Slot::Count(noun), Form::Numeral) => unit.around(text, noun).into(),
            (_, Form::Numeral) => unit.around(text, "").into(),
            (_, Form::Quantity) if unit.measures() && lacks_unit(text) => {
                let (hedge, number) =
                    text.split_at(text.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
                [hedge, &unit.around(number, "")].concat().into()
            }
            _ if frame.role == Role::Verbatim => text.into(),
            (Slot::Quoted, _) | (_, Form::Sentence) if !text.starts_with(['"', '“']) => {
                format!("\"{text}\"").into()
            }
            // `its RSVP is "maybe"`
            (_, Form::Text) if is_open_answer => format!("\"{text}\"").into(),
            (Slot::Common, _) if value.is_adjective() && is_participle(&text.to_lowercase()) => {
                common_noun(text)
            }
            // What a row is, in one word, is no name: `Barn`.
            (Slot::Common, _)
                if frame.role == Role::Class
                    && shape == Shape::Attributes
                    && !text.contains(' ') =>
            {
                common_noun(text)
            }
            (Slot::Common | Slot::Indefinite, _) => lowered_if_common(text),
            (Slot::Name, Form::Text)
                if is_quality && (value.is_adjective() || ends_in_lower_case(text)) =>
            {
                lowered_if_common(text)
            }
            (Slot::Lower, _) => common_noun(text),
            (Slot::Without(word), _) => text
                .rsplit_once(' ')
                .filter(|(_, last)| last.eq_ignore_ascii_case(word))
                .map_or(text, |(rest, _)| rest)
                .into(),
            _ => text.into(),
        };
        let mut words = words.into_owned();
        if value.form != Form::Numeral && !unit.tail().is_empty() && !words.ends_with(unit.tail()) {
            words.push_str(unit.tail());
        }
        let article = match frame.slot {
            Slot::Setting if value.is_rough_year() && words.ends_with('s') => Some("the"),
            _ if value.form != Form::Text
                || frame.article
                || frame.before.ends_with("the ")
                || frame.role == Role::Modifier =>
            {
                None
            }
            Slot::Indefinite
                if !is_plural(&words) && !is_uncountable(&words) && !has_determiner(&words) =>
            {
                Some("a")
            }
            Slot::Name | Slot::Agent | Slot::Setting | Slot::Place if needs_the(&words) => {
                Some("the")
            }
            Slot::Setting | Slot::Place
                if words.starts_with(char::is_lowercase)
                    && is(last_word(&words), Class::Place)
                    && !has_determiner(&words) =>
            {
                Some("the")
            }
            _ => None,
        };
        Self {
            fact: known.index,
            article,
            words,
            adverb: value.hedge.adverb,
            details: value.hedge.details.clone()
                + &details(&known.fact.qualifiers, shape, is_in_list),
            preposition: match frame.slot {
                Slot::Agent => "by",
                Slot::Setting if known.property.means(Sense::Venue) => "at",
                Slot::Setting | Slot::Place if !frame.before.ends_with("from ") => {
                    value.preposition()
                }
                _ => "",
            },
            part: match value.form {
                _ if frame.slot == Slot::Agent => Part::Agent,
                Form::Moment(_) | Form::Numeral => Part::Time,
                _ if value.is_rough_year() => Part::Time,
                _ => Part::Place,
            },
            order: known.property.entry.order,
            is_country: value.classes.has(Class::Country),
            link: known.link,
        }
    }

    /// Adds to `parts`, which are written with only their own spaces between them.
    pub fn write_to(self, parts: &mut Vec<Phrase>) {
        parts.extend(
            self.article
                .map(|article| Phrase::from(if article == "the" { "the " } else { article })),
        );
        parts.push(Phrase::value(self.words + &self.details).saying(self.fact));
    }

    pub fn into_phrase(self) -> Phrase {
        let mut parts = Vec::with_capacity(2);
        self.write_to(&mut parts);
        Phrase::Joined(parts)
    }
}

pub fn has_determiner(words: &str) -> bool {
    words.contains(' ')
        && ["a", "an", "the"]
            .iter()
            .any(|article| first_word(words).eq_ignore_ascii_case(article))
}

/// Whether a quantity has only a hedge before its figures: `about 5`, `>10`.
fn lacks_unit(quantity: &str) -> bool {
    quantity.ends_with(|c: char| c.is_ascii_digit())
        && quantity.chars().all(|c| c.is_ascii() && c != '$')
}

/// ` from 2001 until 2004 (12 goals)`. In a list the time is in the brackets too, so that it is plain whose it is.
pub(crate) fn details(qualifiers: &[Qualifier], shape: Shape, is_in_list: bool) -> String {
    if qualifiers.is_empty() {
        return String::new();
    }
    let (mut times, mut others) = (Vec::new(), Vec::new());
    for qualifier in qualifiers {
        let property = Property::named(&qualifier.property);
        let value = Value::read(&qualifier.value, shape, &property);
        let count = property.frames.iter().find_map(|frame| match &frame.slot {
            Slot::Count(noun) if frame.guards.contains(&Guard::Count) => Some(noun.as_str()),
            _ => None,
        });
        let text = &value.text;
        match (
            QUALIFIERS.get(property.words.as_str()).copied(),
            count,
            value.form,
        ) {
            (Some("in"), ..) => times.push((0, format!("{} {text}", value.preposition()))),
            (Some("from"), ..) => times.push((1, format!("from {text}"))),
            (Some("until"), ..) => times.push((2, format!("until {text}"))),
            (Some(wording), ..) if !wording.starts_with('#') => {
                others.push(format!("{wording} {text}"))
            }
            (Some(wording), _, Form::Numeral) => {
                others.push(property.unit.around(text, wording.trim_start_matches('#')))
            }
            (_, Some(noun), Form::Numeral) if !property.unit.measures() => {
                others.push(property.unit.around(text, noun))
            }
            (.., Form::Numeral) => others.push(format!(
                "{}: {}",
                property.noun,
                property.unit.around(text, "")
            )),
            _ => others.push(format!("{}: {text}", property.noun)),
        }
    }
    times.sort_by_key(|(order, _)| *order);
    let time = times
        .into_iter()
        .map(|(_, time)| time)
        .collect::<Vec<_>>()
        .join(" ");
    match (time.as_str(), others.join(", ")) {
        ("", others) => format!(" ({others})"),
        (time, others) if others.is_empty() && is_in_list => format!(" ({time})"),
        (time, others) if others.is_empty() => format!(" {time}"),
        (time, others) if is_in_list => format!(" ({time}, {others})"),
        (time, others) => format!(" {time} ({others})"),
    }
}
