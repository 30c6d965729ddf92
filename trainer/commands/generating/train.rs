//! `utter train`: from its arguments to a run that is ready to go.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use utter_shared::neural::{
    Checkpoint, Corpus, CorpusError, RECIPES, Recipe, fingerprint, hold_out,
};
use utter_shared::record::Record;
use utter_shared::system::tutored;

use crate::device::DeviceChoice;
use crate::input::{self, ReadArgs};
use crate::training::{self, Folder, Limits, review};

const EXAMPLES: &str = "\
Examples:
  utter train products.csv --out run
  utter train trainset.csv --dev devset.csv --recipe e2e-word --out run
  utter train trainset.csv --recipe e2e-char --set hidden=256 --set embedding=64 --out small
  utter train trainset.csv --out run --resume";

const DEFAULT_RECIPE: &str = "plan";
const DEFAULT_SEED: u64 = 1;

/// How many texts a recipe's tutor writes.
const TUTORED: usize = 20_000;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Records with reference texts
    #[arg(value_name = "DATA")]
    data: PathBuf,
    /// The run's folder, which must not hold another run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Records to measure perplexity on [default: a tenth of DATA, held out]
    #[arg(long, value_name = "DATA")]
    dev: Option<PathBuf>,
    /// A shipped recipe or a recipe file [default: plan]
    #[arg(long)]
    recipe: Option<String>,
    /// Change one of the recipe's settings
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Stop once the run has taken this many steps in all
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_steps: Option<u64>,
    /// Decides the starting weights, the batches and the dropout [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Continue the run in DIR, with its own settings
    #[arg(long)]
    resume: bool,
    /// The longest time between checkpoints
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    checkpoint_every: u64,
    /// Where to train
    #[arg(long, value_enum, default_value_t)]
    device: DeviceChoice,
    #[command(flatten)]
    read: ReadArgs,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let (folder, saved) = if self.resume {
            let (folder, saved) = Folder::reopen(&self.out)?;
            (Some(folder), Some(saved))
        } else {
            Folder::ensure_unused(&self.out)?;
            (None, None)
        };
        let named = self.recipe.as_deref().map(read_recipe).transpose()?;
        let mut data = self.read.load(&self.data)?;
        let recipe = match (named, &saved) {
            (Some(recipe), _) => recipe,
            (None, Some(saved)) => saved.model.recipe.clone(),
            (None, None) => {
                eprintln!("recipe: {DEFAULT_RECIPE}");
                read_recipe(DEFAULT_RECIPE)?
            }
        };
        let recipe = fit(recipe, &self.set, &data.records)?;
        let seed = (self.seed.or(saved.as_ref().map(|s| s.model.seed))).unwrap_or(DEFAULT_SEED);
        if let Some(saved) = &saved {
            ensure_same_settings(saved, &recipe, seed)?;
        }

        let dev_path = match (&self.dev, &saved) {
            // Made absolute, so that the run can be resumed from anywhere.
            (Some(path), _) => Some(path.canonicalize().unwrap_or(path.clone())),
            (None, saved) => saved.as_ref().and_then(|s| s.dev.clone()).map(Into::into),
        };
        let (dev_name, dev) = match &dev_path {
            Some(path) => self.read.load(path).map(|dev| (dev.name, dev.records))?,
            None => (data.name.clone(), hold_out(&mut data.records, seed)),
        };
        let fingerprints = [fingerprint(&data.records), fingerprint(&dev)];
        let mut dev_texts = dev.clone();
        if !recipe.tutor.is_empty() {
            for (records, count) in [(&mut data.records, TUTORED), (&mut dev_texts, TUTORED / 10)] {
                let name = &recipe.tutor;
                let more = tutored(records, name, count, seed);
                records.extend(more.with_context(|| {
                    format!("the tutor `{name}` is neither rules nor a shipped pack")
                })?);
            }
        }
        let (mut checkpoint, train) = match saved {
            Some(mut saved) => {
                ensure_same_data(&saved, fingerprints)?;
                saved.model.recipe = recipe;
                let train = Corpus::new(&saved.model, &data.records).context(data.name)?;
                (saved, train)
            }
            None => {
                let learned = Corpus::learn(recipe, seed, &data.records);
                let (model, train) = learned.context(data.name)?;
                (Checkpoint::start(model, fingerprints), train)
            }
        };
        drop(data.records);
        if dev_path.is_none() {
            ensure!(
                !dev.is_empty(),
                "{dev_name}: one record is too few to hold any out; give --dev"
            );
            eprintln!("dev set: {} records held out of {dev_name}", dev.len());
        }
        let planning = checkpoint.model.planning.clone();
        if let Some((planning, cleaning)) = planning.as_ref().zip(train.cleaning) {
            review::tell_preparation(planning, cleaning);
        }
        let dev_corpus = match Corpus::new(&checkpoint.model, &dev_texts) {
            Err(CorpusError::Unaligned(_)) => {
                eprintln!(
                    "too few dev texts say just their facts, so perplexity is measured on the training texts"
                );
                None
            }
            corpus => Some(corpus.context(dev_name)?),
        };
        checkpoint.dev = dev_path.map(|path| path.display().to_string());

        let limits = Limits {
            max_steps: self.max_steps,
            checkpoint_every: Duration::from_secs(self.checkpoint_every),
        };
        let open_folder =
            |start: &Checkpoint| folder.map_or_else(|| Folder::create(&self.out, start), Ok);
        let corpora = [&train, dev_corpus.as_ref().unwrap_or(&train)];
        let status = training::train(checkpoint, corpora, limits, self.device, open_folder)?;
        if let Some(planning) = planning.filter(|_| status == ExitCode::SUCCESS) {
            review::save_wordings(&planning, &self.out)?;
            review::score(&self.out, &dev)?;
        }
        Ok(status)
    }
}

