//! The survey of Poulter 2019, section 5.1: pairs of texts, some of them with the reference.

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;
use rustc_hash::FxHashSet;

use super::{Design, Draw, Entrant};
use crate::record::{Record, counted};
use crate::study::error::StudyError;
use crate::study::key::{Author, Origin, REFERENCE};
use crate::study::questions::{Question, Task};

/// The paper's own numbers.
const QUESTIONS_PER_PAIR: usize = 6;
const CONTROLS_PER_SYSTEM: usize = 2;
/// With many systems, the usual survey is cut to this, if each pair can still meet.
const USUAL_LIMIT: usize = 40;

/// The length of a survey. What is left open follows from the number of systems.
#[derive(Clone, Copy, Debug, Default)]
pub struct SurveySize {
    /// All questions, the controls among them.
    pub questions: Option<usize>,
    /// The questions that set a system against the reference.
    pub controls: Option<usize>,
}

type Pair = [usize; 2];

impl<'a> Draw<'a> {
    /// Far more records than questions, since a pair of equal texts cannot be asked about.
    pub fn for_survey(data: &'a [Record], seed: u64, size: SurveySize) -> Self {
        let wanted = size.questions.max(size.controls).unwrap_or(0);
        let pool = wanted.saturating_mul(5).max(200);
        let mut draw = Self::at_random(data, seed, data.len());
        let (mut seen, mut with_references) = (0, 0);
        draw.indices.retain(|&index| {
            let has_references = !data[index].references.is_empty();
            seen += 1;
            with_references += usize::from(has_references);
            seen <= pool || has_references && with_references <= pool
        });
        draw
    }

    /// No record and no text comes twice, and each system is on either side equally often.
    pub fn survey(&self, entrants: &[Entrant], size: SurveySize) -> Result<Design, StudyError> {
        self.check(entrants)?;
        let mut random = self.secret_random(entrants);
        let mut systems: Vec<_> = entrants.iter().map(|e| e.name.clone()).collect();
        systems.push(REFERENCE.to_owned());
        let texts_of = |(at, record): (usize, &Record)| -> Vec<String> {
            let best = |entrant: &Entrant| self.shown(entrant.texts[at].first().map_or("", |t| t));
            let reference = self.shown_reference(record, &mut random);
            entrants.iter().map(best).chain([reference]).collect()
        };
        let texts: Vec<_> = self.records().enumerate().map(texts_of).collect();

        let with_references = texts.iter().filter(|t| !t[entrants.len()].is_empty());
        let with_references = with_references.count();
        let (comparisons, controls) = size.settle(entrants.len(), texts.len(), with_references)?;
        let wanted = pairings(entrants.len(), comparisons, controls);
        let (mut asked, unmet) = assign(&wanted, &texts, &mut random);
        let mut notes = Vec::new();
        let met = |pair: &Pair| asked.iter().filter(|(other, _)| other == pair).count();
        if let Some([a, b]) = unmet.into_iter().min_by_key(met) {
            let shortage = format!(
                "too few records have texts of {} and {} that differ",
                systems[a], systems[b]
            );
            let is_set = size.questions.is_some() || size.controls.is_some();
            if is_set || met(&[a, b]) == 0 {
                return Err(StudyError::Unfit(format!(
                    "{shortage}; give more data, other systems or fewer --questions"
                )));
            }
            notes.push(format!("the survey is shorter, since {shortage}"));
        }
        if controls == 0 {
            systems.pop();
            if size.controls.is_none() && with_references == 0 {
                notes.push("there are no controls, since the data has no reference texts".into());
            }
        }

        choose_sides(&mut asked, systems.len(), &mut random);
        asked.shuffle(&mut random);
        let lay_out = |(pair, record): (Pair, usize)| {
            let question = Question {
                facts: Vec::new(),
                texts: pair.map(|system| texts[record][system].clone()).into(),
            };
            let authors = pair.map(|system| vec![Author { system, rank: 1 }]).into();
            (question, Origin { record, authors })
        };
        let laid_out = asked.into_iter().map(lay_out).collect();
        let mut design = self.finish(Task::Survey, systems, laid_out)?;
        design.notes.extend(notes);
        Ok(design)
    }
}

