//! `utter generate`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::builder::RangedU64ValueParser;
use serde::Serialize;
use utter_shared::check::FactError;
use utter_shared::neural::{Device, MAX_BEAM, Precision};
use utter_shared::plan::Plan;
use utter_shared::record::{Format, Record};
use utter_shared::system::{
    AttentionMap, Mode, Options, Output, Route, Source, Span, System, shipped_pack,
};

use crate::device::DeviceChoice;
use crate::input::{self, DataArgs};
use crate::output;
use crate::systems::{self, Found};

const EXAMPLES: &str = "\
Examples:
  utter generate products.csv --out described.xlsx
  utter generate --mr 'name[The Owl], eatType[pub], area[riverside]' --system e2e-word --n-best 3
  utter generate testset.csv --system e2e-template-1 --system run --raw --json";

/// Records that are described at a time.
const BATCH: usize = 4096;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    data: DataArgs,
    /// A shipped name, a training run's folder, a model file or a template pack; several print side by side [default: the best that fits]
    #[arg(long, value_name = "SYSTEM")]
    system: Vec<String>,
    /// Run each system exactly as its paper has it, even where it drops or invents facts
    #[arg(long)]
    raw: bool,
    /// As --raw, with a model's hypotheses ranked by the facts that they omit and add
    #[arg(long)]
    rerank: bool,
    /// The beam width [default: the model's own]
    #[arg(long, value_name = "N", value_parser = width())]
    beam: Option<usize>,
    /// Give up to N texts for each record, best first
    #[arg(long, value_name = "N", value_parser = width())]
    n_best: Option<usize>,
    /// Give each of the n best its attention weights
    #[arg(long, requires = "json")]
    attention: bool,
    /// Draw each of a model's texts from among its good ones, in place of the best
    #[arg(long)]
    sample: bool,
    /// Chooses among the wordings of a pack, and the draws of --sample
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Where models run
    #[arg(long, value_enum, default_value_t)]
    device: DeviceChoice,
    /// On the CPU, run models in f32 as a GPU does, and not in 16 bits
    #[arg(long)]
    f32: bool,
    /// Print JSON lines, with the spans of facts and any errors
    #[arg(long)]
    json: bool,
    /// Write to a file; .csv, .tsv and .xlsx give your table with a text column added
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write the table as `mr,ref` training data
    #[arg(long, requires = "out")]
    pairs: bool,
}

fn width() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=MAX_BEAM as u64)
}

/// One system at work, with counts of what the user should hear about.
struct Writer {
    name: String,
    system: System,
    records: usize,
    by_sentence: usize,
    fallbacks: usize,
    empty: usize,
    cut: usize,
}

impl Args {
    pub fn run(self) -> Result<()> {
        match &self.out {
            Some(path) if input::is_table(path) => {
                ensure!(
                    !self.json,
                    "--json cannot go into a table; name a .jsonl file"
                );
                self.write_table(path)
            }
            Some(_) if self.pairs => bail!("--pairs needs --out to end in .csv, .tsv or .xlsx"),
            Some(path) => {
                let input = self.data.data.as_ref().and_then(|p| p.canonicalize().ok());
                let is_input = input.is_some() && input == path.canonicalize().ok();
                let shown = path.display();
                ensure!(
                    !is_input,
                    "--out would replace the data in {shown}; name another file"
                );
                output::write_atomically(path, |out| self.print(out))
            }
            None => self.print(&mut output::stdout()),
        }
    }

    fn options(&self) -> Options {
        Options {
            mode: match (self.raw, self.rerank) {
                (_, true) => Mode::Reranked,
                (true, _) => Mode::Raw,
                _ => Mode::Guarded,
            },
            seed: self.seed,
            sample: self.sample,
            beam: self.beam,
            n_best: self.n_best.unwrap_or(self.attention.into()),
            attention: self.attention,
        }
    }

    /// Starts the systems, for data that begins with these records.
    fn writers(&self, records: &[Record], format: Format) -> Result<Vec<Writer>> {
        let mut names = self.system.clone();
        if names.is_empty() {
            names.push(systems::best_for(records, format)?.to_owned());
            eprintln!("system: {}", names[0]);
        }
        let found: Vec<_> = (names.iter().map(|name| Found::find(name))).collect::<Result<_>>()?;
        let work = found.iter().filter_map(|f| f.multiplications(self.beam));
        let device = match work.reduce(|a, b| a + b) {
            Some(work) => self.device.open(work * records.len() as f64)?,
            None => Device::Cpu,
        };
        let start = |(name, mut found): (String, Found)| {
            if let (Found::Model(model, _), true) = (&mut found, self.f32) {
                model.recipe.precision = Precision::F32;
            }
            let system = found.start(&device)?;
            if let (System::Pack(pack), None) = (&system, shipped_pack(&name)) {
                for slot in pack.misspelt_slots(records) {
                    eprintln!("warning: {slot}");
                }
            }
            Ok(Writer {
                name,
                system,
                records: 0,
                by_sentence: 0,
                fallbacks: 0,
                empty: 0,
                cut: 0,
            })
        };
        names.into_iter().zip(found).map(start).collect()
    }

