//! All that a planned model learns from its corpus besides its weights.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::align::{Aligned, Role, align};
use super::graph::Graph;
use super::grounds::{Grounds, Usage, act_key};
use super::planner::{Planner, Share};
use super::sketch::{Hidden, Sketch};
use super::surface::{Spellings, Surfaces};
use super::{MAX_FACTS, Plan, count, knob};
use crate::check::{Checker, RecordCheck, Wordings, WordingsError, learn_wordings, property_key};
use crate::record::{Record, Shape, plain_value};
use crate::rules::gender_given_by;
use crate::text::Capitals;

/// Records that are aligned at a time, which bounds the memory of a large corpus.
pub(super) const CHUNK: usize = 2048;
/// The most records that wordings and capitals are learned from.
const SAMPLE: usize = 20_000;
/// The fewest texts that must say a property or a paraphrased value for the model to say it.
const LEAST_SAID: u32 = 2;
/// A property can be paraphrased only if it has at most this many values.
const MOST_WORDED_VALUES: usize = 24;

/// What a model does with a property.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Treatment {
    /// Any value is copied into the text.
    Copied,
    /// The values of training are said in the model's own words.
    Paraphrased,
    /// The training texts never say it.
    #[default]
    Unsaid,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Property {
    name: String,
    pub treatment: Treatment,
    said: u32,
    /// The paraphrased values, each as `property=value`.
    values: BTreeSet<String>,
}

impl Property {
    pub fn has_placeholder(&self) -> bool {
        f64::from(self.said) >= knob("OWN", 12.0)
    }

