//! What the data as a whole tells about a draft's words and slots.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, Part, Saying, Slot, Word};
use crate::english::Sections;
use crate::record::{Record, Shape, property_words};
use crate::template::wording;

/// A property with no more values than this is a choice among them, as a rating is.
const MOST_CHOICES: usize = 12;
/// A plain word belongs to a property if this share of the sentences that say it have the word.
const USUAL: f64 = 0.05;
/// A name, a number or a label needs this share, as "out of 5" and "is a <colour> kite" have.
const HABITUAL: f64 = 0.7;
/// Below this chance, that a word keeps to some values is no accident.
const UNLIKELY: f64 = 0.05;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// It may say more than its facts.
    Unexplained,
    /// Its words often go with its properties, so it will do if the whole sentence recurs.
    Likely,
    /// Its words are those of its properties' names, or nearly always go with them.
    Certain,
}

/// The values that suit a slot's place in its sentence.
pub(super) enum Suiting<'r> {
    Any,
    Only(Vec<&'r str>),
    AllBut(Vec<&'r str>),
}

struct WordLists {
    neutral: FxHashSet<&'static str>,
    loaded: FxHashSet<&'static str>,
    negations: FxHashSet<&'static str>,
}

static WORDS: LazyLock<WordLists> = LazyLock::new(|| {
    let lists = Sections(include_str!("words.txt"));
    WordLists {
        neutral: lists.set("neutral"),
        loaded: lists.set("loaded"),
        negations: lists.set("negations"),
    }
});

/// A property's values in the whole data.
#[derive(Default)]
struct Values<'r> {
    counts: FxHashMap<&'r str, usize>,
    total: usize,
    /// Sorted.
    numbers: Vec<f64>,
    /// The words of its name.
    name: Vec<String>,
    /// How many drafts say it.
    drafts: usize,
}

impl Values<'_> {
    fn is_choice(&self) -> bool {
        self.counts.len() <= MOST_CHOICES && self.total >= 2 * self.counts.len()
    }

    fn share(&self, value: &str) -> f64 {
        self.counts
            .get(value)
            .map_or(0.0, |&count| count as f64 / self.total as f64)
    }
}

/// How one word and one property occur together.
#[derive(Default)]
struct Company<'r> {
    /// The drafts that have the word and say the property.
    drafts: usize,
    /// The records that have the word in a draft and have the property, said or not.
    records: usize,
    last_record: Option<usize>,
    choices: Vec<&'r str>,
    numbers: Option<(f64, f64)>,
}

/// A slot's property, with the words just before and after it.
type Context<'r> = (&'r str, &'r str, &'r str);

pub(super) struct Evidence<'r> {
    records: &'r [Record],
    values: FxHashMap<&'r str, Values<'r>>,
    /// The one-word values of choices, in lower case.
    choice_words: FxHashSet<String>,
    company: FxHashMap<(&'r str, &'r str), Company<'r>>,
    contexts: FxHashMap<Context<'r>, FxHashMap<&'r str, usize>>,
}

