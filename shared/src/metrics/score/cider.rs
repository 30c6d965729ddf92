//! CIDEr-D (Vedantam et al. 2015): the mean cosine between tf-idf vectors of n-grams.

use rayon::prelude::*;

use crate::metrics::family::{ALL_REFERENCES, Family, Item, Rows, mean, ratio};
use crate::metrics::ngrams::{Ngram, Ngrams};
use crate::metrics::tokens;
use crate::metrics::words::{Texts, Vocabulary, Word, tokenise_all};

const ORDERS: usize = 4;

/// The deviation of the Gaussian penalty on a difference in length.
const SIGMA: f64 = 6.0;

pub const CIDER: Family = Family {
    names: &["cider"],
    settings: "case:lc|tok:coco|n:4|sigma:6|as:e2e-metrics",
    references: ALL_REFERENCES,
    needs_facts: false,
    aligns: false,
    measure,
    score: mean,
};

struct Vector {
    /// Each n-gram's number, its order's slot and its weight, sorted by number.
    weights: Vec<(u32, usize, f64)>,
    norms: [f64; ORDERS],
    /// The scorer measures length in bigrams.
    bigrams: f64,
}

impl Vector {
    fn new(occurrences: &[u32], ngrams: &[Ngram], rarity: &[f64]) -> Self {
        let mut sorted = occurrences.to_vec();
        sorted.sort_unstable();
        let mut squares = [0.0; ORDERS];
        let mut bigrams = 0;
        let weigh = |run: &[u32]| {
            let ngram = ngrams[run[0] as usize];
            let weight = run.len() as f64 * rarity[run[0] as usize];
            squares[ngram.slot()] += weight * weight;
            bigrams += if ngram.order == 2 { run.len() } else { 0 };
            (run[0], ngram.slot(), weight)
        };
        Self {
            weights: sorted.chunk_by(u32::eq).map(weigh).collect(),
            norms: squares.map(f64::sqrt),
            bigrams: bigrams as f64,
        }
    }

    fn similarity(&self, reference: &Self) -> f64 {
        let mut products = [0.0; ORDERS];
        let mut others = reference.weights.iter().peekable();
        for &(id, slot, weight) in &self.weights {
            while others.next_if(|other| other.0 < id).is_some() {}
            if let Some(&(_, _, other)) = others.next_if(|other| other.0 == id) {
                products[slot] += weight.min(other) * other;
            }
        }
        let cosine = |slot: usize| ratio(products[slot], self.norms[slot] * reference.norms[slot]);
        let penalty = (-((self.bigrams - reference.bigrams) / SIGMA).powi(2) / 2.0).exp();
        penalty * (0..ORDERS).map(cosine).sum::<f64>() / ORDERS as f64
    }
}

fn measure(items: &[Item]) -> Rows {
    let tokens = tokenise_all(items, tokens::coco);
    let mut vocabulary = Vocabulary::default();
    let mut ngrams = Ngrams::new(ORDERS);
    let mut occurrences = |text: &Vec<Word>| {
        let mut ids = Vec::with_capacity(text.len() * ORDERS);
        ngrams.add(text, |id| ids.push(id));
        ids
    };
    let items: Vec<_> = tokens
        .iter()
        .map(|item| item.numbered(&mut vocabulary).map(&mut occurrences))
        .collect();
    let rarity = rarities(&items, ngrams.all().len());
    let row = |item: &Texts<Vec<u32>>| {
        let vectors = item.map(|text| Vector::new(text, ngrams.all(), &rarity));
        let statistics = |output: &Vector| {
            let references = vectors.references.iter();
            let total: f64 = references
                .map(|reference| output.similarity(reference))
                .sum();
            [10.0 * total / vectors.references.len() as f64, 1.0]
        };
        vectors.outputs.iter().flat_map(statistics).collect()
    };
    items.par_iter().map(row).collect()
}

/// The inverse document frequency of each n-gram, where an item's references are one document.
fn rarities(items: &[Texts<Vec<u32>>], distinct: usize) -> Vec<f64> {
    let mut documents = vec![0_u32; distinct];
    let mut last_seen_in = vec![usize::MAX; distinct];
    for (index, item) in items.iter().enumerate() {
        for &id in item.references.iter().flatten() {
            let is_new = std::mem::replace(&mut last_seen_in[id as usize], index) != index;
            documents[id as usize] += u32::from(is_new);
        }
    }
    let rarity = |count: u32| (items.len() as f64 / f64::from(count.max(1))).ln();
    documents.into_iter().map(rarity).collect()
}
