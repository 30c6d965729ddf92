//! Guessing what an `x` means in a column of marks.

use super::Sample;
use crate::record::names::NAMES;
use crate::record::table::cell::is_cross;
use crate::record::table::columns::{Columns, Role};

/// Fewer than these may be values that happen to be `X`.
const FEWEST_CROSSES: usize = 3;

impl Sample<'_> {
    /// Beside ticks an `x` is a no. In a table without ticks, beside empty cells, it is a yes.
    pub(super) fn settle_crosses(&self, columns: &mut Columns) {
        let is_tick = |value: &str| NAMES.ticks.has(value);
        let holds_marks = |&index: &usize| {
            !NAMES.quality.has_last_word_of(&columns.all[index].words)
                && self.values(index).all(|v| is_cross(v) || is_tick(v))
        };
        let mut marked: Vec<_> = columns.with_role(Role::Fact).filter(holds_marks).collect();
        let has_ticks = |&index: &usize| self.values(index).any(is_tick);
        let has_gaps = |&index: &usize| self.cells(index).len() < self.rows.len();
        let answer = if marked.iter().any(has_ticks) {
            marked.retain(|index| has_ticks(index) || !has_gaps(index));
            "no"
        } else {
            marked.retain(|&index| !self.cells(index).is_empty());
            let crosses: usize = marked.iter().map(|&index| self.cells(index).len()).sum();
            if crosses < FEWEST_CROSSES || !marked.iter().any(has_gaps) {
                return;
            }
            "yes"
        };
        marked.retain(|&index| self.values(index).any(is_cross));
        for &index in &marked {
            columns.all[index].cross = Some(answer);
        }
        if !marked.is_empty() {
            let note = format!("took an x in {} to mean {answer}", columns.listed(&marked));
            columns.notes.push(note);
        }
    }
}
