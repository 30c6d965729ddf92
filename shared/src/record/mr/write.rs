//! Writing a meaning representation.

use super::{implied_subject, split_act};
use crate::record::model::{Fact, Record, Shape};
use crate::record::names::NAMES;

/// A record's act and facts on one line, which [`parse_mr`](super::parse_mr) reads back.
pub fn to_mr(record: &Record) -> String {
    let body = match record.shape {
        Shape::Attributes => attributes(record).join(", "),
        Shape::Triples => record
            .facts
            .iter()
            .map(triple)
            .collect::<Vec<_>>()
            .join("; "),
    };
    match &record.act {
        Some(act) => format!("{act}({body})"),
        None if split_act(&body).is_some() => body.replacen('(', "\\(", 1),
        None => body,
    }
}

fn attributes(record: &Record) -> Vec<String> {
    let facts = &record.facts;
    let mut parts: Vec<_> = facts
        .iter()
        .map(|fact| {
            let is_list = record.act.is_some() && NAMES.is_plural(&fact.property);
            let mut part = attribute(&fact.property, &fact.value, if is_list { "," } else { "" });
            if !fact.qualifiers.is_empty() {
                let qualifiers = fact.qualifiers.iter();
                let inside: Vec<_> = qualifiers
                    .map(|q| attribute(&q.property, &q.value, ""))
                    .collect();
                part += &format!("{{{}}}", inside.join(", "));
            }
            part
        })
        .collect();
    let subject = facts.first().map_or("", |fact| &fact.subject);
    if subject != implied_subject(facts) {
        match facts.iter().position(Fact::names_subject) {
            Some(naming) => parts[naming].insert(0, '*'),
            None => parts.insert(0, format!("*[{}]", escape(subject, ""))),
        }
    }
    parts
}

fn attribute(property: &str, value: &str, signs_in_value: &str) -> String {
    let property = escape(property, "[]{},;|*");
    format!("{property}[{}]", escape(value, signs_in_value))
}

fn triple(fact: &Fact) -> String {
    let part = |text: &str| escape(text, if text.contains("&&") { "|;&" } else { "|;" });
    [&fact.subject, &fact.property, &fact.value]
        .map(|text| part(text))
        .join(" | ")
}

/// Puts a backslash before backslashes, `signs`, and brackets that do not pair up.
fn escape(text: &str, signs: &str) -> String {
    let depth = text.chars().try_fold(0_usize, |depth, c| match c {
        '[' => Some(depth + 1),
        ']' => depth.checked_sub(1),
        _ => Some(depth),
    });
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if c == '\\' || signs.contains(c) || (depth != Some(0) && "[]".contains(c)) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
