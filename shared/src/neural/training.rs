//! The steps and the schedule of training (Jagfeld et al. 2018, section 5).

use serde::{Deserialize, Serialize};

use super::corpus::Corpus;
use super::cpu::{Arithmetic, CpuLearner};
use super::device::{DeviceError, Learner, Snapshot, Update};
use super::generator::Device;
use super::layout::Layout;
use super::model::Model;
use super::network::{Example, Pass, teach};
use super::program::{Dropout, Program};
use super::recipe::Optimizer;

/// Where a run stands. With the seed, this decides all that follows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub step: u64,
    /// The dev perplexity after each finished epoch.
    pub perplexities: Vec<f64>,
}

impl Progress {
    /// The epoch with the lowest dev perplexity, from 1, and that perplexity.
    pub fn best(&self) -> Option<(usize, f64)> {
        let epochs = (1..).zip(self.perplexities.iter().copied());
        epochs.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Whether the last `patience` epochs have brought no new best. Never, if that is 0.
    pub fn has_stalled(&self, patience: usize) -> bool {
        let since = |(best, _)| self.perplexities.len() - best;
        patience > 0 && self.best().map_or(0, since) >= patience
    }

    /// Halved after each epoch that does no better than the one before, and after each late one.
    fn rate(&self, start: f64, halve_after_epoch: usize) -> f64 {
        let (mut rate, mut before) = (start, f64::INFINITY);
        for (epoch, &perplexity) in (1..).zip(&self.perplexities) {
            if perplexity >= before || epoch >= halve_after_epoch {
                rate /= 2.0;
            }
            before = perplexity;
        }
        rate
    }
}

impl Snapshot {
    /// The weights and optimiser that a run starts with.
    pub fn initial(model: &Model) -> Self {
        let weights = (model.layout()).random_weights(model.recipe.init_range as f32, model.seed);
        let moments = match model.recipe.optimizer {
            Optimizer::Sgd => Vec::new(),
            Optimizer::Adam => vec![0.0; 2 * weights.len()],
        };
        Self { weights, moments }
    }
}

impl Device {
    /// Puts a run's weights and optimiser on this device.
    pub fn learner(
        &self,
        model: &Model,
        start: Snapshot,
        arithmetic: Arithmetic,
    ) -> Result<Box<dyn Learner>, DeviceError> {
        Ok(match self {
            Self::Cpu => Box::new(CpuLearner::new(&model.layout(), start, arithmetic)),
            #[cfg(feature = "wgpu")]
            Self::Gpu(gpu) => Box::new(super::gpu::GpuLearner::new(gpu, start)?),
        })
    }
}

pub struct Training<'a> {
    model: &'a Model,
    layout: Layout,
    corpus: &'a Corpus,
    learner: Box<dyn Learner>,
    progress: Progress,
    /// What is left of this epoch, the next batch last.
    batches: Vec<Vec<usize>>,
    /// The symbols predicted since the loss was last taken.
    unreported: usize,
}

impl<'a> Training<'a> {
    pub fn new(
        model: &'a Model,
        corpus: &'a Corpus,
        learner: Box<dyn Learner>,
        progress: Progress,
    ) -> Self {
        let mut training = Self {
            model,
            layout: model.layout(),
            corpus,
            learner,
            progress,
            batches: Vec::new(),
            unreported: 0,
        };
        training.draw_batches();
        training
    }

    fn draw_batches(&mut self) {
        let epoch = self.progress.perplexities.len();
        self.batches = (self.corpus).batches(self.model.recipe.batch_size, self.model.seed, epoch);
        let end = (epoch as u64 + 1) * self.corpus.steps_per_epoch(self.model.recipe.batch_size);
        (self.batches).truncate(end.saturating_sub(self.progress.step) as usize);
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    pub fn learning_rate(&self) -> f64 {
        let recipe = &self.model.recipe;
        (self.progress).rate(recipe.learning_rate, recipe.halve_after_epoch)
    }

    /// If so, [`Self::end_epoch`] must come before the next step.
    pub fn is_epoch_over(&self) -> bool {
        self.batches.is_empty()
    }

    /// Learns from one batch.
    pub fn step(&mut self) -> Result<(), DeviceError> {
        let Some(batch) = self.batches.pop() else {
            return Ok(());
        };
        self.progress.step += 1;
        let (recipe, step) = (&self.model.recipe, self.progress.step);
        let noise = Dropout::hash(self.model.seed as u32, step as u32);
        let examples = self.corpus.examples(&batch, noise);
        // The loss is per text and not per symbol, which SGD at rate 1 depends on.
        let pass = Pass::Learn {
            dropout: recipe.dropout as f32,
            scale: 1.0 / examples.len() as f32,
        };
        self.pass(&examples, pass)?;
        self.learner.update(Update {
            rate: self.learning_rate() as f32,
            max_norm: recipe.max_gradient_norm as f32,
            step,
        });
        self.unreported += examples.iter().map(|e| e.target.len()).sum::<usize>();
        Ok(())
    }

    /// Shares a batch out among the device's workers, in parts small enough for its memory.
    fn pass(&mut self, examples: &[Example], pass: Pass) -> Result<(), DeviceError> {
        let capacity = self.learner.capacity();
        let mut parts = capacity.workers;
        loop {
            let count = parts.min(examples.len());
            let programs: Vec<Program> = (0..count)
                .map(|first| {
                    let part: Vec<_> = examples[first..].iter().step_by(count).copied().collect();
                    teach(&self.layout, &part, pass, capacity.logits)
                })
                .collect();
            let largest = programs.iter().map(|p| p.work_len).max().unwrap_or(0);
            if largest <= capacity.work || count == examples.len() {
                return self.learner.accumulate(&programs);
            }
            parts *= largest.div_ceil(capacity.work);
        }
    }

    /// The mean loss of a symbol since the last call, and the number of those symbols.
    pub fn take_loss(&mut self) -> Result<(f64, usize), DeviceError> {
        let symbols = std::mem::take(&mut self.unreported);
        Ok((self.learner.take_loss()? / symbols.max(1) as f64, symbols))
    }

    /// Call [`Self::take_loss`] first, or the training loss since then is lost.
    pub fn perplexity(&mut self, dev: &Corpus) -> Result<f64, DeviceError> {
        self.take_loss()?;
        for batch in dev.batches(self.model.recipe.batch_size.max(64), 0, 0) {
            self.pass(&dev.examples(&batch, 0), Pass::Measure)?;
        }
        Ok((self.learner.take_loss()? / dev.target_count() as f64).exp())
    }

    pub fn end_epoch(&mut self, dev_perplexity: f64) {
        self.progress.perplexities.push(dev_perplexity);
        self.draw_batches();
    }

    pub fn snapshot(&mut self) -> Result<Snapshot, DeviceError> {
        self.learner.snapshot()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_halves_on_a_plateau_and_after_late_epochs() {
        let history = [8.0, 6.0, 6.0, 5.0, 4.0, 4.5];
        let after = |epochs: usize| Progress {
            step: 0,
            perplexities: history[..epochs].to_vec(),
        };
        let rates: Vec<_> = (0..=6).map(|epochs| after(epochs).rate(1.0, 5)).collect();
        assert_eq!(rates, [1.0, 1.0, 1.0, 0.5, 0.5, 0.25, 0.125]);
        assert_eq!(after(6).best(), Some((5, 4.0)));
    }
}
