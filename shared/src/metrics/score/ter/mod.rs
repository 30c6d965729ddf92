//! Translation edit rate (Snover et al. 2006), as sacreBLEU has it.
//!
//! A run of words may move for the price of one edit. Moves are chosen greedily, with Tercom's
//! limits and its order among equals, since other choices give other scores.

mod band;

use std::cmp::Reverse;

use self::band::{Alignment, Band};
use crate::metrics::distance::Pattern;
use crate::metrics::family::{ALL_REFERENCES, Family, edit_rate};
use crate::metrics::tokens;
use crate::metrics::words::{Word, measure_words};

const LONGEST_RUN: usize = 10;
const FARTHEST_MATCH: usize = 50;
const MOST_CANDIDATES: usize = 1000;

/// Past this length the banded table is cheaper than the bit-parallel distance that bounds it.
const LONGEST_BOUNDED: usize = 1024;

pub const TER: Family = Family {
    names: &["ter"],
    settings: "case:lc|tok:tercom|norm:no|punct:yes|asian:no|as:sacrebleu",
    references: ALL_REFERENCES,
    needs_facts: false,
    aligns: true,
    measure: |items| measure_words(items, tokens::tercom, statistics),
    score: edit_rate,
};

/// The fewest edits to any reference, and the references' mean length.
fn statistics(output: &[Word], references: &[Vec<Word>]) -> [f64; 2] {
    let mut by_promise: Vec<_> = references
        .iter()
        .map(|reference| (edits_in_any_order(output, reference), reference))
        .collect();
    by_promise.sort_unstable_by_key(|&(floor, _)| floor);
    let mut search = Search::default();
    let mut fewest = usize::MAX;
    for (floor, reference) in by_promise {
        if floor < fewest {
            fewest = fewest.min(search.edits(output, reference, fewest - floor));
        }
    }
    let words: usize = references.iter().map(Vec::len).sum();
    [fewest as f64, words as f64 / references.len() as f64]
}

/// The edits that would be left if every move were free.
fn edits_in_any_order(output: &[Word], reference: &[Word]) -> usize {
    let mut unused = vec![0_u32; output.iter().max().map_or(0, |&word| word as usize + 1)];
    for &word in output {
        unused[word as usize] += 1;
    }
    let mut edits = output.len().max(reference.len());
    for &word in reference {
        if let Some(count @ 1..) = unused.get_mut(word as usize) {
            *count -= 1;
            edits -= 1;
        }
    }
    edits
}

/// A move of a run of words. Among moves that gain as much, the least in this order is taken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Shift {
    length: Reverse<usize>,
    start: usize,
    target: usize,
}

impl Shift {
    fn apply(self, words: &[Word], shifted: &mut Vec<Word>) {
        let Self {
            length: Reverse(length),
            start,
            target,
        } = self;
        let end = start + length;
        words.clone_into(shifted);
        if target < start {
            shifted[target..end].rotate_right(length);
        } else {
            // A target within the run counts from the run's end.
            let until = if target > end {
                target
            } else {
                target + length
            };
            shifted[start..until.min(words.len())].rotate_left(length);
        }
    }
}

/// Room to work in, kept from one reference to the next.
#[derive(Default)]
struct Search {
    band: Band,
    alignment: Alignment,
    shifts: Vec<Shift>,
    /// Each shift with a distance that its result cannot be below.
    bounded: Vec<(usize, Shift)>,
    shifted: Vec<Word>,
}

impl Search {
    /// Moves and other edits together. After `most_moves` another reference is known to be as good.
    fn edits(&mut self, output: &[Word], reference: &[Word], most_moves: usize) -> usize {
        let pattern = Pattern::new(reference);
        let mut words = output.to_vec();
        let mut distance = self.band.fill(&words, reference);
        let mut candidates = 0;
        for moves in 0..most_moves {
            self.band.align(&words, reference, &mut self.alignment);
            self.list_shifts(&words, reference, &pattern);
            candidates += self.shifts.len();
            if candidates >= MOST_CANDIDATES {
                return moves + distance;
            }
            match self.shift(&mut words, reference, &pattern, distance) {
                Some(shorter) => distance = shorter,
                None => return moves + distance,
            }
        }
        usize::MAX
    }

    /// Lists the moves of a run that the reference has elsewhere, where both places hold an error.
    fn list_shifts(&mut self, words: &[Word], reference: &[Word], pattern: &Pattern) {
        let Alignment {
            after,
            wrong_in_output,
            wrong_in_reference,
        } = &self.alignment;
        self.shifts.clear();
        for (start, &word) in words.iter().enumerate() {
            let nearest = start.saturating_sub(FARTHEST_MATCH);
            for found in pattern.positions(word, nearest, start + FARTHEST_MATCH + 1) {
                let (mut mends_output, mut mends_reference) = (false, false);
                let pairs = words[start..]
                    .iter()
                    .zip(&reference[found..])
                    .take(LONGEST_RUN);
                for (last, _) in pairs
                    .take_while(|(ours, theirs)| ours == theirs)
                    .enumerate()
                {
                    mends_output |= wrong_in_output[start + last];
                    mends_reference |= wrong_in_reference[found + last];
                    let is_in_place = (start + 1..=start + last + 1).contains(&after[found + 1]);
                    if mends_output && mends_reference && !is_in_place {
                        let targets = after[found..=found + last + 1].chunk_by(usize::eq);
                        self.shifts.extend(targets.map(|same| Shift {
                            length: Reverse(last + 1),
                            start,
                            target: same[0],
                        }));
                    }
                }
            }
            if self.shifts.len() >= MOST_CANDIDATES {
                return;
            }
        }
    }

    /// Makes the best listed move, if any brings the distance down, and leaves its table in `band`.
    ///
    /// The banded distance is never below the true one, which is far cheaper to find. So moves are
    /// ranked by the true distance, and nearly always only the first needs its table.
    fn shift(
        &mut self,
        words: &mut Vec<Word>,
        reference: &[Word],
        pattern: &Pattern,
        distance: usize,
    ) -> Option<usize> {
        self.bounded.clear();
        for &shift in &self.shifts {
            shift.apply(words, &mut self.shifted);
            let bound = match reference.len() {
                ..=LONGEST_BOUNDED => pattern.edit_distance(&self.shifted),
                _ => 0,
            };
            if bound < distance {
                self.bounded.push((bound, shift));
            }
        }
        self.bounded.sort_unstable();
        self.bounded.dedup();

        let mut best: Option<(usize, Shift)> = None;
        let mut in_band = None;
        for &(bound, shift) in &self.bounded {
            if best.is_some_and(|best| best <= (bound, shift)) {
                break;
            }
            shift.apply(words, &mut self.shifted);
            let result = (self.band.fill(&self.shifted, reference), shift);
            in_band = Some(shift);
            best = Some(best.map_or(result, |best| best.min(result)));
        }
        let (shorter, shift) = best.filter(|&(result, _)| result < distance)?;
        if in_band != Some(shift) {
            shift.apply(words, &mut self.shifted);
            self.band.fill(&self.shifted, reference);
        }
        std::mem::swap(words, &mut self.shifted);
        Some(shorter)
    }
}
