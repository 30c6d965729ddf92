//! The fused operations that the model is written in, and that each device carries out.
//!
//! A [`Program`] is plain data: operations on matrices that lie in one block of working memory.
//! An operand with fewer rows than its operation is zero beyond them. That one rule is all the
//! masking there is, since sentences are sorted by length and padding is never stored.

use std::ops::Range;

use super::layout::Weight;

/// A row index that names no row.
pub const NO_ROW: u32 = u32::MAX;

/// The most symbols in one input or one text.
pub const MAX_SYMBOLS: usize = 2048;

/// A row-major matrix in working memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Matrix {
    pub offset: usize,
    pub rows: usize,
    pub cols: usize,
    pub stride: usize,
}

impl Matrix {
    pub fn row_range(self, rows: Range<usize>) -> Self {
        Self {
            offset: self.offset + rows.start * self.stride,
            rows: rows.len(),
            ..self
        }
    }

    /// The first `rows` rows, or all if there are fewer.
    pub fn head(self, rows: usize) -> Self {
        self.row_range(0..rows.min(self.rows))
    }

    pub fn col_range(self, cols: Range<usize>) -> Self {
        Self {
            offset: self.offset + cols.start,
            cols: cols.len(),
            ..self
        }
    }

    /// One of `parts` equal blocks of columns.
    pub fn part(self, index: usize, parts: usize) -> Self {
        let width = self.cols / parts;
        self.col_range(index * width..(index + 1) * width)
    }

    /// Where a row lies: nowhere, if there is no such row.
    #[inline(always)]
    pub fn row(self, row: usize) -> Range<usize> {
        let start = self.offset + row * self.stride;
        if row < self.rows {
            start..start + self.cols
        } else {
            0..0
        }
    }

    /// From the first value to the last.
    pub fn extent(self) -> Range<usize> {
        self.row(0).start..self.row(self.rows.saturating_sub(1)).end
    }
}

/// A run of a program's indices.
#[derive(Clone, Copy, Debug, Default)]
pub struct List {
    pub offset: usize,
    pub len: usize,
}

impl List {
    pub fn slice(self, range: Range<usize>) -> Self {
        Self {
            offset: self.offset + range.start,
            len: range.len(),
        }
    }
}

/// What a product starts from.
#[derive(Clone, Copy, Debug)]
pub enum Addend {
    Zero,
    Bias(Weight),
    Rows(Matrix),
    /// The listed row of a table, for each row.
    Lookup(Matrix, List),
}

/// Drops units by a hash of the row's key and the column, so that every device drops the same.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dropout {
    pub rate: f32,
    /// One for each row; unused at rate 0.
    pub keys: List,
}

impl Dropout {
    /// A unit is kept if its hash is at least this.
    pub fn threshold(self) -> u32 {
        (f64::from(self.rate) * 2f64.powi(32)) as u32
    }

    #[inline(always)]
    pub fn hash(key: u32, position: u32) -> u32 {
        let x = key.wrapping_add(position.wrapping_mul(0x9e37_79b9));
        let x = (x ^ (x >> 16)).wrapping_mul(0x7feb_352d);
        let x = (x ^ (x >> 15)).wrapping_mul(0x846c_a68b);
        x ^ (x >> 16)
    }
}

/// The matrices of one LSTM step.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub before: Matrix,
    /// The activated gates, if they are kept. Going backward replaces them with their gradients.
    pub gates: Matrix,
    pub after: Matrix,
}

/// What becomes of a product's sum.
#[derive(Clone, Copy, Debug)]
pub enum Finish {
    Store(Matrix),
    /// The sum is the gates before activation.
    Cell {
        cell: Cell,
        hidden: Matrix,
    },
    /// The sum is the hidden state's gradient. `d_cell` is carried back one step, in place; only
    /// its first `carried` rows hold a gradient so far.
    CellBackward {
        cell: Cell,
        d_cell: Matrix,
        carried: usize,
    },
    /// `out = dropout(tanh(sum))`
    Squash {
        dropout: Dropout,
        out: Matrix,
    },
    /// The sum is the gradient of `out`, and `d_sum` gets the gradient before the `tanh`.
    SquashBackward {
        dropout: Dropout,
        out: Matrix,
        d_sum: Matrix,
    },
}

/// `finish(addend + Σ input × weight)`, over one or two terms.
#[derive(Clone, Debug)]
pub struct Product {
    pub terms: Vec<(Matrix, Weight)>,
    /// Whether the weights are transposed, as they are going backward.
    pub transposed: bool,
    pub addend: Addend,
    pub finish: Finish,
}

impl Product {
    pub fn forward(terms: &[(Matrix, Weight)], addend: Addend, finish: Finish) -> Self {
        Self {
            terms: terms.to_vec(),
            transposed: false,
            addend,
            finish,
        }
    }

    /// `out = input × weight + bias`
    pub fn affine(input: Matrix, weight: Weight, bias: Weight, out: Matrix) -> Self {
        Self::forward(&[(input, weight)], Addend::Bias(bias), Finish::Store(out))
    }

    pub fn backward(terms: &[(Matrix, Weight)], addend: Addend, finish: Finish) -> Self {
        Self {
            transposed: true,
            ..Self::forward(terms, addend, finish)
        }
    }

