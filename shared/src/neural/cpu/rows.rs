//! The kernels that work on one row at a time. An empty input row stands for zeros.

use pulp::Simd;

use super::lanes::{Lanes, strides};
use crate::neural::program::Dropout;

#[inline(always)]
fn quarters<T>(row: &[T]) -> [&[T]; 4] {
    let width = row.len() / 4;
    let (first, rest) = row.split_at(width);
    let (second, rest) = rest.split_at(width);
    let (third, fourth) = rest.split_at(width);
    [first, second, third, fourth]
}

#[inline(always)]
fn quarters_mut<T>(row: &mut [T]) -> [&mut [T]; 4] {
    let width = row.len() / 4;
    let (first, rest) = row.split_at_mut(width);
    let (second, rest) = rest.split_at_mut(width);
    let (third, fourth) = rest.split_at_mut(width);
    [first, second, third, fourth]
}

#[inline(always)]
pub fn cell<S: Simd>(simd: S, sum: &[f32], [before, gates, after, hidden]: [&mut [f32]; 4]) {
    let (sums, keeps_gates) = (quarters(sum), !gates.is_empty());
    let gates = quarters_mut(gates);
    for at in strides::<S>(after.len()) {
        let input = Lanes::load(simd, sums[0], at).sigmoid();
        let forget = Lanes::load(simd, sums[1], at).sigmoid();
        let candidate = Lanes::load(simd, sums[2], at).tanh();
        let output = Lanes::load(simd, sums[3], at).sigmoid();
        let cell = forget.mul_add(Lanes::load(simd, before, at), input * candidate);
        cell.store(after, at);
        (output * cell.tanh()).store(hidden, at);
        if keeps_gates {
            input.store(gates[0], at);
            forget.store(gates[1], at);
            candidate.store(gates[2], at);
            output.store(gates[3], at);
        }
    }
}

#[inline(always)]
pub fn cell_backward<S: Simd>(
    simd: S,
    d_hidden: &[f32],
    [before, gates, after, d_cell]: [&mut [f32]; 4],
) {
    let gates = quarters_mut(gates);
    for at in strides::<S>(after.len()) {
        let input = Lanes::load(simd, gates[0], at);
        let forget = Lanes::load(simd, gates[1], at);
        let candidate = Lanes::load(simd, gates[2], at);
        let output = Lanes::load(simd, gates[3], at);
        let squashed = Lanes::load(simd, after, at).tanh();
        let d_squashed = Lanes::load(simd, d_hidden, at) * output;
        let slope = (squashed * squashed).complement();
        let d = d_squashed.mul_add(slope, Lanes::load(simd, d_cell, at));
        (d * candidate * input * input.complement()).store(gates[0], at);
        (d * Lanes::load(simd, before, at) * forget * forget.complement()).store(gates[1], at);
        (d * input * (candidate * candidate).complement()).store(gates[2], at);
        (d_squashed * squashed * output.complement()).store(gates[3], at);
        (d * forget).store(d_cell, at);
    }
}

#[inline(always)]
pub fn tanh<S: Simd>(simd: S, sum: &[f32], out: &mut [f32]) {
    for at in strides::<S>(out.len()) {
        Lanes::load(simd, sum, at).tanh().store(out, at);
    }
}

/// The gradient before a `tanh` whose result, divided by `keep`, is `out`.
#[inline(always)]
pub fn tanh_backward(d_out: &[f32], out: &[f32], keep: f32, d_sum: &mut [f32]) {
    for ((d_sum, d_out), out) in d_sum.iter_mut().zip(d_out).zip(out) {
        *d_sum = d_out * (1.0 - (out * keep) * (out * keep));
    }
}

#[inline(always)]
pub fn drop_out(dropout: Dropout, key: u32, row: &mut [f32]) {
    let (threshold, scale) = (dropout.threshold(), 1.0 / (1.0 - dropout.rate));
    for (column, value) in row.iter_mut().enumerate() {
        let kept = Dropout::hash(key, column as u32) >= threshold;
        *value *= if kept { scale } else { 0.0 };
    }
}

#[inline(always)]
pub fn add(from: &[f32], to: &mut [f32]) {
    for (to, from) in to.iter_mut().zip(from) {
        *to += from;
    }
}

#[inline(always)]
pub fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (S::as_simd_f32s(a), S::as_simd_f32s(b));
    let mut even = Lanes::load(simd, a_rest, 0) * Lanes::load(simd, b_rest, 0);
    let mut odd = even.all(0.0);
    for (&a, &b) in a.iter().zip(b) {
        (even, odd) = (odd, Lanes(simd, a).mul_add(Lanes(simd, b), even));
    }
    (even + odd).sum()
}

