//! Turns a program into dispatches: a kernel, a grid and arguments for each.

use std::ops::Range;

use super::fields::*;
use super::moves::{self, Move};
use super::product::{DIRECT_THREADS, Kind, Tile};
use crate::neural::device::Update;
use crate::neural::layout::Weight;
use crate::neural::program::{
    Addend, Attention, Best, Cell, Dropout, Finish, List, Matrix, Op, Outer, Product, Program,
    Target,
};

/// A binding may start only at a multiple of 256 bytes.
const ALIGNMENT: usize = 64;

/// The most workgroups along one side of a grid.
pub const MAX_GRID: usize = 65_535;

/// About how many workgroups it takes to occupy a large card.
const BUSY: usize = 120;

/// The most rows, and the greatest depth, of a product that is not worth tiling.
const DIRECT: [usize; 2] = [64, 128];

/// What the adapter allows a workgroup.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub threads: usize,
    pub shared_bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    Multiply(Kind, Tile),
    MultiplyDirectly(Kind),
    Attend { backward: bool, threads: usize },
    CrossEntropy { threads: usize },
    Best { threads: usize },
    MoveRows(Move),
    SumRows { grouped: bool },
    SumSquares,
    Descend { adam: bool },
}

pub struct Dispatch {
    pub kernel: Kernel,
    pub grid: [usize; 3],
    /// Its arguments, within [`Schedule::words`].
    pub words: Range<usize>,
}

#[derive(Clone, Copy)]
struct Arguments([u32; WORDS]);

impl Arguments {
    fn new() -> Self {
        Self([0; WORDS]).word(LIST, NONE).word(SECOND_LIST, NONE)
    }

    fn word(mut self, at: usize, value: usize) -> Self {
        self.0[at] = value as u32;
        self
    }

    fn number(self, index: usize, value: f32) -> Self {
        self.word(NUMBER + index, value.to_bits() as usize)
    }

    fn list(self, at: usize, list: List) -> Self {
        self.word(at, list.offset)
    }

    fn matrix(mut self, at: usize, matrix: impl Into<Matrix>) -> Self {
        let m = matrix.into();
        self.0[at..at + 4].copy_from_slice(&[m.offset, m.rows, m.cols, m.stride].map(|v| v as u32));
        self
    }

    fn cell(self, cell: Cell) -> Self {
        (self.matrix(BEFORE, cell.before))
            .matrix(GATES, cell.gates)
            .matrix(AFTER, cell.after)
    }

    fn dropout(self, dropout: Dropout) -> Self {
        (self.number(0, 1.0 - dropout.rate))
            .word(THRESHOLD, dropout.threshold() as usize)
            .list(SECOND_LIST, dropout.keys)
    }

    /// The columns of a product's inputs.
    fn depth(&self) -> usize {
        (self.0[LEFT + 2] + self.0[TERM + LEFT + 2]) as usize
    }

    /// The rows and columns of `OUT`.
    fn out(&self) -> [usize; 2] {
        [self.0[OUT + 1] as usize, self.0[OUT + 2] as usize]
    }
}

impl From<Weight> for Matrix {
    fn from(weight: Weight) -> Self {
        Self {
            offset: weight.offset,
            rows: weight.rows,
            cols: weight.cols,
            stride: weight.cols,
        }
    }
}

/// Values that follow the gradients in their buffer: the running loss, then sums of squares.
pub const TAIL: usize = ALIGNMENT + moves::THREADS;

/// Where the running loss lies, behind this many gradients.
pub fn loss_offset(weight_count: usize) -> usize {
    weight_count.next_multiple_of(ALIGNMENT)
}

pub struct Schedule {
    pub dispatches: Vec<Dispatch>,
    pub words: Vec<u32>,
    limits: Limits,
    weight_count: usize,
}

impl Schedule {
    pub fn new(limits: Limits, weight_count: usize) -> Self {
        Self {
            dispatches: Vec::new(),
            words: Vec::new(),
            limits,
            weight_count,
        }
    }

    pub fn with_program(mut self, program: &Program) -> Self {
        for op in &program.ops {
            self.op(op);
        }
        self
    }

