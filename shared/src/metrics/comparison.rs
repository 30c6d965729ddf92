//! Systems with several runs each: their means and deviations, and tests between them.

use serde_json::{Value, json};

use super::error::ScoreError;
use super::evaluation::Evaluation;
use super::human::{against_one_fewer, human_scores};
use super::metric::Metric;
use super::report::add_figures;
use super::statistics::{RankSum, Spread, bonferroni, rank_sum};
use super::table::{Column, Figure, Row, SIGNIFICANT, Table};
use crate::record::Record;

/// What the row of the references is called.
pub(super) const HUMAN: &str = "human";

/// One system, with something for each of its runs: its texts, or its scores.
#[derive(Clone, Debug)]
pub struct Runs<T> {
    pub name: String,
    pub runs: Vec<Vec<T>>,
}

pub struct Comparison {
    pub columns: Vec<Column>,
    /// Each run has one value for each column.
    pub systems: Vec<Runs<f64>>,
    pub notes: Vec<String>,
}

/// The tests between two systems, one for each column.
struct Pair {
    systems: [usize; 2],
    tests: Vec<RankSum>,
}

impl Comparison {
    /// Scores every run, as in Jagfeld's Tables 2 and 3. An error's system counts runs.
    pub fn of_runs(
        records: &[Record],
        systems: &[Runs<String>],
        metrics: &[Metric],
    ) -> Result<Self, ScoreError> {
        let runs: Vec<_> = systems.iter().flat_map(|system| &system.runs).collect();
        let evaluation = Evaluation::new(records, &runs, metrics)?;
        let scores = (0..runs.len()).map(|run| evaluation.scores(run));
        let mut comparison = Self::new(
            metrics.iter().map(|metric| metric.column()),
            systems,
            scores,
        );
        comparison.notes = evaluation.signature_notes();
        Ok(comparison)
    }

    /// Scores the references against each other and every run against one reference fewer, as in
    /// Jagfeld's Table 4.
    pub fn with_humans(
        records: &[Record],
        systems: &[Runs<String>],
        metrics: &[Metric],
        seed: u64,
    ) -> Result<Self, ScoreError> {
        let runs: Vec<_> = systems.iter().flat_map(|system| &system.runs).collect();
        let evaluation = against_one_fewer(records, &runs, metrics, seed)?;
        let scores = (0..runs.len()).map(|run| evaluation.scores(run));
        let mut comparison = Self::new(
            metrics.iter().map(|metric| metric.column()),
            systems,
            scores,
        );
        comparison.systems.insert(
            0,
            Runs {
                name: HUMAN.to_owned(),
                runs: human_scores(records, metrics)?,
            },
        );
        let (scored, all) = (evaluation.records(), records.len());
        comparison.notes.push(format!(
            "Scored on the {scored} of {all} records with two or more different references, against all but one of them (seed {seed})."
        ));
        comparison.notes.extend(evaluation.signature_notes());
        Ok(comparison)
    }

    /// Deals out `values`, which has one entry for each run of each system in turn.
    pub(super) fn new(
        columns: impl IntoIterator<Item = Column>,
        systems: &[Runs<String>],
        mut values: impl Iterator<Item = Vec<f64>>,
    ) -> Self {
        let with_values = |system: &Runs<String>| Runs {
            name: system.name.clone(),
            runs: values.by_ref().take(system.runs.len()).collect(),
        };
        Self {
            columns: columns.into_iter().collect(),
            systems: systems.iter().map(with_values).collect(),
            notes: Vec::new(),
        }
    }

    /// A system's mean and deviation in each column.
    pub fn figures(&self, system: usize) -> Vec<Figure> {
        let figure = |column| {
            let Spread { mean, deviation } = Spread::of(&self.sample(system, column));
            Figure {
                deviation,
                ..Figure::new(mean)
            }
        };
        (0..self.columns.len()).map(figure).collect()
    }

    pub fn table(&self) -> Table {
        let row = |(at, system): (usize, &Runs<f64>)| Row {
            labels: vec![system.name.clone(), system.runs.len().to_string()],
            figures: self.figures(at),
        };
        Table {
            headings: ["system", "runs"].map(String::from).to_vec(),
            columns: self.columns.clone(),
            rows: self.systems.iter().enumerate().map(row).collect(),
            notes: [self.test_notes(), self.notes.clone()].concat(),
        }
    }

    /// One object for each system, with its tests against each other one.
    pub fn json(&self) -> Vec<Value> {
        let names: Vec<_> = self
            .columns
            .iter()
            .map(|column| column.name.as_str())
            .collect();
        let mut objects = Vec::new();
        for (at, system) in self.systems.iter().enumerate() {
            let mut object = json!({ "system": system.name, "runs": system.runs.len() });
            add_figures(&mut object, &names, &self.figures(at));
            for (column, &name) in names.iter().enumerate() {
                object["by_run"][name] = self.sample(at, column).into();
            }
            objects.push(object);
        }
        let pairs = self.pairs();
        let mut tests = vec![Vec::new(); objects.len()];
        for Pair {
            systems: [first, second],
            tests: results,
        } in &pairs
        {
            for (name, RankSum { z, p_value }) in names.iter().zip(results) {
                let corrected = bonferroni(*p_value, pairs.len() * names.len());
                for (own, other, z) in [(*first, *second, *z), (*second, *first, -z)] {
                    let against = &self.systems[other].name;
                    tests[own].push(json!({ "against": against, "score": name, "z": z, "p_value": p_value, "corrected_p_value": corrected }));
                }
            }
        }
        for (object, tests) in objects.iter_mut().zip(tests) {
            object["tests"] = tests.into();
            object["notes"] = self.notes.clone().into();
        }
        objects
    }

    fn sample(&self, system: usize, column: usize) -> Vec<f64> {
        self.systems[system]
            .runs
            .iter()
            .map(|run| run[column])
            .collect()
    }

    /// Every pair of systems that both have several runs.
    fn pairs(&self) -> Vec<Pair> {
        let tested: Vec<_> = (0..self.systems.len())
            .filter(|&at| self.systems[at].runs.len() > 1)
            .collect();
        let mut pairs = Vec::new();
        for (done, &first) in tested.iter().enumerate() {
            for &second in &tested[done + 1..] {
                let test =
                    |column| rank_sum(&self.sample(first, column), &self.sample(second, column));
                pairs.push(Pair {
                    systems: [first, second],
                    tests: (0..self.columns.len()).map(test).collect(),
                });
            }
        }
        pairs
    }

    fn test_notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.systems.iter().any(|system| system.runs.len() > 1) {
            notes.push("± is the sample standard deviation over runs.".to_owned());
        }
        let pairs = self.pairs();
        let tests = pairs.len() * self.columns.len();
        if tests > 0 {
            notes.push(format!("Wilcoxon rank-sum p-values with Bonferroni correction for {tests} tests; * is below {SIGNIFICANT}:"));
        }
        for pair in pairs {
            let written = |(column, test): (&Column, &RankSum)| {
                let p = bonferroni(test.p_value, tests);
                let bound = if p < 1e-4 { "<" } else { "" };
                format!(
                    "{} {bound}{:.4}{}",
                    column.name,
                    p.max(1e-4),
                    if p < SIGNIFICANT { "*" } else { "" }
                )
            };
            let results: Vec<_> = self.columns.iter().zip(&pair.tests).map(written).collect();
            let [first, second] = pair.systems.map(|at| &self.systems[at].name);
            notes.push(format!("{first} against {second}: {}", results.join(", ")));
        }
        notes
    }
}
