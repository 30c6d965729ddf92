//! Finding the column names below titles and export details, and the units below them.

use rustc_hash::FxHashMap;

use super::Row;
use super::cell::{is_date, is_figure, is_missing, is_value, number, unguard};
use crate::record::characters::tidy;
use crate::record::error::{ReadError, Result, counted, quoted};
use crate::record::mr::looks_like_mr;
use crate::record::names::NAMES;
use crate::record::words::property_words;

/// The filled rows among which the header is looked for.
const TOP_ROWS: usize = 30;
/// The rows below a possible header that show what its columns hold.
const BODY_ROWS: usize = 50;

#[derive(Clone, Debug, Default)]
pub(in crate::record) struct Header {
    pub names: Vec<String>,
    pub units: Vec<String>,
    /// The row of names; 0 where meaning representations come without one.
    pub row: usize,
    /// The last row that is no record.
    pub last_row: usize,
    pub notes: Vec<String>,
}

impl Header {
    /// Finds the header among a table's first filled rows.
    pub fn find(rows: &[Row], given: Option<usize>) -> Result<Self> {
        let first = rows.first().ok_or_else(|| {
            ReadError::new(
                "the table is empty; give it a row of column names and a row for each record",
            )
        })?;
        if let Some(number) = given {
            let found = rows.iter().position(|row| row.number == number);
            let at = found.ok_or_else(|| {
                ReadError::new(format!(
                    "--header-row {number} is not a filled row near the top of the table"
                ))
            })?;
            return Ok(Self::at(rows, at, None));
        }
        if looks_like_mr(first.cell(0).trim_matches('\'')) {
            let names = (0..first.cells.len()).map(|column| if column == 0 { "mr" } else { "ref" });
            return Ok(Self {
                names: names.map(str::to_owned).collect(),
                ..Self::default()
            });
        }
        let at = match evident_header(rows) {
            Some(at) => at,
            None => first_plausible_header(rows)?,
        };
        let groups = at.checked_sub(1).map(|above| &rows[above]);
        let groups = groups.filter(|row| row.number + 1 == rows[at].number && !row.is_remark());
        let mut header = Self::at(rows, at, groups);
        if at > 0 {
            header.notes.push(format!(
                "the column names are in row {}, below {} of headings (change with --header-row)",
                header.row,
                counted(at, "row")
            ));
        }
        Ok(header)
    }

    fn at(rows: &[Row], at: usize, groups: Option<&Row>) -> Self {
        let row = &rows[at];
        let mut header = Self {
            names: names(row, groups),
            row: row.number,
            last_row: row.number,
            ..Self::default()
        };
        if let Some(units) = rows.get(at + 1).filter(|_| holds_units(rows, at + 1)) {
            let unit = |column| {
                let unit = units.cell(column).trim_matches(['(', ')', '[', ']']);
                if is_value(unit) {
                    tidy(unit).into_owned()
                } else {
                    String::new()
                }
            };
            header.units = (0..header.names.len()).map(unit).collect();
            header.last_row = units.number;
            header
                .notes
                .push(format!("row {} gives the columns' units", units.number));
        }
        header
    }
}

/// The rows that follow a possible header.
struct Body<'a, 'text>(&'a [Row<'text>]);

impl<'a, 'text> Body<'a, 'text> {
    fn below(rows: &'a [Row<'text>], at: usize) -> Self {
        Self(&rows[at + 1..rows.len().min(at + 1 + BODY_ROWS)])
    }

    fn width(&self) -> usize {
        self.0.iter().map(|row| row.cells.len()).max().unwrap_or(0)
    }

    fn values(&self, column: usize) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .map(move |row| row.cell(column))
            .filter(|cell| is_value(cell))
    }

    fn is_used(&self, column: usize) -> bool {
        2 * self.values(column).count() > self.0.len()
    }

    fn mostly(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        2 * self.values(column).filter(|cell| test(cell)).count() > self.values(column).count()
    }
}

