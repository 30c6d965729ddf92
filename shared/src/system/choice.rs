//! One search for some records, and the choice among its hypotheses: as they come, by the
//! reranker, or by the fact check.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Description, Mode, Options, Output, Route, Source};
use crate::check::{ErrorKind, RecordCheck, Report};
use crate::neural::{DeviceError, Generator, Hypothesis, Prompt, Sequence, Voice};
use crate::plan::Plan;
use crate::record::Record;
use crate::rules::Act;

/// The plans that the planner offers.
const SEARCHED_PLANS: usize = 24;
/// What a plan's log-probability counts beside the mean of its text's symbols.
const PLAN_WEIGHT: f32 = 0.05;
/// What a text loses for each number that it only paraphrases.
const VAGUENESS: f32 = 0.3;
/// How far a sample strays from the best text, on the scale of a mean log-probability.
const TEMPERATURE: f32 = 0.12;

/// How hard one search tries.
#[derive(Clone)]
pub struct Effort {
    /// How many of the best plans to realise.
    pub plans: usize,
    pub beam: usize,
}

/// A record, with any plan that it must follow.
pub type Task<'a> = (&'a Record, Option<&'a Plan>);

struct Attempt<'a> {
    plan: Option<Plan>,
    /// What the plan adds to the score of each of its texts.
    bonus: f32,
    prompt: Prompt<'a>,
}

/// For each task, the best text that the mode accepts, if there is one.
pub async fn choose(
    generator: &mut Generator,
    tasks: &[Task<'_>],
    effort: &Effort,
    options: &Options,
) -> Result<Vec<Option<Output>>, DeviceError> {
    let voice = generator.voice().clone();
    let choosers: Vec<_> = (tasks.par_iter())
        .map(|&(record, plan)| Chooser::new(&voice, record, plan, effort, options))
        .collect();
    let prompts = choosers.iter().flat_map(|chooser| &chooser.attempts);
    let prompts = prompts.map(|attempt| &attempt.prompt);
    let found = generator
        .search(prompts, effort.beam, options.attention)
        .await?;
    let mut rest = &found[..];
    let own: Vec<_> = (choosers.iter())
        .map(|chooser| rest.split_off(..chooser.attempts.len()).unwrap_or_default())
        .collect();
    let choose = |(chooser, own): (&Chooser, &[std::sync::Arc<Vec<Sequence>>])| {
        let each = chooser.attempts.iter().zip(own);
        chooser.choose(
            each.flat_map(|(attempt, list)| list.iter().map(move |s| (attempt, s)))
                .collect(),
        )
    };
    Ok(choosers.par_iter().zip(own).map(choose).collect())
}

/// Sorts the highest first. With a generator, that is a draw without replacement (Gumbel's trick).
fn rank<T>(
    items: Vec<T>,
    score: impl Fn(&T) -> f32,
    mut rng: Option<Pcg64>,
) -> impl Iterator<Item = T> {
    let mut noise = || {
        rng.as_mut()
            .map_or(0.0, |rng| -(-rng.random::<f32>().ln()).ln())
    };
    let mut keyed: Vec<_> = items
        .into_iter()
        .map(|item| (score(&item) + noise(), item))
        .collect();
    keyed.sort_by(|a, b| b.0.total_cmp(&a.0));
    keyed.into_iter().map(|(_, item)| item)
}

fn drawing(record: &Record, options: &Options, stream: u64) -> Option<Pcg64> {
    (options.sample).then(|| Pcg64::seed_from_u64(record.seed(options.seed) ^ stream))
}

struct Chooser<'a> {
    voice: &'a Voice,
    record: &'a Record,
    check: RecordCheck<'a>,
    options: &'a Options,
    attempts: Vec<Attempt<'a>>,
}

struct Judged<'a> {
    hypothesis: Hypothesis,
    report: Report,
    plan: &'a Option<Plan>,
}

impl<'a> Chooser<'a> {
    fn new(
        voice: &'a Voice,
        record: &'a Record,
        plan: Option<&Plan>,
        effort: &Effort,
        options: &'a Options,
    ) -> Self {
        let check = voice.checker.prepare(record);
        let is_guarded = options.mode == Mode::Guarded;
        let plans = match plan {
            Some(plan) => vec![(Some(plan.clone()), 0.0)],
            None => voice.plans(record, &check, SEARCHED_PLANS, is_guarded),
        };
        let best = plans.first().map_or(0.0, |plan| plan.1);
        let plans = rank(plans, |plan| plan.1, drawing(record, options, 0));
        let attempt = |(plan, score): (Option<Plan>, f32)| {
            let prompt = voice.prompt(record, &check, plan.as_ref(), is_guarded)?;
            let bonus = (score - best) * PLAN_WEIGHT;
            Some(Attempt {
                plan,
                bonus,
                prompt,
            })
        };
        let attempts = plans.take(effort.plans).filter_map(attempt);
        Self {
            attempts: attempts.collect(),
            voice,
            record,
            check,
            options,
        }
    }

