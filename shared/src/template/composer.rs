//! Puts filled templates in order and joins them, and hands what is left to `rules`.

use super::ledger::Ledger;
use super::piece::Piece;
use super::planner::{Form, Passage};
use super::surface::{Link, Surface};
use super::tree::{Contents, Reference};
use crate::record::{Fact, Record};
use crate::rules;
use crate::system::{Description, Source, Span};

/// The most values that a sentence may hold and still be joined to another.
const MOST_JOINED_VALUES: usize = 3;

pub(super) struct Composer<'c, 'a> {
    record: &'a Record,
    ledger: &'c Ledger<'a>,
    pieces: &'c [Piece<'a>],
    /// By subject.
    passages: Vec<Vec<(&'c Passage, Form<'a>)>>,
    seed: u64,
    surface: Surface<'c, 'a>,
    visited: Vec<bool>,
}

/// A pack's plan for one record.
pub(super) struct Plan<'a> {
    pub ledger: Ledger<'a>,
    pub pieces: Vec<Piece<'a>>,
    pub passages: Vec<Passage>,
}

impl Plan<'_> {
    /// Each passage as it stands, one after another.
    pub fn write_plainly(&self, pack: &Contents) -> (String, Vec<Span>) {
        let mut surface = Surface::new(pack, &self.ledger);
        for passage in &self.passages {
            let pieces = &self.pieces[passage.pieces.clone()];
            surface.passage(passage.subject, pieces, Link::Sentence);
        }
        surface.finish()
    }
}

impl<'c, 'a> Composer<'c, 'a> {
    pub fn compose(
        pack: &'a Contents,
        record: &'a Record,
        plan: &'c Plan<'a>,
        seed: u64,
    ) -> (String, Vec<Span>) {
        let Plan { ledger, pieces, .. } = plan;
        let mut passages: Vec<_> = ledger.subjects.iter().map(|_| Vec::new()).collect();
        for passage in &plan.passages {
            passages[passage.subject].push((passage, Form::of(passage, pieces, ledger)));
        }
        let mut composer = Self {
            record,
            ledger,
            pieces,
            visited: vec![false; passages.len()],
            passages,
            seed,
            surface: Surface::new(pack, ledger),
        };
        // Subjects that nothing points to come first; the others are for the sake of cycles.
        let subjects = || 0..ledger.subjects.len();
        let roots = subjects().filter(|&subject| !ledger.subjects[subject].is_object);
        for root in roots.chain(subjects()) {
            composer.walk(root);
        }
        composer.surface.finish()
    }

    /// Says all about `root`, and then about the subjects that it leads to, depth first.
    fn walk(&mut self, root: usize) {
        let mut stack = vec![root];
        while let Some(subject) = stack.pop() {
            if std::mem::replace(&mut self.visited[subject], true) {
                continue;
            }
            let entries = self.ledger.subjects[subject].entries.clone();
            stack.extend(
                entries
                    .rev()
                    .filter_map(|entry| self.ledger.subject_named_by(entry)),
            );
            stack.extend(self.say(subject));
        }
    }

