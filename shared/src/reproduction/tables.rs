//! Utter's figures for each table, from the texts of finished runs.

use std::collections::BTreeMap;

use super::counts::SymbolCounts;
use super::plan::{Corpus, Experiment, Run, corpora_for};
use super::results::{Line, Paper, Part, Results};
use super::templates::Tally;
use crate::check::{Checker, ErrorKind, Report};
use crate::metrics::{Comparison, Delexicalise, Metric, Runs, ScoreError, bleu, diversity};
use crate::record::Record;

pub struct Splits {
    pub corpus: Corpus,
    /// Who made it, and its licence.
    pub credit: String,
    pub train: Vec<Record>,
    pub dev: Vec<Record>,
    pub test: Vec<Record>,
    /// In words and in characters, which only Table 1 needs.
    pub counts: Option<[SymbolCounts; 2]>,
}

/// What a run wrote for each record.
pub struct Finished {
    pub run: Run,
    pub dev: Vec<String>,
    pub test: Vec<String>,
    /// For a model of templates, the test hypotheses in the model's order and in the reranker's.
    pub hypotheses: [Vec<Vec<String>>; 2],
    /// How it differs from a whole run of its recipe.
    pub departures: Vec<String>,
}

/// All that the tables are made from.
pub struct Evidence {
    pub corpora: Vec<Splits>,
    pub finished: Vec<Finished>,
    pub missing: Vec<Run>,
}

/// The finished runs of one recipe, of which there is at least one.
struct Model<'a> {
    recipe: &'a str,
    runs: Vec<&'a Finished>,
}

impl Evidence {
    /// One of the [`TABLES`](super::TABLES), with a line for each recipe that has a finished run.
    pub fn results(&self, table: u8) -> Result<Results, ScoreError> {
        let mut results = Results::of(Paper::Jagfeld, table);
        let corpora = corpora_for(&[table]);
        for splits in self.corpora.iter().filter(|s| corpora.contains(&s.corpus)) {
            let models = self.models(table, splits.corpus);
            match (table, results.parts.as_mut_slice()) {
                (1, [part]) => add_counts(part, splits),
                (2 | 3, [part]) => add_test_scores(part, splits, &models)?,
                (4, [part]) => add_dev_scores(part, splits, &models)?,
                (5, [part]) => add_errors(part, splits, &models),
                (6, [part]) => add_diversity(part, splits, &models)?,
                (_, parts) => add_hypotheses(parts, splits, &models),
            }
            for Finished {
                run, departures, ..
            } in models.iter().flat_map(|model| &model.runs)
            {
                if !departures.is_empty() {
                    let departures = departures.join("; ");
                    results.parts[0].note(format!("{run} is not as in the paper: {departures}."));
                }
            }
            results.credits.push(splits.credit.clone());
        }
        let missing = self.missing.iter().filter(|r| r.experiment.is_in(table));
        results.missing = missing.map(Run::to_string).collect();
        Ok(results)
    }

    fn models(&self, table: u8, corpus: Corpus) -> Vec<Model<'_>> {
        let model = |experiment: &'static Experiment| Model {
            recipe: &experiment.recipe,
            runs: (self.finished.iter())
                .filter(|finished| finished.run.experiment == experiment)
                .collect(),
        };
        let experiments = Experiment::all().iter();
        let models = (experiments.filter(|e| e.corpus == corpus && e.is_in(table))).map(model);
        models.filter(|model| !model.runs.is_empty()).collect()
    }
}

impl Model<'_> {
    /// `samples` has one for each run.
    fn line(&self, suffix: &str, samples: &[Vec<f64>]) -> Line {
        let seeds: Vec<_> = self.runs.iter().map(|finished| finished.run.seed).collect();
        Line::of_seeds(format!("{}{suffix}", self.recipe), &seeds, samples)
    }

    /// Adds the line of the run with the highest dev BLEU, given a run's values by its position.
    fn add_best(&self, part: &mut Part, dev: &[Record], values: impl FnOnce(usize) -> Vec<f64>) {
        let scores = self.runs.iter().map(|run| bleu(&run.dev, dev)).enumerate();
        let best = scores.min_by(|a, b| b.1.total_cmp(&a.1));
        let best = best.map_or(0, |(at, _)| at);
        let (run, system) = (self.runs[best].run, format!("{}, best on dev", self.recipe));
        part.add(Line {
            seeds: Some(self.runs.len()),
            ..Line::of_seeds(system, &[run.seed], &[values(best)])
        });
        if self.runs.len() > 1 {
            part.note(format!("{run} has its recipe's highest dev BLEU."));
        }
    }
}

fn texts(models: &[Model], of: fn(&Finished) -> &Vec<String>) -> Vec<Runs<String>> {
    let texts = |model: &Model| Runs {
        name: model.recipe.to_owned(),
        runs: model.runs.iter().map(|run| of(run).clone()).collect(),
    };
    models.iter().map(texts).collect()
}

