//! Printing a result as a table or as JSON lines.

use std::io::Write;

use anyhow::Result;
use serde_json::Value;
use utter_shared::metrics::{Style, Table};

use crate::output;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
    Csv,
    Json,
}

#[derive(clap::Args)]
pub struct PrintArgs {
    /// How to print the table
    #[arg(long, value_name = "STYLE", default_value = "text", ignore_case = true)]
    table: Format,
    /// Print one line of JSON for each system, as `--table json` does
    #[arg(long, conflicts_with = "table")]
    json: bool,
}

impl PrintArgs {
    /// The table's style, or none for JSON.
    pub fn style(&self) -> Option<Style> {
        match self.table {
            _ if self.json => None,
            Format::Json => None,
            Format::Text => Some(Style::Text),
            Format::Markdown => Some(Style::Markdown),
            Format::Latex => Some(Style::Latex),
            Format::Csv => Some(Style::Csv),
        }
    }

    pub fn is_for_programs(&self) -> bool {
        matches!(self.style(), None | Some(Style::Csv))
    }

    pub fn print(
        &self,
        table: impl FnOnce() -> Table,
        json: impl FnOnce() -> Vec<Value>,
    ) -> Result<()> {
        let mut out = output::stdout();
        if let Some(style) = self.style() {
            let table = table();
            out.write_all(table.render(style).as_bytes())?;
            if style == Style::Csv {
                table
                    .notes
                    .iter()
                    .for_each(|note| eprintln!("note: {note}"));
            }
        } else {
            json()
                .iter()
                .try_for_each(|line| output::json_line(&mut out, line))?;
        }
        Ok(out.flush()?)
    }
}