    pub fn rows(&self) -> usize {
        match self.finish {
            Finish::Store(out) | Finish::Squash { out, .. } => out.rows,
            Finish::SquashBackward { out, .. } => out.rows,
            Finish::Cell { cell, .. } | Finish::CellBackward { cell, .. } => cell.after.rows,
        }
    }

    pub fn cols(&self) -> usize {
        let (_, weight) = self.terms[0];
        if self.transposed {
            weight.rows
        } else {
            weight.cols
        }
    }
}

/// Where a sum over rows goes: over working memory, or added to a weight's gradient.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    Work(Matrix),
    Gradient(Weight),
}

/// `leftᵀ × right`, over all rows or over the listed pairs of rows.
#[derive(Clone, Copy, Debug)]
pub struct Outer {
    pub left: Matrix,
    pub right: Matrix,
    pub pairs: Option<(List, List)>,
    pub out: Target,
}

impl Outer {
    /// The gradient of the weight in `input × weight`.
    pub fn gradient(input: Matrix, d_output: Matrix, weight: Weight) -> Self {
        Self {
            left: input,
            right: d_output,
            pairs: None,
            out: Target::Gradient(weight),
        }
    }

    pub fn depth(&self) -> usize {
        self.pairs.map_or(self.left.rows, |(rows, _)| rows.len)
    }
}

/// One step of attention: scores against `keys`, then a weighted sum of `values`.
#[derive(Clone, Copy, Debug)]
pub struct Attention {
    pub query: Matrix,
    pub keys: Matrix,
    pub values: Matrix,
    /// For each row, the first row of its sentence in `keys`, then that sentence's length.
    pub spans: List,
    /// The softmax of the scores, `[rows, longest sentence]`.
    pub weights: Matrix,
    pub out: Matrix,
    /// Set going backward, where the scores are the gradient of `weights`: they go through the
    /// softmax's derivative into this matrix, which then weighs the sum.
    pub d_scores: Option<Matrix>,
}

/// The output layer, and each row's likeliest symbols, best first, as pairs of log-probability
/// and id.
#[derive(Clone, Copy, Debug)]
pub struct Best {
    pub input: Matrix,
    pub weight: Weight,
    pub bias: Weight,
    /// Room for the logits, which a device need not fill.
    pub logits: Matrix,
    pub out: Matrix,
}

#[derive(Clone, Debug)]
pub enum Op {
    /// Products of one kind that do not depend on each other.
    Products(Vec<Product>),
    /// Outer products that do not depend on each other.
    Outers(Vec<Outer>),
    Attention(Attention),
    /// Looks up rows of an embedding.
    Embed {
        table: Weight,
        ids: List,
        out: Matrix,
    },
    /// Adds to the gradient of distinct rows of an embedding.
    EmbedBackward {
        table: Weight,
        ids: List,
        d_out: Matrix,
    },
    /// Copies or adds the listed rows to `out`, skipping [`NO_ROW`].
    Gather {
        from: Matrix,
        rows: List,
        out: Matrix,
        add: bool,
    },
    /// Row `g` of `out` is the sum of the rows `members[starts[g]..starts[g + 1]]`.
    SumGroups {
        from: Matrix,
        starts: List,
        members: List,
        out: Matrix,
    },
    /// Adds the sum of all rows to a bias's gradient.
    BiasBackward {
        d_out: Matrix,
        bias: Weight,
    },
    /// Adds each row's cross-entropy to the device's running loss, by way of the column `losses`,
    /// and replaces the logits with their gradient times `scale`.
    Loss {
        logits: Matrix,
        targets: List,
        scale: f32,
        losses: Matrix,
    },
    Best(Best),
}

/// Operations in order, with the indices and the amount of working memory that they use.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub ops: Vec<Op>,
    pub indices: Vec<u32>,
    pub work_len: usize,
}

impl Program {
    /// Sets aside a matrix, whose rows start on cache lines.
    pub fn matrix(&mut self, rows: usize, cols: usize) -> Matrix {
        let (offset, stride) = (self.work_len, cols.next_multiple_of(16));
        self.work_len += rows * stride;
        Matrix {
            offset,
            rows,
            cols,
            stride,
        }
    }

    pub fn list(&mut self, values: impl IntoIterator<Item = usize>) -> List {
        let offset = self.indices.len();
        self.indices.extend(values.into_iter().map(|v| v as u32));
        List {
            offset,
            len: self.indices.len() - offset,
        }
    }

    pub fn listed(&self, list: List) -> &[u32] {
        &self.indices[list.offset..][..list.len]
    }

    pub fn push(&mut self, op: Op) {
        self.ops.push(op);
    }

    pub fn product(&mut self, product: Product) {
        self.push(Op::Products(vec![product]));
    }

    pub fn gather(&mut self, from: Matrix, rows: impl IntoIterator<Item = usize>, out: Matrix) {
        let rows = self.list(rows);
        self.push(Op::Gather {
            from,
            rows,
            out,
            add: false,
        });
    }

    /// Starts on the next operations, keeping the working memory as it is laid out.
    pub fn clear_ops(&mut self) {
        self.ops.clear();
        self.indices.clear();
    }
}
