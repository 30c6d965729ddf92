//! The corpora that come as JSON, each known by the keys of its items.

use rustc_hash::FxHashSet;

use super::value::Json;
use crate::record::characters::{reference, tidy};
use crate::record::collect::Collector;
use crate::record::dataset::Format;
use crate::record::error::{ReadError, Result};
use crate::record::limits::{check_fact_count, check_name, set_subject};
use crate::record::model::{Fact, Qualifier, Record, Shape};
use crate::record::mr::{parse_mr, triple};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Corpus {
    Person,
    Dart,
    GemE2e,
    GemWebNlg,
    WebNlg,
    Rnnlg,
    /// What `utter records` prints.
    Records,
}

impl Corpus {
    pub fn of(item: &Json) -> Option<Self> {
        let first = |key| item.get(key).items().first().unwrap_or(&Json::Null);
        let is_act = |text: &str| parse_mr(text).is_ok_and(|record| record.act.is_some());
        let has_snaks = |(_, values): &(_, Json)| values.items().iter().any(|v| v.has("mainsnak"));
        Some(match item {
            Json::List(parts) if parts.first()?.text().is_some_and(is_act) => Self::Rnnlg,
            _ if (item.has("Name_ID") && item.has("TEXT"))
                || item.fields().iter().any(has_snaks) =>
            {
                Self::Person
            }
            _ if item.has("tripleset") => Self::Dart,
            _ if item.has("meaning_representation") => Self::GemE2e,
            _ if first("input")
                .text()
                .is_some_and(|text| tidy(text).matches(" | ").count() == 2) =>
            {
                Self::GemWebNlg
            }
            _ if webnlg_entry(item).has("modifiedtripleset") => Self::WebNlg,
            _ if first("facts").has("property") || (item.has("facts") && item.has("act")) => {
                Self::Records
            }
            _ => return None,
        })
    }

    pub fn format(self) -> Format {
        match self {
            Self::Person => Format::WikiPerson,
            Self::Dart => Format::Dart,
            Self::GemE2e => Format::E2e,
            Self::GemWebNlg | Self::WebNlg => Format::WebNlg,
            Self::Rnnlg => Format::Rnnlg,
            Self::Records => Format::JsonLines,
        }
    }

    pub fn add(self, item: &Json, row: usize, collector: &mut Collector) -> Result<()> {
        let mut record = match self {
            Self::Person => person(item)?,
            Self::Dart => triples(item, item.get("tripleset"))?,
            Self::GemE2e => parse_mr(
                item.get("meaning_representation")
                    .text()
                    .unwrap_or_default(),
            )?,
            Self::GemWebNlg => triples(item, item.get("input"))?,
            Self::WebNlg => triples(
                webnlg_entry(item),
                webnlg_entry(item).get("modifiedtripleset"),
            )?,
            Self::Rnnlg => parse_mr(item.texts().next().unwrap_or_default())?,
            Self::Records => own_record(item)?,
        };
        check_fact_count(record.facts.len())?;
        record.row = Some(row);
        record.references = self.references(item);
        // An entry that lists its texts is one input, even where another has the same facts.
        let is_one_text = self == Self::Rnnlg || matches!(item.get("target"), Json::Text(_));
        if (is_one_text || self == Self::GemE2e) && !record.references.is_empty() {
            collector.merge(record);
        } else {
            collector.push(record);
        }
        Ok(())
    }

    fn references(self, item: &Json) -> Vec<String> {
        let in_english = |entry: &&Json| {
            entry
                .get("lang")
                .text()
                .is_none_or(|lang| ["", "en"].contains(&lang))
        };
        let under = |list: &Json, key| -> Vec<String> {
            let entries = list.items().iter().filter(in_english);
            entries
                .flat_map(|entry| entry.get(key).texts())
                .filter_map(reference)
                .collect()
        };
        match self {
            Self::Person => {
                let tokens: Vec<_> = item
                    .get("TEXT")
                    .items()
                    .iter()
                    .flat_map(Json::texts)
                    .collect();
                reference(&tokens.join(" ")).into_iter().collect()
            }
            // The third string is a baseline's output, not a person's.
            Self::Rnnlg => item
                .texts()
                .nth(1)
                .and_then(reference)
                .into_iter()
                .collect(),
            Self::WebNlg => under(webnlg_entry(item).get("lexicalisations"), "lex"),
            Self::Dart if item.has("annotations") => under(item.get("annotations"), "text"),
            _ => {
                let mut texts: Vec<_> = item
                    .get("references")
                    .texts()
                    .filter_map(reference)
                    .collect();
                let targets = ["target", "human_reference", "ref"]
                    .into_iter()
                    .flat_map(|key| item.get(key).texts());
                let listed: FxHashSet<_> = texts.iter().collect();
                let unlisted: Vec<_> = targets
                    .filter_map(reference)
                    .filter(|text| !listed.contains(text))
                    .collect();
                texts.splice(..0, unlisted);
                texts
            }
        }
    }
}

