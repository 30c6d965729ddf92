//! ROUGE-L (Lin 2004) over all references, as the COCO caption scorer has it.

use crate::metrics::distance::Pattern;
use crate::metrics::family::{ALL_REFERENCES, Family, f_score, mean, ratio};
use crate::metrics::tokens;
use crate::metrics::words::{Word, measure_words};

pub const ROUGE_L: Family = Family {
    names: &["rouge_l"],
    settings: "case:lc|tok:coco|beta:1.2|as:e2e-metrics",
    references: ALL_REFERENCES,
    needs_facts: false,
    aligns: true,
    measure: |items| measure_words(items, tokens::coco, statistics),
    score: mean,
};

/// The best precision and the best recall may come from different references.
fn statistics(output: &[Word], references: &[Vec<Word>]) -> [f64; 2] {
    let pattern = Pattern::new(output);
    let (mut precision, mut recall) = (0.0_f64, 0.0_f64);
    for reference in references {
        let common = pattern.common_subsequence(reference) as f64;
        precision = precision.max(ratio(common, output.len() as f64));
        recall = recall.max(ratio(common, reference.len() as f64));
    }
    [100.0 * f_score(precision, recall, 1.2), 1.0]
}
