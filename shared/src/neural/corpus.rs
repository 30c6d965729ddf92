//! Training pairs as symbol ids, and their batches.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;
use rayon::prelude::*;

use super::model::Model;
use super::network::Example;
use super::preprocess::{Scheme, Symbols};
use super::program::{Dropout, MAX_SYMBOLS};
use super::recipe::Recipe;
use super::vocabulary::{END, Vocabulary};
use crate::plan::{Cleaning, Lesson, Planning};
use crate::record::Record;
use crate::text::Capitals;

/// Batches whose texts are sorted by length together, as in OpenNMT.
const POOL: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CorpusError {
    #[error("no record has both facts and a reference text to learn from")]
    Empty,
    #[error("{place} has {length} symbols in its {part}, and the limit is {MAX_SYMBOLS}")]
    TooLong {
        place: String,
        part: &'static str,
        length: usize,
    },
    #[error("{0}")]
    Unfit(String),
    #[error(
        "too few of the {0} texts say their records' facts and no more; see what `utter check` finds in them, and that each text is beside its own record"
    )]
    Unaligned(usize),
}

pub struct Corpus {
    sources: Vec<Vec<u32>>,
    /// Each text, after the index of its source.
    pairs: Vec<(usize, Vec<u32>)>,
    /// What was changed in the texts, for a planned model.
    pub cleaning: Option<Cleaning>,
}

type Symbolised = Vec<(Symbols, Vec<Symbols>)>;

fn lessons(
    mut lessons: Vec<Lesson>,
    mut cleaning: Cleaning,
) -> Result<(Symbolised, Option<Cleaning>), CorpusError> {
    let fits = |symbols: &str| symbols.split(' ').nth(MAX_SYMBOLS).is_none();
    let count = lessons.len();
    lessons.retain(|lesson| fits(&lesson.source) && fits(&lesson.target));
    cleaning.discarded += count - lessons.len();
    match (lessons.len(), cleaning.texts) {
        (_, 0) => return Err(CorpusError::Empty),
        // A model of a few odd texts could only repeat them.
        (count, texts) if count == 0 || (count < 100 && 10 * count < texts) => {
            return Err(CorpusError::Unaligned(texts));
        }
        _ => {}
    }
    let symbols = |lesson: Lesson| {
        (
            Symbols::words(lesson.source),
            vec![Symbols::words(lesson.target)],
        )
    };
    Ok((lessons.into_iter().map(symbols).collect(), Some(cleaning)))
}

fn symbolise(scheme: &Scheme, records: &[Record]) -> Result<Symbolised, CorpusError> {
    let usable = |record: &Record| !record.facts.is_empty() && !record.references.is_empty();
    let symbolise = |(index, record): (usize, &Record)| {
        let too_long = |part, length| CorpusError::TooLong {
            place: (record.row).map_or(format!("record {}", index + 1), |r| format!("row {r}")),
            part,
            length,
        };
        if record.facts.len() > MAX_SYMBOLS {
            return Err(too_long("input", record.facts.len()));
        }
        let input = scheme.input(record);
        let (source, targets) = (input.source(), input.targets(&record.references));
        let texts = targets.iter().map(|target| ("text", target));
        for (part, symbols) in texts.chain([("input", &source)]) {
            if symbols.iter().nth(MAX_SYMBOLS).is_some() {
                return Err(too_long(part, symbols.iter().count()));
            }
        }
        Ok((source, targets))
    };
    let results: Vec<_> = (records.par_iter().enumerate())
        .filter(|(_, record)| usable(record))
        .map(symbolise)
        .collect();
    if results.is_empty() {
        return Err(CorpusError::Empty);
    }
    results.into_iter().collect()
}

impl Corpus {
    /// The training corpus, and the model that its symbols make.
    pub fn learn(
        recipe: Recipe,
        seed: u64,
        records: &[Record],
    ) -> Result<(Model, Self), CorpusError> {
        let (scheme, planning, capitals, (symbolised, cleaning)) = if recipe.planned {
            let (planning, own, cleaning, capitals) = Planning::learn(records);
            let lessons = lessons(own, cleaning)?;
            (Scheme::new(recipe.unit), Some(planning), capitals, lessons)
        } else {
            let scheme = Scheme::learn(recipe.unit, recipe.copied.clone(), records);
            let references = records.iter().flat_map(|record| &record.references);
            let (symbolised, capitals) = rayon::join(
                || symbolise(&scheme, records),
                || Capitals::learn(references.map(String::as_str)),
            );
            (scheme, None, capitals, (symbolised?, None))
        };
        let sources = || symbolised.iter().map(|(source, _)| source);
        let targets = || symbolised.iter().flat_map(|(_, targets)| targets);
        let length = |symbols: &Symbols| symbols.iter().count();
        let model = Model {
            recipe,
            seed,
            shape: records[0].shape,
            scheme,
            source_vocabulary: Vocabulary::learn(sources().flat_map(Symbols::iter)),
            target_vocabulary: Vocabulary::learn(targets().flat_map(Symbols::iter)),
            capitals,
            longest_source: sources().map(length).max().unwrap_or(0),
            longest_target: targets().map(length).max().unwrap_or(0),
            planning,
        };
        if model.longest_target == 0 {
            return Err(CorpusError::Empty);
        }
        model.sizes().validate().map_err(CorpusError::Unfit)?;
        let corpus = Self::encode(&model, &symbolised, cleaning);
        Ok((model, corpus))
    }

