//! Turns filled templates into text: names or pronouns, agreement, tense, and each fact's span.

use std::borrow::Cow;

use super::ledger::Ledger;
use super::microplanner::spoken;
use super::piece::{Piece, before_value, counts_many, is_in_brackets, next_list};
use super::tree::{Contents, Reference};
use super::wording;
use crate::english::{self, Case, Gender, Pronoun, Tense, Writer};
use crate::record::Shape;
use crate::rules::tells_of_death;
use crate::system::{Description, Span};

/// How a passage follows the one before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
    Sentence,
    /// The same subject goes on after "and".
    And,
    /// The last value goes on as the subject of "which" or "who".
    Relative,
}

/// The subject of the passage being written.
#[derive(Clone, Copy)]
struct Referent {
    subject: usize,
    gender: Gender,
    /// The entry that gives its gender.
    gender_entry: Option<usize>,
    /// Worked out at the first verb that needs it.
    tense: Option<Tense>,
}

pub(super) struct Surface<'w, 'a> {
    pack: &'a Contents,
    ledger: &'w Ledger<'a>,
    writer: Writer<'static>,
    /// The mark that ends the last sentence, held back since it may yet give way to "and".
    stop: Option<char>,
    quoted_spans: Vec<Span>,
    referent: Option<Referent>,
    gender_shown: Option<usize>,
    /// The subject that a pronoun would be taken to mean.
    topic: Option<usize>,
    /// The sentence starts with a value, which a pronoun could then be taken to mean.
    has_rival: bool,
    /// Whether the verbs of this clause are plural, once that is known.
    plural: Option<bool>,
    /// Set while the clause's subject is "they", whose verbs the pack wrote for "he" or "it".
    after_they: Option<Awaiting>,
    /// The next word is the verb that the last clause had too, and goes unsaid.
    shares_verb: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Awaiting {
    AnyVerb,
    /// After "and" a word in -s may be a noun, so only the likes of "is" and "has" change.
    Auxiliary,
    Nothing,
}

impl<'w, 'a> Surface<'w, 'a> {
    pub fn new(pack: &'a Contents, ledger: &'w Ledger<'a>) -> Self {
        Self {
            pack,
            ledger,
            writer: Writer::default(),
            stop: None,
            quoted_spans: Vec::new(),
            referent: None,
            gender_shown: None,
            topic: None,
            has_rival: false,
            plural: None,
            after_they: None,
            shares_verb: false,
        }
    }

    /// Pieces that go inside someone else's sentence.
    pub fn phrase(pack: &'a Contents, ledger: &'w Ledger<'a>, pieces: &[Piece]) -> String {
        const OPENING: &str = "So";
        let mut surface = Self::new(pack, ledger);
        surface.writer.text(OPENING);
        surface.pieces(0, pieces, Link::Sentence);
        surface.writer.as_str()[OPENING.len()..].trim().to_owned()
    }

    pub fn is_person(&self, subject: usize) -> bool {
        self.referent(subject).gender != Gender::Neuter
    }

    pub fn is_topic(&self, subject: usize) -> bool {
        self.topic == Some(subject)
    }

    /// Whether "he" or "she" has just said this entry.
    pub fn has_shown_gender(&self, entry: usize) -> bool {
        self.gender_shown == Some(entry)
    }

    /// Joins a passage on with "and", without the subject and verb that it shares with the last.
    pub fn share_verb(&mut self, subject: usize, pieces: &[Piece]) {
        self.shares_verb = true;
        self.passage(subject, pieces, Link::And);
    }

    pub fn passage(&mut self, subject: usize, pieces: &[Piece], link: Link) {
        self.pieces(subject, pieces, link);
        self.stop.get_or_insert('.');
    }

    /// Sentences from another system, about `subject`.
    pub fn quote(&mut self, subject: usize, Description { text, spans, .. }: Description) {
        if text.is_empty() {
            return;
        }
        self.out().value(&text);
        let start = self.writer.as_str().len().saturating_sub(text.len());
        self.quoted_spans.extend(spans.into_iter().map(|span| Span {
            range: start + span.range.start..start + span.range.end,
            ..span
        }));
        (self.stop, self.topic) = (Some('.'), Some(subject));
    }

    pub fn finish(mut self) -> (String, Vec<Span>) {
        self.out();
        let english::Realised { text, mut spans } = self.writer.finish();
        if !self.quoted_spans.is_empty() {
            spans.append(&mut self.quoted_spans);
            spans.sort_by_key(|span| span.range.start);
        }
        (text, spans)
    }

    fn is_at_sentence_start(&self) -> bool {
        self.stop.is_some() || self.writer.as_str().is_empty()
    }

