//! Walks the subjects, and has the realiser write the sentences.

use rustc_hash::FxHashMap;

use super::act::{Act, Mood};
use super::message::{Echo, messages};
use super::planner::plan;
use super::property::{Role, Sense, Stage};
use super::reference::Reference;
use super::sentence::{clause, sentence};
use super::statement::Statement;
use super::subject::{Known, Subject, gender, subjects};
use super::value::Form;
use super::vocabulary::surname;
use crate::english::{
    Case, Clause, Gender, Interrogative, NounPhrase, Phrase, Realised, Tense, Writer, is_plural,
    write_phrase, write_sentence,
};
use crate::record::{Record, Shape};
use crate::system::{Description, Source, Span};

pub fn narrate(record: &Record, only: Option<&[usize]>) -> Description {
    let subjects = subjects(record);
    let mut is_wanted = vec![only.is_none(); record.facts.len()];
    for &fact in only
        .unwrap_or_default()
        .iter()
        .filter(|&&fact| fact < record.facts.len())
    {
        is_wanted[fact] = true;
    }
    let names_something = subjects.iter().any(|subject| !subject.name.is_empty());
    let mut narrator = Narrator {
        subjects: &subjects,
        shape: record.shape,
        act: Act::read(
            record.act.as_deref(),
            names_something,
            !record.facts.is_empty(),
        ),
        is_wanted,
        is_told: vec![false; subjects.len()],
        writer: Writer::default(),
        echoes: Vec::new(),
        name_parts: Vec::new(),
    };
    let first_wanted = only.and_then(|facts| record.facts.get(*facts.first()?));
    let introduced = first_wanted
        .filter(|fact| fact.subject == record.facts[0].subject)
        .map(|_| 0);
    // A subject is told after the one that mentions it; the second round breaks circles.
    let roots = (0..subjects.len()).filter(|&at| !subjects[at].is_linked);
    for root in introduced.into_iter().chain(roots).chain(0..subjects.len()) {
        let mut waiting = vec![root];
        while let Some(at) = waiting.pop() {
            if !std::mem::replace(&mut narrator.is_told[at], true) {
                narrator.tell(at, introduced == Some(at), &mut waiting);
            }
        }
    }
    if only.is_none() {
        narrator.writer.words(narrator.act.closing);
    }
    narrator.finish(record)
}

struct Narrator<'a> {
    subjects: &'a [Subject<'a>],
    shape: Shape,
    act: Act,
    is_wanted: Vec<bool>,
    is_told: Vec<bool>,
    writer: Writer<'static>,
    echoes: Vec<Echo>,
    /// Given names and surnames that the subject's name says.
    name_parts: Vec<usize>,
}

impl<'a> Narrator<'a> {
    /// Says one subject's facts, and adds the subjects that they mention to `waiting`.
    fn tell(&mut self, at: usize, is_introduced: bool, waiting: &mut Vec<usize>) {
        let subject = &self.subjects[at];
        let mut naming: Vec<_> = subject
            .naming
            .iter()
            .copied()
            .filter(|&fact| self.is_wanted[fact])
            .collect();
        let (mut facts, mut blanks, mut gender_fact) =
            (Vec::with_capacity(subject.facts.len()), Vec::new(), None);
        let mut companion = None;
        for known in subject
            .facts
            .iter()
            .filter(|known| self.is_wanted[known.index])
        {
            let is_plain = known.fact.qualifiers.is_empty();
            if known.value.form == Form::Empty
                && !(self.act.is_question && known.property.is_question)
            {
                blanks.push(known);
            } else if is_plain
                && known.property.means(Sense::NamePart)
                && is_part_of_name(&known.value.text, &subject.name)
            {
                naming.push(known.index);
                self.name_parts.push(known.index);
            } else if subject.companion == Some(known.index) && !naming.is_empty() {
                companion = Some(known);
            } else if is_plain
                && gender_fact.is_none()
                && known.property.means(Sense::Gender)
                && gender(&known.property, known.value.classes) == Some(subject.gender)
            {
                gender_fact = Some(known);
            } else {
                facts.push(known);
            }
        }
        self.echoes.extend(naming.iter().skip(1).map(|&fact| Echo {
            fact,
            said_by: naming[0],
        }));
        let mut reference = Reference {
            subject,
            naming: naming.first().copied(),
            companion,
            gender: gender_fact.map(|known| known.index),
            since_named: (is_introduced && naming.is_empty()).then_some(1),
            avoids_pronoun: subject.gender == Gender::Common
                && (self.shape == Shape::Triples
                    || (subject.has_page_titles || subject.is_dead)
                        && surname(&subject.name).is_some()),
        };
        let sentences = (self.plan_readings(subject, &facts, !is_introduced))
            .unwrap_or_else(|| self.plan(subject, &facts, !is_introduced));
        let first_link = waiting.len();
        waiting.extend(
            sentences
                .iter()
                .flatten()
                .flat_map(|statement| statement.link)
                .chain(facts.iter().filter_map(|known| known.link)),
        );
        waiting[first_link..].reverse();
        self.write(sentences, &mut reference);
        // No pronoun has shown the gender.
        if let Some(known) = gender_fact.filter(|_| reference.gender.take().is_some()) {
            let word = if subject.gender == Gender::Feminine {
                "female"
            } else {
                "male"
            };
            self.write_copula(
                reference.phrase(),
                Phrase::from(word).saying(known.index),
                subject,
            );
        }
        for known in blanks {
            self.write_blank(known, &mut reference);
        }
        if reference.naming.is_some() {
            let name = reference.name();
            match subject.noun.clone().filter(|_| !subject.is_numbered) {
                Some(noun) => {
                    self.write_copula(name, Phrase::Words(vec!["a".into(), noun.into()]), subject)
                }
                None => self.write_copula("this".into(), name, subject),
            }
        }
    }

