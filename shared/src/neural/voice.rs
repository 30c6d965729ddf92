//! A model's side of generating: from records to ids, and from ids to texts.

use super::constraint::{Constraint, SymbolSet};
use super::model::Model;
use super::preprocess::Input;
use super::program::MAX_SYMBOLS;
use super::search::Sequence;
use super::vocabulary::UNKNOWN;
use crate::check::{Checker, RecordCheck, WordingsError};
use crate::plan::{Plan, Sketch};
use crate::record::{Record, Shape};
use crate::system::{AttentionMap, Candidate};

/// One text that a model proposes.
#[derive(Clone, Debug, PartialEq)]
pub struct Hypothesis {
    pub candidate: Candidate,
    /// False if the model never ended it.
    pub finished: bool,
    /// Whether it has a placeholder that the record has no value for, or strays from its plan.
    pub has_stray_placeholder: bool,
}

enum Encoded<'a> {
    Paper(Input<'a>),
    Planned(Box<Sketch<'a>>),
}

/// One input for a search.
pub struct Prompt<'a> {
    encoded: Encoded<'a>,
    pub(super) ids: Vec<u32>,
    pub(super) constraint: Option<Constraint>,
}

pub struct Voice {
    pub model: Model,
    pub checker: Checker,
    /// The symbols that any constrained text may have.
    free: SymbolSet,
}

impl Voice {
    pub(super) fn new(model: Model) -> Result<Self, WordingsError> {
        let is_free = match model.planning {
            Some(_) => Sketch::is_free,
            None => |symbol: &str| !Input::is_placeholder(symbol),
        };
        let mut free = SymbolSet::default();
        let ids = 0..model.target_vocabulary.size() as u32;
        ids.filter(|&id| is_free(model.target_vocabulary.symbol(id)))
            .for_each(|id| free.insert(id));
        let checker = model.checker()?;
        Ok(Self {
            model,
            checker,
            free,
        })
    }

    /// Up to `count` plans, best first, each with its log-probability. A model that does not plan
    /// has one, which is `None`.
    pub fn plans(
        &self,
        record: &Record,
        check: &RecordCheck,
        count: usize,
        need_precedent: bool,
    ) -> Vec<(Option<Plan>, f32)> {
        let Some(planning) = &self.model.planning else {
            return vec![(None, 0.0)];
        };
        let plans = planning.plans(record, check, count).into_iter();
        let plans =
            plans.filter(|(plan, _)| !need_precedent || planning.has_precedent(record, plan));
        plans.map(|(plan, score)| (Some(plan), score)).collect()
    }

