//! Shortens the sentences of a corpus whose texts say much more than their records.

use std::ops::Range;

use crate::check::{RecordCheck, Report};
use crate::text::{range_in, sentences};

/// What opens a clause that a sentence can do without.
const OPENERS: [&str; 7] = [", ", "; ", " who ", " whose ", " which ", " that ", " and "];

fn faults(report: &Report) -> impl Iterator<Item = usize> {
    (report.errors.iter()).filter_map(|error| Some(error.range.as_ref()?.start))
}

/// Whether the first sentence, which names the subject, would have to be cut.
pub fn opens_badly(check: &RecordCheck, text: &str) -> bool {
    let end = sentences(text)
        .first()
        .map_or(0, |first| range_in(text, first).end);
    faults(&check.check(text)).any(|fault| fault < end)
}

/// The text without its faulty brackets, and with each sentence ended after its last sound fact.
pub fn trimmed(check: &RecordCheck, text: &str) -> String {
    let text = without_faulty_brackets(&check.check(text), text);
    let report = check.check(&text);
    let shorten = |sentence| {
        let Range { start, end } = range_in(&text, sentence);
        let fault = faults(&report)
            .filter(|fault| (start..end).contains(fault))
            .min();
        let sound = report.spans.iter().map(|span| span.range.end);
        let last = sound
            .filter(|&last| start < last && last <= fault.unwrap_or(end))
            .max();
        let cut = last.and_then(|last| {
            let openers = OPENERS
                .iter()
                .filter_map(|opener| text[last..end].find(opener));
            Some(last + openers.min()?)
        });
        cut.map_or(sentence.to_owned(), |cut| {
            format!("{}.", text[start..cut].trim_end())
        })
    };
    sentences(&text)
        .into_iter()
        .map(shorten)
        .collect::<Vec<_>>()
        .join(" ")
}

fn without_faulty_brackets(report: &Report, text: &str) -> String {
    let (mut kept, mut done, mut depth, mut start) = (String::new(), 0, 0usize, 0);
    for (at, bracket) in text.match_indices(['(', ')']) {
        match (bracket, depth) {
            ("(", 0) => start = at,
            (")", 1) if faults(report).any(|fault| (start..at).contains(&fault)) => {
                kept.push_str(text[done..start].trim_end());
                done = at + 1;
            }
            _ => {}
        }
        depth = if bracket == "(" {
            depth + 1
        } else {
            depth.saturating_sub(1)
        };
    }
    kept + &text[done..]
}
