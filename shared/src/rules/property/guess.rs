//! Frames for any property at all, from the grammar of its name.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::amount::amounts;
use super::question::{status, yes_or_no};
use crate::english::{
    VerbForm, inflect, is_plural, is_preposition, is_uncountable, known_verb, singular,
};
use crate::rules::vocabulary::{
    Class, Classes, WORDS, first_word, is, is_adjective, is_likely_adjective, is_participle,
    last_word,
};

/// What is said of an event that a noun names: `release` gives `was released`.
static EVENTS: LazyLock<FxHashMap<&'static str, &'static str>> =
    LazyLock::new(|| WORDS.pairs("events"));

/// Frames in the language of `data/properties.txt`, the most fitting first. The last fits any value.
pub fn frames(words: &str) -> Vec<String> {
    let noun = noun_of(words);
    let mut frames = vec![
        format!("flag: {}", yes_or_no(words)),
        format!("indifferent: can have any {noun}"),
    ];
    if let Some(event) = event(words) {
        frames.push(format!("date: {event} {{in}}"));
    }
    let (first, last) = (first_word(words), last_word(words));
    if matches!(first, "first" | "last" | "maiden")
        && first != last
        && !matches!(last, "date" | "year" | "time" | "price" | "value" | "name")
    {
        frames.push(format!("thing date: had its {words} {{in}}"));
    }
    match relation(words) {
        Some(relation) => {
            if is_plural(words) && !words.contains(' ') {
                frames.push(format!("count: has {{# {}}}", singular(words)));
            } else if is_plural(first_word(words)) && !is_verb_in_s(first_word(words)) {
                frames.push(format!("count: has {{}} {words}"));
            }
            frames.push(relation);
        }
        None => {
            frames.push(format!("nothing: has no {noun}"));
            frames.push("named: has {}".into());
            frames.extend((last == "years").then(|| format!("year: its {noun}")));
            frames.extend(amounts(&noun));
            frames.extend(status(words).map(|status| format!("text: its {status}")));
            frames.extend(attributes(&noun));
        }
    }
    frames
}

pub fn is_verb_in_s(word: &str) -> bool {
    known_verb(word).is_some_and(|(base, _)| is(&base, Class::Predicate))
}

/// The auxiliary that a name starts with, and the rest.
pub fn auxiliary(words: &str) -> Option<(&'static str, &str)> {
    let (first, rest) = words.split_once(' ')?;
    let auxiliary = match first {
        "is" | "are" => "is",
        "was" | "were" => "was",
        "has" | "have" => "has",
        "had" => "had",
        "can" => "can",
        "must" => "must",
        "should" => "should",
        "will" => "will",
        "does" | "do" => "does",
        "did" => "did",
        _ => return None,
    };
    Some((auxiliary, rest))
}

/// The name as something that the subject has.
pub fn noun_of(words: &str) -> String {
    match auxiliary(words) {
        Some(("has" | "had", rest)) => rest
            .strip_prefix("a ")
            .or(rest.strip_prefix("an "))
            .unwrap_or(rest)
            .to_owned(),
        Some((_, rest)) => format!("{rest} status"),
        None => words.to_owned(),
    }
}

pub fn with_article(noun: &str) -> String {
    let is_bare = is_plural(noun)
        || is_uncountable(noun)
        || noun.ends_with("ing") && !is(last_word(noun), Class::Common);
    let has_determiner = matches!(first_word(noun), "a" | "an" | "the" | "own" | "no" | "any");
    let is_label = !noun.contains(' ') && !noun.contains(char::is_lowercase) && noun != "TV";
    if is_bare || has_determiner || is_label {
        noun.to_owned()
    } else {
        format!("a {noun}")
    }
}

/// What follows `is`: `in stock`, `gluten-free`, `a member`.
pub fn complement(words: &str) -> String {
    let (first, last) = (first_word(words), last_word(words));
    let describes = |word| is_likely_adjective(word) || is_participle(word);
    match words.split_once(' ') {
        Some((
            noun,
            "free" | "friendly" | "resistant" | "safe" | "ready" | "powered" | "based" | "owned",
        )) => format!("{noun}-{last}"),
        Some((_, rest)) if describes(first) && is_preposition(first_word(rest)) => words.to_owned(),
        _ if is(&words.replace(' ', "-"), Class::Adjective) => words.replace(' ', "-"),
        _ if is(words, Class::Adjective)
            || is_participle(first) && matches!(last, "out" | "up" | "off" | "down") =>
        {
            words.to_owned()
        }
        _ if is_preposition(first) || describes(last) || first == "out" || first == "part" => {
            words.to_owned()
        }
        _ if matches!(
            words,
            "capital" | "default" | "same as" | "capital of" | "owner of" | "author of"
        ) =>
        {
            format!("the {words}")
        }
        _ => with_article(words),
    }
}

/// A finite verb at the start of the name, in the third person: `allows pets`.
pub fn leading_verb(words: &str) -> Option<String> {
    let first = first_word(words);
    let (base, form) = known_verb(first)?;
    let rest = &words[first.len()..];
    let is_verb = is(&base, Class::Predicate)
        && (form == VerbForm::ThirdSingular || rest.is_empty() || is_plural(rest))
        || is_preposition(last_word(rest))
            && last_word(rest) != "of"
            && !is_preposition(first)
            && rest.matches(' ').count() == 1;
    (is_verb && matches!(form, VerbForm::Base | VerbForm::ThirdSingular))
        .then(|| format!("{}{rest}", inflect(&base, VerbForm::ThirdSingular)))
}

