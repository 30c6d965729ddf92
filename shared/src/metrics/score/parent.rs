//! PARENT (Dhingra et al. 2019) with word overlap: an n-gram is right if a reference or the
//! record has it, and only the n-grams that the record supports are missed.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::metrics::distance::Pattern;
use crate::metrics::family::{ALL_REFERENCES, Family, Item, Rows, f_score, mean, ratio};
use crate::metrics::ngrams::{Ngrams, totals};
use crate::metrics::tokens;
use crate::metrics::words::{Texts, Vocabulary, Word};
use crate::record::{Record, Shape, plain_value};

const ORDERS: usize = 4;

/// The authors' stand-in for a precision or recall of 0.
const SMOOTHING: f64 = 1e-5;

pub const PARENT: Family = Family {
    names: &["parent", "parent_p", "parent_r"],
    settings: "case:lc|tok:13a|entail:overlap|lambda:0.5",
    references: ALL_REFERENCES,
    needs_facts: true,
    aligns: true,
    measure,
    score: mean,
};

fn measure(items: &[Item]) -> Rows {
    items.par_iter().map(statistics).collect()
}

/// The tokens of each value; for a triple, those of its subject too.
fn entries(record: &Record) -> Vec<String> {
    let plain = |value| plain_value(value, record.shape);
    let mut entries = Vec::new();
    for fact in &record.facts {
        entries.push(match record.shape {
            Shape::Attributes => fact.value.clone(),
            Shape::Triples => format!("{} {}", plain(&fact.subject), plain(&fact.value)),
        });
        entries.extend(
            fact.qualifiers
                .iter()
                .map(|qualifier| qualifier.value.clone()),
        );
    }
    entries
        .iter()
        .map(|entry| tokens::mteval_lower(entry))
        .collect()
}

fn statistics(item: &Item) -> Vec<f64> {
    let (texts, entries) = (Texts::of(item, tokens::mteval_lower), entries(item.record));
    let mut vocabulary = Vocabulary::default();
    let mut entries: Vec<_> = entries
        .iter()
        .map(|entry| vocabulary.number(entry))
        .collect();
    entries.retain(|entry| !entry.is_empty());
    let table = Table {
        words: entries.iter().flatten().copied().collect(),
        entries,
    };
    let texts = texts.numbered(&mut vocabulary);
    let wanted: Vec<_> = texts
        .references
        .iter()
        .map(|reference| table.support_by_order(reference))
        .collect();
    let outputs = texts.outputs.iter();
    outputs
        .flat_map(|output| table.best_scores(output, &texts.references, &wanted))
        .collect()
}

struct Table {
    entries: Vec<Vec<Word>>,
    words: FxHashSet<Word>,
}

impl Table {
    /// The share of an n-gram's words that the record has.
    fn support(&self, ngram: &[Word]) -> f64 {
        let known = ngram.iter().filter(|word| self.words.contains(word));
        known.count() as f64 / ngram.len() as f64
    }

    fn support_by_order(&self, text: &[Word]) -> [f64; ORDERS] {
        std::array::from_fn(|slot| {
            text.windows(slot + 1)
                .map(|ngram| self.support(ngram))
                .sum()
        })
    }

    /// The mean share of each entry that the output has, in order.
    fn recall(&self, output: &[Word]) -> f64 {
        let pattern = Pattern::new(output);
        let mentioned =
            |entry: &Vec<Word>| pattern.common_subsequence(entry) as f64 / entry.len() as f64;
        ratio(
            self.entries.iter().map(mentioned).sum(),
            self.entries.len() as f64,
        )
    }

    /// F, precision and recall against the reference with the best F, and 1.
    fn best_scores(
        &self,
        output: &[Word],
        references: &[Vec<Word>],
        wanted: &[[f64; ORDERS]],
    ) -> [f64; 4] {
        let ngrams = Ngrams::of(output, ORDERS);
        let supports: Vec<_> = ngrams
            .all()
            .iter()
            .map(|ngram| self.support(ngram.of(output)))
            .collect();
        let written = totals::<ORDERS>(output.len());
        let table_recall = smoothed(self.recall(output));
        let mut shared = Vec::new();
        let mut best = [-1.0; 3];
        for (reference, wanted) in references.iter().zip(wanted) {
            ngrams.share_with(reference, &mut shared);
            let (mut right, mut recalled) = ([0.0; ORDERS], [0.0; ORDERS]);
            for ((ngram, &matches), support) in ngrams.all().iter().zip(&shared).zip(&supports) {
                right[ngram.slot()] +=
                    f64::from(matches) + f64::from(ngram.count - matches) * support;
                recalled[ngram.slot()] += f64::from(matches) * support;
            }
            let precision = geometric_mean(|slot| ratio(right[slot], written[slot]));
            let reference_recall = geometric_mean(|slot| match wanted[slot] {
                0.0 => 1.0,
                wanted => recalled[slot] / wanted,
            });
            let recall = (smoothed(reference_recall) * table_recall).sqrt();
            let f = f_score(precision, recall, 1.0);
            if f > best[0] {
                best = [f, precision, recall];
            }
        }
        let [f, precision, recall] = best.map(|share| 100.0 * share);
        [f, precision, recall, 1.0]
    }
}

fn smoothed(share: f64) -> f64 {
    if share > 0.0 { share } else { SMOOTHING }
}

/// Every order but the first is smoothed.
fn geometric_mean(share: impl Fn(usize) -> f64) -> f64 {
    let higher: f64 = (1..ORDERS).map(|slot| smoothed(share(slot))).product();
    (share(0) * higher).powf(1.0 / ORDERS as f64)
}
