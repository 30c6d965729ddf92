//! The innermost loop of the matrix product: a few rows against one panel, all in registers.
#![allow(unsafe_code)]

use pulp::Simd;

use super::lanes::Lanes;

/// The most rows in a tile. With the panel's width, its sums fill three quarters of the registers,
/// or half under WebAssembly, whose engines spill any more.
pub const MAX_ROWS: usize = if cfg!(target_arch = "wasm32") { 4 } else { 6 };

/// How many registers wide a panel is.
pub const fn panel_registers<S: Simd>() -> usize {
    // WebAssembly's registers are those of an unknown host, so take the fewest.
    if S::REGISTER_COUNT >= 32 && !cfg!(target_arch = "wasm32") {
        4
    } else {
        2
    }
}

/// The left factor. A word is one `f32` or two bf16, and word `k` of row `r` is at
/// `r × row_step + k × depth_step`.
#[derive(Clone, Copy)]
pub struct Left<'a> {
    pub words: &'a [f32],
    pub rows: usize,
    pub row_step: usize,
    pub depth_step: usize,
}

/// What the sums start from.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    Zero,
    /// The same row for all.
    Bias(&'a [f32]),
    /// What is already there.
    Keep,
}

/// One panel's columns of the result.
pub struct Strip<'a, 'b> {
    pub left: Left<'a>,
    /// `[depth, panel width]` words.
    pub panel: &'a [f32],
    /// Memory to bring into the cache meanwhile.
    pub upcoming: &'a [f32],
    pub start: Start<'a>,
    pub out: &'b mut [f32],
    pub out_stride: usize,
    pub cols: usize,
}

impl Strip<'_, '_> {
    pub fn run_f32<S: Simd>(self, simd: S) {
        simd.vectorize(
            #[inline(always)]
            || {
                self.run(
                    simd,
                    #[inline(always)]
                    |a, b, sum| a.mul_add(b, sum),
                )
            },
        );
    }

    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S, step: impl Step<S>) {
        let rows = self.left.rows;
        let tiles = rows.div_ceil(MAX_ROWS);
        let mut row = 0;
        for tile in 0..tiles {
            // Even heights: a last tile of one row would wait on its few sums.
            let height = (rows - row).div_ceil(tiles - tile);
            macro_rules! run_tile {
                ($($height:literal)*) => {
                    match (height, const { panel_registers::<S>() }) {
                        $(($height, 4) => self.tile::<S, $height, 4>(simd, row, tile, step),
                        ($height, _) => self.tile::<S, $height, 2>(simd, row, tile, step),)*
                        _ => unreachable!("a tile has from 1 to {MAX_ROWS} rows"),
                    }
                };
            }
            run_tile!(1 2 3 4 5 6);
            row += height;
        }
    }

    #[inline(always)]
    fn tile<S: Simd, const ROWS: usize, const WIDTH: usize>(
        &mut self,
        simd: S,
        first: usize,
        tile: usize,
        step: impl Step<S>,
    ) {
        let Left {
            row_step,
            depth_step,
            ..
        } = self.left;
        let (panel, _) = S::as_simd_f32s(self.panel).0.as_chunks::<WIDTH>();
        let last_word = (ROWS - 1) * row_step + (panel.len() - 1) * depth_step;
        let mut words = self.left.words[first * row_step..][..=last_word].as_ptr();
        let mut sums = [[Lanes::splat(simd, 0.0); WIDTH]; ROWS];
        // Each tile fetches a cache line a step, so the first few share out the next panel.
        let upcoming = self.upcoming.get(tile * panel.len() * 16..);
        let upcoming = upcoming.filter(|rest| !rest.is_empty());
        let mut upcoming = upcoming.unwrap_or(self.panel).as_ptr();
        for right in panel {
            prefetch(upcoming);
            upcoming = upcoming.wrapping_add(16);
            for (row, sums) in sums.iter_mut().enumerate() {
                // SAFETY: the furthest word read is `last_word`, which the slicing above checked.
                let word = Lanes::splat(simd, unsafe { *words.add(row * row_step) });
                for (sum, &right) in sums.iter_mut().zip(right) {
                    *sum = step(word, Lanes(simd, right), *sum);
                }
            }
            words = words.wrapping_add(depth_step);
        }
        for (row, sums) in sums.into_iter().enumerate() {
            let out = &mut self.out[(first + row) * self.out_stride..][..self.cols];
            for (index, sum) in sums.into_iter().enumerate() {
                let at = index * S::F32_LANES;
                match self.start {
                    Start::Zero => sum,
                    Start::Bias(bias) => sum + Lanes::load(simd, bias, at),
                    Start::Keep => sum + Lanes::load(simd, out, at),
                }
                .store(out, at);
            }
        }
    }
}

/// `sum + a × b`, in one precision or the other.
trait Step<S: Simd>: Fn(Lanes<S>, Lanes<S>, Lanes<S>) -> Lanes<S> + Copy {}
impl<S: Simd, F: Fn(Lanes<S>, Lanes<S>, Lanes<S>) -> Lanes<S> + Copy> Step<S> for F {}

#[inline(always)]
fn prefetch(address: *const f32) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch of any address is only a hint, and every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

#[cfg(target_arch = "x86_64")]
pub use bf16::Bf16;

#[cfg(target_arch = "x86_64")]
mod bf16 {
    use std::arch::x86_64::{__m512bh, _mm512_dpbf16_ps};
    use std::mem::transmute;

    use pulp::x86::V4;
    use pulp::{cast, f32x16};

    use super::{Lanes, Strip};

    /// Proof that the processor multiplies pairs of bf16.
    #[derive(Clone, Copy, Debug)]
    pub struct Bf16(V4);

    impl Bf16 {
        pub fn detect() -> Option<Self> {
            let simd = V4::try_new()?;
            is_x86_feature_detected!("avx512bf16").then_some(Self(simd))
        }

        pub fn run(self, strip: Strip) {
            // SAFETY: `detect` found these instructions.
            unsafe { run(self.0, strip) }
        }
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx512bf16")]
    fn run(simd: V4, strip: Strip) {
        strip.run(simd, |a: Lanes<V4>, b: Lanes<V4>, sum: Lanes<V4>| {
            // SAFETY: both types are 512 bits, of which any pattern is valid.
            let pairs = |lanes: f32x16| unsafe { transmute::<f32x16, __m512bh>(lanes) };
            let sum = _mm512_dpbf16_ps(cast(sum.1), pairs(a.1), pairs(b.1));
            Lanes(simd, cast(sum))
        });
    }
}

/// Other processors have no bf16 kernel.
#[cfg(not(target_arch = "x86_64"))]
#[derive(Clone, Copy, Debug)]
pub enum Bf16 {}

#[cfg(not(target_arch = "x86_64"))]
impl Bf16 {
    pub fn detect() -> Option<Self> {
        None
    }

    pub fn run(self, _: Strip) {
        match self {}
    }
}
