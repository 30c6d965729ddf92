//! A model on a device, turning records into n-best lists of texts.

use std::cmp::Reverse;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};

use rayon::prelude::*;

use super::cpu::{CpuRunner, Weights};
use super::device::{Capacity, DeviceError, Runner};
#[cfg(feature = "wgpu")]
use super::gpu::{Gpu, GpuRunner};
use super::layout::Layout;
use super::model::Model;
use super::network::Stepper;
use super::program::MAX_SYMBOLS;
use super::recipe::MAX_BEAM;
use super::search::{Search, Sequence, Source, beam_search};
use super::voice::{Hypothesis, Prompt, Voice};
use crate::record::Record;

/// Where a model runs.
#[derive(Clone)]
pub enum Device {
    Cpu,
    #[cfg(feature = "wgpu")]
    Gpu(Gpu),
}

enum Engine {
    Cpu(Weights),
    #[cfg(feature = "wgpu")]
    Gpu(Box<GpuRunner>),
}

pub struct Generator {
    voice: Arc<Voice>,
    layout: Layout,
    engine: Engine,
}

impl Generator {
    pub fn new(model: Model, weights: Vec<f32>, device: &Device) -> Result<Self, DeviceError> {
        let (layout, precision) = (model.layout(), model.recipe.precision);
        let voice = Voice::new(model).map_err(|error| DeviceError(error.to_string()))?;
        let engine = match device {
            Device::Cpu => Engine::Cpu(Weights::for_decoding(&layout, weights, precision)),
            #[cfg(feature = "wgpu")]
            Device::Gpu(gpu) => Engine::Gpu(Box::new(GpuRunner::new(gpu, weights)?)),
        };
        Ok(Self {
            voice: Arc::new(voice),
            layout,
            engine,
        })
    }

    pub fn model(&self) -> &Model {
        &self.voice.model
    }

    pub(crate) fn voice(&self) -> &Arc<Voice> {
        &self.voice
    }

    /// Up to `beam` distinct texts for each record, best first, with no guard. A record gets none
    /// if it has no facts, or more than [`MAX_SYMBOLS`] symbols.
    pub async fn generate(
        &mut self,
        records: &[&Record],
        beam: usize,
        attention: bool,
    ) -> Result<Vec<Vec<Hypothesis>>, DeviceError> {
        let voice = self.voice.clone();
        let prompt = |&record| {
            let check = voice.checker.prepare(record);
            let (plan, _) = voice.plans(record, &check, 1, false).pop()?;
            voice.prompt(record, &check, plan.as_ref(), false)
        };
        let prompts: Vec<_> = records.par_iter().map(prompt).collect();
        let found = self
            .search(prompts.iter().flatten(), beam, attention)
            .await?;
        let mut found = found.iter();
        let list = |prompt: &Option<Prompt>| {
            let mut list: Vec<Hypothesis> = Vec::new();
            for sequence in prompt
                .iter()
                .flat_map(|_| found.next())
                .flat_map(|own| own.iter())
            {
                let worded = prompt.iter().map(|prompt| voice.word(prompt, sequence).0);
                let is_new = |new: &Hypothesis| {
                    let text = &new.candidate.text;
                    !text.is_empty() && list.iter().all(|earlier| earlier.candidate.text != *text)
                };
                list.extend(worded.filter(is_new).collect::<Vec<_>>());
            }
            list
        };
        Ok(prompts.iter().map(list).collect())
    }

    /// Up to `beam` sequences for each prompt, best first.
    pub(crate) async fn search<'a>(
        &mut self,
        prompts: impl Iterator<Item = &'a Prompt<'a>>,
        beam: usize,
        attention: bool,
    ) -> Result<Vec<Arc<Vec<Sequence>>>, DeviceError> {
        let layout = &self.layout;
        let search = Search {
            beam: beam.clamp(1, MAX_BEAM),
            max_length: self.model().longest_target.min(MAX_SYMBOLS) * 5 / 4 + 8,
            attention,
        };
        let source = |prompt: &'a Prompt| Source {
            symbols: &prompt.ids,
            constraint: prompt.constraint.as_ref(),
        };
        let mut jobs: Vec<_> = prompts.map(source).enumerate().collect();
        // Inputs of like length end at about the same step, and equal ones are searched once.
        jobs.sort_by_key(|&(_, source)| (Reverse(source.symbols.len()), source));
        let groups: Vec<_> = jobs.chunk_by(|a, b| a.1 == b.1).collect();
        let sources: Vec<_> = groups.iter().map(|group| group[0].1).collect();

        let mut found = Vec::with_capacity(sources.len());
        match &mut self.engine {
            Engine::Cpu(weights) => {
                let mut capacity = CpuRunner::new(weights).capacity();
                let share = sources.len().div_ceil(rayon::current_num_threads());
                capacity.rows = capacity.rows.min(share * search.beam);
                let batches = cut(&sources, layout, search.beam, capacity);
                // A runner's memory is costly to touch for the first time, so batches pass it on.
                let spare = Mutex::new(Vec::new());
                let spare = || spare.lock().expect("nothing panics while it is held");
                let searched = batches.into_par_iter().with_max_len(1).map(|batch| {
                    let runner = spare().pop();
                    let mut runner = runner.unwrap_or_else(|| CpuRunner::new(weights));
                    let found = now(beam_search(&mut runner, layout, batch, search));
                    spare().push(runner);
                    found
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

        let mut lists = vec![Arc::default(); jobs.len()];
        for (group, sequences) in groups.into_iter().zip(found) {
            let sequences = Arc::new(sequences);
            group
                .iter()
                .for_each(|&(index, _)| lists[index] = Arc::clone(&sequences));
        }
        Ok(lists)
    }
}

/// Cuts sources, sorted from the longest, into batches that suit a device.
fn cut<'a>(
    mut sources: &'a [Source<'a>],
    layout: &Layout,
    beam: usize,
    capacity: Capacity,
) -> Vec<&'a [Source<'a>]> {
    let mut batches = Vec::new();
    while let Some(longest) = sources.first() {
        let room = capacity.work / Stepper::work_per_source(layout, longest.symbols.len(), beam);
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
