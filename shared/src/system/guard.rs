//! The guard: no neural text that fails the fact check is given out.
//!
//! A record is tried with its best plans, then with more plans and a wider beam, then in ever
//! smaller parts. What the model still cannot say goes to a pack or to `rules`.

use rayon::prelude::*;

use super::choice::{Effort, Task, choose};
use super::parts::{Part, Whole};
use super::{Candidate, Description, Mode, Options, Output, Source};
use crate::neural::{DeviceError, Generator};
use crate::plan::Plan;
use crate::record::Record;

/// How many plans the guard first realises for a record.
pub const PLANS: usize = 12;

/// How much wider the second search is.
const WIDENING: usize = 4;

/// `plan` is the caller's own, for every record.
pub async fn describe(
    generator: &mut Generator,
    records: &[Record],
    plan: Option<&Plan>,
    options: &Options,
) -> Result<Vec<Output>, DeviceError> {
    let voice = generator.voice().clone();
    let beam = options.beam.unwrap_or(voice.model.recipe.beam);
    if options.mode != Mode::Guarded {
        let tasks: Vec<_> = records.iter().map(|record| (record, plan)).collect();
        let effort = Effort {
            plans: 1,
            beam: beam.max(options.n_best),
        };
        let outputs = choose(generator, &tasks, &effort, options).await?;
        let empty = |record| Output::vouched(record, Description::empty(Source::Neural), options);
        let each = records.iter().zip(outputs);
        return Ok(each
            .map(|(record, output)| output.unwrap_or_else(|| empty(record)))
            .collect());
    }

    let (mut wholes, open): (Vec<_>, Vec<_>) = (records.par_iter().enumerate())
        .map(|(index, record)| Whole::new(&voice, record, index, plan))
        .unzip();
    let mut open: Vec<Part> = open.into_iter().flatten().collect();
    let mut options = *options;
    let asked = options;
    while !open.is_empty() {
        let (large, tried): (Vec<_>, Vec<_>) = open
            .into_iter()
            .partition(|p| wholes[p.owner].is_too_large(p));
        let tasks: Vec<_> = tried
            .iter()
            .map(|part| (&*part.record, part.plan.as_ref()))
            .collect();
        let outputs = faithful(generator, &tasks, beam, &options).await?;
        open = Vec::new();
        for (part, output) in tried
            .into_iter()
            .zip(outputs)
            .chain(large.into_iter().map(|part| (part, None)))
        {
            match (&mut wholes[part.owner], output) {
                (whole, Some(output)) => whole.keep(part, output),
                (whole, None) => open.extend(whole.divide(part)),
            }
        }
        // Only a whole text has others listed beside it.
        options.n_best = 0;
    }
    Ok(wholes
        .into_par_iter()
        .map(|whole| whole.finish(&asked))
        .collect())
}

/// For each task, a text that passes the check, if either of two searches finds one.
async fn faithful(
    generator: &mut Generator,
    tasks: &[Task<'_>],
    beam: usize,
    options: &Options,
) -> Result<Vec<Option<Output>>, DeviceError> {
    let first = Effort { plans: PLANS, beam };
    let mut outputs = choose(generator, tasks, &first, options).await?;
    let is_short = |output: &Output| output.n_best.len() < options.n_best;
    let open: Vec<_> = (0..tasks.len())
        .filter(|&at| outputs[at].as_ref().is_none_or(is_short))
        .collect();
    let tasks: Vec<_> = open.iter().map(|&at| tasks[at]).collect();
    let second = Effort {
        plans: PLANS * 2,
        beam: (beam * WIDENING).max(match generator.model().planning {
            Some(_) => options.n_best,
            None => options.n_best * WIDENING,
        }),
    };
    for (at, wider) in open
        .into_iter()
        .zip(choose(generator, &tasks, &second, options).await?)
    {
        // A longer n-best list is no reason to change the text at its head.
        match (&mut outputs[at], wider) {
            (Some(first), Some(wider)) => lengthen(&mut first.n_best, wider.n_best, options),
            (first @ None, wider) => *first = wider,
            (Some(_), None) => {}
        }
    }
    Ok(outputs)
}

/// Adds those of `more` that are new and rank below the list's first.
fn lengthen(list: &mut Vec<Candidate>, more: Vec<Candidate>, options: &Options) {
    for candidate in more {
        if candidate.score <= list[0].score && list.iter().all(|c| c.text != candidate.text) {
            list.push(candidate);
        }
    }
    list[1..].sort_by(|a, b| b.score.total_cmp(&a.score));
    list.truncate(options.n_best);
}
