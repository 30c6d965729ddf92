//! The tables that any ratings allow: means, tests, agreement and correlations with metrics.

use rayon::prelude::*;

use super::report::{Analysis, Chart, Section, Series, count, with_ends};
use crate::metrics::{Figure, SIGNIFICANT, Spread, bonferroni};
use crate::study::ratings::{Measure, Ratings};
use crate::study::statistics::{
    Level, Tally, alpha, kendall, mann_whitney, mean, mean_of_groups, pearson, rounded,
    signed_rank, spearman,
};

/// One system's items in order, with the ratings of each.
type Items = Vec<(u32, Tally)>;

/// Starts with a line for each system.
pub fn analyse_ratings(ratings: &Ratings) -> Analysis {
    let compared = || {
        let compare = |criterion| compare_all(&ratings.by_system(criterion));
        let tests: Vec<_> = ratings.criteria.par_iter().map(compare).collect();
        let means = means(ratings, Some(&tests)).noted(
            "A system's rank is one more than the number of systems that are significantly better.",
        );
        (means, pairs(ratings, &tests).on_request())
    };
    let others = || rayon::join(|| agreement(ratings), || correlations(ratings));
    let ((means, pairs), (agreement, correlations)) = rayon::join(compared, others);
    let sections = [means, agreement, correlations, pairs].into_iter();
    Analysis {
        sections: sections.filter(|s| !s.table.rows.is_empty()).collect(),
        ..Analysis::default()
    }
}

/// The test of two systems on one criterion.
pub(super) struct Test {
    systems: [usize; 2],
    /// The first's mean less the second's, with a p-value corrected for all pairs.
    difference: Figure,
    /// The items that both have, where the test is a paired one.
    shared: Option<usize>,
}

pub(super) fn compare_all(systems: &[Items]) -> Vec<Test> {
    let all = 0..systems.len();
    let pairs = (all.clone()).flat_map(|a| (a + 1..all.end).map(move |b| [a, b]));
    let pairs: Vec<_> = pairs.collect();
    let test = |&[a, b]: &[usize; 2]| {
        let (mut difference, shared) = compare(&systems[a], &systems[b]);
        difference.p_value =
            (difference.p_value.filter(|p| !p.is_nan())).map(|p| bonferroni(p, pairs.len()));
        Test {
            systems: [a, b],
            difference,
            shared,
        }
    };
    pairs.par_iter().map(test).collect()
}

/// Compares the means of texts: in pairs, where the systems share most of their items.
fn compare(first: &Items, second: &Items) -> (Figure, Option<usize>) {
    let mut others = second.iter().peekable();
    let differences: Vec<_> = (first.iter())
        .filter_map(|(item, own)| {
            while others.next_if(|(other, _)| other < item).is_some() {}
            let (_, other) = others.next_if(|(other, _)| other == item)?;
            Some(own.mean() - other.mean())
        })
        .collect();
    if 2 * differences.len() > first.len().min(second.len()) {
        let p_value = Some(signed_rank(&differences));
        let figure = mean(&differences);
        return (Figure { p_value, ..figure }, Some(differences.len()));
    }
    let means = |items: &Items| -> Vec<_> { items.iter().map(|(_, own)| own.mean()).collect() };
    let (first, second) = (means(first), means(second));
    let figure = Figure {
        p_value: Some(mann_whitney(&first, &second)),
        ..Figure::new(Spread::of(&first).mean - Spread::of(&second).mean)
    };
    (figure, None)
}

/// The systems from best to worst by the first criterion, and with `tests` their ranks.
pub(super) fn means(ratings: &Ratings, tests: Option<&[Vec<Test>]>) -> Section {
    let mut columns = Vec::new();
    let mut lines = vec![Vec::new(); ratings.systems.len()];
    let mut charts = Vec::new();
    for (at, criterion) in ratings.criteria.iter().enumerate() {
        let name = |part: &str| match ratings.criteria.len() {
            1 => part.to_owned(),
            _ => format!("{} {part}", criterion.name),
        };
        columns.extend([(criterion.name.clone(), 2), (name("sd"), 2), (name("n"), 0)]);
        columns.extend(tests.map(|_| (name("rank"), 0)));
        let mut values = vec![Vec::new(); lines.len()];
        for &(text, value) in &criterion.values {
            values[ratings.texts[text as usize].system as usize].push(value);
        }
        let mut figures = Vec::new();
        for (system, items) in ratings.by_system(criterion).into_iter().enumerate() {
            let groups: Vec<_> = items.into_iter().map(|(_, tally)| tally).collect();
            let (mean, own) = (mean_of_groups(&groups), &values[system]);
            let deviation = Spread::of(own).deviation.unwrap_or(f64::NAN);
            lines[system].extend([mean, Figure::new(deviation), count(own.len())]);
            lines[system].extend(tests.map(|tests| match own.len() {
                0 => Figure::new(f64::NAN),
                _ => count(1 + tests[at].iter().filter(|t| t.beats(system)).count()),
            }));
            figures.push((ratings.systems[system].clone(), mean));
        }
        figures.sort_by(|a, b| best_first(a.1, b.1));
        let all = || criterion.values.iter().map(|&(_, value)| value);
        charts.push(Chart::Intervals {
            title: criterion.name.clone(),
            range: [
                all().fold(f64::MAX, f64::min),
                all().fold(f64::MIN, f64::max),
            ],
            decimals: 2,
            figures,
        });
    }
    let mut section = Section::new("means", "Mean ratings", &["system"], columns);
    let mut lines: Vec<_> = ratings.systems.iter().zip(lines).collect();
    lines.sort_by(|a, b| best_first(a.1[0], b.1[0]).then(a.0.cmp(b.0)));
    for (system, figures) in lines {
        section.row(&[system], figures);
    }
    section.charts = charts;
    section.noted("± is half of a 95% interval over texts; sd and n are of single ratings.")
}

