//! Decides how much of a name some paired words say.

use super::align::Run;
use super::{Name, Part};
use crate::text::mention::Likeness;
use crate::text::mention::lexicon::Class;
use crate::text::mention::matcher::Candidate;
use crate::text::mention::spelling::Closeness;
use crate::text::mention::words::{Gap, Word, Words};

impl Name {
    pub(super) fn judge(&self, text: &Words, run: &Run) -> Option<Candidate> {
        let parts = || self.parts.iter().zip(&run.used);
        let weight: f32 = parts()
            .filter(|(_, used)| **used)
            .map(|(part, _)| part.weight)
            .sum();
        let share = weight / self.weight;
        let missing = || {
            parts()
                .filter(|(part, used)| !**used && part.weight > 0.0)
                .map(|(part, _)| part)
        };
        let mut likeness = match (missing().next(), run.closeness) {
            (None, Closeness::Same) if run.in_order => Likeness::Verbatim,
            (None, _) => Likeness::Reworded,
            _ if self.is_another_name(text, run) => return None,
            _ if missing().all(|part| part.weight < 1.0) && !self.is_common_noun(text, run) => {
                Likeness::Shortened
            }
            _ => self.judge_part(text, run, share)?,
        };
        if run.closeness == Closeness::Misspelt {
            likeness = likeness.max(Likeness::Misspelt);
        }
        let mut places = run.places.clone();
        let leading = self
            .parts
            .iter()
            .take_while(|part| part.weight == 0.0)
            .count();
        for part in self.parts[..leading]
            .iter()
            .rev()
            .filter(|_| run.used[leading])
        {
            if places.start > 0
                && text[places.start - 1].key == part.word.key
                && text[places.start].gap <= Gap::Space
            {
                places.start -= 1;
            }
        }
        let in_tail =
            |word: &&Word| word.gap < Gap::Stop && self.tail.iter().any(|own| own.same_as(word));
        let mut tail = text[places.end..]
            .iter()
            .take(self.tail.len())
            .take_while(in_tail)
            .count();
        while tail > 0 && text[places.end + tail - 1].is(Class::Linker) {
            tail -= 1;
        }
        let matched = run.used.iter().filter(|&&used| used).count();
        let has_all = tail > 0 || self.tail.is_empty();
        let weight = matched as f32
            + share * 0.2
            + if tail > 0 {
                0.2
            } else if has_all {
                0.1
            } else {
                0.0
            };
        let is_derived = run.closeness == Closeness::Derived;
        let weight = if is_derived { weight - 0.3 } else { weight };
        Some(Candidate {
            tail,
            is_derived,
            ..Candidate::new(places, likeness, weight)
        })
    }

    /// "The party" is not the People's Party.
    fn is_common_noun(&self, text: &Words, run: &Run) -> bool {
        let word = &text[run.places.start];
        let is_titled = self
            .parts
            .iter()
            .all(|part| part.weight == 0.0 || part.word.is_capitalised);
        is_titled && text.is_cased && run.places.len() == 1 && !word.is_capitalised && !run.used[0]
    }

    /// How much a run that lacks a word that matters still says.
    fn judge_part(&self, text: &Words, run: &Run, share: f32) -> Option<Likeness> {
        let parts = || self.parts.iter().zip(&run.used);
        let said = || {
            text[run.places.clone()]
                .iter()
                .filter(|word| !word.is(Class::Function))
        };
        let is_telling = |(part, used): (&Part, &bool)| {
            *used
                && part.weight == 1.0
                && part.word.key.len() > 2
                && !part.is_essential
                && !part.word.is(Class::Function)
        };
        if !parts().any(is_telling) && share <= 0.5 {
            return None;
        }
        let is_alone = said().count() == 1;
        let is_named = text.is_cased
            && self.is_proper
            && said().all(|word| word.is_capitalised || word.number.is_some());
        if is_alone
            && (run.closeness > Closeness::Same
                || (text[run.places.start].is(Class::Place) && self.content_words > 2))
        {
            return None;
        }
        if self.is_common_noun(text, run) {
            return None;
        }
        let lacks_essential = parts().any(|(part, used)| part.is_essential && !used);
        let lacks_item = self.is_list
            && self
                .parts
                .chunk_by(|a, b| a.item == b.item)
                .scan(0, |at, item| {
                    let used = &run.used[*at..*at + item.len()];
                    *at += item.len();
                    Some(!used.contains(&true) && item.iter().any(|part| part.weight > 0.0))
                })
                .any(|lacks| lacks);
        let is_enough = share > 0.6 || (share >= 0.5 && (is_named || self.is_list));
        if is_enough && !lacks_essential && !lacks_item {
            Some(Likeness::Shortened)
        } else {
            (is_enough || is_named || (!is_alone && share >= 0.3) || (self.is_list && share >= 0.3))
                .then_some(Likeness::Fragment)
        }
    }

    /// Whether a stranger stands where a missing part should: "Golden *Palace*" for "Golden Curry".
    fn is_another_name(&self, text: &Words, run: &Run) -> bool {
        if self.is_list {
            return false;
        }
        let is_stranger = |place: usize, part: &Part| {
            let word = &text[place];
            let is_name = word.is_capitalised
                && text.is_cased
                && !word.is(Class::Function)
                && !word.is(Class::Light);
            (is_name || word.is(Class::Place)) && (part.weight == 1.0 || part.word.is(Class::Place))
                || (part.is_essential && (word.number.is_some() || word.key.len() == 1))
        };
        let first = run.used.iter().position(|&used| used).unwrap_or(0);
        let last = run.used.iter().rposition(|&used| used).unwrap_or(0);
        // Steps outwards through the name and the text together, over the function words that both have.
        let clashes = |parts: &mut dyn Iterator<Item = &Part>,
                       places: &mut dyn Iterator<Item = (usize, Gap)>| {
            let mut pairs = parts.zip(places.take_while(|&(_, gap)| gap <= Gap::Space));
            let differing = pairs.find(|(part, (place, _))| part.word.key != text[*place].key);
            differing.is_some_and(|(part, (place, _))| is_stranger(place, part))
        };
        let mut before = (0..run.places.start)
            .rev()
            .map(|place| (place, text[place + 1].gap));
        let mut after = (run.places.end..text.len()).map(|place| (place, text[place].gap));
        clashes(&mut self.parts[..first].iter().rev(), &mut before)
            || clashes(&mut self.parts[last + 1..].iter(), &mut after)
    }
}