    /// The writer, once the last sentence is closed.
    fn out(&mut self) -> &mut Writer<'static> {
        if let Some(mark) = self.stop.take() {
            self.writer.end_sentence(mark);
        }
        &mut self.writer
    }

    /// Takes back the last sentence's full stop, and goes on with `words`.
    fn go_on(&mut self, words: &str) {
        self.stop = None;
        self.writer.text(words);
    }

    /// Writes words, with a span if they say an entry.
    fn say(&mut self, entry: Option<usize>, words: &str, is_verbatim: bool) {
        let fact = entry.map(|entry| self.ledger.entries[entry].fact);
        let out = self.out();
        let span = fact.map(|fact| out.open_span(fact));
        // Running text has its punctuation tidied, which would leave nothing of such a value.
        if is_verbatim || !words.contains(char::is_alphanumeric) {
            out.value(words);
        } else {
            out.text(words);
        }
        if let Some(span) = span {
            out.close_span(span);
        }
    }

    fn referent(&self, subject: usize) -> Referent {
        let (ledger, settings) = (self.ledger, &self.pack.settings);
        let mut entries = ledger.subjects[subject].entries.clone();
        let given = entries.find_map(|entry| {
            Some((
                entry,
                wording::gender(&ledger.facts[ledger.entries[entry].fact])?,
            ))
        });
        Referent {
            subject,
            gender: match given {
                Some((_, gender)) => gender,
                None if ledger.holds_any(subject, &settings.person_if) => Gender::Common,
                None => Gender::Neuter,
            },
            gender_entry: given.map(|(entry, _)| entry),
            tense: None,
        }
    }

    fn tense(&mut self, subject: usize) -> Tense {
        let (ledger, past_if) = (self.ledger, &self.pack.settings.past_if);
        let work_out = || {
            let entries = &ledger.entries[ledger.subjects[subject].entries.clone()];
            let is_past = match past_if.as_slice() {
                [] => (entries.iter()).any(|entry| tells_of_death(&ledger.facts[entry.fact])),
                conditions => ledger.holds_any(subject, conditions),
            };
            if is_past { Tense::Past } else { Tense::Present }
        };
        let known = self.referent.as_mut().map(|referent| &mut referent.tense);
        known.map_or(Tense::Present, |tense| *tense.get_or_insert_with(work_out))
    }

    fn pieces(&mut self, subject: usize, pieces: &[Piece], mut link: Link) {
        let known = self.referent.filter(|known| known.subject == subject);
        let referent = known.unwrap_or_else(|| self.referent(subject));
        self.referent = Some(referent);
        for (place, piece) in pieces.iter().enumerate() {
            let (before, after) = (&pieces[..place], &pieces[place + 1..]);
            let starts_sentence = link == Link::Sentence && self.is_at_sentence_start();
            if starts_sentence && !matches!(piece, Piece::Value(_)) {
                (self.plural, self.has_rival, self.after_they) = (None, false, None);
            }
            match piece {
                Piece::Words(" ") => self.writer.space(),
                Piece::Words(words) => self.words(before_value(words, after)),
                Piece::Stop(mark) => _ = self.stop.get_or_insert(*mark),
                Piece::Article => self.out().article(),
                Piece::Verb(verb) => {
                    let plural = self.plural.unwrap_or_else(|| next_list(after).0);
                    let verb = wording::agreeing(verb, self.tense(subject), plural);
                    self.out().text(&verb);
                    self.after_they = self.after_they.and(Some(Awaiting::Nothing));
                }
                Piece::Noun(noun) => self.noun(noun, before, after),
                Piece::Also if next_list(after).1 => self.out().text("also"),
                Piece::Also => {}
                Piece::Reference(reference) => {
                    let link = std::mem::replace(&mut link, Link::Sentence);
                    self.refer(referent, reference, link, after);
                }
                Piece::List { several, .. } if starts_sentence => {
                    // After "Garlic is in Ajoblanco", "it" would be the garlic.
                    (self.plural, self.topic, self.has_rival) = (Some(*several), None, true);
                }
                Piece::List { several, .. } => _ = self.plural.get_or_insert(*several),
                Piece::Value(value) => {
                    self.say(Some(value.entry), value.words(after), value.is_verbatim)
                }
                Piece::Details(details) if is_in_brackets(before) => {
                    self.out().comma();
                    self.out().value(details);
                }
                Piece::Details(details) => {
                    self.out().space();
                    self.out().value(&format!("({details})"));
                }
            }
        }
    }