fn metrics() -> Vec<Metric> {
    Metric::named(["bleu", "rouge_l"]).expect("both are known")
}

/// Adds a comparison's systems: the people's texts if it has them, and then the models.
fn add_comparison(part: &mut Part, corpus: Corpus, models: &[Model], comparison: &Comparison) {
    let people = comparison.systems.len() - models.len();
    let (people, systems) = comparison.systems.split_at(people);
    for rounds in people {
        part.add(Line::mean(format!("{corpus} human"), &rounds.runs));
    }
    for (model, system) in models.iter().zip(systems) {
        part.add(model.line("", &system.runs));
    }
}

fn add_counts(part: &mut Part, splits: &Splits) {
    for (counts, unit) in splits.counts.iter().flatten().zip(["words", "characters"]) {
        let values = vec![
            counts.input_length.unwrap_or_default(),
            counts.text_length.unwrap_or_default(),
            counts.input_vocabulary as f64,
            counts.output_vocabulary as f64,
        ];
        part.add(Line::mean(format!("{} {unit}", splits.corpus), &[values]));
    }
}

fn add_test_scores(part: &mut Part, splits: &Splits, models: &[Model]) -> Result<(), ScoreError> {
    if models.is_empty() {
        return Ok(());
    }
    let comparison = Comparison::of_runs(&splits.test, &texts(models, |r| &r.test), &metrics())?;
    add_comparison(part, splits.corpus, models, &comparison);
    for (model, system) in models.iter().zip(&comparison.systems) {
        model.add_best(part, &splits.dev, |best| system.runs[best].clone());
    }
    part.notes.extend(comparison.table().notes);
    Ok(())
}

fn add_dev_scores(part: &mut Part, splits: &Splits, models: &[Model]) -> Result<(), ScoreError> {
    let texts = texts(models, |run| &run.dev);
    let comparison = Comparison::with_humans(&splits.dev, &texts, &metrics(), 0)?;
    add_comparison(part, splits.corpus, models, &comparison);
    for note in comparison.table().notes {
        part.notes.push(format!("{}: {note}", splits.corpus));
    }
    Ok(())
}

fn add_errors(part: &mut Part, splits: &Splits, models: &[Model]) {
    for model in models {
        model.add_best(part, &splits.dev, |best| {
            let reports = Checker::shipped().check_all(&model.runs[best].dev, &splits.dev);
            error_percentages(&splits.dev, &reports)
        });
    }
}

/// The texts with each kind of error, and with none. Each size of record has the same weight, as
/// in the paper's sample.
pub(super) fn error_percentages(records: &[Record], reports: &[Report]) -> Vec<f64> {
    let mut by_size: BTreeMap<usize, Vec<&Report>> = BTreeMap::new();
    for (record, report) in records.iter().zip(reports) {
        by_size.entry(record.facts.len()).or_default().push(report);
    }
    let percentage = |counts: &dyn Fn(&Report) -> bool| {
        let share = |reports: &Vec<&Report>| {
            reports.iter().filter(|report| counts(report)).count() as f64 / reports.len() as f64
        };
        100.0 * by_size.values().map(share).sum::<f64>() / by_size.len().max(1) as f64
    };
    let with_errors = ErrorKind::ALL.map(|kind| percentage(&|report| report.count(kind) > 0));
    let without = percentage(&|report| report.errors.is_empty());
    with_errors.into_iter().chain([without]).collect()
}

fn add_diversity(part: &mut Part, splits: &Splits, models: &[Model]) -> Result<(), ScoreError> {
    let values = match splits.corpus {
        Corpus::E2e => Delexicalise::Names,
        Corpus::WebNlg | Corpus::WikiPerson => Delexicalise::All,
    };
    let texts = texts(models, |run| &run.dev);
    let comparison = diversity(&splits.dev, &texts, Some(&splits.train), values)?;
    add_comparison(part, splits.corpus, models, &comparison);
    part.note(format!("{}: {}", splits.corpus, comparison.notes.join(" ")));
    Ok(())
}

fn add_hypotheses(parts: &mut [Part], splits: &Splits, models: &[Model]) {
    let [correct, classes, mixtures] = parts else {
        return;
    };
    for model in models {
        let [own, reranked] = [0, 1].map(|order| -> Vec<_> {
            let tally = |run: &&Finished| Tally::of(&splits.test, &run.hypotheses[order]);
            model.runs.iter().map(tally).collect()
        });
        let line = |suffix, tallies: &[Tally], values: fn(&Tally) -> Vec<f64>| {
            model.line(suffix, &tallies.iter().map(values).collect::<Vec<_>>())
        };
        correct.add(line("", &own, Tally::correct));
        correct.add(line(", reranked", &reranked, Tally::correct));
        classes.add(line(", first 2", &own, |tally| tally.classes(0..2)));
        classes.add(line(", the rest", &own, |t| t.classes(2..usize::MAX)));
        if model.runs[0].run.experiment.templates.len() > 1 {
            mixtures.add(line("", &own, Tally::mixtures));
        }
    }
}
