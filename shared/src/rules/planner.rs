//! Orders a subject's messages, merges those that share a verb, and packs them into sentences.

use rustc_hash::FxHashMap;

use super::list::{LONGEST_LIST, link_at_end, write_items, write_settings};
use super::message::Message;
use super::property::{Frame, Role, Slot, Stage};
use super::statement::Statement;
use super::vocabulary::{first_word, is_participle};
use crate::english::{Phrase, Tense, is_preposition};

/// The most things after one shared verb: `has A, B, C and D`.
const MOST_MERGED: usize = 4;
/// A sentence takes no further statement once its words after the verbs have this many bytes.
const FULL_SENTENCE: usize = 90;

/// The sentences for one subject. `noun` is what the subject is, where no fact says so.
pub fn plan<'a>(
    messages: Vec<Message<'a>>,
    noun: Option<&str>,
    conjunction: &'static str,
) -> Vec<Vec<Statement<'a>>> {
    let mut messages = stack_settings(messages);
    messages.sort_by_key(
        |message| match (message.stage(), message.property.entry.order) {
            (stage @ (Stage::Origin | Stage::End), order) => (stage, order),
            (stage, _) => (stage, 0),
        },
    );
    let mut statements = Vec::with_capacity(messages.len());
    statements.extend(introduction(&mut messages, noun));
    for message in messages {
        if message.items.len() > LONGEST_LIST {
            statements.extend(
                break_up(message)
                    .into_iter()
                    .map(|part| Statement::new(part, conjunction)),
            );
        } else {
            statements.push(Statement::new(message, conjunction));
        }
    }
    // `X weighs 2 kg, and its maker is Y` opens better than `The maker of X is Y`.
    if statements
        .first()
        .is_some_and(|first| first.role == Role::Attribute)
        && let Some(at) = statements.iter().position(|statement| {
            statement.role == Role::Predicate && statement.stage <= Stage::Flags && !statement.also
        })
    {
        statements[..=at].rotate_right(1);
    }
    pack(merge(statements))
}

/// Joins the times and places of one verb: `was born on 4 May in Graz`, `is in Graz, Austria`.
fn stack_settings(messages: Vec<Message>) -> Vec<Message> {
    let is_setting =
        |message: &Message| message.frame.slot.stacks() && message.frame.after.is_empty();
    if messages
        .iter()
        .filter(|message| is_setting(message))
        .map(|message| message.items.len())
        .sum::<usize>()
        < 2
    {
        return messages;
    }
    let mut stacked: Vec<Message> = Vec::with_capacity(messages.len());
    let mut by_verb = FxHashMap::default();
    for message in messages {
        let Frame {
            verb,
            before,
            tense,
            ..
        } = message.frame;
        let at = if is_setting(&message) {
            *by_verb
                .entry((
                    verb,
                    (!before.is_empty()).then_some(before),
                    *tense == Tense::Past,
                ))
                .or_insert(stacked.len())
        } else {
            stacked.len()
        };
        match stacked.get_mut(at) {
            Some(first) => first.items.extend(message.items),
            None => stacked.push(message),
        }
    }
    for message in stacked.iter_mut().filter(|message| is_setting(message)) {
        message
            .items
            .sort_by_key(|item| (item.part, item.is_country, item.order));
    }
    stacked
}

