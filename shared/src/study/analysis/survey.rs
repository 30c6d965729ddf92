//! A survey's tables: those of Poulter 2019, section 6.3, and the tests that it lacks.

use std::collections::BTreeMap;

use super::intake::controls;
use super::ratings::{agreement, correlations, means};
use super::report::{Chart, Section, count, with_ends};
use super::{AnalysisOptions, score};
use crate::metrics::{Figure, Spread, bonferroni};
use crate::study::answers::{Answers, Judgement, Rated};
use crate::study::error::StudyError;
use crate::study::key::Key;
use crate::study::ratings::{Measure, Ratings, Text};
use crate::study::statistics::{Level, Tally, alpha, mean, pearson, share, signed_rank};

const CRITERIA: [&str; 2] = ["clarity", "fluency"];

/// One answer, turned so that the system that the key names first comes first.
#[derive(Clone, Copy)]
struct Verdict {
    participant: usize,
    question: usize,
    /// The differences in clarity and in fluency, and 1 if the first system was preferred.
    values: [f64; 3],
}

const PREFERRED: usize = 2;

/// The answers to all questions between two systems.
struct Meeting<'a> {
    names: [&'a str; 2],
    is_control: bool,
    verdicts: Vec<Verdict>,
}

impl Meeting<'_> {
    fn name(&self) -> String {
        self.names.join(" over ")
    }

    fn grouped(&self, group: fn(&Verdict) -> usize) -> BTreeMap<usize, [Tally; 3]> {
        let mut groups = BTreeMap::<usize, [Tally; 3]>::new();
        for verdict in &self.verdicts {
            let tallies = groups.entry(group(verdict)).or_default();
            (tallies.iter_mut().zip(verdict.values)).for_each(|(tally, value)| tally.add(value));
        }
        groups
    }

    fn by_question(&self) -> BTreeMap<usize, [Tally; 3]> {
        self.grouped(|verdict| verdict.question)
    }

    fn by_participant(&self) -> BTreeMap<usize, [Tally; 3]> {
        self.grouped(|verdict| verdict.participant)
    }
}

fn column(groups: &BTreeMap<usize, [Tally; 3]>, at: usize) -> Vec<f64> {
    groups.values().map(|tallies| tallies[at].mean()).collect()
}

/// Every answer, with the indices of its participant and its question.
fn all_rated(counted: &[Answers]) -> impl Iterator<Item = (usize, usize, Rated)> {
    (counted.iter().enumerate()).flat_map(|(participant, own)| {
        own.answers
            .iter()
            .filter_map(move |answer| match answer.judgement {
                Judgement::Rated(rated) => Some((participant, answer.question - 1, rated)),
                _ => None,
            })
    })
}

pub fn sections(
    key: &Key,
    counted: &[Answers],
    options: &AnalysisOptions,
) -> Result<Vec<Section>, StudyError> {
    let (ratings, meetings) = (ratings(key, counted, options)?, meetings(key, counted));
    let mut sections = vec![means(&ratings, None)];
    sections.extend(by_question(&ratings));
    sections.extend([
        thresholds(&meetings),
        preferences(&meetings),
        preference_correlations(&meetings),
        tests(&meetings),
        survey_agreement(key, counted, &ratings),
        correlations(&ratings),
        participants(key, counted),
        unblinded(key, counted).on_request(),
    ]);
    sections.retain(|section| !section.table.rows.is_empty());
    Ok(sections)
}

/// The texts of question `q` have the indices `2q` and `2q + 1`.
fn ratings(
    key: &Key,
    counted: &[Answers],
    options: &AnalysisOptions,
) -> Result<Ratings, StudyError> {
    let places = (0..key.origins.len()).flat_map(|question| [(question, 0), (question, 1)]);
    let places: Vec<_> = places.collect();
    let text = |&(question, index): &(usize, usize)| Text {
        system: key.pair(question)[index] as u32,
        item: question as u32,
    };
    let mut criteria = CRITERIA.map(Measure::named);
    for (_, question, rated) in all_rated(counted) {
        for (criterion, values) in criteria.iter_mut().zip([rated.clarity, rated.fluency]) {
            let texts = 2 * question as u32..;
            criterion.values.extend(texts.zip(values.map(f64::from)));
        }
    }
    let mut ratings = Ratings {
        systems: key.systems.clone(),
        texts: places.iter().map(text).collect(),
        criteria: criteria.into(),
        ..Ratings::default()
    };
    score(key, &mut ratings, &places, &options.metrics)?;
    Ok(ratings)
}

