//! The kernels that move and sum rows, and the optimiser's.
#![allow(unsafe_code)]

use cubecl::prelude::*;

use super::fields::*;
use super::softmax::combine;
use crate::neural::device::{ADAM_DECAYS, ADAM_EPSILON};

pub const THREADS: usize = 256;

/// Columns that one workgroup sums.
pub const SUM_COLS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Copy,
    Add,
    Embed,
    EmbedBackward,
}

/// One thread for each value of `OUT`, whose row goes with the listed row of `FROM`.
#[cube(launch_unchecked)]
pub fn move_rows(
    op: &[u32],
    indices: &[u32],
    weights: &[f32],
    work: &mut [f32],
    gradients: &mut [f32],
    #[comptime] how: Move,
) {
    let out = place(op, OUT);
    let row = ABSOLUTE_POS / out.cols;
    let col = ABSOLUTE_POS % out.cols;
    if row < out.rows {
        let listed = indices[op[LIST] as usize + row] as usize;
        if listed != NONE {
            let there = place(op, FROM).at(listed, col);
            let here = out.at(row, col);
            if comptime!(how == Move::Copy) {
                work[here] = work[there];
            } else if comptime!(how == Move::Add) {
                work[here] += work[there];
            } else if comptime!(how == Move::Embed) {
                work[here] = weights[there];
            } else {
                gradients[there] += work[here];
            }
        }
    }
}

/// Sums the groups of rows that `LIST` bounds in `SECOND_LIST`, into working memory; or all rows,
/// onto the gradients.
#[cube(launch_unchecked)]
pub fn sum_rows(
    op: &[u32],
    indices: &[u32],
    work: &mut [f32],
    gradients: &mut [f32],
    #[comptime] grouped: bool,
) {
    let from = place(op, FROM);
    let unit = UNIT_POS as usize;
    let group = CUBE_POS_Y as usize;
    let col = CUBE_POS_X as usize * SUM_COLS + unit % SUM_COLS;
    let lanes = comptime!(THREADS / SUM_COLS);
    let mut first = 0usize;
    let mut end = from.rows;
    if grouped {
        first = indices[op[LIST] as usize + group] as usize;
        end = indices[op[LIST] as usize + group + 1] as usize;
    }
    let mut sum = 0.0f32;
    if col < from.cols {
        for block in range_stepped(first + unit / SUM_COLS, end, comptime!(8 * lanes)) {
            #[unroll]
            for index in 0..8usize {
                let inside = block + index * lanes < end;
                let mut row = select(inside, block + index * lanes, first);
                if grouped {
                    row = indices[op[SECOND_LIST] as usize + row] as usize;
                }
                sum += select(inside, work[from.at(row, col)], 0.0f32);
            }
        }
    }
    let mut partial = Shared::<[f32]>::new_slice(THREADS);
    partial[unit] = sum;
    sync_cube();
    if unit < SUM_COLS && col < from.cols {
        #[unroll]
        for lane in 1..lanes {
            sum += partial[unit + lane * SUM_COLS];
        }
        let at = place(op, OUT).at(group, col);
        if grouped {
            work[at] = sum;
        } else {
            gradients[at] += sum;
        }
    }
}

/// Each of `THREADS` workgroups sums the squares of its share of the `COUNT` gradients, into the
/// row `OUT` behind them.
#[cube(launch_unchecked)]
pub fn sum_squares(op: &[u32], gradients: &mut [f32]) {
    let mut own = 0.0f32;
    for at in range_stepped(ABSOLUTE_POS, op[COUNT] as usize, THREADS * THREADS) {
        own += gradients[at] * gradients[at];
    }
    let mut partial = Shared::<[f32]>::new_slice(THREADS);
    let total = combine(&mut partial, own, THREADS, false);
    if UNIT_POS == 0 {
        gradients[op[OUT] as usize + CUBE_POS_X as usize] = total;
    }
}

/// The numbers are the rate, the largest norm, and Adam's two corrections.
#[cube(launch_unchecked)]
pub fn descend(
    op: &[u32],
    weights: &mut [f32],
    gradients: &mut [f32],
    moments: &mut [f32],
    #[comptime] adam: bool,
) {
    let count = op[COUNT] as usize;
    let mut partial = Shared::<[f32]>::new_slice(THREADS);
    let own = gradients[op[OUT] as usize + UNIT_POS as usize];
    let norm = f32::sqrt(combine(&mut partial, own, THREADS, false));
    let clip = f32::min(number(op, NUMBER + 1) / (norm + 1e-6f32), 1.0f32);
    for at in range_stepped(ABSOLUTE_POS, count, CUBE_COUNT_X as usize * THREADS) {
        let mut step = clip * gradients[at];
        gradients[at] = 0.0f32;
        if adam {
            let decay1 = comptime!(ADAM_DECAYS[0]);
            let decay2 = comptime!(ADAM_DECAYS[1]);
            let first = decay1 * moments[at] + (1.0f32 - decay1) * step;
            let second = decay2 * moments[count + at] + (1.0f32 - decay2) * step * step;
            moments[at] = first;
            moments[count + at] = second;
            let spread = f32::sqrt(second * number(op, NUMBER + 3)) + ADAM_EPSILON;
            step = first * number(op, NUMBER + 2) / spread;
        }
        weights[at] -= number(op, NUMBER) * step;
    }
}