    /// Gives the subject that the text ends on in a relative clause, if it does.
    fn say(&mut self, subject: usize) -> Option<usize> {
        let mut passages = std::mem::take(&mut self.passages[subject]);
        let leads_on = |(_, form): &(&Passage, Form)| {
            form.ends_on.is_some_and(|next| {
                !self.visited[next] && self.passages[next].iter().any(|(_, form)| form.can_follow)
            })
        };
        let bridge = passages.iter().rposition(leads_on);
        let bridge = bridge.map(|place| passages.remove(place));
        let names_subject = passages.iter().chain(&bridge).any(|(passage, _)| {
            let mut pieces = self.pieces[passage.pieces.clone()].iter();
            pieces.any(|piece| matches!(piece, Piece::Reference(_)))
        });
        // "Roma has 70 members. Its ground is Rome." needs the name only once.
        let opener = passages
            .iter()
            .position(|(_, form)| form.leads_with_subject || !form.can_follow);
        if let Some(opener) = opener
            .filter(|&place| passages[place].1.leads_with_subject && passages[place].1.can_follow)
        {
            passages[..=opener].rotate_right(1);
        }
        let mut leader: Option<&Form> = None;
        for (passage, form) in &passages {
            let can_join = form.can_follow && !form.has_and && form.values <= MOST_JOINED_VALUES;
            // After "Its capital is Rome", a bare verb would be said of the capital.
            let joins = can_join
                && leader.is_some_and(|first| first.leads_with_subject || !form.leads_with_subject);
            if joins && form.verb.is_some() && leader.is_some_and(|first| first.verb == form.verb) {
                self.surface
                    .share_verb(subject, &self.pieces[passage.pieces.clone()]);
            } else {
                self.write(passage, if joins { Link::And } else { Link::Sentence });
            }
            leader = (can_join && !joins).then_some(form);
        }
        let is_named = names_subject || self.ledger.subjects[subject].written.is_empty();
        if !is_named && !passages.is_empty() {
            let naming = [
                Piece::Words("It is called "),
                Piece::Reference(&Reference::Name),
            ];
            self.surface.passage(subject, &naming, Link::Sentence);
        }
        self.say_rest(subject);
        let (passage, form) = bridge?;
        self.write(passage, Link::Sentence);
        let next = form.ends_on?;
        let following = &mut self.passages[next];
        let (clause, _) = following.remove(following.iter().position(|(_, f)| f.can_follow)?);
        self.write(clause, Link::Relative);
        Some(next)
    }

    fn write(&mut self, passage: &Passage, link: Link) {
        let pieces = &self.pieces[passage.pieces.clone()];
        self.surface.passage(passage.subject, pieces, link);
    }

    fn say_rest(&mut self, subject: usize) {
        let about = &self.ledger.subjects[subject];
        let fact_of = |entry: usize| self.ledger.entries[entry].fact;
        let rest = about
            .entries
            .clone()
            .filter(|&entry| self.ledger.is_open(entry) && !self.surface.has_shown_gender(entry));
        let mut facts: Vec<_> = rest.map(fact_of).collect();
        if facts.is_empty() {
            return;
        }
        facts.sort_unstable();
        let is_person = self.surface.is_person(subject);
        let description = if self.surface.is_topic(subject) {
            // The subject's other facts go along, since they may tell its gender or its death.
            let mut all: Vec<_> = about.entries.clone().map(fact_of).collect();
            all.sort_unstable();
            let chosen = facts.iter().filter_map(|fact| all.binary_search(fact).ok());
            let chosen: Vec<_> = chosen.collect();
            by_rules(self.record, &all, is_person, |part| {
                rules::describe_rest(part, &chosen, self.seed)
            })
        } else {
            facts.extend(about.naming.map(fact_of));
            facts.sort_unstable();
            by_rules(self.record, &facts, is_person, |part| {
                rules::describe(part, self.seed)
            })
        };
        self.surface.quote(subject, description);
    }
}

/// Describes the record that only `facts` make, with spans that count in the whole record.
pub(super) fn by_rules(
    record: &Record,
    facts: &[usize],
    is_person: bool,
    describe: impl FnOnce(&Record) -> Description,
) -> Description {
    if facts.len() == record.facts.len() && !is_person {
        return describe(record);
    }
    let mut part = Record {
        facts: facts
            .iter()
            .map(|&fact| record.facts[fact].clone())
            .collect(),
        shape: record.shape,
        act: record.act.clone(),
        category: record.category.clone(),
        ..Record::default()
    };
    let subject = part.facts.first().map(|fact| fact.subject.clone());
    if let Some(subject) = subject.filter(|subject| is_person && !subject.is_empty()) {
        // Tells `rules` to go on with "they" and not "it". The name itself says this fact.
        part.facts
            .push(Fact::new(&subject, "person name", &subject));
    }
    let mut description = describe(&part);
    description.spans.retain(|span| span.fact < facts.len());
    for span in &mut description.spans {
        span.fact = facts[span.fact];
    }
    Description {
        source: Source::Rules,
        left_out: Vec::new(),
        ..description
    }
}
