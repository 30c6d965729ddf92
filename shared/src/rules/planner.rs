//! Orders a subject's messages, merges those that share a verb, and packs them into sentences.

use rustc_hash::FxHashMap;

use super::item::{Item, Part};
use super::message::Message;
use super::property::{Frame, Role, Slot, Stage};
use super::vocabulary::{first_word, is_participle};
use crate::english::{Phrase, Tense, is_plural, plural};

/// The most values in one list; a longer one is spread over sentences.
const LONGEST_LIST: usize = 6;
/// The most things after one shared verb: `has A, B, C and D`.
const MOST_MERGED: usize = 4;
/// A sentence takes no further statement once its words after the verbs have this many bytes.
const FULL_SENTENCE: usize = 90;

/// A clause without its subject.
pub struct Statement<'a> {
    pub frame: &'a Frame,
    pub role: Role,
    pub stage: Stage,
    pub verb: &'a str,
    pub negated: bool,
    /// For a yes-or-no fact, its answer.
    pub polarity: Option<bool>,
    pub also: bool,
    /// For an attribute, what the subject has, and whether that is plural.
    pub noun: Option<(String, bool)>,
    /// What follows the verb: several of them where statements have been merged.
    pub complements: Vec<Phrase>,
    /// The fact that the verb and its complement say together.
    pub fact: Option<usize>,
    /// Whether it holds an `and` of its own, after which another would confuse.
    pub is_list: bool,
    /// Whether the predicates after it hang on its noun: `is a pub that serves tea`.
    pub takes_relative: bool,
    /// The subject that its last words name.
    pub link: Option<usize>,
    length: usize,
}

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
                .entry((verb, before, *tense == Tense::Past))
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

    let takes_relative = modifiers.is_empty() && place.is_none();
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

fn link_at_end(items: &[Item]) -> Option<usize> {
    items.last().filter(|item| item.details.is_empty())?.link
}

fn write_items(mut items: Vec<Item>, conjunction: &'static str, parts: &mut Vec<Phrase>) {
    match items.pop() {
        Some(only) if items.is_empty() => only.write_to(parts),
        last => parts.push(Phrase::Coordination(
            items
                .into_iter()
                .chain(last)
                .map(Item::into_phrase)
                .collect(),
            conjunction.into(),
        )),
    }
}

/// Writes agents, times and then places. Places from different columns, or a town and its country, form an address.
fn write_settings(mut items: Vec<Item>, conjunction: &'static str, parts: &mut Vec<Phrase>) {
    let places = items.split_off(items.partition_point(|item| item.part < Part::Place));
    let times = items.split_off(items.partition_point(|item| item.part < Part::Time));
    let is_nested = |pair: &[Item]| pair[1].is_country || pair[0].order != pair[1].order;
    let is_address = places.iter().rev().skip(1).all(|place| !place.is_country)
        && places.len() <= LONGEST_LIST
        && places.windows(2).next_back().is_some_and(is_nested);
    for (items, is_address) in [(items, false), (times, false), (places, is_address)] {
        let Some(first) = items.first() else { continue };
        parts.push(format!(" {} ", first.preposition).into());
        if is_address {
            write_address(items, parts);
        } else {
            write_items(items, conjunction, parts);
        }
    }
}

fn write_address(items: Vec<Item>, parts: &mut Vec<Phrase>) {
    let mut address = String::new();
    for mut item in items {
        // After `Graz, Austria` the country has been said.
        let is_said = item.details.is_empty() && address.rsplit(", ").next() == Some(&item.words);
        if let Some(last) = parts.pop_if(|_| is_said) {
            parts.push(last.saying(item.fact));
            continue;
        }
        if !address.is_empty() {
            parts.push(", ".into());
            item.article = item.article.filter(|_| !item.is_country);
        }
        address.clone_from(&item.words);
        item.write_to(parts);
    }
}

impl<'a> Statement<'a> {
    fn bare(frame: &'a Frame) -> Self {
        Self {
            frame,
            role: frame.role,
            stage: Stage::Body,
            verb: "be",
            negated: false,
            polarity: None,
            also: false,
            noun: None,
            complements: Vec::new(),
            fact: None,
            is_list: false,
            takes_relative: false,
            link: None,
            length: 0,
        }
    }

