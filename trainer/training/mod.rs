//! The training loop: its clock, its terminal and its files.

mod curve;
mod folder;
pub mod review;

use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};
use utter_shared::neural::{Checkpoint, Corpus, Snapshot, Training};

pub use folder::{Folder, LOG_FILE, MODEL_FILE};

use crate::device::DeviceChoice;
use folder::Entry;

/// Steps between lines of the log. Only then does the loop wait for a GPU.
const LOG_EVERY: u64 = 10;

/// The time between progress lines where standard error is no terminal.
const PRINT_EVERY: Duration = Duration::from_secs(30);

/// Below this batch size × width², a core finishes a time step in the time that a GPU takes to be
/// given it.
const WIDE_STEP: usize = 1 << 20;

/// The shell's status for a command that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

static STOP: AtomicBool = AtomicBool::new(false);

pub struct Limits {
    pub max_steps: Option<u64>,
    pub checkpoint_every: Duration,
}

/// Takes a run from a checkpoint to its end. The folder is opened once nothing else can refuse.
pub fn train(
    mut checkpoint: Checkpoint,
    [train, dev]: [&Corpus; 2],
    limits: Limits,
    device: DeviceChoice,
    open_folder: impl FnOnce(&Checkpoint) -> Result<Folder>,
) -> Result<ExitCode> {
    let (model, first_step) = (checkpoint.model.clone(), checkpoint.progress.step);
    let per_epoch = train.steps_per_epoch(model.recipe.batch_size);
    let all_steps = per_epoch * model.recipe.epochs as u64;
    let last_step = all_steps.min(limits.max_steps.unwrap_or(u64::MAX));
    let has_stalled = checkpoint.progress.has_stalled(model.recipe.patience);
    if first_step >= last_step || has_stalled {
        let mend = if has_stalled {
            "an early stop; to go on, give --set patience=0".into()
        } else if first_step >= all_steps {
            format!(
                "its last epoch; to go on, give more with --set epochs={}",
                checkpoint.progress.perplexities.len() + 1
            )
        } else {
            "--max-steps; to go on, raise that or leave it out".into()
        };
        eprintln!("nothing to do: the run is at step {first_step}, and has reached {mend}");
        return Ok(ExitCode::SUCCESS);
    }

    let weights = model.layout().weight_count();
    let epochs_left = (last_step - first_step) as f64 / per_epoch as f64;
    let work = 2.0 * weights as f64 * train.target_count() as f64 * epochs_left;
    let is_wide = model.recipe.batch_size * model.recipe.hidden.pow(2) >= WIDE_STEP;
    let device = device.open(if is_wide { work } else { 0.0 })?;
    let start = match first_step {
        0 => Snapshot::initial(&model),
        _ => std::mem::take(&mut checkpoint.snapshot),
    };
    let learner = device.learner(&model, start, checkpoint.arithmetic)?;
    let mut folder = open_folder(&checkpoint)?;
    folder.rewind(&checkpoint)?;
    eprintln!(
        "training {} weights on {} texts, from step {first_step} to {last_step}",
        HumanCount(weights as u64),
        HumanCount(train.pair_count() as u64),
    );
    ctrlc::set_handler(|| {
        // A second Ctrl-C does not wait for the checkpoint. The one before is still whole.
        if STOP.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED.into());
        }
    })?;
    let mut run = Run {
        training: Training::new(&model, train, learner, checkpoint.progress.clone()),
        checkpoint,
        dev,
        folder,
        bar: progress_bar(first_step, last_step)?,
        logged: Instant::now(),
        saved: Instant::now(),
        printed: Instant::now(),
    };
    // Inside the thread pool, a step's parallel parts start without waking it.
    let status = rayon::scope(|_| run.go(last_step, limits.checkpoint_every));
    run.bar.finish_and_clear();
    status
}

fn progress_bar(first_step: u64, last_step: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")?;
    let bar = ProgressBar::new(last_step)
        .with_style(style)
        .with_position(first_step);
    // Only a tick shows the estimator the position. It would count the earlier steps as new.
    bar.tick();
    bar.reset_eta();
    Ok(bar)
}

struct Run<'a> {
    training: Training<'a>,
    /// Without its snapshot, which is on the device.
    checkpoint: Checkpoint,
    dev: &'a Corpus,
    folder: Folder,
    bar: ProgressBar,
    logged: Instant,
    saved: Instant,
    printed: Instant,
}