    pub fn with_update(mut self, update: Update, adam: bool) -> Self {
        let [first, second] = update.corrections();
        let arguments = (Arguments::new().word(COUNT, self.weight_count))
            .word(OUT, loss_offset(self.weight_count) + ALIGNMENT)
            .number(0, update.rate)
            .number(1, update.max_norm)
            .number(2, first)
            .number(3, second);
        self.push(Kernel::SumSquares, [moves::THREADS, 1, 1], &[arguments]);
        let groups = self.weight_count.div_ceil(16 * moves::THREADS).min(4096);
        self.push(Kernel::Descend { adam }, [groups, 1, 1], &[arguments]);
        self
    }

    fn push(&mut self, kernel: Kernel, grid: [usize; 3], arguments: &[Arguments]) {
        let start = self.words.len();
        self.words.extend(arguments.iter().flat_map(|a| a.0));
        let end = self.words.len().next_multiple_of(ALIGNMENT);
        self.words.resize(end, 0);
        self.dispatches.push(Dispatch {
            kernel,
            grid,
            words: start..end,
        });
    }

    fn op(&mut self, op: &Op) {
        let new = Arguments::new();
        match *op {
            Op::Products(ref products) => self.multiply(products.iter().map(product)),
            Op::Outers(ref outers) => self.multiply(outers.iter().map(outer)),
            Op::Attention(ref attention) => self.attend(attention),
            Op::Embed { table, ids, out } => self.move_rows(Move::Embed, table.into(), ids, out),
            Op::EmbedBackward { table, ids, d_out } => {
                self.move_rows(Move::EmbedBackward, table.into(), ids, d_out);
            }
            Op::Gather {
                from,
                rows,
                out,
                add,
            } => self.move_rows(if add { Move::Add } else { Move::Copy }, from, rows, out),
            Op::SumGroups {
                from,
                starts,
                members,
                out,
            } => {
                let arguments = new.list(LIST, starts).list(SECOND_LIST, members);
                self.sum_rows(true, arguments, from, out);
            }
            Op::BiasBackward { d_out, bias } => self.sum_rows(false, new, d_out, bias.into()),
            Op::Loss {
                logits,
                targets,
                scale,
                losses,
            } => {
                let arguments = new.matrix(FROM, logits).matrix(OUT, losses);
                let arguments = arguments.list(LIST, targets).number(0, scale);
                let threads = self.threads_for(logits.cols / 8);
                let grid = [logits.rows, 1, 1];
                self.push(Kernel::CrossEntropy { threads }, grid, &[arguments]);
                let total = Matrix {
                    offset: loss_offset(self.weight_count),
                    ..losses.head(1)
                };
                self.sum_rows(false, new, losses, total);
            }
            Op::Best(best @ Best { logits, out, .. }) => {
                let scores = Product::affine(best.input, best.weight, best.bias, logits);
                self.multiply([product(&scores)].into_iter());
                let arguments = new.matrix(FROM, logits).matrix(OUT, out);
                let threads = self.threads_for(logits.cols.isqrt());
                self.push(Kernel::Best { threads }, [logits.rows, 1, 1], &[arguments]);
            }
        }
    }

    fn threads_for(&self, wanted: usize) -> usize {
        let most = 1 << self.limits.threads.min(1024).ilog2();
        wanted.next_power_of_two().clamp(64, most)
    }

    fn multiply(&mut self, parts: impl Iterator<Item = (Kind, Arguments)>) {
        let (kinds, arguments): (Vec<_>, Vec<_>) = parts.unzip();
        let kind = kinds[0];
        debug_assert!(kinds.iter().all(|&other| other == kind));
        let gates = if kind == Kind::Cell { 4 } else { 1 };
        let most = |of: &dyn Fn(&Arguments) -> usize| arguments.iter().map(of).max().unwrap_or(0);
        let (rows, cols) = (most(&|part| part.out()[0]), most(&|part| part.out()[1]));
        if !kind.is_outer() && rows <= DIRECT[0] && most(&Arguments::depth) <= DIRECT[1] {
            let across = (gates * cols).div_ceil(4 * DIRECT_THREADS);
            let grid = [across, rows, arguments.len()];
            return self.push(Kernel::MultiplyDirectly(kind), grid, &arguments);
        }
        let tiles = |part: &Arguments, side: usize| {
            let [rows, cols] = part.out();
            [(gates * cols).div_ceil(side), rows.div_ceil(side)]
        };
        let groups = |side| -> usize {
            let each = arguments.iter().map(|part| tiles(part, side));
            each.map(|[across, down]| across * down).sum()
        };
        let side = [64, 32].into_iter().find(|&side| groups(side) >= BUSY);
        let tile = Tile {
            side: side.unwrap_or(16),
            loads: 1 + usize::from(self.limits.shared_bytes >= 32 << 10),
        };
        let grid = [
            (gates * cols).div_ceil(tile.side),
            rows.div_ceil(tile.side),
            arguments.len(),
        ];
        self.push(Kernel::Multiply(kind, tile), grid, &arguments);
    }

