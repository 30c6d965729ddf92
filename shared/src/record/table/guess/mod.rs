//! Guessing what the columns are for, from their names and their first values.

mod crosses;
mod lists;
mod subject;

use rustc_hash::FxHashSet;

use super::cell::{is_value, number};
use super::columns::{Column, Columns, Role};
use crate::record::dataset::{Format, ReadOptions};
use crate::record::error::{ReadError, Result};
use crate::record::mr::looks_like_mr;
use crate::record::names::NAMES;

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
        self.settle_crosses(columns);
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
