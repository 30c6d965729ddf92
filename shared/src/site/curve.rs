//! A learning curve, thinned from a training log.

use serde::{Deserialize, Serialize};

use super::manifest::{SiteError, VERSION, parse_lines, parse_versioned};

const MOST_POINTS: usize = 200;

/// Pairs of a step and the loss for each symbol, in nats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    version: u32,
    /// Each is the mean since the one before.
    pub training: Vec<[f64; 2]>,
    pub dev: Vec<[f64; 2]>,
}

#[derive(Deserialize)]
struct Entry {
    step: f64,
    loss: f64,
    dev_perplexity: Option<f64>,
}

impl Curve {
    /// From a run's `log.jsonl`.
    pub fn of_log(log: &str) -> Result<Self, SiteError> {
        let entries: Vec<Entry> = parse_lines(log)?;
        let points = entries
            .iter()
            .map(|entry| (entry.step, entry.loss, entry.dev_perplexity));
        Ok(Self::of(&points.collect::<Vec<_>>()))
    }

    /// From each logged step, with its loss and any dev perplexity.
    pub fn of(entries: &[(f64, f64, Option<f64>)]) -> Self {
        let mean = |group: &[(f64, f64, _)]| {
            let loss = group.iter().map(|entry| entry.1).sum::<f64>() / group.len() as f64;
            [group[group.len() - 1].0, loss]
        };
        let dev =
            |&(step, _, perplexity): &(_, _, Option<f64>)| Some([step, perplexity?.max(1.0).ln()]);
        let groups = entries.chunks(entries.len().div_ceil(MOST_POINTS).max(1));
        Self {
            version: VERSION,
            training: groups.map(mean).collect(),
            dev: entries.iter().filter_map(dev).collect(),
        }
    }

    /// From a site's file.
    pub fn parse(bytes: &[u8]) -> Result<Self, SiteError> {
        parse_versioned(bytes)
    }
}
