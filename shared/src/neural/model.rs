//! A trained model, and its file.

use std::borrow::Cow;

use half::f16;
use safetensors::Dtype;
use serde::{Deserialize, Serialize};

use super::layout::{Layout, Sizes};
use super::preprocess::Scheme;
use super::recipe::Recipe;
use super::stored::{FileError, Format, Tensor};
use super::vocabulary::Vocabulary;
use crate::plan::Planning;
use crate::record::Shape;
use crate::text::Capitals;

const FORMAT: Format = Format {
    kind: "model",
    version: 2,
};

/// All that generation needs but the weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub recipe: Recipe,
    pub seed: u64,
    /// The shape of the records that it was trained on.
    pub shape: Shape,
    pub scheme: Scheme,
    pub source_vocabulary: Vocabulary,
    pub target_vocabulary: Vocabulary,
    pub capitals: Capitals,
    /// The most symbols in a training input, and in a training text.
    pub longest_source: usize,
    pub longest_target: usize,
    /// `None` for the paper's models, and in all files of version 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub planning: Option<Planning>,
}

/// How a model file holds its matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    F32,
    F16,
    /// A quarter of the size: each row as whole numbers, with its scale in `NAME.scale`.
    Int8,
}

impl Model {
    pub fn sizes(&self) -> Sizes {
        let vocabularies = (&self.source_vocabulary, &self.target_vocabulary);
        (self.recipe).sizes(vocabularies.0.size(), vocabularies.1.size())
    }

    pub fn layout(&self) -> Layout {
        Layout::new(self.sizes())
    }

    pub(super) fn validate(&self) -> Result<(), FileError> {
        (self.recipe.validate().and(self.sizes().validate())).map_err(FileError::Damaged)
    }

    pub fn to_bytes(&self, weights: &[f32], storage: Storage) -> Vec<u8> {
        let mut tensors = Vec::new();
        for (name, weight) in self.layout().all {
            let (values, shape) = (&weights[weight.range()], [weight.rows, weight.cols]);
            if storage == Storage::F32 || weight.rows == 1 {
                tensors.push((name, Tensor::of(values, &shape)));
                continue;
            }
            let tensor = |dtype, shape: &[usize], bytes| Tensor {
                dtype,
                shape: shape.to_vec(),
                bytes: Cow::Owned(bytes),
            };
            if storage == Storage::F16 {
                let halves = values.iter().flat_map(|&v| f16::from_f32(v).to_le_bytes());
                tensors.push((name, tensor(Dtype::F16, &shape, halves.collect())));
                continue;
            }
            let (mut scales, mut steps) = (Vec::new(), Vec::new());
            for row in values.chunks(weight.cols) {
                let scale = row.iter().fold(f32::MIN_POSITIVE, |m, v| m.max(v.abs())) / 127.0;
                scales.extend(scale.to_le_bytes());
                steps.extend(row.iter().map(|value| (value / scale).round() as i8 as u8));
            }
            let scales = tensor(Dtype::F32, &[weight.rows], scales);
            tensors.push((format!("{name}.scale"), scales));
            tensors.push((name, tensor(Dtype::I8, &shape, steps)));
        }
        FORMAT.write(self, tensors)
    }

    /// The model alone, which is quicker than with its weights.
    pub fn without_weights(bytes: &[u8]) -> Result<Self, FileError> {
        let (model, _) = FORMAT.read::<Self>(bytes)?;
        model.validate().map(|()| model)
    }

    /// The model and its weights.
    pub fn from_bytes(bytes: &[u8]) -> Result<(Self, Vec<f32>), FileError> {
        let (model, tensors) = FORMAT.read::<Self>(bytes)?;
        model.validate()?;
        let layout = model.layout();
        let mut weights = Vec::with_capacity(layout.weight_count().min(bytes.len()));
        for (name, weight) in &layout.all {
            let shape = [weight.rows, weight.cols];
            if let Ok(steps) = tensors.bytes(name, Dtype::I8, &shape) {
                let scales = tensors.floats(&format!("{name}.scale"), &[weight.rows])?;
                for (row, scale) in steps.chunks(weight.cols).zip(scales) {
                    weights.extend(row.iter().map(|&step| f32::from(step as i8) * scale));
                }
            } else if let Ok(halves) = tensors.bytes(name, Dtype::F16, &shape) {
                let halves = halves.as_chunks().0.iter();
                weights.extend(halves.map(|&half| f16::from_le_bytes(half).to_f32()));
            } else {
                weights.extend(tensors.floats(name, &shape)?);
            }
        }
        Ok((model, weights))
    }
}
