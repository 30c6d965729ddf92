//! Guessing what the columns are for, from their names and their first values.

use rustc_hash::FxHashSet;

use super::cell::{bracketed, is_date, is_figure, is_value, list_items, number};
use super::columns::{Column, Columns, Role};
use crate::record::dataset::{Format, ReadOptions};
use crate::record::error::{ReadError, Result};
use crate::record::mr::looks_like_mr;
use crate::record::names::{NAMES, Words};

/// The rows from which the columns are guessed.
pub(in crate::record) const SAMPLE_ROWS: usize = 2_000;

/// The values of a table's first rows.
#[derive(Default)]
pub(in crate::record) struct Sample<'a> {
    /// Each column's values, with the rows that they are in.
    columns: Vec<Vec<(usize, &'a str)>>,
    rows: Vec<Vec<&'a str>>,
}

impl<'a> Sample<'a> {
    pub fn add_row(&mut self, cells: impl Iterator<Item = (usize, &'a str)>) {
        let mut row = Vec::new();
        for (column, cell) in cells
            .map(|(column, cell)| (column, cell.trim()))
            .filter(|(_, cell)| is_value(cell))
        {
            if column >= self.columns.len() {
                self.columns.resize_with(column + 1, Vec::new);
            }
            self.columns[column].push((self.rows.len(), cell));
            row.push(cell);
        }
        self.rows.push(row);
    }

    fn cells(&self, column: usize) -> &[(usize, &'a str)] {
        self.columns.get(column).map_or(&[], Vec::as_slice)
    }

    fn values(&self, column: usize) -> impl Iterator<Item = &'a str> {
        self.cells(column).iter().map(|&(_, value)| value)
    }

    /// Whether more than half of a column's values pass a test.
    fn mostly(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        2 * self.values(column).filter(|value| test(value)).count() > self.cells(column).len()
    }

    pub(super) fn is_used(&self, column: usize) -> bool {
        2 * self.cells(column).len() > self.rows.len()
    }

    fn distinct(&self, column: usize) -> usize {
        self.values(column).collect::<FxHashSet<_>>().len()
    }

    /// Settles whatever the options left open, and notes it.
    pub(super) fn guess(&self, columns: &mut Columns, options: &ReadOptions) -> Result<()> {
        for (index, column) in columns.all.iter_mut().enumerate() {
            column.numeric = self.mostly(index, |value| value == "NA" || number(value).is_some())
                && self.values(index).any(|value| value != "NA");
        }
        if let Some(mr) = self.mr_column(columns, options)? {
            self.settle_beside_mr(columns, mr, options);
        } else {
            self.settle_facts(columns, options);
        }
        let has_texts = |index| !self.cells(index).is_empty();
        let merges = columns.with_role(Role::Reference).any(has_texts);
        columns.merges = merges;
        Ok(())
    }

    fn mr_column(&self, columns: &Columns, options: &ReadOptions) -> Result<Option<usize>> {
        let open: Vec<_> = columns.with_role(Role::Fact).collect();
        let words = |index: usize| &columns.all[index].words;
        let stands_alone = |mr: usize| {
            open.iter()
                .all(|&other| other == mr || NAMES.reference.has_numbered(words(other)))
        };
        let is_named = |&index: &usize| {
            NAMES.meaning_representation.has(words(index))
                && (stands_alone(index) || self.values(index).any(looks_like_mr))
        };
        // Among other columns, `red | green | blue` is a list and no triple.
        let is_evident = |&index: &usize| {
            self.values(index).take(20).any(looks_like_mr)
                && self.mostly(index, |value| {
                    looks_like_mr(value) && (stands_alone(index) || !value.contains('|'))
                })
        };
        let found = open
            .iter()
            .copied()
            .find(is_named)
            .or_else(|| open.iter().copied().find(is_evident));
        if options.format == Some(Format::E2e) {
            let first = found.or(open.first().copied());
            return first.map(Some).ok_or_else(|| {
                ReadError::new("no column is left to hold the meaning representations")
            });
        }
        Ok(found.filter(|_| options.subject.is_empty()))
    }

    fn settle_beside_mr(&self, columns: &mut Columns, mr: usize, options: &ReadOptions) {
        columns.all[mr].role = Role::Mr;
        let others: Vec<_> = columns.with_role(Role::Fact).collect();
        let pick = |test: &dyn Fn(usize) -> bool| {
            Some(
                others
                    .iter()
                    .copied()
                    .filter(|&index| test(index))
                    .collect::<Vec<_>>(),
            )
            .filter(|found| !found.is_empty())
        };
        let words = |index: usize| &columns.all[index].words;
        // Beside `ref`, a column `text` holds a system's outputs.
        let references = pick(&|index| {
            NAMES.reference.has_numbered(words(index)) && !NAMES.output.has_numbered(words(index))
        })
        .or_else(|| {
            pick(&|index| {
                self.mostly(index, is_sentence) && !self.values(index).take(1).any(looks_like_mr)
            })
        })
        .or_else(|| pick(&|index| NAMES.reference.has_numbered(words(index))))
        .filter(|_| options.references.is_empty())
        .unwrap_or_default();
        let mut left_out = Vec::new();
        for index in others {
            let column = &mut columns.all[index];
            column.role = match column.words.as_str() {
                _ if references.contains(&index) => Role::Reference,
                "category" => Role::Category,
                "" => Role::Fact,
                _ => {
                    left_out.push(index);
                    Role::Ignored
                }
            };
        }
        if self.is_row_index(&columns.all[0]) {
            columns.all[0].role = Role::Ignored;
        }
        if !left_out.is_empty() {
            let note = format!(
                "the facts are in {}; left out {}",
                columns.listed(&[mr]),
                columns.listed(&left_out)
            );
            columns.notes.push(note);
        }
    }

    fn settle_facts(&self, columns: &mut Columns, options: &ReadOptions) {
        if let Some(first) = columns
            .all
            .first_mut()
            .filter(|first| self.is_row_index(first))
        {
            first.role = Role::Ignored;
            columns
                .notes
                .push("left out the first column, which only numbers the rows".to_owned());
        }
        if options.references.is_empty() {
            let is_reference = |&index: &usize| self.holds_references(index, &columns.all[index]);
            let found: Vec<_> = columns.with_role(Role::Fact).filter(is_reference).collect();
            assign(
                columns,
                &found,
                Role::Reference,
                "the reference texts are in",
                "--reference",
            );
        }
        if options.subject.is_empty() && are_triples(columns) {
            columns.triples = true;
            columns
                .notes
                .push("each row is a triple (change with --subject)".to_owned());
            return;
        }
        if options.subject.is_empty() {
            let found = self.subject(columns);
            assign(
                columns,
                &found,
                Role::Subject,
                "the subject is",
                "--subject",
            );
            if found.is_empty() {
                columns.notes.push(
                    "no column seems to name the subject (name one with --subject)".to_owned(),
                );
            }
            columns.subject = found;
        }
        let mut lists = Vec::new();
        for index in columns.with_role(Role::Fact).collect::<Vec<_>>() {
            let column = &mut columns.all[index];
            if column.list.is_some() {
                column.list = self
                    .separator(index, &[';', '|', '\n', ',', '/'])
                    .or(column.list);
            } else if options.lists.is_empty() {
                column.list = self.list_separator(index, column);
                lists.extend(column.list.map(|_| index));
            }
        }
        assign(
            columns,
            &lists,
            Role::Fact,
            "lists of values are in",
            "--list",
        );
    }

    /// Whether the first column is the row numbers that pandas and R write.
    fn is_row_index(&self, first: &Column) -> bool {
        first.role == Role::Fact
            && ["", "unnamed: 0", "#"].contains(&first.words.as_str())
            && !self.cells(0).is_empty()
            && self.mostly(0, |value| value.parse::<u64>().is_ok())
    }

    fn holds_references(&self, index: usize, column: &Column) -> bool {
        if NAMES.reference.has_numbered(&column.words) {
            return self.mostly(index, is_sentence);
        }
        // A description that repeats none of its row adds to it, and so is a fact.
        let repeats_its_row = |&&(row, text): &&(usize, &str)| {
            let lower = text.to_lowercase();
            let short = self.rows[row]
                .iter()
                .filter(|cell| (3..text.len().min(100)).contains(&cell.len()));
            let said: Vec<_> = short
                .take(50)
                .map(|cell| lower.contains(&cell.to_lowercase()))
                .collect();
            is_sentence(text) && said.iter().filter(|&&said| said).count() >= said.len().clamp(1, 2)
        };
        let cells = self.cells(index);
        NAMES.description.has_numbered(&column.words)
            && 2 * cells.iter().filter(repeats_its_row).count() > cells.len()
    }

    fn subject(&self, columns: &Columns) -> Vec<usize> {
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
        let found = name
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

    /// The separator that splits the most values. Each value counts for the first that splits it.
    fn separator(&self, index: usize, separators: &[char]) -> Option<char> {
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
    fn list_separator(&self, index: usize, column: &Column) -> Option<char> {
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

fn are_triples(columns: &Columns) -> bool {
    let facts = columns
        .with_role(Role::Fact)
        .map(|index| columns.all[index].words.as_str());
    matches!(
        facts.filter(|words| !words.is_empty()).collect::<Vec<_>>()[..],
        [
            "subject",
            "predicate" | "property" | "relation",
            "object" | "value"
        ]
    )
}

fn assign(columns: &mut Columns, found: &[usize], role: Role, what: &str, option: &str) {
    if found.is_empty() {
        return;
    }
    for &index in found {
        columns.all[index].role = role;
    }
    let names = match found {
        &[only] if columns.all[only].name.is_empty() => format!("column {}", only + 1),
        _ => columns.listed(found),
    };
    columns
        .notes
        .push(format!("{what} {names} (change with {option})"));
}

fn is_sentence(value: &str) -> bool {
    let words = value.split_whitespace().take(4).count();
    words >= 4 || (words >= 2 && value.ends_with(['.', '!', '?']))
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
