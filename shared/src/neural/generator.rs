//! A model on a device, turning records into n-best lists of texts.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use rayon::prelude::*;

use super::cpu::{CpuRunner, Weights};
use super::device::{Capacity, DeviceError, Runner};
#[cfg(feature = "wgpu")]
use super::gpu::{Gpu, GpuRunner};
use super::layout::Layout;
use super::model::Model;
use super::network::Stepper;
use super::preprocess::Input;
use super::program::MAX_SYMBOLS;
use super::recipe::MAX_BEAM;
use super::search::{Search, Sequence, beam_search};
use super::vocabulary::UNKNOWN;
use crate::record::{Record, Shape};
use crate::system::{AttentionMap, Candidate};

/// Where a model runs.
#[derive(Clone)]
pub enum Device {
    Cpu,
    #[cfg(feature = "wgpu")]
    Gpu(Gpu),
}

/// One text that a model proposes.
#[derive(Clone, Debug, PartialEq)]
pub struct Hypothesis {
    pub candidate: Candidate,
    /// False if the model never ended it.
    pub finished: bool,
    /// Whether it has a placeholder that the record has no value for.
    pub has_stray_placeholder: bool,
}

enum Engine {
    Cpu(Weights),
    #[cfg(feature = "wgpu")]
    Gpu(Box<GpuRunner>),
}

pub struct Generator {
    model: Model,
    layout: Layout,
    engine: Engine,
}

impl Generator {
    pub fn new(model: Model, weights: Vec<f32>, device: &Device) -> Result<Self, DeviceError> {
        let layout = model.layout();
        let engine = match device {
            Device::Cpu => Engine::Cpu(Weights::for_decoding(&layout, weights)),
            #[cfg(feature = "wgpu")]
            Device::Gpu(gpu) => Engine::Gpu(Box::new(GpuRunner::new(gpu, weights)?)),
        };
        Ok(Self {
            model,
            layout,
            engine,
        })
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Up to `beam` distinct texts for each record, best first. A record gets none if it has no
    /// facts, or more than [`MAX_SYMBOLS`] symbols.
    pub async fn generate(
        &mut self,
        records: &[&Record],
        beam: usize,
        attention: bool,
    ) -> Result<Vec<Vec<Hypothesis>>, DeviceError> {
        let (model, layout) = (&self.model, &self.layout);
        let search = Search {
            beam: beam.clamp(1, MAX_BEAM),
            max_length: model.longest_target.min(MAX_SYMBOLS) * 5 / 4 + 8,
            attention,
        };
        let mut jobs: Vec<_> = (records.par_iter().enumerate())
            .filter_map(|(index, record)| Some((index, model.encode(record)?)))
            .collect();
        // Inputs of like length end at about the same step, and equal ones are searched once.
        jobs.sort_by(|(_, (_, a)), (_, (_, b))| (b.len(), b).cmp(&(a.len(), a)));
        let groups: Vec<_> = jobs.chunk_by(|(_, a), (_, b)| a.1 == b.1).collect();
        let sources: Vec<_> = groups.iter().map(|group| &*group[0].1.1).collect();

        let mut found = Vec::with_capacity(sources.len());
        match &mut self.engine {
            Engine::Cpu(weights) => {
                let mut capacity = CpuRunner::new(weights).capacity();
                let share = sources.len().div_ceil(rayon::current_num_threads());
                capacity.rows = capacity.rows.min(share * search.beam);
                let batches = cut(&sources, layout, search.beam, capacity);
                let searched = batches.into_par_iter().with_max_len(1).map(|batch| {
                    now(beam_search(
                        &mut CpuRunner::new(weights),
                        layout,
                        batch,
                        search,
                    ))
                });
                found.extend(
                    searched
                        .collect::<Result<Vec<_>, _>>()?
                        .into_iter()
                        .flatten(),
                );
            }
            #[cfg(feature = "wgpu")]
            Engine::Gpu(runner) => {
                for batch in cut(&sources, layout, search.beam, runner.capacity()) {
                    found.extend(beam_search(&mut **runner, layout, batch, search).await?);
                }
            }
        }

        let worded = groups
            .par_iter()
            .zip(&found)
            .flat_map(|(group, sequences)| {
                (group.par_iter()).map(|(index, (input, _))| (*index, model.word(input, sequences)))
            });
        let mut lists = vec![Vec::new(); records.len()];
        for (index, list) in worded.collect::<Vec<_>>() {
            lists[index] = list;
        }
        Ok(lists)
    }
}

/// Cuts sources, sorted from the longest, into batches that suit a device.
fn cut<'a>(
    mut sources: &'a [&'a [u32]],
    layout: &Layout,
    beam: usize,
    capacity: Capacity,
) -> Vec<&'a [&'a [u32]]> {
    let mut batches = Vec::new();
    while let Some(longest) = sources.first() {
        let room = capacity.work / Stepper::work_per_source(layout, longest.len(), beam);
        let size = room.min(capacity.rows / beam).clamp(1, sources.len());
        batches.extend(sources.split_off(..size));
    }
    batches
}

/// The result of a future that never waits, as the CPU's do not.
pub(super) fn now<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("the CPU finishes a program before it returns"),
    }
}

impl Model {
    fn encode<'a>(&'a self, record: &'a Record) -> Option<(Input<'a>, Vec<u32>)> {
        if !(1..=MAX_SYMBOLS).contains(&record.facts.len()) {
            return None;
        }
        let input = self.scheme.input(record);
        let ids = self.source_vocabulary.ids(&input.source());
        (ids.len() <= MAX_SYMBOLS).then_some((input, ids))
    }

    /// Whether a record is like those of training: their shape, their attributes, their symbols,
    /// and no longer. For any other, the model's text is not to be trusted.
    pub fn is_familiar_with(&self, record: &Record) -> bool {
        let knows_all = || record.facts.iter().all(|f| self.scheme.knows(&f.property));
        let fits = |(_, ids): (_, Vec<u32>)| {
            ids.len() <= self.longest_source * 5 / 4 && !ids.contains(&UNKNOWN)
        };
        record.shape == self.shape
            && (self.shape == Shape::Triples || knows_all())
            && self.encode(record).is_some_and(fits)
    }

    fn word(&self, input: &Input, sequences: &[Sequence]) -> Vec<Hypothesis> {
        let mut list: Vec<Hypothesis> = Vec::with_capacity(sequences.len());
        for sequence in sequences {
            let symbols = sequence.symbols.iter();
            let symbols: Vec<_> = symbols
                .map(|&id| self.target_vocabulary.symbol(id))
                .collect();
            let text = input.restore(&symbols, &self.capitals);
            if text.is_empty() || list.iter().any(|earlier| earlier.candidate.text == text) {
                continue;
            }
            let attention = (!sequence.attention.is_empty()).then(|| AttentionMap {
                input: input.source().iter().map(Into::into).collect(),
                output: symbols.iter().map(|&symbol| symbol.into()).collect(),
                weights: sequence.attention.clone(),
            });
            list.push(Hypothesis {
                candidate: Candidate {
                    text,
                    score: sequence.score,
                    attention,
                },
                finished: sequence.finished,
                has_stray_placeholder: symbols.iter().any(|symbol| input.is_stray(symbol)),
            });
        }
        list
    }
}
