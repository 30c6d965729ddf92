//! A text with its facts marked, its verdict and its errors.

use std::collections::BTreeSet;
use std::ops::Range;

use utter_shared::check::{ErrorKind, FactError, Report};
use utter_shared::record::Record;
use utter_shared::system::{Description, Output, Span};
use yew::prelude::*;

use super::linked::hue;
use crate::widgets::counted;

/// What a text says of a record.
pub struct Said<'a> {
    record: &'a Record,
    text: &'a str,
    spans: &'a [Span],
    errors: &'a [FactError],
    left_out: &'a [usize],
}

/// Some words, with the facts that they say or the error that they are.
struct Stretch<'a> {
    range: Range<usize>,
    facts: Vec<usize>,
    error: Option<&'a FactError>,
}

impl<'a> Said<'a> {
    pub fn vouched(record: &'a Record, description: &'a Description) -> Self {
        let Description {
            text,
            spans,
            left_out,
            ..
        } = description;
        Self {
            record,
            text,
            spans,
            errors: &[],
            left_out,
        }
    }

    pub fn of(record: &'a Record, output: &'a Output) -> Self {
        Self {
            errors: &output.errors,
            ..Self::vouched(record, &output.description)
        }
    }

    pub fn checked(record: &'a Record, text: &'a str, report: &'a Report) -> Self {
        let Report { spans, errors, .. } = report;
        Self {
            record,
            text,
            spans,
            errors,
            left_out: &[],
        }
    }

    /// In order, and apart. Words that say several facts are one stretch.
    fn stretches(&self) -> Vec<Stretch<'a>> {
        let wrong = self.errors.iter().filter_map(|error| {
            let (range, facts) = (error.range.clone()?, error.fact.into_iter().collect());
            Some(Stretch {
                range,
                facts,
                error: Some(error),
            })
        });
        let right = self.spans.iter().map(|span| Stretch {
            range: span.range.clone(),
            facts: vec![span.fact],
            error: None,
        });
        let mut all: Vec<_> = wrong.chain(right).collect();
        all.retain(|one| {
            self.text
                .get(one.range.clone())
                .is_some_and(|words| !words.is_empty())
        });
        all.sort_by_key(|one| (one.range.start, std::cmp::Reverse(one.range.end)));
        all.dedup_by(|next, kept| {
            let overlaps = next.range.start < kept.range.end;
            if overlaps {
                kept.range.end = kept.range.end.max(next.range.end);
                kept.error = kept.error.or(next.error);
                next.facts.retain(|fact| !kept.facts.contains(fact));
                kept.facts.append(&mut next.facts);
            }
            overlaps
        });
        all
    }

    fn mark(&self, stretch: &Stretch) -> Html {
        let listed = |show: &dyn Fn(usize) -> String, between| {
            let shown: Vec<_> = stretch.facts.iter().map(|&fact| show(fact)).collect();
            shown.join(between)
        };
        let describe = |index: usize| {
            let fact = self.record.facts.get(index);
            fact.map(|f| format!("{}: {}", f.property, f.value))
                .unwrap_or_default()
        };
        let (class, tag, title) = match stretch.error {
            Some(error) => (
                "wrong".into(),
                error.kind.to_string(),
                error.message.clone(),
            ),
            None => (
                hue(stretch.facts[0]),
                listed(&|f| (f + 1).to_string(), ","),
                listed(&describe, "\n"),
            ),
        };
        html! {
            <mark {class} {title} data-tag={tag} data-fact={listed(&|f| f.to_string(), " ")}>
                {&self.text[stretch.range.clone()]}
            </mark>
        }
    }

    /// The text and nothing else: the stylesheet adds each mark's number.
    pub fn marked(&self) -> Html {
        let (mut pieces, mut done) = (Vec::new(), 0);
        for stretch in self.stretches() {
            pieces.push(Html::from(&self.text[done..stretch.range.start]));
            pieces.push(self.mark(&stretch));
            done = stretch.range.end;
        }
        pieces.push(Html::from(&self.text[done..]));
        pieces.into_iter().collect()
    }

    /// A few words on whether the facts are all there.
    pub fn verdict(&self) -> Html {
        let facts = self.record.facts.len();
        let said = self
            .spans
            .iter()
            .map(|span| span.fact)
            .collect::<BTreeSet<_>>()
            .len();
        let of_kind = |kind: ErrorKind| {
            let count = self
                .errors
                .iter()
                .filter(|error| error.kind == kind)
                .count();
            (count > 0).then(|| format!("{count} {kind}"))
        };
        let wrong: Vec<_> = ErrorKind::ALL.into_iter().filter_map(of_kind).collect();
        let (class, words) = match facts.saturating_sub(said + self.left_out.len()) {
            _ if !wrong.is_empty() => ("bad", wrong.join(", ")),
            0 if said == facts && facts > 1 => ("good", format!("All {facts} facts")),
            0 if said == facts => ("good", counted(facts, "fact")),
            0 => (
                "good",
                format!("{said} said, {} left out on purpose", facts - said),
            ),
            unchecked => ("unsure", format!("{said} said, {unchecked} not checkable")),
        };
        html! { <span class={classes!("verdict", class)}>{words}</span> }
    }

    pub fn faults(&self) -> Html {
        html! {
            if !self.errors.is_empty() {
                <ul class="faults">
                    for error in self.errors {
                        <li data-fact={error.fact.map(|fact| fact.to_string())}>
                            <strong>{error.kind.to_string()}</strong>{" "}{&error.message}
                        </li>
                    }
                </ul>
            }
        }
    }

    /// The text above its errors.
    pub fn paragraph(&self) -> Html {
        html! { <><p class="prose">{self.marked()}</p>{self.faults()}</> }
    }
}
