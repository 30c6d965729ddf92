//! What is fused onto the end of a product: the LSTM gates and the attentional output.

use cubecl::prelude::*;

use super::fields::*;
use super::product::{Kind, Quad};

/// Completes the sums of a row's columns `col + j × jump`.
#[cube]
#[allow(clippy::too_many_arguments)]
pub fn finish(
    op: &[u32],
    indices: &[u32],
    weights: &[f32],
    work: &mut [f32],
    gradients: &mut [f32],
    row: usize,
    col: usize,
    jump: usize,
    products: Quad,
    #[comptime] kind: Kind,
) {
    let base = CUBE_POS_Z as usize * WORDS;
    let out = place(op, base + OUT);
    let mut sums = products;
    #[unroll]
    for j in 0..4usize {
        let col = col + j * jump;
        if comptime!(kind == Kind::Cell) {
            let start = addend(op, indices, weights, &*work, base, row, col);
            sums.insert(j, sums.extract(j) + start);
        } else if col < out.cols {
            let mut sum = sums.extract(j);
            if comptime!(!kind.is_outer()) {
                sum += addend(op, indices, weights, &*work, base, row, col);
            }
            if comptime!(kind == Kind::OuterGradient) {
                gradients[out.at(row, col)] += sum;
            } else if comptime!(kind == Kind::CellBackward) {
                cell_backward(op, work, base, row, col, sum);
            } else {
                let result = squash(op, indices, &*work, base, row, col, sum, kind);
                work[out.at(row, col)] = result;
            }
        }
    }
    if comptime!(kind == Kind::Cell) {
        cell(op, work, base, row, col, sums);
    }
}

/// `ADDEND` is a bias if its stride is 0, and else rows of working memory, maybe listed.
#[cube]
fn addend(
    op: &[u32],
    indices: &[u32],
    weights: &[f32],
    work: &[f32],
    base: usize,
    row: usize,
    col: usize,
) -> f32 {
    let from = place(op, base + ADDEND);
    let list = op[base + LIST] as usize;
    let mut value = 0.0f32;
    if list != NONE {
        value = work[from.at(indices[list + row] as usize, col)];
    } else if from.stride > 0 {
        value = work[from.at(row, col)];
    } else if from.cols > 0 {
        value = weights[from.offset + col];
    }
    value
}

// Clamped, because some drivers' `tanh` and division give NaN where `exp` overflows.
#[cube]
fn sigmoid(x: f32) -> f32 {
    1.0f32 / (1.0f32 + f32::exp(-f32::clamp(x, -40.0f32, 40.0f32)))
}

#[cube]
fn tanh(x: f32) -> f32 {
    2.0f32 * sigmoid(2.0f32 * x) - 1.0f32
}

#[cube]
fn or_zero(work: &[f32], matrix: Place, rows: usize, row: usize, col: usize) -> f32 {
    let mut value = 0.0f32;
    if row < rows {
        value = work[matrix.at(row, col)];
    }
    value
}

/// `OUT` is the hidden state.
#[cube]
fn cell(op: &[u32], work: &mut [f32], base: usize, row: usize, unit: usize, sum: Quad) {
    let out = place(op, base + OUT);
    let before = place(op, base + BEFORE);
    let gates = place(op, base + GATES);
    let input = sigmoid(sum.extract(0usize));
    let forget = sigmoid(sum.extract(1usize));
    let candidate = tanh(sum.extract(2usize));
    let output = sigmoid(sum.extract(3usize));
    let state = forget * or_zero(&*work, before, before.rows, row, unit) + input * candidate;
    work[place(op, base + AFTER).at(row, unit)] = state;
    work[out.at(row, unit)] = output * tanh(state);
    if row < gates.rows {
        let at = gates.at(row, unit);
        work[at] = input;
        work[at + out.cols] = forget;
        work[at + 2 * out.cols] = candidate;
        work[at + 3 * out.cols] = output;
    }
}

/// `OUT` is the cell's gradient, of which `COUNT` rows are carried.
#[cube]
fn cell_backward(
    op: &[u32],
    work: &mut [f32],
    base: usize,
    row: usize,
    unit: usize,
    d_hidden: f32,
) {
    let d_cell = place(op, base + OUT);
    let before = place(op, base + BEFORE);
    let at = place(op, base + GATES).at(row, unit);
    let width = d_cell.cols;
    let input = work[at];
    let forget = work[at + width];
    let candidate = work[at + 2 * width];
    let output = work[at + 3 * width];
    let squashed = tanh(work[place(op, base + AFTER).at(row, unit)]);
    let previous = or_zero(&*work, before, before.rows, row, unit);
    let carried = or_zero(&*work, d_cell, op[base + COUNT] as usize, row, unit);
    let d = d_hidden * output * (1.0f32 - squashed * squashed) + carried;
    work[at] = d * candidate * input * (1.0f32 - input);
    work[at + width] = d * previous * forget * (1.0f32 - forget);
    work[at + 2 * width] = d * input * (1.0f32 - candidate * candidate);
    work[at + 3 * width] = d_hidden * squashed * output * (1.0f32 - output);
    work[d_cell.at(row, unit)] = d * forget;
}

/// The sum as it is, or through the attentional output's `tanh` and dropout, either way.
/// `NUMBER` is the share kept, `SECOND_LIST` the dropout's keys, and `AFTER` the forward result.
#[cube]
#[allow(clippy::too_many_arguments)]
fn squash(
    op: &[u32],
    indices: &[u32],
    work: &[f32],
    base: usize,
    row: usize,
    col: usize,
    sum: f32,
    #[comptime] kind: Kind,
) -> f32 {
    let mut value = sum;
    if comptime!(matches!(kind, Kind::Squash | Kind::SquashBackward)) {
        let keep = number(op, base + NUMBER);
        if comptime!(kind == Kind::Squash) {
            value = tanh(sum);
        } else {
            let squashed = work[place(op, base + AFTER).at(row, col)] * keep;
            value = sum * (1.0f32 - squashed * squashed);
        }
        let threshold = op[base + THRESHOLD];
        if threshold > 0 {
            let key = indices[op[base + SECOND_LIST] as usize + row];
            value = select(hash(key, col as u32) >= threshold, value / keep, 0.0f32);
        }
    }
    value
}

/// `Dropout::hash`
#[cube]
fn hash(key: u32, position: u32) -> u32 {
    let x = key + position * 0x9e37_79b9u32;
    let x = (x ^ (x >> 16)) * 0x7feb_352du32;
    let x = (x ^ (x >> 15)) * 0x846c_a68bu32;
    x ^ (x >> 16)
}
