//! Learns a pack from records with references.
//!
//! Each sentence of each reference becomes a draft with slots in place of its values. A draft is
//! kept only if the fact check finds nothing else in it and each of its remaining words is
//! accounted for; the commonest of those are written out.

mod draft;
mod evidence;
mod grammar;
mod write;

use rayon::prelude::*;

use self::draft::drafts;
use self::evidence::{Evidence, Standing};
use crate::check::Checker;
use crate::record::{Dataset, Record};

#[derive(Clone, Debug)]
pub struct LearnOptions {
    /// What the data is called, for the pack's summary.
    pub data_name: String,
    /// The data's licence, which the pack then carries.
    pub licence: Option<String>,
    /// How often a sentence must occur. By default once in small data, and more in large.
    pub least_count: Option<usize>,
    /// The most templates in each section, beyond one for each property.
    pub most_templates: usize,
}

impl LearnOptions {
    /// The usual options for some data. A pack of WebNLG's files carries their licence.
    pub fn of(data: &Dataset) -> Self {
        Self {
            data_name: data.name.clone(),
            licence: (data.format.is_webnlg()).then(|| "CC BY-NC-SA 4.0".to_owned()),
            least_count: None,
            most_templates: 200,
        }
    }
}

/// A learned pack, and how it came about.
#[derive(Clone, Debug)]
pub struct Learned {
    pub source: String,
    /// The sentences of all references.
    pub sentences: usize,
    /// Those that say exactly some of their record's facts.
    pub exact_sentences: usize,
    pub templates: usize,
}

pub fn learn(records: &[Record], checker: &Checker, options: &LearnOptions) -> Learned {
    let numbered = records.par_iter().enumerate();
    let mut all: Vec<_> = numbered
        .flat_map_iter(|(number, record)| drafts(number, record, checker))
        .collect();
    let sentences = all.len();
    all.retain(|draft| draft.is_sound);
    let evidence = Evidence::of(records, &all);
    let exact: Vec<_> = (all
        .par_iter()
        .map(|draft| (draft, evidence.standing(draft))))
    .filter(|&(_, standing)| standing != Standing::Unexplained)
    .collect();
    let least_count = (options.least_count).unwrap_or((1 + exact.len() / 1_000).min(3));
    let (source, templates) = write::pack(&exact, &evidence, least_count, options);
    Learned {
        source,
        sentences,
        exact_sentences: exact.len(),
        templates,
    }
}

/// Each sentence of a record's references that says a fact, with slots in place of its values.
pub(super) fn delexicalised(record: &Record, checker: &Checker) -> Vec<String> {
    let drafts = drafts(0, record, checker).into_iter();
    let with_slots = drafts.filter(|draft| draft.slots().next().is_some());
    with_slots
        .map(|draft| write::template(&draft, None, true))
        .collect()
}
