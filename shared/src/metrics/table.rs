//! A table of figures, for a terminal, a README, a paper or a spreadsheet.

use std::iter::once;

use super::escape::{latex_text, markdown_text, on_one_line};
use crate::record::guard_cell;

/// A difference with a lower p-value is marked.
pub(crate) const SIGNIFICANT: f64 = 0.05;

/// A table with more columns of figures than this, and fewer rows, is turned on its side.
const WIDEST: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Text,
    Markdown,
    /// A `tabular` for the booktabs package.
    Latex,
    /// Intervals, deviations and p-values have columns of their own, and there are no notes.
    Csv,
}

/// A number, with what is known of its uncertainty. NaN stands for none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figure {
    pub value: f64,
    pub interval: Option<[f64; 2]>,
    pub deviation: Option<f64>,
    pub p_value: Option<f64>,
}

impl Figure {
    pub fn new(value: f64) -> Self {
        Self {
            value,
            ..Self::default()
        }
    }

    /// `65.93 ±1.20*`, with half of the interval or else the deviation.
    pub fn written(&self, decimals: usize) -> String {
        if self.value.is_nan() {
            return "-".to_owned();
        }
        let mut text = format!("{:.decimals$}", self.value);
        if let Some(spread) = self
            .interval
            .map(|[low, high]| (high - low) / 2.0)
            .or(self.deviation)
        {
            text += &format!(" ±{spread:.decimals$}");
        }
        if self.p_value.is_some_and(|p| p < SIGNIFICANT) {
            text.push('*');
        }
        text
    }
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub decimals: usize,
}

