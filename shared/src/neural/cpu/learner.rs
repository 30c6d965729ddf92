//! Training on the CPU: each core takes a share of the batch, and the gradients are then summed.

use pulp::Arch;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::narrow::{Bf16, Words};
use super::weights::Weights;
use super::worker::Worker;
use super::{CAPACITY, rows};
use crate::neural::device::{
    ADAM_DECAYS, ADAM_EPSILON, Capacity, DeviceError, Learner, Snapshot, Update,
};
use crate::neural::layout::Layout;
use crate::neural::program::Program;
use crate::neural::recipe::Precision;

/// Weights in one job of the optimiser.
const CHUNK: usize = 1 << 15;

pub struct CpuLearner {
    weights: Weights,
    moments: Vec<f32>,
    workers: Vec<Worker>,
}

/// The CPU's choices that change the rounding of a run, and so are kept when it resumes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arithmetic {
    pub workers: usize,
    pub bf16: bool,
    /// Whether products are in fixed point. Never in checkpoints before version 3.
    #[serde(default)]
    pub fixed: bool,
}

impl Arithmetic {
    /// The fastest on this processor that the precision allows.
    pub fn fastest(workers: usize, precision: Precision) -> Self {
        let is_narrow = precision == Precision::Auto;
        let bf16 = is_narrow && has_fast_bf16();
        Self {
            workers,
            bf16,
            fixed: is_narrow && !bf16 && Words::fixed().is_some(),
        }
    }

    /// A processor that lacks the kernel goes on in f32.
    fn words(self) -> Words {
        let bf16 = Bf16::detect().filter(|_| self.bf16).map(Words::Bf16);
        let fixed = Words::fixed().filter(|_| self.fixed);
        bf16.or(fixed).unwrap_or(Words::F32)
    }
}

/// Whether this processor multiplies bf16 faster than f32.
fn has_fast_bf16() -> bool {
    // Intel's cores have the instruction too, but run it at a lower rate than their f32 one.
    #[cfg(target_arch = "x86_64")]
    if std::arch::x86_64::__cpuid(0).ebx.to_le_bytes() != *b"Auth" {
        return false;
    }
    Bf16::detect().is_some()
}

impl CpuLearner {
    /// The result depends on `arithmetic`, but not on the number of threads.
    pub fn new(layout: &Layout, start: Snapshot, arithmetic: Arithmetic) -> Self {
        let mut workers: Vec<_> = (0..arithmetic.workers).map(|_| Worker::default()).collect();
        for worker in &mut workers {
            worker.gradients = vec![0.0; start.weights.len()];
        }
        Self {
            weights: Weights::new(layout, start.weights, arithmetic.words(), true),
            moments: start.moments,
            workers,
        }
    }

    /// Moves all gradients into the first worker's, and returns their norm.
    fn gather_gradients(&mut self) -> f32 {
        let mut shares: Vec<_> = (self.workers.iter_mut())
            .map(|worker| worker.gradients.chunks_mut(CHUNK))
            .collect();
        let next_chunks = || shares.iter_mut().map(Iterator::next).collect();
        let chunks: Vec<Vec<_>> = std::iter::from_fn(next_chunks).collect();
        let squares = chunks.into_par_iter().map(|mut chunks| {
            let (total, others) = chunks.split_first_mut().expect("there is a worker");
            Arch::new().dispatch(
                #[inline(always)]
                || {
                    for other in others {
                        rows::add(other, total);
                        other.fill(0.0);
                    }
                    sum_of_squares(total)
                },
            )
        });
        // Summed in order, so that the threads' timing does not change the result.
        squares.collect::<Vec<_>>().iter().sum::<f64>().sqrt() as f32
    }
}

#[inline(always)]
fn sum_of_squares(values: &[f32]) -> f64 {
    let mut sums = [0.0f32; 64];
    for chunk in values.chunks(sums.len()) {
        for (sum, value) in sums.iter_mut().zip(chunk) {
            *sum += value * value;
        }
    }
    sums.into_iter().map(f64::from).sum()
}

#[inline(always)]
fn descend(weights: &mut [f32], gradients: &mut [f32], rate: f32) {
    for (weight, gradient) in weights.iter_mut().zip(gradients) {
        *weight -= rate * std::mem::take(gradient);
    }
}

#[inline(always)]
fn adam([weights, gradients, firsts, seconds]: [&mut [f32]; 4], clip: f32, update: Update) {
    // The moments of rare symbols decay for thousands of steps, into slow subnormal numbers.
    const TINY: f32 = 1e-30;
    let ([decay1, decay2], [correct1, correct2]) = (ADAM_DECAYS, update.corrections());
    let moments = firsts.iter_mut().zip(seconds);
    for ((weight, gradient), (first, second)) in weights.iter_mut().zip(gradients).zip(moments) {
        let gradient = clip * std::mem::take(gradient);
        *first = decay1 * *first + (1.0 - decay1) * gradient + TINY;
        *second = decay2 * *second + (1.0 - decay2) * gradient * gradient + TINY;
        let spread = (*second * correct2).sqrt() + ADAM_EPSILON;
        *weight -= update.rate * correct1 * *first / spread;
    }
}

impl Learner for CpuLearner {
    fn capacity(&self) -> Capacity {
        Capacity {
            workers: self.workers.len(),
            ..CAPACITY
        }
    }

    fn accumulate(&mut self, programs: &[Program]) -> Result<(), DeviceError> {
        let count = self.workers.len();
        let workers = self.workers.par_iter_mut().with_max_len(1).enumerate();
        workers.for_each(|(index, worker)| {
            for program in programs.iter().skip(index).step_by(count) {
                worker.run(&self.weights, program);
            }
        });
        Ok(())
    }

    fn update(&mut self, update: Update) {
        let clip = (update.max_norm / (self.gather_gradients() + 1e-6)).min(1.0);
        let gradients = self.workers[0].gradients.par_chunks_mut(CHUNK);
        let count = self.weights.values.len();
        let chunks = self.weights.values.par_chunks_mut(CHUNK).zip(gradients);
        if let Some((firsts, seconds)) = self.moments.split_at_mut_checked(count) {
            let moments = (firsts.par_chunks_mut(CHUNK)).zip(seconds.par_chunks_mut(CHUNK));
            (chunks.zip(moments)).for_each(|((weights, gradients), (firsts, seconds))| {
                Arch::new().dispatch(
                    #[inline(always)]
                    || adam([weights, gradients, firsts, seconds], clip, update),
                );
            });
        } else {
            chunks.for_each(|(weights, gradients)| descend(weights, gradients, update.rate * clip));
        }
        self.weights.pack();
    }

    fn take_loss(&mut self) -> Result<f64, DeviceError> {
        let losses = self.workers.iter_mut().map(|w| std::mem::take(&mut w.loss));
        Ok(losses.sum())
    }

    fn snapshot(&mut self) -> Result<Snapshot, DeviceError> {
        Ok(Snapshot {
            weights: self.weights.values.clone(),
            moments: self.moments.clone(),
        })
    }
}
