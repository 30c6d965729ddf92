//! From a rating as it was typed to its number: `4`, `3,5`, `4 - Good`, `Good`, `Godo`.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::vocabulary::VOCABULARY;
use crate::record::{Place, ReadError, quoted};

/// More kinds of word than any scale has, with all their misspellings.
const MAX_LABELS: usize = 200;

/// Larger numbers would overflow when squared, and are no ratings.
const LARGEST: f64 = 1e15;

fn plain_number(cell: &str) -> Option<f64> {
    match *cell.as_bytes() {
        [digit @ b'0'..=b'9'] => Some(f64::from(digit - b'0')),
        _ => cell.parse().ok().filter(|n: &f64| n.abs() < LARGEST),
    }
}

/// The number in `3,5`, `80%`, `4/5`, `4 - Good` or `Good (4)`.
fn typed_number(cell: &str) -> Option<f64> {
    let cell = cell.nfkc().collect::<String>().replace('−', "-");
    let is_numeric = |c: char| c.is_ascii_digit() || "+-.,".contains(c);
    let bracketed = cell.strip_suffix(')').and_then(|c| c.rsplit_once('('));
    let cell = match bracketed {
        Some((_, inside)) if !cell.starts_with(is_numeric) => inside,
        _ => &cell,
    };
    let (number, rest) = cell.split_at(cell.find(|c| !is_numeric(c)).unwrap_or(cell.len()));
    let top = [" out of ", "/", " / "].map(|mark| rest.strip_prefix(mark));
    let has_top = (top.into_iter().flatten()).any(|top| top.parse::<u8>().is_ok());
    let is_alone = has_top || !rest.contains(|c: char| c.is_ascii_digit());
    let number = number.trim_end_matches(['-', '.', ',']).replace(',', ".");
    plain_number(&number).filter(|_| is_alone)
}

fn words_of(label: &str) -> String {
    let lower = label.nfkc().collect::<String>().to_lowercase();
    let words = lower.split(|c: char| c.is_whitespace() || "_-.".contains(c));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.join(" ")
}

#[derive(Clone, Copy)]
struct Scale<'a> {
    labels: &'a [String],
    first: usize,
}

impl Scale<'_> {
    fn all(given: &[String]) -> Vec<Scale<'_>> {
        let from_one = |labels| Scale { labels, first: 1 };
        if !given.is_empty() {
            return vec![from_one(given)];
        }
        let (labels, first) = (&VOCABULARY.binary, 0);
        let usual = VOCABULARY.scales.iter().map(|labels| from_one(labels));
        usual.chain([Scale { labels, first }]).collect()
    }

    /// The value of the one label that is so many slips of the finger from `words`.
    fn value_at(self, words: &str, slips: usize) -> Option<usize> {
        let is_near = |wording: &str| {
            let wording = words_of(wording);
            let is_long = wording.len() > 3 && words.len() <= wording.len() + 1;
            wording == words || is_long && strsim::osa_distance(&wording, words) <= slips
        };
        let mut near = (self.labels.iter().zip(self.first..))
            .filter(|(label, _)| is_near(label) || label.split('/').any(is_near));
        let (_, value) = near.next()?;
        near.next().is_none().then_some(value)
    }

    fn value(self, words: &str) -> Option<usize> {
        self.value_at(words, 0).or_else(|| self.value_at(words, 1))
    }

    fn described(self) -> String {
        let step = |(label, value): (&String, usize)| {
            format!("{} {value}", label.split('/').next().unwrap_or_default())
        };
        let steps: Vec<_> = self.labels.iter().zip(self.first..).map(step).collect();
        steps.join(", ")
    }
}

/// Whether a cell could be a rating, by the user's scale or by any usual one.
pub fn is_rating(cell: &str, given: &[String]) -> bool {
    let is_label = || {
        let words = words_of(cell);
        (Scale::all(given).iter()).any(|scale| scale.value(&words).is_some())
    };
    plain_number(cell).is_some() || typed_number(cell).is_some() || is_label()
}

struct Label {
    typed: String,
    place: Place,
    /// The values that wait for this label's number.
    uses: Vec<usize>,
}

/// Gathers one measure's values. Labels get their numbers at the end, when their scale is clear.
#[derive(Default)]
pub struct Values {
    values: Vec<(u32, f64)>,
    labels: Vec<Label>,
    label_of: FxHashMap<String, usize>,
    /// The first number whose comma may part thousands, and whether another's cannot.
    doubtful_comma: Option<(String, Place)>,
    has_decimal_comma: bool,
}

