//! The kernels built round a softmax: attention, the loss and the likeliest symbols.
//! Each workgroup takes one row.
#![allow(unsafe_code)]

use cubecl::prelude::*;

use super::fields::*;
use crate::neural::program::MAX_SYMBOLS;

const LOWEST: f32 = -3.0e38;

/// The sum or the largest of every thread's value, for every thread.
#[cube]
pub fn combine(
    partial: &mut Shared<[f32]>,
    value: f32,
    #[comptime] threads: usize,
    #[comptime] largest: bool,
) -> f32 {
    let unit = UNIT_POS as usize;
    let lanes = comptime!(threads.isqrt().next_power_of_two());
    partial[unit] = value;
    sync_cube();
    if unit < lanes {
        let mut result = value;
        #[unroll]
        for index in 1..comptime!(threads / lanes) {
            result = merge(result, partial[unit + index * lanes], largest);
        }
        partial[unit] = result;
    }
    sync_cube();
    let mut result = partial[0];
    #[unroll]
    for index in 1..lanes {
        result = merge(result, partial[index], largest);
    }
    sync_cube();
    result
}

#[cube]
fn merge(a: f32, b: f32, #[comptime] largest: bool) -> f32 {
    if largest { f32::max(a, b) } else { a + b }
}

/// Threads that share one key, so that together they read whole sectors of memory.
const LANES: usize = 8;

/// Loads that a thread has in flight at once.
const BATCH: usize = 16;

#[cube(launch_unchecked)]
pub fn attend(
    op: &[u32],
    indices: &[u32],
    work: &mut [f32],
    #[comptime] backward: bool,
    #[comptime] threads: usize,
) {
    let query = place(op, QUERY);
    let keys = place(op, KEYS);
    let values = place(op, VALUES);
    let weights = place(op, WEIGHTS);
    let row = CUBE_POS_X as usize;
    let unit = UNIT_POS as usize;
    let own_lane = unit % LANES;
    let start = indices[op[LIST] as usize + 2 * row] as usize;
    let length = indices[op[LIST] as usize + 2 * row + 1] as usize;
    let mut partial = Shared::<[f32]>::new_slice(threads);
    let mut scores = Shared::<[f32]>::new_slice(MAX_SYMBOLS);

    for first in range_stepped(0usize, length, comptime!(threads / LANES)) {
        let position = first + unit / LANES;
        let mut sum = 0.0f32;
        if position < length {
            for block in range_stepped(own_lane, query.cols, comptime!(LANES * BATCH / 2)) {
                #[unroll]
                for index in 0..comptime!(BATCH / 2) {
                    let inside = block + index * LANES < query.cols;
                    let col = select(inside, block + index * LANES, 0usize);
                    let term = work[query.at(row, col)] * work[keys.at(start + position, col)];
                    sum += select(inside, term, 0.0f32);
                }
            }
        }
        partial[unit] = sum;
        sync_cube();
        if own_lane == 0 && position < length {
            #[unroll]
            for lane in 1..LANES {
                sum += partial[unit + lane];
            }
            scores[position] = sum;
        }
        sync_cube();
    }

    if backward {
        let mut own = 0.0f32;
        for position in range_stepped(unit, length, threads) {
            own += scores[position] * work[weights.at(row, position)];
        }
        let mean = combine(&mut partial, own, threads, false);
        for position in range_stepped(unit, length, threads) {
            scores[position] = work[weights.at(row, position)] * (scores[position] - mean);
            work[place(op, D_SCORES).at(row, position)] = scores[position];
        }
    } else {
        let mut own = LOWEST.runtime();
        for position in range_stepped(unit, length, threads) {
            own = f32::max(own, scores[position]);
        }
        let most = combine(&mut partial, own, threads, true);
        own = 0.0f32;
        for position in range_stepped(unit, length, threads) {
            scores[position] = f32::exp(scores[position] - most);
            own += scores[position];
        }
        let total = combine(&mut partial, own, threads, false);
        for position in range_stepped(unit, length, threads) {
            scores[position] /= total;
            work[weights.at(row, position)] = scores[position];
        }
    }
    sync_cube();

    for col in range_stepped(unit, values.cols, threads) {
        let mut sum = 0.0f32;
        for first in range_stepped(0usize, length, BATCH) {
            #[unroll]
            for index in 0..BATCH {
                let inside = first + index < length;
                let position = select(inside, first + index, 0usize);
                let weight = select(inside, scores[position], 0.0f32);
                sum += weight * work[values.at(start + position, col)];
            }
        }
        work[place(op, OUT).at(row, col)] = sum;
    }
}

