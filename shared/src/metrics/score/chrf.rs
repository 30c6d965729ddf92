//! chrF++ (Popović 2017), as sacreBLEU has it: an F-score of character and word n-grams.

use rayon::prelude::*;

use crate::metrics::family::{ALL_REFERENCES, Family, Item, Rows, f_score, ratio};
use crate::metrics::ngrams::{Ngrams, totals};
use crate::metrics::tokens;
use crate::metrics::words::{Texts, Vocabulary};

const CHARACTER_ORDERS: usize = 6;
const WORD_ORDERS: usize = 2;
const BETA: f64 = 2.0;

pub const CHRF: Family = Family {
    names: &["chrf"],
    settings: "case:mixed|eff:yes|nc:6|nw:2|space:no|as:sacrebleu",
    references: ALL_REFERENCES,
    needs_facts: false,
    aligns: false,
    measure,
    score: |sums, _| score(sums),
};

fn measure(items: &[Item]) -> Rows {
    items.par_iter().map(statistics).collect()
}

/// Each output takes the statistics of its best reference, the first on a tie.
fn statistics(item: &Item) -> Vec<f64> {
    let characters = Texts::of(item, |text| {
        let mut visible = Vec::with_capacity(text.len());
        visible.extend(
            text.chars()
                .filter(|&character| !tokens::is_space(character))
                .map(u32::from),
        );
        visible
    });
    let words = Texts::of(item, tokens::chrf).numbered(&mut Vocabulary::default());
    let mut row = Vec::new();
    for system in 0..item.outputs.len() {
        let candidates = overlaps::<CHARACTER_ORDERS>(&characters, system)
            .zip(overlaps::<WORD_ORDERS>(&words, system))
            .map(|(characters, words)| [characters.as_flattened(), words.as_flattened()].concat())
            .map(|statistics| (score(&statistics), statistics));
        let best = candidates.reduce(|best, next| if next.0 > best.0 { next } else { best });
        row.extend(best.into_iter().flat_map(|(_, statistics)| statistics));
    }
    row
}

/// For each reference and order: the output's n-grams, the reference's, and their matches.
fn overlaps<const ORDERS: usize>(
    texts: &Texts<Vec<u32>>,
    system: usize,
) -> impl Iterator<Item = [[f64; 3]; ORDERS]> {
    let output = &texts.outputs[system];
    let ngrams = Ngrams::of(output, ORDERS);
    let written = totals::<ORDERS>(output.len());
    let mut shared = Vec::new();
    texts.references.iter().map(move |reference| {
        ngrams.share_with(reference, &mut shared);
        let matches = ngrams.by_order::<ORDERS>(&shared);
        let wanted = totals::<ORDERS>(reference.len());
        std::array::from_fn(|slot| {
            // An order that the reference is too short for does not count against the output.
            let written = if wanted[slot] > 0.0 {
                written[slot]
            } else {
                0.0
            };
            [written, wanted[slot], matches[slot]]
        })
    })
}

fn score(sums: &[f64]) -> f64 {
    let (mut precision, mut recall, mut orders) = (0.0, 0.0, 0.0);
    for &[written, wanted, matches] in sums.as_chunks().0 {
        if written > 0.0 && wanted > 0.0 {
            precision += matches / written;
            recall += matches / wanted;
            orders += 1.0;
        }
    }
    100.0 * f_score(ratio(precision, orders), ratio(recall, orders), BETA)
}
