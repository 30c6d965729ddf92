//! The shape of a value, and its wording.

use std::borrow::Cow;

use super::answer::{Hedge, hedged};
use super::property::Property;
use super::vocabulary::{
    Class, Classes, first_word, is, is_adjective, is_common, is_participle, last_word,
};
use crate::english::{Date, is_numeral, is_preposition};
use crate::record::{Fact, Shape, plain_value};

const YEARS: std::ops::Range<u16> = 1000..2200;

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
    pub hedge: Hedge,
}

impl<'a> Value<'a> {
    pub fn read(written: &'a str, shape: Shape, property: &Property) -> Self {
        let mut text = plain_value(written.trim(), shape);
        let classes = Classes::of(&text);
        // `NO` may be Norway and `Y` a size, where the property is known to be no question.
        let may_be_flag = property.is_question
            || property.entry.value.is_none()
                && (text.len() > 1 || property.entry.frames.is_empty());
        let mut hedge = Hedge::default();
        let form = match &*text {
            "" => Form::Empty,
            "1" | "0" | "T" | "F" if property.is_question => {
                Form::Flag(matches!(&*text, "1" | "T"))
            }
            _ if may_be_flag && classes.has_any(&[Class::Yes, Class::No]) => {
                Form::Flag(classes.has(Class::Yes))
            }
            plain if let Some(answer) = hedged(plain, classes, property, shape) => {
                hedge = answer.1;
                Form::Flag(answer.0)
            }
            _ if classes.has(Class::Nothing) => Form::Nothing,
            _ if classes.has(Class::Indifferent) => Form::Indifferent,
            plain if !plain.bytes().any(|byte| byte.is_ascii_digit()) => form_of_words(plain),
            plain if is_numeral(plain) => Form::Numeral,
            // `MAY-2024` may be an article number.
            plain if is(last_word(&property.noun), Class::Identifier) => form_with_figures(plain),
            // A tokeniser has written the dash of `1956–present` so.
            plain if plain.contains(" --") && shape == Shape::Attributes => {
                text = plain.replace(" -- ", "–").replace(" --", "–").into();
                form_with_figures(&text)
            }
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
            hedge,
        }
    }

    /// Whether it can follow `is` as an adjective does: `Detached`, `In Progress`, `on leave`.
    pub fn is_adjective(&self) -> bool {
        if self.form != Form::Text || self.text.matches(' ').count() > 2 {
            return false;
        }
        let lower = self.text.to_lowercase();
        let is_state = |(first, rest)| is_preposition(first) && is_common(rest);
        is_adjective(&self.text)
            || is_adjective(last_word(&lower))
            || is_participle(last_word(&lower))
            || lower.split_once(' ').is_some_and(is_state)
    }

    /// `c. 1820`, `1930s`
    pub fn is_rough_year(&self) -> bool {
        let is_year = |year: &str| year.parse().is_ok_and(|year: u16| YEARS.contains(&year));
        match self.text.split_once(' ') {
            Some(("c." | "ca." | "circa", year)) => is_year(year),
            _ => self.text.ends_with("0s") && is_year(&self.text[..self.text.len() - 1]),
        }
    }

    pub fn is_year(&self) -> bool {
        let is_year = |text: &str| {
            text.len() == 4 && text.parse().is_ok_and(|year: u16| YEARS.contains(&year))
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
            _ if self.is_rough_year() => "in",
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
    let is_ordinal = (["st", "nd", "rd", "th"].iter())
        .any(|ending| text.strip_suffix(ending).is_some_and(is_numeral));
    match text.split_once(['-', '–']) {
        Some((low, high)) if is_numeral(low.trim()) && is_numeral(high.trim()) => Form::Numeral,
        _ if figures.starts_with(|c: char| c.is_ascii_digit())
            && is_short
            && !is_name
            && !is_code
            && !is_ordinal =>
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
