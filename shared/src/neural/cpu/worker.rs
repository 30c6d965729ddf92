//! Carries out a program on one core.

use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};

use super::gemm::{Aligned, Gemm, Panels, View, padded};
use super::output::{self, Output};
use super::rows;
use super::tile::Start;
use super::weights::Weights;
use crate::neural::program::{
    Addend, Attention, Finish, Matrix, NO_ROW, Op, Outer, Product, Program, Target,
};

/// Rows in one block of a product, whose left factor then stays in the second-level cache.
const ROW_BLOCK: usize = 192;

/// Rows in one block of an outer product.
const DEPTH_BLOCK: usize = 256;

/// The memory that one core works in.
#[derive(Default)]
pub struct Worker {
    pub work: Aligned,
    /// Empty unless training.
    pub gradients: Vec<f32>,
    pub loss: f64,
    scratch: Scratch,
}

#[derive(Default)]
struct Scratch {
    sums: Aligned,
    words: Aligned,
    left: Panels,
    right: Panels,
    output: output::Scratch,
}

impl Worker {
    pub fn run(&mut self, weights: &Weights, program: &Program) {
        Arch::new().dispatch(Run {
            weights,
            program,
            work: self.work.reserve(program.work_len),
            gradients: &mut self.gradients,
            loss: &mut self.loss,
            scratch: &mut self.scratch,
        });
    }
}

struct Run<'a> {
    weights: &'a Weights,
    program: &'a Program,
    work: &'a mut [f32],
    gradients: &'a mut [f32],
    loss: &'a mut f64,
    scratch: &'a mut Scratch,
}

impl WithSimd for Run<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        for op in &self.program.ops {
            self.op(simd, op);
        }
    }
}

#[inline(always)]
fn apart<const N: usize>(work: &mut [f32], ranges: [Range<usize>; N]) -> [&mut [f32]; N] {
    (work.get_disjoint_mut(ranges)).expect("an operation's matrices do not overlap")
}

fn view(values: &[f32], matrix: Matrix) -> View<'_> {
    View {
        values,
        rows: matrix.rows,
        cols: matrix.cols,
        stride: matrix.stride,
    }
}