    fn attend(&mut self, op: &Attention) {
        let arguments = (Arguments::new().matrix(QUERY, op.query))
            .matrix(KEYS, op.keys)
            .matrix(VALUES, op.values)
            .matrix(WEIGHTS, op.weights)
            .matrix(D_SCORES, op.d_scores.unwrap_or_default())
            .matrix(OUT, op.out)
            .list(LIST, op.spans);
        // With few rows, each needs many threads to keep the card's memory busy.
        let few = usize::from(op.query.rows < 4 * BUSY);
        let kernel = Kernel::Attend {
            backward: op.d_scores.is_some(),
            threads: self.threads_for(op.query.cols << few >> (1 - few)),
        };
        self.push(kernel, [op.query.rows, 1, 1], &[arguments]);
    }

    fn move_rows(&mut self, how: Move, from: Matrix, rows: List, out: Matrix) {
        let arguments = Arguments::new().matrix(FROM, from).matrix(OUT, out);
        let groups = (out.rows * out.cols).div_ceil(moves::THREADS);
        let down = groups.div_ceil(MAX_GRID);
        let grid = [groups.div_ceil(down), down, 1];
        self.push(Kernel::MoveRows(how), grid, &[arguments.list(LIST, rows)]);
    }

    fn sum_rows(&mut self, grouped: bool, lists: Arguments, from: Matrix, out: Matrix) {
        let grid = [from.cols.div_ceil(moves::SUM_COLS), out.rows, 1];
        let arguments = lists.matrix(FROM, from).matrix(OUT, out);
        self.push(Kernel::SumRows { grouped }, grid, &[arguments]);
    }
}

fn product(product: &Product) -> (Kind, Arguments) {
    let mut a = Arguments::new();
    for (term, &(input, weight)) in product.terms.iter().enumerate() {
        a = (a.matrix(term * TERM + LEFT, input)).matrix(term * TERM + RIGHT, weight);
    }
    let a = match product.addend {
        Addend::Zero => a,
        Addend::Bias(bias) => a.matrix(ADDEND, bias).word(ADDEND + 3, 0),
        Addend::Rows(rows) => a.matrix(ADDEND, rows),
        Addend::Lookup(table, rows) => a.matrix(ADDEND, table).list(LIST, rows),
    };
    match product.finish {
        Finish::Store(out) if product.transposed => (Kind::StoreTransposed, a.matrix(OUT, out)),
        Finish::Store(out) => (Kind::Store, a.matrix(OUT, out)),
        Finish::Cell { cell, hidden } => (Kind::Cell, a.cell(cell).matrix(OUT, hidden)),
        Finish::CellBackward {
            cell,
            d_cell,
            carried,
        } => {
            let a = a.cell(cell).matrix(OUT, d_cell.head(cell.after.rows));
            (Kind::CellBackward, a.word(COUNT, carried))
        }
        Finish::Squash { dropout, out } => (Kind::Squash, a.dropout(dropout).matrix(OUT, out)),
        Finish::SquashBackward {
            dropout,
            out,
            d_sum,
        } => {
            let a = a.dropout(dropout).matrix(AFTER, out).matrix(OUT, d_sum);
            (Kind::SquashBackward, a)
        }
    }
}

fn outer(outer: &Outer) -> (Kind, Arguments) {
    let mut a = Arguments::new().word(COUNT, outer.depth());
    a = a.matrix(LEFT, outer.left).matrix(RIGHT, outer.right);
    if let Some((left, right)) = outer.pairs {
        a = a.list(LIST, left).list(SECOND_LIST, right);
    }
    match outer.out {
        Target::Work(out) => (Kind::OuterStore, a.matrix(OUT, out)),
        Target::Gradient(weight) => (Kind::OuterGradient, a.matrix(OUT, weight)),
    }
}
