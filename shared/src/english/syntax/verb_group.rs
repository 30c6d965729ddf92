//! The chain of auxiliaries and the main verb: `may not have been chosen`.

use std::borrow::Cow;

use crate::english::{Agreement, Clause, Form, Lexicon, Tense, VerbForm};

/// Modal, `to`, `have`, `be`, `be` and the main verb, with room for `have` in `will have to`.
const MOST_WORDS: usize = 8;

/// The verbs of one clause, in order. The first is the one that a question moves and `not` follows.
#[derive(Default)]
pub struct VerbGroup<'a> {
    words: [Cow<'a, str>; MOST_WORDS],
    length: usize,
}

impl<'a> VerbGroup<'a> {
    /// `needs_operator` asks for `do` where there is no other auxiliary to negate or invert.
    pub fn new(
        lexicon: &'a Lexicon,
        clause: &'a Clause,
        base: &'a str,
        subject: Agreement,
        needs_operator: bool,
    ) -> Self {
        let mut group = Self::default();
        let is_finite = clause.form == Form::Finite;
        let modal = clause
            .modal
            .as_deref()
            .map(str::trim)
            .filter(|modal| is_finite && !modal.is_empty());
        // `have to` and `need to` inflect like ordinary verbs.
        let catenative = modal
            .and_then(|modal| modal.strip_suffix(" to"))
            .and_then(|verb| match verb {
                "have" | "has" => Some("have"),
                "need" | "needs" => Some("need"),
                _ => None,
            });
        let modal = modal.filter(|_| catenative.is_none());
        let is_perfect = clause.perfect || modal.is_some() && clause.tense == Tense::Past;

        // The form that the next verb must take; `None` is the finite one.
        let mut due = match clause.form {
            Form::Finite => None,
            Form::Gerund => Some(VerbForm::PresentParticiple),
            Form::Imperative | Form::Infinitive => Some(VerbForm::Base),
        };
        let has_auxiliary = is_perfect || clause.progressive || clause.passive || base == "be";
        if let Some(modal) =
            modal.or((is_finite && clause.tense == Tense::Future).then_some("will"))
        {
            let (first, rest) = modal.split_once(' ').unwrap_or((modal, ""));
            group.push(first.into());
            group.push(rest.into());
            due = Some(VerbForm::Base);
        } else if clause.form == Form::Infinitive {
            group.push("to".into());
        } else if clause.form == Form::Imperative && clause.negated {
            group.push("do".into());
        } else if is_finite && needs_operator && (!has_auxiliary || catenative.is_some()) {
            group.push(lexicon.finite_form("do", clause.tense, subject));
            due = Some(VerbForm::Base);
        }
        let chain = [
            catenative.map(|verb| (verb, VerbForm::Base)),
            catenative.map(|_| ("to", VerbForm::Base)),
            is_perfect.then_some(("have", VerbForm::PastParticiple)),
            clause
                .progressive
                .then_some(("be", VerbForm::PresentParticiple)),
            clause.passive.then_some(("be", VerbForm::PastParticiple)),
        ];
        let form_of = |verb: &'a str, due| match due {
            Some(form) => lexicon.form_of_base(verb, form),
            None => lexicon.finite_form(verb, clause.tense, subject),
        };
        for (auxiliary, governed) in chain.into_iter().flatten() {
            group.push(form_of(auxiliary, due));
            due = Some(governed);
        }
        // One is born, but a cost is borne by someone.
        let is_birth = base == "bear" && clause.passive && clause.subject.is_none();
        group.push(if is_birth {
            "born".into()
        } else {
            form_of(base, due)
        });
        group
    }

    fn push(&mut self, word: Cow<'a, str>) {
        if !word.is_empty() {
            self.words[self.length] = word;
            self.length += 1;
        }
    }

    pub fn words(&self) -> &[Cow<'a, str>] {
        &self.words[..self.length]
    }
}
