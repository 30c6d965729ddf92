mod annotation;
mod design;
mod files;
mod ratings;
mod survey;

use super::*;
use crate::metrics::Style;
use crate::record::Record;

/// Pubs with two to four facts and a reference each.
fn pubs(count: usize) -> Vec<Record> {
    let record = |number: usize| {
        let name = format!("Pub {number}");
        let facts = [
            ("name", &name[..]),
            ("area", "docks"),
            ("food", "Thai"),
            ("near", "Mill"),
        ];
        Record {
            references: vec![format!("Come to {name}.")],
            ..Record::from_attributes(facts.into_iter().take(2 + number % 3))
        }
    };
    (0..count).map(record).collect()
}

/// Systems whose texts end in their own number, and then in the text's rank.
fn entrants(draw: &Draw, systems: usize, n_best: usize) -> Vec<Entrant> {
    let entrant = |system: usize| {
        let list = |record: &Record| {
            let text = |rank| format!("{} is good in way {system}.{rank}.", record.facts[0].value);
            (1..=n_best).map(text).collect()
        };
        Entrant {
            name: format!("secret-{system}"),
            texts: draw.records().map(list).collect(),
        }
    };
    (0..systems).map(entrant).collect()
}

fn survey_of(
    data: &[Record],
    systems: usize,
    seed: u64,
    size: SurveySize,
) -> Result<Design, StudyError> {
    let draw = Draw::for_survey(data, seed, size);
    draw.survey(&entrants(&draw, systems, 1), size)
}

fn small_survey() -> Key {
    survey_of(&pubs(30), 2, 0, SurveySize::default())
        .unwrap()
        .key
}

/// The answers of one who judges each question, by its index, as `judge` does.
fn answers(key: &Key, participant: usize, judge: impl Fn(usize) -> Judgement) -> Answers {
    let answer = |question| Answer {
        question: question + 1,
        judgement: judge(question),
    };
    Answers {
        study: key.study.id.clone(),
        participant: format!("{participant:016x}"),
        revision: 50,
        mirrored: false,
        answers: (0..key.origins.len()).map(answer).collect(),
    }
}

/// One who rates a system by `liking`, and prefers the one that they like more.
fn rater(key: &Key, participant: usize, liking: [u8; 3]) -> Answers {
    answers(key, participant, |question| {
        let ratings = key.pair(question).map(|system| liking[system]);
        Judgement::Rated(Rated {
            clarity: ratings,
            fluency: ratings,
            natural: usize::from(ratings[1] > ratings[0]),
        })
    })
}

fn file(name: &str, answers: &Answers) -> AnswerFile {
    AnswerFile {
        name: name.to_owned(),
        bytes: answers.to_json().into_bytes(),
    }
}

fn analysed(key: &Key, all: &[Answers]) -> Analysis {
    let files: Vec<_> = all.iter().map(|own| file(&own.file_name(), own)).collect();
    analyse_study(key, &files, &AnalysisOptions::default()).unwrap()
}

/// The rows of the tables of a name as they are printed, with single spaces.
fn rows(analysis: &Analysis, name: &str) -> Vec<String> {
    let mut rows = Vec::new();
    for section in analysis.sections.iter().filter(|s| s.name == name) {
        let text = section.table.render_upright(Style::Text);
        let lines = text.lines().skip(1).take(section.table.rows.len());
        rows.extend(lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")));
    }
    rows
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(0),
        failure_persistence: None,
        ..Default::default()
    }
}
