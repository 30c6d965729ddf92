//! NIST (Doddington 2002), as mteval-v13a has it: matches count more the rarer they are.

use rayon::prelude::*;

use crate::metrics::family::{ALL_REFERENCES, Family, Item, Rows, ratio};
use crate::metrics::ngrams::{Ngrams, totals};
use crate::metrics::tokens;
use crate::metrics::words::{Texts, Vocabulary, Word, tokenise_all};

const ORDERS: usize = 5;

pub const NIST: Family = Family {
    names: &["nist"],
    settings: "case:lc-ascii|tok:13a|n:5|as:e2e-metrics",
    references: ALL_REFERENCES,
    needs_facts: false,
    aligns: false,
    measure,
    score,
};

/// The n-grams of every reference in the corpus.
struct Corpus {
    ngrams: Ngrams<Word>,
    length: usize,
    /// The token `0`, which the Perl script takes for an empty context.
    zero: Word,
}

impl Corpus {
    /// How surprising an n-gram's last word is after the others, in bits.
    fn information(&self, ngram: &[Word]) -> f64 {
        let context = &ngram[..ngram.len() - 1];
        let contexts = if context.is_empty() || context == [self.zero] {
            self.length as f64
        } else {
            f64::from(self.ngrams.count(context))
        };
        (contexts / f64::from(self.ngrams.count(ngram))).log2()
    }

    /// The information matched and the n-grams of each order; then the references' words, their
    /// number, and 1.
    fn statistics(&self, output: &[Word], references: &[Vec<Word>]) -> Vec<f64> {
        let ngrams = Ngrams::of(output, ORDERS);
        let mut row = vec![0.0; ORDERS];
        for (ngram, matches) in ngrams.all().iter().zip(ngrams.clipped(references)) {
            if matches > 0 {
                row[ngram.slot()] += f64::from(matches) * self.information(ngram.of(output));
            }
        }
        let words: usize = references.iter().map(Vec::len).sum();
        row.extend(totals::<ORDERS>(output.len()));
        row.extend([words as f64, references.len() as f64, 1.0]);
        row
    }
}

fn measure(items: &[Item]) -> Rows {
    let tokens = tokenise_all(items, tokens::mteval);
    let mut vocabulary = Vocabulary::default();
    let items: Vec<_> = tokens
        .iter()
        .map(|item| item.numbered(&mut vocabulary))
        .collect();
    let mut corpus = Corpus {
        ngrams: Ngrams::new(ORDERS),
        length: 0,
        zero: vocabulary.word("0"),
    };
    for reference in items.iter().flat_map(|item| &item.references) {
        corpus.ngrams.add(reference, |_| {});
        corpus.length += reference.len();
    }
    let row = |item: &Texts<Vec<Word>>| {
        let outputs = item.outputs.iter();
        outputs
            .flat_map(|output| corpus.statistics(output, &item.references))
            .collect()
    };
    items.par_iter().map(row).collect()
}

fn score(sums: &[f64], _: usize) -> f64 {
    let (information, totals) = (&sums[..ORDERS], &sums[ORDERS..2 * ORDERS]);
    let [words, references, items] = std::array::from_fn(|at| sums[2 * ORDERS + at]);
    let length = ratio(totals[0], items * ratio(words, references)).min(1.0);
    // Outputs of two thirds of the references' length lose half.
    let brevity = 0.5_f64.powf((length.ln() / 1.5_f64.ln()).powi(2));
    let orders = information.iter().zip(totals);
    brevity
        * orders
            .map(|(&bits, &total)| ratio(bits, total))
            .sum::<f64>()
}
