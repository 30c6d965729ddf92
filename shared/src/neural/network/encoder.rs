//! The LSTM encoder (equation 1), and the memory that attention reads.

use super::embedding::{SymbolTable, project, project_input_backward, project_weights_backward};
use super::packing::Packing;
use crate::neural::layout::Layout;
use crate::neural::program::{
    Addend, Cell, Finish, List, Matrix, NO_ROW, Op, Outer, Product, Program,
};

/// An LSTM layer's state, or its gradient.
#[derive(Clone, Copy)]
pub struct State {
    pub hidden: Matrix,
    pub cell: Matrix,
}

impl State {
    pub fn new(program: &mut Program, rows: usize, width: usize) -> Self {
        Self {
            hidden: program.matrix(rows, width),
            cell: program.matrix(rows, width),
        }
    }

    pub fn map(self, view: impl Fn(Matrix) -> Matrix) -> Self {
        Self {
            hidden: view(self.hidden),
            cell: view(self.cell),
        }
    }
}

/// What attention reads, or its gradient: `[source symbols, hidden]`, sentence by sentence.
///
/// Both of attention's products with the encoder's states are taken here, once for all steps.
#[derive(Clone, Copy)]
pub struct Memory {
    pub keys: Matrix,
    pub values: Matrix,
}

/// A batch of inputs after the encoder, with all that its gradient needs.
pub struct Encoded<'a> {
    layout: &'a Layout,
    packing: Packing,
    table: SymbolTable,
    looked_up: List,
    /// Each layer's gates and states, with the directions side by side.
    layers: Vec<(Matrix, State)>,
    /// The top layer's states, sentence by sentence.
    states: Matrix,
    starts: Vec<usize>,
    pub memory: Memory,
}

/// The step before `step` in direction `way`, where 1 runs from the end.
fn before(step: usize, way: usize) -> Option<usize> {
    [step.checked_sub(1), Some(step + 1)][way]
}

impl<'a> Encoded<'a> {
    pub fn new(program: &mut Program, layout: &'a Layout, sources: &[&[u32]]) -> Self {
        let packing = Packing::new(sources.iter().map(|source| source.len()).collect());
        let (rows, hidden) = (packing.rows(), layout.sizes.hidden);
        let symbols: Vec<_> = (packing.positions())
            .map(|(sentence, step)| sources[sentence][step] as usize)
            .collect();
        let embedding = layout.source_embedding;
        let mut table = SymbolTable::new(program, rows, embedding, hidden);
        let looked_up = table.fill(program, &symbols, embedding, &layout.encoder[0]);
        let starts = packing.lengths.iter().scan(0, |end, length| {
            *end += length;
            Some(*end - length)
        });
        let mut encoded = Self {
            layout,
            starts: starts.collect(),
            packing,
            table,
            looked_up,
            layers: Vec::new(),
            states: program.matrix(rows, hidden),
            memory: Memory {
                keys: program.matrix(rows, hidden),
                values: program.matrix(rows, hidden),
            },
        };
        for _ in &layout.encoder {
            encoded.add_layer(program);
        }
        encoded.remember(program);
        encoded
    }

    fn add_layer(&mut self, program: &mut Program) {
        let (packing, hidden) = (&self.packing, self.layout.sizes.hidden);
        let layer = &self.layout.encoder[self.layers.len()];
        let gates = program.matrix(packing.rows(), 4 * hidden);
        let state = State::new(program, packing.rows(), hidden);
        if let Some((_, below)) = self.layers.last() {
            project(program, below.hidden, layer, gates);
        }
        for turn in 0..packing.steps() {
            let products = layer.iter().enumerate().map(|(way, lstm)| {
                let step = [turn, packing.steps() - 1 - turn][way];
                let cell = self.cell(gates, state, way, step);
                let addend = if self.layers.is_empty() {
                    let table = self.table.projected.part(way, layer.len());
                    Addend::Lookup(table, self.looked_up.slice(packing.step(step)))
                } else {
                    Addend::Rows(cell.gates)
                };
                let states = state.hidden.part(way, layer.len());
                let hidden = packing.at(states, Some(step));
                let previous = packing.at(states, before(step, way)).head(hidden.rows);
                let finish = Finish::Cell { cell, hidden };
                Product::forward(&[(previous, lstm.recurrent)], addend, finish)
            });
            program.push(Op::Products(products.collect()));
        }
        self.layers.push((gates, state));
    }

    fn cell(&self, gates: Matrix, state: State, way: usize, step: usize) -> Cell {
        let ways = self.layout.sizes.directions();
        let cells = state.cell.part(way, ways);
        Cell {
            before: self.packing.at(cells, before(step, way)),
            gates: self.packing.at(gates.part(way, ways), Some(step)),
            after: self.packing.at(cells, Some(step)),
        }
    }

    fn remember(&self, program: &mut Program) {
        let packing = &self.packing;
        let by_sentence = (packing.lengths.iter().enumerate())
            .flat_map(|(sentence, &length)| (0..length).map(move |t| packing.row(sentence, t)));
        program.gather(self.top(), by_sentence, self.states);
        let products = [
            (self.layout.key, self.memory.keys),
            (self.layout.context, self.memory.values),
        ]
        .map(|(weight, out)| {
            Product::forward(&[(self.states, weight)], Addend::Zero, Finish::Store(out))
        });
        program.push(Op::Products(products.into()));
    }

