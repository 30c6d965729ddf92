//! A message as a verb and the words that follow it.

use super::item::Item;
use super::list::{link_at_end, write_items, write_settings};
use super::message::Message;
use super::property::{Frame, Role, Slot, Stage};
use super::vocabulary::{first_word, is_adjective, is_participle, last_word};
use crate::english::{Phrase, is_plural, is_preposition, plural};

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
    /// What weakens a yes: `sometimes`.
    pub adverb: Option<&'static str>,
    /// What comes before the subject.
    pub front: Vec<Phrase>,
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
    /// How many of its complements begin with a count: `3 rooms`.
    pub counts: usize,
    /// The bytes after its verb.
    pub length: usize,
}

impl<'a> Statement<'a> {
    pub fn bare(frame: &'a Frame) -> Self {
        Self {
            frame,
            role: frame.role,
            stage: Stage::Body,
            verb: "be",
            negated: false,
            polarity: None,
            also: false,
            adverb: None,
            front: Vec::new(),
            noun: None,
            complements: Vec::new(),
            fact: None,
            is_list: false,
            takes_relative: false,
            link: None,
            counts: 0,
            length: 0,
        }
    }

    pub fn new(message: Message<'a>, conjunction: &'static str) -> Self {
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
        statement.counts =
            usize::from(frame.verb == "have" && frame.before.is_empty() && !frame.article);
        let mut parts = Vec::with_capacity(4);
        match frame.role {
            Role::Attribute => {
                let is_many = items.len() > 1 || is_plural(&frame.before);
                let is_whole = is_list
                    || items[0].words.contains([',', '&'])
                    || items[0].words.contains(" and ")
                    || is_plural(&items[0].words)
                    || is_adjective(&items[0].words)
                    || is_participle(&items[0].words)
                    || is_preposition(first_word(&items[0].words))
                    || !items[0].words.starts_with(char::is_alphabetic);
                if continues || is_continued || is_many && !is_whole {
                    statement.verb = "include";
                }
                statement.noun = Some((
                    if is_many && !has_noun_first(&frame.before) {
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
        self.adverb = item.adverb;
        self.polarity = (self.adverb.is_none()).then(|| !is_no && !words.starts_with("no "));
        let complement = Phrase::from(negation.concat() + &item.details);
        if self.negated || words.is_empty() || self.adverb.is_some() {
            self.fact = Some(item.fact);
            self.complements.push(complement);
        } else {
            self.complements.push(complement.saying(item.fact));
        }
        self.length = words.len();
        self
    }
}

/// Whether words are plural by their first: `sizes available`.
fn has_noun_first(words: &str) -> bool {
    let last = last_word(words);
    is_plural(first_word(words)) && (is_adjective(last) || is_participle(last))
}