    fn words(&mut self, mut words: &str) {
        if std::mem::take(&mut self.shares_verb) {
            words = words.trim_start().trim_start_matches(char::is_alphabetic);
            self.after_they = self.after_they.and(Some(Awaiting::Nothing));
        }
        if self.after_they.is_none() {
            return self.out().text(words);
        }
        for piece in words.split_inclusive(' ') {
            let word = piece.trim_end();
            let changes = match self.after_they {
                Some(Awaiting::AnyVerb) => wording::is_singular_verb(word),
                Some(Awaiting::Auxiliary) => matches!(word, "is" | "was" | "has" | "does"),
                _ => false,
            };
            if changes {
                self.out()
                    .text(&wording::agreeing(word, Tense::Present, true));
            }
            self.out()
                .text(if changes { &piece[word.len()..] } else { piece });
            self.after_they = match word {
                "" | "also" | "now" | "still" | "currently" => self.after_they,
                "and" | "but" => Some(Awaiting::Auxiliary),
                _ => Some(Awaiting::Nothing),
            };
        }
    }

    /// A noun agrees with the number just before it, or else with the list that follows.
    fn noun(&mut self, noun: &str, before: &[Piece], after: &[Piece]) {
        let plural = counts_many(before).unwrap_or_else(|| *self.plural.insert(next_list(after).0));
        self.counted(noun, plural);
    }

    fn counted(&mut self, noun: &str, plural: bool) {
        match plural {
            true => self.out().text(&english::plural(noun)),
            false => self.out().text(noun),
        }
    }

    fn refer(&mut self, referent: Referent, reference: &Reference, link: Link, after: &[Piece]) {
        let is_nameless = self.ledger.subjects[referent.subject].written.is_empty();
        // In a graph, "they" would be taken for several of its entities.
        let is_vague = referent.gender == Gender::Common && self.ledger.shape == Shape::Triples;
        let is_clear = !is_vague && self.is_topic(referent.subject);
        let by_pronoun = link == Link::And || is_nameless || is_clear;
        if link != Link::And || *reference != Reference::Nominative {
            self.after_they = None;
        }
        let owned = match reference {
            Reference::Owned { noun, counted } => Some((noun, *counted && next_list(after).0)),
            _ => None,
        };
        match (reference, link, owned) {
            (Reference::Nominative, Link::And, _) => {
                self.go_on(" and ");
                self.after_they = self.after_they.and(Some(Awaiting::AnyVerb));
            }
            (Reference::Nominative, Link::Relative, _) => {
                let is_thing = referent.gender == Gender::Neuter;
                self.go_on(if is_thing { ", which " } else { ", who " });
                self.plural = Some(false);
            }
            (_, Link::Relative, _) => self.go_on(", whose "),
            (Reference::Nominative, ..) if by_pronoun => {
                self.pronoun(referent, Case::Subject);
                self.plural = Some(referent.gender == Gender::Common);
                self.after_they = self
                    .plural
                    .and_then(|is_they| is_they.then_some(Awaiting::AnyVerb));
            }
            (Reference::Objective, ..) if by_pronoun => self.pronoun(referent, Case::Object),
            (Reference::Possessive | Reference::Owned { .. }, ..) if by_pronoun => {
                if link == Link::And {
                    self.go_on(", and ");
                }
                self.pronoun(referent, Case::Determiner);
            }
            (_, _, Some((noun, plural))) => {
                self.out().text("the ");
                self.counted(noun, plural);
                self.out().text(" of ");
                self.name(referent.subject);
                // After "The capital of Italy is Rome", "it" could be either.
                (self.plural, self.topic) = (Some(plural || english::is_plural(noun)), None);
                return;
            }
            (Reference::Possessive, ..) => {
                let name = self.name(referent.subject);
                self.out().value(english::possessive_ending(&name, false));
            }
            (Reference::Objective, ..) => _ = self.name(referent.subject),
            _ => {
                self.name(referent.subject);
                self.plural = self.plural.filter(|_| self.has_rival).or(Some(false));
            }
        }
        if let Some((noun, plural)) = owned {
            self.out().space();
            self.counted(noun, plural);
            self.plural = Some(plural || english::is_plural(noun));
        }
        if link == Link::Relative {
            self.topic = None;
        }
    }

    fn pronoun(&mut self, referent: Referent, case: Case) {
        let shows = referent
            .gender_entry
            .filter(|&entry| !self.has_shown_gender(entry));
        self.say(shows, Pronoun::of(referent.gender, false).form(case), false);
        self.gender_shown = referent.gender_entry;
        self.topic = Some(referent.subject);
    }

    fn name(&mut self, subject: usize) -> Cow<'a, str> {
        let about = &self.ledger.subjects[subject];
        let name = spoken(self.pack, about.written, self.ledger.shape);
        let has_our_article = name.starts_with("the ") && !about.written.starts_with("the");
        self.say(about.naming, &name, !has_our_article);
        self.topic = Some(subject).filter(|_| !self.has_rival);
        name
    }
}
