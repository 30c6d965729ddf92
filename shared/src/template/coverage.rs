//! What a pack lacks for some data.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::error::{Fault, PackError, nearest};
use super::ledger::Fate;
use super::pack::Pack;
use super::property::{NAME, folded};
use super::suggestion;
use crate::record::{Record, plain_value};

/// The most slots to warn of without knowing what was meant.
const MOST_UNEXPLAINED: usize = 3;

/// How a pack fares on some records.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Coverage {
    pub records: usize,
    /// The records that a major template fits: Poulter's coverage.
    pub with_major_template: usize,
    /// The records that need no help from `rules`.
    pub said_in_full: usize,
    /// Names are not counted, here or below.
    pub facts: usize,
    pub said_by_pack: usize,
    pub left_out: usize,
    pub said_by_rules: usize,
    /// The most frequent first.
    pub gaps: Vec<Gap>,
}

/// A property whose facts the pack leaves to `rules`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gap {
    pub property: String,
    pub facts: usize,
    /// One of the values that went unsaid.
    pub example: String,
    /// A line for `[sentences]` to start from.
    pub suggestion: String,
}

/// The counts so far, and for each property its unsaid facts and the first of their values.
type Tally<'r> = (Coverage, FxHashMap<&'r str, (usize, &'r str)>);

impl Pack {
    pub fn coverage(&self, records: &[Record]) -> Coverage {
        let tallies = records
            .par_iter()
            .fold(Tally::default, |mut tally, record| {
                self.tally(record, &mut tally);
                tally
            });
        let (mut coverage, gaps) = tallies.reduce(Tally::default, merged);
        let gaps = gaps.into_iter().map(|(property, (facts, example))| Gap {
            property: property.to_owned(),
            facts,
            example: example.to_owned(),
            suggestion: suggestion::sentence(property, &plain_value(example, records[0].shape)),
        });
        coverage.gaps = gaps.collect();
        (coverage.gaps).sort_by(|a, b| (b.facts, &a.property).cmp(&(a.facts, &b.property)));
        coverage
    }

    fn tally<'r>(&self, record: &'r Record, (coverage, gaps): &mut Tally<'r>) {
        let plan = self.plan(record, 0);
        let by_rules = coverage.said_by_rules;
        for (index, entry) in plan.ledger.entries.iter().enumerate() {
            match plan.ledger.fate(index) {
                Fate::Name => continue,
                Fate::Said | Fate::InTheName => coverage.said_by_pack += 1,
                Fate::LeftOut => coverage.left_out += 1,
                Fate::Open => {
                    let fact = &record.facts[entry.fact];
                    coverage.said_by_rules += 1;
                    gaps.entry(&fact.property).or_insert((0, &fact.value)).0 += 1;
                }
            }
            coverage.facts += 1;
        }
        coverage.records += 1;
        coverage.with_major_template += usize::from(plan.passages.iter().any(|p| p.is_major));
        coverage.said_in_full += usize::from(coverage.said_by_rules == by_rules);
    }

    /// The slots that no fact of `records` fills, though a property that the pack does not know
    /// is spelt nearly the same. Failing those, any that may keep every line of `[texts]` from fitting.
    pub fn misspelt_slots(&self, records: &[Record]) -> Vec<PackError> {
        let properties = &self.contents.properties;
        let mut is_used = vec![false; properties.count()];
        let mut seen = FxHashMap::default();
        let mut scratch = String::new();
        for fact in records.iter().flat_map(|record| &record.facts) {
            let key = *(seen.entry(fact.property.as_str()))
                .or_insert_with(|| properties.find(&fact.property, &mut scratch));
            if let Some(key) = key {
                is_used[key] = true;
            }
        }
        let strangers = seen.into_iter().filter(|(_, key)| key.is_none());
        let mut strangers: Vec<_> = strangers.map(|(name, _)| (folded(name), name)).collect();
        strangers.sort_unstable();
        let unused = (0..properties.count()).filter(|&key| key != NAME && !is_used[key]);
        let unused: Vec<_> = unused.map(|key| properties.spelling(key)).collect();
        let warning = |(name, at): &(&str, Range<usize>), mend: &str| {
            let fault = Fault::new(at.clone(), format!("no fact is called `{name}`"), mend);
            fault.in_file(&self.name, &self.source)
        };
        let slips = unused.iter().filter_map(|slot| {
            let (wanted, names) = (folded(slot.0), strangers.iter().map(|(f, _)| f.as_str()));
            // A column's name often goes on with a unit: `weight_kg`.
            let longer = || names.clone().find(|name| name.starts_with(&wanted));
            let meant = nearest(&wanted, names.clone()).or_else(longer)?;
            let (_, meant) = strangers.iter().find(|(folded, _)| folded == meant)?;
            Some(warning(slot, &format!("did you mean `{meant}`?")))
        });
        let slips: Vec<_> = slips.collect();
        let opens = |record| self.plan(record, 0).passages.iter().any(|p| p.is_major);
        if !slips.is_empty() || self.contents.majors.is_empty() || records.iter().any(opens) {
            return slips;
        }
        let mend = "no line of `[texts]` fits; `utter records` shows the facts' names";
        let slips = unused
            .iter()
            .take(MOST_UNEXPLAINED)
            .map(|slot| warning(slot, mend));
        slips.collect()
    }
}

fn merged<'r>((mut sum, mut gaps): Tally<'r>, (more, more_gaps): Tally<'r>) -> Tally<'r> {
    sum.records += more.records;
    sum.with_major_template += more.with_major_template;
    sum.said_in_full += more.said_in_full;
    sum.facts += more.facts;
    sum.said_by_pack += more.said_by_pack;
    sum.left_out += more.left_out;
    sum.said_by_rules += more.said_by_rules;
    for (property, (facts, example)) in more_gaps {
        gaps.entry(property).or_insert((0, example)).0 += facts;
    }
    (sum, gaps)
}
