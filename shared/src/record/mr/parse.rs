//! Reading a meaning representation.

use super::{SIGNS, implied_subject, split_act};
use crate::record::characters::tidy;
use crate::record::error::{ReadError, Result, quoted};
use crate::record::limits::{MAX_FACTS, check_fact_count, check_name, set_subject};
use crate::record::model::{Fact, Qualifier, Record, Shape};
use crate::record::names::NAMES;

/// Reads `name[Aromi], area[riverside]`, the same inside a dialogue act, or `a | b | c` triples.
pub fn parse_mr(text: &str) -> Result<Record> {
    let text = text.trim_end_matches('\0').trim();
    let (act, body) = split_act(text).map_or((None, text), |(act, body)| (Some(act), body));
    let mut record = Record {
        act: act.map(str::to_owned),
        ..Record::default()
    };
    let first = |sign| signs(body).find(|&(_, c)| c == sign).map(|(at, _)| at);
    let has_slots = act.is_some()
        && first('[').is_none_or(|_| first('=').is_some() && !body.ends_with([']', '}']));
    if body.contains('|') && outside_brackets(body).any(|(_, c)| c == '|') {
        read_triples(body, &mut record)?;
    } else if has_slots {
        read_slots(body, &mut record)?;
    } else {
        read_attributes(body, &mut record)?;
    }
    if record.facts.is_empty() && act.is_none() {
        return Err(ReadError::new(
            "the meaning representation has no facts; write them as `name[Aromi], area[riverside]`",
        ));
    }
    Ok(record)
}

/// The punctuation that no backslash makes plain, with its offsets.
fn signs(text: &str) -> impl Iterator<Item = (usize, char)> {
    let bytes = text.as_bytes();
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let is_sign = |byte: &u8| {
                matches!(
                    byte,
                    b'[' | b']' | b'}' | b',' | b';' | b'|' | b'&' | b'=' | b'\n' | b'\\'
                )
            };
            let at = from + bytes[from..].iter().position(is_sign)?;
            let escapes =
                bytes[at] == b'\\' && text[at + 1..].starts_with(|next| SIGNS.contains(next));
            from = at + 1 + usize::from(escapes);
            if !escapes {
                return Some((at, char::from(bytes[at])));
            }
        }
    })
}

/// The same outside square brackets, the outermost brackets included.
fn outside_brackets(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0_usize;
    signs(text).filter(move |&(_, c)| {
        depth = depth.saturating_sub(usize::from(c == ']'));
        let outside = depth == 0;
        depth += usize::from(c == '[');
        outside
    })
}

fn split(text: &str, separator: char) -> Vec<&str> {
    let mut start = 0;
    let ends = outside_brackets(text).filter_map(|(at, c)| (c == separator).then_some(at));
    ends.chain([text.len()])
        .map(|end| &text[std::mem::replace(&mut start, end + 1)..end])
        .collect()
}

fn unescape(text: &str) -> String {
    if !text.as_bytes().contains(&b'\\') {
        return tidy(text).into_owned();
    }
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        let escaped = chars.next_if(|&next| c == '\\' && SIGNS.contains(next));
        plain.push(escaped.unwrap_or(c));
    }
    tidy(&plain).into_owned()
}

/// Takes `property[value]` and the separator before it from the front of `rest`.
fn take_attribute<'a>(rest: &mut &'a str) -> Result<Option<(&'a str, &'a str)>> {
    let text = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',' || c == ';');
    if text.is_empty() {
        return Ok(None);
    }
    let mut marks = outside_brackets(text).filter(|(_, c)| matches!(c, '[' | ']' | ','));
    let (Some((open, '[')), close) = (marks.next(), marks.next()) else {
        return Err(ReadError::new(format!(
            "{} is not a fact; write each as `property[value]`",
            quoted(text)
        )));
    };
    let Some((close, _)) = close else {
        return Err(ReadError::new(format!(
            "a `[` is never closed in {}; add the `]`",
            quoted(text)
        )));
    };
    if !text.starts_with(char::is_alphanumeric) && tidy(&text[..open]).is_empty() {
        return Err(ReadError::new(format!(
            "{} has no property; write it as `property[value]`",
            quoted(text)
        )));
    }
    check_name(&text[..open])?;
    *rest = &text[close + 1..];
    Ok(Some((&text[..open], &text[open + 1..close])))
}

/// Takes `{property[value], …}` from the front of `rest`, if it is there.
fn take_qualifiers(rest: &mut &str) -> Result<Vec<Qualifier>> {
    let Some(text) = rest.strip_prefix('{') else {
        return Ok(Vec::new());
    };
    let (close, _) = outside_brackets(text)
        .find(|&(_, c)| c == '}')
        .ok_or_else(|| ReadError::new(format!("a `{{` is never closed in {}", quoted(rest))))?;
    let mut inside = &text[..close];
    let mut qualifiers = Vec::new();
    while let Some((property, value)) = take_attribute(&mut inside)? {
        qualifiers.push(Qualifier {
            property: unescape(property),
            value: unescape(value),
        });
    }
    *rest = &text[close + 1..];
    Ok(qualifiers)
}

