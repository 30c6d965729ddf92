//! Means and shares, with their 95% intervals.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{UPPER_TAIL, Z};
use crate::metrics::Figure;

/// The sum and the number of some values, such as the ratings of one text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub sum: f64,
    pub count: usize,
}

impl Tally {
    pub fn add(&mut self, value: f64) {
        self.sum += value;
        self.count += 1;
    }

    pub fn mean(self) -> f64 {
        self.sum / self.count as f64
    }
}

impl FromIterator<f64> for Tally {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut tally = Self::default();
        values.into_iter().for_each(|value| tally.add(value));
        tally
    }
}

/// With Student's interval.
pub fn mean(values: &[f64]) -> Figure {
    let groups: Vec<_> = values.iter().map(|&sum| Tally { sum, count: 1 }).collect();
    mean_of_groups(&groups)
}

/// The mean of all values, with a cluster-robust interval: ratings of one text are not independent.
/// For groups of one size, that is Student's interval over their means.
pub fn mean_of_groups(groups: &[Tally]) -> Figure {
    let total: f64 = groups.iter().map(|group| group.count as f64).sum();
    let mean = groups.iter().map(|group| group.sum).sum::<f64>() / total;
    let residual = |group: &Tally| (group.sum - group.count as f64 * mean).powi(2);
    let count = groups.len() as f64;
    let error = (groups.iter().map(residual).sum::<f64>() * count / (count - 1.0)).sqrt() / total;
    Figure {
        interval: student(count - 1.0).map(|t| [mean - t * error, mean + t * error]),
        ..Figure::new(mean)
    }
}

/// The standard errors in half of an interval, for so many degrees of freedom.
pub(super) fn student(freedom: f64) -> Option<f64> {
    // Here statrs loses digits, and Fisher's series has all of them.
    if freedom > 2000.0 {
        let first = (Z.powi(3) + Z) / 4.0;
        let second = (5.0 * Z.powi(5) + 16.0 * Z.powi(3) + 3.0 * Z) / 96.0;
        return Some(Z + (first + second / freedom) / freedom);
    }
    Some(
        StudentsT::new(0.0, 1.0, freedom)
            .ok()?
            .inverse_cdf(UPPER_TAIL),
    )
}

/// A percentage with Wilson's interval, which holds at 0 and 100 too.
pub fn share(Tally { sum, count }: Tally) -> Figure {
    let (n, p) = (count as f64, sum / count as f64);
    let centre = (sum + Z * Z / 2.0) / (n + Z * Z);
    let half = Z * (n * p * (1.0 - p) + Z * Z / 4.0).sqrt() / (n + Z * Z);
    let ends = [centre - half, centre + half].map(|end| 100.0 * end.clamp(0.0, 1.0));
    Figure {
        interval: (count > 0).then_some(ends),
        ..Figure::new(100.0 * p)
    }
}
