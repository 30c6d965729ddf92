//! Guessing which columns hold several values in a cell.

use super::Sample;
use crate::record::names::NAMES;
use crate::record::table::cell::{bracketed, is_date, list_items};
use crate::record::table::columns::Column;

impl Sample<'_> {
    /// The separator that splits the most values. Each value counts for the first that splits it.
    pub(super) fn separator(&self, index: usize, separators: &[char]) -> Option<char> {
        let first_to_split = |value: &str| {
            let splits = |&separator: &char| {
                value.contains(separator) && list_items(value, separator).len() > 1
            };
            separators.iter().copied().find(splits)
        };
        let plain = self
            .values(index)
            .filter(|value| bracketed(value).is_none());
        let found: Vec<_> = plain.filter_map(first_to_split).collect();
        let count = |&separator: &char| found.iter().filter(|&&other| other == separator).count();
        separators
            .iter()
            .rev()
            .copied()
            .max_by_key(count)
            .filter(|_| !found.is_empty())
    }

    /// A comma makes a list only under a plural name, since `Austin, Texas` is one value.
    pub(super) fn list_separator(&self, index: usize, column: &Column) -> Option<char> {
        if column.numeric || self.cells(index).is_empty() {
            return None;
        }
        let is_plural = NAMES.is_plural(&column.name);
        if self.values(index).all(|value| bracketed(value).is_some()) {
            let is_list = is_plural
                || self
                    .values(index)
                    .any(|value| value.contains([',', '\'', '"']));
            return (is_list && !NAMES.no_list.has_last_word_of(&column.words)).then_some(',');
        }
        let separators: &[char] = match is_plural {
            true => &[';', '|', '\n', ','],
            false if NAMES.no_list.has_last_word_of(&column.words) => &[],
            false => &[';', '|'],
        };
        let separator = self.separator(index, separators)?;
        let is_list = |value: &str| {
            let items = list_items(value, separator);
            let is_phrase = |item: &str| !is_plural && item.contains(", ");
            let longest = if is_plural { 8 } else { 3 };
            let is_item = |item: &&str| {
                item.split_whitespace().count() <= longest
                    && !is_name_suffix(item)
                    && !is_phrase(item)
            };
            let is_one_value = (separator == ',' && is_date(value))
                || value.contains("&amp;")
                || value.contains("://") && !is_plural;
            items.len() < 2 || (!is_one_value && items.iter().all(is_item))
        };
        self.values(index).all(is_list).then_some(separator)
    }
}

/// Whether an item only ends the name before it: `Inc.`, `Jr` or an initial.
fn is_name_suffix(item: &str) -> bool {
    let is_initials = item.ends_with('.')
        && item
            .split_terminator('.')
            .all(|part| part.trim().chars().count() == 1);
    is_initials
        || NAMES
            .name_suffix
            .has(&item.trim_end_matches('.').to_lowercase())
}
