//! Finds a number with its unit, though rounded, converted or spelt out.

use std::ops::Range;

use super::Likeness;
use super::lexicon::{Class, UnitSize};
use super::matcher::{Candidate, LONGEST_SEARCHED};
use super::numbers::{Number, is_currency};
use super::words::{Gap, Word, Words};

/// A unit such as square kilometres or miles per hour.
#[derive(Clone, Debug, PartialEq)]
struct Unit {
    base: String,
    size: f64,
}

/// The readings of the unit that `words` start with, and how many words it takes.
fn unit_at(words: &[Word]) -> (Vec<Unit>, usize) {
    let (mut units, mut length) = simple_unit_at(words);
    let rest = &words[length..];
    let divisor_at = match rest.first() {
        Some(word) if word.key == "per" => 1,
        Some(word) if word.gap == Gap::Hyphen => 0,
        _ => return (units, length),
    };
    let (divisors, divisor_length) = simple_unit_at(&rest[divisor_at..]);
    if let Some(divisor) = divisors.first().filter(|_| length > 0) {
        // A price per hour is still that price.
        for unit in units.iter_mut().filter(|unit| unit.base == "m") {
            unit.base = format!("{}/{}", unit.base, divisor.base);
            unit.size /= divisor.size;
            length += divisor_at + divisor_length;
        }
    }
    (units, length)
}

fn simple_unit_at(words: &[Word]) -> (Vec<Unit>, usize) {
    let start = usize::from(words.first().is_some_and(|word| word.is(Class::Square)));
    let Some(word) = words.get(start).filter(|word| word.is_unit()) else {
        return (Vec::new(), 0);
    };
    let power = words
        .get(start + 1)
        .filter(|next| next.key == "2" && next.gap == Gap::None);
    let unit = |&UnitSize { base, size }| match start == 1 || power.is_some() {
        true => Unit {
            base: format!("{base}*{base}"),
            size: size * size,
        },
        false => Unit {
            base: base.to_owned(),
            size,
        },
    };
    let units = word.entry.units.iter().map(unit).collect();
    (units, start + 1 + usize::from(power.is_some()))
}

/// The unit of the number at `place`, and the words of both together.
fn measure(words: &[Word], place: usize) -> (Vec<Unit>, Range<usize>) {
    if place > 0 && is_currency(&words[place - 1]) && words[place].gap <= Gap::Space {
        return (
            simple_unit_at(&words[place - 1..place]).0,
            place - 1..place + 1,
        );
    }
    let after = &words[place + 1..];
    // In "5 £10 notes" the sign belongs to the next number.
    let is_taken = matches!(after, [sign, next, ..] if is_currency(sign) && next.gap == Gap::None);
    if is_taken || after.first().is_none_or(|next| next.gap == Gap::Stop) {
        return (Vec::new(), place..place + 1);
    }
    let (units, length) = unit_at(after);
    (units, place..place + 1 + length)
}

#[derive(Clone, Debug)]
pub(super) struct Quantity {
    digits: Word,
    number: Number,
    units: Vec<Unit>,
    /// Whether the value itself has the unit, which is then a part of its mention.
    has_unit: bool,
    /// The scale in a property's name, as in `revenue_millions`.
    scale: Option<f64>,
    /// Further words in brackets, as in `1104.1 (inhabitants per square kilometre)`.
    gloss: Vec<Word>,
}

impl Quantity {
    /// `property` gives the unit of a bare number, as `weight_kg` does.
    pub fn parse(value: &Words, property: &str) -> Option<Self> {
        let place = usize::from(is_currency(value.first()?));
        let number = value.get(place)?.number.filter(|number| !number.in_words)?;
        let (mut units, places) = measure(value, place);
        let is_glossed = place + 1 < value.len() && value.before(place + 1).contains('(');
        if places.end < value.len() && !is_glossed {
            return None;
        }
        let has_unit = !units.is_empty();
        let property = Words::new(property);
        if !has_unit && !is_glossed {
            let mut ends = (1..property.len()).map(|start| (start, unit_at(&property[start..])));
            // The m of `revenue_usd_m` is no metre.
            let is_money = |units: &[Unit]| {
                units.len() == 1
                    && !units[0]
                        .base
                        .starts_with(|c: char| c.is_alphabetic() || c == '%')
            };
            let last = ends.find(|(start, (units, length))| {
                start + length == property.len() || is_money(units)
            });
            let is_rate = |start: usize| matches!(property[start - 1].key.as_str(), "per" | "of");
            units = last
                .filter(|&(start, _)| !is_rate(start))
                .map(|(_, (units, _))| units)
                .unwrap_or_default();
        }
        let scale = |word: &Word| word.entry.scale.or(word.entry.money_scale);
        Some(Self {
            digits: value[place].clone(),
            number,
            units,
            has_unit,
            scale: property.iter().find_map(scale),
            gloss: value[places.end..].to_vec(),
        })
    }

