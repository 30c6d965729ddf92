//! Matrix products whose right factor is packed beforehand, in f32, bf16 or fixed point.

use pulp::Simd;

use super::narrow::{Words, unit};
use super::rows;
use super::tile::{Left, Start, Strip, panel_registers};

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
    /// In fixed point, what one step is worth in each column.
    units: Vec<f32>,
}

/// A stride for rows of this length. An odd number of cache lines keeps the rows in different
/// sets of the cache.
pub fn padded(len: usize) -> usize {
    len.next_multiple_of(32) + 16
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
    /// Rows of `cols` values, with no gap between them.
    pub fn of(values: &'a [f32], cols: usize) -> Self {
        Self {
            values,
            rows: values.len() / cols,
            cols,
            stride: cols,
        }
    }

    #[inline(always)]
    pub fn row(self, row: usize) -> &'a [f32] {
        &self.values[row * self.stride..][..self.cols]
    }
}

#[derive(Clone, Copy)]
pub struct Gemm<S> {
    pub simd: S,
    pub words: Words,
}

impl<S: Simd> Gemm<S> {
    const WIDTH: usize = panel_registers::<S>() * S::F32_LANES;

    /// Makes room for the words and the units. Columns past the last hold leftovers, whose sums
    /// are never stored.
    fn shape(self, panels: &mut Panels, depth: usize, cols: usize) -> [&mut [f32]; 2] {
        (panels.depth, panels.cols) = (self.words.count(depth), cols);
        let width = cols.next_multiple_of(Self::WIDTH);
        panels.units.clear();
        panels.units.resize(width, 0.0);
        [
            panels.words.reserve(panels.depth * width),
            &mut panels.units,
        ]
    }

    /// Packs a `[depth, cols]` matrix, given row by row.
    pub fn pack<'a>(
        self,
        panels: &mut Panels,
        [depth, cols]: [usize; 2],
        row: impl Fn(usize) -> &'a [f32],
    ) {
        let words = self.words.count(depth);
        let panel_len = words * Self::WIDTH;
        let [packed, units] = self.shape(panels, depth, cols);
        self.simd.vectorize(
            #[inline(always)]
            || {
                if let Words::Fixed(_) = self.words {
                    for row in (0..depth).map(&row) {
                        for (squares, value) in units.iter_mut().zip(row) {
                            *squares += value * value;
                        }
                    }
                    units
                        .iter_mut()
                        .for_each(|squares| *squares = unit(*squares));
                }
                let scales: Vec<_> = units.iter().map(|unit| unit.recip()).collect();
                for word in 0..words {
                    let (low, high) = match self.words {
                        Words::F32 => (row(word), None),
                        _ if 2 * word + 1 == depth => (row(2 * word), None),
                        _ => (row(2 * word), Some(row(2 * word + 1))),
                    };
                    let (whole, from) = (cols / Self::WIDTH, (low, high, &scales[..]));
                    for panel in 0..whole {
                        let to = &mut packed[panel * panel_len + word * Self::WIDTH..];
                        self.pack_words(from, panel * Self::WIDTH, &mut to[..Self::WIDTH]);
                    }
                    if !cols.is_multiple_of(Self::WIDTH) {
                        let to = &mut packed[whole * panel_len + word * Self::WIDTH..];
                        self.pack_words(from, whole * Self::WIDTH, &mut to[..cols % Self::WIDTH]);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn pack_words(
        self,
        (low, high, scales): (&[f32], Option<&[f32]>, &[f32]),
        col: usize,
        to: &mut [f32],
    ) {
        let own = col..col + to.len();
        let (low, scales) = (&low[own.clone()], &scales[own.clone()]);
        if let Words::F32 = self.words {
            return to.copy_from_slice(low);
        }
        /// As wide as the widest panel, for the odd row's missing partner.
        const ZEROS: &[f32] = &[0.0; 64];
        let high = high.map_or(&ZEROS[..to.len()], |high| &high[own]);
        for (at, to) in to.iter_mut().enumerate() {
            *to = self.words.pair([low[at], high[at]], scales[at]);
        }
    }

    /// Packs the transpose of a matrix.
    pub fn pack_transposed(self, panels: &mut Panels, matrix: View) {
        let depth = self.words.count(matrix.cols);
        let [packed, units] = self.shape(panels, matrix.cols, matrix.rows);
        let mut scratch = Aligned::default();
        for (index, panel) in packed.chunks_mut(depth * Self::WIDTH).enumerate() {
            let block = View {
                values: &matrix.values[index * Self::WIDTH * matrix.stride..],
                rows: Self::WIDTH.min(matrix.rows - index * Self::WIDTH),
                ..matrix
            };
            let left = self.left(block, &mut scratch);
            units[index * Self::WIDTH..][..left.units.len()].copy_from_slice(left.units);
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
            units: &[],
        };
        if let Words::F32 = self.words {
            return as_is;
        }
        let row_step = padded(self.words.count(matrix.cols));
        let scratch = scratch.reserve(matrix.rows * (row_step + 1));
        let (words, units) = scratch.split_at_mut(matrix.rows * row_step);
        self.simd.vectorize(
            #[inline(always)]
            || {
                if let Words::Fixed(_) = self.words {
                    for (row, to) in units.iter_mut().enumerate() {
                        *to = unit(rows::dot(self.simd, matrix.row(row), matrix.row(row)));
                    }
                }
                for (row, to) in words.chunks_exact_mut(row_step).enumerate() {
                    let (scale, (pairs, odd)) = (units[row].recip(), matrix.row(row).as_chunks());
                    for (to, &pair) in to.iter_mut().zip(pairs) {
                        *to = self.words.pair(pair, scale);
                    }
                    if let &[low] = odd {
                        to[pairs.len()] = self.words.pair([low, 0.0], scale);
                    }
                }
            },
        );
        Left {
            words,
            row_step,
            units,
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
                units: &right.units[col..],
                upcoming: &rest[..panel_len.min(rest.len())],
                start: match start {
                    Start::Bias(bias) => Start::Bias(&bias[col..]),
                    other => other,
                },
                out: &mut out[col..],
                out_stride,
                cols: Self::WIDTH.min(right.cols - col),
            };
            match self.words {
                Words::F32 => strip.run_f32(self.simd),
                Words::Bf16(kernel) => kernel.run(strip),
                Words::Fixed(kernel) => kernel.run(strip),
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
                units: &left.units[first..],
            };
            let out = &mut out[first * out_stride..];
            self.multiply(block, right, start, (out, out_stride));
        }
    }
}
