//! Counting n-grams in a trie, so that a longer n-gram costs one more look-up and no allocation.

use std::hash::Hash;

use rustc_hash::FxHashMap;

const ROOT: u32 = u32::MAX;

/// One distinct n-gram.
#[derive(Clone, Copy)]
pub struct Ngram {
    pub order: u32,
    /// Where it first occurs, in the text that first had it.
    pub start: u32,
    pub count: u32,
}

impl Ngram {
    /// Its symbols, given the text that first had it.
    pub fn of<'a, S>(&self, text: &'a [S]) -> &'a [S] {
        &text[self.start as usize..][..self.order as usize]
    }

    /// Its place in an array with one entry for each order.
    pub fn slot(&self) -> usize {
        self.order as usize - 1
    }
}

/// The distinct n-grams of some texts up to a highest order, numbered from 0.
pub struct Ngrams<S> {
    highest_order: usize,
    children: FxHashMap<(u32, S), u32>,
    all: Vec<Ngram>,
}

impl<S: Copy + Eq + Hash> Ngrams<S> {
    pub fn new(highest_order: usize) -> Self {
        Self {
            highest_order,
            children: FxHashMap::default(),
            all: Vec::new(),
        }
    }

    pub fn of(text: &[S], highest_order: usize) -> Self {
        let mut ngrams = Self::new(highest_order);
        // In a long text most n-grams are repeats, which need no room.
        let room = text.len().min(1024) * highest_order;
        ngrams.children.reserve(room);
        ngrams.all.reserve(room);
        ngrams.add(text, |_| {});
        ngrams
    }

    /// Counts the n-grams of `text`, and gives the number of each occurrence to `each`.
    pub fn add(&mut self, text: &[S], mut each: impl FnMut(u32)) {
        for start in 0..text.len() {
            let mut id = ROOT;
            for (order, &symbol) in (1..).zip(text[start..].iter().take(self.highest_order)) {
                id = *self.children.entry((id, symbol)).or_insert_with(|| {
                    self.all.push(Ngram {
                        order,
                        start: start as u32,
                        count: 0,
                    });
                    self.all.len() as u32 - 1
                });
                self.all[id as usize].count += 1;
                each(id);
            }
        }
    }

    pub fn all(&self) -> &[Ngram] {
        &self.all
    }

    /// How often these symbols occurred together.
    pub fn count(&self, symbols: &[S]) -> u32 {
        symbols
            .iter()
            .try_fold(ROOT, |id, &symbol| {
                self.children.get(&(id, symbol)).copied()
            })
            .and_then(|id| self.all.get(id as usize))
            .map_or(0, |ngram| ngram.count)
    }

    /// Sets `shared[id]` to the lesser of each n-gram's count here and its count in `other`.
    pub fn share_with(&self, other: &[S], shared: &mut Vec<u32>) {
        shared.clear();
        shared.resize(self.all.len(), 0);
        for start in 0..other.len() {
            let mut id = ROOT;
            for &symbol in other[start..].iter().take(self.highest_order) {
                let Some(&child) = self.children.get(&(id, symbol)) else {
                    break;
                };
                id = child;
                let count = &mut shared[id as usize];
                *count += u32::from(*count < self.all[id as usize].count);
            }
        }
    }

    /// Each n-gram's count, clipped by its highest count in any one of the references.
    pub fn clipped(&self, references: &[Vec<S>]) -> Vec<u32> {
        let mut best = vec![0; self.all.len()];
        let mut shared = Vec::new();
        for reference in references {
            self.share_with(reference, &mut shared);
            for (best, &count) in best.iter_mut().zip(&shared) {
                *best = count.max(*best);
            }
        }
        best
    }

    /// Adds up one count for each n-gram by order.
    pub fn by_order<const ORDERS: usize>(&self, counts: &[u32]) -> [f64; ORDERS] {
        let mut sums = [0; ORDERS];
        for (ngram, count) in self.all.iter().zip(counts) {
            sums[ngram.slot()] += count;
        }
        sums.map(f64::from)
    }
}

/// How many n-grams of each order from 1 up a text of this length has.
pub fn totals<const ORDERS: usize>(length: usize) -> [f64; ORDERS] {
    std::array::from_fn(|slot| length.saturating_sub(slot) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_clipped_by_the_best_single_reference() {
        let ngrams = Ngrams::of(b"aaaab", 2);
        let clipped = ngrams.clipped(&[b"aab".to_vec(), b"aba".to_vec()]);
        assert_eq!(ngrams.by_order(&clipped), [3.0, 2.0]);
    }

    #[test]
    fn overlapping_occurrences_all_count() {
        let ngrams = Ngrams::of(b"aaaab", 3);
        assert_eq!(ngrams.count(b"aa"), 3);
        assert_eq!(ngrams.count(b"ba"), 0);
        assert_eq!(ngrams.count(b""), 0);
    }
}