/// WebNLG's own JSON wraps each entry in an object with its number as the only key.
fn webnlg_entry<'a, 'text>(item: &'a Json<'text>) -> &'a Json<'text> {
    match item.fields() {
        [(_, entry @ Json::Object(_))] => entry,
        _ => item,
    }
}

fn triples(item: &Json, set: &Json) -> Result<Record> {
    let facts = set.items().iter().map(fact).collect::<Result<Vec<_>>>()?;
    if facts.is_empty() {
        return Err(ReadError::new(
            "this item has no triples; give it some or remove it",
        ));
    }
    let category = item.get("category").text();
    Ok(Record {
        facts,
        shape: Shape::Triples,
        category: category
            .map(|name| tidy(name).into_owned())
            .filter(|name| !name.is_empty()),
        ..Record::default()
    })
}

/// Reads `"s | p | o"`, `["s", "p", "o"]` or an object with the three parts.
fn fact(item: &Json) -> Result<Fact> {
    let object = if item.has("object") {
        "object"
    } else {
        "value"
    };
    let parts = match item {
        Json::Text(text) => return triple(text),
        Json::List(parts) => parts.iter().map(Json::text).collect(),
        _ => Vec::from(["subject", "property", object].map(|key| item.get(key).text())),
    };
    match parts[..] {
        [Some(subject), Some(property), Some(value)] => {
            Ok(Fact::new(tidy(subject), tidy(property), tidy(value)))
        }
        _ => Err(ReadError::new(
            "a triple of this item does not have a subject, a property and an object",
        )),
    }
}

fn own_record(item: &Json) -> Result<Record> {
    let text = |item: &Json, key| item.get(key).text().map(str::to_owned);
    let qualified = |item: &Json| {
        let qualifiers = item
            .get("qualifiers")
            .items()
            .iter()
            .filter_map(|qualifier| {
                Some(Qualifier {
                    property: text(qualifier, "property")?,
                    value: text(qualifier, "value")?,
                })
            });
        Ok(Fact {
            qualifiers: qualifiers.collect(),
            ..fact(item)?
        })
    };
    let facts: Vec<_> = item
        .get("facts")
        .items()
        .iter()
        .map(qualified)
        .collect::<Result<_>>()?;
    if facts.is_empty() && !item.has("act") {
        return Err(ReadError::new(
            "this item has no `facts`; give it some or remove it",
        ));
    }
    let is_graph = item.get("shape").text() == Some("triples")
        || facts.iter().any(|fact| fact.subject != facts[0].subject);
    Ok(Record {
        facts,
        shape: if is_graph {
            Shape::Triples
        } else {
            Shape::Attributes
        },
        category: text(item, "category"),
        act: text(item, "act"),
        ..Record::default()
    })
}

fn person(item: &Json) -> Result<Record> {
    let name = tidy(item.get("Name_ID").text().unwrap_or_default());
    if name.is_empty() {
        return Err(ReadError::new(
            "this person has no `Name_ID`; give the name as a string",
        ));
    }
    let mut record = Record::default();
    for (property, values) in item.fields().iter().filter(|(key, _)| key != "TEXT") {
        check_name(property)?;
        for entry in values.items() {
            let value = entry
                .text()
                .or_else(|| entry.get("mainsnak").text())
                .ok_or_else(|| {
                    ReadError::new(format!(
                        "a value of `{}` has no `mainsnak` string",
                        tidy(property)
                    ))
                })?;
            let value = tidy(value);
            if !value.is_empty() {
                record.facts.push(Fact {
                    qualifiers: qualifiers(entry.get("qualifiers"))?,
                    ..Fact::new("", tidy(property), value)
                });
            }
        }
    }
    set_subject(&mut record, &name)?;
    Ok(record)
}

fn qualifiers(object: &Json) -> Result<Vec<Qualifier>> {
    let mut qualifiers = Vec::new();
    for (property, values) in object.fields() {
        check_name(property)?;
        let values = values.texts().map(tidy).filter(|value| !value.is_empty());
        qualifiers.extend(values.map(|value| Qualifier {
            property: tidy(property).into_owned(),
            value: value.into_owned(),
        }));
    }
    Ok(qualifiers)
}