    /// Also allows the unit that another property gives the same number.
    pub fn widen(&mut self, other: Self) {
        if other.units.is_empty() {
            self.units.clear();
        } else if !self.units.is_empty() && !self.units.contains(&other.units[0]) {
            self.units.extend(other.units);
        }
        self.scale = self.scale.or(other.scale);
    }

    pub fn find(&self, text: &Words, found: &mut Vec<Candidate>) {
        let exact = text.places(self.digits.root);
        let before = found.len();
        found.extend(exact.filter_map(|place| self.at(text, place)));
        if found.len() == before && text.len() <= LONGEST_SEARCHED {
            found.extend((0..text.len()).filter_map(|place| self.at(text, place)));
        }
    }

    fn at(&self, text: &Words, place: usize) -> Option<Candidate> {
        let said = text[place].number?;
        let is_day = text
            .date_at(place)
            .is_some_and(|(_, date)| date.year != Some(said.size as u32));
        let next = text.get(place + 1).map(|word| word.key.as_str());
        let is_pronoun = said.in_words && said.size == 1.0 && next == Some("of");
        if is_day || is_pronoun || !self.has_sign_of(text, place, said) {
            return None;
        }
        let (units, with_unit) = measure(text, place);
        let likeness = self.compare(text, place, said, &units)?;
        let mut places = if self.has_unit {
            with_unit
        } else {
            place..place + 1
        };
        let in_gloss =
            |word: &&Word| word.gap < Gap::Stop && self.gloss.iter().any(|own| own.same_as(word));
        places.end += text[places.end..]
            .iter()
            .take(self.gloss.len())
            .take_while(in_gloss)
            .count();
        // A bare 5 is rather the value `5` than the value `5 kg`.
        let weight = places.len() as f32
            - if self.has_unit && units.is_empty() {
                0.2
            } else {
                0.0
            };
        Some(Candidate::new(places, likeness, weight))
    }

    fn has_sign_of(&self, text: &Words, place: usize, said: Number) -> bool {
        let near = &text[place.saturating_sub(1)..text.len().min(place + 4)];
        match (self.number.is_negative, said.is_negative) {
            (true, false) => {
                text.before(place).contains('-') || near.iter().any(|word| word.is(Class::Below))
            }
            (own, said) => own == said,
        }
    }

    fn compare(
        &self,
        text: &Words,
        place: usize,
        said: Number,
        units: &[Unit],
    ) -> Option<Likeness> {
        let same_digits = text[place].key == self.digits.key;
        // "5 days" may follow a length without being its unit, so only a unit of its kind can differ.
        let mut pairs = self
            .units
            .iter()
            .flat_map(|own| units.iter().map(move |unit| (own, unit)));
        let same_unit = pairs.clone().find(|(own, unit)| own == unit);
        let ratio = match same_unit.or_else(|| pairs.find(|(own, unit)| own.base == unit.base)) {
            Some((own, unit)) => own.size / unit.size,
            None if self.units.is_empty() || units.is_empty() => 1.0,
            None if !self.has_unit && units[0].base == "s" => 1.0,
            None => return None,
        };
        let is_converted = (ratio - 1.0).abs() > 1e-6;
        if same_digits && !is_converted {
            return Some(if said.in_words {
                Likeness::Reworded
            } else {
                Likeness::Verbatim
            });
        }
        let is_code = |word: &Word| {
            word.key.starts_with('0') && word.key.len() > 1 && !word.key.contains('.')
        };
        if is_code(&self.digits)
            || is_code(&text[place])
            || self.digits.key.len() > 15 && self.number.step == 1.0
        {
            return None;
        }
        let is_percentage =
            self.units.is_empty() && units.first().is_some_and(|unit| unit.base == "%");
        let size = self.number.size
            * if is_percentage && self.number.size <= 1.0 {
                100.0
            } else {
                ratio
            };
        let size = size * self.scale.filter(|_| said.scale > 1.0).unwrap_or(1.0);
        let error = (size - said.size).abs();
        let is_hedged = text[place.saturating_sub(2)..place]
            .iter()
            .any(|word| word.is(Class::Approximator));
        let is_rounded = error < said.step * 0.999 && error <= size * ROUNDING;
        let is_round = said.size % 10.0 == 0.0 && error <= size * 0.05;
        let is_close = error <= size * 1e-9
            || (is_rounded && !is_short(said, size, is_converted))
            || (is_hedged && (is_round || error <= said.step / 2.0));
        is_close.then_some(Likeness::Reworded)
    }
}

/// The most that a number may lose by rounding with no word such as "about" before it.
const ROUNDING: f64 = 0.03;

/// Whether rounding took too much to pass unannounced: 1104 for 1104.1 passes, but 89 for 89.99 does not.
fn is_short(said: Number, size: f64, is_converted: bool) -> bool {
    let is_nearest = (size - said.size).abs() <= said.step * 0.500_001;
    let is_slight = (size - said.size).abs() <= size * 0.002;
    !(is_slight || (is_nearest && (is_converted || said.scale > 1.0)))
}
