//! The shape of a value, and its wording.

use std::borrow::Cow;

use super::property::Property;
use super::vocabulary::{Class, Classes, first_word, is, is_common, is_participle, last_word};
use crate::english::{Date, is_numeral, is_preposition};
use crate::record::{Fact, Shape, plain_value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Empty,
    Flag(bool),
    /// `none`
    Nothing,
    /// `dontcare`
    Indifferent,
    /// Figures alone, or a range of them.
    Numeral,
    /// Figures with a unit or a hedge of their own: `£20`, `about 3 km`.
    Quantity,
    /// A date or a time, with the preposition that it takes.
    Moment(&'static str),
    Sentence,
    Text,
}

pub struct Value<'a> {
    pub text: Cow<'a, str>,
    pub form: Form,
    pub classes: Classes,
}

impl<'a> Value<'a> {
    pub fn read(written: &'a str, shape: Shape, property: &Property) -> Self {
        let mut text = plain_value(written.trim(), shape);
        let classes = Classes::of(&text);
        // `NO` may be Norway and `Y` a size, where the property is known to be no question.
        let may_be_flag = property.is_question
            || property.entry.value.is_none()
                && (text.len() > 1 || property.entry.frames.is_empty());
        let form = match &*text {
            "" => Form::Empty,
            "1" | "0" | "T" | "F" if property.is_question => {
                Form::Flag(matches!(&*text, "1" | "T"))
            }
            _ if may_be_flag && classes.has_any(&[Class::Yes, Class::No]) => {
                Form::Flag(classes.has(Class::Yes))
            }
            _ if classes.has(Class::Nothing) => Form::Nothing,
            _ if classes.has(Class::Indifferent) => Form::Indifferent,
            plain if !plain.bytes().any(|byte| byte.is_ascii_digit()) => form_of_words(plain),
            plain if is_numeral(plain) => Form::Numeral,
            plain => match moment(plain) {
                Some((preposition, reworded)) => {
                    text = reworded.map_or(text, Cow::Owned);
                    Form::Moment(preposition)
                }
                None => {
                    text = without_bracketed_unit(plain).map_or(text, Cow::Owned);
                    form_with_figures(&text)
                }
            },
        };
        Self {
            text,
            form,
            classes,
        }
    }

    pub fn is_year(&self) -> bool {
        let is_year = |text: &str| {
            text.len() == 4
                && text
                    .parse()
                    .is_ok_and(|year: u16| (1000..2200).contains(&year))
        };
        self.form == Form::Numeral && self.text.split(['-', '–']).all(is_year)
    }

    /// The word that makes this value a time or a place.
    pub fn preposition(&self) -> &'static str {
        let name = self.text.split(',').next().unwrap_or_default();
        let last = Classes::of(last_word(name));
        match self.form {
            Form::Moment(preposition) => preposition,
            Form::Numeral => "in",
            _ if name.contains(' ') && is_preposition(&first_word(name).to_ascii_lowercase()) => "",
            _ if name.starts_with(|c: char| c.is_ascii_digit())
                && name.contains(char::is_uppercase) =>
            {
                "at"
            }
            _ if last.has(Class::Street) && name.contains(' ') => "on",
            _ if last.has(Class::Venue)
                || is(first_word(name), Class::Venue) && name.contains(" of ") =>
            {
                "at"
            }
            _ => "in",
        }
    }
}

fn form_of_words(text: &str) -> Form {
    // The full stop of `u.s.` ends no sentence.
    let last = last_word(text).strip_suffix(['.', '!', '?']);
    let has_ending = last.is_some_and(|word| {
        word.starts_with(char::is_lowercase) && !word.trim_end_matches('.').contains('.')
    });
    if has_ending && text.matches(' ').count() >= 2 || text.contains(". ") && text.len() > 120 {
        Form::Sentence
    } else {
        Form::Text
    }
}

fn form_with_figures(text: &str) -> Form {
    let mut rest = text;
    while let Some((hedge, after)) = rest.split_once(' ')
        && is(hedge, Class::Approximator)
    {
        rest = after;
    }
    let figures = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
    let is_short = figures.split(' ').count() <= 6;
    // A capital word after a number makes a name or an address: `12 High Street`.
    let is_name = figures
        .split(' ')
        .skip(1)
        .any(|word| word.starts_with(char::is_uppercase) && word.len() > 3);
    let is_code = first_word(figures).matches(['-', '/']).count() > 1 && !text.contains(',')
        || first_word(figures).matches('.').count() > 2
        || figures.starts_with('0') && !figures.starts_with("0.") && first_word(figures).len() > 1;
    match text.split_once(['-', '–']) {
        Some((low, high)) if is_numeral(low.trim()) && is_numeral(high.trim()) => Form::Numeral,
        _ if figures.starts_with(|c: char| c.is_ascii_digit())
            && is_short
            && !is_name
            && !is_code =>
        {
            Form::Quantity
        }
        _ => form_of_words(text),
    }
}

