//! Krippendorff's alpha, in time that grows with the ratings and not with their pairs.

use super::ranks::ranks;
use super::{Tally, rounded};

/// What a difference between two values means. For a yes or a no, both equal the nominal level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Ordinal,
    Interval,
}

/// The agreement among values that were given to numbered units, by any raters.
pub fn alpha(values: &[(u32, f64)], level: Level) -> f64 {
    let units = values.iter().map(|&(unit, _)| unit as usize + 1).max();
    let mut counts = vec![0_usize; units.unwrap_or(0)];
    for &(unit, _) in values {
        counts[unit as usize] += 1;
    }
    let is_pairable = |&(unit, _): &(u32, f64)| counts[unit as usize] > 1;
    let (units, mut values): (Vec<_>, Vec<_>) = values.iter().copied().filter(is_pairable).unzip();
    if values.iter().all(|value| rounded(value - values[0]) == 0.0) {
        return f64::NAN;
    }
    // The ordinal distance of two values is the difference of their mean ranks.
    if level == Level::Ordinal {
        values = ranks(&values);
    }
    let mut tallies = vec![Tally::default(); counts.len()];
    for (&unit, &value) in units.iter().zip(&values) {
        tallies[unit as usize].add(value);
    }
    let all: Tally = values.iter().copied().collect();
    // Over all pairs in a group, the squared differences add up to twice its size times its
    // squared deviations.
    let disagreement = |value: f64, group: Tally| {
        (value - group.mean()).powi(2) * group.count as f64 / (group.count - 1) as f64
    };
    let (mut observed, mut expected) = (0.0, 0.0);
    for (&unit, &value) in units.iter().zip(&values) {
        observed += disagreement(value, tallies[unit as usize]);
        expected += disagreement(value, all);
    }
    1.0 - observed / expected
}
