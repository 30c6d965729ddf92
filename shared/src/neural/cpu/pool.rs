//! The output layer with its rarest symbols pooled.
//!
//! Training hardly tells rare words apart, so their weights lie close to one centre, and search
//! needs only their total probability. That follows from the mean and the variance of their
//! logits, which take a few columns in place of thousands. Each row proves that this is safe, or
//! else is scored in full.

use pulp::Simd;

use super::gemm::{Gemm, Panels, View};
use super::rows::{dot, softmax};

/// A pooled symbol's weights lie within this of the centre, over the root of the layer's depth.
const REACH: f32 = 10.0;

/// The most that pooling may move a log-probability, in the worst case that the bound allows.
const TOLERANCE: f32 = 0.01;

pub struct Pool {
    /// The columns of the symbols that are kept, the pool's centre, and its covariance.
    pub panels: Panels,
    pub bias: Vec<f32>,
    kept: Vec<usize>,
    /// The furthest that a member lies from the centre.
    radius: f32,
    /// The logarithm of the greatest share that a member's bias gives it.
    top_share: f32,
}

/// Each column's distance from a centre.
fn distances(weight: View, centre: &[f32]) -> Vec<f32> {
    let mut squares = vec![0.0; weight.cols];
    for (row, centre) in centre.iter().enumerate() {
        for (sum, value) in squares.iter_mut().zip(weight.row(row)) {
            *sum += (value - centre) * (value - centre);
        }
    }
    squares.into_iter().map(f32::sqrt).collect()
}

impl Pool {
    /// `None` where too few symbols are alike to save much.
    pub fn new<S: Simd>(gemm: Gemm<S>, weight: View, bias: &[f32]) -> Option<Self> {
        let (depth, symbols) = (weight.rows, weight.cols);
        let rows = || (0..depth).map(|row| weight.row(row));
        // A vocabulary ends with its rarest symbols.
        let mean = |rare: &[f32]| rare.iter().sum::<f32>() / rare.len() as f32;
        let guess: Vec<_> = rows().map(|row| mean(&row[symbols / 2..])).collect();
        let (far, reach) = (distances(weight, &guess), REACH / (depth as f32).sqrt());
        let (members, kept): (Vec<_>, Vec<_>) = (0..symbols).partition(|&id| far[id] <= reach);
        if members.len() < 2 * depth + symbols / 4 {
            return None;
        }

        let pick = |ids: &[usize], row: &[f32]| ids.iter().map(|&id| row[id]).collect::<Vec<_>>();
        let mut shares = pick(&members, bias);
        let top_bias = shares.iter().copied().fold(f32::MIN, f32::max);
        let pooled_bias = softmax(gemm.simd, &mut shares, 1.0);
        let mut offsets: Vec<_> = rows().map(|row| pick(&members, row)).collect();
        let centre: Vec<_> = offsets.iter().map(|r| dot(gemm.simd, r, &shares)).collect();
        for (row, centre) in offsets.iter_mut().zip(&centre) {
            for (value, share) in row.iter_mut().zip(&shares) {
                *value = (*value - centre) * share.sqrt();
            }
        }
        let columns = |(index, row): (usize, _)| {
            let mut columns = pick(&kept, row);
            columns.push(centre[index]);
            gemm.simd.vectorize(
                #[inline(always)]
                || {
                    for other in &offsets {
                        columns.push(dot(gemm.simd, other, &offsets[index]));
                    }
                },
            );
            columns
        };
        let columns: Vec<Vec<f32>> = rows().enumerate().map(columns).collect();
        let mut panels = Panels::default();
        gemm.pack(&mut panels, [depth, columns[0].len()], |row| {
            &columns[row][..]
        });
        let radii = pick(&members, &distances(weight, &centre));
        Some(Self {
            panels,
            bias: [pick(&kept, bias), vec![pooled_bias], vec![0.0; depth]].concat(),
            kept,
            radius: radii.into_iter().fold(0.0, f32::max),
            top_share: top_bias - pooled_bias,
        })
    }

    /// How many symbols are outside the pool. Their logits come first in a row's product.
    pub fn kept(&self) -> usize {
        self.kept.len()
    }

    /// Turns the ranking of the kept symbols into that of all. False if that could be wrong: a
    /// member might be among the best, or the total might be off by more than the tolerance.
    #[inline(always)]
    pub fn complete<S: Simd>(
        &self,
        simd: S,
        input: &[f32],
        product: &[f32],
        normaliser: f32,
        out: &mut [f32],
    ) -> bool {
        let pooled = &product[self.kept()..];
        let mean = pooled[0] - normaliser;
        let variance = dot(simd, input, &pooled[1..]).abs();
        // No member's logit is further than this from where the centre puts it.
        let spread = self.radius * dot(simd, input, input).sqrt();
        // Taylor's series of `e^x` to its square term, and a bound on the rest for `x ≤ spread`.
        let mass = mean.exp() * (1.0 + variance / 2.0);
        let rest = spread.exp() - 1.0 - spread - spread * spread / 2.0;
        let error = mean.exp() * variance * rest / (spread * spread);

        let (pairs, _) = out.as_chunks_mut();
        let is_safe = mean + self.top_share + spread < pairs[pairs.len() - 1][0];
        if !(is_safe && error <= TOLERANCE) {
            return false;
        }
        let correction = (1.0 + mass).ln();
        for [log_probability, id] in pairs {
            *log_probability -= correction;
            *id = self.kept[*id as usize] as f32;
        }
        true
    }
}
