//! A row's likeliest symbols.

use pulp::Simd;

use super::lanes::{Lanes, strides};

/// Logits that are looked at together.
const BLOCK: usize = 32;

/// Logits in one of [`bar`]'s piles.
const PILE: usize = 8;

/// Symbols this many nats behind the best are summed roughly, which moves a log-probability by
/// less than 3 parts in 10⁵ for each.
const UNLIKELY: f32 = 7.0;

/// A logit and its id as one number, which is lower for a higher logit and then for a lower id.
#[inline(always)]
fn key(logit: f32, id: usize) -> u64 {
    let bits = (logit + 0.0).to_bits();
    let descending = bits ^ (!(bits as i32 >> 31) as u32 >> 1);
    u64::from(descending) << 32 | id as u64
}

/// A value that at least `count` logits reach. The first logits are dealt into piles, and the bar
/// is the `count`th of the piles' tops. A vocabulary starts with its commonest symbols, so few
/// more reach it.
#[inline(always)]
fn bar<S: Simd, const PILES: usize>(simd: S, logits: &[f32], count: usize) -> f32 {
    let mut tops = [f32::MIN; PILES];
    for layer in logits.as_chunks::<PILES>().0.iter().take(PILE) {
        for at in strides::<S>(PILES) {
            let top = Lanes::load(simd, &tops, at).at_least(Lanes::load(simd, layer, at));
            top.store(&mut tops, at);
        }
    }
    // Counting has no branch to mispredict.
    let mut bar = Lanes::splat(simd, f32::MIN);
    for at in strides::<S>(PILES) {
        let (own, mut rank) = (Lanes::load(simd, &tops, at).1, simd.splat_u32s(0));
        for other in tops {
            let is_ahead = simd.greater_than_or_equal_f32s(simd.splat_f32s(other), own);
            let after = simd.add_u32s(rank, simd.splat_u32s(1));
            rank = simd.select_u32s(is_ahead, after, rank);
        }
        let is_reached = simd.greater_than_or_equal_u32s(rank, simd.splat_u32s(count as u32));
        bar = bar.at_least(Lanes(simd, simd.select_f32s(is_reached, own, bar.1)));
    }
    bar.max()
}

/// Fills `out` with pairs of log-probability and id, best first, and the lower id on a tie.
/// Returns `ln Σ e^logit`.
#[inline(always)]
pub fn best<S: Simd>(simd: S, logits: &[f32], out: &mut [f32], keys: &mut Vec<u64>) -> f32 {
    let (pairs, _) = out.as_chunks_mut::<2>();
    let (blocks, rest) = logits.as_chunks::<BLOCK>();
    let mut last = [f32::NEG_INFINITY; BLOCK];
    last[..rest.len()].copy_from_slice(rest);
    let bar = match pairs.len() {
        count @ ..=24 => bar::<S, 32>(simd, logits, count),
        count => bar::<S, 128>(simd, logits, count),
    };
    keys.clear();
    // The total is of `e^(logit - most)`, where `most` is the greatest so far.
    let (mut most, mut total) = (bar, Lanes::splat(simd, 0.0));
    for index in 0..=blocks.len() {
        let block = blocks.get(index).unwrap_or(&last);
        let lanes = |at| Lanes::load(simd, block, at);
        let mut top = lanes(0);
        for at in strides::<S>(BLOCK).skip(1) {
            top = top.at_least(lanes(at));
        }
        let top = top.max();
        if top >= bar {
            let mut above = (block.iter().enumerate()).fold(0u32, |bits, (at, &logit)| {
                bits | u32::from(logit >= bar) << at
            });
            while above != 0 {
                let at = above.trailing_zeros() as usize;
                above &= above - 1;
                keys.push(key(block[at], index * BLOCK + at));
            }
            if top > most {
                (most, total) = (top, total * total.all(most - top).exp());
            }
        }
        let mut sum = total.all(0.0);
        if top < most - UNLIKELY {
            for at in strides::<S>(BLOCK) {
                sum = sum + (lanes(at) - most).rough_exp();
            }
        } else {
            for at in strides::<S>(BLOCK) {
                sum = sum + (lanes(at) - most).exp();
            }
        }
        total = total + sum;
    }
    keys.sort_unstable();
    pairs.fill([f32::NEG_INFINITY, 0.0]);
    let normaliser = most + total.sum().ln();
    for (pair, &key) in pairs.iter_mut().zip(&*keys) {
        *pair = [logits[key as u32 as usize] - normaliser, key as u32 as f32];
    }
    normaliser
}
