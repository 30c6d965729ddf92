mod invariants;
mod tables;
mod wording;

use super::describe;
use crate::record::{Record, parse_mr};
use crate::system::Description;

fn record(mr: &str) -> Record {
    parse_mr(mr).unwrap()
}

/// The text for a record, after checking that each of its facts has a span.
#[track_caller]
fn say(mr: &str) -> String {
    let record = record(mr);
    let description = describe(&record, 0);
    assert_eq!(
        facts_said(&description),
        (0..record.facts.len()).collect::<Vec<_>>(),
        "{}",
        description.text
    );
    description.text
}

/// Each fact, said of something called Kite.
#[track_caller]
fn assert_said(cases: &[(&str, &str)]) {
    let said = |(facts, _): &(&str, &str)| say(&format!("name[Kite], {facts}"));
    assert_eq!(
        cases.iter().map(said).collect::<Vec<_>>(),
        cases.iter().map(|(_, text)| *text).collect::<Vec<_>>()
    );
}

/// The facts with a span that holds some text, in their order, once for each such span.
fn facts_said(description: &Description) -> Vec<usize> {
    let spans = description
        .spans
        .iter()
        .filter(|span| !description.text[span.range.clone()].is_empty());
    let mut facts: Vec<_> = spans.map(|span| span.fact).collect();
    facts.sort_unstable();
    facts
}
