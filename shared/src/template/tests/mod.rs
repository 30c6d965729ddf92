mod errors;
mod language;
mod learning;
mod paper;
mod pipeline;
mod properties;
mod shipped;

use super::{Pack, SHIPPED};
use crate::record::{Record, parse_mr};
use crate::system::Description;

/// The pack whose lines after the version are `body`.
#[track_caller]
fn pack(body: &str) -> Pack {
    Pack::parse("test.pack", &format!("utter pack 1\n{body}")).unwrap_or_else(|e| panic!("{e}"))
}

fn shipped(name: &str) -> Pack {
    let (_, source) = SHIPPED.iter().find(|(known, _)| *known == name).unwrap();
    Pack::parse(name, source).unwrap_or_else(|error| panic!("{error}"))
}

fn record(mr: &str) -> Record {
    parse_mr(mr).unwrap()
}

/// The text for `mr`, in which every fact is accounted for.
#[track_caller]
fn say(pack: &Pack, mr: &str) -> String {
    let record = record(mr);
    let description = pack.describe(&record, 0);
    assert_complete(&record, &description);
    description.text
}

#[track_caller]
fn assert_complete(record: &Record, description: &Description) {
    let mut is_open = vec![true; record.facts.len()];
    for span in &description.spans {
        let words = description.text.get(span.range.clone());
        assert!(
            words.is_some_and(|words| !words.is_empty()),
            "{description:?}"
        );
        is_open[span.fact] = false;
    }
    for &fact in &description.left_out {
        is_open[fact] = false;
    }
    let dropped = is_open.iter().position(|&is_open| is_open);
    assert_eq!(
        dropped.map(|fact| &record.facts[fact]),
        None,
        "{}",
        description.text
    );
}
