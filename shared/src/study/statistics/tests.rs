//! `expected.json` is from SciPy 1.17.1 and krippendorff, by `bench/peers/scipy_expected.py`.

use serde_json::Value;

use super::*;

fn cases(table: &str) -> Vec<Value> {
    let mut tables: Value = serde_json::from_str(include_str!("expected.json")).unwrap();
    let cases: Vec<Value> = serde_json::from_value(tables[table].take()).unwrap();
    assert!(!cases.is_empty());
    cases
}

fn numbers(value: &Value) -> Vec<f64> {
    (value.as_f64().map(|number| vec![number]))
        .unwrap_or_else(|| serde_json::from_value(value.clone()).unwrap())
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-8 * b.abs().max(1e-3);
    let are_close = found.len() == expected.len() && found.iter().zip(expected).all(is_close);
    assert!(are_close, "{found:?} is not {expected:?}");
}

fn for_each_pair(table: &str, check: impl Fn(&[f64], &[f64], &dyn Fn(&str) -> Vec<f64>)) {
    for case in cases(table) {
        check(&numbers(&case["x"]), &numbers(&case["y"]), &|name| {
            numbers(&case[name])
        });
    }
}

#[test]
fn a_mean_has_students_interval() {
    for_each_pair("paired", |x, _, expected| {
        assert_close(&mean(x).interval.unwrap(), &expected("interval"));
    });
}

#[test]
fn intervals_and_correlations_stay_right_for_millions_of_ratings() {
    for case in cases("large") {
        let [n, t, r, p] = numbers(&case).try_into().unwrap();
        assert_close(&[intervals::student(n).unwrap()], &[t]);
        assert!(
            (correlation::chance_of(r, n) / p - 1.0).abs() < 1e-6,
            "{case}"
        );
    }
}

#[test]
fn more_raters_of_the_same_texts_do_not_narrow_the_interval() {
    let once = [1.0, 2.0, 4.0, 5.0, 5.0];
    let often = once.map(|rating| [rating; 50].into_iter().collect());
    let [once, often] = [mean(&once), mean_of_groups(&often)].map(|m| m.interval.unwrap());
    assert_close(&often, &once);
}

#[test]
fn a_share_has_wilsons_interval() {
    for case in cases("wilson") {
        let [sum, count, low, high] = numbers(&case).try_into().unwrap();
        let count = count as usize;
        let interval = share(Tally { sum, count }).interval.unwrap();
        assert_close(&interval, &[100.0 * low, 100.0 * high]);
    }
}

#[test]
fn the_signed_rank_test_is_scipys_at_every_size() {
    for_each_pair("paired", |x, y, expected| {
        let differences: Vec<_> = x.iter().zip(y).map(|(x, y)| x - y).collect();
        assert_close(&[signed_rank(&differences).p_value], &expected("wilcoxon"));
    });
}

#[test]
fn the_test_of_independent_samples_is_scipys_either_way_round() {
    for_each_pair("independent", |x, y, expected| {
        for test in [mann_whitney(x, y), mann_whitney(y, x)] {
            assert_close(&[test.p_value], &expected("mann_whitney"));
        }
    });
}

#[test]
fn one_extreme_does_not_turn_a_rank_test_round() {
    assert!(signed_rank(&[1.0, 2.0, 1.0, 3.0, 2.0, -900.0]).is_first_higher);
    assert!(!mann_whitney(&[1.0, 1.0, 1.0, 900.0], &[2.0, 2.0, 3.0]).is_first_higher);
}

#[test]
fn correlations_are_scipys() {
    for_each_pair("paired", |x, y, expected| {
        let (r, rho) = (pearson(x, y), spearman(x, y));
        let [low, high] = r.interval.unwrap();
        assert_close(
            &[r.value, r.p_value.unwrap(), low, high],
            &expected("pearson"),
        );
        assert_close(&[rho.value, rho.p_value.unwrap()], &expected("spearman"));
        assert_close(&[kendall(x, y)], &expected("kendall"));
    });
}

#[test]
fn alpha_is_the_krippendorff_packages() {
    for case in cases("agreement") {
        let raters: Vec<Vec<Option<f64>>> =
            serde_json::from_value(case["ratings"].clone()).unwrap();
        let given = raters.into_iter().flat_map(|rater| (0..).zip(rater));
        let values: Vec<_> = given
            .filter_map(|(unit, value)| Some((unit, value?)))
            .collect();
        let found = [Level::Interval, Level::Ordinal].map(|level| alpha(&values, level));
        assert_close(&found, &numbers(&case["alpha"]));
    }
}

#[test]
fn too_little_data_gives_no_figure() {
    assert!(mean(&[]).value.is_nan() && mean(&[3.0]).interval.is_none());
    assert!(pearson(&[1.0, 2.0], &[2.0, 1.0]).value.is_nan());
    assert!(pearson(&[0.1; 3], &[1.0, 2.0, 3.0]).value.is_nan());
    assert!(kendall(&[1.0; 3], &[1.0, 2.0, 3.0]).is_nan());
    assert!(alpha(&[(0, 1.0), (1, 2.0)], Level::Ordinal).is_nan());
    assert!(alpha(&[(0, 3.0), (0, 3.0)], Level::Interval).is_nan());
    assert!(signed_rank(&[]).p_value.is_nan());
    assert_eq!(signed_rank(&[0.0; 20]).p_value, 1.0);
    assert_eq!(mann_whitney(&[2.0; 3], &[2.0; 4]).p_value, 1.0);
}
