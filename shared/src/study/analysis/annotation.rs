//! The tables of annotations: Jagfeld et al. 2018, Tables 5 and 7, with intervals and tests.

use std::collections::{BTreeMap, BTreeSet};

use super::pairs::Pairs;
use super::ratings::correlations;
use super::report::{Chart, Section, count, with_ends};
use super::{AnalysisOptions, score};
use crate::metrics::Figure;
use crate::study::answers::{Answers, Judgement, Mistake};
use crate::study::error::StudyError;
use crate::study::key::{Author, Key};
use crate::study::ratings::{Measure, Ratings, Text};
use crate::study::statistics::{Level, Tally, alpha, mean, share};

/// Table 5's last rows, each with the errors that it does not allow.
type Overall = (&'static str, fn(Mistake) -> bool);
const OVERALL: [Overall; 3] = [
    ("content correct", Mistake::is_of_content),
    ("language correct", |kind| !kind.is_of_content()),
    ("all correct", |_| true),
];

/// The marks that annotators gave to the texts as they saw them, before any goes to its systems.
struct Marks<'a> {
    key: &'a Key,
    counted: &'a [Answers],
    /// The question and the index in it of each text.
    places: Vec<(usize, usize)>,
    measures: Vec<Measure>,
    /// The annotator of each value, which is the same in every measure.
    annotators: Vec<usize>,
}

impl<'a> Marks<'a> {
    /// `values` gives, for one text of a judgement, a yes or a no for each name.
    fn new(
        key: &'a Key,
        counted: &'a [Answers],
        names: &[&str],
        values: impl Fn(&Judgement, usize) -> Vec<bool>,
    ) -> Self {
        let (mut places, mut starts) = (Vec::new(), Vec::new());
        for (at, question) in key.study.questions.iter().enumerate() {
            starts.push(places.len());
            places.extend((0..question.texts.len()).map(|index| (at, index)));
        }
        let mut measures: Vec<_> = names.iter().map(|name| Measure::named(name)).collect();
        let mut annotators = Vec::new();
        for (annotator, answers) in counted.iter().enumerate() {
            for answer in &answers.answers {
                let question = answer.question - 1;
                for index in 0..key.study.questions[question].texts.len() {
                    let marks = values(&answer.judgement, index);
                    let text = (starts[question] + index) as u32;
                    for (measure, mark) in measures.iter_mut().zip(marks) {
                        measure.values.push((text, f64::from(mark)));
                    }
                    annotators.push(annotator);
                }
            }
        }
        Self {
            key,
            counted,
            places,
            measures,
            annotators,
        }
    }

    fn authors(&self, text: u32) -> &'a [Author] {
        let (question, index) = self.places[text as usize];
        &self.key.origins[question].authors[index]
    }

    fn record(&self, text: u32) -> usize {
        self.key.origins[self.places[text as usize].0].record
    }

    /// Gives each text's marks to every system that wrote it. An item is a record. Also returns
    /// each of those texts' rank.
    fn by_author(&self, options: &AnalysisOptions) -> Result<(Ratings, Vec<usize>), StudyError> {
        let mut ratings = Ratings {
            systems: self.key.systems.clone(),
            ..Ratings::default()
        };
        let (mut copies, mut places, mut ranks) = (Vec::new(), Vec::new(), Vec::new());
        for text in 0..self.places.len() as u32 {
            let start = ratings.texts.len() as u32;
            for author in self.authors(text) {
                let (system, item) = (author.system as u32, self.record(text) as u32);
                ratings.texts.push(Text { system, item });
                places.push(self.places[text as usize]);
                ranks.push(author.rank);
            }
            copies.push(start..ratings.texts.len() as u32);
        }
        let copied = |measure: &Measure| Measure {
            name: measure.name.clone(),
            values: (measure.values.iter())
                .flat_map(|&(text, value)| copies[text as usize].clone().map(move |t| (t, value)))
                .collect(),
        };
        ratings.criteria = self.measures.iter().map(copied).collect();
        score(self.key, &mut ratings, &places, &options.metrics)?;
        Ok((ratings, ranks))
    }

    /// Has no rows unless some text was marked twice.
    fn agreement(&self) -> Section {
        let title = "Agreement between annotators (Krippendorff's alpha)";
        let mut section = Section::new("agreement", title, &["criterion"], [("nominal", 3)]);
        let marked: BTreeSet<_> = self.measures[0].values.iter().map(|v| v.0).collect();
        if marked.len() < self.annotators.len() {
            for measure in &self.measures {
                let alpha = alpha(&measure.values, Level::Interval);
                section.row(&[&measure.name], [Figure::new(alpha)]);
            }
        }
        section
    }

    fn unblinded(&self) -> Section {
        let mut section = Section::new(
            "answers",
            "Every answer",
            &["participant", "item", "system", "rank", "text"],
            self.measures.iter().map(|measure| (&measure.name, 0)),
        );
        for (at, &(text, _)) in self.measures[0].values.iter().enumerate() {
            let (question, index) = self.places[text as usize];
            for author in self.authors(text) {
                let labels = [
                    &self.counted[self.annotators[at]].participant,
                    &(self.record(text) + 1).to_string(),
                    &self.key.systems[author.system],
                    &author.rank.to_string(),
                    &self.key.study.questions[question].texts[index],
                ];
                let marks = self.measures.iter().map(|m| Figure::new(m.values[at].1));
                section.row(&labels.map(String::as_str), marks);
            }
        }
        section.on_request()
    }
}

