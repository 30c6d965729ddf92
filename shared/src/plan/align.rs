//! Finds a reference's plan, and takes its values out.

use std::ops::Range;

use super::graph::Graph;
use crate::check::{ErrorKind, RecordCheck};
use crate::english::is_numeral;
use crate::record::plain_value;
use crate::text::mention::{Class, Likeness, is_word_of};
use crate::text::{mark, marked, range_in, sentences, treebank_line};

/// How a text refers to an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Plain,
    /// In another word: "American" for `United States`.
    Other,
    He,
    His,
    Him,
}

impl Form {
    const ALL: [Self; 5] = [Self::Plain, Self::Other, Self::He, Self::His, Self::Him];
}

/// What becomes of a fact in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A placeholder stands for its value.
    Copied,
    /// The model has words of its own for its value.
    Worded,
    /// It is left to be understood.
    Implied,
}

pub struct Naming {
    pub entity: usize,
    pub form: Form,
    pub range: Range<usize>,
}

pub struct Sentence {
    /// With a mark for each naming, and a full stop.
    pub text: String,
    /// In the order said, each with whether it is walked backwards.
    pub facts: Vec<(usize, bool)>,
    /// Whether it adds, changes or repeats a fact, or cannot be taken apart.
    pub is_faulty: bool,
}

pub enum Token {
    Word(String),
    Naming(usize, Form),
}

impl Sentence {
    pub fn tokens(&self) -> impl Iterator<Item = Token> {
        treebank_line(&self.text).into_iter().map(|token| {
            let forms = Form::ALL.len();
            match token.chars().next().and_then(marked) {
                Some(index) => Token::Naming(index / forms, Form::ALL[index % forms]),
                None => Token::Word(token.to_lowercase()),
            }
        })
    }
}

pub struct Aligned {
    pub sentences: Vec<Sentence>,
    /// In the text's order.
    pub namings: Vec<Naming>,
    pub unsaid: Vec<usize>,
}

/// A place in the text, as a sentence and a byte.
type Place = (usize, usize);

pub fn align(graph: &Graph, roles: &[Role], check: &RecordCheck, text: &str) -> Aligned {
    let report = check.check(text);
    let mut said: Vec<Vec<Range<usize>>> = vec![Vec::new(); roles.len()];
    for span in &report.spans {
        if roles[span.fact] != Role::Implied {
            said[span.fact].push(span.range.clone());
        }
    }
    let (mut namings, mut faults) = namings(graph, roles, &said, check, text);
    let errors = report.errors.iter().filter(|error| {
        let is_implied = error.fact.is_some_and(|fact| roles[fact] == Role::Implied);
        !is_implied || error.kind != ErrorKind::Repeated
    });
    faults.extend(errors.filter_map(|error| Some(error.range.as_ref()?.start)));
    faults.extend(text.find(|c| marked(c).is_some()));

    let ends = sentence_ends(text, &namings);
    let place = |byte: usize| (ends.partition_point(|&end| end <= byte), byte);
    let mut places: Vec<Vec<Place>> = vec![Vec::new(); graph.entities.len()];
    for naming in &namings {
        places[naming.entity].push(place(naming.range.start));
    }
    let mut placed: Vec<_> = (said.iter().enumerate())
        .filter_map(|(fact, ranges)| {
            let first = place(ranges.first()?.start);
            let link = &graph.links[fact];
            let subject = link
                .subject
                .filter(|_| !graph.is_table() && roles[fact] == Role::Copied);
            Some(match subject {
                Some(subject) => {
                    let own: Vec<_> = ranges.iter().map(|range| place(range.start)).collect();
                    let is_bridge = graph.entities[link.object].is_subject;
                    let object = if is_bridge {
                        &places[link.object]
                    } else {
                        &own
                    };
                    let (at, since, is_backward) = place_triple(&places[subject], object, first);
                    (at, since, fact, is_backward)
                }
                None => (first, first, fact, false),
            })
        })
        .collect();
    placed.sort_unstable();

    for (range, form) in pronouns(text) {
        let overlaps =
            |other: &Naming| other.range.start < range.end && range.start < other.range.end;
        if namings.iter().any(overlaps) {
            continue;
        }
        // A pronoun stands for the subject of the fact that is being said.
        let at = place(range.start);
        let mut own = placed.iter().filter(|(place, ..)| place.0 == at.0);
        let near = own
            .clone()
            .find(|(place, ..)| *place > at)
            .or(own.next_back());
        match near.and_then(|&(_, _, fact, _)| graph.links[fact].subject) {
            Some(entity) => namings.push(Naming {
                entity,
                form,
                range,
            }),
            None => faults.push(range.start),
        }
    }
    namings.sort_by_key(|naming| naming.range.start);

    let starts = [0].into_iter().chain(ends.iter().copied());
    let mut sentences: Vec<_> = (starts.zip(&ends))
        .map(|(start, &end)| Sentence {
            text: delexicalise(text, start..end, &namings),
            facts: Vec::new(),
            is_faulty: faults.iter().any(|fault| (start..end).contains(fault)),
        })
        .collect();
    for ((sentence, _), _, fact, is_backward) in placed {
        sentences[sentence].facts.push((fact, is_backward));
    }
    let is_unsaid = |&fact: &usize| said[fact].is_empty() && roles[fact] != Role::Implied;
    Aligned {
        sentences,
        namings,
        unsaid: (0..roles.len()).filter(is_unsaid).collect(),
    }
}

