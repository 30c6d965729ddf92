//! The loss of given texts, and its gradient: the decoder under teacher forcing.

use super::decoder::{LayerStep, Step};
use super::embedding::{SymbolTable, project_weights_backward};
use super::encoder::{Encoded, Memory, State};
use super::packing::Packing;
use crate::neural::layout::Layout;
use crate::neural::program::{
    Addend, Dropout, Finish, List, Matrix, Op, Outer, Product, Program, Target,
};
use crate::neural::vocabulary::END;

/// An input and its text, as symbol ids. The text ends with [`END`].
#[derive(Clone, Copy, Debug)]
pub struct Example<'a> {
    pub source: &'a [u32],
    pub target: &'a [u32],
    /// Decides which units dropout takes.
    pub noise: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Pass {
    /// The loss alone.
    Measure,
    /// Also the gradient of the loss times `scale`.
    Learn { dropout: f32, scale: f32 },
}

/// The program for one pass over a batch. The output layer holds at most `max_logits` at a time.
pub fn teach(layout: &Layout, batch: &[Example], pass: Pass, max_logits: usize) -> Program {
    let mut program = Program::default();
    let sources: Vec<_> = batch.iter().map(|example| example.source).collect();
    let encoded = Encoded::new(&mut program, layout, &sources);
    let tape = Tape::new(&mut program, layout, &encoded, batch, pass);
    for step in 0..tape.packing.steps() {
        tape.step(step).forward(&mut program, layout);
    }
    if let Some(d_attended) = tape.output(&mut program, batch, pass, max_logits) {
        tape.backward(&mut program, d_attended);
    }
    program
}

/// The decoder's matrices for all steps.
struct Tape<'a> {
    layout: &'a Layout,
    encoded: &'a Encoded<'a>,
    packing: Packing,
    table: SymbolTable,
    looked_up: List,
    /// Each layer's gates, and its states after a first block of rows for the starting state.
    layers: Vec<(Matrix, State)>,
    spans: List,
    attention: Matrix,
    scratch: Matrix,
    dropout: Dropout,
    attended: Matrix,
}

impl<'a> Tape<'a> {
    fn new(
        program: &mut Program,
        layout: &'a Layout,
        encoded: &'a Encoded,
        batch: &[Example],
        pass: Pass,
    ) -> Self {
        let packing = Packing::new(batch.iter().map(|example| example.target.len()).collect());
        let (rows, hidden) = (packing.rows(), layout.sizes.hidden);
        let inputs: Vec<_> = (packing.positions())
            .map(|(text, step)| step.checked_sub(1).map_or(END, |t| batch[text].target[t]) as usize)
            .collect();
        let embedding = layout.target_embedding;
        let mut table = SymbolTable::new(program, rows, embedding, hidden);
        let looked_up = table.fill(program, &inputs, embedding, &layout.decoder[..1]);
        let (rate, kept_gates) = match pass {
            Pass::Measure => (0.0, 0),
            Pass::Learn { dropout, .. } => (dropout, rows),
        };
        let keys = (packing.positions())
            .map(|(text, step)| Dropout::hash(batch[text].noise, step as u32) as usize);
        let keys = program.list(keys);
        let layers = (0..layout.sizes.layers).map(|layer| {
            let state = State::new(program, batch.len() + rows, hidden);
            let start = state.map(|matrix| matrix.head(batch.len()));
            encoded.hand_over(program, layer, &packing.order, start);
            (program.matrix(kept_gates, 4 * hidden), state)
        });
        Self {
            layout,
            encoded,
            table,
            looked_up,
            layers: layers.collect(),
            spans: program.list(packing.order.iter().flat_map(|&text| encoded.span(text))),
            attention: program.matrix(rows, encoded.longest()),
            scratch: program.matrix(batch.len(), hidden),
            dropout: Dropout { rate, keys },
            attended: program.matrix(rows, hidden),
            packing,
        }
    }

    fn texts(&self) -> usize {
        self.packing.order.len()
    }

    /// A layer's states without the starting state.
    fn stepped(&self, states: Matrix) -> Matrix {
        states.row_range(self.texts()..states.rows)
    }

    fn step(&self, step: usize) -> Step {
        let (packing, rows) = (&self.packing, self.packing.step(step));
        let now = |matrix| packing.at(matrix, Some(step));
        let before = |states: Matrix| match step {
            0 => states.head(rows.len()),
            _ => (packing.at(self.stepped(states), Some(step - 1))).head(rows.len()),
        };
        let layers = self.layers.iter().map(|&(gates, state)| LayerStep {
            before: state.map(before),
            gates: now(gates),
            after: state.map(|states| now(self.stepped(states))),
        });
        Step {
            input: Addend::Lookup(self.table.projected, self.looked_up.slice(rows.clone())),
            feed: (packing.at(self.attended, step.checked_sub(1))).head(rows.len()),
            layers: layers.collect(),
            memory: self.encoded.memory,
            spans: self.spans,
            attention: now(self.attention),
            scratch: self.scratch.head(rows.len()),
            dropout: Dropout {
                keys: self.dropout.keys.slice(rows.clone()),
                ..self.dropout
            },
            attended: now(self.attended),
        }
    }

