//! Intervals, tests, correlations and agreement. NaN stands for what the data is too little for.

mod agreement;
mod correlation;
mod intervals;
mod ranks;
#[cfg(test)]
mod tests;

pub use agreement::{Level, alpha};
pub use correlation::{kendall, pearson, spearman};
pub use intervals::{Tally, mean, mean_of_groups, share};
pub use ranks::{RankTest, mann_whitney, signed_rank};

/// Of a 95% interval, the probability below its upper end.
const UPPER_TAIL: f64 = 0.975;

/// The same quantile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// Drops what arithmetic leaves in a mean or a difference, so that equal ones tie.
pub fn rounded(value: f64) -> f64 {
    (value * 1e9).round() / 1e9 + 0.0
}