impl Run<'_> {
    fn go(&mut self, last_step: u64, checkpoint_every: Duration) -> Result<ExitCode> {
        loop {
            self.training.step()?;
            let step = self.training.progress().step;
            self.bar.set_position(step);
            let (is_last, is_stopped) = (step == last_step, STOP.load(Ordering::Relaxed));
            let measures = is_last || self.training.is_epoch_over();
            let saves = measures || is_stopped || self.saved.elapsed() >= checkpoint_every;
            if saves || step.is_multiple_of(LOG_EVERY) {
                let perplexity = self.log(measures)?;
                if saves {
                    self.save(perplexity)?;
                }
                self.logged = Instant::now();
            }
            let patience = self.checkpoint.model.recipe.patience;
            let has_stalled = self.training.progress().has_stalled(patience);
            if has_stalled {
                self.say(&format!(
                    "stopped early, after {patience} epochs without a new best"
                ));
            }
            if is_last || has_stalled {
                let model = self.folder.path().join(MODEL_FILE);
                self.say(&format!("wrote {}", model.display()));
                return Ok(ExitCode::SUCCESS);
            }
            if is_stopped {
                self.say(&format!("stopped at step {step}; continue with --resume"));
                return Ok(INTERRUPTED.into());
            }
        }
    }

    fn say(&self, line: &str) {
        self.bar.suspend(|| eprintln!("{line}"));
    }

    fn ensure_finite(&self, is_finite: bool) -> Result<()> {
        let kept = match self.checkpoint.progress.best() {
            Some((epoch, _)) => format!("{MODEL_FILE} is still the model of epoch {epoch}"),
            None => "no epoch had finished".into(),
        };
        ensure!(
            is_finite,
            "training diverged: by step {} the loss is NaN or infinite. The last checkpoint is intact, and {kept}. Start again with a lower learning_rate",
            self.training.progress().step
        );
        Ok(())
    }

    /// Logs the steps since the last line, with the dev perplexity if `measures`.
    fn log(&mut self, measures: bool) -> Result<Option<f64>> {
        let (loss, target_tokens) = self.training.take_loss()?;
        let speed = target_tokens as f64 / self.logged.elapsed().as_secs_f64();
        // A loss whose perplexity overflows is as lost as one that is no number.
        self.ensure_finite(loss.exp().is_finite())?;
        let dev_perplexity = (measures.then(|| self.training.perplexity(self.dev))).transpose()?;
        self.ensure_finite(dev_perplexity.is_none_or(f64::is_finite))?;

        let (progress, epochs) = (
            self.training.progress(),
            self.checkpoint.model.recipe.epochs,
        );
        let (step, epoch) = (progress.step, progress.perplexities.len() + 1);
        let speed_shown = HumanCount(speed as u64);
        let state = format!("epoch {epoch}/{epochs}, loss {loss:.3}, {speed_shown} tokens/s");
        let left = HumanDuration(self.bar.eta());
        if let Some(perplexity) = dev_perplexity {
            self.say(&format!(
                "step {step}: {state}, dev perplexity {perplexity:.3}"
            ));
            self.printed = Instant::now();
        } else if self.bar.is_hidden() && self.printed.elapsed() >= PRINT_EVERY {
            self.say(&format!("step {step}: {state}, {left} left"));
            self.printed = Instant::now();
        }
        self.bar.set_message(state);
        self.folder.log(Entry {
            step,
            loss,
            target_tokens_per_second: speed,
            target_tokens,
            epoch,
            learning_rate: self.training.learning_rate(),
            dev_perplexity,
        })?;
        Ok(dev_perplexity)
    }

    /// Writes the checkpoint and, where there is a dev perplexity to judge by, the best model.
    fn save(&mut self, perplexity: Option<f64>) -> Result<()> {
        let snapshot = self.training.snapshot()?;
        let values = snapshot.weights.iter().chain(&snapshot.moments);
        self.ensure_finite(values.fold(true, |all, value| all & value.is_finite()))?;
        let checkpoint = &mut self.checkpoint;
        if let Some(perplexity) = perplexity {
            let is_best = (checkpoint.progress.best()).is_none_or(|(_, best)| perplexity < best);
            let weights = if is_best {
                &snapshot.weights
            } else {
                &checkpoint.best_weights
            };
            self.folder.save_model(&checkpoint.model, weights)?;
            // A stop within an epoch leaves no mark, so that resuming changes nothing.
            if self.training.is_epoch_over() {
                self.training.end_epoch(perplexity);
                if is_best {
                    checkpoint.best_weights.clone_from(&snapshot.weights);
                }
            }
        }
        checkpoint.progress = self.training.progress().clone();
        checkpoint.snapshot = snapshot;
        self.folder.save_checkpoint(checkpoint)?;
        checkpoint.snapshot = Snapshot::default();
        self.saved = Instant::now();
        Ok(())
    }
}

#[cfg(test)]
#[test]
fn a_resumed_run_is_timed_by_its_new_steps_alone() {
    let bar = progress_bar(5000, 6000).unwrap();
    std::thread::sleep(Duration::from_millis(20));
    bar.inc(1);
    assert!(bar.per_sec() < 60.0, "{}", bar.per_sec());
}
