//! `utter check`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use serde::Serialize;
use utter_shared::check::{ErrorKind, FactError, Report, SlotErrors};
use utter_shared::record::{Record, plain_value};

use super::wordings::WordingsArgs;
use crate::input::{DataArgs, read_outputs};
use crate::output;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  utter check products.csv texts.txt\n  utter check --mr 'name[Aromi], area[riverside]' --text 'Aromi is in the city centre.'",
    override_usage = "utter check [OPTIONS] <DATA> <OUTPUT>\n       utter check [OPTIONS] --mr <TEXT> <OUTPUT|--text <TEXT>>"
)]
#[command(mut_arg("mr", |arg| arg.conflicts_with(clap::builder::Resettable::Reset)))]
pub struct CheckArgs {
    #[command(flatten)]
    data: DataArgs,
    /// The texts, one for each record, or - for standard input
    output: Option<PathBuf>,
    /// One text, instead of OUTPUT
    #[arg(long, conflicts_with = "output")]
    text: Option<String>,
    #[command(flatten)]
    wordings: WordingsArgs,
    /// Also list each fact that is said, with its words
    #[arg(long)]
    said: bool,
    /// Print a line of JSON for each record
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    row: Option<usize>,
    errors: &'a [FactError],
    unchecked: Vec<&'a str>,
    said: Vec<Said<'a>>,
}

#[derive(Serialize)]
struct Said<'a> {
    property: &'a str,
    fact: usize,
    range: &'a std::ops::Range<usize>,
    words: &'a str,
}

impl CheckArgs {
    pub fn run(mut self) -> Result<ExitCode> {
        // With --mr, the one path given is the output.
        if self.data.mr.is_some() && self.output.is_none() && self.text.is_none() {
            self.output = self.data.data.take();
        }
        if self.data.mr.is_some() && self.data.data.is_some() {
            bail!("give either DATA or --mr, not both");
        }
        if self.output.as_deref() == Some("-".as_ref()) && self.data.data == self.output {
            bail!("DATA and OUTPUT cannot both be standard input; put one in a file");
        }
        let checker = self.wordings.checker()?;
        let data = self.data.load()?;
        let texts = match (&self.output, &self.text) {
            (Some(path), _) => read_outputs(path, &data)?,
            (None, Some(text)) if data.records.len() == 1 => vec![text.clone()],
            (None, Some(_)) => bail!(
                "--text is one text, but there are {} records; give a file with a text for each",
                data.records.len()
            ),
            (None, None) => bail!(
                "there are no texts to check; give OUTPUT, a file with a text for each record, or --text"
            ),
        };
        let reports = checker.check_all(&texts, &data.records);
        // The exit status must tell of errors even if the reader of the list has gone.
        match self.print(&data.records, &texts, &reports) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => return Err(error.into()),
            Err(_) => {}
            Ok(()) => eprintln!("{}", summary(&data.records, &reports)),
        }
        Ok(ExitCode::from(u8::from(
            reports.iter().any(|report| !report.errors.is_empty()),
        )))
    }

    fn print(&self, records: &[Record], texts: &[String], reports: &[Report]) -> io::Result<()> {
        let mut out = output::stdout();
        for (index, ((record, text), report)) in records.iter().zip(texts).zip(reports).enumerate()
        {
            let line = Line::new(record, text, report);
            if self.json {
                output::json_line(&mut out, &line)?;
                continue;
            }
            if !self.said && report.errors.is_empty() && report.unchecked.is_empty() {
                continue;
            }
            writeln!(out, "{}: {text}", index + 1)?;
            for said in line.said.iter().filter(|_| self.said) {
                writeln!(out, "  said       {} in \"{}\"", said.property, said.words)?;
            }
            for error in &report.errors {
                writeln!(out, "  {:<10} {}", error.kind, error.message)?;
            }
            for fact in report.unchecked.iter().map(|&fact| &record.facts[fact]) {
                writeln!(
                    out,
                    "  unchecked  {}[{}]",
                    fact.property,
                    plain_value(&fact.value, record.shape)
                )?;
            }
        }
        out.flush()
    }
}

impl<'a> Line<'a> {
    fn new(record: &'a Record, text: &'a str, report: &'a Report) -> Self {
        let property = |fact: usize| record.facts[fact].property.as_str();
        let said = report.spans.iter().map(|span| Said {
            property: property(span.fact),
            fact: span.fact,
            range: &span.range,
            words: &text[span.range.clone()],
        });
        Self {
            row: record.row,
            errors: &report.errors,
            unchecked: report.unchecked.iter().copied().map(property).collect(),
            said: said.collect(),
        }
    }
}

fn summary(records: &[Record], reports: &[Report]) -> String {
    let each = records
        .iter()
        .zip(reports)
        .map(|(record, report)| SlotErrors::of(record, report));
    let total: SlotErrors = each.sum();
    let count = |kind| {
        reports
            .iter()
            .map(|report| report.count(kind))
            .sum::<usize>()
    };
    format!(
        "texts with errors: {} of {}; facts: {} ({}, {} unchecked); slot error rate: {:.2}%",
        reports
            .iter()
            .filter(|report| !report.errors.is_empty())
            .count(),
        reports.len(),
        total.facts,
        ErrorKind::ALL
            .map(|kind| format!("{} {kind}", count(kind)))
            .join(", "),
        total.unchecked,
        total.rate(),
    )
}