impl Column {
    pub fn new(name: &str, decimals: usize) -> Self {
        Self {
            name: name.to_owned(),
            decimals,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Row {
    /// One for each of the table's headings.
    pub labels: Vec<String>,
    /// One for each of its columns.
    pub figures: Vec<Figure>,
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    /// What the labels at the start of each row are.
    pub headings: Vec<String>,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub notes: Vec<String>,
}

/// The cells of a table, its header first. Each line starts with `labels` cells of text.
struct Grid {
    lines: Vec<Vec<String>>,
    labels: usize,
}

impl Table {
    pub fn render(&self, style: Style) -> String {
        let is_tall = style == Style::Text && self.rows.len() == 1 && self.columns.len() > 1;
        let is_wide = self.columns.len() > WIDEST.max(self.rows.len());
        self.laid_out(style, is_tall || is_wide)
    }

    /// With a line for each row, whatever the table's shape.
    pub fn render_upright(&self, style: Style) -> String {
        self.laid_out(style, false)
    }

    fn laid_out(&self, style: Style, is_turned: bool) -> String {
        match style {
            Style::Text => self.text(is_turned),
            Style::Markdown => self.markdown(is_turned),
            Style::Latex => self.latex(is_turned),
            Style::Csv => self.csv(),
        }
    }

    fn text(&self, is_turned: bool) -> String {
        let mut text = String::new();
        for line in self
            .grid(is_turned, |label| label.to_owned(), |figure| figure)
            .padded()
        {
            text += line.join("  ").trim_end();
            text.push('\n');
        }
        self.with_notes(text, |note| note.to_owned())
    }

    fn markdown(&self, is_turned: bool) -> String {
        let grid = self.grid(is_turned, markdown_text, |figure| {
            figure.replace('*', r"\*")
        });
        let mut lines = grid.padded();
        let rule = |(at, cell): (usize, &String)| {
            let dashes = "-".repeat(cell.chars().count().max(2) - 1);
            dashes + if at < grid.labels { "-" } else { ":" }
        };
        lines.insert(1, lines[0].iter().enumerate().map(rule).collect());
        let text = lines
            .iter()
            .map(|line| format!("| {} |\n", line.join(" | ")))
            .collect();
        self.with_notes(text, |note| format!("- {}", markdown_text(note)))
    }

    fn latex(&self, is_turned: bool) -> String {
        let grid = self.grid(is_turned, latex_text, |figure| {
            figure.replace('±', r"$\pm$").replace('*', "$^*$")
        });
        let alignment = "l".repeat(grid.labels) + &"r".repeat(grid.lines[0].len() - grid.labels);
        let mut text = format!("\\begin{{tabular}}{{{alignment}}}\n\\toprule\n");
        for (at, line) in grid.padded().iter().enumerate() {
            text += &format!(
                "{} \\\\\n{}",
                line.join(" & "),
                if at == 0 { "\\midrule\n" } else { "" }
            );
        }
        text += "\\bottomrule\n\\end{tabular}\n";
        self.with_notes(text, |note| format!("% {note}"))
    }

    fn csv(&self) -> String {
        type Part = fn(&Figure) -> Option<f64>;
        let parts: [(&str, Part); 5] = [
            ("", |figure| Some(figure.value).filter(|v| !v.is_nan())),
            ("_low", |figure| Some(figure.interval?[0])),
            ("_high", |figure| Some(figure.interval?[1])),
            ("_sd", |figure| figure.deviation),
            ("_p_value", |figure| figure.p_value),
        ];
        let mut lines: Vec<Vec<String>> = once(&self.headings)
            .chain(self.rows.iter().map(|row| &row.labels))
            .map(|labels| {
                labels
                    .iter()
                    .map(|label| guard_cell(label).into_owned())
                    .collect()
            })
            .collect();
        for (suffix, part) in parts {
            for (at, column) in self.columns.iter().enumerate() {
                let values = || self.rows.iter().map(|row| part(&row.figures[at]));
                if suffix.is_empty() || values().any(|value| value.is_some()) {
                    lines[0].push(format!("{}{suffix}", column.name));
                    for (line, value) in lines[1..].iter_mut().zip(values()) {
                        line.push(value.map_or_else(String::new, |value| {
                            ((value * 1e6).round() / 1e6).to_string()
                        }));
                    }
                }
            }
        }
        let mut writer = csv::Writer::from_writer(Vec::new());
        for line in lines {
            writer
                .write_record(line)
                .expect("the lines are equally long, and go to memory");
        }
        let bytes = writer.into_inner().expect("the lines go to memory");
        String::from_utf8_lossy(&bytes).into_owned()
    }

    fn grid(
        &self,
        is_turned: bool,
        label: fn(&str) -> String,
        figure: fn(String) -> String,
    ) -> Grid {
        let label = |text: &String| label(&on_one_line(text));
        let cell =
            |row: &Row, at: usize| figure(row.figures[at].written(self.columns[at].decimals));
        if is_turned {
            let named = |row: &Row| {
                let more = self.headings.iter().zip(&row.labels).skip(1);
                let parts = more.map(|(heading, label)| format!("{heading}: {label}"));
                label(
                    &row.labels
                        .iter()
                        .take(1)
                        .cloned()
                        .chain(parts)
                        .collect::<Vec<_>>()
                        .join(", "),
                )
            };
            let header = once("score".to_owned())
                .chain(self.rows.iter().map(named))
                .collect();
            let line = |(at, column): (usize, &Column)| {
                once(label(&column.name))
                    .chain(self.rows.iter().map(|row| cell(row, at)))
                    .collect()
            };
            let lines = once(header)
                .chain(self.columns.iter().enumerate().map(line))
                .collect();
            return Grid { lines, labels: 1 };
        }
        let header = self
            .headings
            .iter()
            .chain(self.columns.iter().map(|column| &column.name));
        let line = |row: &Row| {
            row.labels
                .iter()
                .map(label)
                .chain((0..self.columns.len()).map(|at| cell(row, at)))
                .collect()
        };
        Grid {
            lines: once(header.map(label).collect())
                .chain(self.rows.iter().map(line))
                .collect(),
            labels: self.headings.len(),
        }
    }

    fn with_notes(&self, mut text: String, written: fn(&str) -> String) -> String {
        if !self.notes.is_empty() {
            text.push('\n');
        }
        text.extend(
            self.notes
                .iter()
                .map(|note| written(&on_one_line(note)) + "\n"),
        );
        text
    }
}

impl Grid {
    /// Labels start together, and figures line up where their first number ends.
    fn padded(&self) -> Vec<Vec<String>> {
        let length = |text: &str| text.chars().count();
        let number = |cell: &str| cell.find([' ', '*', '\\', '$']).unwrap_or(cell.len());
        let mut lines = self.lines.clone();
        for at in 0..lines[0].len() {
            if at >= self.labels {
                let widest = lines[1..]
                    .iter()
                    .map(|line| number(&line[at]))
                    .max()
                    .unwrap_or(0);
                for line in &mut lines[1..] {
                    line[at] = " ".repeat(widest - number(&line[at])) + &line[at];
                }
            }
            let width = lines
                .iter()
                .map(|line| length(&line[at]))
                .max()
                .unwrap_or(0);
            for line in &mut lines {
                let missing = width - length(&line[at]);
                line[at] += &" ".repeat(missing);
            }
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(name: &str) -> Table {
        let tested = Figure {
            interval: Some([8.0, 10.0]),
            p_value: Some(0.01),
            ..Figure::new(9.0)
        };
        let row = |name: &str, figure| Row {
            labels: vec![name.to_owned()],
            figures: vec![figure],
        };
        Table {
            headings: vec!["system".to_owned()],
            columns: vec![Column::new("rouge_l", 1)],
            rows: vec![row("old", Figure::new(61.26)), row(name, tested)],
            notes: vec!["A note.".to_owned()],
        }
    }

    #[test]
    fn text_lines_up_its_figures() {
        let expected = "system  rouge_l\nold     61.3\nnew      9.0 ±1.0*\n\nA note.\n";
        assert_eq!(table("new").render(Style::Text), expected);
    }

    #[test]
    fn csv_gives_each_number_a_column() {
        let expected = "system,rouge_l,rouge_l_low,rouge_l_high,rouge_l_p_value\nold,61.26,,,\n\"a,b\",9,8,10,0.01\n";
        assert_eq!(table("a,b").render(Style::Csv), expected);
    }

    #[test]
    fn a_name_stays_text_in_every_style() {
        assert!(table("=1+1").render(Style::Csv).contains("\n'=1+1,"));
        assert!(
            table("a|<b>_\nc")
                .render(Style::Markdown)
                .contains(r"| a\|\<b\>\_ c |")
        );
        assert!(
            table(r"\a_1&5%")
                .render(Style::Latex)
                .contains(r"\textbackslash{}a\_1\&5\% &")
        );
    }

    #[test]
    fn latex_is_a_booktabs_tabular() {
        let latex = table("new").render(Style::Latex);
        assert!(latex.starts_with("\\begin{tabular}{lr}\n\\toprule\nsystem & rouge\\_l"));
        assert!(latex.contains("9.0 $\\pm$1.0$^*$ \\\\\n\\bottomrule\n\\end{tabular}\n"));
    }
}
