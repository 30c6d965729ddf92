//! The template files of Poulter (2019, section 4.1): a line of slots, then a minor template a
//! line, each a JSON list of sentences made of clauses. Several files may be joined into one.
//!
//! Each sentence goes through the realiser once, with stand-ins for its slots, and is then read as
//! a template in Utter's own language.

use std::ops::Range;

use serde::Deserialize;
use serde_json::{Value, json};

use super::cursor::Stretch;
use super::slot::Names;
use super::template;
use super::write::{escaped_words, quoted};
use crate::english::{Sentence, Writer, write_sentence};
use crate::template::error::Fault;
use crate::template::property::folded;
use crate::template::tree::{Contents, Major, Sequence};

/// The paper's names for two properties of its data.
const ALIASES: [(&str, &str); 2] = [
    ("member of a sports team", "member of sports team"),
    ("position", "position played on team / speciality"),
];

/// Private-use characters, which the realiser passes through: a slot's number stands between the
/// first two, and the third makes a subject plural.
const OPEN: char = '\u{e000}';
const CLOSE: char = '\u{e001}';
const SECOND: &str = "\u{e002}";

pub(super) fn recognises(source: &str) -> bool {
    let Some((slots, rest)) = source.trim_start().split_once('\n') else {
        return false;
    };
    let minor = rest.trim_start().strip_prefix('[');
    !slots.starts_with(['#', '['])
        && !slots.to_lowercase().starts_with("utter pack")
        && minor.is_some_and(|minor| minor.trim_start().starts_with('{'))
}

pub(super) fn parse(source: &str) -> Result<Contents, Fault> {
    let mut names = Names::default();
    let mut contents = Contents::default();
    contents.settings.summary = "Templates in the form of Poulter (2019)".to_owned();
    for (name, alias) in ALIASES {
        let key = names.properties.intern(name, 0..0);
        names.properties.alias(alias, key);
    }
    let mut rest = Stretch::whole(source).trim();
    while !rest.text.is_empty() {
        let slots = rest.part(0..rest.text.find('\n').unwrap_or(rest.text.len()));
        rest = rest.after(slots.text.len()).trim();
        let needs = slot_names(slots);
        let mut major = Major {
            needs: needs
                .map(|name| names.property(name))
                .collect::<Result<_, _>>()?,
            minors: Vec::new(),
        };
        while rest.text.starts_with('[') {
            let (sentences, length) = json_list(rest)?;
            let first_line = rest.text[..length].find('\n').unwrap_or(length);
            let at = rest.part(0..first_line).trim().range();
            major.minors.push(minor(sentences, slots, at, &mut names)?);
            rest = rest.after(length).trim();
        }
        if major.minors.is_empty() {
            let mend = "put a JSON list of sentences on the next line";
            return Err(slots.trim().fault("these slots have no template", mend));
        }
        contents.majors.push(major);
    }
    contents.settings.person_if.push(Default::default());
    contents.properties = names.properties;
    Ok(contents)
}

/// The paper's text parts them with commas, and its Table 3 with semicolons.
fn slot_names(line: Stretch) -> impl Iterator<Item = Stretch> {
    let separator = if line.text.contains(';') { ';' } else { ',' };
    line.split(separator).filter(|name| !name.text.is_empty())
}

/// The JSON list that `text` starts with, and its length in bytes.
fn json_list(text: Stretch) -> Result<(Vec<Value>, usize), Fault> {
    let mut stream = serde_json::Deserializer::from_str(text.text).into_iter();
    match stream.next().unwrap_or(Ok(Vec::new())) {
        Ok(sentences) => Ok((sentences, stream.byte_offset())),
        Err(error) => {
            let lines = text
                .text
                .split_inclusive('\n')
                .take(error.line().saturating_sub(1));
            let at = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            let at = text.text.floor_char_boundary(at);
            let cause = error.to_string();
            let cause = cause.split(" at line ").next().unwrap_or_default();
            Err(text.part(at..at).fault("this is not JSON", cause))
        }
    }
}

fn minor(
    sentences: Vec<Value>,
    needs: Stretch,
    at: Range<usize>,
    names: &mut Names,
) -> Result<Sequence, Fault> {
    let mut text = String::new();
    for name in slot_names(needs) {
        text += &format!("<if {}>", quoted(&name.plain()));
    }
    for sentence in sentences {
        let sentence = realised(sentence).map_err(|cause| {
            let mend = "a sentence is {\"clauses\": [{\"subject\": …, \"verb\": …}]}";
            Fault::new(at.clone(), cause, mend)
        })?;
        text += &sentence;
        text.push(' ');
    }
    let known = names.properties.count();
    let sequence = template::parse(Stretch::whole(&text), names);
    names.properties.move_since(known, &at);
    let sequence = sequence.map_err(|fault| fault.moved_to(at.clone()))?;
    Ok(Sequence { at, ..sequence })
}

