//! Chooses a frame for each fact, and gathers the facts that share one.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::item::{Item, has_determiner};
use super::name::without_disambiguation;
use super::property::{Frame, Guard, Property, Role, Sense, Slot, Stage, Unit};
use super::subject::{Known, Subject, is_ending};
use super::value::Form;
use super::vocabulary::{
    Class, Classes, first_word, is, is_adjective, is_common, is_participle, last_word,
};
use crate::english::{Date, is_plural, is_uncountable, singular};
use crate::record::Shape;

/// One thing to say: a frame and its values.
pub struct Message<'a> {
    pub frame: &'a Frame,
    pub property: &'a Property,
    pub items: Vec<Item>,
    pub negated: bool,
    /// It goes on with a list that an earlier message began.
    pub continues: bool,
    /// A later message goes on with its list.
    pub is_continued: bool,
}

impl Message<'_> {
    pub fn stage(&self) -> Stage {
        match (self.frame.role, &self.frame.slot, self.property.entry.stage) {
            (Role::Class | Role::Modifier, ..) => Stage::Identity,
            (_, Slot::Absent, Stage::Body) => Stage::Flags,
            (Role::Attribute, _, Stage::Identity | Stage::Origin) => Stage::Body,
            (.., stage) => stage,
        }
    }
}

/// A fact that the words of another fact say too.
pub struct Echo {
    pub fact: usize,
    pub said_by: usize,
}

/// What a frame's guards may ask about, beyond the fact itself.
struct Context<'a> {
    subject: &'a Subject<'a>,
    has_class: bool,
    is_one_of_many: bool,
}

/// The messages for some of a subject's facts, in their order.
pub fn messages<'a>(
    subject: &Subject,
    facts: &[&'a Known],
    introduces: bool,
    shape: Shape,
    echoes: &mut Vec<Echo>,
) -> Vec<Message<'a>> {
    let mut counts: FxHashMap<*const Property, usize> =
        FxHashMap::with_capacity_and_hasher(facts.len(), Default::default());
    for known in facts {
        *counts.entry(Rc::as_ptr(&known.property)).or_default() += 1;
    }
    let is_one_of_many = |known: &Known| counts[&Rc::as_ptr(&known.property)] > 1;
    let choose = |known: &'a Known, has_class| {
        frame_for(
            known,
            &Context {
                subject,
                has_class,
                is_one_of_many: is_one_of_many(known),
            },
        )
    };
    let gives_class = |known: &&'a Known| {
        known
            .property
            .frames
            .iter()
            .any(|frame| frame.role == Role::Class)
            && choose(known, false).role == Role::Class
    };
    let has_class = introduces && subject.noun.is_some() && !subject.is_numbered
        || facts.iter().any(gives_class);
    let currency = shared_currency(facts);

    let mut messages: Vec<Message> = Vec::with_capacity(facts.len());
    let mut by_frame: FxHashMap<_, usize> =
        FxHashMap::with_capacity_and_hasher(facts.len(), Default::default());
    for &known in facts {
        if let Some((fact, said_by, _)) =
            currency.as_ref().filter(|(fact, ..)| *fact == known.index)
        {
            echoes.push(Echo {
                fact: *fact,
                said_by: *said_by,
            });
            continue;
        }
        let frame = choose(known, has_class);
        let priced = currency
            .as_ref()
            .filter(|_| lacks_currency(known))
            .map(|(.., unit)| known.property.unit.with_measure_of(unit));
        let item = Item::new(
            known,
            frame,
            priced.as_ref().unwrap_or(&known.property.unit),
            shape,
            is_one_of_many(known),
        );
        let negated = frame.slot == Slot::Absent && known.value.form == Form::Flag(false);
        match by_frame.entry((&frame.pattern, negated, item.adverb)) {
            Entry::Occupied(at) => messages[*at.get()].items.push(item),
            Entry::Vacant(slot) => {
                slot.insert(messages.len());
                messages.push(Message {
                    frame,
                    property: &known.property,
                    items: vec![item],
                    negated,
                    continues: false,
                    is_continued: false,
                });
            }
        }
    }
    for message in messages
        .iter_mut()
        .filter(|message| message.items.len() > 1)
    {
        merge_duplicates(message, echoes);
    }
    messages
}

fn lacks_currency(known: &Known) -> bool {
    known.property.means(Sense::Money)
        && known.value.form == Form::Numeral
        && !known.property.unit.measures()
}

/// A `currency` column beside a bare price: its fact, the price's fact, and the currency.
fn shared_currency(facts: &[&Known]) -> Option<(usize, usize, Unit)> {
    let mut currencies = facts
        .iter()
        .filter(|known| known.property.means(Sense::Currency));
    let currency = currencies
        .next()
        .filter(|known| currencies.next().is_none() && known.fact.qualifiers.is_empty())?;
    let price = facts.iter().find(|known| lacks_currency(known))?;
    Some((
        currency.index,
        price.index,
        Unit::of_currency(&currency.value.text)?,
    ))
}

