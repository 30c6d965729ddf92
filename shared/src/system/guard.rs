//! Choosing among a model's hypotheses: as they come, by the reranker, or under the guard.

use rayon::prelude::*;

use super::{Candidate, Description, Mode, Options, Output, Source, fitting_pack};
use crate::check::{Checker, ErrorKind, Report};
use crate::neural::{DeviceError, Generator, Hypothesis};
use crate::record::Record;
use crate::rules;

/// How much wider the guard's second search is, for records where the first finds nothing true.
const WIDENING: usize = 4;

pub async fn describe(
    generator: &mut Generator,
    records: &[Record],
    options: &Options,
) -> Result<Vec<Output>, DeviceError> {
    let beam = (options.beam.unwrap_or(generator.model().recipe.beam)).max(options.n_best);
    if options.mode != Mode::Guarded {
        let all: Vec<_> = records.iter().collect();
        let lists = generator.generate(&all, beam, options.attention).await?;
        let choose = |(record, list)| unguarded(record, list, options);
        return Ok(records.par_iter().zip(lists).map(choose).collect());
    }

    let model = generator.model();
    let mut open: Vec<_> = (0..records.len())
        .into_par_iter()
        .filter(|&index| model.is_familiar_with(&records[index]))
        .collect();
    let mut outputs: Vec<Option<Output>> = vec![None; records.len()];
    for beam in [beam, beam * WIDENING] {
        let batch: Vec<_> = open.iter().map(|&index| &records[index]).collect();
        let lists = generator.generate(&batch, beam, options.attention).await?;
        let choose = |(record, list)| faithful(record, list, options);
        let chosen: Vec<_> = batch.into_par_iter().zip(lists).map(choose).collect();
        for (&index, output) in open.iter().zip(chosen) {
            // A longer n-best list is no reason to change the text at its head.
            match (&mut outputs[index], output) {
                (Some(first), Some(wider)) => lengthen(&mut first.n_best, wider.n_best, options),
                (first @ None, output) => *first = output,
                (Some(_), None) => {}
            }
        }
        let is_short = |output: &Output| output.n_best.len() < options.n_best;
        open.retain(|&index| outputs[index].as_ref().is_none_or(is_short));
    }
    let or_fallback = |(record, output): (&Record, Option<Output>)| {
        output.unwrap_or_else(|| Output::vouched(record, fallback(record, options.seed), options))
    };
    Ok(records.par_iter().zip(outputs).map(or_fallback).collect())
}

/// Adds those of `more` that are new and rank below the list's first.
fn lengthen(list: &mut Vec<Candidate>, more: Vec<Candidate>, options: &Options) {
    for candidate in more {
        if candidate.score <= list[0].score && list.iter().all(|c| c.text != candidate.text) {
            list.push(candidate);
        }
    }
    list.sort_by(|a, b| b.score.total_cmp(&a.score));
    list.truncate(options.n_best);
}

fn fallback(record: &Record, seed: u64) -> Description {
    match fitting_pack(std::slice::from_ref(record)) {
        Some((_, pack)) => pack.describe(record, seed),
        None => rules::describe(record, seed),
    }
}

/// The hypotheses in which the check finds every fact and no fault.
fn faithful(record: &Record, list: Vec<Hypothesis>, options: &Options) -> Option<Output> {
    let check = Checker::shipped().prepare(record);
    // A model copies its corpus's missing full stops, unless no text of the corpus has one.
    let has_stop = |h: &Hypothesis| h.candidate.text.ends_with(['.', '!', '?', '"']);
    let needs_stop = list.iter().any(has_stop);
    let passed = (list.into_iter())
        .filter(|hypothesis| has_stop(hypothesis) || !needs_stop)
        .filter(|hypothesis| hypothesis.finished && !hypothesis.has_stray_placeholder)
        .map(|hypothesis| (check.check(&hypothesis.candidate.text), hypothesis))
        .filter(|(report, _)| report.errors.is_empty() && report.unchecked.is_empty());
    output(passed, options)
}

fn unguarded(record: &Record, list: Vec<Hypothesis>, options: &Options) -> Output {
    let check = Checker::shipped().prepare(record);
    let judged = (list.into_iter()).map(|h| (check.check(&h.candidate.text), h));
    let chosen = if options.mode == Mode::Reranked {
        let mut judged: Vec<_> = judged.collect();
        judged.sort_by_key(|(report, hypothesis)| error_points(report, hypothesis));
        output(judged.into_iter(), options)
    } else {
        output(judged, options)
    };
    chosen.unwrap_or_else(|| Output::vouched(record, Description::empty(Source::Neural), options))
}

/// A point for each omission and each addition (Jagfeld et al. 2018, section 7). A changed value
/// is one of each.
fn error_points(report: &Report, hypothesis: &Hypothesis) -> usize {
    report.count(ErrorKind::Dropped)
        + report.count(ErrorKind::Added)
        + 2 * report.count(ErrorKind::Changed)
        + usize::from(hypothesis.has_stray_placeholder)
}

fn output(
    mut ranked: impl Iterator<Item = (Report, Hypothesis)>,
    options: &Options,
) -> Option<Output> {
    let (report, first) = ranked.next()?;
    let description = Description {
        text: first.candidate.text.clone(),
        spans: report.spans,
        ..Description::empty(Source::Neural)
    };
    let others = ranked.map(|(_, hypothesis)| hypothesis.candidate);
    let n_best = [first.candidate].into_iter().chain(others);
    Some(Output {
        description,
        errors: report.errors,
        n_best: n_best.take(options.n_best).collect(),
        is_cut: !first.finished,
    })
}
