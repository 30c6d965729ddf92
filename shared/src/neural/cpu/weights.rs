//! Weights, with each matrix packed for the products that use it.

use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::gemm::{Gemm, Panels, View};
use super::tile::Bf16;
use crate::neural::layout::{Layout, Weight};

pub struct Weights {
    pub(super) values: Vec<f32>,
    bf16: Option<Bf16>,
    /// For each weight in turn: itself, then its transpose. Empty where no product uses it.
    packed: Vec<(Option<Weight>, Panels)>,
}

impl Weights {
    /// For decoding, which is in f32 on every device so that all give the same text.
    pub fn for_decoding(layout: &Layout, values: Vec<f32>) -> Self {
        Self::new(layout, values, None, false)
    }

    pub(super) fn new(layout: &Layout, values: Vec<f32>, bf16: Option<Bf16>, learns: bool) -> Self {
        let packed = layout.all.iter().flat_map(|&(_, weight)| {
            let used = Some(weight).filter(|&weight| layout.is_multiplied(weight));
            [used, used.filter(|_| learns)].map(|weight| (weight, Panels::default()))
        });
        let mut weights = Self {
            values,
            bf16,
            packed: packed.collect(),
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
                    matrix: View {
                        values: &self.values[weight.range()],
                        rows: weight.rows,
                        cols: weight.cols,
                        stride: weight.cols,
                    },
                    transposed: index % 2 == 1,
                    bf16: self.bf16,
                    panels,
                });
            }
        });
    }

    pub(super) fn gemm<S>(&self, simd: S) -> Gemm<S> {
        let bf16 = self.bf16;
        Gemm { simd, bf16 }
    }

    pub(super) fn panels(&self, weight: Weight, transposed: bool) -> &Panels {
        &self.packed[2 * weight.id + usize::from(transposed)].1
    }
}

struct Pack<'a> {
    matrix: View<'a>,
    transposed: bool,
    bf16: Option<Bf16>,
    panels: &'a mut Panels,
}

impl WithSimd for Pack<'_> {
    type Output = ();

    fn with_simd<S: Simd>(self, simd: S) {
        let Self { matrix, bf16, .. } = self;
        let gemm = Gemm { simd, bf16 };
        if self.transposed {
            gemm.pack_transposed(self.panels, matrix);
        } else {
            let shape = [matrix.rows, matrix.cols];
            gemm.pack(self.panels, shape, |row| matrix.row(row));
        }
    }
}
