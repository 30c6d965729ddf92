//! The tables that any ratings allow: means, agreement and correlations with metrics.

use std::cmp::Ordering;

use rayon::prelude::*;
use statrs::statistics::{Data, OrderStatistics};

use super::pairs::Pairs;
use super::report::{Analysis, Chart, Section, count, with_ends};
use crate::metrics::{Column, Figure, Spread};
use crate::study::ratings::{Measure, Ratings};
use crate::study::statistics::{
    Level, Tally, alpha, kendall, mean_of_groups, pearson, rounded, spearman,
};

/// Starts with a line for each system.
pub fn analyse_ratings(ratings: &Ratings) -> Analysis {
    let compared = || {
        let pairs = Pairs::new(ratings);
        let means = means(ratings, Some(&pairs)).noted(
            "A system's rank is one more than the number of systems that are significantly better.",
        );
        (means, pairs.section(ratings).on_request())
    };
    let others = || rayon::join(|| agreement(ratings), || correlations(ratings));
    let ((means, pairs), (agreement, correlations)) = rayon::join(compared, others);
    let sections = [means, agreement, correlations, pairs].into_iter();
    Analysis {
        sections: sections.filter(|s| !s.table.rows.is_empty()).collect(),
        ..Analysis::default()
    }
}

/// One system's ratings by one criterion.
struct Summary {
    mean: Figure,
    deviation: f64,
    median: f64,
    count: usize,
}

fn summaries(ratings: &Ratings, criterion: &Measure) -> Vec<Summary> {
    let mut values = vec![Vec::new(); ratings.systems.len()];
    for &(text, value) in &criterion.values {
        values[ratings.texts[text as usize].system as usize].push(value);
    }
    let summary = |(items, values): (Vec<(u32, Tally)>, Vec<f64>)| Summary {
        mean: mean_of_groups(&items.into_iter().map(|(_, own)| own).collect::<Vec<_>>()),
        deviation: Spread::of(&values).deviation.unwrap_or(f64::NAN),
        count: values.len(),
        median: Data::new(values).median(),
    };
    (ratings.by_system(criterion).into_par_iter().zip(values))
        .map(summary)
        .collect()
}

/// The lowest and the highest rating, and whether either is far from nearly all the others.
fn range(criterion: &Measure) -> ([f64; 2], bool) {
    let mut values = Data::new(criterion.values.iter().map(|v| v.1).collect::<Vec<_>>());
    let [least, low, high, most] = [0, 5, 95, 100].map(|percent| values.percentile(percent));
    let far = 5.0 * (high - low);
    (
        [least, most],
        far > 0.0 && (least < low - far || most > high + far),
    )
}

/// The systems from best to worst by the first criterion, and with `pairs` their ranks.
pub(super) fn means(ratings: &Ratings, pairs: Option<&Pairs>) -> Section {
    let mut section = Section::new::<&str>("means", "Mean ratings", &["system"], [])
        .noted("± is half of a 95% interval over texts; sd and n are of single ratings.");
    let mut lines = vec![Vec::new(); ratings.systems.len()];
    for (at, criterion) in ratings.criteria.iter().enumerate() {
        let (summaries, (range, has_extremes)) =
            rayon::join(|| summaries(ratings, criterion), || range(criterion));
        let mut add = |part: &str, decimals, figure: &dyn Fn(usize) -> Figure| {
            let name = match part {
                "" => criterion.name.clone(),
                _ if ratings.criteria.len() == 1 => part.to_owned(),
                _ => format!("{} {part}", criterion.name),
            };
            section.table.columns.push(Column { name, decimals });
            (lines.iter_mut().enumerate()).for_each(|(system, line)| line.push(figure(system)));
        };
        add("", 2, &|system| summaries[system].mean);
        add("sd", 2, &|system| Figure::new(summaries[system].deviation));
        if has_extremes {
            add("median", 2, &|system| Figure::new(summaries[system].median));
        }
        add("n", 0, &|system| count(summaries[system].count));
        if let Some(pairs) = pairs {
            add("rank", 0, &|system| match summaries[system].count {
                0 => Figure::new(f64::NAN),
                _ => count(pairs.rank(at, system)),
            });
        }
        let means = summaries.iter().map(|summary| summary.mean);
        if has_extremes {
            let (name, [least, most]) = (&criterion.name, range);
            section = section.noted(format!(
                "A few extreme values of {name} ({least} to {most}) sway the means, but hardly the medians and ranks."
            ));
        }
        let mut figures: Vec<_> = ratings.systems.iter().cloned().zip(means).collect();
        figures.sort_by(|a, b| best_first(a.1, b.1));
        section
            .charts
            .push(Chart::intervals(&criterion.name, 2, figures));
    }
    let mut lines: Vec<_> = ratings.systems.iter().zip(lines).collect();
    lines.sort_by(|a, b| best_first(a.1[0], b.1[0]).then(a.0.cmp(b.0)));
    for (system, figures) in lines {
        section.row(&[system], figures);
    }
    section
}

fn best_first(a: Figure, b: Figure) -> Ordering {
    let key = |figure: Figure| rounded(figure.value).max(f64::MIN);
    key(b).total_cmp(&key(a))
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
            let at = |level| Figure::new(alpha(&criterion.values, level));
            let (ordinal, interval) = rayon::join(|| at(Level::Ordinal), || at(Level::Interval));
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
            let (x, y): (Vec<_>, Vec<_>) = points.iter().map(|&[x, y]| (x, y)).unzip();
            let (rho, tau) = rayon::join(|| spearman(&x, &y), || kendall(&x, &y));
            let rest = [rho, Figure::new(tau), count(x.len())];
            let figures = with_ends(pearson(&x, &y)).into_iter().chain(rest);
            section.row(&[&metric.name, &criterion.name, over], figures);
        }
        section.charts.push(Chart::Scatter {
            x_title: format!("mean {}", metric.name),
            y_title: format!("mean {}", criterion.name),
            points: systems,
        });
    }
    section.noted("A system's score is the mean of its texts'. Low and high bound a 95% interval; * marks p < 0.05.")
}

/// The two means of each text that has both, and of each system over those texts.
fn points(ratings: &Ratings, measures: [&Measure; 2]) -> [Vec<[f64; 2]>; 2] {
    let [x, y] = measures.map(|measure| ratings.tallies(measure));
    let mut totals = vec![[Tally::default(); 2]; ratings.systems.len()];
    let mut texts = Vec::new();
    for (text, (x, y)) in ratings.texts.iter().zip(x.into_iter().zip(y)) {
        if x.count > 0 && y.count > 0 {
            let system = text.system as usize;
            totals[system][0].add(x.mean());
            totals[system][1].add(y.mean());
            texts.push([x, y].map(|tally| rounded(tally.mean())));
        }
    }
    let systems = totals.into_iter().filter(|[x, _]| x.count > 0);
    let systems = systems.map(|both| both.map(|tally| rounded(tally.mean())));
    [texts, systems.collect()]
}
