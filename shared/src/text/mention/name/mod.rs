//! Finds a name or a phrase, though shortened, reordered or misspelt.

mod align;
mod judge;

use super::Likeness;
use super::lexicon::Class;
use super::matcher::{Candidate, LONGEST_SEARCHED};
use super::spelling::Closeness;
use super::words::{Gap, Word, Words};

/// The weight of a word that a name can do without.
const LIGHT: f32 = 0.2;
/// A value with more words than this is found only with its words in order.
const LONGEST_REORDERED: usize = 64;
/// A value with this many common words in one item is prose.
const PROSE: usize = 3;

#[derive(Clone, Debug)]
struct Part {
    word: Word,
    /// Zero for a function word.
    weight: f32,
    /// A word that tells namesakes apart, as in Apollo *11*, *New* York or an email address.
    is_essential: bool,
    /// The item of a list that the word is in.
    item: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Name {
    parts: Vec<Part>,
    /// What follows a comma or a bracket only to tell namesakes apart: Paris, *Texas*.
    tail: Vec<Word>,
    /// Whether it is written as a proper name.
    pub is_proper: bool,
    pub is_list: bool,
    /// Whether it has so many common words in a row that a text may pad or reword them.
    pub is_prose: bool,
    content_words: usize,
    weight: f32,
}

impl Name {
    pub fn parse(value: &Words) -> Self {
        let is_content = |word: &&Word| !word.is(Class::Function);
        let capitals = value
            .iter()
            .filter(is_content)
            .filter(|word| word.is_capitalised || word.number.is_some())
            .count();
        let is_titled = capitals == value.iter().filter(is_content).count();
        let head = head_length(value, is_titled);
        let is_address = !value.text.contains(' ')
            && (value.text.contains('@')
                || value.text.contains("://")
                || value.text.starts_with("www."));
        let mut item = 0;
        let mut parts: Vec<_> = (0..head)
            .map(|place| {
                let word = &value[place];
                item += usize::from(place > 0 && value.before(place).contains([',', ';']));
                item += usize::from(!is_titled && matches!(word.key.as_str(), "and" | "or"));
                let is_last = place + 1 == head;
                let is_essential = word.number.is_some()
                    || (is_last && word.key.len() == 1)
                    || word.is(Class::Distinction)
                    || is_address;
                Part {
                    word: word.clone(),
                    weight: if is_address {
                        1.0
                    } else {
                        weight(&value[..head], place)
                    },
                    is_essential,
                    item,
                }
            })
            .collect();
        if parts.iter().all(|part| part.weight < 1.0) {
            parts.iter_mut().for_each(|part| part.weight = 1.0);
        }
        let is_plain = |part: &&Part| {
            part.weight > 0.0
                && !part.word.is_capitalised
                && part.word.key.len() > 2
                && part.word.number.is_none()
                && part.word.gap >= Gap::Space
        };
        let plain_words = parts
            .chunk_by(|a, b| a.item == b.item)
            .map(|item| item.iter().filter(is_plain).count());
        let is_prose =
            plain_words.max().unwrap_or(0) >= PROSE + usize::from(value.text.contains(','));
        Self {
            tail: value[head..].to_vec(),
            is_proper: value.iter().any(|word| word.is_capitalised),
            is_list: item > 0 && !is_prose,
            is_prose,
            content_words: parts.iter().filter(|part| part.weight > 0.0).count(),
            weight: parts.iter().map(|part| part.weight).sum(),
            parts,
        }
    }

    pub fn find(&self, text: &Words, found: &mut Vec<Candidate>) {
        let before = found.len();
        self.find_from(self.starts(text), text, found);
        if text.len() > LONGEST_SEARCHED || self.parts.len() > LONGEST_REORDERED {
            return;
        }
        let is_whole = |candidate: &Candidate| candidate.likeness <= Likeness::Reworded;
        if self.parts.len() > 1 && !found[before..].iter().any(is_whole) {
            found.extend(self.copies(text));
        }
        let is_found = found[before..].iter().any(is_whole);
        found.extend(self.initialisms(text));
        if !is_found {
            found.extend((0..text.len()).filter_map(|start| self.respaced(text, start)));
            let is_near = |&place: &usize| {
                let near = |part| {
                    self.compare(part, text, place, self.content_words > 1) > Some(Closeness::Same)
                };
                self.parts.iter().filter(|part| part.weight > 0.0).any(near)
            };
            self.find_from((0..text.len()).filter(is_near).collect(), text, found);
        }
    }

    /// Where a mention could start. Where many values share a word, only the rarest word leads.
    fn starts(&self, text: &Words) -> Vec<usize> {
        let content = self
            .parts
            .iter()
            .enumerate()
            .filter(|(_, part)| part.weight > 0.0);
        let hits = content.map(|(index, part)| (index, text.places(part.word.root)));
        let mut starts: Vec<_> = if text.len() <= LONGEST_SEARCHED {
            hits.flat_map(|(_, places)| places).collect()
        } else {
            let rarest = hits.min_by_key(|(_, places)| places.len());
            let window = |(index, places): (usize, _)| {
                Iterator::flat_map(places, move |place: usize| {
                    [
                        place.saturating_sub(index),
                        place.saturating_sub(index.saturating_sub(1)),
                        place,
                    ]
                })
            };
            rarest.into_iter().flat_map(window).collect()
        };
        starts.sort_unstable();
        starts.dedup();
        starts
    }

