//! A row's likeliest symbols. Comparisons of logits are unpredictable, so few of them branch.

use pulp::Simd;

use super::lanes::{Lanes, strides};

/// Logits that are summed together.
const BLOCK: usize = 128;

/// A block this much less likely than the best symbol is summed roughly, which moves a
/// log-probability by 4 parts in 10⁴ at the most.
const UNLIKELY: f32 = 0.01;

/// A logit and its id as one number, which is lower for a higher logit and then for a lower id.
#[inline(always)]
fn key(logit: f32, id: usize) -> u64 {
    let bits = (logit + 0.0).to_bits();
    let descending = bits ^ (!(bits as i32 >> 31) as u32 >> 1);
    u64::from(descending) << 32 | id as u64
}

/// The greatest logit, and a bar that `count` logits reach and few more. The logits are dealt into
/// piles, and the bar is the `count`th of the piles' tops.
#[inline(always)]
fn bounds<S: Simd, const PILES: usize>(simd: S, logits: &[f32], count: usize) -> (f32, f32) {
    let (layers, rest) = logits.as_chunks::<PILES>();
    let mut tops = [f32::MIN; PILES];
    tops[..rest.len()].copy_from_slice(rest);
    for layer in layers {
        for at in strides::<S>(PILES) {
            let top = Lanes::load(simd, layer, at).at_least(Lanes::load(simd, &tops, at));
            top.store(&mut tops, at);
        }
    }
    let [mut most, mut bar] = [Lanes::splat(simd, f32::MIN); 2];
    for at in strides::<S>(PILES) {
        let (own, mut rank) = (Lanes::load(simd, &tops, at), simd.splat_u32s(0));
        for other in tops {
            rank = simd.add_u32s(rank, own.all(other).reaches(own));
        }
        let is_reached = simd.greater_than_or_equal_u32s(rank, simd.splat_u32s(count as u32));
        bar = bar.at_least(Lanes(simd, simd.select_f32s(is_reached, own.1, bar.1)));
        most = most.at_least(own);
    }
    (most.max(), bar.max())
}

/// Visits the marked places of a block. Each lane of `marks` has a bit for each of the block's
/// registers, with the first register's as the lowest.
#[inline(always)]
fn each_marked<S: Simd>(marks: S::u32s, mut visit: impl FnMut(usize)) {
    let marks = [marks];
    let lanes: &[u32] = bytemuck::cast_slice(&marks);
    for (pair, two) in lanes.chunks(2).enumerate() {
        let mut bits = (two.iter().rev()).fold(0, |bits, &lane| bits << 32 | u64::from(lane));
        while bits != 0 {
            let at = bits.trailing_zeros() as usize;
            visit(at % 32 * S::F32_LANES + 2 * pair + at / 32);
            bits &= bits - 1;
        }
    }
}

/// Fills `out` with pairs of log-probability and id, best first, and the lower id on a tie.
/// Returns `ln Σ e^logit`.
#[inline(always)]
pub fn best<S: Simd>(simd: S, logits: &[f32], out: &mut [f32], keys: &mut Vec<u64>) -> f32 {
    let (pairs, _) = out.as_chunks_mut::<2>();
    let (most, bar) = match pairs.len() {
        count @ ..=24 => bounds::<S, 32>(simd, logits, count),
        count => bounds::<S, 128>(simd, logits, count),
    };
    keys.clear();
    let (full, rest) = S::as_simd_f32s(logits);
    let registers = (BLOCK / S::F32_LANES).min(32);
    let mut total = Lanes::splat(simd, 0.0);
    for (index, block) in full.chunks(registers).enumerate() {
        let (mut above, mut rough) = (simd.splat_u32s(0), total.all(0.0));
        for &values in block.iter().rev() {
            let values = Lanes(simd, values);
            above = simd.add_u32s(simd.add_u32s(above, above), values.reaches(values.all(bar)));
            rough = rough + (values - most).rough_exp();
        }
        if rough.sum() < UNLIKELY {
            total = total + rough;
        } else {
            for &values in block {
                total = total + (Lanes(simd, values) - most).exp();
            }
        }
        let first = index * registers * S::F32_LANES;
        each_marked::<S>(above, |at| keys.push(key(logits[first + at], first + at)));
    }
    let mut total = total.sum();
    for (id, &logit) in (logits.len() - rest.len()..).zip(rest) {
        total += (logit - most).exp();
        keys.extend((logit >= bar).then_some(key(logit, id)));
    }
    keys.sort_unstable();
    pairs.fill([f32::NEG_INFINITY, 0.0]);
    let normaliser = most + total.ln();
    for (pair, &key) in pairs.iter_mut().zip(&*keys) {
        *pair = [logits[key as u32 as usize] - normaliser, key as u32 as f32];
    }
    normaliser
}