/// Says a repeated value once, with the qualifiers of all its facts.
fn merge_duplicates(message: &mut Message, echoes: &mut Vec<Echo>) {
    let mut kept: Vec<Item> = Vec::with_capacity(message.items.len());
    let mut by_words = FxHashMap::default();
    let mut details_said = rustc_hash::FxHashSet::default();
    for item in message.items.drain(..) {
        let words = match Date::parse(&item.words) {
            _ if message.frame.slot == Slot::Absent => String::new(),
            Some(date) => date.to_string(),
            None => item.words.clone(),
        };
        let at = *by_words.entry(words).or_insert(kept.len());
        let has_new_details =
            !item.details.is_empty() && details_said.insert((at, item.details.clone()));
        let Some(first) = kept.get_mut(at) else {
            kept.push(item);
            continue;
        };
        echoes.push(Echo {
            fact: item.fact,
            said_by: first.fact,
        });
        if has_new_details {
            first
                .details
                .push_str(if first.details.is_empty() { "" } else { " and" });
            first.details.push_str(&item.details);
        }
    }
    message.items = kept;
}

fn frame_for<'a>(known: &'a Known, context: &Context) -> &'a Frame {
    let frames = &known.property.frames;
    // These values are not put into a frame, so only one that is made for them will do.
    let needed = match known.value.form {
        Form::Flag(_) | Form::Empty => Some(Guard::Flag),
        Form::Nothing => Some(Guard::Nothing),
        Form::Indifferent => Some(Guard::Indifferent),
        _ => None,
    };
    let fits = |frame: &&Frame| {
        (frame.role != Role::Modifier
            || context.has_class && !context.is_one_of_many && known.fact.qualifiers.is_empty())
            && frame
                .guards
                .iter()
                .all(|&guard| holds(guard, known, context))
    };
    let made_for_it = needed.and_then(|guard| {
        frames
            .iter()
            .filter(|frame| frame.guards.contains(&guard))
            .find(fits)
    });
    made_for_it
        .or_else(|| frames.iter().find(fits))
        .unwrap_or(&frames[frames.len() - 1])
}

fn holds(guard: Guard, known: &Known, context: &Context) -> bool {
    let Known {
        value, property, ..
    } = known;
    let is_text = value.form == Form::Text;
    let head = || last_word(&value.text).to_lowercase();
    match guard {
        Guard::Flag => matches!(value.form, Form::Flag(_) | Form::Empty),
        Guard::Nothing => value.form == Form::Nothing,
        Guard::Indifferent => value.form == Form::Indifferent,
        Guard::Count => value.form == Form::Numeral && !property.unit.measures(),
        Guard::Number => matches!(value.form, Form::Numeral | Form::Quantity),
        Guard::Year => value.is_year(),
        Guard::Date => {
            matches!(value.form, Form::Moment(_))
                || (value.is_year() || value.is_rough_year()) && !property.unit.measures()
        }
        Guard::Text => is_text,
        Guard::Sentence => {
            value.form == Form::Sentence && value.text.starts_with(char::is_uppercase)
        }
        Guard::Grade => {
            value.classes.has(Class::Grade)
                || first_word(&value.text).eq_ignore_ascii_case("very")
                    && Classes::of(&head()).has(Class::Grade)
        }
        Guard::Adjective => value.is_adjective(),
        Guard::Word => is_text && value.text.chars().all(char::is_alphabetic),
        Guard::Named => {
            value.form == Form::Quantity
                && singular(&value.text).ends_with(&format!(" {}", singular(&property.noun)))
        }
        Guard::Sole => is_text && is_sole_post(&value.text),
        Guard::Colour => {
            is_text
                && Classes::of(&head()).has(Class::Colour)
                && value
                    .text
                    .split(' ')
                    .all(|word| is_common(&word.to_lowercase()))
        }
        Guard::Nationality => value.classes.has(Class::Nationality),
        Guard::Country => value.classes.has(Class::Country),
        Guard::Noun => is_text && is_countable_noun(&value.text, &head()),
        Guard::Common => is_text && is_common(&head()),
        Guard::Many => context.is_one_of_many,
        Guard::Position => {
            is_text
                && Classes::of(last_word(without_disambiguation(&value.text))).has(Class::Position)
        }
        Guard::Ended => is_ending(property, value),
        Guard::Sited => context.subject.is_sited,
        Guard::Game => is_text && value.text.split(' ').any(|word| is(word, Class::Game)),
        Guard::Title => is_text && value.text.split(' ').any(|word| is(word, Class::Person)),
        Guard::Kind(kind) => context.subject.kind == Some(kind),
        Guard::Thing => !context.subject.is_person(),
    }
}

/// Whether a job is one that only one person has: `Head of People`, `Chief Financial Officer`.
fn is_sole_post(job: &str) -> bool {
    let (first, rest) = job.split_once(' ').unwrap_or((job, ""));
    is(job, Class::SolePost)
        || first.eq_ignore_ascii_case("chief") && !rest.is_empty()
        || is(first, Class::Leader) && rest.starts_with("of ")
}

/// Whether `a` can go before these words, whose last is `head`.
fn is_countable_noun(words: &str, head: &str) -> bool {
    let is_listed = Classes::of(head).has_any(&[
        Class::Person,
        Class::Thing,
        Class::Place,
        Class::Work,
        Class::Animal,
        Class::Organisation,
    ]);
    let is_other = || {
        head.len() < 3
            || head.starts_with(|c: char| c.is_ascii_digit())
            || is_adjective(head)
            || is_participle(head)
            || head.ends_with("ing")
            || matches!(head, "other" | "unknown")
    };
    !is_plural(words)
        && !is_uncountable(words)
        && !has_determiner(words)
        && !words.contains(',')
        && (is_listed || !is_other())
}
