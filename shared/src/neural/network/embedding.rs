//! An LSTM layer's input times its weights, hoisted out of the time loop.

use crate::neural::layout::{Lstm, Weight};
use crate::neural::program::{Addend, Finish, List, Matrix, Op, Outer, Product, Program};

/// `input × weight + bias` for each of a layer's directions, side by side in `out`.
pub fn project(program: &mut Program, input: Matrix, layer: &[Lstm], out: Matrix) {
    let products = layer.iter().enumerate().map(|(way, lstm)| {
        Product::affine(input, lstm.input, lstm.bias, out.part(way, layer.len()))
    });
    program.push(Op::Products(products.collect()));
}

/// Adds to the gradients of [`project`]'s weights.
pub fn project_weights_backward(
    program: &mut Program,
    input: Matrix,
    layer: &[Lstm],
    d_out: Matrix,
) {
    let mut outers = Vec::new();
    for (way, lstm) in layer.iter().enumerate() {
        let (d_out, bias) = (d_out.part(way, layer.len()), lstm.bias);
        outers.push(Outer::gradient(input, d_out, lstm.input));
        program.push(Op::BiasBackward { d_out, bias });
    }
    program.push(Op::Outers(outers));
}

/// The gradient of [`project`]'s input.
pub fn project_input_backward(
    program: &mut Program,
    layer: &[Lstm],
    d_out: Matrix,
    d_input: Matrix,
) {
    let terms: Vec<_> = (layer.iter().enumerate())
        .map(|(way, lstm)| (d_out.part(way, layer.len()), lstm.input))
        .collect();
    program.product(Product::backward(
        &terms,
        Addend::Zero,
        Finish::Store(d_input),
    ));
}

/// Symbols embedded and projected: once for each distinct symbol, and then looked up.
#[derive(Clone, Copy)]
pub struct SymbolTable {
    embedded: Matrix,
    /// `[distinct symbols, 4 × hidden]`
    pub projected: Matrix,
    ids: List,
}

impl SymbolTable {
    /// Room for this many distinct symbols.
    pub fn new(program: &mut Program, room: usize, table: Weight, hidden: usize) -> Self {
        let room = room.min(table.rows);
        Self {
            embedded: program.matrix(room, table.cols),
            projected: program.matrix(room, 4 * hidden),
            ids: List::default(),
        }
    }

    /// Fills the table, and lists each symbol's row in it.
    pub fn fill(
        &mut self,
        program: &mut Program,
        symbols: &[usize],
        table: Weight,
        layer: &[Lstm],
    ) -> List {
        let mut distinct = symbols.to_vec();
        distinct.sort_unstable();
        distinct.dedup();
        self.ids = program.list(distinct.iter().copied());
        self.put(program, (self.ids, 0), table, layer);
        program.list((symbols.iter()).map(|symbol| distinct.partition_point(|d| d < symbol)))
    }

    /// Projects symbols into the table, from one of its rows on.
    pub fn put(
        self,
        program: &mut Program,
        (ids, first): (List, usize),
        table: Weight,
        layer: &[Lstm],
    ) {
        let out = self.embedded.head(ids.len);
        program.push(Op::Embed { table, ids, out });
        project(
            program,
            out,
            layer,
            self.projected.row_range(first..first + ids.len),
        );
    }

    /// Takes the gradient of the rows that were looked up back to the embedding.
    pub fn backward(
        self,
        program: &mut Program,
        looked_up: List,
        d_rows: Matrix,
        table: Weight,
        layer: &[Lstm],
    ) {
        let mut groups = vec![Vec::new(); self.ids.len];
        for (row, &entry) in program.listed(looked_up).iter().enumerate() {
            groups[entry as usize].push(row);
        }
        let ends = groups.iter().scan(0, |end, group| {
            *end += group.len();
            Some(*end)
        });
        let starts = program.list([0].into_iter().chain(ends));
        let members = program.list(groups.into_iter().flatten());
        let (ids, d_projected) = (self.ids, self.projected.head(self.ids.len));
        program.push(Op::SumGroups {
            from: d_rows,
            starts,
            members,
            out: d_projected,
        });
        let embedded = self.embedded.head(ids.len);
        project_weights_backward(program, embedded, layer, d_projected);
        let d_out = embedded;
        project_input_backward(program, layer, d_projected, d_out);
        program.push(Op::EmbedBackward { table, ids, d_out });
    }
}
