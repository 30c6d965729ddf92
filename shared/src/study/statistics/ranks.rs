//! Two-sided rank tests. Each is exact where SciPy's is, and else by the normal approximation.

use statrs::function::erf::erfc;

use super::rounded;

/// Ranks from 1. Equal values share the mean of theirs.
pub(super) fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted: Vec<_> = values.iter().copied().zip(0_u32..).collect();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for tie in sorted.chunk_by(|a, b| a.0 == b.0) {
        let rank = below as f64 + (tie.len() + 1) as f64 / 2.0;
        tie.iter().for_each(|&(_, at)| ranks[at as usize] = rank);
        below += tie.len();
    }
    ranks
}

#[derive(Clone, Copy, Debug)]
pub struct RankTest {
    /// Whether the first sample tends to be the higher, whatever a few extremes do to its mean.
    pub is_first_higher: bool,
    pub p_value: f64,
}

impl RankTest {
    const NONE: Self = Self {
        is_first_higher: false,
        p_value: f64::NAN,
    };
}

fn has_ties(ranks: &[f64]) -> bool {
    let mut is_taken = vec![false; 2 * ranks.len() + 1];
    (ranks.iter()).any(|rank| std::mem::replace(&mut is_taken[(2.0 * rank) as usize], true))
}

fn normal_p(distance: f64, variance: f64) -> f64 {
    if variance > 0.0 {
        erfc(distance / (2.0 * variance).sqrt()).min(1.0)
    } else {
        1.0
    }
}

/// Wilcoxon's signed-rank test of paired differences, as `scipy.stats.wilcoxon` has it.
pub fn signed_rank(differences: &[f64]) -> RankTest {
    if differences.is_empty() {
        return RankTest::NONE;
    }
    let signed = differences.iter().map(|&difference| rounded(difference));
    let signed: Vec<_> = signed.filter(|&difference| difference != 0.0).collect();
    let ranks = ranks(&signed.iter().map(|d| d.abs()).collect::<Vec<_>>());
    let positive = ranks.iter().zip(&signed).filter(|(_, d)| **d > 0.0);
    let positive: f64 = positive.map(|(rank, _)| rank).sum();
    let total: f64 = ranks.iter().sum();
    let is_plain = || signed.len() == differences.len() && !has_ties(&ranks);
    let p_value = if differences.len() > 50 || differences.len() > 13 && !is_plain() {
        let variance = ranks.iter().map(|rank| rank * rank).sum::<f64>() / 4.0;
        normal_p((positive - total / 2.0).abs(), variance)
    } else {
        exact_signed_p(&ranks, positive.min(total - positive))
    };
    RankTest {
        is_first_higher: 2.0 * positive > total,
        p_value,
    }
}

/// Adds up the chance of each sum to `most`, in half ranks, if every sign is a coin's.
fn exact_signed_p(ranks: &[f64], most: f64) -> f64 {
    let mut chances = vec![0.0; (2.0 * most) as usize + 1];
    chances[0] = 1.0;
    for rank in ranks {
        for sum in (0..chances.len()).rev() {
            let without = sum.checked_sub((2.0 * rank) as usize);
            chances[sum] = (chances[sum] + without.map_or(0.0, |sum| chances[sum])) / 2.0;
        }
    }
    (2.0 * chances.iter().sum::<f64>()).min(1.0)
}

/// The test of two independent samples, as `scipy.stats.mannwhitneyu` has it. Unlike
/// [`rank_sum`](crate::metrics::rank_sum) it corrects for ties, of which ratings are full.
pub fn mann_whitney(first: &[f64], second: &[f64]) -> RankTest {
    if first.is_empty() || second.is_empty() {
        return RankTest::NONE;
    }
    let values: Vec<_> = first.iter().chain(second).map(|&v| rounded(v)).collect();
    let ranks = ranks(&values);
    let (m, n) = (first.len() as f64, second.len() as f64);
    let wins = ranks[..first.len()].iter().sum::<f64>() - m * (m + 1.0) / 2.0;
    let (fewer, more) = (first.len().min(second.len()), first.len().max(second.len()));
    let p_value = if fewer > 8 || has_ties(&ranks) {
        let middle = (m + n + 1.0) / 2.0;
        let spread: f64 = ranks.iter().map(|rank| (rank - middle).powi(2)).sum();
        let variance = m * n / ((m + n) * (m + n - 1.0)) * spread;
        normal_p((wins - m * n / 2.0).abs() - 0.5, variance)
    } else {
        exact_wins_p(fewer, more, wins.min(m * n - wins) as usize)
    };
    RankTest {
        is_first_higher: 2.0 * wins > m * n,
        p_value,
    }
}

/// The chances of each number of wins are the coefficients of a Gaussian binomial.
fn exact_wins_p(fewer: usize, more: usize, most: usize) -> f64 {
    let mut chances = vec![0.0; most + 1];
    chances[0] = 1.0;
    for step in 1..=fewer {
        for at in (more + step..chances.len()).rev() {
            chances[at] -= chances[at - more - step];
        }
        for at in step..chances.len() {
            chances[at] += chances[at - step];
        }
        let scale = step as f64 / (more + step) as f64;
        chances.iter_mut().for_each(|chance| *chance *= scale);
    }
    (2.0 * chances.iter().sum::<f64>()).min(1.0)
}
