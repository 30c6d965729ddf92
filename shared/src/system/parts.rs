//! Cutting a record into parts that a model can say, and joining their texts.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::{Description, Options, Output, Route, Source, Span, fitting_pack};
use crate::neural::Voice;
use crate::plan::{MAX_FACTS, Plan};
use crate::record::{Record, Shape};
use crate::rules::{self, Act};

/// Up to this many facts, a joined text is checked once more as a whole.
const MOST_RECHECKED: usize = 100;

/// The most facts that go with every part of a record.
const MOST_CONTEXT: usize = 8;

/// Some facts of a record, as a record of their own.
pub struct Part<'a> {
    /// The index of the whole record.
    pub owner: usize,
    /// Sorts the parts of a record into the order of its text.
    path: Vec<usize>,
    /// Each of its facts' index in the whole record.
    facts: Vec<usize>,
    pub record: Cow<'a, Record>,
    /// The caller's own plan, in the part's numbers.
    pub plan: Option<Plan>,
}

/// One record on its way through the guard.
pub struct Whole<'a> {
    voice: &'a Voice,
    record: &'a Record,
    index: usize,
    /// The name and the facts that go without saying, which each part has.
    context: Vec<usize>,
    /// Whether it is a plain statement, which stays the same act when it is cut up.
    is_divisible: bool,
    written: Vec<(Vec<usize>, Vec<usize>, Output)>,
    /// The facts that are left for `rules`.
    rest: Vec<usize>,
}

impl<'a> Whole<'a> {
    /// The record, and the first part to try; `None` if the model is not to be tried.
    pub fn new(
        voice: &'a Voice,
        record: &'a Record,
        index: usize,
        plan: Option<&Plan>,
    ) -> (Self, Option<Part<'a>>) {
        let model = &voice.model;
        let all = 0..record.facts.len();
        let is_name =
            |&fact: &usize| record.shape == Shape::Attributes && record.facts[fact].names_subject();
        let mut whole = Self {
            voice,
            record,
            index,
            context: all.clone().filter(is_name).take(1).collect(),
            is_divisible: Act::of(record).is_plain(),
            written: Vec::new(),
            rest: Vec::new(),
        };
        let mut own: Vec<_> = all.filter(|fact| !whole.context.contains(fact)).collect();
        let Some(planning) = model
            .planning
            .as_ref()
            .filter(|_| record.shape == model.shape)
        else {
            let part = model
                .is_familiar_with(record)
                .then(|| whole.part(Vec::new(), &own));
            return (whole, part);
        };
        let sayable = planning.sayable(record, &voice.checker.prepare(record));
        let is_planned = |fact: usize| plan.is_none_or(|plan| plan.facts().any(|own| own == fact));
        let is_named = whole
            .context
            .iter()
            .all(|&name| sayable[name] == Some(true));
        own.retain(|&fact| {
            match sayable[fact] {
                Some(true) if is_planned(fact) => return true,
                None if whole.context.len() < MOST_CONTEXT => whole.context.push(fact),
                _ => whole.rest.push(fact),
            }
            false
        });
        let knows_act = whole.is_divisible || planning.asks(record.act.as_deref()).is_some();
        let says_most = whole.rest.is_empty()
            || (whole.is_divisible
                && record.shape == Shape::Attributes
                && own.len() >= whole.rest.len());
        let mut part = (is_named && knows_act && says_most).then(|| whole.part(Vec::new(), &own));
        if let Some((part, plan)) = part.as_mut().zip(plan) {
            let is_said = |fact: usize| sayable[fact].is_some();
            let mut plan = plan.renumbered(|fact| {
                part.facts
                    .binary_search(&fact)
                    .ok()
                    .filter(|_| is_said(fact))
            });
            let name = (part.record.facts.iter())
                .position(|fact| record.shape == Shape::Attributes && fact.names_subject());
            if let Some(name) = name.filter(|&name| plan.facts().all(|fact| fact != name)) {
                plan.sentences
                    .first_mut()
                    .into_iter()
                    .for_each(|first| first.insert(0, name));
            }
            part.plan = Some(plan);
        }
        (whole, part)
    }

