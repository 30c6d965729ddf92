//! Sequence-to-sequence models (Jagfeld et al. 2018): training, beam search and model files.
//!
//! `network` writes the model once, as programs of fused operations, and `cpu` and `gpu` each
//! carry those out. Training, native decoding and the browser all use that one definition.

mod checkpoint;
mod constraint;
mod corpus;
mod cpu;
mod device;
mod generator;
#[cfg(feature = "wgpu")]
mod gpu;
mod layout;
mod model;
mod network;
pub mod preprocess;
mod program;
mod recipe;
mod search;
mod stored;
mod training;
mod vocabulary;
mod voice;

#[cfg(test)]
mod properties;
#[cfg(test)]
mod reference;
#[cfg(test)]
mod tests;

pub use checkpoint::Checkpoint;
pub use corpus::{Corpus, CorpusError, fingerprint, hold_out};
pub use cpu::Arithmetic;
pub use device::{DeviceError, Learner, Snapshot};
pub use generator::{Device, Generator};
#[cfg(feature = "wgpu")]
pub use gpu::Gpu;
pub use model::{Model, Storage};
pub use program::MAX_SYMBOLS;
pub use recipe::{MAX_BEAM, Optimizer, Precision, RECIPES, Recipe, RecipeError};
pub use stored::FileError;
pub use training::{Progress, Training};
pub use voice::Hypothesis;

pub(crate) use {
    search::Sequence,
    voice::{Prompt, Voice},
};
