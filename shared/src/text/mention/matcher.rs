//! Finds many values in one text, and settles which of them each word says.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::dates::Date;
use super::name::Name;
use super::quantity::Quantity;
use super::words::{Gap, Words};
use super::{Likeness, Mention, times};
use crate::record::{Record, property_words};

/// The most words in a text that is searched word by word for a misspelt name or a rounded
/// number. Longer texts use the index alone, which keeps the time linear.
pub(super) const LONGEST_SEARCHED: usize = 500;

/// Words that may say a value.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub value: usize,
    pub places: Range<usize>,
    pub likeness: Likeness,
    /// How many more words may belong to it, as "Texas" does to "Paris".
    pub(super) tail: usize,
    /// Whether it has a word in another form, as "Italian" is of "Italy".
    pub is_derived: bool,
    /// Of two that overlap, the heavier is kept.
    pub(super) weight: f32,
}

impl Candidate {
    pub(super) fn new(places: Range<usize>, likeness: Likeness, weight: f32) -> Self {
        Self {
            value: 0,
            places,
            likeness,
            tail: 0,
            is_derived: false,
            weight,
        }
    }
}

/// What sort of thing a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Date,
    Number,
    Name,
    /// Common words.
    Phrase,
    /// So many common words that a text may fairly put them in its own.
    Prose,
}

#[derive(Clone, Debug)]
enum Form {
    /// With the root of its year, and its words as written.
    Date(Date, Option<u64>, Name),
    /// In minutes since midnight.
    Time(u32, Name),
    Quantity(Box<Quantity>),
    Name(Name),
}

/// A record's subjects and values, prepared once to be found in many texts.
#[derive(Clone, Debug, Default)]
pub struct Matcher {
    values: Vec<(String, Form)>,
    indices: FxHashMap<String, usize>,
}

impl Matcher {
    pub fn of(record: &Record) -> Self {
        let mut matcher = Self::default();
        for fact in &record.facts {
            if !fact.subject.is_empty() {
                matcher.add(&fact.subject, "");
            }
            matcher.add(&fact.value, &fact.property);
        }
        matcher
    }

    /// Adds a value of `property`, unless it is there already, and gives its index.
    pub(crate) fn add(&mut self, value: &str, property: &str) -> usize {
        if let Some(&index) = self.indices.get(value) {
            if let Form::Quantity(quantity) = &mut self.values[index].1
                && let Some(other) = Quantity::parse(&Words::new(value), &property_words(property))
            {
                quantity.widen(other);
            }
            return index;
        }
        let words = Words::new(value);
        let form = match words.dates.as_slice() {
            [(places, date)] if places.start == 0 && is_midnight(&words, places.end) => {
                let year = words[places.clone()]
                    .iter()
                    .find(|word| word.key.len() == 4 && word.number.is_some());
                Form::Date(*date, year.map(|word| word.root), Name::parse(&words))
            }
            _ => match Quantity::parse(&words, &property_words(property)) {
                Some(quantity) => Form::Quantity(Box::new(quantity)),
                None => match times::parse(&words) {
                    Some(minutes) => Form::Time(minutes, Name::parse(&words)),
                    None => Form::Name(Name::parse(&words)),
                },
            },
        };
        self.indices.insert(value.to_owned(), self.values.len());
        self.values.push((value.to_owned(), form));
        self.values.len() - 1
    }

    pub(crate) fn len(&self) -> usize {
        self.values.len()
    }

    pub(crate) fn sort(&self, value: usize) -> Sort {
        match &self.values[value].1 {
            Form::Date(..) => Sort::Date,
            Form::Time(..) | Form::Quantity(_) => Sort::Number,
            Form::Name(name) if name.is_prose => Sort::Prose,
            Form::Name(name) if name.is_proper => Sort::Name,
            Form::Name(_) => Sort::Phrase,
        }
    }

    /// Whether a value is a list or prose, which can state other values within it.
    pub(crate) fn has_items(&self, value: usize) -> bool {
        matches!(&self.values[value].1, Form::Name(name) if name.is_list || name.is_prose)
    }

    pub(crate) fn index(&self, value: &str) -> Option<usize> {
        self.indices.get(value).copied()
    }

