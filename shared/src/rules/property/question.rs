//! Names that ask a question, and what a yes to them says.

use super::guess::{auxiliary, complement, is_verb_in_s, leading_verb, with_article};
use crate::english::{VerbForm, inflect, is_preposition, known_verb};
use crate::rules::vocabulary::{Class, first_word, is, is_adjective, is_participle, last_word};

/// Whether the name asks a question, so that `1` and `0` are its answers.
pub fn is_question(words: &str) -> bool {
    let last = last_word(words);
    auxiliary(words).is_some()
        || is(words, Class::Question)
        || matches!(
            last,
            "flag" | "enabled" | "allowed" | "included" | "friendly"
        )
        || words == last
            && (is_adjective(words) && !is(words, Class::Grade)
                || is(words, Class::Active)
                || is(words, Class::Person))
}

/// Whether the name says something of the subject, and is no thing that it has or a role that it
/// plays: `pets allowed`, `good with kids`, but not `parking` or `manager`.
pub fn is_claim(words: &str) -> bool {
    let last = last_word(words);
    let is_description = || {
        let completes = is_preposition(last) || last == "than";
        !completes && !is(last, Class::Common) && yes_or_no(words).starts_with("is ")
    };
    !is(last, Class::Person) && (is_question(words) || is_description() || has_object(words))
}

/// `contains nuts`
fn has_object(words: &str) -> bool {
    let (first, rest) = words.split_once(' ').unwrap_or_default();
    first.ends_with('s') && is_verb_in_s(first) && !is_preposition(last_word(rest))
}

/// What a claim is called where its value is no answer: `family-friendly status`.
pub fn status(words: &str) -> Option<String> {
    let is_noun = is(words, Class::Question) || auxiliary(words).is_some();
    let claim = complement(words);
    match claim.split_once(' ') {
        _ if is_noun || !is_claim(words) => None,
        // `mineral` and `part` can follow `is`, and are still nouns here.
        None => (claim.contains('-') || is_adjective(words) || is_participle(words))
            .then(|| format!("{claim} status")),
        // `spoken languages` and `annual fee` are nouns, and so is `countries visited`.
        Some((first, rest)) if is_adjective(first) && is_preposition(first_word(rest)) => {
            Some(format!("\"{words}\" status"))
        }
        Some(_) => (is_question(words) || has_object(words)).then(|| format!("\"{words}\" status")),
    }
}

/// What is true of the subject when the value is yes.
pub fn yes_or_no(words: &str) -> String {
    let words = words.strip_suffix(" flag").unwrap_or(words);
    let (first, last) = (first_word(words), last_word(words));
    let before_last = words[..words.len() - last.len()].trim_end();
    match auxiliary(words) {
        Some((be @ ("is" | "was"), rest)) => format!("{be} {}", complement(rest)),
        Some((have @ ("has" | "had"), rest))
            if is_participle(last_word(rest)) || first_word(rest) == "been" =>
        {
            format!("{have} {rest}")
        }
        Some((have @ ("has" | "had"), rest)) => format!("{have} {}", with_article(rest)),
        Some(("does", rest)) => inflect(rest, VerbForm::ThirdSingular).into_owned(),
        Some(("did", rest)) => inflect(rest, VerbForm::Past).into_owned(),
        Some(_) => words.to_owned(),
        None => match (leading_verb(words).or_else(|| third_person(words)), last) {
            (Some(verb), _) => match verb.split_once(' ') {
                Some((verb, object))
                    if !is_preposition(first_word(object)) && !object.ends_with("ly") =>
                {
                    format!("{verb} {}", with_article(object))
                }
                _ => verb,
            },
            (
                _,
                "allowed" | "included" | "required" | "accepted" | "offered" | "provided"
                | "supported" | "permitted" | "needed",
            ) if first != last => {
                format!(
                    "{} {}",
                    inflect(last, VerbForm::ThirdSingular),
                    with_article(before_last)
                )
            }
            (_, "ok" | "OK") if first != last => format!("allows {before_last}"),
            (_, "available" | "enabled" | "installed" | "fitted") if first != last => {
                format!("has {} {last}", with_article(before_last))
            }
            _ if is(first, Class::Active) => words.to_owned(),
            _ if is(last, Class::Person) => format!("is {}", complement(words)),
            _ if complement(words) != with_article(words) || is_preposition(first) => {
                format!("is {}", complement(words))
            }
            _ => format!("has {}", with_article(words)),
        },
    }
}

/// The name, if it can be read as a verb in `-s` and its object: `pays dividend`.
fn third_person(words: &str) -> Option<String> {
    let (first, rest) = words.split_once(' ')?;
    let is_verb = matches!(known_verb(first), Some((_, VerbForm::ThirdSingular)));
    (is_verb && !is_participle(last_word(rest)) && !is_adjective(rest)).then(|| words.to_owned())
}