/// A sentence as a template, with a plural form too if its subject may call for one.
fn realised(mut sentence: Value) -> Result<String, String> {
    let mut slots = Vec::new();
    hide_slots(&mut sentence, &mut slots)?;
    let singular = realise(&sentence, &slots)?;
    let mut plural_if = None;
    let clauses = sentence.get_mut("clauses").and_then(Value::as_array_mut);
    for subject in clauses
        .into_iter()
        .flatten()
        .filter_map(|c| c.get_mut("subject"))
    {
        let number = subject.as_str().and_then(|text| {
            let number = text.trim().strip_prefix(OPEN)?.strip_suffix(CLOSE)?;
            number.parse::<usize>().ok()
        });
        if let Some(condition) = number.and_then(|n| slots.get(n)?.plural_if.as_ref())
            && *plural_if.get_or_insert(condition) == condition
        {
            *subject = json!({"coordinate": [subject.take(), SECOND]});
        }
    }
    Ok(match plural_if {
        Some(condition) => format!("{{{condition}{}|{singular}}}", realise(&sentence, &slots)?),
        None => singular,
    })
}

fn realise(sentence: &Value, slots: &[PaperSlot]) -> Result<String, String> {
    let sentence = Sentence::deserialize(sentence).map_err(|error| error.to_string())?;
    let mut writer = Writer::default();
    write_sentence(&mut writer, &sentence);
    let text = writer.finish().text;
    let text = escaped_words(&text.replace(&format!(" and {SECOND}"), ""));
    let mut parts = text.split(OPEN);
    let mut template = parts.next().unwrap_or_default().to_owned();
    for (number, after) in parts.filter_map(|part| part.split_once(CLOSE)) {
        let slot = number.parse().ok().and_then(|n: usize| slots.get(n));
        template += slot.map_or("", |slot| &slot.template);
        template += after;
    }
    Ok(template)
}

/// Puts stand-ins for the slots in every string, and trims the keys.
fn hide_slots(value: &mut Value, slots: &mut Vec<PaperSlot>) -> Result<(), String> {
    match value {
        Value::String(text) => {
            let mut parts = text.split('<');
            let mut hidden = parts.next().unwrap_or_default().to_owned();
            for part in parts {
                let (inside, after) = part
                    .split_once('>')
                    .ok_or_else(|| format!("the slot `<{part}` is never closed"))?;
                hidden += &format!("{OPEN}{}{CLOSE}{after}", slots.len());
                slots.push(PaperSlot::of(inside)?);
            }
            *text = hidden.trim().to_owned();
        }
        Value::Array(items) => items
            .iter_mut()
            .try_for_each(|item| hide_slots(item, slots))?,
        Value::Object(fields) => {
            for (key, mut field) in std::mem::take(fields) {
                hide_slots(&mut field, slots)?;
                fields.insert(key.trim().to_owned(), field);
            }
        }
        _ => {}
    }
    Ok(())
}

struct PaperSlot {
    template: String,
    /// The condition under which, as a subject, it takes a plural verb.
    plural_if: Option<String>,
}

impl PaperSlot {
    /// `Slot`, `l:Slot:and`, or `o:Sex or Gender:He:She`.
    fn of(inside: &str) -> Result<Self, String> {
        let parts: Vec<_> = inside.split(':').map(str::trim).collect();
        let list = |name: &str, styles: &str| Self {
            template: format!("<{}: again{styles}>", quoted(name)),
            plural_if: (styles.is_empty() && folded(name) != "name")
                .then(|| format!("<if several {}>", quoted(name))),
        };
        match parts[..] {
            [name] | ["l", name] | ["l", name, "and"] => Ok(list(name, "")),
            ["l", name, "or"] => Ok(list(name, ", or")),
            ["o", name, male, female] => Ok(Self::by_gender(&quoted(name), male, female)),
            _ => Err(format!(
                "`<{inside}>` is none of `<Slot>`, `<l:Slot:and>`, `<l:Slot:or>` and `<o:Slot:He:She>`"
            )),
        }
    }

    /// Where the data gives no gender, a pronoun is "they", as in the paper's texts.
    fn by_gender(name: &str, male: &str, female: &str) -> Self {
        let neutral = match male.to_lowercase().as_str() {
            "he" => "|they",
            "his" => "|their",
            "him" => "|them",
            _ => "",
        };
        let words = |gender: &str, words: &str| {
            // A pronoun takes its capital from its place in the sentence.
            let words = match neutral {
                "" => words.to_owned(),
                _ => words.to_lowercase(),
            };
            format!("<{name} = {gender}: {}, again>", quoted(&words))
        };
        Self {
            template: format!(
                "{{{}|{}{neutral}}}",
                words("male", male),
                words("female", female)
            ),
            plural_if: (neutral == "|they").then(|| format!("<if not {name} = male | female>")),
        }
    }
}
