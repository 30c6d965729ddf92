//! What a record leads the check to look for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::evidence::Evidence;
use super::wordings::{Meaning, Property, Wordings, property_key, truth};
use super::{Report, verdict};
use crate::record::{Fact, Record, property_words};
use crate::text::mention::{Class, Matcher, Mention, Sort, Word, Words};

/// A record, prepared once for checking many texts.
#[derive(Debug)]
pub struct RecordCheck<'a> {
    pub(super) record: &'a Record,
    pub(super) matcher: Matcher,
    pub(super) facts: Vec<Expected<'a>>,
    /// For each of the matcher's values, what it is to the record.
    pub(super) roles: Vec<Role>,
    pub(super) files: Vec<File<'a>>,
    /// The roots of all the record's words, and those words.
    pub(super) sources: FxHashMap<u64, String>,
    /// How many values each property with several has, which a text may count.
    pub(super) list_lengths: FxHashSet<usize>,
    /// For a stem, the facts that it is a cue of.
    pub(super) cued: FxHashMap<String, Vec<usize>>,
}

/// One fact.
#[derive(Debug)]
pub(super) struct Expected<'a> {
    /// The matcher's value that says it, which for a yes or a no is the property's own words.
    pub value: usize,
    pub subject: Option<usize>,
    pub truth: Option<bool>,
    /// A 0 or a 1 may be a count or an answer; this is the matcher's value if it is an answer.
    pub as_answer: Option<(usize, bool)>,
    /// Whether the value is something like `n/a`.
    pub is_blank: bool,
    pub cues: Vec<String>,
    pub wording: Option<&'a Property>,
    /// Whether the wordings list its value.
    pub is_listed: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Role {
    pub facts: Vec<usize>,
    pub is_subject: bool,
    pub is_qualifier: bool,
    /// Whether it stands for the words of a yes-or-no property.
    pub is_question: bool,
}

/// A wordings file as it bears on one record.
#[derive(Debug)]
pub(super) struct File<'a> {
    pub wordings: &'a Wordings,
    /// Whether the record is of the file's domain, so that properties it lacks are additions.
    pub fits: bool,
    /// The record's facts for each of the file's properties.
    pub facts_of: FxHashMap<usize, Vec<usize>>,
    /// The fact that a phrase says, and whether the phrase is for the fact's very value.
    pub says: FxHashMap<Meaning, (usize, bool)>,
}

impl<'a> RecordCheck<'a> {
    pub(super) fn new(record: &'a Record, wordings: impl Iterator<Item = &'a Wordings>) -> Self {
        let file = |wordings| File {
            wordings,
            fits: true,
            facts_of: FxHashMap::default(),
            says: FxHashMap::default(),
        };
        let mut check = Self {
            record,
            matcher: Matcher::default(),
            facts: Vec::with_capacity(record.facts.len()),
            roles: Vec::new(),
            files: wordings.map(file).collect(),
            sources: FxHashMap::default(),
            list_lengths: list_lengths(record),
            cued: FxHashMap::default(),
        };
        record.facts.iter().for_each(|fact| check.add_fact(fact));
        check.add_sources(&Words::new(&property_words(
            record.category.as_deref().unwrap_or(""),
        )));
        for file in &mut check.files {
            file.fits &= !file.says.is_empty();
        }
        check
            .files
            .retain(|file| !file.facts_of.is_empty() || file.wordings.has_names);
        check
    }

    pub fn check(&self, text: &str) -> Report {
        verdict::judge(&Evidence::gather(self, &Words::new(text)))
    }

    pub(crate) fn mentions(&self, text: &str) -> Vec<Mention> {
        self.matcher.find(text)
    }

    /// Whether texts leave this fact to be understood, as they do a person's gender.
    pub(crate) fn is_implied(&self, fact: usize) -> bool {
        self.facts[fact].wording.is_some_and(|known| known.implied)
    }

    /// Whether this fact is a yes or a no.
    pub(crate) fn is_answer(&self, fact: usize) -> bool {
        self.facts[fact].truth.is_some()
    }

    pub(crate) fn is_blank(&self, fact: usize) -> bool {
        self.facts[fact].is_blank
    }

    /// Whether the wordings know this fact's property, and its value if that is no name.
    pub(crate) fn has_wording(&self, fact: usize) -> bool {
        let expected = &self.facts[fact];
        let is_name = self.matcher.sort(expected.value) == Sort::Name;
        self.record.facts[fact].names_subject()
            || (expected.wording)
                .is_some_and(|known| !known.closed || expected.is_listed || is_name)
    }