/// `ln Σ e^x` over a row of logits.
#[cube]
fn log_total(
    work: &[f32],
    partial: &mut Shared<[f32]>,
    logits: Place,
    #[comptime] threads: usize,
) -> f32 {
    let row = CUBE_POS_X as usize;
    let mut own = LOWEST.runtime();
    for col in range_stepped(UNIT_POS as usize, logits.cols, threads) {
        own = f32::max(own, work[logits.at(row, col)]);
    }
    let most = combine(partial, own, threads, true);
    own = 0.0f32;
    for col in range_stepped(UNIT_POS as usize, logits.cols, threads) {
        own += f32::exp(work[logits.at(row, col)] - most);
    }
    most + f32::ln(combine(partial, own, threads, false))
}

/// `LIST` has the targets, `NUMBER` scales the gradient, and `OUT` gets the losses.
#[cube(launch_unchecked)]
pub fn cross_entropy(op: &[u32], indices: &[u32], work: &mut [f32], #[comptime] threads: usize) {
    let logits = place(op, FROM);
    let row = CUBE_POS_X as usize;
    let target = indices[op[LIST] as usize + row] as usize;
    let mut partial = Shared::<[f32]>::new_slice(threads);
    let normaliser = log_total(&*work, &mut partial, logits, threads);
    for col in range_stepped(UNIT_POS as usize, logits.cols, threads) {
        let surprise = normaliser - work[logits.at(row, col)];
        let mut gradient = f32::exp(-surprise);
        if col == target {
            work[place(op, OUT).at(row, 0usize)] = surprise;
            gradient -= 1.0f32;
        }
        work[logits.at(row, col)] = gradient * number(op, NUMBER);
    }
}

/// Each thread finds the best of its own columns. One thread then takes the winners in turn,
/// striking each out and looking again among the columns that it came from.
#[cube(launch_unchecked)]
pub fn best(op: &[u32], work: &mut [f32], #[comptime] threads: usize) {
    let logits = place(op, FROM);
    let out = place(op, OUT);
    let row = CUBE_POS_X as usize;
    let mut leaders = Shared::<[f32]>::new_slice(threads);
    let mut ids = Shared::<[u32]>::new_slice(threads);
    let normaliser = log_total(&*work, &mut leaders, logits, threads);
    lead(
        &*work,
        &mut leaders,
        &mut ids,
        logits,
        UNIT_POS as usize,
        threads,
    );
    sync_cube();
    if UNIT_POS == 0 {
        for rank in 0..out.cols / 2 {
            let mut most = leaders[0];
            let mut winner = 0usize;
            #[unroll]
            for lane in 1..threads {
                winner = select(leaders[lane] > most, lane, winner);
                most = f32::max(most, leaders[lane]);
            }
            work[out.at(row, 2 * rank)] = most - normaliser;
            work[out.at(row, 2 * rank + 1)] = f32::cast_from(ids[winner]);
            work[logits.at(row, ids[winner] as usize)] = LOWEST;
            lead(&*work, &mut leaders, &mut ids, logits, winner, threads);
        }
    }
}

/// Notes the best of one lane's columns.
#[cube]
fn lead(
    work: &[f32],
    leaders: &mut Shared<[f32]>,
    ids: &mut Shared<[u32]>,
    logits: Place,
    lane: usize,
    #[comptime] threads: usize,
) {
    let mut most = LOWEST.runtime();
    let mut id = 0usize;
    for col in range_stepped(lane, logits.cols, threads) {
        let logit = work[logits.at(CUBE_POS_X as usize, col)];
        id = select(logit > most, col, id);
        most = f32::max(most, logit);
    }
    leaders[lane] = most;
    ids[lane] = id as u32;
}
