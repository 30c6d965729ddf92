//! Pairs the words of a text with the parts of a name.

use std::ops::Range;

use super::{LONGEST_REORDERED, Name, PROSE, Part};
use crate::text::mention::lexicon::Class;
use crate::text::mention::spelling::{self, Closeness};
use crate::text::mention::words::{Gap, Word, Words};

/// Words of a text that are paired with parts of a name.
pub(super) struct Run {
    pub places: Range<usize>,
    pub used: Vec<bool>,
    pub closeness: Closeness,
    pub in_order: bool,
}

impl Name {
    pub(super) fn compare(
        &self,
        part: &Part,
        text: &Words,
        place: usize,
        in_company: bool,
    ) -> Option<Closeness> {
        let word = &text[place];
        // "US" is not "us", and grade "A" is not the article.
        let is_mere_function = word.is(Class::Function) && part.weight > 0.0 && text.is_cased;
        let leads_on = text
            .get(place + 1)
            .is_some_and(|next| next.gap == Gap::Space && !next.is(Class::Function));
        let is_plain =
            !word.is_capitalised || (word.is(Class::Article) && word.gap == Gap::Stop && leads_on);
        if is_mere_function && part.word.is_capitalised && is_plain && !in_company {
            return None;
        }
        let is_dotted = text.text[word.range.end..].starts_with('.');
        spelling::compare(
            &part.word,
            word,
            in_company,
            is_dotted && !part.is_essential,
        )
    }

    pub(super) fn run_from(&self, text: &Words, start: usize) -> Option<Run> {
        let mut run = Run {
            places: start..start,
            used: vec![false; self.parts.len()],
            closeness: Closeness::Same,
            in_order: true,
        };
        let mut next = 0;
        let mut last_number = 0;
        let (mut linkers, mut strangers) = (0, 0);
        for place in start..text.len() {
            let word = &text[place];
            let pair = self.pair(text, place, &run, next).filter(|&(index, _)| {
                let follows = index == next && place == run.places.end;
                let may_pause = follows || self.is_list || self.content_words > PROSE;
                let is_reachable = match word.gap {
                    Gap::Stop => {
                        follows && index > 0 && self.parts[index].word.gap == Gap::Stop
                            || follows && !word.is_capitalised
                    }
                    Gap::Pause => may_pause,
                    _ => true,
                };
                (place == start || is_reachable) && (word.number.is_none() || index >= last_number)
            });
            if let Some((index, closeness)) = pair {
                let skipped_content =
                    index < next || self.parts[next..index].iter().any(|part| part.weight > 0.0);
                run.in_order &= !skipped_content && strangers == 0;
                run.closeness = run.closeness.max(closeness);
                run.used[index] = true;
                run.places.end = place + 1;
                next = index + 1;
                last_number = if word.number.is_some() {
                    index
                } else {
                    last_number
                };
                (linkers, strangers) = (0, 0);
                continue;
            }
            let is_own = self
                .parts
                .get(next)
                .is_some_and(|part| part.weight == 0.0 && part.word.key == word.key);
            if place == start || (word.gap == Gap::Stop && !is_own) {
                break;
            } else if is_own {
                next += 1;
                run.places.end += usize::from(
                    place == run.places.end
                        && !self.parts[next..].iter().any(|part| part.weight > 0.0),
                );
                continue;
            } else if self.links(word) {
                linkers += 1;
            } else {
                strangers += 1;
            }
            let is_middle_name = self.is_proper
                && next > 0
                && word.is_capitalised
                && word.gap <= Gap::Space
                && linkers == 0;
            let padding = if self.is_list || self.is_prose {
                3
            } else {
                usize::from(is_middle_name && word.is_initials)
            };
            if linkers > 2 || strangers > padding {
                break;
            }
        }
        (!run.places.is_empty()).then_some(run)
    }

    /// Whether a word may stand between two of the name's. "Ska and punk" is not ska punk.
    fn links(&self, word: &Word) -> bool {
        let joins = |word: &Word| matches!(word.key.as_str(), "and" | "or");
        let may_join = || {
            self.parts
                .iter()
                .any(|part| joins(&part.word) || part.word.gap == Gap::Pause)
        };
        word.is(Class::Linker)
            && (self.is_list || (word.gap <= Gap::Space && (!joins(word) || may_join())))
    }

    /// The unused part that is closest to a word of the text, and the first such from `next` on.
    fn pair(
        &self,
        text: &Words,
        place: usize,
        run: &Run,
        next: usize,
    ) -> Option<(usize, Closeness)> {
        let in_company = |index: usize| {
            let neighbour = self.parts.get(index + 1).zip(text.get(place + 1));
            (place == run.places.end && !run.places.is_empty() && index == next)
                || neighbour
                    .is_some_and(|(part, word)| part.weight > 0.0 && part.word.same_as(word))
        };
        let mut best: Option<(usize, Closeness)> = None;
        for index in (next..self.parts.len())
            .chain(0..next)
            .take(LONGEST_REORDERED)
        {
            let part = &self.parts[index];
            if run.used[index] || part.weight == 0.0 {
                continue;
            }
            match self.compare(part, text, place, in_company(index)) {
                Some(Closeness::Same) => return Some((index, Closeness::Same)),
                Some(closeness) if best.is_none_or(|(_, other)| closeness < other) => {
                    best = Some((index, closeness))
                }
                _ => {}
            }
        }
        best
    }
}