/// The first row that shows itself to be a header, if all above it can be headings.
fn evident_header(rows: &[Row]) -> Option<usize> {
    let at = (0..rows.len().min(TOP_ROWS)).find(|&at| is_evident_header(rows, at))?;
    // `Owner, Ann` heads a column of numbers as well as the `name, price` below it does.
    let gives_way = !rows[at].has_heading() || repeats_a_name(&rows[at]);
    if let Some(next) = rows.get(at + 1).filter(|_| gives_way)
        && next.has_heading()
        && heads_figures(next, &Body::below(rows, at + 1))
        && is_evident_header(rows, at + 1)
    {
        return Some(at + 1);
    }
    let header = &rows[at];
    let is_heading = |(index, row): (usize, &Row)| {
        let is_set_apart = header.number - row.number > at - index;
        let has_groups = repeats_a_name(row)
            || (0..header.cells.len())
                .any(|column| row.cell(column).is_empty() && !header.cell(column).is_empty());
        row.filled() < header.filled()
            || (is_set_apart && row.filled() <= 2)
            || (has_groups && spans_columns(row, header))
    };
    rows[..at].iter().enumerate().all(is_heading).then_some(at)
}

/// Whether a row has only words, and some of them above a column of numbers or dates.
fn heads_figures(row: &Row, body: &Body) -> bool {
    let is_above_figures = |column| {
        is_value(row.cell(column)) && body.is_used(column) && body.mostly(column, is_figure)
    };
    !row.texts().any(is_figure) && (0..row.cells.len()).any(is_above_figures)
}

fn repeats_a_name(row: &Row) -> bool {
    (1..row.cells.len())
        .any(|column| !row.cell(column).is_empty() && row.cell(column) == row.cell(column - 1))
}

/// Whether `upper` is the top half of a header, as `Name, Price, ` is above ` , min, max`.
fn spans_columns(upper: &Row, lower: &Row) -> bool {
    upper.number + 1 == lower.number
        && (0..upper.cells.len()).any(|column| {
            let (top, bottom) = (upper.cell(column), lower.cell(column));
            !top.is_empty() && (bottom.is_empty() || bottom == top)
        })
}

fn is_evident_header(rows: &[Row], at: usize) -> bool {
    let (row, body) = (&rows[at], Body::below(rows, at));
    let above = at.checked_sub(1).map(|above| &rows[above]);
    let touching = above.filter(|above| above.number + 1 == row.number);
    let used: Vec<_> = (0..body.width())
        .filter(|&column| body.is_used(column))
        .collect();
    let is_named = |column: usize| {
        !row.cell(column).is_empty() || touching.is_some_and(|above| !above.cell(column).is_empty())
    };
    // The index column of pandas and R has no name.
    let covers = used.iter().all(|&column| column == 0 || is_named(column));
    if !covers || row.is_remark() || (row.filled() < 2 && used.len() >= 2) {
        return false;
    }
    // Below a header with a gap in it comes a record, not a better header.
    let under_a_name = touching.is_some_and(|above| {
        let is_name = |cell: &str| NAMES.name.has(&property_words(cell));
        above.filled() > 1
            && (0..above.cells.len()).any(|column| {
                is_name(above.cell(column))
                    && !row.cell(column).is_empty()
                    && !is_name(row.cell(column))
            })
    });
    if row.has_heading() {
        return true;
    }
    let follows_narrower_rows = at > 0
        && touching.is_none()
        && rows[..at].iter().all(|other| other.filled() < row.filled());
    !under_a_name
        && (heads_figures(row, &body) || (follows_narrower_rows && !row.texts().any(is_figure)))
}

