//! Matrix products whose right factor is packed beforehand, in f32 or bf16.

use pulp::Simd;

use super::tile::{Bf16, Left, Start, Strip, panel_registers};

/// Values that start on a cache line, so that no register load straddles two.
#[derive(Clone, Default)]
pub struct Aligned {
    values: Vec<f32>,
}

impl Aligned {
    const SLACK: usize = 16;

    /// At least `len` values. Growing forgets the old ones.
    pub fn reserve(&mut self, len: usize) -> &mut [f32] {
        if self.values.len() < len + Self::SLACK {
            self.values = Vec::new();
            // Pages cost nothing until they are touched, and much when they are touched anew.
            self.values = vec![0.0; 2 * len + Self::SLACK];
        }
        let skip = self.skip();
        &mut self.values[skip..][..len]
    }

    fn values(&self) -> &[f32] {
        &self.values[self.skip()..]
    }

    fn skip(&self) -> usize {
        (self.values.as_ptr() as usize / 4).wrapping_neg() % Self::SLACK
    }
}

/// A right factor, cut into panels a few registers wide that are each read from start to end.
#[derive(Clone, Default)]
pub struct Panels {
    words: Aligned,
    depth: usize,
    cols: usize,
}

/// Rows in a block of memory.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub values: &'a [f32],
    pub rows: usize,
    pub cols: usize,
    pub stride: usize,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub fn row(self, row: usize) -> &'a [f32] {
        &self.values[row * self.stride..][..self.cols]
    }
}

/// Two values rounded to bf16, in one word.
#[inline(always)]
fn pair(low: f32, high: f32) -> f32 {
    let rounded = |value: f32| value.to_bits().wrapping_add(0x8000);
    f32::from_bits(rounded(low) >> 16 | rounded(high) & 0xffff_0000)
}

#[derive(Clone, Copy)]
pub struct Gemm<S> {
    pub simd: S,
    pub bf16: Option<Bf16>,
}

impl<S: Simd> Gemm<S> {
    const WIDTH: usize = panel_registers::<S>() * S::F32_LANES;

    fn words(self, values: usize) -> usize {
        values.div_ceil(1 + usize::from(self.bf16.is_some()))
    }

    /// Makes room in `panels`. Columns past the last hold leftovers, whose sums are never stored.
    fn shape(self, panels: &mut Panels, depth: usize, cols: usize) -> &mut [f32] {
        (panels.depth, panels.cols) = (self.words(depth), cols);
        (panels.words).reserve(panels.depth * cols.next_multiple_of(Self::WIDTH))
    }

