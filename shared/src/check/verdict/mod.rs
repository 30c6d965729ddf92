//! From the evidence in a text to a report.

mod facts;
mod repeats;
mod substitutes;

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::evidence::{Evidence, Topic};
use super::strays::{self, Stray};
use super::{ErrorKind, FactError, Report};
use crate::record::plain_value;
use crate::system::Span;

/// What a text does with one fact. Ranges are bytes.
#[derive(Clone, Debug, PartialEq)]
enum Verdict {
    Said(Vec<Range<usize>>),
    Dropped,
    /// Only these words of it are said.
    Partial(Range<usize>),
    /// These words stand in its place.
    Changed(Range<usize>),
    /// Its words are there, but the text gives the opposite answer.
    Denied(Range<usize>),
    Unchecked,
}

pub(super) fn judge(evidence: &Evidence) -> Report {
    let mut strays = strays::find(evidence);
    let mut verdicts = facts::judge(evidence, &strays);
    let mut writer = Writer {
        evidence,
        report: Report::default(),
    };
    writer.add_rivals(&mut verdicts);
    substitutes::find_swaps(evidence, &mut verdicts);
    let unnamed = substitutes::unnamed_subjects(evidence, &verdicts);
    substitutes::pair(evidence, &mut verdicts, &mut strays);
    for (fact, verdict) in verdicts.into_iter().enumerate() {
        writer.add_verdict(fact, verdict);
    }
    for fact in unnamed {
        writer.add_unnamed(fact);
    }
    for (fact, bytes) in repeats::find(evidence) {
        let message = format!(
            "{} is said again in {}",
            writer.describe(fact),
            writer.quote(&bytes)
        );
        writer.add_error(ErrorKind::Repeated, fact, Some(bytes), message);
    }
    writer.add_strays(&strays);
    let mut report = writer.report;
    report
        .spans
        .sort_by_key(|span| (span.range.start, span.fact));
    report.errors.sort_by_key(|error| {
        (
            error.fact.is_none(),
            error.fact,
            error.range.as_ref().map(|range| range.start),
        )
    });
    report
}

struct Writer<'a> {
    evidence: &'a Evidence<'a>,
    report: Report,
}

impl Writer<'_> {
    fn quote(&self, bytes: &Range<usize>) -> String {
        format!("\"{}\"", &self.evidence.text.text[bytes.clone()])
    }

    fn describe(&self, fact: usize) -> String {
        let record = self.evidence.check.record;
        let fact = &record.facts[fact];
        format!(
            "{}[{}]",
            fact.property,
            plain_value(&fact.value, record.shape)
        )
    }

    fn add_error(
        &mut self,
        kind: ErrorKind,
        fact: usize,
        range: Option<Range<usize>>,
        message: String,
    ) {
        let property = self.evidence.check.record.facts[fact].property.clone();
        self.report.errors.push(FactError {
            kind,
            property,
            fact: Some(fact),
            range,
            message,
        });
    }

    fn add_addition(&mut self, property: &str, bytes: Range<usize>, message: String) {
        let (kind, property) = (ErrorKind::Added, property.to_owned());
        self.report.errors.push(FactError {
            kind,
            property,
            fact: None,
            range: Some(bytes),
            message,
        });
    }

    fn add_verdict(&mut self, fact: usize, verdict: Verdict) {
        let (kind, cause, range) = match verdict {
            Verdict::Said(ranges) => {
                return self
                    .report
                    .spans
                    .extend(ranges.into_iter().map(|range| Span { fact, range }));
            }
            Verdict::Unchecked => return self.report.unchecked.push(fact),
            Verdict::Dropped => (ErrorKind::Dropped, "is not said".to_owned(), None),
            Verdict::Partial(bytes) => (
                ErrorKind::Dropped,
                format!("is said only in part, as {}", self.quote(&bytes)),
                Some(bytes),
            ),
            Verdict::Changed(bytes) => (
                ErrorKind::Changed,
                format!("is given as {}", self.quote(&bytes)),
                Some(bytes),
            ),
            Verdict::Denied(bytes) => (
                ErrorKind::Changed,
                format!("is contradicted at {}", self.quote(&bytes)),
                Some(bytes),
            ),
        };
        self.add_error(
            kind,
            fact,
            range,
            format!("{} {cause}", self.describe(fact)),
        );
    }

    fn add_unnamed(&mut self, fact: usize) {
        let record = self.evidence.check.record;
        let subject = plain_value(&record.facts[fact].subject, record.shape);
        let sayings = self.evidence.check.facts[fact]
            .subject
            .map(|subject| &self.evidence.of_value[subject]);
        let misspelt = sayings
            .and_then(|sayings| sayings.first())
            .map(|&saying| self.evidence.sayings[saying].bytes.clone());
        let (kind, cause) = match &misspelt {
            Some(bytes) => (
                ErrorKind::Changed,
                format!("is given as {}", self.quote(bytes)),
            ),
            None => (ErrorKind::Dropped, "is not named".to_owned()),
        };
        let message = format!("{subject}, the subject of {}, {cause}", self.describe(fact));
        self.add_error(kind, fact, misspelt, message);
    }

    /// A listed value that the record lacks changes a fact that is not said, or else is an addition.
    fn add_rivals(&mut self, verdicts: &mut [Verdict]) {
        let (evidence, facts) = (self.evidence, &self.evidence.check.facts);
        let mut seen = FxHashSet::default();
        for saying in &evidence.sayings {
            let bytes = saying.bytes.clone();
            match saying.topic {
                Topic::Rival {
                    property,
                    value,
                    fact,
                } => {
                    let is_answer = property.answer(true).or(property.answer(false)).is_some();
                    let value = if is_answer {
                        property.answer(!saying.is_negated).unwrap_or(value)
                    } else {
                        value
                    };
                    if (saying.is_negated && !is_answer) || !seen.insert((&property.name, value)) {
                        continue;
                    }
                    match fact {
                        Some(fact)
                            if matches!(verdicts[fact], Verdict::Dropped | Verdict::Partial(_)) =>
                        {
                            verdicts[fact] = Verdict::Changed(bytes)
                        }
                        // The wordings cannot tell what contradicts a value that they do not list.
                        Some(fact)
                            if !facts[fact].is_listed
                                && !evidence.text[saying.places.start].is_capitalised => {}
                        _ => {
                            let name = fact.map_or(&property.name, |fact| {
                                &evidence.check.record.facts[fact].property
                            });
                            let message = format!(
                                "{} says {name}[{}], which the record lacks",
                                self.quote(&bytes),
                                property.values[value].name
                            );
                            self.add_addition(name, bytes, message);
                        }
                    }
                }
                Topic::Fact(fact)
                    if facts[fact].truth == Some(saying.is_negated)
                        && matches!(verdicts[fact], Verdict::Said(_)) =>
                {
                    verdicts[fact] = Verdict::Denied(bytes);
                }
                _ => {}
            }
        }
    }

    fn add_strays(&mut self, strays: &[Stray]) {
        let text = self.evidence.text;
        let mut seen = FxHashSet::default();
        for stray in strays.iter().filter(|stray| stray.is_addition) {
            let bytes = text.bytes(&stray.places);
            if seen.insert(&text.text[bytes.clone()]) {
                let message = format!("{} has no source in the record", self.quote(&bytes));
                self.add_addition("", bytes, message);
            }
        }
    }
}
