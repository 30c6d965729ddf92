//! Turns each sentence of a reference into a draft of a template.

use std::ops::Range;

use super::grammar::judge;
use crate::check::{Checker, Report};
use crate::english::{Date, is_preposition};
use crate::record::{Fact, Record, Shape, plain_value};
use crate::rules::common_noun;
use crate::system::Span;
use crate::template::property::folded;
use crate::template::wording;
use crate::text::mention::{Matcher, Mention};
use crate::text::{range_in, sentences};

/// Records with more facts are passed over: each word is weighed against each fact.
const MOST_FACTS: usize = 200;

pub(super) enum Part<'r> {
    Words(&'r str),
    Name,
    /// As the pack language has it: `It`, `Its`, `he`, `his` or `him`.
    Pronoun(&'static str),
    Slot(Slot<'r>),
}

pub(super) struct Slot<'r> {
    pub fact: &'r Fact,
    pub saying: Saying<'r>,
}

pub(super) enum Saying<'r> {
    Value,
    LowerCase,
    /// Other words than the value's, which can stand for no other value.
    Words(&'r str),
}

pub(super) struct Word {
    pub lower: String,
    /// It has a digit, or a capital where no sentence starts.
    pub is_name: bool,
    /// It tells what kind of thing something is, as the last two words of "is a retired singer" do.
    pub is_label: bool,
}

pub(super) struct Draft<'r> {
    /// The record's number.
    pub record: usize,
    pub shape: Shape,
    pub parts: Vec<Part<'r>>,
    /// The distinct words outside its slots.
    pub words: Vec<Word>,
    /// It is a whole sentence about one subject, in which the check finds nothing wrong.
    pub is_sound: bool,
    pub opens_text: bool,
    /// It can stand anywhere after the first sentence.
    pub can_follow: bool,
    /// It starts with the name and a verb, so a pronoun could take the name's place.
    pub name_is_subject: bool,
    pub is_about_a_person: bool,
}

impl<'r> Draft<'r> {
    /// With their places among the parts.
    pub fn slots(&self) -> impl Iterator<Item = (usize, &Slot<'r>)> {
        self.parts
            .iter()
            .enumerate()
            .filter_map(|(place, part)| match part {
                Part::Slot(slot) => Some((place, slot)),
                _ => None,
            })
    }
}

pub(super) fn drafts<'r>(number: usize, record: &'r Record, checker: &Checker) -> Vec<Draft<'r>> {
    if record.references.is_empty() || record.facts.len() > MOST_FACTS {
        return Vec::new();
    }
    let (check, matcher) = (checker.prepare(record), Matcher::of(record));
    let mut drafts = Vec::new();
    for text in &record.references {
        let Report { spans, errors, .. } = check.check(text);
        let mut faults: Vec<_> = errors.into_iter().filter_map(|error| error.range).collect();
        faults.sort_unstable_by_key(|range| range.start);
        let mentions = matcher.find(text);
        for (place, sentence) in sentences(text).into_iter().enumerate() {
            let range = range_in(text, sentence);
            let reading = Reading {
                record,
                text,
                spans: within(&spans, &range, |span| span.range.start),
                mentions: within(&mentions, &range, |mention| mention.range.start),
                range: range.clone(),
            };
            let mut draft = reading.draft(number);
            draft.is_sound &= within(&faults, &range, |fault| fault.start).is_empty();
            draft.is_sound &= wording::is_statement(record);
            draft.opens_text &= place == 0;
            drafts.push(draft);
        }
    }
    drafts
}

/// The name itself, or a first name within it.
fn is_part_of_name(fact: &Fact) -> bool {
    fact.names_subject()
        || folded(&fact.property).ends_with("name")
            && wording::find_words(&fact.subject, &fact.value).is_some()
}

/// The items, sorted by their start, that start in `range`.
fn within<'a, T>(items: &'a [T], range: &Range<usize>, start: impl Fn(&T) -> usize) -> &'a [T] {
    let items = &items[items.partition_point(|item| start(item) < range.start)..];
    &items[..items.partition_point(|item| start(item) < range.end)]
}

/// One sentence, with what has been found in it.
struct Reading<'r, 'f> {
    record: &'r Record,
    text: &'r str,
    range: Range<usize>,
    spans: &'f [Span],
    mentions: &'f [Mention],
}