    /// `None` if the input is empty or too long, or no text could meet its constraint.
    pub fn prompt<'a>(
        &'a self,
        record: &'a Record,
        check: &RecordCheck,
        plan: Option<&Plan>,
        is_constrained: bool,
    ) -> Option<Prompt<'a>> {
        let model = &self.model;
        let (encoded, ids) = match model.planning.as_ref().zip(plan) {
            Some((planning, plan)) => {
                let sketch = planning.sketch(record, check, plan);
                let ids = sketch
                    .source
                    .iter()
                    .filter_map(|symbol| model.source_vocabulary.id(symbol));
                let ids: Vec<_> = ids.collect();
                (Encoded::Planned(Box::new(sketch)), ids)
            }
            None => model
                .encode(record)
                .map(|(input, ids)| (Encoded::Paper(input), ids))?,
        };
        let constraint = is_constrained.then(|| self.constraint(&encoded));
        let is_possible = constraint.as_ref().is_none_or(Constraint::can_be_met);
        (is_possible && (1..=MAX_SYMBOLS).contains(&ids.len())).then_some(Prompt {
            encoded,
            ids,
            constraint,
        })
    }

    fn constraint(&self, encoded: &Encoded) -> Constraint {
        let (vocabulary, mut words) = (&self.model.target_vocabulary, self.free.clone());
        let moves: Vec<_> = match encoded {
            Encoded::Paper(input) => input.moves().collect(),
            Encoded::Planned(sketch) => {
                sketch.for_each_word(|word| {
                    vocabulary
                        .id(word)
                        .into_iter()
                        .for_each(|id| words.insert(id))
                });
                sketch.moves().collect()
            }
        };
        let known = moves
            .iter()
            .filter_map(|&(symbol, rule)| Some((vocabulary.id(symbol)?, rule)));
        Constraint {
            words,
            placeholders: known.collect(),
            complete: moves.iter().fold(0, |all, (_, rule)| all | rule.names),
        }
    }

    fn symbols(&self, sequence: &Sequence) -> Vec<&str> {
        let symbol = |&id: &u32| self.model.target_vocabulary.symbol(id);
        sequence.symbols.iter().map(symbol).collect()
    }

    /// Whether a planned model leads in each value with words that it was taught for it.
    pub fn has_precedent(&self, prompt: &Prompt, sequence: &Sequence) -> bool {
        match &prompt.encoded {
            Encoded::Paper(_) => true,
            Encoded::Planned(sketch) => sketch.has_precedent(&self.symbols(sequence)),
        }
    }

    pub fn vagueness(&self, prompt: &Prompt, sequence: &Sequence) -> usize {
        match &prompt.encoded {
            Encoded::Paper(_) => 0,
            Encoded::Planned(sketch) => sketch.vagueness(&self.symbols(sequence)),
        }
    }

    /// A sequence as a text, with the number of its placeholders that are out of place.
    pub fn word(&self, prompt: &Prompt, sequence: &Sequence) -> (Hypothesis, usize) {
        let model = &self.model;
        let symbols = self.symbols(sequence);
        let (text, strays) = match &prompt.encoded {
            Encoded::Paper(input) => (
                input.restore(&symbols, &model.capitals),
                symbols
                    .iter()
                    .filter(|symbol| input.is_stray(symbol))
                    .count(),
            ),
            Encoded::Planned(sketch) => sketch.restore(&symbols, &model.capitals),
        };
        let attention = (!sequence.attention.is_empty()).then(|| AttentionMap {
            input: match &prompt.encoded {
                Encoded::Paper(input) => input.source().iter().map(Into::into).collect(),
                Encoded::Planned(_) => (prompt.ids.iter())
                    .map(|&id| model.source_vocabulary.symbol(id).into())
                    .collect(),
            },
            output: symbols.iter().map(|&symbol| symbol.into()).collect(),
            weights: sequence.attention.clone(),
        });
        let hypothesis = Hypothesis {
            candidate: Candidate {
                text,
                score: sequence.score,
                errors: 0,
                attention,
            },
            finished: sequence.finished,
            has_stray_placeholder: strays > 0,
        };
        (hypothesis, strays)
    }
}

impl Model {
    /// The check that judges this model's texts.
    pub fn checker(&self) -> Result<Checker, WordingsError> {
        (self.planning.as_ref())
            .map_or(Ok(Checker::with(Vec::new())), |planning| planning.checker())
    }

    fn encode<'a>(&'a self, record: &'a Record) -> Option<(Input<'a>, Vec<u32>)> {
        if !(1..=MAX_SYMBOLS).contains(&record.facts.len()) {
            return None;
        }
        let input = self.scheme.input(record);
        let ids = self.source_vocabulary.ids(&input.source());
        Some((input, ids))
    }

    /// Whether a record is like those of training. For any other, the model's text is not to be
    /// trusted. A planned model must know its shape and properties; any other model its symbols
    /// too, and the record may be no longer.
    pub fn is_familiar_with(&self, record: &Record) -> bool {
        let mut properties = record.facts.iter().map(|fact| fact.property.as_str());
        let fits = |(_, ids): (_, Vec<u32>)| {
            ids.len() <= (self.longest_source * 5 / 4).min(MAX_SYMBOLS) && !ids.contains(&UNKNOWN)
        };
        record.shape == self.shape
            && match &self.planning {
                Some(planning) => properties.all(|property| planning.knows(property)),
                None => {
                    (self.shape == Shape::Triples || properties.all(|p| self.scheme.knows(p)))
                        && self.encode(record).is_some_and(fits)
                }
            }
    }
}