/// `retired`, `is located` or `was founded`, with the words that follow.
fn participle_phrase(words: &str) -> String {
    let classes = Classes::of(first_word(words));
    if classes.has(Class::Active) && !words.ends_with(" by") {
        words.to_owned()
    } else if classes.has(Class::Lasting) {
        format!("is {words}")
    } else {
        format!("was {words}")
    }
}

/// What happened at the time that is the value: `release date`, `created at`, `year built`, `last login`.
fn event(words: &str) -> Option<String> {
    let mut core = words;
    for prefix in ["date of ", "year of ", "date ", "year "] {
        core = core.strip_prefix(prefix).unwrap_or(core);
    }
    for suffix in [" date", " year", " time", " timestamp", " at", " on", " in"] {
        core = core.strip_suffix(suffix).unwrap_or(core);
    }
    if let Some(("was" | "is", rest)) = auxiliary(core) {
        return is_participle(first_word(rest)).then(|| format!("was {rest}"));
    }
    let (adverb, core) = match core.split_once(' ') {
        Some((adverb @ ("first" | "last" | "originally"), rest)) => (adverb, rest),
        _ => ("", core),
    };
    let happening = match EVENTS.get(core) {
        Some(happening) => (*happening).to_owned(),
        None if is_preposition(last_word(core)) || !is_participle(first_word(core)) => return None,
        None if core.contains(' ')
            && !is_preposition(first_word(&core[first_word(core).len() + 1..])) =>
        {
            return None;
        }
        None if is(first_word(core), Class::Active) => core.to_owned(),
        None => format!("was {core}"),
    };
    match happening.strip_prefix("was ") {
        _ if adverb.is_empty() => Some(happening),
        Some(participle) => Some(format!("was {adverb} {participle}")),
        None => Some(format!("{adverb} {happening}")),
    }
}

/// A frame for a name that leads up to its value: `is part of`, `directed by`, `contains`.
fn relation(words: &str) -> Option<String> {
    let (first, last) = (first_word(words), last_word(words));
    let ends_open = is_preposition(last) || last == "than";
    let phrase = match auxiliary(words) {
        Some((be @ ("is" | "was"), rest)) if ends_open => format!("{be} {}", complement(rest)),
        Some((be @ ("is" | "was"), rest)) if is_participle(rest) || matches!(rest, "a" | "an") => {
            format!("{be} {rest}")
        }
        Some(("has" | "had", rest)) if is_preposition(first_word(rest)) => {
            return Some(format!("{first} {{}} {rest}"));
        }
        Some(("has" | "had", rest)) if ends_open || is_participle(rest) => words.to_owned(),
        Some(("can" | "must" | "should" | "will", _)) => words.to_owned(),
        Some(_) => return None,
        None if matches!(
            first,
            "first" | "last" | "originally" | "previously" | "formerly"
        ) && ends_open =>
        {
            format!("was {words}")
        }
        None if (is_participle(first) || is(first, Class::Lasting)) && ends_open => {
            participle_phrase(words)
        }
        None if first == last
            && (is(first, Class::Active) || is_participle(first) && is(first, Class::Lasting)) =>
        {
            participle_phrase(words)
        }
        None => match leading_verb(words) {
            Some(verb) if ends_open || first == last && first.ends_with('s') => verb,
            None if words.matches(' ').count() == 1
                && ends_open
                && last != "of"
                && is_plural(first) =>
            {
                words.to_owned()
            }
            None if ends_open && !matches!(last, "in" | "at" | "on" | "by") => {
                format!("is {}", complement(words))
            }
            None if ends_open
                && (first == last
                    || is_adjective(first)
                    || first.ends_with("ing") && words.matches(' ').count() == 1
                    || words.split(' ').any(is_participle)) =>
            {
                format!("is {words}")
            }
            _ => return None,
        },
    };
    Some(format!("{phrase} {{}}"))
}

fn attributes(noun: &str) -> Vec<String> {
    let last = last_word(noun);
    let before_last = noun[..noun.len() - last.len()].trim_end();
    let mut frames = Vec::new();
    if is_participle(last)
        && !before_last.is_empty()
        && !before_last.contains(' ')
        && !is_adjective(before_last)
    {
        // `city served`, `sports offered`
        let form = if is(last, Class::Lasting) {
            VerbForm::ThirdSingular
        } else {
            VerbForm::Past
        };
        let (verb, one) = (inflect(last, form), singular(before_last));
        if is(&one, Class::Place) {
            frames.push(format!("text: {verb} the {one} of {{}}"));
        }
    }
    if !is(last, Class::Identifier)
        && !is_participle(last)
        && !is_adjective(last)
        && !noun.contains(" of ")
    {
        let article = if with_article(noun) == noun { "" } else { "a " };
        frames.push(format!("grade: has {article}{{lower}} {noun}"));
    }
    let is_bare_description = before_last.is_empty()
        && (is_participle(last) || is_adjective(last))
        && !is(last, Class::Common);
    frames.push(if is_bare_description {
        format!("its {noun} value")
    } else {
        format!("its {noun}")
    });
    frames
}