impl Values {
    pub fn add(&mut self, text: u32, cell: &str, place: Place) -> Result<(), ReadError> {
        let number = match plain_number(cell) {
            None => self.unusual(cell, place)?,
            Some(number) => number,
        };
        self.values.push((text, number));
        Ok(())
    }

    fn unusual(&mut self, cell: &str, place: Place) -> Result<f64, ReadError> {
        if let Some(&label) = self.label_of.get(cell) {
            self.labels[label].uses.push(self.values.len());
            return Ok(f64::NAN);
        }
        if let Some(number) = typed_number(cell) {
            self.note_comma(cell, place);
            return Ok(number);
        }
        self.label_of.insert(cell.to_owned(), self.labels.len());
        self.labels.push(Label {
            typed: cell.to_owned(),
            place,
            uses: vec![self.values.len()],
        });
        if self.labels.len() > MAX_LABELS {
            return Err(no_rating(&self.labels[0]));
        }
        Ok(f64::NAN)
    }

    fn note_comma(&mut self, cell: &str, place: Place) {
        let Some((whole, rest)) = cell.split_once(',') else {
            return;
        };
        match rest.bytes().take_while(u8::is_ascii_digit).count() {
            0 => {}
            3 if whole.trim_start_matches('-') != "0" => {
                (self.doubtful_comma).get_or_insert_with(|| (cell.to_owned(), place));
            }
            _ => self.has_decimal_comma = true,
        }
    }

    /// `given` is the user's own scale, if they have one.
    pub fn finish(
        mut self,
        given: &[String],
        notes: &mut Vec<String>,
    ) -> Result<Vec<(u32, f64)>, ReadError> {
        if let Some((cell, place)) = self.doubtful_comma.filter(|_| !self.has_decimal_comma) {
            return Err(ReadError::new(format!(
                "the comma in {} may part decimals or thousands; write a decimal point, or no mark",
                quoted(&cell)
            ))
            .at(place));
        }
        if self.labels.is_empty() {
            return Ok(self.values);
        }
        let scale = choose_scale(&self.labels, given)?;
        notes.push(format!(
            "counted the labels as {} (change with --scale)",
            scale.described()
        ));
        for label in &self.labels {
            let words = words_of(&label.typed);
            let value = scale.value(&words).expect("the scale has every label");
            if scale.value_at(&words, 0).is_none() {
                let (typed, meant) = (quoted(&label.typed), &scale.labels[value - scale.first]);
                let meant = quoted(meant.split('/').next().unwrap_or_default());
                notes.push(format!(
                    "took {typed} to be {meant}, first on {}",
                    label.place
                ));
            }
            for &at in &label.uses {
                self.values[at].1 = value as f64;
            }
        }
        Ok(self.values)
    }
}

/// The shortest scale that has all the labels, unless another as short numbers them otherwise.
fn choose_scale<'a>(labels: &[Label], given: &'a [String]) -> Result<Scale<'a>, ReadError> {
    let words: Vec<_> = labels.iter().map(|label| words_of(&label.typed)).collect();
    let values = |scale: &Scale| -> Vec<_> { words.iter().map(|w| scale.value(w)).collect() };
    let misfit = |scale: &Scale| {
        let unknown = values(scale).iter().filter(|value| value.is_none()).count();
        (unknown, scale.labels.len())
    };
    let mut scales = Scale::all(given);
    scales.sort_by_cached_key(misfit);
    let (best, numbers) = (scales[0], values(&scales[0]));
    if let Some(unknown) = numbers.iter().position(Option::is_none) {
        return Err(no_rating(&labels[unknown]));
    }
    let is_rival = |other: &&Scale| misfit(other) == misfit(&best) && values(other) != numbers;
    match scales.iter().find(is_rival) {
        None => Ok(best),
        Some(rival) => Err(ReadError::new(format!(
            "the labels may count as {}, or as {}; list yours from worst to best with --scale",
            best.described(),
            rival.described()
        ))
        .at(labels[0].place)),
    }
}

fn no_rating(label: &Label) -> ReadError {
    ReadError::new(format!(
        "{} is neither a number nor a label of the scale; mend the cell, or list your labels from worst to best with --scale",
        quoted(&label.typed)
    ))
    .at(label.place)
}