impl<'r> Evidence<'r> {
    pub fn of(records: &'r [Record], drafts: &'r [Draft<'r>]) -> Self {
        let mut values = FxHashMap::<_, Values>::default();
        for fact in records.iter().flat_map(|record| &record.facts) {
            let values = values.entry(fact.property.as_str()).or_default();
            *values.counts.entry(&fact.value).or_default() += 1;
            values.total += 1;
            values.numbers.extend(wording::number(&fact.value));
        }
        let mut choice_words = FxHashSet::default();
        for (property, values) in &mut values {
            values.numbers.sort_unstable_by(f64::total_cmp);
            let name = property_words(property);
            values.name = name
                .split(|c: char| !c.is_alphanumeric())
                .map(str::to_owned)
                .collect();
            if values.is_choice() {
                let words = values
                    .counts
                    .keys()
                    .filter(|value| value.chars().all(char::is_alphabetic));
                choice_words.extend(words.map(|value| value.to_lowercase()));
            }
        }
        let mut evidence = Self {
            records,
            values,
            choice_words,
            company: FxHashMap::default(),
            contexts: FxHashMap::default(),
        };
        for draft in drafts {
            evidence.count(draft);
        }
        evidence
    }

    fn count(&mut self, draft: &'r Draft<'r>) {
        for (place, slot) in draft.slots() {
            let property = slot.fact.property.as_str();
            self.values.entry(property).or_default().drafts += 1;
            if !matches!(slot.saying, Saying::Words(_)) {
                let seen = self
                    .contexts
                    .entry(context(draft, place, slot))
                    .or_default();
                *seen.entry(&slot.fact.value).or_default() += 1;
            }
        }
        let words = draft.words.iter().map(|word| word.lower.as_str());
        for word in words.filter(|word| !WORDS.neutral.contains(word)) {
            for (_, slot) in draft.slots() {
                self.company
                    .entry((word, &slot.fact.property))
                    .or_default()
                    .drafts += 1;
            }
            for fact in &self.records[draft.record].facts {
                let company = self.company.entry((word, &fact.property)).or_default();
                company.records += usize::from(company.last_record != Some(draft.record));
                company.last_record = Some(draft.record);
                if company.choices.len() <= MOST_CHOICES && !company.choices.contains(&&*fact.value)
                {
                    company.choices.push(&fact.value);
                }
                if let Some(number) = wording::number(&fact.value) {
                    let (low, high) = company.numbers.unwrap_or((number, number));
                    company.numbers = Some((low.min(number), high.max(number)));
                }
            }
        }
    }

    /// How well the draft's words are accounted for by its facts.
    pub fn standing(&self, draft: &Draft) -> Standing {
        let rewords_freely = |(_, slot): (_, &Slot)| match slot.saying {
            Saying::Words(words) if !wording::is_flag(&slot.fact.value) => {
                let (words, value) = (words.to_lowercase(), slot.fact.value.to_lowercase());
                !(self.values[slot.fact.property.as_str()].is_choice() && words.contains(&value))
            }
            _ => false,
        };
        if draft.slots().any(rewords_freely) {
            return Standing::Unexplained;
        }
        let standings = draft
            .words
            .iter()
            .map(|word| self.word_standing(word, draft));
        standings.min().unwrap_or(Standing::Certain)
    }

    fn word_standing(&self, word: &Word, draft: &Draft) -> Standing {
        let lower = word.lower.as_str();
        let properties = || draft.slots().map(|(_, slot)| slot.fact.property.as_str());
        let is_in_name = |property| {
            self.values[property]
                .name
                .iter()
                .any(|part| is_akin(part, lower))
        };
        if WORDS.negations.contains(lower) {
            let mut slots = draft.slots().map(|(_, slot)| &slot.saying);
            return match (slots.next(), slots.next()) {
                (Some(Saying::Words(_)), None) => Standing::Certain,
                _ => Standing::Unexplained,
            };
        }
        if (WORDS.neutral.contains(lower) && !word.is_name) || properties().any(is_in_name) {
            return Standing::Certain;
        }
        if WORDS.loaded.contains(lower)
            || self.choice_words.contains(lower)
            || self.hints_at_a_value(lower, draft)
        {
            return Standing::Unexplained;
        }
        let shares = properties().filter_map(|property| {
            let company = self
                .company
                .get(&(lower, property))
                .filter(|c| c.records >= 2)?;
            Some(company.drafts as f64 / self.values[property].drafts as f64)
        });
        match shares.fold(0.0, f64::max) {
            share if share >= HABITUAL => Standing::Certain,
            share if share >= USUAL && !word.is_name && !word.is_label => Standing::Likely,
            _ => Standing::Unexplained,
        }
    }

    /// Whether a word keeps to some of a property's values, as "featherweight" keeps to low
    /// weights, and the draft is not bound to that value.
    fn hints_at_a_value(&self, word: &str, draft: &Draft) -> bool {
        let facts = &self.records[draft.record].facts;
        facts.iter().any(|fact| {
            let values = &self.values[fact.property.as_str()];
            let Some(company) = self.company.get(&(word, &fact.property)) else {
                return false;
            };
            let share = match company.numbers {
                _ if values.is_choice() => company.choices.iter().map(|v| values.share(v)).sum(),
                Some((low, high)) => {
                    let below = values.numbers.partition_point(|&number| number < low);
                    let within = values.numbers.partition_point(|&number| number <= high) - below;
                    within as f64 / values.numbers.len() as f64
                }
                None => 1.0,
            };
            let mut slots = draft.slots().map(|(_, slot)| slot);
            let unlikely = match slots.find(|slot| slot.fact.property == fact.property) {
                Some(Slot {
                    saying: Saying::Words(_),
                    ..
                }) => return false,
                Some(_) => UNLIKELY,
                // Among the many properties that go unsaid, some keep company by chance.
                None => UNLIKELY / facts.len() as f64,
            };
            share < 0.8 && share.powf(company.records as f64) < unlikely
        })
    }

    /// People avoid some values in some places: "a cheap pub", but never "a less than £20 pub".
    pub fn suiting(&self, draft: &'r Draft<'r>, place: usize, slot: &'r Slot) -> Suiting<'r> {
        let values = &self.values[slot.fact.property.as_str()];
        // A graph's few values are the same facts over again, and no choice.
        let is_choice = values.is_choice() && draft.shape == Shape::Attributes;
        let Some(seen) = self
            .contexts
            .get(&context(draft, place, slot))
            .filter(|_| is_choice)
        else {
            return Suiting::Any;
        };
        let total = seen.values().sum::<usize>() as f64;
        let mut all: Vec<_> = values.counts.keys().copied().collect();
        all.sort_unstable();
        let expected = |value: &str| total * values.share(value);
        let count = |value: &str| seen.get(value).copied().unwrap_or(0) as f64;
        if !all
            .iter()
            .any(|value| expected(value) >= 4.0 && count(value) < 0.25 * expected(value))
        {
            return Suiting::Any;
        }
        // Once a place is known to be choosy, a value must be at home in it.
        let (used, avoided): (Vec<_>, Vec<_>) = all
            .into_iter()
            .partition(|value| count(value) >= 0.6 * expected(value));
        match avoided.len() {
            count if 2 * count < used.len() => Suiting::AllBut(avoided),
            _ => Suiting::Only(used),
        }
    }
}

fn context<'r>(draft: &'r Draft, place: usize, slot: &'r Slot) -> Context<'r> {
    let words_at = |place: Option<usize>| match place.and_then(|place| draft.parts.get(place)) {
        Some(Part::Words(words)) => words.split_whitespace(),
        _ => "".split_whitespace(),
    };
    let before = match words_at(place.checked_sub(1)).next_back() {
        Some("an") => "a",
        word => word.unwrap_or_default(),
    };
    let after = words_at(Some(place + 1)).next().unwrap_or_default();
    let after = after.trim_end_matches([',', '.']);
    (&slot.fact.property, before, after)
}

/// Whether two words share a stem, as "weight" and "weighs" do.
fn is_akin(a: &str, b: &str) -> bool {
    let shared = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let ending = b.get(shared..).unwrap_or("?");
    a == b
        || (shared >= 4
            && a.len() - shared <= 3
            && matches!(ending, "" | "s" | "d" | "es" | "ed" | "ing"))
}