    fn find_from(&self, starts: Vec<usize>, text: &Words, found: &mut Vec<Candidate>) {
        let mut done = 0;
        for start in starts {
            let Some(run) = (start >= done)
                .then(|| self.run_from(text, start))
                .flatten()
            else {
                continue;
            };
            let candidate = self.judge(text, &run);
            let is_verbatim = candidate
                .as_ref()
                .is_some_and(|found| found.likeness == Likeness::Verbatim);
            if is_verbatim || self.parts.len() > LONGEST_REORDERED {
                done = run.places.end;
            }
            found.extend(candidate);
        }
    }

    /// The very same words, whatever marks are among them.
    fn copies(&self, text: &Words) -> Vec<Candidate> {
        let length = self.parts.len();
        let is_copy = |&start: &usize| {
            let is_same = |(part, word): (&Part, &Word)| {
                part.word.key == word.key && part.word.is_upper == word.is_upper
            };
            length > 0
                && start + length <= text.len()
                && self.parts.iter().zip(&text[start..]).all(is_same)
        };
        let copy = |start| {
            Candidate::new(
                start..start + length,
                Likeness::Verbatim,
                self.content_words as f32 + 0.2,
            )
        };
        (0..text.len()).filter(is_copy).map(copy).collect()
    }

    /// "USAF" for the United States Air Force.
    fn initialisms(&self, text: &Words) -> Vec<Candidate> {
        let is_shaped = |word: &Word| {
            word.key.len() > 1 && (word.is_upper || (!text.is_cased && word.key.len() > 3))
        };
        if !self.is_proper || self.is_list || self.parts.len() < 2 || !text.iter().any(is_shaped) {
            return Vec::new();
        }
        let content = self.parts.iter().filter(|part| part.weight > 0.0);
        let initials: String = content
            .flat_map(|part| part.word.key.split(' '))
            .filter_map(|word| word.chars().next())
            .collect();
        let places =
            (0..text.len()).filter(|&place| is_shaped(&text[place]) && text[place].key == initials);
        places
            .map(|place| Candidate::new(place..place + 1, Likeness::Reworded, 0.9))
            .collect()
    }

    /// The same letters with other spaces: "Chievo Verona" and "ChievoVerona".
    fn respaced(&self, text: &Words, start: usize) -> Option<Candidate> {
        let mut own = self
            .parts
            .iter()
            .flat_map(|part| part.word.key.bytes())
            .peekable();
        for (place, word) in text.iter().enumerate().skip(start) {
            if !word.key.bytes().all(|byte| own.next() == Some(byte)) {
                return None;
            }
            if own.peek().is_none() {
                let is_respaced = place + 1 - start != self.parts.len();
                return is_respaced.then(|| {
                    Candidate::new(
                        start..place + 1,
                        Likeness::Reworded,
                        self.content_words as f32 + 0.2,
                    )
                });
            }
        }
        None
    }
}

/// How many words come before a closing bracket or a comma that only tells namesakes apart.
fn head_length(value: &Words, is_titled: bool) -> usize {
    let marked = |mark| (1..value.len()).filter(move |&place| value.before(place).contains(mark));
    let is_page_title = value.text.contains('_') && !value.text.contains(' ');
    let is_closed = value.text.trim_end_matches('"').ends_with(')');
    let bracket = marked('(').next().filter(|_| is_closed || is_page_title);
    let has_numbers = value.iter().any(|word| word.number.is_some());
    let is_placed = is_page_title || (is_titled && !has_numbers && marked(',').count() == 1);
    let comma = marked(',').next().filter(|_| is_placed);
    bracket
        .into_iter()
        .chain(comma)
        .min()
        .unwrap_or(value.len())
}

fn weight(words: &[Word], place: usize) -> f32 {
    let word = &words[place];
    let is_last = place + 1 == words.len();
    let is_code = word.is_upper && (word.key.len() > 1 || place > 0);
    if word.is(Class::Function) && !word.is(Class::Negator) && !is_code {
        return 0.0;
    }
    // "President of Spain" is "the President" where Spain is understood.
    let mut before = words[..place]
        .iter()
        .rev()
        .skip_while(|word| word.is(Class::Article));
    let is_realm = is_last
        && word.is(Class::Place)
        && before
            .next()
            .is_some_and(|word| word.is(Class::Preposition));
    let is_initial = word.is_initials && !(is_last && word.key.len() == 1);
    if word.is(Class::Light) || is_realm || is_initial {
        LIGHT
    } else {
        1.0
    }
}
