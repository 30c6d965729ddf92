//! The output layer in search: from each row's attentional output to its likeliest symbols.

use pulp::Simd;

use super::best::best;
use super::gemm::{Aligned, Gemm, Panels, View, padded};
use super::pool::Pool;
use super::tile::Start;
use crate::neural::program::Matrix;

/// Rows of logits in one block, which stays in the second-level cache until it is ranked.
const BLOCK: usize = 36;

#[derive(Default)]
pub struct Scratch {
    inputs: Vec<f32>,
    words: Aligned,
    logits: Aligned,
    keys: Vec<u64>,
}

pub struct Output<'a> {
    pub panels: &'a Panels,
    pub bias: &'a [f32],
    pub pool: Option<&'a Pool>,
}

impl Output<'_> {
    /// Fills each row of `out` as [`best`] does: by way of the pool first, and in full where that
    /// will not do.
    #[inline(always)]
    pub fn rank<S: Simd>(
        &self,
        gemm: Gemm<S>,
        input: View,
        (out, shape): (&mut [f32], Matrix),
        scratch: &mut Scratch,
    ) {
        let mut open: Vec<_> = (0..input.rows).collect();
        for pool in self.pool.map(Some).into_iter().chain([None]) {
            let (panels, bias) = pool.map_or((self.panels, self.bias), |p| (&p.panels, &p.bias));
            let stride = padded(bias.len());
            for rows in std::mem::take(&mut open).chunks(BLOCK) {
                scratch.inputs.clear();
                (rows.iter()).for_each(|&row| scratch.inputs.extend(input.row(row)));
                let block = View::of(&scratch.inputs, input.cols);
                let left = gemm.left(block, &mut scratch.words);
                let logits = scratch.logits.reserve(rows.len() * stride);
                gemm.multiply(left, panels, Start::Bias(bias), (logits, stride));
                for (&row, logits) in rows.iter().zip(logits.chunks(stride)) {
                    let (logits, keys) = (&logits[..bias.len()], &mut scratch.keys);
                    let out = &mut out[row * shape.stride..][..shape.cols];
                    let kept = pool.map_or(logits.len(), Pool::kept);
                    let normaliser = best(gemm.simd, &logits[..kept], out, keys);
                    if let Some(pool) = pool
                        && !pool.complete(gemm.simd, input.row(row), logits, normaliser, out)
                    {
                        open.push(row);
                    }
                }
            }
        }
    }
}