/// The preposition of a date or a time, and its wording where it is written for machines.
fn moment(text: &str) -> Option<(&'static str, Option<String>)> {
    let is_time = |time: &str| {
        let clock = time.trim_end_matches([' ', 'a', 'p', 'm', 'A', 'P', 'M', '.']);
        let is_clock = clock
            .split([':', '.'])
            .all(|part| (1..=2).contains(&part.len()) && is_numeral(part));
        is_clock && (clock.contains(':') || time.ends_with("am") || time.ends_with("pm"))
    };
    if let Some(date) = Date::parse(text) {
        let is_prose =
            text.contains(char::is_uppercase) && text.contains(' ') && !text.contains(':');
        let lacks_comma = text.starts_with(char::is_alphabetic) && !text.contains(',');
        return Some((
            date.preposition(),
            (!is_prose || lacks_comma).then(|| date.to_string()),
        ));
    }
    if let Some((day, time)) = text.split_at_checked(10)
        && let (Some(date), Some(time)) = (Date::parse(day), time.strip_prefix(['T', ' ']))
        && time.contains(':')
    {
        return Some((
            "on",
            Some(format!("{date} at {}", time.replace('Z', " UTC"))),
        ));
    }
    let lengths: Vec<_> = text
        .split(['/', '.', '-'])
        .take(4)
        .map(|part| part.parse::<u16>().map_or(0, |_| part.len()))
        .collect();
    match lengths[..] {
        [1 | 2, 1 | 2, 4] => Some(("on", None)),
        [1 | 2, 1 | 2, 2] if text.contains('/') => Some(("on", None)),
        [4, 2] => Some(("in", None)),
        _ => is_time(text).then_some(("at", None)),
    }
}

/// `143 (metres)` is `143 metres`.
fn without_bracketed_unit(text: &str) -> Option<String> {
    let (number, unit) = text.strip_suffix(')')?.split_once('(')?;
    let is_unit = unit.starts_with(char::is_lowercase) && is_numeral(first_word(number));
    let words = || {
        if unit.contains(' ') || unit.len() < 6 {
            unit.to_owned()
        } else {
            crate::record::property_words(unit)
        }
    };
    is_unit.then(|| format!("{} {}", number.trim_end(), words()))
}

/// A fact's value as it reads in a sentence: `4 May 1981`, `143 metres`, and `$89` for `price_usd`.
pub fn word_value(fact: &Fact, shape: Shape) -> Cow<'_, str> {
    let property = Property::named(&fact.property);
    match Value::read(&fact.value, shape, &property) {
        Value {
            text,
            form: Form::Numeral,
            ..
        } => property.unit.around(&text, "").into(),
        value => value.text,
    }
}

/// A page title without the words that tell it from others: `John Morgan (golfer)` is `John Morgan`.
pub fn without_disambiguation(title: &str) -> &str {
    let name = title
        .strip_suffix(')')
        .and_then(|title| title.rsplit_once(" ("))
        .map(|(name, _)| name);
    name.filter(|name| !name.is_empty() && !is_numeral(name))
        .unwrap_or(title)
}

/// Whether a name goes with `the`: `United States`, `University of Leeds`, `Royal Navy`.
pub fn needs_the(name: &str) -> bool {
    if !name.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit())
        || first_word(name) == "The"
    {
        return false;
    }
    let head = name.split([',', '(']).next().unwrap_or_default().trim_end();
    let is_owned = || head.contains("'s ") && !head.starts_with("People");
    let (mut before, mut is_linked) = ("", false);
    for word in head.split(' ') {
        if matches!(word, "of" | "for") {
            is_linked = true;
            if Classes::of(before).has_any(&[Class::Definite, Class::DefiniteBeforeOf]) {
                return !is_owned();
            }
        }
        before = word;
    }
    let has_definite_head =
        before.len() < head.len() && (before == "team" || is(before, Class::Definite));
    let has_definite_head = has_definite_head || head.starts_with("River ");
    has_definite_head && !is_linked && !is_owned() || is(head, Class::DefiniteName)
}

/// A value that cannot be a name, in lower case: `Software Engineer`, but `IT manager` and `French horn`.
pub fn common_noun(value: &str) -> Cow<'_, str> {
    lowered(value, |_| true)
}

/// The same, but only where every word is known to be an ordinary one: `Green`, but not `Gore-Tex`.
pub fn lowered_if_common(value: &str) -> Cow<'_, str> {
    let first = first_word(value).to_lowercase();
    let is_plain_start = is_common(&first) || is_participle(&first);
    // In `Detached villa`, the lower-case word shows that the capital only starts the value.
    let is_sentence_case = last_word(value).starts_with(char::is_lowercase) && is_plain_start;
    lowered(value, |word| is_sentence_case || is_common(word))
}

fn lowered(value: &str, is_ordinary: impl Fn(&str) -> bool) -> Cow<'_, str> {
    if !value.contains(char::is_uppercase) || value.contains(|c: char| c.is_ascii_digit()) {
        return value.into();
    }
    let mut text = String::with_capacity(value.len());
    for piece in value.split_inclusive([' ', '-', '/']) {
        let word = piece.trim_end_matches([' ', '-', '/', ',']);
        let is_titled = word.chars().count() > 1 && !word.chars().skip(1).any(char::is_uppercase);
        if !is_titled || Classes::of(word).has_any(&[Class::Nationality, Class::Country]) {
            text.push_str(piece);
        } else if is_ordinary(&word.to_lowercase()) {
            text.push_str(&piece.to_lowercase());
        } else {
            return value.into();
        }
    }
    text.into()
}
