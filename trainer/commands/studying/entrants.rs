//! The texts of a study's systems: written now, or read from output files.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use utter_shared::neural::Device;
use utter_shared::record::{self, Dataset, Record};
use utter_shared::study::{Draw, Entrant, read_n_best};
use utter_shared::system::{Mode, Options, Output, Source, System};

use crate::commands::scoring::short_name;
use crate::device::DeviceChoice;
use crate::input;
use crate::systems::{self, Found};

#[derive(clap::Args)]
pub struct EntrantArgs {
    /// A file with a system's text for each record, or `NAME=FILE`
    #[arg(value_name = "OUTPUT")]
    outputs: Vec<String>,
    /// A shipped name, a run's folder, a model file or a pack, as `S`, `NAME=S`, `S+raw` or `S+rerank` [default: the best that fits]
    #[arg(long, value_name = "SYSTEM")]
    system: Vec<String>,
    /// Run each system exactly as its paper has it, even where it drops or invents facts
    #[arg(long)]
    raw: bool,
    /// As --raw, with a model's hypotheses ranked by the facts that they omit and add
    #[arg(long)]
    rerank: bool,
    /// Where models run
    #[arg(long, value_enum, default_value_t)]
    device: DeviceChoice,
}

fn split_name(argument: &str) -> (Option<&str>, &str) {
    let named = input::split_name(Path::new(argument)).filter(|(name, _)| !name.is_empty());
    named.map_or((None, argument), |(name, rest)| (Some(name), rest))
}

impl EntrantArgs {
    /// With an `n_best` of 0, each has one text for a record.
    pub fn gather(
        &self,
        data: &Dataset,
        draw: &Draw,
        seed: u64,
        n_best: usize,
    ) -> Result<Vec<Entrant>> {
        let read = self.read(data, draw, n_best)?;
        let mut names = self.system.clone();
        if names.is_empty() && read.is_empty() {
            names.push(systems::best_for(&data.records, data.format)?.to_owned());
            eprintln!("system: {}", names[0]);
        }
        let records: Vec<_> = draw.records().cloned().collect();
        let mut entrants = self.write(&names, &records, seed, n_best)?;
        entrants.extend(read);
        Ok(entrants)
    }

    fn read(&self, data: &Dataset, draw: &Draw, n_best: usize) -> Result<Vec<Entrant>> {
        let paths: Vec<PathBuf> = self
            .outputs
            .iter()
            .map(|o| split_name(o).1.into())
            .collect();
        let read = |(argument, path): (&String, &PathBuf)| {
            let (file, bytes) = (input::name_of(path), input::read_bytes(path)?);
            let lists = if n_best > 1 {
                read_n_best(&file, &bytes, data)?
            } else {
                let texts = record::read_outputs(&file, &bytes, data)?;
                texts.into_iter().map(|text| vec![text]).collect()
            };
            let short = || short_name(path, paths.iter().map(PathBuf::as_path));
            Ok(Entrant {
                name: split_name(argument).0.map_or_else(short, str::to_owned),
                texts: draw.indices().iter().map(|&at| lists[at].clone()).collect(),
            })
        };
        self.outputs.iter().zip(&paths).map(read).collect()
    }

    /// A system without its `+raw` or `+rerank`, and how it runs.
    fn mode_of<'a>(&self, system: &'a str) -> (&'a str, Mode) {
        match system.rsplit_once('+') {
            Some((system, "raw")) => (system, Mode::Raw),
            Some((system, "rerank")) => (system, Mode::Reranked),
            _ if self.rerank => (system, Mode::Reranked),
            _ if self.raw => (system, Mode::Raw),
            _ => (system, Mode::Guarded),
        }
    }

    fn write(
        &self,
        arguments: &[String],
        records: &[Record],
        seed: u64,
        n_best: usize,
    ) -> Result<Vec<Entrant>> {
        let find = |argument: &String| Found::find(self.mode_of(split_name(argument).1).0);
        let found: Vec<_> = arguments.iter().map(find).collect::<Result<_>>()?;
        let work = found.iter().filter_map(|found| found.multiplications(None));
        let device = match work.reduce(|a, b| a + b) {
            Some(work) => self.device.open(work * records.len() as f64)?,
            None => Device::Cpu,
        };
        let write = |(argument, found): (&String, Found)| {
            let (name, system) = split_name(argument);
            let options = Options {
                mode: self.mode_of(system).1,
                seed,
                n_best,
                ..Options::default()
            };
            let (name, mut system) = (name.unwrap_or(system), found.start(&device)?);
            let outputs = pollster::block_on(system.describe(records, &options))?;
            if matches!(system, System::Neural(_)) {
                report_fallbacks(name, &outputs)?;
            }
            Ok(Entrant {
                name: name.to_owned(),
                texts: outputs.into_iter().map(texts).collect(),
            })
        };
        arguments.iter().zip(found).map(write).collect()
    }
}

fn texts(output: Output) -> Vec<String> {
    let others = output.n_best.into_iter().skip(1).map(|other| other.text);
    [output.description.text]
        .into_iter()
        .chain(others)
        .collect()
}

fn report_fallbacks(name: &str, outputs: &[Output]) -> Result<()> {
    let is_fallback = |output: &&Output| output.description.source != Source::Neural;
    let (fallbacks, all) = (outputs.iter().filter(is_fallback).count(), outputs.len());
    ensure!(
        2 * fallbacks <= all,
        "{name} fell back to a template or rules for {fallbacks} of {all} records, so people would not be judging the model; \
         give --raw, or data that it was trained for"
    );
    if fallbacks > 0 {
        eprintln!(
            "{name}: {fallbacks} of {all} records fell back to a template or rules; with --raw, none does"
        );
    }
    Ok(())
}