impl Run<'_> {
    #[inline(always)]
    fn op<S: Simd>(&mut self, simd: S, op: &Op) {
        let program = self.program;
        let listed = |list| program.listed(list).iter().map(|&i| i as usize).enumerate();
        let gemm = self.weights.gemm(simd);
        match *op {
            Op::Products(ref products) => {
                for product in products {
                    for first in (0..product.rows()).step_by(ROW_BLOCK) {
                        let block = first..product.rows().min(first + ROW_BLOCK);
                        self.product(gemm, product, block);
                    }
                }
            }
            Op::Outers(ref outers) => outers.iter().for_each(|outer| self.outer(gemm, outer)),
            Op::Attention(ref attention) => self.attend(simd, attention),
            Op::Embed { table, ids, out } => {
                for (row, id) in listed(ids) {
                    self.work[out.row(row)].copy_from_slice(&self.weights.values[table.row(id)]);
                }
            }
            Op::EmbedBackward { table, ids, d_out } => {
                for (row, id) in listed(ids) {
                    let gradient = &mut self.gradients[table.row(id)];
                    rows::add(&self.work[d_out.row(row)], gradient);
                }
            }
            Op::Gather {
                from,
                rows,
                out,
                add,
            } => {
                for (row, source) in listed(rows).filter(|&(_, row)| row != NO_ROW as usize) {
                    let [from, to] = apart(self.work, [from.row(source), out.row(row)]);
                    if add {
                        rows::add(from, to);
                    } else {
                        to.copy_from_slice(from);
                    }
                }
            }
            Op::SumGroups {
                from,
                starts,
                members,
                out,
            } => {
                for (group, bounds) in program.listed(starts).windows(2).enumerate() {
                    self.work[out.row(group)].fill(0.0);
                    for (_, row) in listed(members.slice(bounds[0] as usize..bounds[1] as usize)) {
                        let [from, to] = apart(self.work, [from.row(row), out.row(group)]);
                        rows::add(from, to);
                    }
                }
            }
            Op::BiasBackward { d_out, bias } => {
                for row in 0..d_out.rows {
                    let gradient = &mut self.gradients[bias.range()];
                    rows::add(&self.work[d_out.row(row)], gradient);
                }
            }
            Op::Loss {
                logits,
                targets,
                scale,
                ..
            } => {
                for (row, target) in listed(targets) {
                    let logits = &mut self.work[logits.row(row)];
                    *self.loss += f64::from(rows::cross_entropy(simd, logits, target, scale));
                }
            }
            Op::Best(ref best) => {
                let output = Output {
                    panels: self.weights.panels(best.weight, false),
                    bias: &self.weights.values[best.bias.range()],
                    pool: self.weights.pool.as_ref(),
                };
                let [input, out] = apart(self.work, [best.input.extent(), best.out.extent()]);
                let input = view(input, best.input);
                output.rank(gemm, input, (out, best.out), &mut self.scratch.output);
            }
        }
    }

    #[inline(always)]
    fn product<S: Simd>(&mut self, gemm: Gemm<S>, product: &Product, block: Range<usize>) {
        let (weights, cols) = (self.weights, product.cols());
        let inputs = product.terms.iter().map(|&(input, weight)| {
            let rows = block.start.min(input.rows)..block.end.min(input.rows);
            let right = weights.panels(weight, product.transposed);
            (input.row_range(rows), right)
        });
        let Scratch { sums, words, .. } = self.scratch;

        // A plain product goes straight to its place.
        if let (Finish::Store(out), Addend::Zero | Addend::Bias(_)) =
            (product.finish, product.addend)
            && product.terms[0].0.rows == out.rows
        {
            let out = out.row_range(block.clone());
            let mut start = match product.addend {
                Addend::Bias(bias) => Start::Bias(&weights.values[bias.range()]),
                _ => Start::Zero,
            };
            for (input, right) in inputs {
                let [values, to] = apart(self.work, [input.extent(), out.extent()]);
                let left = gemm.left(view(values, input), words);
                gemm.multiply(left, right, start, (to, out.stride));
                start = Start::Keep;
            }
            return;
        }

        let stride = padded(cols);
        let sums = sums.reserve(block.len() * stride);
        for (row, sum) in block.clone().zip(sums.chunks_exact_mut(stride)) {
            let sum = &mut sum[..cols];
            match product.addend {
                Addend::Zero => sum.fill(0.0),
                Addend::Bias(bias) => sum.copy_from_slice(&weights.values[bias.range()]),
                Addend::Rows(rows) => sum.copy_from_slice(&self.work[rows.row(row)]),
                Addend::Lookup(table, rows) => {
                    let entry = self.program.listed(rows)[row] as usize;
                    sum.copy_from_slice(&self.work[table.row(entry)]);
                }
            }
        }
        for (input, right) in inputs {
            let left = gemm.left(view(&self.work[input.extent()], input), words);
            gemm.multiply(left, right, Start::Keep, (sums, stride));
        }
        for (row, sum) in block.clone().zip(sums.chunks_exact(stride)) {
            let sum = &sum[..cols];
            finish(gemm.simd, self.program, self.work, product.finish, row, sum);
        }
    }

    fn outer<S: Simd>(&mut self, gemm: Gemm<S>, outer: &Outer) {
        let Scratch { left, right, .. } = self.scratch;
        let pairs = outer
            .pairs
            .map(|(a, b)| [a, b].map(|l| self.program.listed(l)));
        for first in (0..outer.depth()).step_by(DEPTH_BLOCK) {
            let depth = DEPTH_BLOCK.min(outer.depth() - first);
            let factors = [(&mut *left, outer.left), (&mut *right, outer.right)];
            for (side, (panels, matrix)) in factors.into_iter().enumerate() {
                gemm.pack(panels, [depth, matrix.cols], |index| {
                    let index = first + index;
                    let row = pairs.map_or(index, |lists| lists[side][index] as usize);
                    &self.work[matrix.row(row)]
                });
            }
            let (start, out) = match outer.out {
                Target::Gradient(weight) => {
                    let gradient = &mut self.gradients[weight.range()];
                    (Start::Keep, (gradient, weight.cols))
                }
                Target::Work(out) => {
                    let start = if first == 0 { Start::Zero } else { Start::Keep };
                    (start, (&mut self.work[out.extent()], out.stride))
                }
            };
            gemm.multiply_transposed(left, right, start, out);
        }
    }

    #[inline(always)]
    fn attend<S: Simd>(&mut self, simd: S, op: &Attention) {
        let (spans, _) = self.program.listed(op.spans).as_chunks();
        for (row, &[start, length]) in spans[..op.query.rows].iter().enumerate() {
            let (start, length) = (start as usize, length as usize);
            let own = |memory: Matrix| memory.row_range(start..start + length).extent();
            let [query, keys, values, weights, d_scores, out] = apart(
                self.work,
                [
                    op.query.row(row),
                    own(op.keys),
                    own(op.values),
                    op.weights.row(row),
                    op.d_scores.unwrap_or_default().row(row),
                    op.out.row(row),
                ],
            );
            let (scores, weights) = match op.d_scores {
                None => (&mut weights[..length], None),
                Some(_) => (&mut d_scores[..length], Some(&weights[..length])),
            };
            rows::score(simd, query, keys, op.keys.stride, scores);
            if let Some(weights) = weights {
                let mean = rows::dot(simd, scores, weights);
                for (score, weight) in scores.iter_mut().zip(weights) {
                    *score = weight * (*score - mean);
                }
            } else {
                rows::softmax(simd, scores, 1.0);
            }
            rows::blend(simd, scores, values, op.values.stride, out);
        }
    }
}

#[inline(always)]
fn finish<S: Simd>(
    simd: S,
    program: &Program,
    work: &mut [f32],
    finish: Finish,
    row: usize,
    sum: &[f32],
) {
    let (dropout, result) = match finish {
        Finish::Store(out) => return work[out.row(row)].copy_from_slice(sum),
        Finish::Cell { cell, hidden } => {
            let matrices = [cell.before, cell.gates, cell.after, hidden];
            return rows::cell(simd, sum, apart(work, matrices.map(|m| m.row(row))));
        }
        Finish::CellBackward {
            cell,
            d_cell,
            carried,
        } => {
            if row >= carried {
                work[d_cell.row(row)].fill(0.0);
            }
            let matrices = [cell.before, cell.gates, cell.after, d_cell];
            return rows::cell_backward(simd, sum, apart(work, matrices.map(|m| m.row(row))));
        }
        Finish::Squash { dropout, out } => {
            rows::tanh(simd, sum, &mut work[out.row(row)]);
            (dropout, out)
        }
        Finish::SquashBackward {
            dropout,
            out,
            d_sum,
        } => {
            let [out, to] = apart(work, [out.row(row), d_sum.row(row)]);
            rows::tanh_backward(sum, out, 1.0 - dropout.rate, to);
            (dropout, d_sum)
        }
    };
    if dropout.rate > 0.0 {
        let key = program.listed(dropout.keys)[row];
        rows::drop_out(dropout, key, &mut work[result.row(row)]);
    }
}