/// The controls come first, as in the paper.
fn meetings<'a>(key: &'a Key, counted: &[Answers]) -> Vec<Meeting<'a>> {
    let mut verdicts = BTreeMap::<[usize; 2], Vec<Verdict>>::new();
    for (participant, question, rated) in all_rated(counted) {
        let pair = key.pair(question);
        let first = usize::from(pair[0] > pair[1]);
        let difference = |of: [u8; 2]| f64::from(of[first]) - f64::from(of[1 - first]);
        let preferred = f64::from(rated.natural == first);
        let verdict = Verdict {
            participant,
            question,
            values: [
                difference(rated.clarity),
                difference(rated.fluency),
                preferred,
            ],
        };
        (verdicts.entry([pair[first], pair[1 - first]]).or_default()).push(verdict);
    }
    let meeting = |(pair, verdicts): ([usize; 2], _)| Meeting {
        names: pair.map(|system| key.systems[system].as_str()),
        is_control: key.is_reference(pair[1]),
        verdicts,
    };
    let mut meetings: Vec<_> = verdicts.into_iter().map(meeting).collect();
    meetings.sort_by_key(|meeting| !meeting.is_control);
    meetings
}

/// Tables 6 to 8.
fn by_question(ratings: &Ratings) -> impl Iterator<Item = Section> {
    let [clarity, fluency] = [0, 1].map(|at| ratings.by_system(&ratings.criteria[at]));
    let systems = ratings.systems.iter().zip(clarity.into_iter().zip(fluency));
    let rated = systems.filter(|(_, (clarity, _))| !clarity.is_empty());
    rated.map(|(system, (clarity, fluency))| {
        let title = format!("Mean ratings by question: {system}");
        let columns = CRITERIA.map(|name| (name, 2));
        let mut section = Section::new("questions", title, &["question"], columns);
        let means = [&clarity, &fluency]
            .map(|items| items.iter().map(|(_, own)| own.mean()).collect::<Vec<_>>());
        for (at, (question, _)) in clarity.iter().enumerate() {
            let figures = means.iter().map(|means| Figure::new(means[at]));
            section.row(&[&(question + 1).to_string()], figures);
        }
        let spreads = means.map(|means| Spread::of(&means));
        section.row(&["mean"], spreads.map(|spread| Figure::new(spread.mean)));
        let deviations = spreads.map(|spread| spread.deviation.unwrap_or(f64::NAN));
        section.row(&["sd"], deviations.map(Figure::new));
        section
    })
}

/// Table 9, with a row for each of its columns.
fn thresholds(meetings: &[Meeting]) -> Section {
    const THRESHOLDS: [(&str, f64); 5] = [
        ("100%", 1.0),
        ("≥75%", 0.75),
        ("≥50%", 0.5),
        ("≥25%", 0.25),
        ("≥0%", 0.0),
    ];
    let mut section = Section::new(
        "thresholds",
        "Participants (%) who preferred a system in at least so many of its questions",
        &["prefer", "over"],
        THRESHOLDS.map(|(name, _)| (name, 1)),
    );
    for meeting in meetings {
        let shares = column(&meeting.by_participant(), PREFERRED);
        let reaching = |(_, least): (_, f64)| {
            let reaches = shares.iter().map(|&share| f64::from(share >= least));
            Figure::new(100.0 * reaches.collect::<Tally>().mean())
        };
        section.row(&meeting.names, THRESHOLDS.map(reaching));
    }
    section
}

fn preferences(meetings: &[Meeting]) -> Section {
    let shares = ["%", "low", "high"].map(|name| (name, 1));
    let mut section = Section::new(
        "preferences",
        "Preference by question",
        &["prefer", "over", "question"],
        shares.into_iter().chain(CRITERIA.map(|name| (name, 2))),
    );
    for meeting in meetings {
        let mut figures = Vec::new();
        for (question, [clarity, fluency, preferred]) in meeting.by_question() {
            let (number, [a, b]) = ((question + 1).to_string(), meeting.names);
            let differences = [clarity, fluency].map(|tally| Figure::new(tally.mean()));
            let ends = with_ends(share(preferred));
            section.row(&[a, b, &number], ends.into_iter().chain(differences));
            figures.push((format!("question {number}"), share(preferred)));
        }
        section.charts.push(Chart::intervals(
            &format!("{} (%)", meeting.name()),
            1,
            figures,
        ));
    }
    section.noted("Low and high bound Wilson's 95% interval. Clarity and fluency are differences of mean ratings.")
}