/// `is a green backpack`, `is a pub in York`: the class, with what can go before and after it.
fn introduction<'a>(messages: &mut Vec<Message<'a>>, noun: Option<&str>) -> Option<Statement<'a>> {
    let is_short_place = |message: &Message| {
        message.frame.slot == Slot::Place
            && message.frame.before == "located "
            && message.items.len() <= 4
    };
    let has = |role| messages.iter().any(|message| message.frame.role == role);
    if !has(Role::Class)
        && !has(Role::Modifier)
        && (noun.is_none() || !messages.iter().any(is_short_place))
    {
        return None;
    }
    let mut modifiers: Vec<_> = messages
        .extract_if(.., |message| message.frame.role == Role::Modifier)
        .collect();
    modifiers.sort_by_key(|message| message.property.entry.order);
    let mut class = messages
        .iter()
        .position(|message| message.frame.role == Role::Class)
        .map(|at| messages.remove(at));
    if let Some(class) = &mut class
        && class.items.len() > LONGEST_LIST
    {
        messages.insert(
            0,
            Message {
                items: class.items.split_off(LONGEST_LIST / 2),
                continues: true,
                ..*class
            },
        );
    }
    let place = messages
        .iter()
        .position(is_short_place)
        .map(|at| messages.remove(at));
    let frame = class.iter().chain(&modifiers).chain(&place).next()?.frame;

    let has_details = class
        .iter()
        .flat_map(|class| &class.items)
        .any(|item| !item.details.is_empty());
    let takes_relative = modifiers.is_empty() && place.is_none() && !has_details;
    let mut parts = vec![Phrase::from("a")];
    for modifier in modifiers {
        modifier
            .items
            .into_iter()
            .for_each(|item| item.write_to(&mut parts));
        parts.push(format!("{} ", modifier.frame.after).into());
    }
    let is_list = class.as_ref().is_some_and(|class| class.items.len() > 1);
    match class {
        Some(class) => {
            write_items(class.items, "and", &mut parts);
            parts.push(class.frame.after.clone().into());
        }
        None => parts.push(noun.unwrap_or_default().to_owned().into()),
    }
    let link = place.as_ref().and_then(|place| link_at_end(&place.items));
    if let Some(place) = place {
        parts.push(" ".into());
        write_settings(place.items, "and", &mut parts);
    }
    let complements = vec![Phrase::Joined(parts)];
    Some(Statement {
        role: Role::Class,
        stage: Stage::Identity,
        complements,
        is_list,
        takes_relative,
        link,
        ..Statement::bare(frame)
    })
}

/// Spreads a long list evenly over several messages.
fn break_up(mut message: Message) -> Vec<Message> {
    let parts = message.items.len().div_ceil(LONGEST_LIST);
    let mut items = std::mem::take(&mut message.items).into_iter();
    let part = |index| {
        let size = items.len().div_ceil(parts - index);
        Message {
            items: items.by_ref().take(size).collect(),
            continues: message.continues || index > 0,
            is_continued: index + 1 < parts,
            ..message
        }
    };
    (0..parts).map(part).collect()
}

/// Whether the next statement can hang on one's verb: `has 3 rooms and a garden`.
fn shares_verb(one: &Statement, next: &Statement) -> bool {
    let is_plain = |statement: &Statement| {
        statement.role == Role::Predicate
            && !statement.is_list
            && !statement.also
            && statement.fact.is_none()
            && statement.frame.modal.is_none()
    };
    let is_passive = |statement: &Statement| is_participle(first_word(&statement.frame.before));
    let is_prepositional =
        |statement: &Statement| is_preposition(first_word(&statement.frame.before));
    let verb_is_light = match one.verb {
        "be" if one.frame.tense == Tense::Past => {
            is_passive(one) && is_passive(next) && one.frame.before != "born "
        }
        "be" => {
            one.polarity.is_some() && next.polarity.is_some()
                || !one.frame.after.is_empty()
                    && one.frame.before.is_empty()
                    && next.frame.before.is_empty()
                    && !next.frame.after.is_empty()
        }
        "have" => !is_passive(one) && !is_passive(next),
        // These change their sense with what follows: `plays for Ajax`, `plays the flute`.
        _ => {
            !matches!(
                one.verb,
                "play" | "serve" | "work" | "run" | "come" | "hold" | "do" | "die"
            ) && (one.frame.before.is_empty() && next.frame.before.is_empty()
                || is_prepositional(one) && is_prepositional(next))
                && one.frame.adverb == next.frame.adverb
        }
    };
    one.verb == next.verb
        && one.frame.tense == next.frame.tense
        && !one.frame.perfect
        && !next.frame.perfect
        && one.frame.timeless == next.frame.timeless
        && is_plain(one)
        && is_plain(next)
        && verb_is_light
        && (one.stage == Stage::Flags) == (next.stage == Stage::Flags)
        && one.polarity.unwrap_or(true) == next.polarity.unwrap_or(true)
        && one.complements.len() < MOST_MERGED
        && one.length + next.length < FULL_SENTENCE
}