impl SurveySize {
    /// The numbers of questions between two systems, and of controls.
    fn settle(
        self,
        systems: usize,
        records: usize,
        with_references: usize,
    ) -> Result<(usize, usize), StudyError> {
        let unfit = |cause: String| Err(StudyError::Unfit(cause));
        if systems == 0 || systems == 1 && with_references == 0 {
            return unfit(
                "a survey needs two systems, or one and data with reference texts; \
                 name them with --system or as output files"
                    .into(),
            );
        }
        let pairs = systems * (systems - 1) / 2;
        let usual_controls = match (pairs, with_references) {
            (_, 0) => 0,
            (0, _) => 10,
            _ => CONTROLS_PER_SYSTEM * systems,
        };
        let usual = QUESTIONS_PER_PAIR * pairs + usual_controls;
        let questions = self.questions.unwrap_or_else(|| match self.controls {
            Some(controls) => controls.saturating_add(QUESTIONS_PER_PAIR * pairs),
            None => usual.min(USUAL_LIMIT.max(pairs + systems)).min(records),
        });
        let controls = self.controls.unwrap_or_else(|| {
            // As many for each system, where there is room for that.
            let share = questions.saturating_mul(usual_controls) / usual;
            let even = (share / systems).max(1) * systems;
            let room = questions.saturating_sub(pairs).min(with_references);
            if pairs == 0 {
                questions
            } else {
                even.min(room)
            }
        });
        if questions.max(pairs) > records {
            unfit(format!(
                "each question needs a record of its own, and the data has {} for {}; \
                 give more data, fewer systems or fewer --questions",
                counted(records, "record"),
                counted(questions.max(pairs), "question"),
            ))
        } else if controls > with_references {
            unfit(format!(
                "each control needs a record with a reference text, and the data has {with_references} for {controls}; ask for fewer"
            ))
        } else if pairs == 0 && (controls != questions || questions == 0) {
            unfit("with one system every question is a control; leave out --controls".into())
        } else if questions < controls + pairs {
            unfit(format!(
                "each pair of systems must meet, which with {} takes {} questions; raise --questions",
                counted(controls, "control"),
                controls + pairs
            ))
        } else {
            Ok((questions - controls, controls))
        }
    }
}

/// Takes the pairs in turn, controls first since fewer records suit them. The reference is the
/// system after the last.
fn pairings(systems: usize, comparisons: usize, controls: usize) -> Vec<Pair> {
    // Neighbours come first, so that a last, short round still spreads over the systems.
    let pairs = (1..systems).flat_map(|gap| (0..systems - gap).map(move |a| [a, a + gap]));
    let with_reference = (0..systems).map(|system| [system, systems]);
    (with_reference.cycle().take(controls))
        .chain(pairs.cycle().take(comparisons))
        .collect()
}

/// Gives each pair a record whose two texts are new and differ. Also returns those that got none.
fn assign(
    wanted: &[Pair],
    texts: &[Vec<String>],
    random: &mut Pcg64,
) -> (Vec<(Pair, usize)>, Vec<Pair>) {
    let mut free: Vec<_> = (0..texts.len()).collect();
    free.shuffle(random);
    let mut used = FxHashSet::from_iter([""]);
    let (mut asked, mut unmet) = (Vec::new(), Vec::new());
    for &pair in wanted {
        let of = |record: usize| pair.map(|system| texts[record][system].as_str());
        let suits = |[a, b]: [&str; 2]| a != b && !used.contains(a) && !used.contains(b);
        if unmet.contains(&pair) {
            continue;
        }
        if let Some(at) = free.iter().rposition(|&record| suits(of(record))) {
            let record = free.remove(at);
            used.extend(of(record));
            asked.push((pair, record));
        } else {
            unmet.push(pair);
        }
    }
    (asked, unmet)
}

/// Turns half of each pair's questions round. An odd one evens out its systems' sides so far.
fn choose_sides(asked: &mut [(Pair, usize)], systems: usize, random: &mut Pcg64) {
    asked.sort_by_key(|&(pair, _)| pair);
    let mut times_first = vec![0; systems];
    for same in asked.chunk_by_mut(|a, b| a.0 == b.0) {
        let [a, b] = same[0].0;
        let mut turned = same.len() / 2;
        if same.len() % 2 == 1 {
            let is_turned = (times_first[a], random.random()) > (times_first[b], false);
            turned += usize::from(is_turned);
            times_first[a] += if is_turned { -1 } else { 1 };
            times_first[b] += if is_turned { 1 } else { -1 };
        }
        same.shuffle(random);
        same[..turned]
            .iter_mut()
            .for_each(|(pair, _)| pair.reverse());
    }
}