fn read_attributes(mut rest: &str, record: &mut Record) -> Result<()> {
    let in_act = record.act.is_some();
    let mut marked = None;
    record.facts.reserve_exact(
        memchr::memchr_iter(b'[', rest.as_bytes())
            .take(MAX_FACTS)
            .count(),
    );
    while let Some((property, value)) = take_attribute(&mut rest)? {
        let mut qualifiers = take_qualifiers(&mut rest)?;
        let unmarked = property.strip_prefix('*');
        if unmarked.is_some() {
            marked = Some(unescape(value));
        }
        let property = unescape(unmarked.unwrap_or(property));
        let mut add = |property: String, value| {
            let value = unescape(value);
            // Inside an act, an empty value is what is asked for: `request_attribute(esrb[])`.
            if !property.is_empty() && (in_act || !value.is_empty()) {
                record.facts.push(Fact {
                    qualifiers: std::mem::take(&mut qualifiers),
                    ..Fact::new("", property, value)
                });
            }
            check_fact_count(record.facts.len())
        };
        if in_act && value.contains(',') && NAMES.is_plural(&property) {
            split(value, ',')
                .into_iter()
                .try_for_each(|item| add(property.clone(), item))?;
        } else {
            add(property, value)?;
        }
    }
    let subject = marked.unwrap_or_else(|| implied_subject(&record.facts).to_owned());
    set_subject(record, &subject)
}

/// Reads RNNLG's `name='red door';area=soma`.
fn read_slots(mut rest: &str, record: &mut Record) -> Result<()> {
    while !rest.trim_start().is_empty() {
        let (property, after) = rest.split_at(rest.find(['=', ';']).unwrap_or(rest.len()));
        let (value, after) = match after.strip_prefix('=') {
            Some(after) => take_slot_value(after.trim_start())?,
            None => ("", after),
        };
        rest = after.trim_start().strip_prefix([';', ',']).unwrap_or(after);
        if !tidy(property).is_empty() {
            record
                .facts
                .push(Fact::new("", tidy(property), tidy(value)));
        }
    }
    let subject = implied_subject(&record.facts).to_owned();
    set_subject(record, &subject)?;
    separate_subjects(record)
}

fn take_slot_value(text: &str) -> Result<(&str, &str)> {
    let Some(quote) = text.chars().next().filter(|c| "'\"".contains(*c)) else {
        return Ok(text.split_at(text.find(';').unwrap_or(text.len())));
    };
    // The apostrophe in `'joe's diner'` closes nothing.
    let closes = |after: &str| {
        after
            .trim_start()
            .chars()
            .next()
            .is_none_or(|c| ";,".contains(c))
    };
    let text = &text[1..];
    text.match_indices(quote)
        .map(|(at, _)| (&text[..at], &text[at + 1..]))
        .find(|(_, after)| closes(after))
        .ok_or_else(|| ReadError::new(format!("the quote before {} is never closed", quoted(text))))
}

/// Turns `?compare(name=a;size=1;name=b;size=2)` into triples about `a` and `b`.
fn separate_subjects(record: &mut Record) -> Result<()> {
    let is_name = |fact: &Fact| fact.property == "name";
    let groups: Vec<_> = record.facts.chunk_by(|_, next| !is_name(next)).collect();
    if groups.len() < 2
        || groups
            .iter()
            .any(|group| group.len() < 2 || !is_name(&group[0]))
    {
        return Ok(());
    }
    let mut facts = Vec::new();
    for group in groups {
        let name = &group[0].value;
        check_name(name)?;
        facts.extend(
            group[1..]
                .iter()
                .map(|fact| Fact::new(name, &fact.property, &fact.value)),
        );
    }
    record.facts = facts;
    record.shape = Shape::Triples;
    Ok(())
}

/// Reads triples separated by semicolons, `&&` or line ends.
fn read_triples(text: &str, record: &mut Record) -> Result<()> {
    let not_triples = || {
        ReadError::new(format!(
            "{} is not a list of triples; write `subject | property | object; …`",
            quoted(text)
        ))
    };
    let parts = split(text.trim_end(), '|');
    if parts.len().is_multiple_of(2) {
        return Err(not_triples());
    }
    check_fact_count(parts.len() / 2)?;
    let mut subject = parts[0];
    let (pairs, _) = parts[1..].as_chunks::<2>();
    for (index, &[property, tail]) in pairs.iter().enumerate() {
        let (object, next) = match split_at_last_separator(tail) {
            Some((object, next)) if index + 1 < pairs.len() || next.trim().is_empty() => {
                (object, next)
            }
            _ if index + 1 == pairs.len() => (tail, ""),
            _ => return Err(not_triples()),
        };
        let fact = Fact::new(unescape(subject), unescape(property), unescape(object));
        if fact.property.is_empty() {
            return Err(not_triples());
        }
        record.facts.push(fact);
        subject = next;
    }
    record.shape = Shape::Triples;
    Ok(())
}

/// Parts one triple's object from the next one's subject.
fn split_at_last_separator(text: &str) -> Option<(&str, &str)> {
    ["&&", "\n", ";", ", "].into_iter().find_map(|separator| {
        let found = outside_brackets(text).filter(|&(at, _)| text[at..].starts_with(separator));
        let (at, _) = found.last()?;
        let object = &text[..at];
        let object = object
            .strip_suffix(';')
            .filter(|_| separator == "\n")
            .unwrap_or(object);
        Some((object, &text[at + separator.len()..]))
    })
}

/// Reads one `subject | property | object`, as the corpora write it, with no escapes.
pub(in crate::record) fn triple(text: &str) -> Result<Fact> {
    let parts = [" | ", "|"].into_iter().find_map(|separator| {
        let (subject, rest) = text.split_once(separator)?;
        let (property, object) = rest.split_once(separator)?;
        Some(Fact::new(tidy(subject), tidy(property), tidy(object)))
    });
    parts.ok_or_else(|| {
        ReadError::new(format!(
            "{} is not a triple; write `subject | property | object`",
            quoted(text.trim())
        ))
    })
}
