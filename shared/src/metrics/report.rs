//! An evaluation's figures for all records and for groups of them, as a table or as JSON.

use rayon::prelude::*;
use serde_json::{Map, Value, json};

use super::breakdown::Group;
use super::evaluation::Evaluation;
use super::resample::Resampling;
use super::table::{Figure, Row, SIGNIFICANT, Table};

pub struct Report<'a> {
    evaluation: &'a Evaluation,
    names: &'a [String],
    resampling: Resampling,
    /// All records first. Each group has its figures by system and then by metric.
    groups: Vec<(Group, Vec<Vec<Figure>>)>,
}

impl<'a> Report<'a> {
    /// `names` has one name for each system of the evaluation.
    pub fn new(
        evaluation: &'a Evaluation,
        names: &'a [String],
        mut groups: Vec<Group>,
        resampling: Resampling,
    ) -> Self {
        let records = (0..evaluation.records()).collect();
        groups.insert(
            0,
            Group {
                by: "",
                name: "all".to_owned(),
                records,
            },
        );
        let with_figures = |group: Group| {
            let figures = evaluation.figures(&group.records, resampling);
            (group, figures)
        };
        let groups = groups.into_par_iter().map(with_figures).collect();
        Self {
            evaluation,
            names,
            resampling,
            groups,
        }
    }

    pub fn table(&self) -> Table {
        let labels = if self.groups.len() > 1 { 3 } else { 1 };
        let mut rows = Vec::new();
        for (group, by_system) in &self.groups {
            let title = match group.by {
                "size" | "record" => format!("{} {}", group.by, group.name),
                _ => group.name.clone(),
            };
            for (name, figures) in self.names.iter().zip(by_system) {
                rows.push(Row {
                    labels: [name.clone(), title.clone(), group.records.len().to_string()]
                        [..labels]
                        .to_vec(),
                    figures: figures.clone(),
                });
            }
        }
        Table {
            headings: ["system", "group", "records"].map(String::from)[..labels].to_vec(),
            columns: self
                .evaluation
                .metrics()
                .iter()
                .map(|metric| metric.column())
                .collect(),
            rows,
            notes: self.notes(),
        }
    }

    fn notes(&self) -> Vec<String> {
        let Resampling { resamples, seed } = self.resampling;
        let figures = || self.groups[0].1.iter().flatten();
        let mut notes = Vec::new();
        if figures().any(|figure| figure.interval.is_some()) {
            let records = self.evaluation.records();
            notes.push(format!("± is half of the 95% bootstrap interval ({records} records, {resamples} resamples, seed {seed})."));
        }
        if figures().any(|figure| figure.p_value.is_some()) {
            let baseline = &self.names[0];
            notes.push(format!(
                "* differs from {baseline} at p < {SIGNIFICANT} (paired randomisation test)."
            ));
        }
        notes.extend(self.evaluation.signature_notes());
        notes
    }

    /// One object for each system.
    pub fn json(&self) -> Vec<Value> {
        let metrics = self.evaluation.metrics().iter();
        let signatures: Map<_, _> = metrics
            .map(|&metric| {
                (
                    metric.name().to_owned(),
                    self.evaluation.signature(metric).into(),
                )
            })
            .collect();
        let of_system = |(system, name): (usize, &String)| {
            let mut object = self.group_json(json!({ "system": name }), 0, system);
            if object.get("p_values").is_some() {
                object["baseline"] = json!(self.names[0]);
            }
            object["signatures"] = signatures.clone().into();
            object["resamples"] = self.resampling.resamples.into();
            object["seed"] = self.resampling.seed.into();
            if self.groups.len() > 1 {
                let groups = self.groups.iter().enumerate().skip(1);
                object["groups"] = groups
                    .map(|(at, (group, _))| {
                        self.group_json(json!({ "by": group.by, "group": group.name }), at, system)
                    })
                    .collect();
            }
            object
        };
        self.names.iter().enumerate().map(of_system).collect()
    }

    fn group_json(&self, mut object: Value, group: usize, system: usize) -> Value {
        let (group, by_system) = &self.groups[group];
        object["records"] = group.records.len().into();
        let names: Vec<_> = self
            .evaluation
            .metrics()
            .iter()
            .map(|metric| metric.name())
            .collect();
        add_figures(&mut object, &names, &by_system[system]);
        object
    }
}

/// Adds `scores` by name to an object, and whichever other parts the figures have.
pub(super) fn add_figures(object: &mut Value, names: &[&str], figures: &[Figure]) {
    for (&name, figure) in names.iter().zip(figures) {
        object["scores"][name] = figure.value.into();
        if let Some(interval) = figure.interval {
            object["intervals"][name] = interval.into();
        }
        if let Some(deviation) = figure.deviation {
            object["deviations"][name] = deviation.into();
        }
        if let Some(p_value) = figure.p_value {
            object["p_values"][name] = p_value.into();
        }
    }
}