fn merge(mut statements: Vec<Statement>) -> Vec<Statement> {
    // What the subject has comes before what it lacks, and like verbs side by side.
    for flags in
        statements.chunk_by_mut(|one, next| one.stage == Stage::Flags && next.stage == Stage::Flags)
    {
        flags.sort_by_key(|flag| {
            (
                flag.polarity == Some(false),
                flag.verb != "be",
                flag.verb != "have",
            )
        });
    }
    statements.dedup_by(|next, statement| {
        let is_shared = shares_verb(statement, next);
        if is_shared {
            // Counts go first, lest `a rating of 4 and 12 rooms` be misread.
            let at = if next.counts > 0 {
                statement.counts
            } else {
                statement.complements.len()
            };
            statement.link = next.link.filter(|_| at == statement.complements.len());
            statement
                .complements
                .splice(at..at, next.complements.drain(..));
            statement.counts += next.counts;
            statement.length += next.length;
            statement.polarity = statement.polarity.or(next.polarity);
        }
        is_shared
    });
    statements
}

/// Two statements to a sentence, or three where one would be left over.
fn pack(statements: Vec<Statement>) -> Vec<Vec<Statement>> {
    let mut sentences: Vec<Vec<Statement>> = Vec::with_capacity(statements.len());
    let mut remaining = statements.len();
    for next in statements {
        remaining -= 1;
        match sentences.last_mut() {
            Some(sentence) if has_room(sentence, &next, remaining) => sentence.push(next),
            _ => sentences.push(vec![next]),
        }
    }
    sentences
}

fn has_room(sentence: &[Statement], next: &Statement, remaining: usize) -> bool {
    let last = &sentence[sentence.len() - 1];
    let is_coordinated =
        |statement: &Statement| statement.is_list || statement.complements.len() > 1;
    let contrasts = last.polarity == Some(true) && next.polarity == Some(false);
    let stands_alone = |statement: &Statement| statement.role == Role::Verbatim || statement.also;
    let length = sentence
        .iter()
        .map(|statement| statement.length)
        .sum::<usize>()
        + next.length;
    if stands_alone(last) || stands_alone(next) || length > FULL_SENTENCE + 30 {
        return false;
    }
    match (sentence.len(), last.role, next.role) {
        (1, Role::Class, Role::Predicate)
            if last.takes_relative && !next.frame.before.starts_with("a ") =>
        {
            next.stage < Stage::End
        }
        (1, Role::Class, _) => remaining == 0 && !is_coordinated(last) && !is_coordinated(next),
        (2, Role::Predicate, Role::Predicate) if sentence[0].takes_relative => {
            last.frame.tense == next.frame.tense
                && next.verb != last.verb
                && !is_coordinated(last)
                && !is_coordinated(next)
                && length < FULL_SENTENCE
                && next.polarity.is_none()
        }
        (_, Role::Attribute, Role::Predicate | Role::Class) => false,
        (1, ..) if contrasts => true,
        (1, Role::Predicate, Role::Attribute) => !last.is_list,
        (1, ..) => {
            !is_coordinated(last)
                && next.complements.len() < 2
                && (next.stage != Stage::Flags || last.stage == Stage::Flags || remaining == 0)
        }
        (2, ..) => {
            let is_simple =
                |statement: &Statement| !is_coordinated(statement) && statement.polarity.is_none();
            let repeats_verb = next.role == Role::Predicate && last.verb == next.verb;
            remaining == 0
                && length < FULL_SENTENCE
                && sentence.iter().chain([next]).all(is_simple)
                && sentence[0].role == last.role
                && !repeats_verb
        }
        _ => false,
    }
}
