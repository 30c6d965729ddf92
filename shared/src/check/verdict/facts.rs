//! Whether each fact's value is said.

use std::cell::LazyCell;

use super::Verdict;
use crate::check::evidence::{Evidence, Saying, Topic};
use crate::check::strays::{Stray, has_unexplained_word};
use crate::text::mention::{Likeness, Sort};

/// The most sayings of one value that are searched for the cue of each fact with that value.
const MOST_SEARCHED: usize = 16;

pub(super) fn judge(evidence: &Evidence, strays: &[Stray]) -> Vec<Verdict> {
    let mut is_stray = vec![false; evidence.text.len()];
    strays
        .iter()
        .for_each(|stray| is_stray[stray.places.clone()].fill(true));
    let may_be_paraphrased = LazyCell::new(|| has_unexplained_word(evidence));
    let judge = Judge {
        evidence,
        is_stray,
        may_be_paraphrased: &|| *may_be_paraphrased,
    };
    let mut verdicts = vec![Verdict::Dropped; evidence.check.facts.len()];
    for (value, role) in evidence.check.roles.iter().enumerate() {
        let is_plain = |&&fact: &&usize| {
            evidence.check.facts[fact].value == value && evidence.check.facts[fact].truth.is_none()
        };
        let facts: Vec<_> = role.facts.iter().filter(is_plain).copied().collect();
        judge.share_out(value, &facts, &mut verdicts);
    }
    for (index, (fact, verdict)) in evidence.check.facts.iter().zip(&mut verdicts).enumerate() {
        if let Some(truth) = fact.truth {
            *verdict = judge.answer(index, fact.value, truth);
        } else if !matches!(verdict, Verdict::Said(_)) {
            if fact.is_blank {
                *verdict = Verdict::Unchecked;
            } else if let Some((question, truth)) = fact.as_answer {
                *verdict = judge.count_as_answer(index, question, truth);
            } else if *verdict == Verdict::Dropped {
                *verdict = judge.unsaid(index);
            }
        }
    }
    verdicts
}

struct Judge<'a> {
    evidence: &'a Evidence<'a>,
    is_stray: Vec<bool>,
    may_be_paraphrased: &'a dyn Fn() -> bool,
}

fn said<'a>(sayings: impl IntoIterator<Item = &'a Saying<'a>>) -> Verdict {
    Verdict::Said(
        sayings
            .into_iter()
            .map(|saying| saying.bytes.clone())
            .collect(),
    )
}

impl<'a> Judge<'a> {
    fn sayings(&self, value: usize) -> impl Iterator<Item = &'a Saying<'a>> + Clone {
        self.evidence.of_value[value]
            .iter()
            .map(|&index| &self.evidence.sayings[index])
    }

    /// Whether a saying of a fact's value could be a saying of that fact.
    fn suits(&self, fact: usize, saying: &Saying) -> bool {
        let (evidence, facts) = (self.evidence, &self.evidence.check.record.facts);
        match saying.topic {
            Topic::Fact(other) => {
                facts[other].property == facts[fact].property
                    || evidence.check.facts[other]
                        .wording
                        .is_none_or(|known| !known.closed)
            }
            _ => {
                !evidence.check.facts[fact]
                    .wording
                    .is_some_and(|known| known.needs_cue)
                    || evidence.has_cue(fact, evidence.sentence(&saying.places))
            }
        }
    }

    /// For a fact that may be there in words that the check does not know.
    fn doubt(&self) -> Verdict {
        if (self.may_be_paraphrased)() {
            Verdict::Unchecked
        } else {
            Verdict::Dropped
        }
    }

