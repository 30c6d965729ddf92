//! Testing every pair of systems against each other.

use rayon::prelude::*;

use super::report::{Section, count};
use crate::metrics::{Figure, SIGNIFICANT, Spread, bonferroni};
use crate::study::ratings::{Measure, Ratings};
use crate::study::statistics::{RankTest, Tally, mann_whitney, mean, signed_rank};

/// The test of two systems on one criterion.
struct Test {
    systems: [usize; 2],
    /// The first's mean less the second's.
    difference: Figure,
    /// Corrected for all pairs.
    outcome: RankTest,
    /// The items that both have, where the test is a paired one.
    shared: Option<usize>,
}

/// For each criterion, the test of each pair.
pub struct Pairs(Vec<Vec<Test>>);

impl Pairs {
    pub fn new(ratings: &Ratings) -> Self {
        let all = ratings.systems.len();
        let pairs = (0..all).flat_map(|a| (a + 1..all).map(move |b| [a, b]));
        let pairs: Vec<_> = pairs.collect();
        let test_all = |criterion: &Measure| {
            let items = ratings.by_system(criterion);
            let test = |&systems| Test::new(systems, &items, pairs.len());
            pairs.par_iter().map(test).collect()
        };
        Self(ratings.criteria.par_iter().map(test_all).collect())
    }

    /// One more than the number of systems that are significantly better.
    pub fn rank(&self, criterion: usize, system: usize) -> usize {
        let is_lost = |test: &&Test| {
            let worse = test.systems[usize::from(test.outcome.is_first_higher)];
            worse == system && test.outcome.p_value < SIGNIFICANT
        };
        1 + self.0[criterion].iter().filter(is_lost).count()
    }

    pub fn section(&self, ratings: &Ratings) -> Section {
        let mut section = Section::new(
            "pairs",
            "Differences between systems",
            &["criterion", "system", "against"],
            [("difference", 2), ("p", 4), ("shared items", 0)],
        );
        for (criterion, tests) in ratings.criteria.iter().zip(&self.0) {
            for test in tests {
                let [a, b] = test.systems.map(|system| ratings.systems[system].as_str());
                let p_value = test.outcome.p_value;
                let difference = Figure {
                    p_value: Some(p_value).filter(|p| !p.is_nan()),
                    ..test.difference
                };
                let shared = test.shared.map_or(Figure::new(f64::NAN), count);
                section.row(
                    &[&criterion.name, a, b],
                    [difference, Figure::new(p_value), shared],
                );
            }
        }
        section
            .noted("Wilcoxon's signed-rank test over shared items, or else Mann and Whitney's over all texts.")
            .noted("p has Bonferroni's correction for all pairs; * marks p < 0.05.")
    }
}

impl Test {
    /// Compares the means of texts: in pairs, where the systems share most of their items.
    fn new(systems: [usize; 2], items: &[Vec<(u32, Tally)>], tests: usize) -> Self {
        let [first, second] = systems.map(|system| &items[system]);
        let mut others = second.iter().peekable();
        let differences: Vec<_> = (first.iter())
            .filter_map(|(item, own)| {
                while others.next_if(|(other, _)| other < item).is_some() {}
                let (_, other) = others.next_if(|(other, _)| other == item)?;
                Some(own.mean() - other.mean())
            })
            .collect();
        let is_paired = 2 * differences.len() > first.len().min(second.len());
        let (difference, mut outcome) = if is_paired {
            (mean(&differences), signed_rank(&differences))
        } else {
            let [first, second] = [first, second]
                .map(|items| items.iter().map(|(_, own)| own.mean()).collect::<Vec<_>>());
            let difference = Spread::of(&first).mean - Spread::of(&second).mean;
            (Figure::new(difference), mann_whitney(&first, &second))
        };
        if !outcome.p_value.is_nan() {
            outcome.p_value = bonferroni(outcome.p_value, tests);
        }
        Self {
            systems,
            difference,
            outcome,
            shared: is_paired.then_some(differences.len()),
        }
    }
}