impl<'r> Reading<'r, '_> {
    fn draft(&self, number: usize) -> Draft<'r> {
        let mut draft = Draft {
            record: number,
            shape: self.record.shape,
            parts: Vec::new(),
            words: Vec::new(),
            is_sound: true,
            opens_text: false,
            can_follow: false,
            name_is_subject: false,
            is_about_a_person: false,
        };
        let (mut done, mut in_label) = (self.range.start, false);
        for (range, part) in self.marks(&mut draft.is_sound) {
            if range.start < done || range.end > self.range.end {
                draft.is_sound = false;
                continue;
            }
            let between = &self.text[done..range.start];
            done = range.end;
            if let (Some(Part::Slot(last)), Part::Slot(next)) = (draft.parts.last(), &part)
                && last.fact.property == next.fact.property
                && matches!(between.trim(), "," | "and" | ", and")
            {
                // One slot says a whole list.
                draft.is_sound &= !matches!(last.saying, Saying::Words(_));
                continue;
            }
            if let (Some(Part::Name), Part::Name, " ") = (draft.parts.last(), &part, between) {
                continue;
            }
            add_words(&mut draft, between, &mut in_label);
            draft.parts.push(part);
        }
        add_words(&mut draft, &self.text[done..self.range.end], &mut in_label);
        draft.words.sort_unstable_by(|a, b| {
            (&a.lower, b.is_name, b.is_label).cmp(&(&b.lower, a.is_name, a.is_label))
        });
        draft.words.dedup_by(|a, b| a.lower == b.lower);
        judge(&mut draft, &self.text[self.range.clone()]);
        draft
    }

    /// The slots and the subject's name, in the text's order.
    fn marks(&self, is_sound: &mut bool) -> Vec<(Range<usize>, Part<'r>)> {
        let facts = self
            .spans
            .iter()
            .map(|span| (span, &self.record.facts[span.fact]));

        let said: Vec<_> = facts.filter(|(_, fact)| !is_part_of_name(fact)).collect();
        let subject = said.first().map(|(_, fact)| &fact.subject);
        let slots = said
            .iter()
            .map(|(span, fact)| self.slot(span.range.clone(), fact));
        let mut marks: Vec<_> = slots
            .map(|(range, slot)| (range, Part::Slot(slot)))
            .collect();
        *is_sound &= said.iter().all(|(_, fact)| Some(&fact.subject) == subject);
        for mention in self.mentions {
            let is_in_slot = |(span, _): &(&Span, _)| span.range.contains(&mention.range.start);
            if said.iter().any(is_in_slot) {
                continue;
            }
            let is_name_part = |fact: &Fact| fact.value == mention.value && is_part_of_name(fact);
            if Some(&mention.value) == subject || self.record.facts.iter().any(is_name_part) {
                // In a graph, which names take "the" is known from the name itself.
                let is_entity = self.record.shape == Shape::Triples;
                let range = mention.range.clone();
                marks.push((
                    if is_entity {
                        self.with_article(range)
                    } else {
                        range
                    },
                    Part::Name,
                ));
            } else {
                *is_sound = false;
            }
        }
        marks.sort_by_key(|(range, _)| range.start);
        marks
    }

    fn with_article(&self, range: Range<usize>) -> Range<usize> {
        match &self.text[self.range.start..range.start] {
            before if before.ends_with(" the ") || before == "The " => {
                range.start - "the ".len()..range.end
            }
            _ => range,
        }
    }

    /// How the words in `range` say a fact, and the part of them that is its value.
    fn slot(&self, range: Range<usize>, fact: &'r Fact) -> (Range<usize>, Slot<'r>) {
        let words = &self.text[range.clone()];
        let plain = plain_value(&fact.value, self.record.shape);
        let spoken = wording::value(&fact.value, self.record.shape);
        let bare = spoken.strip_prefix("the ").unwrap_or(&spoken);
        let lower_case = common_noun(bare);
        let is_flag = wording::is_flag(&plain);
        let is_same =
            |read: fn(&str) -> Option<f64>| read(words).is_some() && read(words) == read(&plain);
        let is_same_date = Date::parse(words).is_some_and(|date| Date::parse(&plain) == Some(date));
        let found = [
            (&*plain, Saying::Value),
            (bare, Saying::Value),
            (&lower_case, Saying::LowerCase),
        ]
        .into_iter()
        .find_map(|(form, saying)| Some((wording::find_words(words, form)?, saying)));
        let (part, saying) = match found {
            Some(found) if !is_flag => found,
            _ if is_flag => (0..words.len(), Saying::Words(words)),
            _ if words.eq_ignore_ascii_case(&plain) || is_same(wording::number) || is_same_date => {
                (0..words.len(), Saying::Value)
            }
            _ => (0..words.len(), Saying::Words(words)),
        };
        let mut range = range.start + part.start..range.start + part.end;
        // The slot will bring its own article to "the United States".
        if bare.len() < spoken.len() && !matches!(saying, Saying::Words(_)) {
            range = self.with_article(range);
        }
        (range, Slot { fact, saying })
    }
}

/// Adds a stretch of the sentence's own words, with its pronouns as references to the subject.
fn add_words<'r>(draft: &mut Draft<'r>, words: &'r str, in_label: &mut bool) {
    let mut done = 0;
    for word in words
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
    {
        let start = range_in(words, word).start;
        let is_first = draft.parts.is_empty() && start == 0;
        let after = &words[start + word.len()..];
        let pronoun = match word {
            _ if !after.starts_with(' ') => None,
            "It" | "He" | "She" | "it" | "he" | "she" if is_first => Some("It"),
            "Its" | "His" | "Her" | "its" | "his" | "her" if is_first => Some("Its"),
            "he" | "she" => Some("he"),
            "his" => Some("his"),
            "him" => Some("him"),
            _ => None,
        };
        let lower = word.to_lowercase();
        if let Some(pronoun) = pronoun {
            draft.is_about_a_person |= !lower.starts_with("it");
            draft
                .parts
                .extend((done < start).then(|| Part::Words(&words[done..start])));
            draft.parts.push(Part::Pronoun(pronoun));
            done = start + word.len();
        } else if lower != "s" || !words[..start].ends_with(['\'', '’']) {
            let is_name = word.contains(char::is_numeric) || (!is_first && lower != word);
            let is_article = matches!(lower.as_str(), "a" | "an");
            let follows_be = draft
                .words
                .last()
                .is_some_and(|last| matches!(last.lower.as_str(), "is" | "was"));
            let ends_label = is_preposition(&lower)
                || (after.starts_with(' ')
                    && after.split_whitespace().next().is_some_and(is_preposition)
                    && word.ends_with("ed"))
                || word.ends_with("ing")
                || ["that", "which", "who"].contains(&word);
            *in_label = (*in_label && !ends_label) || (is_article && follows_be);
            // "a member of <club>" names the relation, and makes no claim of its own.
            let is_label = *in_label && !after.starts_with(" of ");
            draft.words.push(Word {
                lower,
                is_name,
                is_label,
            });
        }
    }
    draft
        .parts
        .extend((done < words.len()).then(|| Part::Words(&words[done..])));
}
