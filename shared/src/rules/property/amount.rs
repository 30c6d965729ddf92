//! Frames for a number, from the grammar of its property's name.

use crate::english::{is_plural, plural, singular};
use crate::rules::vocabulary::{
    Class, first_word, is, is_adjective, is_common, is_participle, last_word,
};

/// The things that a name counts: `number of rooms`, `floor count`.
pub fn counted(words: &str) -> Option<&str> {
    let prefixes = [
        "total number of ",
        "number of ",
        "no of ",
        "count of ",
        "n ",
    ]
    .into_iter();
    let bare = words
        .strip_prefix("number ")
        .or(words.strip_prefix("no "))
        .filter(|rest| is_plural(rest));
    prefixes
        .filter_map(|prefix| words.strip_prefix(prefix))
        .next()
        .or(bare)
        .or(words.strip_suffix(" count"))
}

/// `has 3 rooms`, `has a depth of 4 m`, `contains 2 g of salt`.
pub fn amounts(noun: &str) -> Vec<String> {
    let (first, last) = (first_word(noun), last_word(noun));
    let before_last = noun[..noun.len() - last.len()].trim_end();
    let measure = if is_plural(noun) || last == "money" {
        noun.to_owned()
    } else {
        format!("a {noun}")
    };
    let count = match counted(noun) {
        Some(things) if is_participle(last_word(things)) => format!("has {{}} {things}"),
        Some(things) => format!("has {{# {}}}", singular(things)),
        None if is(last, Class::Identifier) || matches!(last, "date" | "year" | "time") => {
            return Vec::new();
        }
        None if is(last, Class::Active) && is_plural(before_last) => {
            format!("{last} {{# {}}}", singular(before_last))
        }
        None if is_participle(last) && is_plural(before_last) => {
            format!("has {{# {}}} {last}", singular(before_last))
        }
        None if first == last && is_participle(last) => format!("has {{}} {last}"),
        None if is_participle(last)
            || is_adjective(last)
            || last.ends_with(|c: char| c.is_ascii_digit()) =>
        {
            return Vec::new();
        }
        None if first == "total" && is_plural(noun) => format!(
            "has a total of {{# {}}}",
            singular(&noun["total".len()..]).trim()
        ),
        None if is(first, Class::Extreme) && is_plural(noun) && first != last => format!(
            "has a {first} of {{# {}}}",
            singular(&noun[first.len() + 1..])
        ),
        None if is_plural(noun) => format!("has {{# {}}}", singular(noun)),
        None => format!("has {measure} of {{}}"),
    };
    let amount = match counted(noun) {
        Some(things) => format!("has {{}} {}", plural(things)),
        None if is(&singular(last), Class::Substance) => format!("contains {{}} of {noun}"),
        None if is_participle(last) => return vec![format!("count: {count}")],
        None => format!("has {measure} of {{}}"),
    };
    let goal = (noun.strip_prefix("distance to ")).or(noun.strip_prefix("distance from "));
    let amount = match goal {
        Some(goal) if is_common(last_word(goal)) && !goal.starts_with("the ") => {
            format!("is {{}} from the {goal}")
        }
        Some(goal) => format!("is {{}} from {goal}"),
        None => amount,
    };
    let level = amount
        .starts_with("contains")
        .then(|| format!("person number: has a {noun} level of {{}}"));
    level
        .into_iter()
        .chain([format!("count: {count}"), format!("number: {amount}")])
        .collect()
}
