//! Telling a table's records from its totals, remarks and broken rows.

use super::Row;
use super::cell::{is_figure, is_value, number};
use super::columns::{Columns, Role};
use super::guess::Sample;
use crate::record::error::{Place, ReadError, Result, counted, quoted};
use crate::record::names::NAMES;

/// Why a filled row is no record.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Aside {
    Remark,
    Header,
    Total,
}

/// A column of numbers, summed from the top and from the last subtotal.
struct Sum {
    column: usize,
    whole: f64,
    part: f64,
}

/// Looks at each row in turn.
pub(super) struct Screen {
    names: Vec<String>,
    sums: Vec<Sum>,
    summed_rows: usize,
    /// The columns of words that most rows fill.
    worded: Vec<usize>,
    /// For each kind of row that was passed over, the first one and their number.
    asides: Vec<(Aside, usize, usize)>,
}

impl Screen {
    pub fn new(columns: &Columns, sample: &Sample) -> Self {
        let has_mr = columns.with_role(Role::Mr).next().is_some();
        let indices = || (0..columns.all.len()).filter(|_| !has_mr);
        let sum = |column| Sum {
            column,
            whole: 0.0,
            part: 0.0,
        };
        Self {
            names: columns
                .all
                .iter()
                .map(|column| column.name.clone())
                .collect(),
            sums: indices()
                .filter(|&index| columns.all[index].numeric)
                .map(sum)
                .collect(),
            summed_rows: 0,
            worded: indices()
                .filter(|&index| !columns.all[index].numeric && sample.is_used(index))
                .collect(),
            asides: Vec::new(),
        }
    }

    /// Whether a filled row is a record.
    pub fn admits(&mut self, row: &Row) -> Result<bool> {
        let Some(aside) = self.aside(row) else {
            self.check_shape(row)?;
            return Ok(true);
        };
        match self.asides.iter_mut().find(|(kind, _, _)| *kind == aside) {
            Some((_, _, count)) => *count += 1,
            None => self.asides.push((aside, row.number, 1)),
        }
        Ok(false)
    }

    fn aside(&mut self, row: &Row) -> Option<Aside> {
        let is_name = |(column, name): (usize, &String)| {
            row.cell(column)
                .trim_start_matches('\u{feff}')
                .eq_ignore_ascii_case(name)
        };
        if row.is_remark() && (self.names.len() > 1 || row.cell(0).starts_with("```")) {
            return Some(Aside::Remark);
        }
        if self.names.len() > 1 && self.names.iter().enumerate().all(is_name) {
            return Some(Aside::Header);
        }
        let is_total = !self.sums.is_empty() && self.is_total(row);
        self.summed_rows += usize::from(!is_total);
        for sum in &mut self.sums {
            if is_total {
                sum.part = 0.0;
            } else if let Some(size) = number(row.cell(sum.column)) {
                sum.whole += size;
                sum.part += size;
            }
        }
        is_total.then_some(Aside::Total)
    }

    /// A company may be called Total, so the label alone does not decide.
    fn is_total(&self, row: &Row) -> bool {
        let mut words = row
            .texts()
            .filter(|cell| is_value(cell) && number(cell).is_none() && !cell.starts_with("=SUM"));
        let (label, None) = (words.next(), words.next()) else {
            return false;
        };
        let adds_up = |sum: &Sum| {
            let near = |total: f64, size: f64| {
                total != 0.0 && (total - size).abs() <= 0.005 + 1e-9 * total.abs()
            };
            number(row.cell(sum.column))
                .is_some_and(|size| near(sum.whole, size) || near(sum.part, size))
        };
        let has_gap = || {
            self.worded
                .iter()
                .any(|&column| row.cell(column).is_empty())
        };
        let adds_up = || self.sums.iter().any(adds_up);
        let Some(label) = label else {
            return self.summed_rows > 1 && has_gap() && adds_up();
        };
        let label = label.trim_end_matches(':').to_lowercase();
        if NAMES.total.has(&label) {
            return label != "total" || has_gap() || adds_up();
        }
        label.split(' ').any(|word| NAMES.total.has(word)) && self.summed_rows > 1 && adds_up()
    }

    fn check_shape(&self, row: &Row) -> Result<()> {
        let width = self.names.len();
        row.check_width(width)?;
        let mut numeric = self
            .sums
            .iter()
            .map(|sum| (sum.column, row.cell(sum.column)));
        let Some((column, cell)) = numeric
            .find(|(_, cell)| is_value(cell) && !cell.contains(|c: char| c.is_ascii_digit()))
        else {
            return Ok(());
        };
        // A line may leave off its last cells, but words among numbers show a gap further left.
        if row.cells.len() < width && row.filled() > 1 && matches!(row.place, Place::Line(_)) {
            return Err(ReadError::new(format!(
                "this row has {} but the header has {width}, and {} falls in the numbers of {}; \
                 keep the separator of each empty cell",
                counted(row.cells.len(), "cell"),
                quoted(cell),
                quoted(&self.names[column])
            )));
        }
        if row
            .texts()
            .next()
            .is_some_and(|first| NAMES.is_heading(first))
            && !row.texts().any(is_figure)
        {
            return Err(ReadError::new(
                "a second table with another header starts here; give it a file or a sheet of its own",
            ));
        }
        Ok(())
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.asides.iter().map(|&(aside, first, count)| {
            let what = match aside {
                Aside::Remark => "is a remark",
                Aside::Header => "repeats the header",
                Aside::Total => "is a total of other rows",
            };
            match count {
                1 => format!("left out row {first}, which {what}"),
                _ => format!(
                    "left out row {first}, which {what}, and {} like it",
                    count - 1
                ),
            }
        })
    }
}
