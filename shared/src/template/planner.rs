//! The document planner: which templates say which facts, and in what order.
//!
//! Each subject gets the major template that needs the most of its properties (Poulter 2019,
//! section 3.3), and then a sentence for whatever is still unsaid.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::ledger::{Ledger, UNKNOWN};
use super::microplanner::Microplanner;
use super::piece::Piece;
use super::property::{Key, NAME};
use super::tree::{Contents, Reference, Sequence};
use super::wording;

/// Finds the templates worth trying without reading them all.
#[derive(Clone, Debug)]
pub(super) struct Index {
    /// Each major's number, the most demanding first, with a bit for each property that it needs.
    majors: Vec<(usize, u128)>,
    /// The sentences that a property can set off.
    sentences: FxHashMap<Key, Vec<usize>>,
}

/// Properties may share a bit: this only rules templates out.
fn bits(keys: impl IntoIterator<Item = Key>) -> u128 {
    keys.into_iter()
        .fold(0, |bits, key| bits | 1 << (key % 128))
}

impl Index {
    pub fn of(pack: &Contents) -> Self {
        let needs = pack.majors.iter().map(|major| bits(major.needs.clone()));
        let mut majors: Vec<_> = needs.enumerate().collect();
        majors.sort_by_key(|&(major, _)| std::cmp::Reverse(pack.majors[major].needs.len()));
        let mut sentences = FxHashMap::<_, Vec<_>>::default();
        for (number, sentence) in pack.sentences.iter().enumerate() {
            let needed = sentence.needs().into_iter().find(|&key| key != NAME);
            for key in needed.map_or_else(|| sentence.offers(), |key| vec![key]) {
                sentences.entry(key).or_default().push(number);
            }
        }
        Self { majors, sentences }
    }
}

/// One filled template.
pub(super) struct Passage {
    pub subject: usize,
    pub pieces: Range<usize>,
    /// A major template is said as it is written; sentences may be joined and moved.
    pub is_major: bool,
    /// Where its template stands in the pack.
    pub at: Range<usize>,
}

/// Which of a pack's templates to use.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    MajorsOnly,
    All,
}

/// Fills templates for each subject in turn.
pub(super) fn plan(index: &Index, planner: &mut Microplanner, reach: Reach) -> Vec<Passage> {
    let pack = planner.pack;
    let mut passages = Vec::new();
    let mut candidates = Vec::new();
    for subject in 0..planner.ledger.subjects.len() {
        planner.subject = subject;
        let entries = planner.ledger.subjects[subject].entries.clone();
        let mut keep = |planner: &mut Microplanner, start: usize, template: &Sequence, is_major| {
            planner.ledger.commit();
            passages.push(Passage {
                subject,
                pieces: start..planner.pieces.len(),
                is_major,
                at: template.at.clone(),
            });
        };
        let keys = planner.ledger.entries[entries.clone()].iter();
        let present = bits(keys.map(|entry| entry.key).chain([NAME]));
        let mut start = planner.pieces.len();
        let mut majors = (index.majors.iter()).filter(|(_, needs)| needs & !present == 0);
        let draw = |&(major, _): &(usize, _)| planner.draw(&pack.majors[major].minors, false);
        if let Some(minor) = majors.find_map(draw) {
            keep(planner, start, minor, true);
        }
        if matches!(reach, Reach::MajorsOnly) {
            continue;
        }
        let mut last_key = UNKNOWN;
        for entry in entries.filter(|&entry| planner.ledger.is_open(entry)) {
            let key = planner.ledger.entries[entry].key;
            if std::mem::replace(&mut last_key, key) != key {
                candidates.extend(index.sentences.get(&key).into_iter().flatten().copied());
            }
        }
        candidates.sort_unstable();
        candidates.dedup();
        start = planner.pieces.len();
        for sentence in candidates.drain(..) {
            while planner.attempt(&pack.sentences[sentence], true) {
                keep(planner, start, &pack.sentences[sentence], false);
                start = planner.pieces.len();
            }
        }
    }
    passages
}

/// What a filled sentence allows in the way of joining.
pub(super) struct Form<'a> {
    /// It is one sentence and starts with `<It>` or `<Its …>`, so it can follow "and" or "which".
    pub can_follow: bool,
    /// It starts with `<It>`, so the next sentence can share its subject.
    pub leads_with_subject: bool,
    /// The verb after `<It>`, if one can serve two sentences: "has a pool and a gym".
    pub verb: Option<&'a str>,
    pub has_and: bool,
    pub values: usize,
    /// The other subject that it ends on, which a relative clause could then describe.
    pub ends_on: Option<usize>,
}

impl<'a> Form<'a> {
    pub fn of(passage: &Passage, pieces: &[Piece<'a>], ledger: &Ledger) -> Self {
        let is_filler = |piece: &&Piece| match piece {
            Piece::Words(words) => words.trim().is_empty(),
            other => matches!(other, Piece::Stop('.')),
        };
        let pieces = &pieces[passage.pieces.clone()];
        let filler = pieces.iter().rev().take_while(is_filler).count();
        let body = &pieces[..pieces.len() - filler];
        let has = |test: fn(&str) -> bool| {
            (body.iter()).any(|piece| matches!(piece, Piece::Words(words) if test(words)))
        };
        let is_simple =
            !passage.is_major && !body.iter().any(|piece| matches!(piece, Piece::Stop(_)));
        let lead = body.iter().find(|piece| !is_filler(piece));
        let leads = matches!(
            lead,
            Some(Piece::Reference(
                Reference::Nominative | Reference::Possessive | Reference::Owned { .. }
            ))
        );
        let ends_on = match body {
            [.., Piece::List { several: false, .. }, Piece::Value(value)] if is_simple => {
                ledger.subject_named_by(value.entry)
            }
            _ => None,
        };
        Self {
            can_follow: is_simple && leads,
            leads_with_subject: matches!(lead, Some(Piece::Reference(Reference::Nominative))),
            values: (body.iter().filter(|piece| matches!(piece, Piece::Value(_)))).count(),
            verb: shareable_verb(body),
            has_and: has(|words| words.contains(" and ") || words.contains(" but ")),
            ends_on,
        }
    }
}

fn shareable_verb<'a>(body: &[Piece<'a>]) -> Option<&'a str> {
    let [
        Piece::Reference(Reference::Nominative),
        Piece::Words(words),
        ..,
    ] = body
    else {
        return None;
    };
    let (verb, rest) = words.strip_prefix(' ')?.split_once(' ')?;
    let next = rest.split(' ').next().unwrap_or_default();
    // In "has won" and "is located" the first word is no verb by itself.
    let is_whole = matches!(next, "" | "a" | "an" | "the") && !matches!(verb, "is" | "was");
    (is_whole && wording::is_singular_verb(verb)).then_some(verb)
}
