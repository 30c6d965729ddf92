//! The innermost loop of the matrix product: a few rows against one panel, all in registers.
#![allow(unsafe_code)]

use std::hint::black_box;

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

/// The left factor. A word is one `f32` or two narrow values, and word `k` of row `r` is at
/// `r × row_step + k × depth_step`.
#[derive(Clone, Copy)]
pub struct Left<'a> {
    pub words: &'a [f32],
    pub rows: usize,
    pub row_step: usize,
    pub depth_step: usize,
    /// In fixed point, what one step is worth in each row.
    pub units: &'a [f32],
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
    /// In fixed point, what one step is worth in each of the panel's columns.
    pub units: &'a [f32],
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
                    None::<fn(_) -> _>,
                )
            },
        );
    }

    /// `to_float` is for sums of whole numbers.
    #[inline(always)]
    pub fn run<S: Simd>(mut self, simd: S, step: impl Step<S>, to_float: Option<impl ToFloat<S>>) {
        let rows = self.left.rows;
        let tiles = rows.div_ceil(MAX_ROWS);
        let mut row = 0;
        for tile in 0..tiles {
            // Even heights: a last tile of one row would wait on its few sums.
            let height = (rows - row).div_ceil(tiles - tile);
            macro_rules! run_tile {
                ($($height:literal)*) => {
                    match (height, const { panel_registers::<S>() }) {
                        $(($height, 4) => self.tile::<S, $height, 4>(simd, row, tile, step, to_float),
                        ($height, _) => self.tile::<S, $height, 2>(simd, row, tile, step, to_float),)*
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
        to_float: Option<impl ToFloat<S>>,
    ) {
        let (row_step, depth_step) = (self.left.row_step, self.left.depth_step);
        let (panel, _) = S::as_simd_f32s(self.panel).0.as_chunks::<WIDTH>();
        let last_word = (ROWS - 1) * row_step + (panel.len() - 1) * depth_step;
        let mut words = self.left.words[first * row_step..][..=last_word].as_ptr();
        let mut sums = [[Lanes::splat(simd, 0.0); WIDTH]; ROWS];
        // Each tile fetches a cache line a step, so the first few share out the next panel.
        let upcoming = self.upcoming.get(tile * panel.len() * 16..);
        let upcoming = upcoming.filter(|rest| !rest.is_empty());
        let mut upcoming = upcoming.unwrap_or(self.panel).as_ptr();
        // Hidden from the compiler, which would work them out anew at each step.
        let offsets: [usize; ROWS] = black_box(std::array::from_fn(|row| row * row_step));
        for right in panel {
            prefetch(upcoming);
            upcoming = upcoming.wrapping_add(16);
            for (sums, offset) in sums.iter_mut().zip(offsets) {
                // SAFETY: the furthest word read is `last_word`, which the slicing above checked.
                let word = Lanes::splat(simd, unsafe { *words.add(offset) });
                for (sum, &right) in sums.iter_mut().zip(right) {
                    *sum = step(word, Lanes(simd, right), *sum);
                }
            }
            words = words.wrapping_add(depth_step);
        }
        if let Some(to_float) = to_float {
            let across = &S::as_simd_f32s(self.units).0[..WIDTH];
            for (sums, &unit) in sums.iter_mut().zip(&self.left.units[first..][..ROWS]) {
                for (sum, &across) in sums.iter_mut().zip(across) {
                    *sum = to_float(*sum) * unit * Lanes(simd, across);
                }
            }
        }
        // With a constant width, a whole panel's stores need no checks.
        if self.cols == WIDTH * S::F32_LANES {
            self.store(simd, sums, first, WIDTH * S::F32_LANES);
        } else {
            self.store(simd, sums, first, self.cols);
        }
    }

    #[inline(always)]
    fn store<S: Simd, const ROWS: usize, const WIDTH: usize>(
        &mut self,
        simd: S,
        sums: [[Lanes<S>; WIDTH]; ROWS],
        first: usize,
        cols: usize,
    ) {
        for (row, sums) in sums.into_iter().enumerate() {
            let out = &mut self.out[(first + row) * self.out_stride..][..cols];
            for (index, sum) in sums.into_iter().enumerate() {
                let at = index * S::F32_LANES;
                match self.start {
                    Start::Zero => sum,
                    Start::Bias(bias) => sum + Lanes::load(simd, &bias[..cols], at),
                    Start::Keep => sum + Lanes::load(simd, out, at),
                }
                .store(out, at);
            }
        }
    }
}

/// `sum + a × b`, in any precision.
pub trait Step<S: Simd>: Fn(Lanes<S>, Lanes<S>, Lanes<S>) -> Lanes<S> + Copy {}
impl<S: Simd, F: Fn(Lanes<S>, Lanes<S>, Lanes<S>) -> Lanes<S> + Copy> Step<S> for F {}

pub trait ToFloat<S: Simd>: Fn(Lanes<S>) -> Lanes<S> + Copy {}
impl<S: Simd, F: Fn(Lanes<S>) -> Lanes<S> + Copy> ToFloat<S> for F {}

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
