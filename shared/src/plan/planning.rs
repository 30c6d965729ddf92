//! All that a planned model learns from its corpus besides its weights.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::align::{Aligned, Role, align};
use super::graph::{Graph, given_gender};
use super::grounds::{Grounds, act_key};
use super::lessons::remixes;
use super::planner::{Planner, Share};
use super::precedent::{Precedents, joins};
use super::sketch::{Hidden, Sketch};
use super::surface::{Spellings, Surfaces};
use super::treatment::{Property, Treatment, treatments};
use super::trim::{opens_badly, trimmed};
use super::usage::Usage;
use super::{MAX_FACTS, Plan, count};
use crate::check::{Checker, RecordCheck, Wordings, WordingsError, learn_wordings, property_key};
use crate::record::{Record, Shape};
use crate::text::Capitals;

/// Records that are aligned at a time, which bounds the memory of a large corpus.
pub(super) const CHUNK: usize = 2048;
/// The most records that wordings and capitals are learned from.
const SAMPLE: usize = 20_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Planning {
    /// A wordings file; `None` where the shipped ones know the corpus.
    wordings: Option<String>,
    pub(super) properties: BTreeMap<String, Property>,
    /// For each dialogue act, how many of its texts are questions.
    acts: BTreeMap<String, Share>,
    planner: Planner,
    /// How many more lessons each text gives, with its sentences in other orders.
    pub(super) remixes: usize,
    /// Whether sentences are shortened to their facts before they are aligned.
    #[serde(default)]
    trims: bool,
    pub(super) surfaces: Surfaces,
    pub(super) grounds: Grounds,
    pub(super) precedents: Precedents,
}

pub(super) struct Reading<'a> {
    pub graph: Graph<'a>,
    pub roles: Vec<Role>,
    /// Each reference, shortened if need be, and its alignment.
    pub texts: Vec<(Cow<'a, str>, Aligned)>,
}

impl Planning {
    /// All but the precedents, which come from the lessons.
    pub(super) fn observe(records: &[Record]) -> (Self, Checker, Capitals) {
        let mut planning = Self {
            wordings: own_wordings(records),
            remixes: remixes(records.iter().map(|record| record.references.len()).sum()),
            ..Self::default()
        };
        let checker = planning
            .checker()
            .expect("learned wordings are well formed");
        planning.trims = mostly_opens_badly(records, &checker);
        planning.properties = treatments(records, &checker);
        let (mut spellings, mut sample) = (Spellings::default(), Vec::new());
        // A text that leaves a fact unsaid may only have put it in words that the check lacks.
        let (mut whole, mut all, mut whole_share) =
            (Usage::default(), Usage::default(), Share::default());
        for chunk in records.chunks(CHUNK) {
            let readings: Vec<_> = chunk
                .par_iter()
                .filter_map(|r| planning.read(r, &checker))
                .collect();
            for Reading {
                graph,
                roles,
                texts,
            } in readings
            {
                spellings.observe_record(&graph);
                for (text, aligned) in texts {
                    spellings.observe(&graph, &text, &aligned);
                    if let Some(act) = &graph.record.act {
                        count(&mut planning.acts, &act_key(act), |share| {
                            share.add(text.contains('?'))
                        });
                    }
                    let plan = super::lessons::plan_of(aligned.sentences.iter());
                    if (1..=MAX_FACTS).contains(&plan.facts().count()) {
                        planning.planner.observe(&graph, &plan);
                    }
                    let is_whole = planning.unsaid(&graph, &aligned) == 0;
                    whole_share.add(is_whole);
                    for sentence in aligned.sentences.into_iter().filter(|s| !s.is_faulty) {
                        all.observe(&graph, &roles, &sentence);
                        if is_whole {
                            whole.observe(&graph, &roles, &sentence);
                        }
                        if sample.len() < 5 * SAMPLE {
                            sample.push(sentence.text);
                        }
                    }
                }
            }
        }
        let usage = if whole_share.near(0.5) > 0.25 {
            whole
        } else {
            all
        };
        let names = planning
            .properties
            .values()
            .map(|known| known.name.as_str());
        planning.grounds = usage.grounds(names);
        planning.surfaces =
            spellings.surfaces(records.first().map_or(Shape::Attributes, |r| r.shape));
        (
            planning,
            checker,
            Capitals::learn(sample.iter().map(String::as_str)),
        )
    }

    /// The learned wordings, as a file for `utter check --wordings`.
    pub fn wordings(&self) -> Option<&str> {
        self.wordings.as_deref()
    }

    /// The check that judges this model's texts.
    pub fn checker(&self) -> Result<Checker, WordingsError> {
        Ok(match &self.wordings {
            Some(source) => Checker::only(vec![Wordings::parse("the model's wordings", source)?]),
            None => Checker::with(Vec::new()),
        })
    }

    /// Each property of the corpus, as the corpus first spelt it.
    pub fn treatments(&self) -> impl Iterator<Item = (&str, Treatment)> {
        (self.properties.values()).map(|property| (property.name.as_str(), property.treatment))
    }

    /// Whether the corpus had this property.
    pub fn knows(&self, property: &str) -> bool {
        self.properties.contains_key(&property_key(property))
    }