    /// The output layer and the loss. When learning, returns the gradient of `attended`.
    fn output(
        &self,
        program: &mut Program,
        batch: &[Example],
        pass: Pass,
        max_logits: usize,
    ) -> Option<Matrix> {
        let (layout, rows) = (self.layout, self.packing.rows());
        let targets = (self.packing.positions()).map(|(text, t)| batch[text].target[t] as usize);
        let targets = program.list(targets);
        let blocks = rows.div_ceil((max_logits / layout.sizes.target_symbols).max(16));
        let block = rows.div_ceil(blocks);
        let room = program.matrix(block, layout.sizes.target_symbols);
        let losses = program.matrix(block, 1);
        let (scale, d_attended) = match pass {
            Pass::Measure => (0.0, None),
            Pass::Learn { scale, .. } => (scale, Some(program.matrix(rows, layout.sizes.hidden))),
        };
        for start in (0..rows).step_by(block) {
            let rows = start..rows.min(start + block);
            let (attended, out) = (self.attended.row_range(rows.clone()), room.head(rows.len()));
            program.product(Product::affine(
                attended,
                layout.output,
                layout.output_bias,
                out,
            ));
            program.push(Op::Loss {
                logits: out,
                targets: targets.slice(rows.clone()),
                scale,
                losses: losses.head(rows.len()),
            });
            if let Some(d_attended) = d_attended {
                let (d_out, bias) = (out, layout.output_bias);
                program.push(Op::BiasBackward { d_out, bias });
                let outer = Outer::gradient(attended, d_out, layout.output);
                program.push(Op::Outers(vec![outer]));
                program.product(Product::backward(
                    &[(d_out, layout.output)],
                    Addend::Zero,
                    Finish::Store(d_attended.row_range(rows)),
                ));
            }
        }
        d_attended
    }

    fn backward(&self, program: &mut Program, d_attended: Matrix) {
        let (layout, packing) = (self.layout, &self.packing);
        let d_scores = program.matrix(packing.rows(), self.attention.cols);
        let d_states: Vec<_> = (self.layers.iter())
            .map(|_| State::new(program, self.texts(), layout.sizes.hidden))
            .collect();
        let d_gates_at = |step| -> Vec<_> {
            let at = |&(gates, _): &(Matrix, State)| packing.at(gates, Some(step));
            self.layers.iter().map(at).collect()
        };
        for step in (0..packing.steps()).rev() {
            let now = |matrix| packing.at(matrix, Some(step));
            let (d_now, d_next) = ((now(d_attended), now(d_scores)), d_gates_at(step + 1));
            (self.step(step)).backward(program, layout, d_now, &d_next, &d_states);
        }
        let d_start = (layout.decoder.iter().zip(d_gates_at(0)).zip(&d_states)).map(
            |((lstm, d_gates), d_state)| {
                let finish = Finish::Store(d_state.hidden);
                Product::backward(&[(d_gates, lstm.recurrent)], Addend::Zero, finish)
            },
        );
        program.push(Op::Products(d_start.collect()));
        self.weights_backward(program, d_attended);
        let d_memory = self.memory_backward(program, d_attended, d_scores);
        (self.encoded).backward(program, d_memory, &d_states, &packing.ranks);
    }

    fn top(&self) -> Matrix {
        self.stepped(self.layers[self.layers.len() - 1].1.hidden)
    }

    /// Each weight's gradient, as one product over all steps.
    fn weights_backward(&self, program: &mut Program, d_sum: Matrix) {
        let (layout, packing, texts) = (self.layout, &self.packing, self.texts());
        let all = program.list(0..packing.rows());
        let fed = program.list(packing.earlier_rows());
        let before = program.list((0..texts).chain(packing.earlier_rows().map(|row| texts + row)));
        let (d_first, _) = self.layers[0];
        let mut outers = vec![
            Outer::gradient(self.top(), d_sum, layout.state),
            Outer {
                pairs: Some((fed, all.slice(packing.later_rows()))),
                ..Outer::gradient(self.attended, d_first, layout.feed)
            },
        ];
        for (index, &(d_gates, state)) in self.layers.iter().enumerate() {
            let lstm = &layout.decoder[index..=index];
            outers.push(Outer {
                pairs: Some((before, all)),
                ..Outer::gradient(state.hidden, d_gates, lstm[0].recurrent)
            });
            if let Some(below) = index.checked_sub(1) {
                let input = self.stepped(self.layers[below].1.hidden);
                project_weights_backward(program, input, lstm, d_gates);
            } else {
                let embedding = layout.target_embedding;
                (self.table).backward(program, self.looked_up, d_gates, embedding, lstm);
            }
        }
        program.push(Op::Outers(outers));
    }

    fn memory_backward(&self, program: &mut Program, d_sum: Matrix, d_scores: Matrix) -> Memory {
        let Matrix { rows, cols, .. } = self.encoded.memory.keys;
        let d_memory = Memory {
            keys: program.matrix(rows, cols),
            values: program.matrix(rows, cols),
        };
        let mut outers = Vec::new();
        for (text, &steps) in self.packing.lengths.iter().enumerate() {
            let own = program.list((0..steps).map(|step| self.packing.row(text, step)));
            let [start, length] = self.encoded.span(text);
            for (weights, right, out) in [
                (d_scores, self.top(), d_memory.keys),
                (self.attention, d_sum, d_memory.values),
            ] {
                outers.push(Outer {
                    left: weights.col_range(0..length),
                    right,
                    pairs: Some((own, own)),
                    out: Target::Work(out.row_range(start..start + length)),
                });
            }
        }
        program.push(Op::Outers(outers));
        d_memory
    }
}
