//! Sentences of different lengths, stored time step by time step with no padding.

use std::cmp::Reverse;
use std::ops::Range;

use crate::neural::program::Matrix;

/// Ranks sentences from the longest, so that those still running at any step come first.
pub struct Packing {
    /// The sentence at each rank.
    pub order: Vec<usize>,
    /// The rank of each sentence.
    pub ranks: Vec<usize>,
    pub lengths: Vec<usize>,
    starts: Vec<usize>,
}

impl Packing {
    /// No length may be zero.
    pub fn new(lengths: Vec<usize>) -> Self {
        let mut order: Vec<_> = (0..lengths.len()).collect();
        order.sort_by_key(|&sentence| Reverse(lengths[sentence]));
        let mut ranks = vec![0; order.len()];
        for (rank, &sentence) in order.iter().enumerate() {
            ranks[sentence] = rank;
        }
        let mut starts = vec![0];
        for step in 0..lengths[order[0]] {
            starts.push(starts[step] + order.partition_point(|&s| lengths[s] > step));
        }
        Self {
            order,
            ranks,
            lengths,
            starts,
        }
    }

    pub fn steps(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn rows(&self) -> usize {
        self.starts[self.steps()]
    }

    pub fn step(&self, step: usize) -> Range<usize> {
        self.starts[step]..self.starts[step + 1]
    }

    /// A matrix's rows at a step: none, before the first step or after the last.
    pub fn at(&self, matrix: Matrix, step: Option<usize>) -> Matrix {
        let step = step.filter(|&step| step < self.steps() && matrix.rows > 0);
        matrix.row_range(step.map_or(0..0, |step| self.step(step)))
    }

    pub fn row(&self, sentence: usize, step: usize) -> usize {
        self.starts[step] + self.ranks[sentence]
    }

    /// The sentence and step of each row.
    pub fn positions(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.steps()).flat_map(|step| {
            let running = &self.order[..self.step(step).len()];
            running.iter().map(move |&sentence| (sentence, step))
        })
    }

    /// For each row after the first step, in order, its sentence's row one step earlier.
    pub fn earlier_rows(&self) -> impl Iterator<Item = usize> {
        let later = self.positions().skip(self.order.len());
        later.map(|(sentence, step)| self.row(sentence, step - 1))
    }

    /// The rows after the first step.
    pub fn later_rows(&self) -> Range<usize> {
        self.order.len()..self.rows()
    }
}