    /// Whether the model is also shown the property's words, which others may share.
    pub fn is_rare(&self) -> bool {
        self.said < 300
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Planning {
    /// A wordings file; `None` where the shipped ones know the corpus.
    wordings: Option<String>,
    pub(super) properties: BTreeMap<String, Property>,
    /// For each dialogue act, how many of its texts are questions.
    acts: BTreeMap<String, Share>,
    planner: Planner,
    pub(super) surfaces: Surfaces,
    pub(super) grounds: Grounds,
}

pub(super) struct Reading<'a> {
    pub graph: Graph<'a>,
    pub roles: Vec<Role>,
    /// One for each reference.
    pub texts: Vec<Aligned>,
}

impl Planning {
    /// Also gives the capitals of the words that stand around values.
    pub fn learn(records: &[Record]) -> (Self, Capitals) {
        let mut planning = Self {
            wordings: own_wordings(records),
            ..Self::default()
        };
        let checker = planning
            .checker()
            .expect("learned wordings are well formed");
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
                for (aligned, text) in texts.into_iter().zip(&graph.record.references) {
                    spellings.observe(&graph, text, &aligned);
                    if let Some(act) = &graph.record.act {
                        count(&mut planning.acts, &act_key(act), |share| {
                            share.add(text.contains('?'))
                        });
                    }
                    let plan = super::lessons::plan_of(aligned.sentences.iter());
                    if (1..=MAX_FACTS).contains(&plan.facts().count()) {
                        planning.planner.observe(&graph, &plan);
                    }
                    let is_whole = planning.is_whole(&graph, &aligned);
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
        let usage = if whole_share.near(0.5) > knob("WHOLE", 0.25) as f32 {
            whole
        } else {
            all
        };
        planning.grounds = usage.grounds();
        planning.surfaces =
            spellings.surfaces(records.first().map_or(Shape::Attributes, |r| r.shape));
        (planning, Capitals::learn(sample.iter().map(String::as_str)))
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

    pub(super) fn is_whole(&self, graph: &Graph, aligned: &Aligned) -> bool {
        (aligned.unsaid.iter()).all(|&fact| self.treatment(graph, fact) == Treatment::Unsaid)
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
        let texts = record
            .references
            .iter()
            .map(|text| align(&graph, &roles, &check, text));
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
            let link = &graph.links[fact];
            let known = self
                .properties
                .get(&link.property)
                .filter(|_| !check.is_blank(fact));
            let is_sayable = known.is_some_and(|known| match known.treatment {
                Treatment::Copied => role == Role::Copied,
                Treatment::Paraphrased => {
                    known.values.contains(&link.pair) && record.facts[fact].qualifiers.is_empty()
                }
                Treatment::Unsaid => false,
            });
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
    let is_gender = || own.value.len() <= "feminine".len() && gender_given_by(own).is_some();
    !own.names_subject() && (check.is_implied(fact) || is_gender())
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
    ((known as f64) < knob("KNOWN", 0.9) * all as f64).then(|| learn_wordings(sample).to_string())
}

#[derive(Default)]
struct Sayings {
    name: String,
    verbatim: Share,
    answers: u32,
    /// How often each value was said, for as long as they are few.
    values: BTreeMap<String, u32>,
    has_words: bool,
}

/// A property is paraphrased if it is a yes or a no, or has few values that texts often reword.
fn treatments(records: &[Record], checker: &Checker) -> BTreeMap<String, Property> {
    let mut all: BTreeMap<String, Sayings> = BTreeMap::new();
    for chunk in records.chunks(CHUNK) {
        let read = |record| {
            let check = checker.prepare(record);
            let mut sayings = Vec::new();
            for text in &record.references {
                let mut spans = check.check(text).spans;
                spans.sort_by_key(|span| span.fact);
                spans.dedup_by_key(|span| span.fact);
                sayings.extend(spans.into_iter().map(|span| {
                    let value = plain_value(&record.facts[span.fact].value, record.shape);
                    let is_verbatim = text[span.range]
                        .to_lowercase()
                        .starts_with(&value.to_lowercase());
                    (span.fact, is_verbatim, check.is_answer(span.fact))
                }));
            }
            (Graph::of(record), sayings)
        };
        for (graph, sayings) in chunk.par_iter().map(read).collect::<Vec<_>>() {
            for (link, fact) in graph.links.iter().zip(&graph.record.facts) {
                count(&mut all, &link.property, |sayings| {
                    if sayings.name.is_empty() {
                        sayings.name.clone_from(&fact.property);
                    }
                });
            }
            for (fact, is_verbatim, is_answer) in sayings {
                let (link, fact) = (&graph.links[fact], &graph.record.facts[fact]);
                count(&mut all, &link.property, |sayings| {
                    sayings.verbatim.add(is_verbatim);
                    sayings.answers += u32::from(is_answer);
                    let is_name = !graph.is_table() || fact.names_subject();
                    sayings.has_words |= !is_name && !crate::english::is_numeral(&fact.value);
                    if sayings.values.len() <= MOST_WORDED_VALUES {
                        count(&mut sayings.values, &link.pair, |count| *count += 1);
                    }
                });
            }
        }
    }
    let property = |sayings: Sayings| {
        let (said, values) = (sayings.verbatim.1, sayings.values.len());
        let is_closed =
            sayings.has_words && values <= MOST_WORDED_VALUES && said as usize >= 10 * values;
        let is_reworded = is_closed && sayings.verbatim.near(1.0) < knob("VERBATIM", 0.85) as f32;
        let treatment = match is_reworded || 2 * sayings.answers > said {
            _ if said < LEAST_SAID => Treatment::Unsaid,
            true => Treatment::Paraphrased,
            false => Treatment::Copied,
        };
        let is_learned = |count: u32| treatment == Treatment::Paraphrased && count >= LEAST_SAID;
        let values = sayings
            .values
            .into_iter()
            .filter(|&(_, count)| is_learned(count));
        Property {
            name: sayings.name,
            treatment,
            said,
            values: values.map(|(pair, _)| pair).collect(),
        }
    };
    all.into_iter()
        .map(|(key, sayings)| (key, property(sayings)))
        .collect()
}