    fn new(message: Message<'a>, conjunction: &'static str) -> Self {
        let stage = message.stage();
        let Message {
            frame,
            items,
            negated,
            continues,
            is_continued,
            ..
        } = message;
        let length = frame.before.len()
            + frame.after.len()
            + items
                .iter()
                .map(|item| item.words.len() + item.details.len())
                .sum::<usize>();
        let holds_list = |item: &Item| item.words.contains(" and ") && item.words.contains(", ");
        let is_setting = frame.slot.stacks();
        let is_alike = |pair: &[Item]| {
            !is_setting
                || pair[0].part == pair[1].part
                    && pair[0].order == pair[1].order
                    && !pair[1].is_country
        };
        let is_list = items.windows(2).any(is_alike) || items.iter().any(holds_list);
        let link = link_at_end(&items).filter(|_| frame.after.is_empty() && !is_list);
        let mut statement = Self {
            stage,
            verb: &frame.verb,
            also: continues,
            is_list,
            link,
            length,
            ..Self::bare(frame)
        };
        if frame.slot == Slot::Absent {
            return statement.answering(&items[0], negated);
        }
        let mut parts = Vec::with_capacity(4);
        match frame.role {
            Role::Attribute => {
                let is_many = items.len() > 1 || is_plural(&frame.before);
                let is_whole = is_list
                    || items[0].words.contains([',', '&'])
                    || items[0].words.contains(" and ")
                    || is_plural(&items[0].words)
                    || !items[0].words.starts_with(char::is_alphabetic);
                if continues || is_continued || is_many && !is_whole {
                    statement.verb = "include";
                }
                statement.noun = Some((
                    if is_many {
                        plural(&frame.before).into_owned()
                    } else {
                        frame.before.clone()
                    },
                    is_many,
                ));
            }
            Role::Class => parts.push("a".into()),
            _ if frame.before.is_empty() => {}
            _ => parts.push(frame.before.clone().into()),
        }
        parts.extend(frame.article.then_some("a".into()));
        if is_setting {
            write_settings(items, conjunction, &mut parts);
        } else {
            write_items(items, conjunction, &mut parts);
        }
        if !frame.after.is_empty() {
            parts.push(frame.after.clone().into());
        }
        statement.complements.push(Phrase::Joined(parts));
        statement
    }

    /// `is waterproof`, `has no rain cover`, `does not allow pets`.
    fn answering(mut self, item: &Item, is_no: bool) -> Self {
        let words = self.frame.before.as_str();
        let owns = self.verb == "have"
            && self.frame.modal.is_none()
            && !(is_participle(words) || words.starts_with("been "));
        let thing = words
            .strip_prefix("a ")
            .or(words.strip_prefix("an "))
            .unwrap_or(words);
        let negation = match (is_no, self.verb) {
            (true, _) if owns => ["no ", thing],
            (true, "have") if self.frame.modal.is_none() => ["not ", words],
            _ => ["", words],
        };
        self.negated = is_no && negation[0].is_empty();
        self.polarity = Some(!is_no && !words.starts_with("no "));
        let complement = Phrase::from(negation.concat() + &item.details);
        if self.negated || words.is_empty() {
            self.fact = Some(item.fact);
            self.complements.push(complement);
        } else {
            self.complements.push(complement.saying(item.fact));
        }
        self.length = words.len();
        self
    }

    /// Whether the next statement can hang on this one's verb: `has 3 rooms and a garden`.
    fn shares_verb_with(&self, next: &Self) -> bool {
        let is_plain = |statement: &Self| {
            statement.role == Role::Predicate
                && !statement.is_list
                && !statement.also
                && statement.fact.is_none()
                && statement.frame.modal.is_none()
        };
        let is_passive = |statement: &Self| is_participle(first_word(&statement.frame.before));
        let verb_is_light = match self.verb {
            "be" if self.frame.tense == Tense::Past => {
                is_passive(self) && is_passive(next) && self.frame.before != "born "
            }
            "be" => {
                self.polarity.is_some() && next.polarity.is_some()
                    || !self.frame.after.is_empty()
                        && self.frame.before.is_empty()
                        && next.frame.before.is_empty()
                        && !next.frame.after.is_empty()
            }
            "have" => !is_passive(self) && !is_passive(next),
            _ => matches!(
                self.verb,
                "contain" | "include" | "allow" | "offer" | "support"
            ),
        };
        self.verb == next.verb
            && self.frame.tense == next.frame.tense
            && !self.frame.perfect
            && !next.frame.perfect
            && self.frame.timeless == next.frame.timeless
            && is_plain(self)
            && is_plain(next)
            && verb_is_light
            && (self.stage == Stage::Flags) == (next.stage == Stage::Flags)
            && self.polarity.unwrap_or(true) == next.polarity.unwrap_or(true)
            && self.complements.len() < MOST_MERGED
            && self.length + next.length < FULL_SENTENCE
    }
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
        let is_shared = statement.shares_verb_with(next);
        if is_shared {
            statement.complements.append(&mut next.complements);
            (statement.length, statement.link) = (statement.length + next.length, next.link);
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