    fn add_fact(&mut self, fact: &Fact) {
        let index = self.facts.len();
        let property = property_words(&fact.property);
        let (property, value) = (Words::new(&property), Words::new(&fact.value));
        let subject = (!fact.subject.is_empty()).then(|| self.add_subject(&fact.subject));
        let is_bit = matches!(fact.value.as_str(), "0" | "1");
        let question = if is_bit || truth(&value).is_some() {
            question(&property)
        } else {
            String::new()
        };
        let truth = truth(&value).filter(|_| !question.is_empty() && !fact.names_subject());
        let as_answer = (is_bit && !question.is_empty())
            .then(|| (self.add_question(&question, index), fact.value == "1"));
        let said_by = match truth {
            Some(_) => self.add_question(&question, index),
            None => {
                let added = self.add_value(&fact.value, &fact.property);
                self.roles[added].facts.push(index);
                added
            }
        };
        for qualifier in &fact.qualifiers {
            let added = self.add_value(&qualifier.value, &qualifier.property);
            self.roles[added].is_qualifier = true;
            self.add_sources(&Words::new(&qualifier.value));
            self.add_sources(&Words::new(&property_words(&qualifier.property)));
        }
        self.add_sources(&property);
        self.add_sources(&value);
        let (wording, is_listed) = self.find_wording(fact, &value, index);
        let is_cue = |word: &&Word| !word.is(Class::Function);
        let own_cues = property
            .iter()
            .filter(is_cue)
            .map(|word| word.stem().to_owned());
        let cues: FxHashSet<_> = own_cues
            .chain(wording.into_iter().flat_map(|known| known.cues.clone()))
            .collect();
        for cue in &cues {
            self.cued.entry(cue.clone()).or_default().push(index);
        }

        self.facts.push(Expected {
            value: said_by,
            subject,
            truth,
            as_answer,
            is_blank: is_blank(&value),
            cues: cues.into_iter().collect(),
            wording,
            is_listed,
        });
    }

    fn add_value(&mut self, value: &str, property: &str) -> usize {
        let index = self.matcher.add(value, property);
        self.roles.resize_with(self.matcher.len(), Role::default);
        index
    }

    fn add_subject(&mut self, subject: &str) -> usize {
        let index = self.add_value(subject, "");
        if !std::mem::replace(&mut self.roles[index].is_subject, true) {
            self.add_sources(&Words::new(subject));
        }
        index
    }

    fn add_question(&mut self, question: &str, fact: usize) -> usize {
        let index = self.add_value(question, "");
        self.roles[index].is_question = true;
        self.roles[index].facts.push(fact);
        index
    }

    fn add_sources(&mut self, words: &Words) {
        for word in words.iter() {
            self.sources
                .entry(word.root)
                .or_insert_with(|| word.key.clone());
        }
    }

    /// The first file's entry for the fact's property, and whether that lists the fact's value.
    fn find_wording(
        &mut self,
        fact: &Fact,
        value: &Words,
        index: usize,
    ) -> (Option<&'a Property>, bool) {
        let mut found = (None, false);
        let key = property_key(&fact.property);
        for file in &mut self.files {
            let property = file.wordings.property(&key).filter(|_| found.0.is_none());
            let Some(property) = property else {
                file.fits = false;
                continue;
            };
            let wording = &file.wordings.properties[property];
            file.facts_of.entry(property).or_default().push(index);
            let listed = wording.value(value);
            if let Some(listed) = listed {
                file.says
                    .insert(Meaning::Value(property, listed), (index, true));
                for &other in &wording.values[listed].also {
                    file.says
                        .entry(Meaning::Value(property, other))
                        .or_insert((index, false));
                }
            }
            found = (Some(wording), listed.is_some());
        }
        found
    }

    pub(super) fn has_source(&self, word: &Word) -> bool {
        self.sources.contains_key(&word.root) || self.cued.contains_key(word.stem())
    }
}

fn is_blank(value: &Words) -> bool {
    matches!(
        value.text.trim(),
        "" | "?" | "-" | "–" | "—" | "n/a" | "N/A" | "#N/A" | "dont_care"
    ) || matches!(&**value, [word] if word.is(Class::Blank))
}

fn list_lengths(record: &Record) -> FxHashSet<usize> {
    let mut lengths = FxHashMap::default();
    for fact in &record.facts {
        *lengths.entry((&fact.subject, &fact.property)).or_default() += 1;
    }
    lengths.into_values().filter(|&length| length > 1).collect()
}

/// The words that say a yes-or-no property: "rain cover" for `has_rain_cover`.
fn question(property: &Words) -> String {
    let matters = |word: &Word| !word.is(Class::Function) || word.is(Class::Negator);
    let is_topic = |word: &Word| matters(word) && !word.is(Class::Availability);
    let ends = |test: &dyn Fn(&Word) -> bool| {
        Some(property.iter().position(test)?..property.iter().rposition(test)? + 1)
    };
    let places = ends(&is_topic).or_else(|| ends(&matters));
    places.map_or(String::new(), |places| {
        property.text[property.bytes(&places)].to_owned()
    })
}