    /// Every mention in `text`, in order. No two overlap.
    pub fn find(&self, text: &str) -> Vec<Mention> {
        let words = Words::new(text);
        let mention = |found: Candidate| Mention {
            value: self.values[found.value].0.clone(),
            range: self.bytes(&words, &found),
            likeness: found.likeness,
            is_derived: found.is_derived,
        };
        self.choose(&words, &self.candidates(&words))
            .into_iter()
            .map(mention)
            .collect()
    }

    /// The text with each mention replaced by the `name` of its value, if that has one, and `padding` on each side.
    pub(crate) fn replace<'a>(
        &self,
        text: &str,
        name: impl Fn(&str) -> Option<&'a str>,
        padding: &'a str,
    ) -> String {
        let (mut result, mut done) = (String::with_capacity(text.len()), 0);
        // "610m" must not become the one token "PATIENT-1m", and a space would turn a quotation mark round.
        let beside = |neighbour: Option<char>| match neighbour {
            Some('"') => "",
            Some(c) if c.is_alphanumeric() => " ",
            _ => padding,
        };
        for mention in self.find(text) {
            if let Some(name) = name(&mention.value) {
                result.push_str(&text[done..mention.range.start]);
                done = mention.range.end;
                let (before, after) = (result.chars().next_back(), text[done..].chars().next());
                result.extend([beside(before), name, beside(after)]);
            }
        }
        result + &text[done..]
    }

    /// All the words that may say each value, the best first.
    pub(crate) fn candidates(&self, text: &Words) -> Vec<Candidate> {
        let mut found = Vec::new();
        for (index, (_, form)) in self.values.iter().enumerate() {
            let before = found.len();
            match form {
                Form::Date(date, year, written) => {
                    find_date(date, *year, written, text, &mut found)
                }
                Form::Quantity(quantity) => quantity.find(text, &mut found),
                Form::Time(minutes, _) if text.len() <= LONGEST_SEARCHED => {
                    found.extend(times::find(*minutes, text))
                }
                Form::Time(_, name) | Form::Name(name) => name.find(text, &mut found),
            }
            found[before..]
                .iter_mut()
                .for_each(|candidate| candidate.value = index);
        }
        let rank = |found: &Candidate| found.weight - DOUBT[found.likeness as usize];
        found.sort_by(|a, b| {
            rank(b)
                .total_cmp(&rank(a))
                .then(a.places.start.cmp(&b.places.start))
        });
        found
    }

    /// The candidates that stand, in the text's order.
    pub(crate) fn choose(&self, text: &Words, candidates: &[Candidate]) -> Vec<Candidate> {
        let mut choice = Choice {
            candidates,
            owners: vec![None; text.len()],
            counts: vec![0; self.values.len()],
        };
        for (index, candidate) in candidates.iter().enumerate() {
            if choice.rivals(&candidate.places).is_empty() {
                choice.take(index);
            }
        }
        // A value that lost all its words takes some back from one that has others.
        for (index, candidate) in candidates.iter().enumerate() {
            if choice.counts[candidate.value] > 0 || candidate.likeness > Likeness::Shortened {
                continue;
            }
            let rivals = choice.rivals(&candidate.places);
            let yields = |&rival: &usize| {
                let rival = &candidates[rival];
                let is_loose = rival.likeness > Likeness::Verbatim
                    || (rival.places == candidate.places && !candidate.is_derived);
                is_loose && rival.tail == 0 && choice.is_spare(rival)
            };
            if rivals.iter().all(yields) {
                rivals.into_iter().for_each(|rival| choice.release(rival));
                choice.take(index);
            }
        }
        choice.with_tails(text)
    }

    /// A mention's bytes, with the sign, bracket or full stop that belongs to it.
    pub(crate) fn bytes(&self, text: &Words, found: &Candidate) -> Range<usize> {
        let value = self.values[found.value].0.trim_matches('"');
        let Range { mut start, mut end } = text.bytes(&found.places);
        if let Some(sign) = value.chars().next().filter(|c| "-−+~#(.@".contains(*c))
            && text.before(found.places.start).ends_with(sign)
        {
            start -= sign.len_utf8();
        }
        let said = &text.text[start..end];
        let rest = &text.text[end..];
        let next = text.get(found.places.end);
        let goes_on = next.is_some_and(|next| next.gap < Gap::Stop && !next.is_capitalised);
        if said.matches('(').count() > said.matches(')').count()
            && rest.trim_start().starts_with(')')
        {
            end += rest.find(')').map_or(0, |at| at + 1);
        } else if (value.ends_with('!') && rest.starts_with('!'))
            || (rest.starts_with('.') && text[found.places.end - 1].is_initials && goes_on)
        {
            end += 1;
        }
        start..end
    }
}