/// Table 10.
fn preference_correlations(meetings: &[Meeting]) -> Section {
    let figures = [
        ("r", 3),
        ("low", 3),
        ("high", 3),
        ("p", 4),
        ("questions", 0),
    ];
    let mut section = Section::new(
        "correlation",
        "Pearson's r between a difference in ratings and the preference",
        &["prefer", "over", "difference in"],
        figures,
    );
    let has_two_systems = meetings.iter().any(|meeting| !meeting.is_control);
    let mut series = [Vec::new(), Vec::new()];
    for meeting in meetings.iter().filter(|m| m.is_control != has_two_systems) {
        let questions = meeting.by_question();
        let preferred = column(&questions, PREFERRED);
        for (at, criterion) in CRITERIA.into_iter().enumerate() {
            let (differences, [a, b]) = (column(&questions, at), meeting.names);
            let r = pearson(&differences, &preferred);
            let p_value = Figure::new(r.p_value.unwrap_or(f64::NAN));
            let figures = with_ends(r)
                .into_iter()
                .chain([p_value, count(questions.len())]);
            section.row(&[a, b, criterion], figures);
            let points = differences.iter().zip(&preferred);
            series[at].extend(points.map(|(&x, &y)| [x, 100.0 * y]));
        }
    }
    let chart = |(criterion, points)| Chart::Scatter {
        x_title: format!("difference in {criterion}"),
        y_title: "preferred (%)".into(),
        points,
    };
    section.charts = CRITERIA.into_iter().zip(series).map(chart).collect();
    section
}

fn tests(meetings: &[Meeting]) -> Section {
    let mut section = Section::new(
        "tests",
        "Differences between systems",
        &["system", "against", "criterion"],
        [
            ("difference", 2),
            ("p, participants", 4),
            ("p, questions", 4),
        ],
    );
    for meeting in meetings {
        let groups = [meeting.by_participant(), meeting.by_question()];
        for (at, criterion) in CRITERIA.into_iter().chain(["naturalness"]).enumerate() {
            let [participants, questions] = [0, 1].map(|by| {
                let means = column(&groups[by], at).into_iter();
                let centred = |mean| {
                    if at == PREFERRED {
                        2.0 * mean - 1.0
                    } else {
                        mean
                    }
                };
                means.map(centred).collect::<Vec<_>>()
            });
            let p_values = [&participants, &questions]
                .map(|values| Figure::new(bonferroni(signed_rank(values).p_value, meetings.len())));
            let [a, b] = meeting.names;
            section.row(
                &[a, b, criterion],
                [mean(&participants)].into_iter().chain(p_values),
            );
        }
    }
    section
        .noted("± is half of a 95% interval over participants. Naturalness runs from -1 (never preferred) to 1 (always).")
        .noted("Wilcoxon's signed-rank test, with Bonferroni's correction for all pairs.")
        .noted("The first p asks whether other people would agree on these texts; the second, whether other texts would do so too.")
}

fn survey_agreement(key: &Key, counted: &[Answers], ratings: &Ratings) -> Section {
    let mut section = agreement(ratings);
    if !section.table.rows.is_empty() {
        // Choices are coded by system: the side that a text was given is chance.
        let choice = |(_, question, rated): (usize, usize, Rated)| {
            let pair = key.pair(question);
            let is_first = pair[rated.natural] < pair[1 - rated.natural];
            (question as u32, f64::from(is_first))
        };
        let choices: Vec<_> = all_rated(counted).map(choice).collect();
        let alpha = Figure::new(alpha(&choices, Level::Interval));
        let texts = section.table.rows[0].figures[2];
        section.row(&["naturalness"], [alpha, alpha, texts]);
        section = section
            .noted("Naturalness is a choice of two, so both of its alphas are the nominal one.");
    }
    section
}

fn participants(key: &Key, counted: &[Answers]) -> Section {
    let names = [
        "questions",
        "controls",
        "preferred the reference",
        "chose text A (%)",
    ];
    let mut section = Section::new(
        "participants",
        "Participants and their controls",
        &["participant"],
        names.map(|name| (name, 0)),
    );
    for answers in counted {
        let rated = all_rated(std::slice::from_ref(answers));
        let shown_first = usize::from(answers.mirrored);
        let sides: Tally = (rated.map(|(_, _, r)| f64::from(r.natural == shown_first))).collect();
        let Tally { sum, count: asked } = controls(key, answers);
        let figures = [sides.count as f64, asked as f64, sum, 100.0 * sides.mean()];
        section.row(&[&answers.participant], figures.map(Figure::new));
    }
    section
}

fn unblinded(key: &Key, counted: &[Answers]) -> Section {
    let mut section = Section::new(
        "answers",
        "Every answer",
        &["participant", "item", "system", "text"],
        ["clarity", "fluency", "preferred"].map(|name| (name, 0)),
    );
    for (participant, question, rated) in all_rated(counted) {
        for (index, system) in key.pair(question).into_iter().enumerate() {
            let labels = [
                &counted[participant].participant,
                &(question + 1).to_string(),
                &key.systems[system],
                &key.study.questions[question].texts[index],
            ];
            let values = [
                rated.clarity[index],
                rated.fluency[index],
                (rated.natural == index).into(),
            ];
            section.row(
                &labels.map(String::as_str),
                values.map(|v| Figure::new(v.into())),
            );
        }
    }
    section
}
