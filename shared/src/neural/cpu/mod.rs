//! The fused operations as SIMD kernels, with the instruction set chosen at run time.

mod best;
mod gemm;
mod lanes;
mod learner;
mod narrow;
mod output;
mod pool;
mod rows;
#[cfg(test)]
mod tests;
mod tile;
mod weights;
mod worker;

pub use learner::{Arithmetic, CpuLearner};
pub use weights::Weights;

use super::device::{Capacity, DeviceError, Runner};
use super::program::{Matrix, Program};
use worker::Worker;

const CAPACITY: Capacity = Capacity {
    workers: 1,
    work: 80 << 20,
    logits: 1 << 18,
    rows: 180,
};

/// Decodes on one core. Several can share one set of weights.
pub struct CpuRunner<'a> {
    weights: &'a Weights,
    worker: Worker,
}

impl<'a> CpuRunner<'a> {
    pub fn new(weights: &'a Weights) -> Self {
        let worker = Worker::default();
        Self { weights, worker }
    }
}

impl Runner for CpuRunner<'_> {
    fn capacity(&self) -> Capacity {
        CAPACITY
    }

    async fn run(&mut self, program: &Program, read: Matrix) -> Result<Vec<f32>, DeviceError> {
        self.worker.run(self.weights, program);
        Ok(self.worker.work.reserve(program.work_len)[read.extent()].to_vec())
    }
}
