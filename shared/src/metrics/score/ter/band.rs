//! sacreBLEU's edit distance, which looks only at a band round the table's diagonal.

use crate::metrics::words::Word;

/// How far the band reaches to each side.
const REACH: usize = 25;

/// The cost of a cell outside the band, with room left to add to it.
const UNREACHED: u32 = u32::MAX / 2;

/// Where the cheapest edits put each word.
#[derive(Default)]
pub struct Alignment {
    /// For each number of reference words, how many output words come up to the last of them.
    pub after: Vec<usize>,
    pub wrong_in_output: Vec<bool>,
    pub wrong_in_reference: Vec<bool>,
}

/// The cells of one row are `costs[offset..]`, for the columns `first..end`.
#[derive(Clone, Copy)]
struct Row {
    offset: usize,
    first: usize,
    end: usize,
}

/// The table of costs: a row for each number of output words, a column for each of the reference's.
#[derive(Default)]
pub struct Band {
    rows: Vec<Row>,
    costs: Vec<u32>,
    /// The latest row, at its full width.
    latest: Vec<u32>,
}

impl Band {
    /// Fills the table, and gives the distance.
    pub fn fill(&mut self, output: &[Word], reference: &[Word]) -> usize {
        let columns = reference.len() + 1;
        let slope = reference.len() as f64 / output.len().max(1) as f64;
        // A steep diagonal needs a wider band for one row to touch the next.
        let is_steep = slope / 2.0 > REACH as f64;
        let reach = REACH
            + if is_steep {
                (slope / 2.0).ceil() as usize
            } else {
                0
            };

        self.rows.clear();
        self.costs.clear();
        self.latest.clear();
        self.latest.extend(0..columns as u32);
        self.keep_row(0, columns);
        for (line, &word) in (1..).zip(output) {
            let middle = (line as f64 * slope) as usize;
            let first = middle.saturating_sub(reach);
            let end = if line == output.len() {
                columns
            } else {
                columns.min(middle + reach)
            };
            let above = self.rows[line - 1];
            let from = first.max(1);

            let mut diagonal = self.latest[from - 1];
            let mut left = if first == 0 { diagonal + 1 } else { UNREACHED };
            self.latest[from - 1] = left;
            for (cell, &wanted) in self.latest[from..end]
                .iter_mut()
                .zip(&reference[from - 1..])
            {
                let cost = (diagonal + u32::from(word != wanted))
                    .min(*cell + 1)
                    .min(left + 1);
                (diagonal, left, *cell) = (*cell, cost, cost);
            }
            self.latest[above.first.min(first)..first].fill(UNREACHED);
            self.latest[end..above.end.max(end)].fill(UNREACHED);
            self.keep_row(first, end);
        }
        self.latest[reference.len()] as usize
    }

    fn keep_row(&mut self, first: usize, end: usize) {
        let offset = self.costs.len();
        self.rows.push(Row { offset, first, end });
        self.costs.extend_from_slice(&self.latest[first..end]);
    }

    fn cost(&self, line: usize, column: usize) -> u32 {
        let Row { offset, first, end } = self.rows[line];
        if (first..end).contains(&column) {
            self.costs[offset + column - first]
        } else {
            UNREACHED
        }
    }

    /// Walks back through the table: pairing two words if that is as cheap as anything, else
    /// dropping an output word, else adding a reference word.
    pub fn align(&self, output: &[Word], reference: &[Word], alignment: &mut Alignment) {
        let Alignment {
            after,
            wrong_in_output,
            wrong_in_reference,
        } = alignment;
        reset(after, reference.len() + 1, 0);
        reset(wrong_in_output, output.len(), true);
        reset(wrong_in_reference, reference.len(), true);
        let (mut line, mut column) = (output.len(), reference.len());
        while line > 0 && column > 0 {
            let cost = self.cost(line, column);
            let differ = output[line - 1] != reference[column - 1];
            after[column] = line;
            if cost == self.cost(line - 1, column - 1) + u32::from(differ) {
                (line, column) = (line - 1, column - 1);
                (wrong_in_output[line], wrong_in_reference[column]) = (differ, differ);
            } else if cost == self.cost(line - 1, column) + 1 {
                line -= 1;
            } else {
                column -= 1;
            }
        }
    }
}

fn reset<T: Clone>(values: &mut Vec<T>, length: usize, value: T) {
    values.clear();
    values.resize(length, value);
}