pub fn error_sections(
    key: &Key,
    counted: &[Answers],
    options: &AnalysisOptions,
) -> Result<Vec<Section>, StudyError> {
    let names = Mistake::ALL.map(Mistake::name).into_iter();
    let names: Vec<_> = names.chain(OVERALL.map(|(name, _)| name)).collect();
    let marks = Marks::new(key, counted, &names, |judgement, _| {
        let Judgement::Errors(found) = judgement else {
            return Vec::new();
        };
        let overall = OVERALL.map(|(_, spoils)| !found.iter().copied().any(spoils));
        let kinds = Mistake::ALL.map(|kind| found.contains(&kind));
        kinds.into_iter().chain(overall).collect()
    });
    let (mut ratings, _) = marks.by_author(options)?;
    let errors = error_table(&ratings);
    let kinds: Vec<_> = ratings.criteria.drain(..Mistake::ALL.len()).collect();
    let mut sections = vec![
        errors,
        intervals("correct", "Correct texts", &ratings, &ratings.criteria),
        by_length(key, &ratings),
        differences(&ratings),
        marks.agreement(),
        correlations(&ratings),
        intervals("intervals", "Texts with errors", &ratings, &kinds).on_request(),
        marks.unblinded(),
    ];
    sections.retain(|section| !section.table.rows.is_empty());
    Ok(sections)
}

/// For each system, the percentage of its texts with a mark. Annotators of one text share its vote.
fn shares(ratings: &Ratings, measure: &Measure) -> Vec<Figure> {
    let of_system = |items: Vec<(u32, Tally)>| share(items.iter().map(|i| i.1.mean()).collect());
    ratings
        .by_system(measure)
        .into_iter()
        .map(of_system)
        .collect()
}

fn system_columns(ratings: &Ratings) -> impl Iterator<Item = (&String, usize)> {
    ratings.systems.iter().map(|system| (system, 1))
}

/// Table 5.
fn error_table(ratings: &Ratings) -> Section {
    let title = "Affected texts (%)";
    let mut section = Section::new("errors", title, &["criterion"], system_columns(ratings));
    for measure in &ratings.criteria {
        let figures = shares(ratings, measure).into_iter();
        section.row(
            &[&measure.name],
            figures.map(|share| Figure::new(share.value)),
        );
    }
    section
}

fn intervals(name: &'static str, title: &str, ratings: &Ratings, measures: &[Measure]) -> Section {
    let columns = [("%", 1), ("low", 1), ("high", 1), ("texts", 0)];
    let mut section = Section::new(name, title, &["criterion", "system"], columns);
    for measure in measures {
        let figures: Vec<_> = (ratings
            .systems
            .iter()
            .cloned()
            .zip(shares(ratings, measure)))
        .collect();
        for ((system, share), items) in figures.iter().zip(ratings.by_system(measure)) {
            let figures = with_ends(*share).into_iter().chain([count(items.len())]);
            section.row(&[&measure.name, system], figures);
        }
        section.charts.push(Chart::intervals(
            &format!("{} (%)", measure.name),
            1,
            figures,
        ));
    }
    section.noted("Low and high bound Wilson's 95% interval.")
}