    fn plan(
        &mut self,
        subject: &'a Subject,
        facts: &[&'a Known],
        introduces: bool,
    ) -> Vec<Vec<Statement<'a>>> {
        let noun = subject
            .noun
            .as_deref()
            .filter(|_| introduces && !subject.is_numbered);
        let messages = messages(subject, facts, noun.is_some(), self.shape, &mut self.echoes);
        let sentences = plan(
            messages,
            noun,
            if self.act.is_choice { "or" } else { "and" },
        );
        match self.act.mood {
            Mood::Asked | Mood::Offered => sentences
                .into_iter()
                .flatten()
                .map(|statement| vec![statement])
                .collect(),
            Mood::Stated | Mood::Wanted => sentences,
        }
    }

    /// Sentences with the row's date before its readings: `On 4 May 2024, Bergen has 3 mm of rain`.
    fn plan_readings(
        &mut self,
        subject: &'a Subject,
        facts: &[&'a Known],
        introduces: bool,
    ) -> Option<Vec<Vec<Statement<'a>>>> {
        facts.iter().find(|k| k.property.means(Sense::Reading))?;
        let is_date = |known: &&Known| {
            known.property.means(Sense::Dated)
                && matches!(known.value.form, Form::Moment(_))
                && known.fact.qualifiers.is_empty()
        };
        let mut others = facts.to_vec();
        let date = others.remove(facts.iter().position(is_date)?);
        let echoes = self.echoes.len();
        let mut sentences = self.plan(subject, &others, introduces);
        let mut openings = sentences.iter_mut().map(|statements| &mut statements[0]);
        let opening = openings.find(|first| matches!(first.stage, Stage::Body | Stage::Flags));
        let Some(opening) = opening.filter(|_| self.act.mood == Mood::Stated) else {
            self.echoes.truncate(echoes);
            return None;
        };
        let words = Phrase::value(date.value.text.to_string()).saying(date.index);
        opening.front = vec![words.after(date.value.preposition()), ",".into()];
        Some(sentences)
    }

    fn write(&mut self, sentences: Vec<Vec<Statement<'a>>>, reference: &mut Reference) {
        for statements in sentences {
            let link = statements.last().and_then(|last| last.link);
            let is_verbatim = statements[0].role == Role::Verbatim;
            if is_verbatim && reference.naming.is_none() {
                self.writer.space();
                statements
                    .iter()
                    .flat_map(|statement| &statement.complements)
                    .for_each(|text| write_phrase(&mut self.writer, text, Case::Object));
                self.writer.end_sentence('.');
                continue;
            }
            let mut sentence = sentence(self.act.mood, statements, reference);
            if let (Some(link), Some(last)) = (link, sentence.clauses.last_mut())
                && let Some(relative) = self.relative_clause(link)
            {
                last.complements.extend([",".into(), relative.into()]);
                // A pronoun could now point at the other subject.
                reference.since_named = None;
            }
            write_sentence(&mut self.writer, &sentence);
            reference.since_named = reference.since_named.map(|sentences| sentences + 1);
        }
    }