/// Where a triple is complete, where it starts, and whether its object comes first.
fn place_triple(subject: &[Place], object: &[Place], said: Place) -> (Place, Place, bool) {
    let together = |o: &Place| Some((*subject.iter().find(|s| s.0 == o.0)?, *o));
    let object_first = object.first().copied().unwrap_or(said);
    let apart = (
        subject.first().copied().unwrap_or(object_first),
        object_first,
    );
    // A later sentence may name both for other reasons.
    let (subject, object) = (object.iter().find_map(together))
        .filter(|(s, _)| s.0 <= apart.0.0.max(apart.1.0))
        .unwrap_or(apart);
    (subject.max(object), subject.min(object), object < subject)
}

/// Where the text names each copied value and each subject, and the bytes where two collide.
fn namings(
    graph: &Graph,
    roles: &[Role],
    said: &[Vec<Range<usize>>],
    check: &RecordCheck,
    text: &str,
) -> (Vec<Naming>, Vec<usize>) {
    let mut mentions = check.mentions(text);
    mentions.retain(|mention| mention.likeness <= Likeness::Shortened);
    // "US" is no other word than "United States".
    let is_other = |range: &Range<usize>, is_derived: bool| {
        let words = &text[range.clone()];
        is_derived && words.contains(char::is_lowercase) && words.len() > 3
    };
    let mut found = Vec::new();
    for (fact, ranges) in said.iter().enumerate() {
        let entity = graph.links[fact].object;
        for range in ranges.iter().filter(|_| roles[fact] == Role::Copied) {
            let mention = mentions.iter().find(|mention| mention.range == *range);
            let is_other = is_other(range, mention.is_none_or(|mention| mention.is_derived));
            found.push((
                entity,
                is_other,
                own_words(graph, fact, text, range.clone()),
            ));
        }
    }
    let said_count = found.len();
    for mention in &mentions {
        let is_it = |e: &super::graph::Entity| e.is_subject && e.value == mention.value;
        if let Some(entity) = graph.entities.iter().position(is_it) {
            let is_other = is_other(&mention.range, mention.is_derived);
            found.push((entity, is_other, mention.range.clone()));
        }
    }
    let (mut namings, mut collisions) = (Vec::<Naming>::new(), Vec::new());
    for (index, (entity, is_other, range)) in found.into_iter().enumerate() {
        let overlaps = |n: &&Naming| n.range.start < range.end && range.start < n.range.end;
        match namings.iter().find(overlaps) {
            Some(other) if other.entity != entity && index < said_count => {
                collisions.push(range.start)
            }
            Some(_) => {}
            None => namings.push(Naming {
                entity,
                form: if is_other { Form::Other } else { Form::Plain },
                range,
            }),
        }
    }
    namings.sort_by_key(|naming| naming.range.start);
    (namings, collisions)
}

