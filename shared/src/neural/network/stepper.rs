//! The decoder one step at a time, for search.

use rustc_hash::FxHashMap;

use super::decoder::{LayerStep, Step};
use super::embedding::SymbolTable;
use super::encoder::{Encoded, State};
use crate::neural::layout::Layout;
use crate::neural::program::{Addend, Best, Dropout, List, MAX_SYMBOLS, Matrix, Op, Program};

/// The fewest projected symbols that a search keeps from step to step.
const KEPT_SYMBOLS: usize = 256;

/// One hypothesis to extend.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub source: usize,
    /// Its row at the last step; at the first step, its source.
    pub parent: usize,
    pub symbol: u32,
}

pub struct Stepper<'a> {
    layout: &'a Layout,
    program: Program,
    encoded: Encoded<'a>,
    table: SymbolTable,
    /// Each projected symbol's row in the table.
    places: FxHashMap<usize, usize>,
    /// Each layer's hidden and cell states, then the attentional output, side by side, so that
    /// one operation reorders them all.
    before: Matrix,
    after: Matrix,
    scratch: Matrix,
    logits: Matrix,
    results: Matrix,
    attention: Matrix,
    choices: usize,
    steps: usize,
}

impl<'a> Stepper<'a> {
    /// For up to `beam` rows a source, each of which reports its `choices` likeliest symbols.
    pub fn new(
        layout: &'a Layout,
        sources: &[&[u32]],
        beam: usize,
        choices: usize,
        reports_attention: bool,
    ) -> Self {
        let (sizes, rows) = (layout.sizes, sources.len() * beam);
        let mut program = Program::default();
        let encoded = Encoded::new(&mut program, layout, sources);
        let width = (2 * sizes.layers + 1) * sizes.hidden;
        let (embedding, room) = (layout.target_embedding, rows.max(KEPT_SYMBOLS));
        let (results, attention) = if reports_attention {
            let results = program.matrix(rows, 2 * choices + encoded.longest());
            (results, results.col_range(2 * choices..results.cols))
        } else {
            (
                program.matrix(rows, 2 * choices),
                program.matrix(rows, encoded.longest()),
            )
        };
        let mut stepper = Self {
            layout,
            table: SymbolTable::new(&mut program, room, embedding, sizes.hidden),
            places: FxHashMap::default(),
            before: program.matrix(rows, width),
            after: program.matrix(rows, width),
            scratch: program.matrix(rows, sizes.hidden),
            logits: program.matrix(rows, sizes.target_symbols),
            results,
            attention,
            encoded,
            program,
            choices,
            steps: 0,
        };
        let all: Vec<_> = (0..sources.len()).collect();
        for layer in 0..sizes.layers {
            let start = stepper.state(stepper.after.head(all.len()), layer);
            (stepper.encoded).hand_over(&mut stepper.program, layer, &all, start);
        }
        stepper
    }

    /// An upper bound on the working memory that one source adds to a search.
    pub fn work_per_source(layout: &Layout, length: usize, beam: usize) -> usize {
        let sizes = layout.sizes;
        let (hidden, embedding) = (sizes.hidden + 16, sizes.embedding + 16);
        let per_symbol = (6 * sizes.layers + 7) * hidden + embedding;
        let per_row = (4 * sizes.layers + 7) * hidden + embedding + 3 * sizes.target_symbols;
        length * per_symbol + beam * (per_row + MAX_SYMBOLS + 48)
    }

    fn block(&self, states: Matrix, index: usize) -> Matrix {
        states.part(index, 2 * self.layout.sizes.layers + 1)
    }

    fn state(&self, states: Matrix, layer: usize) -> State {
        State {
            hidden: self.block(states, 2 * layer),
            cell: self.block(states, 2 * layer + 1),
        }
    }

    /// Projects the symbols that the table lacks, and lists each row's place in it.
    fn look_up(&mut self, rows: &[Row]) -> List {
        let (first, symbols) = (self.places.len(), rows.iter().map(|r| r.symbol as usize));
        let is_new = |symbol: &usize| !self.places.contains_key(symbol);
        let mut new: Vec<_> = symbols.clone().filter(is_new).collect();
        new.sort_unstable();
        new.dedup();
        if first + new.len() > self.table.projected.rows {
            self.places.clear();
            return self.look_up(rows);
        }
        if !new.is_empty() {
            let (embedding, layer) = (self.layout.target_embedding, &self.layout.decoder[..1]);
            let ids = self.program.list(new.iter().copied());
            self.table
                .put(&mut self.program, (ids, first), embedding, layer);
            self.places.extend(new.into_iter().zip(first..));
        }
        self.program
            .list(symbols.map(|symbol| self.places[&symbol]))
    }

    /// The program of the next step, and its results. Each row of those has pairs of
    /// log-probability and symbol, best first, and then its attention weights if those are reported.
    pub fn step(&mut self, rows: &[Row]) -> (&Program, Matrix) {
        let (layout, layers, count) = (self.layout, self.layout.sizes.layers, rows.len());
        if self.steps > 0 {
            self.program.clear_ops();
        }
        let (before, after) = (self.before.head(count), self.after.head(count));
        let parents = rows.iter().map(|row| row.parent);
        self.program.gather(self.after, parents, before);
        let looked_up = self.look_up(rows);
        let spans = rows.iter().flat_map(|row| self.encoded.span(row.source));
        let spans = self.program.list(spans);
        let results = self.results.head(count);
        let fed = if self.steps == 0 { 0 } else { count };
        let step = Step {
            input: Addend::Lookup(self.table.projected, looked_up),
            feed: self.block(before, 2 * layers).head(fed),
            layers: (0..layers)
                .map(|layer| LayerStep {
                    before: self.state(before, layer),
                    gates: Matrix::default(),
                    after: self.state(after, layer),
                })
                .collect(),
            memory: self.encoded.memory,
            spans,
            attention: self.attention.head(count),
            scratch: self.scratch.head(count),
            dropout: Dropout::default(),
            attended: self.block(after, 2 * layers),
        };
        step.forward(&mut self.program, layout);
        self.program.push(Op::Best(Best {
            input: step.attended,
            weight: layout.output,
            bias: layout.output_bias,
            logits: self.logits.head(count),
            out: results.col_range(0..2 * self.choices),
        }));
        self.steps += 1;
        (&self.program, results)
    }
}