    /// `which is in Italy`, for a subject of which there is only one thing to say.
    fn relative_clause(&mut self, at: usize) -> Option<Clause> {
        let subject = &self.subjects[at];
        let [known] = &subject.facts[..] else {
            return None;
        };
        let is_sayable = self.is_wanted[known.index]
            && !matches!(known.value.form, Form::Empty | Form::Sentence)
            && subject.naming.is_empty();
        if self.is_told[at] || !is_sayable || self.act.mood != Mood::Stated {
            return None;
        }
        self.is_told[at] = true;
        let mut statement = self.plan(subject, &[known], false).pop()?.pop()?;
        let noun = statement.noun.take();
        let pronoun = if noun.is_some() {
            "whose"
        } else if subject.is_person() {
            "who"
        } else {
            "which"
        };
        Some(Clause {
            complementiser: Some(pronoun.into()),
            subject: noun.map(|(noun, plural)| {
                NounPhrase {
                    plural,
                    ..NounPhrase::new(Phrase::value(noun))
                }
                .into()
            }),
            ..clause(self.act.mood, statement, subject)
        })
    }

    /// A property without a value is what a question asks for, and otherwise is not known.
    fn write_blank(&mut self, known: &Known, reference: &mut Reference) {
        let noun = known.property.noun.clone();
        let clause = if self.act.is_question && reference.subject.name.is_empty() {
            let asked = Phrase::Words(vec!["what".into(), Phrase::value(noun).saying(known.index)]);
            Clause {
                front_modifiers: vec![asked],
                subject: Some("you".into()),
                modal: Some("would".into()),
                interrogative: Some(Interrogative::YesNo),
                ..Clause::new("like")
            }
        } else {
            let plural = is_plural(&noun);
            let subject = Some(reference.owning(noun, plural).saying(known.index));
            if self.act.is_question {
                Clause {
                    subject,
                    interrogative: Some(Interrogative::WhatObject),
                    ..Clause::new("be")
                }
            } else {
                Clause {
                    subject,
                    negated: true,
                    object: Some("given".into()),
                    ..Clause::new("be")
                }
            }
        };
        write_sentence(&mut self.writer, &clause.into());
    }

    fn write_copula(&mut self, subject: Phrase, object: Phrase, about: &Subject) {
        let clause = Clause {
            subject: Some(subject),
            object: Some(object),
            tense: if about.is_dead {
                Tense::Past
            } else {
                Tense::Present
            },
            interrogative: (self.act.mood == Mood::Asked).then_some(Interrogative::YesNo),
            ..Clause::new("be")
        };
        write_sentence(&mut self.writer, &clause.into());
    }

    fn finish(mut self, record: &Record) -> Description {
        self.name_parts.sort_unstable();
        let Realised { text, mut spans } = self.writer.finish();
        if !self.echoes.is_empty() {
            let mut ranges: FxHashMap<_, _> = spans
                .iter()
                .map(|span| (span.fact, span.range.clone()))
                .collect();
            // An echo may echo another, which is then further on in the list.
            for Echo { fact, said_by } in self.echoes.into_iter().rev() {
                if let Some(range) = ranges.get(&said_by).cloned() {
                    ranges.insert(fact, range.clone());
                    spans.push(Span { fact, range });
                }
            }
            for span in spans
                .iter_mut()
                .filter(|span| self.name_parts.binary_search(&span.fact).is_ok())
            {
                let part = record.facts[span.fact].value.trim();
                if let Some(at) = text[span.range.clone()].find(part) {
                    span.range = span.range.start + at..span.range.start + at + part.len();
                }
            }
        }
        spans.sort_by_key(|span| (span.range.start, span.fact));
        Description {
            text,
            source: Source::Rules,
            spans,
            left_out: Vec::new(),
        }
    }
}

fn is_part_of_name(part: &str, name: &str) -> bool {
    !part.is_empty()
        && name.match_indices(part).any(|(at, _)| {
            !name[..at].ends_with(char::is_alphabetic)
                && !name[at + part.len()..].starts_with(char::is_alphabetic)
        })
}
