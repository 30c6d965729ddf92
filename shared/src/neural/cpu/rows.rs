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
        output.store(hidden, at);
        if keeps_gates {
            input.store(gates[0], at);
            forget.store(gates[1], at);
            candidate.store(gates[2], at);
            output.store(gates[3], at);
        }
    }
    // In a loop of its own, this need not wait for the gates.
    for at in strides::<S>(after.len()) {
        (Lanes::load(simd, hidden, at) * Lanes::load(simd, after, at).tanh()).store(hidden, at);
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

/// A row's dot product with each of a few others, side by side so that none waits on its sum.
#[inline(always)]
fn dots<S: Simd, const N: usize>(simd: S, row: &[f32], others: [&[f32]; N]) -> [f32; N] {
    let (full, rest) = S::as_simd_f32s(row);
    let mut sums = [Lanes::splat(simd, 0.0); N];
    let mut whole = [full; N];
    for (whole, other) in whole.iter_mut().zip(others) {
        *whole = &S::as_simd_f32s(other).0[..full.len()];
    }
    for (index, &values) in full.iter().enumerate() {
        for (sum, other) in sums.iter_mut().zip(whole) {
            *sum = Lanes(simd, values).mul_add(Lanes(simd, other[index]), *sum);
        }
    }
    let mut totals = [0.0; N];
    for ((total, mut sum), other) in totals.iter_mut().zip(sums).zip(others) {
        if !rest.is_empty() {
            let other = Lanes::load(simd, &other[..row.len()], row.len() - rest.len());
            sum = Lanes::load(simd, rest, 0).mul_add(other, sum);
        }
        *total = sum.sum();
    }
    totals
}

#[inline(always)]
pub fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    dots(simd, a, [b])[0]
}

/// `out[i] = query · rows[i]`, where row `i` starts at `i × stride`.
#[inline(always)]
pub fn score<S: Simd>(simd: S, query: &[f32], rows: &[f32], stride: usize, out: &mut [f32]) {
    let row = |index: usize| &rows[index * stride..][..query.len()];
    let (fours, rest) = out.as_chunks_mut::<4>();
    for (first, four) in (0..).step_by(4).zip(&mut *fours) {
        *four = dots(
            simd,
            query,
            [row(first), row(first + 1), row(first + 2), row(first + 3)],
        );
    }
    for (index, score) in (4 * fours.len()..).zip(rest) {
        *score = dot(simd, query, row(index));
    }
}

/// `out = Σ weights[i] × rows[i]`, where row `i` starts at `i × stride`.
#[inline(always)]
pub fn blend<S: Simd>(simd: S, weights: &[f32], rows: &[f32], stride: usize, out: &mut [f32]) {
    /// Registers of sums that stay in place through all the rows.
    const HELD: usize = 8;
    let (blocks, _) = S::as_mut_simd_f32s(out).0.as_chunks_mut::<HELD>();
    let width = HELD * S::F32_LANES;
    for (index, block) in blocks.iter_mut().enumerate() {
        let mut sums = [Lanes::splat(simd, 0.0); HELD];
        for (row, &weight) in weights.iter().enumerate() {
            let (values, _) = S::as_simd_f32s(&rows[row * stride + index * width..][..width]);
            for (sum, &values) in sums.iter_mut().zip(values) {
                *sum = Lanes(simd, values).mul_add(sum.all(weight), *sum);
            }
        }
        (block.iter_mut().zip(sums)).for_each(|(to, sum)| *to = sum.1);
    }
    for at in strides::<S>(out.len()).skip(out.len() / width * HELD) {
        let mut sum = Lanes::splat(simd, 0.0);
        for (row, &weight) in weights.iter().enumerate() {
            let values = Lanes::load(simd, &rows[row * stride..][..out.len()], at);
            sum = values.mul_add(sum.all(weight), sum);
        }
        sum.store(out, at);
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

/// The sum of `e^(x - most)` over a row, whose values those terms replace.
#[inline(always)]
fn exponentiate<S: Simd>(simd: S, row: &mut [f32], most: f32) -> f32 {
    let (full, rest) = S::as_mut_simd_f32s(row);
    let mut total = Lanes::splat(simd, 0.0);
    for values in full {
        let power = (Lanes(simd, *values) - most).exp();
        total = total + power;
        *values = power.1;
    }
    let mut powers = [0.0; 16];
    let powers = &mut powers[..rest.len()];
    (Lanes::load(simd, rest, 0) - most).exp().store(powers, 0);
    rest.copy_from_slice(powers);
    total.sum() + powers.iter().sum::<f32>()
}

/// Replaces a row with its softmax times `factor`, and returns `ln Σ e^x`.
#[inline(always)]
pub fn softmax<S: Simd>(simd: S, row: &mut [f32], factor: f32) -> f32 {
    let most = largest(simd, row);
    let total = exponentiate(simd, row, most);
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
