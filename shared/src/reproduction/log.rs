//! What a run's log says of its progress and its speed.

use serde::Deserialize;

use super::plan::Experiment;

#[derive(Deserialize)]
struct Entry {
    epoch: usize,
    target_tokens: f64,
    target_tokens_per_second: f64,
    dev_perplexity: Option<f64>,
}

/// The totals of a `log.jsonl`. The default is that of a run that has not started.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Log {
    symbols: f64,
    seconds: f64,
    /// The last epoch that was measured on the dev set.
    pub epoch: usize,
}

impl Log {
    /// Skips what is no entry, as the last line of a run that is being written may be.
    pub fn parse(source: &str) -> Self {
        let entries = (source.lines()).filter_map(|line| serde_json::from_str::<Entry>(line).ok());
        let entries = entries.filter(|entry| entry.target_tokens_per_second > 0.0);
        entries.fold(Self::default(), |log, entry| Self {
            symbols: log.symbols + entry.target_tokens,
            seconds: log.seconds + entry.target_tokens / entry.target_tokens_per_second,
            epoch: entry.dev_perplexity.map_or(log.epoch, |_| entry.epoch),
        })
    }

    pub fn has_started(&self) -> bool {
        self.symbols > 0.0
    }

    /// The time that the rest of this run should take: at the speed that its recipe has had in
    /// `measured`, or else at that of two cores.
    pub fn seconds_left(&self, experiment: &Experiment, measured: &[Self]) -> f64 {
        let symbols: f64 = measured.iter().map(|log| log.symbols).sum();
        let seconds: f64 = measured.iter().map(|log| log.seconds).sum();
        let speed = if symbols > 0.0 {
            symbols / seconds
        } else {
            experiment.speed
        };
        (experiment.symbols - self.symbols).max(0.0) / speed
    }

    /// How the run departs from its recipe, given the source of the recipe that it really had.
    #[cfg(feature = "neural")]
    pub fn departures(&self, experiment: &Experiment, used: Option<&str>) -> Vec<String> {
        use crate::neural::{RECIPES, Recipe};

        let shipped = RECIPES.iter().find(|(name, _)| *name == experiment.recipe);
        let shipped = shipped.and_then(|(_, source)| Recipe::parse(source).ok());
        let shipped = shipped.expect("a test finds each experiment's recipe");
        let used = used.and_then(|source| Recipe::parse(source).ok());
        let used = used.as_ref().unwrap_or(&shipped);
        let mut departures: Vec<_> = (shipped.differences(used).into_iter())
            .map(|[key, paper, ours]| format!("{key} is {ours} and not {paper}"))
            .collect();
        if self.epoch < used.epochs {
            let (epoch, epochs) = (self.epoch, used.epochs);
            departures.push(format!("its log ends at epoch {epoch} of {epochs}"));
        }
        departures
    }
}
