//! All that a run needs to continue exactly.

use serde::{Deserialize, Serialize};

use super::cpu::Arithmetic;
use super::device::Snapshot;
use super::model::Model;
use super::recipe::Optimizer;
use super::stored::{FileError, Format, Tensor};
use super::training::Progress;

const FORMAT: Format = Format {
    kind: "checkpoint",
    version: 3,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    pub model: Model,
    pub progress: Progress,
    pub arithmetic: Arithmetic,
    /// Of the training and dev records.
    pub fingerprints: [u32; 2],
    /// Where the dev corpus came from, unless it was held out.
    pub dev: Option<String>,
    /// Empty before the first step, when the seed gives the weights.
    #[serde(skip)]
    pub snapshot: Snapshot,
    /// The best finished epoch's weights; empty before the first.
    #[serde(skip)]
    pub best_weights: Vec<f32>,
}

impl Checkpoint {
    /// A run before its first step, set up for this machine.
    pub fn start(model: Model, fingerprints: [u32; 2]) -> Self {
        // With fewer texts each, cores spend their time reading weights.
        const TEXTS_PER_WORKER: usize = 8;
        let workers = model.recipe.batch_size / TEXTS_PER_WORKER;
        let workers = workers.clamp(1, rayon::current_num_threads());
        Self {
            arithmetic: Arithmetic::fastest(workers, model.recipe.precision),
            model,
            progress: Progress::default(),
            fingerprints,
            dev: None,
            snapshot: Snapshot::default(),
            best_weights: Vec::new(),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let tensors = [
            ("weights", &self.snapshot.weights),
            ("moments", &self.snapshot.moments),
            ("best_weights", &self.best_weights),
        ];
        let tensors = tensors.map(|(name, v)| (name.to_owned(), Tensor::of(v, &[v.len()])));
        FORMAT.write(self, tensors.into())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let (mut checkpoint, tensors) = FORMAT.read::<Self>(bytes)?;
        let Self {
            model, progress, ..
        } = &checkpoint;
        model.validate()?;
        if !(1..=model.recipe.batch_size).contains(&checkpoint.arithmetic.workers) {
            return Err(FileError::Damaged("its number of workers is wrong".into()));
        }
        let count = model.layout().weight_count();
        let read = |name, copies: usize| Ok(tensors.floats(name, &[copies * count])?.collect());
        let started = usize::from(progress.step > 0);
        let adam = usize::from(model.recipe.optimizer == Optimizer::Adam);
        let best_weights = read("best_weights", usize::from(progress.best().is_some()))?;
        checkpoint.snapshot = Snapshot {
            weights: read("weights", started)?,
            moments: read("moments", 2 * adam * started)?,
        };
        checkpoint.best_weights = best_weights;
        Ok(checkpoint)
    }
}