    /// Gives the sayings of one value to the facts that have it.
    fn share_out(&self, value: usize, facts: &[usize], verdicts: &mut [Verdict]) {
        let is_whole =
            |saying: &&Saying| saying.likeness <= Likeness::Shortened && !saying.is_negated;
        let sayings: Vec<_> = self.sayings(value).filter(is_whole).collect();
        if let [fact] = *facts {
            let own: Vec<_> = sayings
                .into_iter()
                .filter(|saying| self.suits(fact, saying))
                .collect();
            if !own.is_empty() {
                verdicts[fact] = said(own);
            }
            return;
        }
        let mut is_taken = vec![false; sayings.len()];
        let mut waiting = Vec::new();
        for &fact in facts {
            let is_cued = |&index: &usize| {
                let saying = sayings[index];
                let has_phrase = matches!(saying.topic, Topic::Fact(other) if other == fact);
                self.suits(fact, saying)
                    && (has_phrase
                        || self
                            .evidence
                            .has_cue(fact, self.evidence.clause(&saying.places)))
            };
            let searched = if sayings.len() <= MOST_SEARCHED {
                0..sayings.len()
            } else {
                0..0
            };
            match searched
                .filter(is_cued)
                .min_by_key(|&index| is_taken[index])
            {
                Some(index) => (is_taken[index], verdicts[fact]) = (true, said([sayings[index]])),
                None => waiting.push(fact),
            }
        }
        let mut free = sayings
            .iter()
            .zip(is_taken)
            .filter(|(_, is_taken)| !is_taken)
            .map(|(saying, _)| *saying)
            .peekable();
        for fact in waiting {
            let mut suited = sayings
                .iter()
                .copied()
                .take(MOST_SEARCHED)
                .filter(|saying| self.suits(fact, saying))
                .peekable();
            let is_suited = suited.peek().is_some();
            let shared = || {
                suited.find(|saying| self.has_spare_cue(fact, saying) || self.has_twin(fact, facts))
            };
            match free
                .next_if(|saying| self.suits(fact, saying))
                .or_else(shared)
            {
                Some(saying) => verdicts[fact] = said([saying]),
                // "Born in Oslo, where she also lives" says one value for two facts.
                None if is_suited
                    && self.evidence.check.matcher.sort(value) != Sort::Number
                    && !self.has_lost_cue(fact) =>
                {
                    verdicts[fact] = self.doubt()
                }
                None => {}
            }
        }
    }

    /// Whether a fact only names its subject, or states an earlier fact again.
    fn has_twin(&self, fact: usize, others: &[usize]) -> bool {
        let facts = &self.evidence.check.record.facts;
        let is_twin = |&other: &usize| {
            other < fact
                && facts[other].subject == facts[fact].subject
                && facts[other].property == facts[fact].property
        };
        facts[fact].names_subject() || others.iter().take(MOST_SEARCHED).any(is_twin)
    }

    /// Whether the saying's sentence has a cue of the fact that no other value has taken.
    fn has_spare_cue(&self, fact: usize, saying: &Saying) -> bool {
        let evidence = self.evidence;
        let value = evidence.value_of(saying);
        let is_other_value = |place: usize| {
            let owner = evidence.owners[place].map(|owner| &evidence.sayings[owner]);
            let other = owner
                .filter(|owner| matches!(owner.topic, Topic::Value(_)))
                .and_then(|owner| evidence.value_of(owner));
            self.is_stray[place]
                || other.is_some_and(|other| {
                    Some(other) != value && !evidence.check.roles[other].is_subject
                })
        };
        let mut cues = evidence.cues(fact, evidence.sentence(&saying.places));
        cues.any(|cue| !evidence.clause(&(cue..cue + 1)).any(is_other_value))
    }

    /// Whether a cue of the fact goes with a value that the record lacks.
    fn has_lost_cue(&self, fact: usize) -> bool {
        let evidence = self.evidence;
        let mut cues = evidence.cues(fact, 0..evidence.text.len().min(MOST_SEARCHED * 16));
        cues.any(|cue| {
            evidence
                .clause(&(cue..cue + 1))
                .any(|place| self.is_stray[place])
        })
    }

