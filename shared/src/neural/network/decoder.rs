//! One step of the decoder, with input feeding and general attention (equation 2).

use super::encoder::{Memory, State};
use crate::neural::layout::Layout;
use crate::neural::program::{
    Addend, Attention, Cell, Dropout, Finish, List, Matrix, Op, Product, Program,
};

/// One layer's matrices at one step.
#[derive(Clone, Copy)]
pub struct LayerStep {
    pub before: State,
    /// Has no rows unless the gates are kept for the gradient.
    pub gates: Matrix,
    pub after: State,
}

impl LayerStep {
    fn cell(self) -> Cell {
        Cell {
            before: self.before.cell,
            gates: self.gates,
            after: self.after.cell,
        }
    }
}

/// The matrices of one step, each with a row for every running text.
pub struct Step {
    /// The last symbol, embedded and projected.
    pub input: Addend,
    /// The last step's `attended`; has no rows at the first step.
    pub feed: Matrix,
    pub layers: Vec<LayerStep>,
    pub memory: Memory,
    pub spans: List,
    pub attention: Matrix,
    /// Room for attention's result.
    pub scratch: Matrix,
    pub dropout: Dropout,
    /// `dropout(tanh(W[context; state]))`
    pub attended: Matrix,
}

impl Step {
    pub fn forward(&self, program: &mut Program, layout: &Layout) {
        let mut below = None;
        for (lstm, layer) in layout.decoder.iter().zip(&self.layers) {
            let (input, addend) = match below {
                None => ((self.feed, layout.feed), self.input),
                Some(below) => ((below, lstm.input), Addend::Bias(lstm.bias)),
            };
            let (cell, hidden) = (layer.cell(), layer.after.hidden);
            let terms = [input, (layer.before.hidden, lstm.recurrent)];
            program.product(Product::forward(
                &terms,
                addend,
                Finish::Cell { cell, hidden },
            ));
            below = Some(hidden);
        }
        program.push(Op::Attention(self.attend()));
        let finish = Finish::Squash {
            dropout: self.dropout,
            out: self.attended,
        };
        program.product(Product::forward(
            &[(self.top(), layout.state)],
            Addend::Rows(self.scratch),
            finish,
        ));
    }

    fn top(&self) -> Matrix {
        self.layers[self.layers.len() - 1].after.hidden
    }

    fn attend(&self) -> Attention {
        Attention {
            query: self.top(),
            keys: self.memory.keys,
            values: self.memory.values,
            spans: self.spans,
            weights: self.attention,
            out: self.scratch,
            d_scores: None,
        }
    }

    /// Takes the gradient through this step. `d_attended` comes from the output layer and leaves
    /// as the gradient before the `tanh`; `d_next` has each layer's gate gradients one step later.
    pub fn backward(
        &self,
        program: &mut Program,
        layout: &Layout,
        (d_attended, d_scores): (Matrix, Matrix),
        d_next: &[Matrix],
        d_states: &[State],
    ) {
        let finish = Finish::SquashBackward {
            dropout: self.dropout,
            out: self.attended,
            d_sum: d_attended,
        };
        program.product(Product::backward(
            &[(d_next[0], layout.feed)],
            Addend::Rows(d_attended),
            finish,
        ));
        program.push(Op::Attention(Attention {
            query: d_attended,
            keys: self.memory.values,
            values: self.memory.keys,
            d_scores: Some(d_scores),
            ..self.attend()
        }));
        let (mut above, mut addend) = ((d_attended, layout.state), Addend::Rows(self.scratch));
        for (index, lstm) in layout.decoder.iter().enumerate().rev() {
            let layer = self.layers[index];
            let finish = Finish::CellBackward {
                cell: layer.cell(),
                d_cell: d_states[index].cell,
                carried: d_next[index].rows,
            };
            let terms = [above, (d_next[index], lstm.recurrent)];
            program.product(Product::backward(&terms, addend, finish));
            (above, addend) = ((layer.gates, lstm.input), Addend::Zero);
        }
    }
}