    /// How many facts a text leaves out, of the properties that other texts say.
    pub(super) fn unsaid(&self, graph: &Graph, aligned: &Aligned) -> usize {
        let is_said_elsewhere = |&&fact: &&usize| self.treatment(graph, fact) != Treatment::Unsaid;
        aligned.unsaid.iter().filter(is_said_elsewhere).count()
    }

    fn treatment(&self, graph: &Graph, fact: usize) -> Treatment {
        let known = self.properties.get(&graph.links[fact].property);
        known.map_or(Treatment::Unsaid, |known| known.treatment)
    }

    fn roles(&self, graph: &Graph, check: &RecordCheck) -> Vec<Role> {
        let role = |fact: usize| match self.treatment(graph, fact) {
            _ if is_implied(graph.record, check, fact) => Role::Implied,
            Treatment::Paraphrased => Role::Worded,
            _ if check.is_answer(fact) => Role::Worded,
            _ => Role::Copied,
        };
        (0..graph.links.len()).map(role).collect()
    }

    /// Aligns a record's references. `None` if it has too many entities for one plan.
    pub(super) fn read<'a>(&self, record: &'a Record, checker: &Checker) -> Option<Reading<'a>> {
        let graph = Some(Graph::of(record)).filter(|graph| graph.entities.len() <= 128)?;
        let check = checker.prepare(record);
        let roles = self.roles(&graph, &check);
        let texts = record.references.iter().map(|text| {
            let text = if self.trims {
                trimmed(&check, text).into()
            } else {
                Cow::from(text)
            };
            let aligned = align(&graph, &roles, &check, &text);
            (text, aligned)
        });
        Some(Reading {
            texts: texts.collect(),
            graph,
            roles,
        })
    }

    /// For each fact, whether the model can say it; `None` if it is left to be understood.
    pub fn sayable(&self, record: &Record, check: &RecordCheck) -> Vec<Option<bool>> {
        let graph = Graph::of(record);
        let judge = |(fact, role): (usize, Role)| {
            let known = self.properties.get(&graph.links[fact].property);
            let is_sayable = !check.is_blank(fact)
                && known.is_some_and(|known| known.can_say(&graph, fact, role));
            (role != Role::Implied).then_some(is_sayable)
        };
        self.roles(&graph, check)
            .into_iter()
            .enumerate()
            .map(judge)
            .collect()
    }

    /// Whether the texts of a dialogue act are questions; `None` if training had no such act.
    pub fn asks(&self, act: Option<&str>) -> Option<bool> {
        match act {
            Some(act) => Some(self.acts.get(&act_key(act))?.near(0.5) > 0.5),
            None => Some(false),
        }
    }

    /// The most facts that the model has learned to say at once.
    pub fn largest(&self) -> usize {
        self.planner.largest().clamp(1, MAX_FACTS)
    }

    /// Up to `count` plans, best first, each with its log-probability. A record of more than
    /// [`MAX_FACTS`] facts has none.
    pub fn plans(&self, record: &Record, check: &RecordCheck, count: usize) -> Vec<(Plan, f32)> {
        if record.facts.len() > MAX_FACTS {
            return Vec::new();
        }
        let facts = (0..record.facts.len()).filter(|&fact| !is_implied(record, check, fact));
        (self.planner).search(&Graph::of(record), &facts.collect::<Vec<_>>(), count)
    }

    /// Whether each fact of a plan follows the one before as it did in some training text.
    pub fn has_precedent(&self, record: &Record, plan: &Plan) -> bool {
        record.shape == Shape::Attributes
            || self.precedents.has_all(joins(&Graph::of(record), plan))
    }

    /// The plan's facts must be the record's, and the record within [`MAX_FACTS`].
    pub fn sketch<'a>(
        &'a self,
        record: &'a Record,
        check: &RecordCheck,
        plan: &Plan,
    ) -> Sketch<'a> {
        let graph = Graph::of(record);
        let roles = self.roles(&graph, check);
        Sketch::new(self, graph, &roles, plan, &Hidden::default())
    }
}

/// A gender is said by the pronouns, which are put in after the model has written.
fn is_implied(record: &Record, check: &RecordCheck, fact: usize) -> bool {
    let own = &record.facts[fact];
    !own.names_subject() && (check.is_implied(fact) || given_gender(own).is_some())
}

/// Whether cutting whole sentences would leave little to learn from.
fn mostly_opens_badly(records: &[Record], checker: &Checker) -> bool {
    let sample = records
        .par_iter()
        .step_by(records.len().div_ceil(500).max(1));
    let judge = |record: &Record| {
        Some(opens_badly(
            &checker.prepare(record),
            record.references.first()?,
        ))
    };
    let verdicts: Vec<_> = sample.filter_map(judge).collect();
    2 * verdicts.iter().filter(|&&is_bad| is_bad).count() > verdicts.len()
}

fn own_wordings(records: &[Record]) -> Option<String> {
    let sample = &records[..records.len().min(SAMPLE)];
    let known = sample
        .par_iter()
        .step_by(sample.len().div_ceil(500).max(1))
        .map(|record| {
            let (check, facts) = (Checker::shipped().prepare(record), record.facts.len());
            (
                (0..facts).filter(|&fact| check.has_wording(fact)).count(),
                facts,
            )
        });
    let (known, all) = known.reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    (10 * known < 9 * all).then(|| learn_wordings(sample).to_string())
}
