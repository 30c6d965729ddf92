//! The model's size, and where each weight matrix lies in one flat vector.

use std::ops::Range;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde::{Deserialize, Serialize};

/// The sizes of an encoder-decoder (Jagfeld et al. 2018, section 3).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sizes {
    pub source_symbols: usize,
    pub target_symbols: usize,
    pub embedding: usize,
    /// The width of every layer. Each direction of a bidirectional encoder has half of it.
    pub hidden: usize,
    pub layers: usize,
    pub bidirectional: bool,
}

impl Sizes {
    const MAX_WIDTH: usize = 4096;
    const MAX_LAYERS: usize = 16;
    const MAX_WEIGHTS: u64 = 500_000_000;

    /// Refuses sizes that make no model, or one too large to address.
    pub fn validate(&self) -> Result<(), String> {
        for (name, value, most) in [
            ("embedding", self.embedding, Self::MAX_WIDTH),
            ("hidden", self.hidden, Self::MAX_WIDTH),
            ("layers", self.layers, Self::MAX_LAYERS),
        ] {
            if !(1..=most).contains(&value) {
                return Err(format!("`{name}` is {value}, and must be from 1 to {most}"));
            }
        }
        if self.bidirectional && !self.hidden.is_multiple_of(2) {
            return Err("`hidden` must be even: each direction of the encoder takes half".into());
        }
        let symbols = self.source_symbols as u64 + self.target_symbols as u64;
        let width = (self.embedding + self.hidden) as u64;
        let weights = width * (symbols + 16 * (self.layers * self.hidden) as u64);
        if weights > Self::MAX_WEIGHTS {
            return Err("the model would pass the limit of 500 million weights".into());
        }
        Ok(())
    }

    pub(super) fn directions(&self) -> usize {
        1 + usize::from(self.bidirectional)
    }
}

/// One row-major matrix within the flat weights. Its gradient lies at the same place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weight {
    /// Its place in [`Layout::all`].
    pub id: usize,
    pub offset: usize,
    pub rows: usize,
    pub cols: usize,
}

impl Weight {
    pub fn range(self) -> Range<usize> {
        self.offset..self.offset + self.rows * self.cols
    }

    pub fn row(self, row: usize) -> Range<usize> {
        let start = self.offset + row * self.cols;
        start..start + self.cols
    }
}

/// One LSTM. Columns are the input, forget, candidate and output gates, in that order.
#[derive(Clone, Copy, Debug)]
pub struct Lstm {
    /// `[input, 4 × width]`
    pub input: Weight,
    /// `[width, 4 × width]`
    pub recurrent: Weight,
    /// `[1, 4 × width]`
    pub bias: Weight,
}

/// Every weight of a model, by role.
#[derive(Clone, Debug)]
pub struct Layout {
    pub sizes: Sizes,
    pub source_embedding: Weight,
    /// By layer, then by direction.
    pub encoder: Vec<Vec<Lstm>>,
    pub target_embedding: Weight,
    pub decoder: Vec<Lstm>,
    /// Feeds the last attentional output to the first decoder layer (equation 2).
    pub feed: Weight,
    /// General attention's matrix, applied to the encoder's states.
    pub key: Weight,
    /// With `state`, the two halves of `W` in `tanh(W[context; state])`.
    pub context: Weight,
    pub state: Weight,
    pub output: Weight,
    pub output_bias: Weight,
    /// All of the above, with their names in a model file.
    pub all: Vec<(String, Weight)>,
}

#[derive(Default)]
struct Builder(Vec<(String, Weight)>);

impl Builder {
    fn weight(&mut self, name: &str, rows: usize, cols: usize) -> Weight {
        let weight = Weight {
            id: self.0.len(),
            offset: self.0.last().map_or(0, |(_, last)| last.range().end),
            rows,
            cols,
        };
        self.0.push((name.to_owned(), weight));
        weight
    }

    fn lstm(&mut self, name: &str, input: usize, width: usize) -> Lstm {
        Lstm {
            input: self.weight(&format!("{name}.input"), input, 4 * width),
            recurrent: self.weight(&format!("{name}.recurrent"), width, 4 * width),
            bias: self.weight(&format!("{name}.bias"), 1, 4 * width),
        }
    }
}

impl Layout {
    pub fn new(sizes: Sizes) -> Self {
        let Sizes {
            embedding, hidden, ..
        } = sizes;
        let input = |layer| if layer == 0 { embedding } else { hidden };
        let mut b = Builder::default();
        Self {
            sizes,
            source_embedding: b.weight("source.embedding", sizes.source_symbols, embedding),
            encoder: (0..sizes.layers)
                .map(|layer| {
                    let width = hidden / sizes.directions();
                    ["forward", "backward"][..sizes.directions()]
                        .iter()
                        .map(|way| b.lstm(&format!("encoder.{layer}.{way}"), input(layer), width))
                        .collect()
                })
                .collect(),
            target_embedding: b.weight("target.embedding", sizes.target_symbols, embedding),
            decoder: (0..sizes.layers)
                .map(|layer| b.lstm(&format!("decoder.{layer}"), input(layer), hidden))
                .collect(),
            feed: b.weight("decoder.feed", hidden, 4 * hidden),
            key: b.weight("attention.key", hidden, hidden),
            context: b.weight("attention.context", hidden, hidden),
            state: b.weight("attention.state", hidden, hidden),
            output: b.weight("output.weight", hidden, sizes.target_symbols),
            output_bias: b.weight("output.bias", 1, sizes.target_symbols),
            all: b.0,
        }
    }

    pub fn weight_count(&self) -> usize {
        self.output_bias.range().end
    }

    /// Whether a weight is the right side of products, and not only looked up or added.
    pub(super) fn is_multiplied(&self, weight: Weight) -> bool {
        let (name, _) = &self.all[weight.id];
        !name.ends_with(".embedding") && !name.ends_with(".bias")
    }

    /// Starting weights, uniform in `±range`.
    pub fn random_weights(&self, range: f32, seed: u64) -> Vec<f32> {
        let mut rng = Pcg64::seed_from_u64(seed);
        (0..self.weight_count())
            .map(|_| (rng.random::<f32>() * 2.0 - 1.0) * range)
            .collect()
    }
}