/// The words that a value will replace. A bare number leaves its unit to the model, and a value
/// with qualifiers takes the bracket that gives them.
fn own_words(graph: &Graph, fact: usize, text: &str, range: Range<usize>) -> Range<usize> {
    let fact = &graph.record.facts[fact];
    let (value, words) = (
        plain_value(&fact.value, graph.record.shape),
        &text[range.clone()],
    );
    let is_digit = |c: char| c.is_ascii_digit();
    if let (true, Some(first)) = (is_numeral(&value), words.find(is_digit)) {
        let rest = &words[first..];
        let digits = &rest[..rest
            .find(|c| !is_digit(c) && c != '.' && c != ',')
            .unwrap_or(rest.len())];
        let digits = digits.trim_end_matches(['.', ',']);
        let size = |number: &str| number.replace(',', "").parse::<f64>().ok();
        if size(digits).is_some() && size(digits) == size(&value) {
            return range.start + first..range.start + first + digits.len();
        }
    }
    // The full stop of "F.C.," is the value's, and ends no sentence.
    let goes_on = ["., ", ". ("]
        .iter()
        .any(|rest| text[range.end..].starts_with(rest));
    let range = range.start..range.end + usize::from(goes_on && value.ends_with('.'));
    let bracket = text[range.end..]
        .strip_prefix(" (")
        .and_then(|rest| rest.find(')'));
    match bracket.filter(|_| !fact.qualifiers.is_empty()) {
        Some(length) => range.start..range.end + " ()".len() + length,
        None => range,
    }
}

/// The byte after each sentence. No sentence ends inside a name.
fn sentence_ends(text: &str, namings: &[Naming]) -> Vec<usize> {
    let end = |sentence: &str| range_in(text, sentence).end;
    let is_inside = |end: usize| {
        namings
            .iter()
            .any(|n| n.range.start < end && end < n.range.end)
    };
    let mut ends: Vec<_> = sentences(text)
        .into_iter()
        .map(end)
        .filter(|&e| !is_inside(e))
        .collect();
    ends.pop();
    ends.push(text.len());
    ends
}

/// The pronouns that give a gender, which a model must not guess.
fn pronouns(text: &str) -> Vec<(Range<usize>, Form)> {
    let words = text.split(|c: char| !c.is_alphabetic());
    let pronoun = |word: &str| {
        let range = range_in(text, word);
        let next = text[range.end..]
            .strip_prefix(' ')
            .and_then(|rest| rest.split(' ').next());
        let owns = next.is_some_and(|next| !is_word_of(Class::Function, next));
        let form = match word {
            "he" | "He" | "she" | "She" => Form::He,
            "his" | "His" | "Her" => Form::His,
            "her" if owns => Form::His,
            "him" | "her" | "himself" | "herself" => Form::Him,
            _ => return None,
        };
        Some((range, form))
    };
    words.filter_map(pronoun).collect()
}

fn delexicalise(text: &str, sentence: Range<usize>, namings: &[Naming]) -> String {
    let (mut result, mut done) = (String::new(), sentence.start);
    for naming in namings.iter().filter(|n| sentence.contains(&n.range.start)) {
        result.push_str(&text[done..naming.range.start]);
        done = naming.range.end.min(sentence.end);
        // Spaces make it a token of its own, but would turn a quotation mark round.
        if !result.ends_with('"') {
            result.push(' ');
        }
        result.push(mark(naming.entity * Form::ALL.len() + naming.form as usize));
        if !text[done..].starts_with('"') {
            result.push(' ');
        }
    }
    result.push_str(&text[done..sentence.end]);
    result.truncate(result.trim_end().len());
    if !result
        .trim_end_matches(['"', ')', '”'])
        .ends_with(['.', '!', '?'])
    {
        result.push_str(" .");
    }
    result
}