/// In percentage points, as the other tables are.
fn differences(ratings: &Ratings) -> Section {
    let mut percentages = ratings.clone();
    let values = percentages.criteria.iter_mut().flat_map(|c| &mut c.values);
    values.for_each(|(_, value)| *value *= 100.0);
    Pairs::new(&percentages).section(ratings)
}

fn by_length(key: &Key, ratings: &Ratings) -> Section {
    let title = "All correct (%), by the number of facts";
    let mut section = Section::new("lengths", title, &["facts"], system_columns(ratings));
    let mut lengths = BTreeMap::<usize, Vec<Tally>>::new();
    let systems = ratings.by_system(&ratings.criteria[OVERALL.len() - 1]);
    for (system, items) in systems.iter().enumerate() {
        for (record, correct) in items {
            let tallies = lengths.entry(key.records[*record as usize].facts.len());
            tallies.or_insert_with(|| vec![Tally::default(); systems.len()])[system]
                .add(correct.mean());
        }
    }
    for (length, tallies) in lengths {
        let figures = tallies.iter().map(|t| Figure::new(100.0 * t.mean()));
        section.row(&[&length.to_string()], figures);
    }
    section
}

/// Starts with Table 7.
pub fn n_best_sections(
    key: &Key,
    counted: &[Answers],
    options: &AnalysisOptions,
) -> Result<Vec<Section>, StudyError> {
    let marks = Marks::new(
        key,
        counted,
        &["correct"],
        |judgement, text| match judgement {
            Judgement::Correct(marks) => vec![marks[text]],
            _ => Vec::new(),
        },
    );
    let (ratings, ranks) = marks.by_author(options)?;
    let correct = ratings.tallies(&ratings.criteria[0]);
    let marked = || (0..correct.len()).filter(|&text| correct[text].count > 0);
    // A system with no text for a record that was marked has no correct one.
    let records: BTreeSet<_> = marked().map(|text| ratings.texts[text].item).collect();
    let records: Vec<_> = records.into_iter().collect();
    let systems = 0..key.systems.len() as u32;
    let texts =
        (records.iter()).flat_map(|&item| systems.clone().map(move |system| Text { system, item }));
    let mut lists = Ratings {
        systems: key.systems.clone(),
        texts: texts.collect(),
        ..Ratings::default()
    };
    let depths = [1, 2, 5, 30].into_iter().filter(|&n| n < key.n_best);
    for depth in depths.chain([key.n_best]) {
        let mut values: Vec<_> = (0..lists.texts.len() as u32)
            .map(|list| (list, 0.0))
            .collect();
        for text in marked().filter(|&text| ranks[text] <= depth) {
            let Text { system, item } = ratings.texts[text];
            let record = records.partition_point(|&record| record < item);
            values[record * key.systems.len() + system as usize].1 += correct[text].mean();
        }
        let name = format!("c@{depth}");
        lists.criteria.push(Measure { name, values });
    }
    let mut sections = vec![
        correct_at_n(&lists, records.len()),
        Pairs::new(&lists).section(&lists),
        marks.agreement(),
        correlations(&ratings),
        marks.unblinded(),
    ];
    sections.retain(|section| !section.table.rows.is_empty());
    Ok(sections)
}

fn correct_at_n(lists: &Ratings, records: usize) -> Section {
    let columns = lists.criteria.iter().map(|depth| (&depth.name, 1));
    let title = "Correct texts among the best n";
    let mut section = Section::new("n-best", title, &["system"], columns);
    let mut lines = vec![Vec::new(); lists.systems.len()];
    for depth in &lists.criteria {
        let of_system = |items: Vec<(u32, Tally)>| {
            mean(&items.iter().map(|(_, list)| list.sum).collect::<Vec<_>>())
        };
        let means: Vec<_> = lists.by_system(depth).into_iter().map(of_system).collect();
        (lines.iter_mut().zip(&means)).for_each(|(line, &mean)| line.push(mean));
        section.charts.push(Chart::intervals(
            &depth.name,
            1,
            lists.systems.iter().cloned().zip(means).collect(),
        ));
    }
    for (system, figures) in lists.systems.iter().zip(lines) {
        section.row(&[system], figures);
    }
    section.noted(format!(
        "Means over {}; ± is half of a 95% interval.",
        crate::record::counted(records, "record")
    ))
}