/// `out = Σ weights[i] × rows[i]`, where row `i` starts at `i × stride`.
#[inline(always)]
pub fn blend<S: Simd>(simd: S, weights: &[f32], rows: &[f32], stride: usize, out: &mut [f32]) {
    out.fill(0.0);
    let width = out.len();
    // Four rows at a time, each read in order, which the prefetcher follows best.
    for (group, weights) in weights.chunks(4).enumerate() {
        let mut terms = [(Lanes::splat(simd, 0.0), &rows[..width]); 4];
        for (index, &weight) in weights.iter().enumerate() {
            let row = &rows[(4 * group + index) * stride..][..width];
            terms[index] = (Lanes::splat(simd, weight), row);
        }
        for at in strides::<S>(width) {
            let mut sum = Lanes::load(simd, out, at);
            for (weight, row) in terms {
                sum = Lanes::load(simd, row, at).mul_add(weight, sum);
            }
            sum.store(out, at);
        }
    }
}

#[inline(always)]
fn largest<S: Simd>(simd: S, row: &[f32]) -> f32 {
    let (full, rest) = S::as_simd_f32s(row);
    let mut most = [Lanes::splat(simd, f32::NEG_INFINITY); 4];
    for &values in full {
        most = [
            most[1],
            most[2],
            most[3],
            most[0].at_least(Lanes(simd, values)),
        ];
    }
    let most = most[0]
        .at_least(most[1])
        .at_least(most[2].at_least(most[3]));
    rest.iter().fold(most.max(), |most, &value| most.max(value))
}

/// The sum of `e^(x - most)` over a row, whose values those terms replace if `keep`.
#[inline(always)]
fn exponentiate<S: Simd>(simd: S, row: &mut [f32], most: f32, keep: bool) -> f32 {
    let (full, rest) = S::as_mut_simd_f32s(row);
    let mut total = Lanes::splat(simd, 0.0);
    for values in full {
        let power = (Lanes(simd, *values) - most).exp();
        total = total + power;
        if keep {
            *values = power.1;
        }
    }
    let mut powers = [0.0; 16];
    let powers = &mut powers[..rest.len()];
    (Lanes::load(simd, rest, 0) - most).exp().store(powers, 0);
    if keep {
        rest.copy_from_slice(powers);
    }
    total.sum() + powers.iter().sum::<f32>()
}

/// Replaces a row with its softmax times `factor`, and returns `ln Σ e^x`.
#[inline(always)]
pub fn softmax<S: Simd>(simd: S, row: &mut [f32], factor: f32) -> f32 {
    let most = largest(simd, row);
    let total = exponentiate(simd, row, most, true);
    for value in row {
        *value *= factor / total;
    }
    most + total.ln()
}

/// Returns the cross-entropy, and replaces the logits with its gradient times `factor`.
#[inline(always)]
pub fn cross_entropy<S: Simd>(simd: S, logits: &mut [f32], target: usize, factor: f32) -> f32 {
    let wanted = logits[target];
    let normaliser = softmax(simd, logits, factor);
    logits[target] -= factor;
    normaliser - wanted
}

/// The most symbols that [`best`] ranks by counting, which has no branch to mispredict.
const MOST_COUNTED: usize = 64;

/// How many of `values` are above `value`, or equal to it and earlier than `place`.
#[inline(always)]
fn rank(values: &[f32; MOST_COUNTED], place: usize) -> usize {
    let value = values[place];
    let is_ahead = |(&other, at): (&f32, u32)| {
        u32::from((other > value) | (other == value) & (at < place as u32))
    };
    values.iter().zip(0..).map(is_ahead).sum::<u32>() as usize
}

/// Fills `out` with pairs of log-probability and id, best first, and the lower id on a tie.
///
/// A vocabulary starts with its commonest symbols, so its first block sets a bar that few later
/// ones reach.
#[inline(always)]
pub fn best<S: Simd>(simd: S, logits: &mut [f32], out: &mut [f32]) {
    let (pairs, _) = out.as_chunks_mut::<2>();
    pairs.fill([f32::NEG_INFINITY, 0.0]);
    let last = pairs.len() - 1;
    let mut counted = 0;
    if let Some(first) = logits
        .first_chunk()
        .filter(|first| first.iter().fold(true, |all, l| all & l.is_finite()))
    {
        let mut ranked = [[0.0; 2]; MOST_COUNTED];
        for id in 0..MOST_COUNTED {
            ranked[rank(first, id)] = [first[id], id as f32];
        }
        pairs
            .iter_mut()
            .zip(ranked)
            .for_each(|(pair, ranked)| *pair = ranked);
        counted = 1;
    }
    for (index, block) in logits.chunks(MOST_COUNTED).enumerate().skip(counted) {
        let bar = pairs[last][0];
        if block.len() == MOST_COUNTED && largest(simd, block) <= bar {
            continue;
        }
        let mut above = (block.iter().enumerate()).fold(0u64, |bits, (at, &logit)| {
            bits | u64::from(logit > bar) << at
        });
        while above != 0 {
            let at = above.trailing_zeros() as usize;
            above &= above - 1;
            let (logit, mut place) = (block[at], last);
            if logit > pairs[last][0] {
                while place > 0 && logit > pairs[place - 1][0] {
                    pairs[place] = pairs[place - 1];
                    place -= 1;
                }
                pairs[place] = [logit, (index * MOST_COUNTED + at) as f32];
            }
        }
    }
    let most = pairs[0][0];
    let normaliser = most + exponentiate(simd, logits, most, false).ln();
    for [logit, _] in pairs {
        *logit -= normaliser;
    }
}
