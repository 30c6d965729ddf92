//! BLEU-4 (Papineni et al. 2002), as three scorers have it.

use crate::metrics::family::{ALL_REFERENCES, Family};
use crate::metrics::ngrams::{Ngrams, totals};
use crate::metrics::tokens;
use crate::metrics::words::{Word, measure_words};

const ORDERS: usize = 4;

/// The WebNLG challenge scored against three files of references.
const WEBNLG_REFERENCES: usize = 3;

pub const E2E: Family = Family {
    names: &["bleu"],
    settings: "case:lc-ascii|tok:13a|smooth:exp|as:e2e-metrics",
    references: ALL_REFERENCES,
    needs_facts: false,
    aligns: false,
    measure: |items| measure_words(items, tokens::mteval, statistics),
    score: |sums, _| score(sums, Smoothing::Mteval),
};

pub const SACREBLEU: Family = Family {
    names: &["sacrebleu"],
    settings: "case:mixed|eff:no|tok:13a|smooth:exp|as:sacrebleu",
    measure: |items| measure_words(items, tokens::mteval_cased, statistics),
    score: |sums, _| score(sums, Smoothing::Sacrebleu),
    ..E2E
};

pub const SACREBLEU_LOWER: Family = Family {
    names: &["sacrebleu_lc"],
    settings: "case:lc|eff:no|tok:13a|smooth:exp|as:sacrebleu",
    measure: |items| measure_words(items, tokens::mteval_lower, statistics),
    ..SACREBLEU
};

pub const WEBNLG: Family = Family {
    names: &["webnlg_bleu"],
    settings: "case:lc|tok:ascii-nonword|smooth:none|as:webnlg-2017",
    references: WEBNLG_REFERENCES,
    measure: |items| measure_words(items, tokens::webnlg, webnlg_statistics),
    score: |sums, _| score(sums, Smoothing::None),
    ..E2E
};

#[derive(Clone, Copy, PartialEq)]
enum Smoothing {
    None,
    /// The k-th order with no match counts 1/2^k of a match.
    Sacrebleu,
    /// The same, and an order longer than every output counts as all right.
    Mteval,
}

/// The reference length, then the n-grams of each order, then their matches.
type Statistics = [f64; 1 + 2 * ORDERS];

fn statistics(output: &[Word], references: &[Vec<Word>]) -> Statistics {
    let closest = references
        .iter()
        .map(Vec::len)
        .min_by_key(|&length| (length.abs_diff(output.len()), length));
    let ngrams = Ngrams::of(output, ORDERS);
    let mut row = [closest.unwrap_or(0) as f64; _];
    row[1..=ORDERS].copy_from_slice(&totals::<ORDERS>(output.len()));
    row[1 + ORDERS..].copy_from_slice(&ngrams.by_order::<ORDERS>(&ngrams.clipped(references)));
    row
}

/// The challenge's files have a blank line for a missing reference, and its script takes that
/// for the closest length when an output is short. The published scores depend on it.
fn webnlg_statistics(output: &[Word], references: &[Vec<Word>]) -> Statistics {
    let mut padded = references.to_vec();
    padded.resize(WEBNLG_REFERENCES, Vec::new());
    statistics(output, &padded)
}

fn score(sums: &[f64], smoothing: Smoothing) -> f64 {
    let (reference_length, (totals, matches)) = (sums[0], sums[1..].split_at(ORDERS));
    if matches[0] == 0.0 {
        return 0.0;
    }
    let mut product = 1.0;
    let mut share_of_a_match = 1.0;
    for (&total, &matched) in totals.iter().zip(matches) {
        if matched > 0.0 {
            product *= matched / total;
        } else if total > 0.0 && smoothing != Smoothing::None {
            share_of_a_match /= 2.0;
            product *= share_of_a_match / total;
        } else if smoothing != Smoothing::Mteval {
            return 0.0;
        }
    }
    let brevity = (1.0 - reference_length / totals[0]).min(0.0).exp();
    100.0 * brevity * product.powf(1.0 / ORDERS as f64)
}