    fn part(&self, path: Vec<usize>, own: &[usize]) -> Part<'a> {
        let mut facts = [&self.context, own].concat();
        facts.sort_unstable();
        let planning = self.voice.model.planning.as_ref();
        // A model that never saw `inform` says it as it says any record.
        let act = (self.record.act.as_ref())
            .filter(|act| planning.is_none_or(|p| p.asks(Some(act)).is_some()));
        let record = match facts.len() == self.record.facts.len() && act == self.record.act.as_ref()
        {
            true => Cow::Borrowed(self.record),
            false => Cow::Owned(Record {
                facts: facts
                    .iter()
                    .map(|&fact| self.record.facts[fact].clone())
                    .collect(),
                shape: self.record.shape,
                category: self.record.category.clone(),
                act: act.cloned(),
                ..Record::default()
            }),
        };
        Part {
            owner: self.index,
            path,
            facts,
            record,
            plan: None,
        }
    }

    /// The most facts, besides those that each part has, that the model says at once.
    fn room(&self) -> usize {
        let named = self
            .context
            .iter()
            .filter(|&&fact| self.record.facts[fact].names_subject());
        match &self.voice.model.planning {
            Some(planning) => planning
                .largest()
                .min(MAX_FACTS - MOST_CONTEXT)
                .saturating_sub(named.count())
                .max(1),
            None => usize::MAX,
        }
    }

    fn own_facts(&self, facts: impl Iterator<Item = usize>) -> Vec<usize> {
        facts.filter(|fact| !self.context.contains(fact)).collect()
    }

    pub fn is_too_large(&self, part: &Part) -> bool {
        part.facts.len() - self.context.len() > self.room()
    }

    pub fn keep(&mut self, part: Part, output: Output) {
        self.written.push((part.path, part.facts, output));
    }

    /// Cuts up a part that the model could not say: into its plan's sentences, or else in two.
    pub fn divide(&mut self, part: Part) -> Vec<Part<'a>> {
        let own = self.own_facts(part.facts.iter().copied());
        if own.len() < 2 || !self.is_divisible {
            self.rest.extend(own);
            return Vec::new();
        }
        let best = || {
            let check = self.voice.checker.prepare(&part.record);
            self.voice.plans(&part.record, &check, 1, false).pop()?.0
        };
        let is_plannable = part.facts.len() <= MAX_FACTS;
        let mut groups = match part.plan.clone().or_else(|| is_plannable.then(best)?) {
            Some(plan) => (plan.sentences.iter())
                .map(|sentence| self.own_facts(sentence.iter().map(|&fact| part.facts[fact])))
                .filter(|group| !group.is_empty())
                .collect(),
            None => vec![self.by_topic(own.clone())],
        };
        let room = self.room();
        if own.len() > room {
            groups = packed(&groups, room.div_ceil(4).max(room * 3 / 4));
        } else if let [group] = &groups[..] {
            groups = group
                .chunks(group.len().div_ceil(2))
                .map(<[_]>::to_vec)
                .collect();
        }
        let child = |(index, group): (usize, &Vec<usize>)| {
            self.part([&part.path[..], &[index]].concat(), group)
        };
        groups.iter().enumerate().map(child).collect()
    }

    /// In the record's order, but with each subject's facts together, and each list's.
    fn by_topic(&self, mut facts: Vec<usize>) -> Vec<usize> {
        let mut firsts = FxHashMap::default();
        let mut first = |key, fact| *firsts.entry(key).or_insert(fact);
        facts.sort_by_cached_key(|&index| {
            let fact = &self.record.facts[index];
            (
                first((&fact.subject, None), index),
                first((&fact.subject, Some(&fact.property)), index),
            )
        });
        facts
    }

    /// The parts' texts in order, then `rules` for the rest; or a fallback for the whole record.
    pub fn finish(mut self, options: &Options) -> Output {
        let record = self.record;
        if let ([(_, facts, _)], []) = (&self.written[..], &self.rest[..])
            && facts.len() == record.facts.len()
        {
            return self.written.remove(0).2;
        }
        // One whole text by a pack or `rules` reads better than a string of short ones, and after
        // a text about several subjects, the "it" of `rules` would be unclear.
        let (parts, rest) = (self.written.len(), self.rest.len());
        let said = record.facts.len() - self.context.len() - rest;
        let is_choppy = parts > 2 && 2 * said < 3 * parts && self.room() > 2;
        let can_follow = rest == 0 || (record.shape == Shape::Attributes && said >= rest);
        let joined = (parts > 0 && can_follow && !is_choppy).then(|| self.join(options));
        joined.flatten().unwrap_or_else(|| {
            let description = match fitting_pack(std::slice::from_ref(record)) {
                Some((_, pack)) if self.is_divisible => pack.describe(record, options.seed),
                _ => rules::describe(record, options.seed),
            };
            Output {
                route: Route::Fallback,
                ..Output::vouched(record, description, options)
            }
        })
    }

    /// `None` if parts that each passed the check do not pass it together.
    fn join(&mut self, options: &Options) -> Option<Output> {
        self.written.sort_by(|a, b| a.0.cmp(&b.0));
        let (mut whole, mut plan) = (Description::empty(Source::Neural), Plan::default());
        let mut is_planned = vec![false; self.record.facts.len()];
        for (_, facts, output) in &self.written {
            append(&mut whole, &output.description, |fact| facts[fact]);
            if let Some(own) = &output.plan {
                let own =
                    own.renumbered(|fact| Some(facts[fact]).filter(|&fact| !is_planned[fact]));
                own.facts().for_each(|fact| is_planned[fact] = true);
                plan.sentences.extend(own.sentences);
                plan.backwards.extend(own.backwards);
            }
        }
        if self.rest.is_empty() && self.record.facts.len() <= MOST_RECHECKED {
            let report = self.voice.checker.check(self.record, &whole.text);
            report.errors.is_empty().then_some(())?;
        }
        let mut route = Route::BySentence;
        if !self.rest.is_empty() {
            self.rest.sort_unstable();
            append(
                &mut whole,
                &rules::describe_rest(self.record, &self.rest, options.seed),
                |fact| fact,
            );
            (whole.source, route) = (Source::Rules, Route::Fallback);
        }
        whole.left_out.sort_unstable();
        whole.left_out.dedup();
        whole
            .left_out
            .retain(|&fact| whole.spans.iter().all(|span| span.fact != fact));
        Some(Output {
            route,
            plan: (!plan.sentences.is_empty()).then_some(plan),
            ..Output::vouched(self.record, whole, options)
        })
    }
}

/// Joins small groups and cuts large ones, so that none has more than `room` facts.
fn packed(groups: &[Vec<usize>], room: usize) -> Vec<Vec<usize>> {
    let mut packed: Vec<Vec<usize>> = Vec::new();
    for group in groups.iter().flat_map(|group| group.chunks(room)) {
        match packed
            .last_mut()
            .filter(|last| last.len() + group.len() <= room)
        {
            Some(last) => last.extend(group),
            None => packed.push(group.to_vec()),
        }
    }
    packed
}

fn append(whole: &mut Description, part: &Description, number: impl Fn(usize) -> usize) {
    if !whole.text.is_empty() && !part.text.is_empty() {
        whole.text.push(' ');
    }
    let start = whole.text.len();
    whole.text.push_str(&part.text);
    whole.spans.extend(part.spans.iter().map(|span| Span {
        fact: number(span.fact),
        range: start + span.range.start..start + span.range.end,
    }));
    whole
        .left_out
        .extend(part.left_out.iter().map(|&fact| number(fact)));
}
