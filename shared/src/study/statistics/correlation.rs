//! Correlations of two equally long series, as SciPy has them.

use statrs::function::beta::beta_reg;

use super::ranks::ranks;
use super::{Tally, Z, rounded};
use crate::metrics::Figure;

/// Two points always lie on a line.
const FEWEST: usize = 3;

/// With Fisher's interval and a two-sided p-value.
pub fn pearson(x: &[f64], y: &[f64]) -> Figure {
    let varies = |values: &[f64]| values.iter().any(|v| rounded(v - values[0]) != 0.0);
    if x.len() < FEWEST || !varies(x) || !varies(y) {
        return Figure::new(f64::NAN);
    }
    let [x_mean, y_mean] = [x, y].map(|values| values.iter().copied().collect::<Tally>().mean());
    let (mut xx, mut yy, mut xy) = (0.0, 0.0, 0.0);
    for (x, y) in x.iter().zip(y).map(|(x, y)| (x - x_mean, y - y_mean)) {
        (xx, yy, xy) = (xx + x * x, yy + y * y, xy + x * y);
    }
    let r = (xy / f64::sqrt(xx * yy)).clamp(-1.0, 1.0);
    if r.is_nan() {
        return Figure::new(r);
    }
    let n = x.len() as f64;
    let interval = if x.len() > FEWEST {
        [-Z, Z].map(|z| (r.atanh() + z / (n - 3.0).sqrt()).tanh())
    } else {
        [-1.0, 1.0]
    };
    Figure {
        interval: Some(interval),
        p_value: Some(chance_of(r, n)),
        ..Figure::new(r)
    }
}

/// How often `n` unrelated points correlate as strongly.
pub(super) fn chance_of(r: f64, n: f64) -> f64 {
    beta_reg(n / 2.0 - 1.0, 0.5, 1.0 - r * r)
}

pub fn spearman(x: &[f64], y: &[f64]) -> Figure {
    Figure {
        interval: None,
        ..pearson(&ranks(x), &ranks(y))
    }
}

/// Tau-b, by Knight's algorithm: the discordant pairs are the swaps of a merge sort.
pub fn kendall(x: &[f64], y: &[f64]) -> f64 {
    if x.len() < FEWEST {
        return f64::NAN;
    }
    let mut points: Vec<_> = x.iter().zip(y).map(|(x, y)| (x + 0.0, y + 0.0)).collect();
    points.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let x_ties = tied_pairs(&points, |a, b| a.0 == b.0);
    let joint_ties = tied_pairs(&points, |a, b| a == b);
    let mut y: Vec<_> = points.into_iter().map(|(_, y)| y).collect();
    let discordant = sort_counting_swaps(&mut y, &mut Vec::new());
    let y_ties = tied_pairs(&y, |a, b| a == b);
    let all = pairs(x.len());
    let surplus = all - x_ties - y_ties + joint_ties - 2.0 * discordant;
    surplus / ((all - x_ties) * (all - y_ties)).sqrt()
}

fn pairs(count: usize) -> f64 {
    count as f64 * (count as f64 - 1.0) / 2.0
}

fn tied_pairs<T>(sorted: &[T], is_tie: impl Fn(&T, &T) -> bool) -> f64 {
    sorted.chunk_by(is_tie).map(|tie| pairs(tie.len())).sum()
}

fn sort_counting_swaps(values: &mut [f64], spare: &mut Vec<f64>) -> f64 {
    if values.is_sorted() {
        return 0.0;
    }
    let middle = values.len() / 2;
    let mut swaps = sort_counting_swaps(&mut values[..middle], spare)
        + sort_counting_swaps(&mut values[middle..], spare);
    spare.clear();
    spare.extend_from_slice(&values[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle {
        let to = left + right - middle;
        if right < values.len() && values[right] < spare[left] {
            values[to] = values[right];
            swaps += (middle - left) as f64;
            right += 1;
        } else {
            values[to] = spare[left];
            left += 1;
        }
    }
    swaps
}