/// The first row that is no title, unless it is plainly a record.
fn first_plausible_header(rows: &[Row]) -> Result<usize> {
    let is_title = |at: usize| {
        let body = Body::below(rows, at);
        let used = (0..body.width())
            .filter(|&column| body.is_used(column))
            .count();
        let filled = rows[at].filled();
        rows[at].is_remark()
            || (filled == 1 && used >= 2)
            || (filled == 2 && used >= 4 && !rows[at].has_heading())
    };
    let at = (0..rows.len().min(TOP_ROWS))
        .find(|&at| !is_title(at))
        .unwrap_or(0);
    let (row, body) = (&rows[at], Body::below(rows, at));
    // Years and dates do head columns, but not columns of years and dates.
    let is_year = |cell: &str| {
        cell.parse()
            .is_ok_and(|year: u16| (1900..2100).contains(&year))
    };
    let is_data = |&column: &usize| match row.cell(column) {
        cell if is_year(cell) => body.mostly(column, is_year),
        cell if number(cell).is_some() => body.mostly(column, is_figure) || body.0.is_empty(),
        cell => is_date(cell) && body.mostly(column, is_date),
    };
    if let Some(column) = (0..row.cells.len())
        .find(is_data)
        .filter(|_| !row.has_heading())
    {
        let cause = format!(
            "{} looks like a value, not a column's name; add a header row of column names, or point to it with --header-row",
            quoted(row.cell(column))
        );
        return Err(ReadError::new(cause).at(row.place));
    }
    if row.texts().last().is_some_and(|cell| cell.ends_with('.'))
        && row.texts().flat_map(str::split_whitespace).count() > 3 * row.filled() + 1
    {
        let cause = "this is a sentence, where a table has its header of column names; \
                     give data here and not texts, or point to the header with --header-row";
        return Err(ReadError::new(cause).at(row.place));
    }
    Ok(at)
}

/// Whether a row has short words above columns of numbers, and nothing else.
fn holds_units(rows: &[Row], at: usize) -> bool {
    let (row, body) = (&rows[at], Body::below(rows, at));
    let is_unit = |column: usize| {
        let cell = row.cell(column);
        cell.chars().count() <= 16 && !is_figure(cell) && body.mostly(column, is_figure)
    };
    let is_filler = |cell: &str| {
        cell.is_empty()
            || is_missing(cell)
            || ["unit", "units"].contains(&property_words(cell).as_str())
    };
    let mut filled = (0..row.cells.len())
        .filter(|&column| !is_filler(row.cell(column)))
        .peekable();
    filled.peek().is_some() && filled.all(is_unit)
}

/// A header's names. The group above a name becomes part of it where it is needed: `Price min`.
fn names(row: &Row, groups: Option<&Row>) -> Vec<String> {
    let name = |cell: &str| tidy(unguard(cell)).into_owned();
    let spanning = groups.filter(|groups| groups.filled() > 1 && spans_columns(groups, row));
    let width = row
        .cells
        .len()
        .max(spanning.map_or(0, |groups| groups.cells.len()));
    let mut uses = FxHashMap::<&str, usize>::default();
    for cell in row.texts() {
        *uses.entry(cell).or_default() += 1;
    }
    let mut group = "";
    let combine = |column| {
        let (above, own) = (
            groups.map_or("", |groups| groups.cell(column)),
            row.cell(column),
        );
        if own.is_empty() || own == above {
            group = "";
            return name(if spanning.is_some() { above } else { own });
        }
        group = if above.is_empty() { group } else { above };
        let needs_group = spanning.is_some()
            || (uses[own] > 1 && groups.is_some_and(|groups| groups.filled() > 1));
        if needs_group {
            name(&format!("{group} {own}"))
        } else {
            name(own)
        }
    };
    (0..width).map(combine).collect()
}

/// Whether every letter of every name is a capital, so that the capitals mean nothing.
pub(super) fn all_capitals(names: &[String]) -> bool {
    !names.iter().any(|name| name.contains(char::is_lowercase))
}

/// A column's name as a property, the same whether the header says `price`, `Price` or `PRICE`.
///
/// Capitals that carry meaning stay: `CEO`, `birthPlace`, `power (W)`.
pub(super) fn property(name: &str, all_capitals: bool) -> String {
    if all_capitals {
        return name.to_lowercase();
    }
    let (words, unit) = name.split_at(name.find(['(', '[']).unwrap_or(name.len()));
    let lower = |word: &str| {
        let mut chars = word.chars();
        match (chars.next(), chars.clone().next()) {
            (Some(first), Some(second)) if second.is_lowercase() => {
                first.to_lowercase().chain(chars).collect()
            }
            _ => word.to_owned(),
        }
    };
    let words: String = words
        .split_inclusive([' ', '_', '-', '/'])
        .map(lower)
        .collect();
    words + unit
}
