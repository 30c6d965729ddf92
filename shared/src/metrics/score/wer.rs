//! Word error rate against the first reference, as jiwer has it.

use crate::metrics::distance::Pattern;
use crate::metrics::family::{Family, edit_rate};
use crate::metrics::tokens;
use crate::metrics::words::{Word, measure_words};

pub const WER: Family = Family {
    names: &["wer"],
    settings: "case:mixed|tok:space|as:jiwer",
    references: 1,
    needs_facts: false,
    aligns: true,
    measure: |items| measure_words(items, tokens::jiwer, statistics),
    score: edit_rate,
};

fn statistics(output: &[Word], references: &[Vec<Word>]) -> [f64; 2] {
    let edits = Pattern::new(&references[0]).edit_distance(output);
    [edits as f64, references[0].len() as f64]
}
