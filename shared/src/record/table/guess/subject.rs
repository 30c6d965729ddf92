//! Guessing which column names what each row is about.

use super::Sample;
use crate::record::names::{NAMES, Words};
use crate::record::table::cell::{is_figure, number};
use crate::record::table::columns::{Columns, Role};

impl Sample<'_> {
    /// A column called `name`, else one named after a thing, else one that holds distinct names,
    /// else one of identifiers. A first and a last name count together.
    pub(super) fn subject(&self, columns: &Columns) -> Vec<usize> {
        let open: Vec<_> = columns
            .with_role(Role::Fact)
            .filter(|&index| !self.cells(index).is_empty() && columns.all[index].list.is_none())
            .collect();
        let words = |index: usize| columns.all[index].words.as_str();
        let find = |test: &dyn Fn(usize) -> bool| open.iter().copied().find(|&index| test(index));
        let called = |list: &Words| find(&|index| list.has(words(index)));
        let most_distinct = |list: &Words| {
            let named = open
                .iter()
                .copied()
                .filter(|&index| list.has_named(words(index)));
            named.rev().max_by_key(|&index| self.distinct(index))
        };
        let holds_names = |index: usize| {
            !NAMES.quality.has_last_word_of(words(index))
                && !NAMES.identifier.has_last_word_of(words(index))
                && self.is_used(index)
                && self.mostly(index, is_name)
                && !self
                    .values(index)
                    .any(|value| value.contains(", ") && value.starts_with(char::is_lowercase))
                && self.list_separator(index, &columns.all[index]).is_none()
        };
        let is_distinct = |index: usize| 4 * self.distinct(index) >= 3 * self.cells(index).len();
        let is_capitalised =
            |index: usize| self.mostly(index, |value| !value.starts_with(char::is_lowercase));
        let first = open.first().copied().filter(|&index| holds_names(index));

        let ranked = open
            .iter()
            .filter_map(|&index| Some((NAMES.name.rank(words(index))?, index)));
        let (name, thing) = (
            ranked.min().map(|(_, index)| index),
            most_distinct(&NAMES.thing),
        );
        if let (Some(given), Some(family)) = (called(&NAMES.first_name), called(&NAMES.last_name))
            && name.is_none()
            && thing
                .is_none_or(|thing| thing > given || self.distinct(thing) < self.distinct(family))
        {
            return vec![given, family];
        }
        let numbers_its_thing = |&index: &usize| {
            let (noun, last) = words(index).rsplit_once(' ').unwrap_or_default();
            NAMES.numbered.has(noun) && NAMES.identifier.has(last) && is_distinct(index)
        };
        let found = name
            .or_else(|| called(&NAMES.away_side).and(called(&NAMES.home_side)))
            .or_else(|| open.first().copied().filter(numbers_its_thing))
            .or(thing)
            .or_else(|| first.filter(|&index| is_distinct(index)))
            .or_else(|| most_distinct(&NAMES.place_or_group))
            .or_else(|| {
                find(&|index| holds_names(index) && is_distinct(index) && is_capitalised(index))
            })
            .or(first)
            .or_else(|| find(&|index| NAMES.identifier.has_last_word_of(words(index))));
        found.into_iter().collect()
    }
}

/// Whether a value could be what something is called, and is no code, address or sentence.
fn is_name(value: &str) -> bool {
    let is_code = value.contains(|c: char| c.is_ascii_digit())
        && !value.contains(|c: char| c == ' ' || c.is_lowercase());
    let is_amount = value
        .split_once(' ')
        .is_some_and(|(size, unit)| number(size).is_some() && !unit.contains(char::is_uppercase));
    value.contains(char::is_alphabetic)
        && !is_code
        && !is_amount
        && !is_figure(value)
        && !value.contains('@')
        && !value.contains("://")
        && value.split_whitespace().nth(12).is_none()
        && !NAMES.truth.has(&value.to_lowercase())
}