/// What a candidate's weight loses for each [`Likeness`].
const DOUBT: [f32; 5] = [0.0, 0.15, 0.3, 0.35, 0.6];

/// Whether nothing follows a date but, as exports add, a time of all zeros.
fn is_midnight(value: &Words, from: usize) -> bool {
    value[from..]
        .iter()
        .all(|word| word.key.bytes().all(|byte| b"0tz".contains(&byte)))
}

fn find_date(
    date: &Date,
    year: Option<u64>,
    written: &Name,
    text: &Words,
    found: &mut Vec<Candidate>,
) {
    let before = found.len();
    let mut add = |(places, said): &(Range<usize>, Date)| {
        if said.agrees_with(date) {
            let likeness = if said.parts() == date.parts() {
                Likeness::Reworded
            } else {
                Likeness::Fragment
            };
            found.push(Candidate::new(
                places.clone(),
                likeness,
                places.len() as f32 + 0.5,
            ));
        }
    };
    match year.filter(|_| text.len() > LONGEST_SEARCHED) {
        Some(year) => text
            .places(year)
            .filter_map(|place| text.date_at(place))
            .for_each(&mut add),
        None => text.dates.iter().for_each(&mut add),
    }
    if found.len() == before {
        let mut spelt = Vec::new();
        written.find(text, &mut spelt);
        found.extend(
            spelt
                .into_iter()
                .filter(|found| found.likeness == Likeness::Verbatim),
        );
    }
    if found.len() == before {
        let bare = year
            .into_iter()
            .flat_map(|year| text.places(year))
            .filter(|&place| text.date_at(place).is_none());
        found.extend(bare.map(|place| Candidate::new(place..place + 1, Likeness::Fragment, 1.0)));
    }
}

/// Which candidate owns each word.
struct Choice<'a> {
    candidates: &'a [Candidate],
    owners: Vec<Option<usize>>,
    /// For each value, its mentions that are more than fragments.
    counts: Vec<usize>,
}

impl Choice<'_> {
    fn rivals(&self, places: &Range<usize>) -> Vec<usize> {
        let mut rivals: Vec<_> = self.owners[places.clone()]
            .iter()
            .flatten()
            .copied()
            .collect();
        rivals.dedup();
        rivals
    }

    fn is_spare(&self, candidate: &Candidate) -> bool {
        self.counts[candidate.value] > usize::from(candidate.likeness < Likeness::Fragment)
    }

    fn take(&mut self, index: usize) {
        let candidate = &self.candidates[index];
        self.owners[candidate.places.clone()].fill(Some(index));
        self.counts[candidate.value] += usize::from(candidate.likeness < Likeness::Fragment);
    }

    fn release(&mut self, index: usize) {
        let candidate = &self.candidates[index];
        self.owners[candidate.places.clone()].fill(None);
        self.counts[candidate.value] -= usize::from(candidate.likeness < Likeness::Fragment);
    }

    /// "Paris, Texas" is one mention, unless Texas is a value that is said nowhere else.
    fn with_tails(mut self, text: &Words) -> Vec<Candidate> {
        let mut chosen = Vec::new();
        let mut place = 0;
        while place < text.len() {
            let Some(index) = self.owners[place] else {
                place += 1;
                continue;
            };
            let mut candidate = self.candidates[index].clone();
            let tail = candidate.places.end..candidate.places.end + candidate.tail;
            let rivals = self.rivals(&tail);
            let yields = |&rival: &usize| {
                let rival = &self.candidates[rival];
                rival.places.end <= tail.end
                    && (self.is_spare(rival) || rival.likeness == Likeness::Fragment)
            };
            if rivals.iter().all(yields) {
                rivals.into_iter().for_each(|rival| self.release(rival));
                candidate.places.end = tail.end;
            }
            place = candidate.places.end;
            chosen.push(candidate);
        }
        chosen
    }
}