    /// A fact that has no whole saying of its own.
    fn unsaid(&self, index: usize) -> Verdict {
        let (evidence, fact) = (self.evidence, &self.evidence.check.facts[index]);
        let sayings = self
            .sayings(fact.value)
            .take(MOST_SEARCHED)
            .filter(|saying| self.suits(index, saying));
        let find = |test: fn(&Saying) -> bool| {
            sayings
                .clone()
                .find(|saying| test(saying))
                .map(|saying| saying.bytes.clone())
        };
        if let Some(bytes) =
            find(|saying| saying.is_negated && saying.likeness <= Likeness::Shortened)
        {
            return Verdict::Denied(bytes);
        }
        let is_implied = fact.wording.is_some_and(|known| known.implied);
        if let Some(verdict) = self.borrowed(index, is_implied) {
            return verdict;
        }
        let value = evidence.check.record.facts[index].value.trim();
        let is_wordless = !value.contains(char::is_alphanumeric);
        if is_wordless && let Some(start) = evidence.text.text.find(value) {
            return Verdict::Said(std::iter::once(start..start + value.len()).collect());
        }
        let is_prose = evidence.check.matcher.sort(fact.value) == Sort::Prose && !fact.is_listed;
        match (
            find(|saying| saying.likeness == Likeness::Misspelt),
            find(|saying| saying.likeness == Likeness::Fragment),
        ) {
            _ if is_implied => Verdict::Unchecked,
            (Some(_), _) | (_, Some(_)) if is_prose => Verdict::Unchecked,
            (Some(bytes), _) => Verdict::Changed(bytes),
            (None, Some(bytes)) => Verdict::Partial(bytes),
            _ if is_prose || is_wordless => self.doubt(),
            _ => Verdict::Dropped,
        }
    }

    /// Words that went to another fact may serve this one too.
    fn borrowed(&self, index: usize, is_implied: bool) -> Option<Verdict> {
        let (evidence, fact) = (self.evidence, &self.evidence.check.facts[index]);
        let needs_cue = fact.wording.is_some_and(|known| known.needs_cue);
        let candidates = evidence.candidates[fact.value].iter().take(MOST_SEARCHED);
        for found in candidates.filter(|found| found.likeness <= Likeness::Reworded) {
            let owner = evidence.owners[found.places.start].map(|owner| &evidence.sayings[owner]);
            let is_phrase = owner
                .is_some_and(|owner| matches!(owner.topic, Topic::Fact(_)) && !owner.is_negated);
            let is_shared =
                is_phrase && needs_cue && evidence.has_cue(index, evidence.sentence(&found.places));
            // A graph may have "bread" beside "bread, almonds and garlic".
            let is_item = found.likeness == Likeness::Verbatim
                && owner
                    .and_then(|owner| evidence.value_of(owner))
                    .is_some_and(|other| evidence.check.matcher.has_items(other));
            // A record may give one date twice, in two spellings.
            let facts = &evidence.check.record.facts;
            let is_twin = !found.is_derived
                && owner
                    .filter(|owner| owner.places == found.places && !owner.is_negated)
                    .and_then(|owner| evidence.value_of(owner))
                    .is_some_and(|other| {
                        let twin = evidence.check.roles[other]
                            .facts
                            .first()
                            .filter(|_| other != fact.value);
                        twin.is_some_and(|&twin| {
                            evidence.check.matcher.sort(other) == Sort::Date
                                && facts[twin].property == facts[index].property
                        })
                    });
            if is_implied || is_shared || is_item || is_twin {
                return Some(Verdict::Said(vec![evidence.text.bytes(&found.places)]));
            }
            let is_alike = |owner: &Saying| {
                owner.places == found.places
                    && matches!(owner.topic, Topic::Value(other) if other != fact.value)
            };
            if !found.is_derived
                && owner.is_some_and(is_alike)
                && evidence.check.matcher.sort(fact.value) != Sort::Number
            {
                return Some(self.doubt());
            }
        }
        None
    }

    fn answer(&self, fact: usize, question: usize, truth: bool) -> Verdict {
        let agreeing: Vec<_> = self
            .sayings(question)
            .filter(|saying| saying.is_negated != truth)
            .take(MOST_SEARCHED)
            .collect();
        match self.sayings(question).next() {
            _ if !agreeing.is_empty() => said(agreeing),
            Some(saying) => Verdict::Denied(saying.bytes.clone()),
            None if self.evidence.check.facts[fact].is_listed => Verdict::Dropped,
            None => self.doubt(),
        }
    }

    /// "No garage" and "a garage" say a 0 and a 1, but "2 garages" says neither.
    fn count_as_answer(&self, fact: usize, question: usize, truth: bool) -> Verdict {
        let is_counted = |saying: &Saying| {
            self.evidence
                .clause(&saying.places)
                .find(|&place| self.is_stray[place] && self.evidence.text[place].number.is_some())
        };
        match self
            .sayings(question)
            .take(MOST_SEARCHED)
            .find_map(is_counted)
        {
            Some(_) => Verdict::Dropped,
            None => self.answer(fact, question, truth),
        }
    }
}