    /// Other records, in a model's symbols.
    pub fn new(model: &Model, records: &[Record]) -> Result<Self, CorpusError> {
        let (symbolised, cleaning) = match &model.planning {
            Some(planning) => {
                let checker = planning
                    .checker()
                    .map_err(|error| CorpusError::Unfit(error.to_string()))?;
                let (own, cleaning) = planning.lessons(records, &checker);
                lessons(own, cleaning)?
            }
            None => (symbolise(&model.scheme, records)?, None),
        };
        Ok(Self::encode(model, &symbolised, cleaning))
    }

    fn encode(model: &Model, symbolised: &Symbolised, cleaning: Option<Cleaning>) -> Self {
        let pairs = (symbolised.par_iter().enumerate()).flat_map_iter(|(source, (_, targets))| {
            targets.iter().map(move |target| {
                let mut ids = model.target_vocabulary.ids(target);
                ids.push(END);
                (source, ids)
            })
        });
        Self {
            sources: (symbolised
                .iter()
                .map(|(s, _)| model.source_vocabulary.ids(s)))
            .collect(),
            pairs: pairs.collect(),
            cleaning,
        }
    }

    pub fn pair_count(&self) -> usize {
        self.pairs.len()
    }

    pub fn steps_per_epoch(&self, batch_size: usize) -> u64 {
        self.pairs.len().div_ceil(batch_size) as u64
    }

    /// The symbols to predict, each text's end included.
    pub fn target_count(&self) -> usize {
        self.pairs.iter().map(|(_, target)| target.len()).sum()
    }

    /// One epoch's batches of pairs: drawn at random, but of like length within a batch.
    pub(super) fn batches(&self, size: usize, seed: u64, epoch: usize) -> Vec<Vec<usize>> {
        let mut rng = Pcg64::seed_from_u64(seed ^ (epoch as u64 + 1).rotate_right(24));
        let mut order: Vec<_> = (0..self.pairs.len()).collect();
        order.shuffle(&mut rng);
        for pool in order.chunks_mut(POOL * size) {
            pool.sort_by_key(|&pair| {
                let (source, target) = &self.pairs[pair];
                self.sources[*source].len().max(target.len())
            });
        }
        let mut batches: Vec<_> = order.chunks(size).map(<[_]>::to_vec).collect();
        batches.shuffle(&mut rng);
        batches
    }

    pub(super) fn examples(&self, batch: &[usize], noise: u32) -> Vec<Example<'_>> {
        let example = |&pair: &usize| Example {
            source: &self.sources[self.pairs[pair].0],
            target: &self.pairs[pair].1,
            noise: Dropout::hash(noise, pair as u32),
        };
        batch.iter().map(example).collect()
    }
}

/// Takes a tenth of the records that have references, by their facts, to measure perplexity on.
pub fn hold_out(records: &mut Vec<Record>, seed: u64) -> Vec<Record> {
    const MOST: usize = 1000;
    let with_text = records.iter().filter(|r| !r.references.is_empty());
    let mut draws: Vec<_> = with_text.map(|record| record.seed(seed)).collect();
    draws.sort_unstable();
    draws.dedup();
    let held = &draws[..draws.len().div_ceil(10).min(MOST).min(draws.len() / 2)];
    (records.extract_if(.., |record| held.binary_search(&record.seed(seed)).is_ok())).collect()
}

/// Tells whether a resumed run has the same records, however a later release cuts them into symbols.
pub fn fingerprint(records: &[Record]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for record in records {
        let facts = record
            .facts
            .iter()
            .flat_map(|f| [&f.subject, &f.property, &f.value]);
        for part in facts.chain(&record.references) {
            hasher.update(part.as_bytes());
            hasher.update(&[0xff]);
        }
    }
    hasher.finalize()
}
