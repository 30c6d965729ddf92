//! Weights, with each matrix packed for the products that use it.

use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::gemm::{Gemm, Panels, View};
use super::narrow::Words;
use super::pool::Pool;
use crate::neural::layout::{Layout, Weight};
use crate::neural::recipe::Precision;

pub struct Weights {
    pub(super) values: Vec<f32>,
    words: Words,
    /// For each weight in turn: itself, then its transpose. Empty where no product uses it.
    packed: Vec<(Option<Weight>, Panels)>,
    /// Only in decoding.
    pub(super) pool: Option<Pool>,
}

impl Weights {
    /// `Auto` multiplies in fixed point and pools rare symbols, where those are faster.
    pub fn for_decoding(layout: &Layout, values: Vec<f32>, precision: Precision) -> Self {
        let exact = precision == Precision::F32;
        let words = Words::fixed().filter(|_| !exact).unwrap_or(Words::F32);
        let mut weights = Self::new(layout, values, words, false);
        if !exact {
            weights.pool = Arch::new().dispatch(MakePool(&weights, layout));
        }
        weights
    }

    pub(super) fn new(layout: &Layout, values: Vec<f32>, words: Words, learns: bool) -> Self {
        let packed = layout.all.iter().flat_map(|&(_, weight)| {
            let used = Some(weight).filter(|&weight| layout.is_multiplied(weight));
            [used, used.filter(|_| learns)].map(|weight| (weight, Panels::default()))
        });
        let mut weights = Self {
            values,
            words,
            packed: packed.collect(),
            pool: None,
        };
        weights.pack();
        weights
    }

    /// Brings the packed copies up to date.
    pub(super) fn pack(&mut self) {
        let jobs = self.packed.par_iter_mut().with_max_len(1).enumerate();
        jobs.for_each(|(index, (weight, panels))| {
            if let Some(weight) = weight {
                Arch::new().dispatch(Pack {
                    matrix: View::of(&self.values[weight.range()], weight.cols),
                    transposed: index % 2 == 1,
                    words: self.words,
                    panels,
                });
            }
        });
    }

    pub(super) fn gemm<S>(&self, simd: S) -> Gemm<S> {
        let words = self.words;
        Gemm { simd, words }
    }

    pub(super) fn panels(&self, weight: Weight, transposed: bool) -> &Panels {
        &self.packed[2 * weight.id + usize::from(transposed)].1
    }
}

struct MakePool<'a>(&'a Weights, &'a Layout);

impl WithSimd for MakePool<'_> {
    type Output = Option<Pool>;

    fn with_simd<S: Simd>(self, simd: S) -> Option<Pool> {
        let Self(weights, layout) = self;
        let (output, bias) = (layout.output, layout.output_bias.range());
        Pool::new(
            weights.gemm(simd),
            View::of(&weights.values[output.range()], output.cols),
            &weights.values[bias],
        )
    }
}

struct Pack<'a> {
    matrix: View<'a>,
    transposed: bool,
    words: Words,
    panels: &'a mut Panels,
}

impl WithSimd for Pack<'_> {
    type Output = ();

    fn with_simd<S: Simd>(self, simd: S) {
        let Self { matrix, words, .. } = self;
        let gemm = Gemm { simd, words };
        if self.transposed {
            gemm.pack_transposed(self.panels, matrix);
        } else {
            let shape = [matrix.rows, matrix.cols];
            gemm.pack(self.panels, shape, |row| matrix.row(row));
        }
    }
}