    fn print(&self, out: &mut impl Write) -> Result<()> {
        let batches = self.data.batches()?;
        let (format, mut writers) = (batches.format(), Vec::new());
        batches.for_each(|records| {
            if writers.is_empty() {
                writers = self.writers(&records, format)?;
            }
            self.print_batch(out, &mut writers, &records)
        })?;
        out.flush()?;
        writers.iter().for_each(Writer::report);
        Ok(())
    }

    /// The user's table, with a column for each system and each of its n best.
    fn write_table(&self, path: &Path) -> Result<()> {
        let mut data = self.data.load()?;
        if self.pairs {
            data.forget_table();
        }
        let mut writers = self.writers(&data.records, data.format)?;
        let (is_alone, mut columns) = (writers.len() == 1, Vec::new());
        for writer in &mut writers {
            let (first, name) = (columns.len(), if is_alone { "text" } else { &writer.name });
            columns.push((name.to_owned(), Vec::new()));
            let ranks = 2..=self.n_best.unwrap_or(1);
            columns.extend(ranks.map(|rank| (format!("{name} {rank}"), Vec::new())));
            for records in data.records.chunks(BATCH) {
                for output in writer.describe(records, &self.options())? {
                    let cells = columns[first..].iter_mut().zip(texts(&output, self.n_best));
                    cells.for_each(|((_, column), text)| column.push(text.to_owned()));
                }
            }
        }
        input::write_table(path, &data, &columns)?;
        writers.iter().for_each(Writer::report);
        Ok(())
    }

    fn print_batch(
        &self,
        out: &mut impl Write,
        writers: &mut [Writer],
        records: &[Record],
    ) -> Result<()> {
        let describe = |writer: &mut Writer| writer.describe(records, &self.options());
        let columns: Vec<_> = writers.iter_mut().map(describe).collect::<Result<_>>()?;
        for (index, record) in records.iter().enumerate() {
            let outputs = columns.iter().map(|column| &column[index]);
            if self.json {
                for (writer, output) in writers.iter().zip(outputs) {
                    output::json_line(out, &Line::new(&writer.name, record, output))?;
                }
                continue;
            }
            let texts = outputs.flat_map(|output| texts(output, self.n_best));
            for (column, text) in texts.enumerate() {
                // Record n is line n, whatever its values hold.
                let text = text.replace(['\n', '\r', '\t'], " ");
                write!(out, "{}{text}", if column == 0 { "" } else { "\t" })?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

/// An output's columns: its text, and then the rest of its n best, or blanks for them.
fn texts(output: &Output, n_best: Option<usize>) -> impl Iterator<Item = &str> {
    let others = (1..n_best.unwrap_or(1)).map(|rank| output.n_best.get(rank));
    let others = others.map(|candidate| candidate.map_or("", |c| &c.text));
    [output.description.text.as_str()].into_iter().chain(others)
}

impl Writer {
    fn describe(&mut self, records: &[Record], options: &Options) -> Result<Vec<Output>> {
        let outputs = pollster::block_on(self.system.describe(records, options))?;
        for output in &outputs {
            self.records += 1;
            self.fallbacks += usize::from(output.route == Route::Fallback);
            self.by_sentence += usize::from(output.route == Route::BySentence);
            self.empty += usize::from(output.description.text.is_empty());
            self.cut += usize::from(output.is_cut);
        }
        Ok(outputs)
    }

    fn report(&self) {
        for (count, what) in [
            (
                self.by_sentence,
                "were written a sentence or a few at a time",
            ),
            (
                self.fallbacks,
                "fell back to a template or rules, for want of a neural text that passed the fact check",
            ),
            (self.empty, "got no text; without --raw, all get one"),
            (
                self.cut,
                "got a text that the model never ended, cut at its length limit",
            ),
        ] {
            if count > 0 {
                eprintln!("{}: {count} of {} records {what}", self.name, self.records);
            }
        }
    }
}

#[derive(Serialize)]
struct Line<'a> {
    system: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    row: Option<usize>,
    text: &'a str,
    source: Source,
    route: Route,
    #[serde(skip_serializing_if = "Option::is_none")]
    plan: Option<&'a Plan>,
    errors: &'a [FactError],
    spans: &'a [Span],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    left_out: &'a [usize],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    n_best: Vec<Ranked<'a>>,
}

#[derive(Serialize)]
struct Ranked<'a> {
    text: &'a str,
    score: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    attention: Option<&'a AttentionMap>,
}

impl<'a> Line<'a> {
    fn new(system: &'a str, record: &Record, output: &'a Output) -> Self {
        let n_best = output.n_best.iter().map(|candidate| Ranked {
            text: &candidate.text,
            score: candidate.score,
            attention: candidate.attention.as_ref(),
        });
        Self {
            system,
            row: record.row,
            text: &output.description.text,
            source: output.description.source,
            route: output.route,
            plan: output.plan.as_ref(),
            errors: &output.errors,
            spans: &output.description.spans,
            left_out: &output.description.left_out,
            n_best: n_best.collect(),
        }
    }
}