/// The recipe at the size that suits the data, with the user's changes on top.
fn fit(recipe: Recipe, changes: &[String], records: &[Record]) -> Result<Recipe> {
    let changed = recipe.with(changes)?;
    let texts: usize = records.iter().map(|record| record.references.len()).sum();
    let tutored = if changed.tutor.is_empty() { 0 } else { TUTORED };
    let facts = records.iter().flat_map(|record| &record.facts);
    let properties: HashSet<_> = facts.map(|fact| &fact.property).collect();
    let fitted = changed
        .fitted(texts + tutored, properties.len())
        .with(changes)?;
    Ok(Recipe {
        fit_to_data: false,
        ..fitted
    })
}

pub fn read_recipe(name: &str) -> Result<Recipe> {
    if let Some((_, source)) = RECIPES.iter().find(|&&(known, _)| known == name) {
        return Ok(Recipe::parse(source)?);
    }
    if !Path::new(name).exists() {
        let names: Vec<_> = RECIPES.iter().map(|&(name, _)| name).collect();
        bail!(
            "`{name}` is no file or shipped recipe; those are {}",
            names.join(", ")
        );
    }
    Recipe::parse(&input::read_text(Path::new(name))?).context(name.to_owned())
}

/// Of a run's settings, only when it ends can change on the way.
fn ensure_same_settings(saved: &Checkpoint, recipe: &Recipe, seed: u64) -> Result<()> {
    let mut differences = saved.model.recipe.differences(recipe);
    if seed != saved.model.seed {
        differences.push([
            "seed".into(),
            saved.model.seed.to_string(),
            seed.to_string(),
        ]);
    }
    for [key, before, now] in differences {
        ensure!(
            key == "epochs" || key == "patience",
            "cannot resume with {key} = {now}: the run has {key} = {before}; leave the option out, or start a run in another folder"
        );
        eprintln!("{key}: changed from {before} to {now}");
    }
    Ok(())
}

fn ensure_same_data(saved: &Checkpoint, fingerprints: [u32; 2]) -> Result<()> {
    for (index, part) in ["training", "dev"].into_iter().enumerate() {
        ensure!(
            saved.fingerprints[index] == fingerprints[index],
            "cannot resume: this is not the run's {part} data; give the same data and options, or start a run in another folder"
        );
    }
    Ok(())
}
