//! What an analysis gives: the same tables for a terminal and a page, and charts for the page.

use serde_json::{Map, Value, json};

use super::intake::SetAside;
use crate::metrics::{Column, Figure, Row, Style, Table, markdown_text};

#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// The answer files that count.
    pub participants: usize,
    pub set_aside: Vec<SetAside>,
    pub sections: Vec<Section>,
}

/// A titled table.
#[derive(Clone, Debug)]
pub struct Section {
    /// One word, which tables of a kind share.
    pub name: &'static str,
    pub title: String,
    pub table: Table,
    pub charts: Vec<Chart>,
    /// Whether it is long, and shown only on request.
    pub is_detail: bool,
}

#[derive(Clone, Debug)]
pub enum Chart {
    /// A table of one column, whose figures have intervals.
    Intervals(Table),
    Scatter {
        x_title: String,
        y_title: String,
        points: Vec<[f64; 2]>,
    },
}

impl Chart {
    pub(super) fn intervals(title: &str, decimals: usize, figures: Vec<(String, Figure)>) -> Self {
        let mut section = Section::new("", "", &[""], [(title, decimals)]);
        for (label, figure) in figures {
            section.row(&[&label], [figure]);
        }
        Self::Intervals(section.table)
    }
}

/// The columns of a figure whose interval is lopsided, so that `±` would misstate it.
pub(super) fn with_ends(figure: Figure) -> [Figure; 3] {
    let [low, high] = figure.interval.unwrap_or([f64::NAN; 2]);
    let value = Figure {
        interval: None,
        ..figure
    };
    [value, Figure::new(low), Figure::new(high)]
}

pub(super) fn count(number: usize) -> Figure {
    Figure::new(number as f64)
}

impl Section {
    /// Each column is a name and its number of decimals.
    pub(super) fn new<T: AsRef<str>>(
        name: &'static str,
        title: impl Into<String>,
        headings: &[&str],
        columns: impl IntoIterator<Item = (T, usize)>,
    ) -> Self {
        let column = |(name, decimals): (T, usize)| Column::new(name.as_ref(), decimals);
        Self {
            name,
            title: title.into(),
            table: Table {
                headings: headings.iter().map(|&heading| heading.into()).collect(),
                columns: columns.into_iter().map(column).collect(),
                ..Table::default()
            },
            charts: Vec::new(),
            is_detail: false,
        }
    }

    pub(super) fn row(&mut self, labels: &[&str], figures: impl IntoIterator<Item = Figure>) {
        self.table.rows.push(Row {
            labels: labels.iter().map(|&label| label.into()).collect(),
            figures: figures.into_iter().collect(),
        });
    }

    pub(super) fn noted(mut self, note: impl Into<String>) -> Self {
        self.table.notes.push(note.into());
        self
    }

    pub(super) fn on_request(mut self) -> Self {
        self.is_detail = true;
        self
    }

    /// The table under its title, which CSV has no place for.
    pub fn render(&self, style: Style) -> String {
        let title = self.title.replace(char::is_control, " ");
        let title = match style {
            Style::Text => format!("{title}\n\n"),
            Style::Markdown => format!("### {}\n\n", markdown_text(&title)),
            Style::Latex => format!("% {title}\n"),
            Style::Csv => String::new(),
        };
        title + &self.table.render_upright(style)
    }

    /// An object for each row. What cannot be computed is null.
    pub fn json(&self) -> impl Iterator<Item = Value> {
        self.table.rows.iter().map(|row| {
            let mut line = json!({"table": self.name, "title": self.title});
            for (heading, label) in self.table.headings.iter().zip(&row.labels) {
                line[heading] = label.as_str().into();
            }
            type Part = fn(&Figure) -> Option<Value>;
            let parts: [(&str, Part); 3] = [
                ("values", |figure| Some(figure.value.into())),
                ("intervals", |figure| Some(json!(figure.interval?))),
                ("p_values", |figure| Some(figure.p_value?.into())),
            ];
            for (name, part) in parts {
                let figures = self.table.columns.iter().zip(&row.figures);
                let values: Map<_, _> = figures
                    .filter_map(|(column, figure)| Some((column.name.clone(), part(figure)?)))
                    .collect();
                if !values.is_empty() {
                    line[name] = values.into();
                }
            }
            line
        })
    }
}
