//! ROUGE-1 to 4, L and W (Lin 2004) against the first reference, as py-rouge has them without
//! stemming or a length limit. These are the rows of Poulter's Table 5.

use crate::metrics::distance::Pattern;
use crate::metrics::family::{Family, f_score, mean, ratio};
use crate::metrics::ngrams::{Ngrams, totals};
use crate::metrics::tokens;
use crate::metrics::words::{Word, measure_words};

const ORDERS: usize = 4;

/// In ROUGE-W a run of k words counts as k to this power.
const RUN_WEIGHT: f64 = 1.2;

#[rustfmt::skip]
pub const ROUGE: Family = Family {
    names: &[
        "rouge_1_p", "rouge_1_r", "rouge_1_f", "rouge_2_p", "rouge_2_r", "rouge_2_f",
        "rouge_3_p", "rouge_3_r", "rouge_3_f", "rouge_4_p", "rouge_4_r", "rouge_4_f",
        "rouge_l_p", "rouge_l_r", "rouge_l_f", "rouge_w_p", "rouge_w_r", "rouge_w_f",
    ],
    settings: "case:lc|tok:alnum|stem:no|w:1.2|as:py-rouge",
    references: 1,
    needs_facts: false,
    aligns: true,
    measure: |items| measure_words(items, tokens::py_rouge, statistics),
    score: mean,
};

fn statistics(output: &[Word], references: &[Vec<Word>]) -> Vec<f64> {
    let reference = &references[0];
    let mut row = Vec::with_capacity(ROUGE.names.len() + 1);
    let mut add = |precision: f64, recall: f64| {
        row.extend([precision, recall, f_score(precision, recall, 1.0)].map(|share| 100.0 * share));
    };

    let ngrams = Ngrams::of(output, ORDERS);
    let matches = ngrams.by_order::<ORDERS>(&ngrams.clipped(references));
    let [written, wanted] = [output.len(), reference.len()].map(totals::<ORDERS>);
    for (slot, matched) in matches.into_iter().enumerate() {
        add(ratio(matched, written[slot]), ratio(matched, wanted[slot]));
    }

    let common = Pattern::new(output).common_subsequence(reference) as f64;
    add(ratio(common, written[0]), ratio(common, wanted[0]));

    let weighted = weighted_subsequence(output, reference);
    let share = |length: f64| ratio(weighted, length.powf(RUN_WEIGHT)).powf(1.0 / RUN_WEIGHT);
    // The original script weights the reference's length twice, so equal texts score below 100.
    add(share(written[0]), share(wanted[0].powf(RUN_WEIGHT)));

    row.push(1.0);
    row
}

/// The summed weight of the runs of reference words that the weighted common subsequence takes.
fn weighted_subsequence(output: &[Word], reference: &[Word]) -> f64 {
    let longest = output.len().min(reference.len());
    let weights: Vec<f64> = (0..=longest)
        .map(|run| (run as f64).powf(RUN_WEIGHT))
        .collect();

    // One bit for each pair of words that differ: whether the best path skips the output's word.
    let row_blocks = output.len().div_ceil(64);
    let mut skips_output = vec![0_u64; reference.len() * row_blocks];
    // Each cell has its best weight, and the length of the run that ends there.
    let mut above = vec![(0.0, 0); output.len() + 1];
    let mut row = above.clone();
    for (line, wanted) in reference.iter().enumerate() {
        for (at, written) in output.iter().enumerate() {
            row[at + 1] = if wanted == written {
                let (weight, run) = above[at];
                (weight + weights[run + 1] - weights[run], run + 1)
            } else if above[at + 1].0 >= row[at].0 {
                (above[at + 1].0, 0)
            } else {
                skips_output[line * row_blocks + at / 64] |= 1 << (at % 64);
                (row[at].0, 0)
            };
        }
        std::mem::swap(&mut above, &mut row);
    }

    let mut taken = vec![false; reference.len()];
    let (mut lines, mut columns) = (reference.len(), output.len());
    while lines > 0 && columns > 0 {
        let (line, at) = (lines - 1, columns - 1);
        if reference[line] == output[at] {
            taken[line] = true;
            (lines, columns) = (line, at);
        } else if skips_output[line * row_blocks + at / 64] >> (at % 64) & 1 == 1 {
            columns = at;
        } else {
            lines = line;
        }
    }
    taken
        .split(|&taken| !taken)
        .map(|run| weights[run.len()])
        .sum()
}
