//! Edit distance and longest common subsequence, 64 words of the reference at a time.

use super::words::Word;

/// A text with, for each of its words, a bit at every position where that word stands.
pub struct Pattern {
    length: usize,
    blocks: usize,
    /// By word, its row of `masks`. Row 0 is for every word that the text lacks.
    rows: Vec<u32>,
    masks: Vec<u64>,
}

impl Pattern {
    pub fn new(text: &[Word]) -> Self {
        let blocks = text.len().div_ceil(64);
        let mut rows = vec![0; text.iter().max().map_or(0, |&word| word as usize + 1)];
        let mut masks = Vec::with_capacity(blocks + text.len());
        masks.resize(blocks, 0);
        for (position, &word) in text.iter().enumerate() {
            let row = &mut rows[word as usize];
            if *row == 0 {
                *row = (masks.len() / blocks) as u32;
                masks.resize(masks.len() + blocks, 0);
            }
            masks[*row as usize * blocks + position / 64] |= 1 << (position % 64);
        }
        Self {
            length: text.len(),
            blocks,
            rows,
            masks,
        }
    }

    /// The fewest insertions, deletions and substitutions between the two texts (Myers 1999).
    pub fn edit_distance(&self, other: &[Word]) -> usize {
        match self.blocks {
            0 => other.len(),
            1 => self.edit_distance_in(other, &mut [(!0, 0)]),
            blocks => self.edit_distance_in(other, &mut vec![(!0, 0); blocks]),
        }
    }

    /// `column` marks where the table's current column rises and where it falls.
    #[inline(always)]
    fn edit_distance_in(&self, other: &[Word], column: &mut [(u64, u64)]) -> usize {
        for &word in other {
            let (mut carry_up, mut carry_down) = (1, 0);
            for ((rises, falls), &equal) in column.iter_mut().zip(self.masks_of(word)) {
                let vertical = equal | *falls;
                let equal = equal | carry_down;
                let horizontal = ((equal & *rises).wrapping_add(*rises) ^ *rises) | equal;
                let up = *falls | !(horizontal | *rises);
                let down = *rises & horizontal;
                let (shifted_up, shifted_down) = (up << 1 | carry_up, down << 1 | carry_down);
                (carry_up, carry_down) = (up >> 63, down >> 63);
                *rises = shifted_down | !(vertical | shifted_up);
                *falls = shifted_up & vertical;
            }
        }
        let rises = self.count_bits(column.iter().map(|bits| bits.0));
        other.len() + rises - self.count_bits(column.iter().map(|bits| bits.1))
    }

    /// The length of the longest common subsequence (Hyyrö 2004).
    pub fn common_subsequence(&self, other: &[Word]) -> usize {
        let mut unmatched = vec![!0_u64; self.blocks];
        for &word in other {
            let mut carry = false;
            for (bits, &equal) in unmatched.iter_mut().zip(self.masks_of(word)) {
                let sum;
                (sum, carry) = bits.carrying_add(*bits & equal, carry);
                *bits = sum | (*bits & !equal);
            }
        }
        self.length - self.count_bits(unmatched.into_iter())
    }

    /// The positions where `word` stands, from `first` up to but not including `end`.
    pub fn positions(&self, word: Word, first: usize, end: usize) -> impl Iterator<Item = usize> {
        let masks = self.masks_of(word);
        (first / 64..end.div_ceil(64).min(self.blocks))
            .flat_map(move |block| {
                std::iter::successors(Some(masks[block]), |bits| Some(bits & bits.wrapping_sub(1)))
                    .take_while(|&bits| bits != 0)
                    .map(move |bits| block * 64 + bits.trailing_zeros() as usize)
            })
            .filter(move |position| (first..end).contains(position))
    }

    fn masks_of(&self, word: Word) -> &[u64] {
        let row = self.rows.get(word as usize).map_or(0, |&row| row as usize);
        &self.masks[row * self.blocks..][..self.blocks]
    }

    /// Counts the bits that stand for positions of the text, and not the last block's spare ones.
    fn count_bits(&self, blocks: impl Iterator<Item = u64>) -> usize {
        blocks
            .enumerate()
            .map(|(block, bits)| {
                let spare = (64 * (block + 1)).saturating_sub(self.length);
                (bits << spare).count_ones() as usize
            })
            .sum()
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::metrics::testing::seeded;

    fn common_subsequence_by_table(left: &[Word], right: &[Word]) -> usize {
        let mut above = vec![0; right.len() + 1];
        for word in left {
            let mut row = vec![0];
            for (at, other) in right.iter().enumerate() {
                let matched = above[at] + usize::from(word == other);
                row.push(matched.max(above[at + 1]).max(row[at]));
            }
            above = row;
        }
        above[right.len()]
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn bits_agree_with_the_plain_tables(left in vec(0..5_u32, 0..200), right in vec(0..7_u32, 0..200)) {
            let pattern = Pattern::new(&left);
            prop_assert_eq!(pattern.edit_distance(&right), strsim::generic_levenshtein(&left, &right));
            prop_assert_eq!(pattern.common_subsequence(&right), common_subsequence_by_table(&left, &right));
        }

        #[test]
        fn positions_are_those_in_the_range(text in vec(0..3_u32, 0..200), first in 0..100_usize, end in 0..250_usize) {
            let expected: Vec<_> = (first..end.min(text.len())).filter(|&at| text[at] == 1).collect();
            prop_assert_eq!(Pattern::new(&text).positions(1, first, end).collect::<Vec<_>>(), expected);
        }
    }
}
