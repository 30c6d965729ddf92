//! The plainest wording of facts that a pack has no words for.

use crate::english::Writer;
use crate::record::{Record, plain_value, property_words};
use crate::system::{Description, Source};

pub(super) fn describe(record: &Record, _seed: u64) -> Description {
    write(record, 0..record.facts.len(), true)
}

pub(super) fn describe_rest(record: &Record, facts: &[usize], _seed: u64) -> Description {
    write(record, facts.iter().copied(), false)
}

fn write(record: &Record, facts: impl Iterator<Item = usize>, names: bool) -> Description {
    let mut writer = Writer::default();
    for index in facts {
        let fact = &record.facts[index];
        if names && !fact.subject.is_empty() && !fact.names_subject() {
            writer.value(&plain_value(&fact.subject, record.shape));
            writer.text("'s");
        } else {
            writer.text("its");
        }
        writer.words(&format!("{} is ", property_words(&fact.property)));
        let span = writer.open_span(index);
        writer.value(&plain_value(&fact.value, record.shape));
        writer.close_span(span);
        writer.end_sentence('.');
    }
    let realised = writer.finish();
    Description {
        text: realised.text,
        source: Source::Rules,
        spans: realised.spans,
        left_out: Vec::new(),
    }
}