    fn top(&self) -> Matrix {
        self.layers[self.layers.len() - 1].1.hidden
    }

    pub fn longest(&self) -> usize {
        self.packing.steps()
    }

    /// A sentence's first row in the memory, and its length.
    pub fn span(&self, sentence: usize) -> [usize; 2] {
        [self.starts[sentence], self.packing.lengths[sentence]]
    }

    fn last_step(&self, sentence: usize, way: usize) -> usize {
        [self.packing.lengths[sentence] - 1, 0][way]
    }

    /// Copies a layer's final state, for these sentences, to where the decoder starts from it.
    pub fn hand_over(&self, program: &mut Program, layer: usize, sentences: &[usize], to: State) {
        let (ways, (_, from)) = (self.layout.sizes.directions(), self.layers[layer]);
        for way in 0..ways {
            let rows = || (sentences.iter()).map(|&s| self.packing.row(s, self.last_step(s, way)));
            for (from, to) in [(from.hidden, to.hidden), (from.cell, to.cell)] {
                program.gather(from.part(way, ways), rows(), to.part(way, ways));
            }
        }
    }

    /// Adds to the encoder's gradients. `d_final` has each layer's gradient from
    /// [`Self::hand_over`], with sentence `s` in row `final_rows[s]`.
    pub fn backward(
        &self,
        program: &mut Program,
        d_memory: Memory,
        d_final: &[State],
        final_rows: &[usize],
    ) {
        let layout = self.layout;
        let terms = [
            (d_memory.keys, layout.key),
            (d_memory.values, layout.context),
        ];
        let outers = terms.map(|(d_out, weight)| Outer::gradient(self.states, d_out, weight));
        program.push(Op::Outers(outers.into()));
        // The memory's own matrices have served, so they take the gradients on the way down.
        let (d_states, d_hidden) = (self.memory.values, self.memory.keys);
        program.product(Product::backward(
            &terms,
            Addend::Zero,
            Finish::Store(d_states),
        ));
        let by_step = self.packing.positions().map(|(s, t)| self.starts[s] + t);
        program.gather(d_states, by_step, d_hidden);

        for (index, layer) in layout.encoder.iter().enumerate().rev() {
            let d_cell = self.take_back(program, d_final[index], final_rows, d_hidden);
            self.layer_backward(program, index, d_hidden, d_cell);
            let (d_gates, _) = self.layers[index];
            if let Some(below) = index.checked_sub(1) {
                project_weights_backward(program, self.layers[below].1.hidden, layer, d_gates);
                project_input_backward(program, layer, d_gates, d_hidden);
            } else {
                let embedding = layout.source_embedding;
                (self.table).backward(program, self.looked_up, d_gates, embedding, layer);
            }
        }
    }

    /// Adds a final state's gradient to `d_hidden`, and returns its cell's part by rank.
    fn take_back(
        &self,
        program: &mut Program,
        d_final: State,
        final_rows: &[usize],
        d_hidden: Matrix,
    ) -> Matrix {
        let ways = self.layout.sizes.directions();
        for way in 0..ways {
            let rows = program.list(self.packing.positions().map(|(sentence, step)| {
                if step == self.last_step(sentence, way) {
                    final_rows[sentence]
                } else {
                    NO_ROW as usize
                }
            }));
            program.push(Op::Gather {
                from: d_final.hidden.part(way, ways),
                rows,
                out: d_hidden.part(way, ways),
                add: true,
            });
        }
        let d_cell = program.matrix(final_rows.len(), d_hidden.cols);
        let by_rank = self.packing.order.iter().map(|&s| final_rows[s]);
        program.gather(d_final.cell, by_rank, d_cell);
        d_cell
    }

    fn layer_backward(
        &self,
        program: &mut Program,
        index: usize,
        d_hidden: Matrix,
        d_cell: Matrix,
    ) {
        let (packing, (gates, state)) = (&self.packing, self.layers[index]);
        let layer = &self.layout.encoder[index];
        let ways = layer.len();
        for turn in 0..packing.steps() {
            let products = layer.iter().enumerate().map(|(way, lstm)| {
                let step = [packing.steps() - 1 - turn, turn][way];
                let cell = self.cell(gates, state, way, step);
                let rows = cell.after.rows;
                let d_next = packing.at(gates.part(way, ways), before(step, 1 - way));
                let finish = Finish::CellBackward {
                    cell,
                    d_cell: d_cell.part(way, ways),
                    carried: rows,
                };
                let addend = Addend::Rows(packing.at(d_hidden.part(way, ways), Some(step)));
                Product::backward(&[(d_next.head(rows), lstm.recurrent)], addend, finish)
            });
            program.push(Op::Products(products.collect()));
        }
        let earlier = program.list(packing.earlier_rows());
        let later = program.list(packing.later_rows());
        let outers = layer.iter().enumerate().map(|(way, lstm)| Outer {
            pairs: Some([(earlier, later), (later, earlier)][way]),
            ..Outer::gradient(
                state.hidden.part(way, ways),
                gates.part(way, ways),
                lstm.recurrent,
            )
        });
        program.push(Op::Outers(outers.collect()));
    }
}
