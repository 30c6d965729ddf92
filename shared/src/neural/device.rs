//! What a device must do to run the model, and to train it.

use super::program::{Matrix, Program};

#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct DeviceError(pub String);

/// How to cut up work to suit a device.
#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    /// How many programs it runs at once.
    pub workers: usize,
    /// The working memory that one program should keep within, in values.
    pub work: usize,
    /// How many logits to hold at a time in training.
    pub logits: usize,
    /// How many hypotheses to extend at a time in search.
    pub rows: usize,
}

/// Runs programs on fixed weights, keeping working memory from one to the next.
pub trait Runner {
    fn capacity(&self) -> Capacity;

    /// Runs a program, and returns the extent of one matrix.
    async fn run(&mut self, program: &Program, read: Matrix) -> Result<Vec<f32>, DeviceError>;
}

/// One step of the optimiser.
#[derive(Clone, Copy, Debug)]
pub struct Update {
    pub rate: f32,
    /// The gradient is scaled down to this global norm.
    pub max_norm: f32,
    /// Counted from 1, for Adam's correction of its moments.
    pub step: u64,
}

pub const ADAM_DECAYS: [f32; 2] = [0.9, 0.999];
pub const ADAM_EPSILON: f32 = 1e-8;

impl Update {
    /// What Adam multiplies its two moments by, since they start at zero.
    pub fn corrections(&self) -> [f32; 2] {
        ADAM_DECAYS.map(|decay| (1.0 / (1.0 - f64::from(decay).powf(self.step as f64))) as f32)
    }
}

/// All that the optimiser changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub weights: Vec<f32>,
    /// Adam's first moments and then its second ones. With none, the optimiser is SGD.
    pub moments: Vec<f32>,
}

/// Holds weights and their gradients, and runs the optimiser.
pub trait Learner: Send {
    fn capacity(&self) -> Capacity;

    /// Runs programs that add to the running loss and to the gradients.
    fn accumulate(&mut self, programs: &[Program]) -> Result<(), DeviceError>;

    /// Applies the gradients and clears them.
    fn update(&mut self, update: Update);

    /// The loss since the last call. A GPU is waited for only here and in `snapshot`.
    fn take_loss(&mut self) -> Result<f64, DeviceError>;

    fn snapshot(&mut self) -> Result<Snapshot, DeviceError>;
}
