//! Statistics over the scores of several runs.

use statrs::function::erf::erfc;
use statrs::statistics::{Data, OrderStatistics, RankTieBreaker, Statistics};

/// A mean, with the sample standard deviation where there are two values or more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub mean: f64,
    pub deviation: Option<f64>,
}

impl Spread {
    pub fn of(values: &[f64]) -> Self {
        Self {
            mean: values.mean(),
            deviation: (values.len() > 1).then(|| values.std_dev()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RankSum {
    /// Positive where the first sample tends to be higher.
    pub z: f64,
    /// Two-sided.
    pub p_value: f64,
}

/// Wilcoxon's rank-sum test by its normal approximation, as `scipy.stats.ranksums` has it.
pub fn rank_sum(first: &[f64], second: &[f64]) -> RankSum {
    if first.is_empty() || second.is_empty() {
        return RankSum {
            z: 0.0,
            p_value: 1.0,
        };
    }
    let ranks = Data::new([first, second].concat()).ranks(RankTieBreaker::Average);
    let sum: f64 = ranks[..first.len()].iter().sum();
    let (m, n) = (first.len() as f64, second.len() as f64);
    let z = (sum - m * (m + n + 1.0) / 2.0) / (m * n * (m + n + 1.0) / 12.0).sqrt();
    RankSum {
        z,
        p_value: erfc(z.abs() / std::f64::consts::SQRT_2),
    }
}

/// A p-value corrected for being one of `tests`.
pub fn bonferroni(p_value: f64, tests: usize) -> f64 {
    (p_value * tests as f64).min(1.0)
}