    /// Packs a `[depth, cols]` matrix, given row by row.
    pub fn pack<'a>(
        self,
        panels: &mut Panels,
        [depth, cols]: [usize; 2],
        row: impl Fn(usize) -> &'a [f32],
    ) {
        let (words, panel_len) = (self.words(depth), self.words(depth) * Self::WIDTH);
        let packed = self.shape(panels, depth, cols);
        self.simd.vectorize(
            #[inline(always)]
            || {
                for word in 0..words {
                    let (low, high) = match self.bf16 {
                        None => (row(word), None),
                        Some(_) if 2 * word + 1 == depth => (row(2 * word), None),
                        Some(_) => (row(2 * word), Some(row(2 * word + 1))),
                    };
                    let whole = cols / Self::WIDTH;
                    for panel in 0..whole {
                        let to = &mut packed[panel * panel_len + word * Self::WIDTH..];
                        self.pack_words(low, high, panel * Self::WIDTH, &mut to[..Self::WIDTH]);
                    }
                    if !cols.is_multiple_of(Self::WIDTH) {
                        let to = &mut packed[whole * panel_len + word * Self::WIDTH..];
                        let to = &mut to[..cols % Self::WIDTH];
                        self.pack_words(low, high, whole * Self::WIDTH, to);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn pack_words(self, low: &[f32], high: Option<&[f32]>, from: usize, to: &mut [f32]) {
        let low = &low[from..][..to.len()];
        match (self.bf16, high) {
            (None, _) => to.copy_from_slice(low),
            (_, None) => (to.iter_mut().zip(low)).for_each(|(to, &low)| *to = pair(low, 0.0)),
            (_, Some(high)) => {
                let high = &high[from..][..to.len()];
                for ((to, &low), &high) in to.iter_mut().zip(low).zip(high) {
                    *to = pair(low, high);
                }
            }
        }
    }

    /// Packs the transpose of a matrix.
    pub fn pack_transposed(self, panels: &mut Panels, matrix: View) {
        let depth = self.words(matrix.cols);
        let packed = self.shape(panels, matrix.cols, matrix.rows);
        let mut scratch = Aligned::default();
        for (index, panel) in packed.chunks_mut(depth * Self::WIDTH).enumerate() {
            let block = View {
                values: &matrix.values[index * Self::WIDTH * matrix.stride..],
                rows: Self::WIDTH.min(matrix.rows - index * Self::WIDTH),
                ..matrix
            };
            let left = self.left(block, &mut scratch);
            for (word, to) in panel.chunks_exact_mut(Self::WIDTH).enumerate() {
                let column = left.words[word..].iter().step_by(left.row_step);
                (to[..left.rows].iter_mut().zip(column)).for_each(|(to, from)| *to = *from);
            }
        }
    }

    /// A matrix as the left factor, converted into `scratch` if need be.
    pub fn left<'a>(self, matrix: View<'a>, scratch: &'a mut Aligned) -> Left<'a> {
        let as_is = Left {
            words: matrix.values,
            rows: matrix.rows,
            row_step: matrix.stride,
            depth_step: 1,
        };
        if self.bf16.is_none() {
            return as_is;
        }
        // An odd number of cache lines keeps the rows in different sets of the cache.
        let row_step = self.words(matrix.cols).next_multiple_of(32) + 16;
        let words = scratch.reserve(matrix.rows * row_step);
        self.simd.vectorize(
            #[inline(always)]
            || {
                for (row, to) in words.chunks_exact_mut(row_step).enumerate() {
                    let (pairs, odd) = matrix.row(row).as_chunks();
                    for (to, &[low, high]) in to.iter_mut().zip(pairs) {
                        *to = pair(low, high);
                    }
                    if let &[low] = odd {
                        to[pairs.len()] = pair(low, 0.0);
                    }
                }
            },
        );
        Left {
            words,
            row_step,
            ..as_is
        }
    }

    /// `out = start + left × right`
    pub fn multiply(
        self,
        left: Left,
        right: &Panels,
        start: Start,
        (out, out_stride): (&mut [f32], usize),
    ) {
        let panel_len = right.depth * Self::WIDTH;
        let words = &right.words.values()[..panel_len * right.cols.div_ceil(Self::WIDTH)];
        for (index, panel) in words.chunks_exact(panel_len).enumerate() {
            let (col, rest) = (index * Self::WIDTH, &words[(index + 1) * panel_len..]);
            let strip = Strip {
                left,
                panel,
                upcoming: &rest[..panel_len.min(rest.len())],
                start: match start {
                    Start::Bias(bias) => Start::Bias(&bias[col..]),
                    other => other,
                },
                out: &mut out[col..],
                out_stride,
                cols: Self::WIDTH.min(right.cols - col),
            };
            match self.bf16 {
                Some(bf16) => bf16.run(strip),
                None => strip.run_f32(self.simd),
            }
        }
    }

    /// `out = start + leftᵀ × right`, where both were packed with the same depth.
    pub fn multiply_transposed(
        self,
        left: &Panels,
        right: &Panels,
        start: Start,
        (out, out_stride): (&mut [f32], usize),
    ) {
        for first in (0..left.cols).step_by(Self::WIDTH) {
            let block = Left {
                words: &left.words.values()[first * left.depth..],
                rows: Self::WIDTH.min(left.cols - first),
                row_step: 1,
                depth_step: Self::WIDTH,
            };
            let out = &mut out[first * out_stride..];
            self.multiply(block, right, start, (out, out_stride));
        }
    }
}

#[cfg(test)]
mod tests {
    use pulp::Scalar;

    use super::*;

    /// Multiples of 1/8 below 2 are exact in bf16, and so are their sums in f32.
    fn values(len: usize, seed: usize) -> Vec<f32> {
        (0..len)
            .map(|i| ((i * 7 + seed) * (i + 3) % 31) as f32 / 8.0 - 1.875)
            .collect()
    }

    fn view(values: &[f32], rows: usize) -> View<'_> {
        let cols = values.len() / rows;
        View {
            values,
            rows,
            cols,
            stride: cols,
        }
    }

    fn transposed(matrix: View) -> Vec<f32> {
        let column = |col| (0..matrix.rows).map(move |row| matrix.row(row)[col]);
        (0..matrix.cols).flat_map(column).collect()
    }

    fn check<S: Simd>(simd: S, bf16: Option<Bf16>) {
        let gemm = Gemm { simd, bf16 };
        let (mut left, mut right, mut scratch) = Default::default();
        for (m, k, n) in [
            (67, 130, 129),
            (1, 1, 1),
            (5, 3, 17),
            (7, 64, 64),
            (13, 33, 65),
        ] {
            let (a, b, bias) = (values(m * k, 1), values(k * n, 2), values(n, 3));
            let (a, b) = (view(&a, m), view(&b, k));
            let entry = |r: usize, c: usize| (0..k).map(move |i| a.row(r)[i] * b.row(i)[c]);
            let expected: Vec<_> = (0..m * n)
                .map(|at| bias[at % n] + entry(at / n, at % n).sum::<f32>())
                .collect();

            let mut out = vec![f32::NAN; m * n];
            gemm.pack(&mut right, [k, n], |row| b.row(row));
            let start = Start::Bias(&bias);
            gemm.multiply(gemm.left(a, &mut scratch), &right, start, (&mut out, n));
            assert_eq!(out, expected, "{m}×{k}×{n}");

            let (mut out, a_t, b_t) = (bias.repeat(m), transposed(a), transposed(b));
            gemm.pack(&mut left, [k, m], |row| view(&a_t, k).row(row));
            gemm.pack_transposed(&mut right, view(&b_t, n));
            gemm.multiply_transposed(&left, &right, Start::Keep, (&mut out, n));
            assert_eq!(out, expected, "{m}×{k}×{n}, transposed");
        }
    }

    #[test]
    fn every_instruction_set_multiplies_awkward_sizes_exactly() {
        check(Scalar::new(), None);
        #[cfg(target_arch = "x86_64")]
        {
            if let Some(simd) = pulp::x86::V3::try_new() {
                check(simd, None);
            }
            if let Some(simd) = pulp::x86::V4::try_new() {
                check(simd, None);
                check(simd, Bf16::detect());
            }
        }
        #[cfg(target_arch = "aarch64")]
        check(pulp::aarch64::Neon::try_new().unwrap(), None);
    }
}
