//! A pack, and the pipeline that turns a record into text with it.

use super::composer::{Composer, Plan, by_rules};
use super::error::PackError;
use super::ledger::{Entry, Fate, Ledger};
use super::microplanner::Microplanner;
use super::planner::{self, Index, Reach};
use super::syntax;
use super::tree::Contents;
use super::wording::{self, find_words};
use crate::record::Record;
use crate::rules;
use crate::system::{Description, Source, Span};

/// Templates, with the wordings and settings that they use.
#[derive(Clone, Debug)]
pub struct Pack {
    pub(super) name: String,
    pub(super) source: String,
    pub(super) contents: Contents,
    index: Index,
}

impl Pack {
    /// Reads a pack in Utter's language, or template files as Poulter (2019) has them.
    ///
    /// `name` stands for the file in errors.
    pub fn parse(name: &str, source: &str) -> Result<Self, PackError> {
        let source = source.trim_start_matches('\u{feff}');
        let source = source.replace("\r\n", "\n").replace('\r', "\n");
        let contents = syntax::parse(&source).map_err(|fault| fault.in_file(name, &source))?;
        Ok(Self {
            name: name.to_owned(),
            source,
            index: Index::of(&contents),
            contents,
        })
    }

    /// One line on what the pack is for.
    pub fn summary(&self) -> &str {
        match self.contents.settings.summary.as_str() {
            "" => "A template pack",
            summary => summary,
        }
    }

    /// Where its wordings come from; empty if it does not say.
    pub fn credit(&self) -> &str {
        &self.contents.settings.credit
    }

    /// Empty if it does not say.
    pub fn licence(&self) -> &str {
        &self.contents.settings.licence
    }

    /// The text that it was read from.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether the pack's licence forbids commercial use.
    pub fn is_non_commercial(&self) -> bool {
        let licence = self.licence().to_lowercase();
        licence.split(['-', ' ']).any(|word| word == "nc")
            || licence.replace(['-', ' '], "").contains("noncommercial")
    }

    /// The share of a record's facts that the pack has its own words for, from 0 to 1.
    ///
    /// The name does not count, since any system can say it.
    pub fn fit(&self, record: &Record) -> f64 {
        let ledger = self.plan(record, 0).ledger;
        let fates = || (0..ledger.entries.len()).map(|entry| ledger.fate(entry));
        let facts = fates().filter(|&fate| fate != Fate::Name).count();
        let open = fates().filter(|&fate| fate == Fate::Open).count();
        (facts - open) as f64 / facts.max(1) as f64
    }

    /// Says every fact that the pack does not leave out on purpose: by a major template, then by
    /// the pack's sentences, then by [`rules`].
    pub fn describe(&self, record: &Record, seed: u64) -> Description {
        let plan = self.plan(record, seed);
        let entries = plan.ledger.entries.iter().enumerate();
        let left_out = entries.filter(|&(index, _)| plan.ledger.fate(index) == Fate::LeftOut);
        let mut left_out: Vec<_> = left_out.map(|(_, entry)| entry.fact).collect();
        left_out.sort_unstable();
        if plan.passages.is_empty() {
            let facts = 0..record.facts.len();
            let facts: Vec<_> = facts
                .filter(|f| left_out.binary_search(f).is_err())
                .collect();
            let description = by_rules(record, &facts, false, |part| rules::describe(part, seed));
            return Description {
                left_out,
                ..description
            };
        }
        let (text, mut spans) = Composer::compose(&self.contents, record, &plan, seed);
        share_spans(&plan.ledger, &text, &mut spans, &mut left_out);
        Description {
            text,
            source: Source::Template,
            spans,
            left_out,
        }
    }

    /// The paper's behaviour: one major template with its lists as they come, the other facts
    /// unsaid, and no text where no template fits. A pack with no major templates uses its sentences.
    pub fn describe_raw(&self, record: &Record, seed: u64) -> Option<Description> {
        let reach = match self.contents.majors.as_slice() {
            [] => Reach::All,
            _ => Reach::MajorsOnly,
        };
        let plan = self.plan_with(record, seed, reach, None);
        if plan.passages.is_empty() {
            return None;
        }
        let (text, spans) = plan.write_plainly(&self.contents);
        Some(Description {
            text,
            source: Source::Template,
            spans,
            left_out: Vec::new(),
        })
    }

    pub(super) fn plan<'a>(&'a self, record: &'a Record, seed: u64) -> Plan<'a> {
        let longest_list = self.contents.settings.longest_list;
        self.plan_with(record, seed, Reach::All, Some(longest_list))
    }

    fn plan_with<'a>(
        &'a self,
        record: &'a Record,
        seed: u64,
        reach: Reach,
        longest_list: Option<usize>,
    ) -> Plan<'a> {
        let mut ledger = Ledger::new(record, &self.contents.properties);
        ledger.set_aside(&self.contents.settings);
        let mut filler = Microplanner::new(&self.contents, ledger, longest_list, record.seed(seed));
        // A statement would misreport a question, or a search that found nothing.
        let passages = match wording::is_statement(record) || self.contents.knows_acts {
            true => planner::plan(&self.index, &mut filler, reach),
            false => Vec::new(),
        };
        Plan {
            ledger: filler.ledger,
            pieces: filler.pieces,
            passages,
        }
    }
}

/// A record without the facts that any of some packs leaves out on purpose.
pub fn without_left_out(record: &Record, packs: &[&Pack]) -> Record {
    let mut is_kept = vec![true; record.facts.len()];
    for fact in packs
        .iter()
        .flat_map(|pack| pack.describe(record, 0).left_out)
    {
        is_kept[fact] = false;
    }
    let (mut record, mut is_kept) = (record.clone(), is_kept.into_iter());
    record.facts.retain(|_| is_kept.next() == Some(true));
    record
}

/// Gives spans to the facts that other facts' words say: repeats, and parts of the name.
fn share_spans(ledger: &Ledger, text: &str, spans: &mut Vec<Span>, left_out: &mut Vec<usize>) {
    let shares = |entry: &Entry| entry.repeats.is_some() || entry.fate == Fate::InTheName;
    if left_out.is_empty() && !ledger.entries.iter().any(shares) {
        return;
    }
    let mut first_words = vec![None; ledger.facts.len()];
    for span in spans.iter().rev() {
        first_words[span.fact] = Some(span.range.clone());
    }
    for entry in ledger.entries.iter().filter(|entry| shares(entry)) {
        let source = entry.repeats.or(ledger.subjects[entry.subject].naming);
        let Some(mut range) = source.and_then(|at| first_words[ledger.entries[at].fact].clone())
        else {
            continue;
        };
        if entry.repeats.is_none()
            && let Some(part) = find_words(&text[range.clone()], &entry.value)
        {
            range = range.start + part.start..range.start + part.end;
        }
        first_words[entry.fact] = Some(range.clone());
        spans.push(Span {
            fact: entry.fact,
            range,
        });
    }
    // A pronoun may have said a gender that was free to be left out.
    left_out.retain(|&fact| first_words[fact].is_none());
    spans.sort_by_key(|span| span.range.start);
}