fn best_first(a: Figure, b: Figure) -> std::cmp::Ordering {
    let key = |figure: Figure| rounded(figure.value).max(f64::MIN);
    key(b).total_cmp(&key(a))
}

impl Test {
    /// Whether the other system is significantly better than this one.
    fn beats(&self, system: usize) -> bool {
        let worse = self.systems[usize::from(self.difference.value > 0.0)];
        worse == system && self.difference.p_value.is_some_and(|p| p < SIGNIFICANT)
    }
}

pub(super) fn pairs(ratings: &Ratings, tests: &[Vec<Test>]) -> Section {
    let mut section = Section::new(
        "pairs",
        "Differences between systems",
        &["criterion", "system", "against"],
        [("difference", 2), ("p", 4), ("shared items", 0)],
    );
    for (criterion, tests) in ratings.criteria.iter().zip(tests) {
        for test in tests {
            let [a, b] = test.systems.map(|system| ratings.systems[system].as_str());
            let p_value = Figure::new(test.difference.p_value.unwrap_or(f64::NAN));
            let shared = test.shared.map_or(Figure::new(f64::NAN), count);
            section.row(&[&criterion.name, a, b], [test.difference, p_value, shared]);
        }
    }
    section
        .noted("Wilcoxon's signed-rank test over shared items, or else Mann and Whitney's over all texts.")
        .noted("p has Bonferroni's correction for all pairs; * marks p < 0.05.")
}

/// Has a row for each criterion by which some text was rated twice.
pub(super) fn agreement(ratings: &Ratings) -> Section {
    let mut section = Section::new(
        "agreement",
        "Agreement between raters (Krippendorff's alpha)",
        &["criterion"],
        [("ordinal", 3), ("interval", 3), ("texts", 0)],
    );
    for criterion in &ratings.criteria {
        let tallies = ratings.tallies(criterion);
        let texts = tallies.iter().filter(|tally| tally.count > 1).count();
        if texts > 0 {
            let [ordinal, interval] = [Level::Ordinal, Level::Interval]
                .map(|level| Figure::new(alpha(&criterion.values, level)));
            section.row(&[&criterion.name], [ordinal, interval, count(texts)]);
        }
    }
    section
}

/// Each metric against each criterion, over texts and over systems.
pub(super) fn correlations(ratings: &Ratings) -> Section {
    let figures = ["pearson", "low", "high", "spearman", "kendall"].map(|name| (name, 3));
    let mut section = Section::new(
        "metrics",
        "Correlation of metrics with the ratings",
        &["metric", "criterion", "over"],
        figures.into_iter().chain([("n", 0)]),
    );
    let both = (ratings.metrics.iter())
        .flat_map(|metric| ratings.criteria.iter().map(move |rated| [metric, rated]));
    for measures @ [metric, criterion] in both {
        let [texts, systems] = points(ratings, measures);
        for (over, points) in [("texts", &texts), ("systems", &systems)] {
            let (x, y): (Vec<_>, Vec<_>) = points.iter().map(|&(_, [x, y])| (x, y)).unzip();
            let (rho, tau) = rayon::join(|| spearman(&x, &y), || kendall(&x, &y));
            let rest = [rho, Figure::new(tau), count(x.len())];
            let figures = with_ends(pearson(&x, &y)).into_iter().chain(rest);
            section.row(&[&metric.name, &criterion.name, over], figures);
        }
        let series = |(system, point): (usize, [f64; 2])| Series {
            name: ratings.systems[system].clone(),
            points: vec![point],
        };
        section.charts.push(Chart::Scatter {
            x_title: format!("mean {}", metric.name),
            y_title: format!("mean {}", criterion.name),
            series: systems.into_iter().map(series).collect(),
        });
    }
    section.noted("A system's score is the mean of its texts'. Low and high bound a 95% interval; * marks p < 0.05.")
}

/// The two means of each text that has both, and of each system over those texts.
fn points(ratings: &Ratings, measures: [&Measure; 2]) -> [Vec<(usize, [f64; 2])>; 2] {
    let [x, y] = measures.map(|measure| ratings.tallies(measure));
    let mut totals = vec![[Tally::default(); 2]; ratings.systems.len()];
    let mut texts = Vec::new();
    for (text, (x, y)) in ratings.texts.iter().zip(x.into_iter().zip(y)) {
        if x.count > 0 && y.count > 0 {
            let system = text.system as usize;
            totals[system][0].add(x.mean());
            totals[system][1].add(y.mean());
            texts.push((system, [x, y].map(|tally| rounded(tally.mean()))));
        }
    }
    let systems = totals.into_iter().enumerate();
    let systems = (systems.filter(|(_, [x, _])| x.count > 0))
        .map(|(system, both)| (system, both.map(|tally| rounded(tally.mean()))));
    [texts, systems.collect()]
}
