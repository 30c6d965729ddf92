//! The JSON lines of the scoring commands, back as a table.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::manifest::{SiteError, parse_lines};
use crate::metrics::{Column, Figure, Row, Table};

#[derive(Deserialize)]
struct Line {
    system: String,
    scores: Map<String, Value>,
    #[serde(default)]
    intervals: BTreeMap<String, [f64; 2]>,
    #[serde(default)]
    deviations: BTreeMap<String, f64>,
    #[serde(default)]
    p_values: BTreeMap<String, f64>,
    #[serde(default)]
    signatures: BTreeMap<String, String>,
    #[serde(default)]
    notes: Vec<String>,
    records: Option<usize>,
    resamples: Option<usize>,
    baseline: Option<String>,
}

/// The table of what `utter eval`, `compare` or `diversity` printed with `--json`.
pub fn scores_table(text: &str) -> Result<Table, SiteError> {
    let lines: Vec<Line> = parse_lines(text)?;
    let first = (lines.first()).ok_or_else(|| SiteError::unreadable("there are no scores"))?;
    let names = || first.scores.keys();
    let row = |line: &Line| {
        let figure = |name: &String| {
            let value = line.scores.get(name).and_then(Value::as_f64);
            let missing = || SiteError::unreadable(format!("{} has no {name}", line.system));
            Ok(Figure {
                value: value.ok_or_else(missing)?,
                interval: line.intervals.get(name).copied(),
                deviation: line.deviations.get(name).copied(),
                p_value: line.p_values.get(name).copied(),
            })
        };
        Ok(Row {
            labels: vec![line.system.clone()],
            figures: names().map(figure).collect::<Result<_, _>>()?,
        })
    };
    Ok(Table {
        headings: vec!["system".into()],
        columns: names().map(|name| Column::new(name, 2)).collect(),
        rows: lines.iter().map(row).collect::<Result<_, _>>()?,
        notes: notes(first, &lines),
    })
}

fn notes(first: &Line, lines: &[Line]) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some((records, resamples @ 1..)) = first.records.zip(first.resamples) {
        notes.push(format!(
            "± is half of the 95% bootstrap interval ({records} records, {resamples} resamples)."
        ));
    }
    if lines.iter().any(|line| !line.deviations.is_empty()) {
        notes.push("± is the sample standard deviation over runs.".into());
    }
    if let Some(baseline) = lines.iter().find_map(|line| line.baseline.as_ref()) {
        notes.push(format!(
            "* differs significantly from {baseline} (paired randomisation test)."
        ));
    }
    notes.extend(first.notes.iter().cloned());
    let signatures = first.signatures.iter();
    notes.extend(signatures.map(|(name, signature)| format!("{name}: {signature}")));
    notes
}
