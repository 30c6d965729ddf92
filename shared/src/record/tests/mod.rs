//! The readers, tested through what they are given and what they give back.

mod batches;
mod corpora;
mod json;
mod mr;
mod outputs;
mod properties;
mod rdf;
mod refusals;
mod table;
mod workbook;
mod write;

use super::{Dataset, Fact, ReadOptions, Record, Shape, read};

#[track_caller]
fn data_with(name: &str, bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Dataset {
    read(name, bytes.as_ref(), options).unwrap()
}

#[track_caller]
fn data(name: &str, bytes: impl AsRef<[u8]>) -> Dataset {
    data_with(name, bytes, &ReadOptions::default())
}

#[track_caller]
fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> String {
    read(name, bytes.as_ref(), &ReadOptions::default())
        .unwrap_err()
        .to_string()
}

/// `Kite: name=Kite; price=12`, or for triples `Orta/in/Italy; …`.
fn show(record: &Record) -> String {
    let show_fact = |fact: &Fact| {
        let details = fact
            .qualifiers
            .iter()
            .map(|q| format!("({}={})", q.property, q.value));
        match record.shape {
            Shape::Attributes => format!(
                "{}={}{}",
                fact.property,
                fact.value,
                details.collect::<String>()
            ),
            Shape::Triples => format!("{}/{}/{}", fact.subject, fact.property, fact.value),
        }
    };
    let facts = record
        .facts
        .iter()
        .map(show_fact)
        .collect::<Vec<_>>()
        .join("; ");
    match (record.shape, record.facts.first()) {
        (Shape::Attributes, Some(first)) => format!("{}: {facts}", first.subject),
        _ => facts,
    }
}

fn shown(data: &Dataset) -> Vec<String> {
    data.records.iter().map(show).collect()
}

#[track_caller]
fn csv(text: &str) -> Vec<String> {
    shown(&data("t.csv", text))
}

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.to_owned()).collect()
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}"
        .encode_utf16()
        .chain(text.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// Checks that a message holds each of some words.
#[track_caller]
fn assert_says(message: &str, words: &[&str]) {
    assert!(
        words.iter().all(|word| message.contains(word)),
        "{words:?} are not all in: {message}"
    );
}