    fn choose(&self, found: Vec<(&Attempt, &Sequence)>) -> Option<Output> {
        let Options { mode, n_best, .. } = *self.options;
        let scored = found.into_iter().map(|(attempt, sequence)| {
            let vagueness = self.voice.vagueness(&attempt.prompt, sequence)
                * usize::from(mode == Mode::Guarded);
            (
                attempt,
                sequence,
                sequence.score + attempt.bonus - VAGUENESS * vagueness as f32,
            )
        });
        let score = |&(_, _, score): &(_, _, f32)| score / TEMPERATURE;
        let mut seen = FxHashSet::default();
        // Wording and checking cost more than the search, so only as many are done as are needed.
        let ranked = rank(
            scored.collect(),
            score,
            drawing(self.record, self.options, 1),
        );
        let worded = ranked.filter_map(|(attempt, sequence, score)| {
            if mode == Mode::Guarded && !self.voice.has_precedent(&attempt.prompt, sequence) {
                return None;
            }
            let (mut hypothesis, strays) = self.voice.word(&attempt.prompt, sequence);
            hypothesis.candidate.score = score;
            let text = &hypothesis.candidate.text;
            let is_new = !text.is_empty() && seen.insert(text.clone());
            is_new.then_some((hypothesis, strays, &attempt.plan))
        });
        let judge = |(mut hypothesis, _, plan): (Hypothesis, usize, _)| {
            let report = self.check.check(&hypothesis.candidate.text);
            hypothesis.candidate.errors = error_points(&report, &hypothesis);
            Judged {
                hypothesis,
                report,
                plan,
            }
        };
        let wanted = n_best.max(1);
        let chosen: Vec<_> = match mode {
            // Moryossef et al. keep the hypotheses that best follow the plan.
            Mode::Raw if self.voice.model.planning.is_some() => {
                let worded: Vec<_> = worded.collect();
                let least = worded.iter().map(|worded| worded.1).min()?;
                let closest = worded.into_iter().filter(|worded| worded.1 == least);
                closest.take(wanted).map(judge).collect()
            }
            Mode::Raw => worded.take(wanted).map(judge).collect(),
            Mode::Reranked => {
                let mut judged: Vec<_> = worded.map(judge).collect();
                judged.sort_by_key(|judged| judged.hypothesis.candidate.errors);
                judged
            }
            Mode::Guarded => {
                let sound = worded
                    .filter(|(hypothesis, ..)| self.is_sound(hypothesis))
                    .map(judge);
                sound
                    .filter(|judged| self.passes(&judged.report))
                    .take(wanted)
                    .collect()
            }
        };
        self.output(chosen)
    }

    /// Whether it is ended, with its brackets closed, and asks if its dialogue act does.
    fn is_sound(&self, hypothesis: &Hypothesis) -> bool {
        let (model, text) = (&self.voice.model, &hypothesis.candidate.text);
        let asks = match &model.planning {
            Some(planning) => planning.asks(self.record.act.as_deref()) == Some(true),
            None => Act::of(self.record).is_question,
        };
        // A model copies its corpus's missing full stops, unless no text of the corpus has one.
        let has_stop =
            text.ends_with(['.', '!', '?', '"']) || model.target_vocabulary.id(".").is_none();
        let is_closed = |text: &str| text.matches('(').count() == text.matches(')').count();
        let is_bracketed =
            is_closed(text) || !self.record.facts.iter().all(|fact| is_closed(&fact.value));
        let is_whole = hypothesis.finished && !hypothesis.has_stray_placeholder;
        is_whole
            && has_stop
            && !self.stutters(text)
            && is_bracketed
            && (text.contains('?') || !asks)
    }

    /// Whether a word comes twice in a row, as in "Acme Acme Kite", where no value has it so.
    fn stutters(&self, text: &str) -> bool {
        let doubled = |text: &str| {
            let mut pairs = text.split(' ').zip(text.split(' ').skip(1));
            pairs.any(|(a, b)| a.eq_ignore_ascii_case(b) && a.contains(char::is_alphabetic))
        };
        let mut parts = self
            .record
            .facts
            .iter()
            .flat_map(|fact| [&fact.subject, &fact.value]);
        doubled(text) && !parts.any(|part| doubled(&part.replace('_', " ")))
    }

    fn passes(&self, report: &Report) -> bool {
        report.errors.is_empty()
            && report
                .unchecked
                .iter()
                .all(|&fact| self.check.is_implied(fact))
    }

    fn output(&self, ranked: Vec<Judged>) -> Option<Output> {
        let mut ranked = ranked.into_iter();
        let Judged {
            hypothesis,
            report,
            plan,
        } = ranked.next()?;
        let is_understood = |&fact: &usize| self.check.is_implied(fact);
        let description = Description {
            text: hypothesis.candidate.text.clone(),
            source: Source::Neural,
            spans: report.spans,
            left_out: report.unchecked.into_iter().filter(is_understood).collect(),
        };
        let others = ranked.map(|judged| judged.hypothesis.candidate);
        let n_best = [hypothesis.candidate].into_iter().chain(others);
        Some(Output {
            description,
            errors: report.errors,
            n_best: n_best.take(self.options.n_best).collect(),
            is_cut: !hypothesis.finished,
            route: Route::Whole,
            plan: plan.clone(),
        })
    }
}

/// A point for each omission and each addition (Jagfeld et al. 2018, section 7). A changed value
/// is one of each.
fn error_points(report: &Report, hypothesis: &Hypothesis) -> usize {
    report.count(ErrorKind::Dropped)
        + report.count(ErrorKind::Added)
        + 2 * report.count(ErrorKind::Changed)
        + usize::from(hypothesis.has_stray_placeholder)
}
