//! A planned model's plan, to be reordered.

use std::cell::Cell;

use utter_shared::plan::Plan;
use utter_shared::record::Record;
use utter_shared::system::{Options, Route};
use utter_web::parts::{Notice, Same};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::Subject;
use crate::engine::Job;
use crate::facts::{chip, fallback_note, gpu_note, use_telling};
use crate::state::use_workbench;
use crate::widgets::status;

#[derive(Clone, Copy, PartialEq)]
enum Change {
    Earlier(usize),
    Later(usize),
    /// Starts a sentence at a fact, or joins the one that starts there to the one before.
    Break(usize),
    /// Puts the first fact in the place of the second.
    Drag(usize, usize),
}

impl Change {
    fn of(self, plan: &Plan) -> Plan {
        // A sentence's end is an item too, so that a fact moves across it in a step of its own.
        let sentences = plan.sentences.iter();
        let mut items: Vec<_> = sentences
            .flat_map(|s| s.iter().copied().map(Some).chain([None]))
            .collect();
        let place = |fact| {
            items
                .iter()
                .position(|&item| item == Some(fact))
                .unwrap_or(0)
        };
        match self {
            Self::Earlier(fact) | Self::Later(fact) | Self::Drag(fact, _) => {
                let from = place(fact);
                let to = match self {
                    Self::Earlier(_) => from.saturating_sub(1),
                    Self::Drag(_, onto) => place(onto),
                    _ => from + 1,
                };
                let moved = items.remove(from);
                items.insert(to, moved);
            }
            Self::Break(fact) => match place(fact) {
                0 => {}
                at if items[at - 1].is_none() => drop(items.remove(at - 1)),
                at => items.insert(at, None),
            },
        }
        let sentences = items
            .split(Option::is_none)
            .filter(|facts| !facts.is_empty());
        Plan {
            sentences: sentences
                .map(|facts| facts.iter().flatten().copied().collect())
                .collect(),
            ..plan.clone()
        }
    }

    fn id(self) -> String {
        match self {
            Self::Earlier(fact) | Self::Drag(fact, _) => format!("earlier-{fact}"),
            Self::Later(fact) => format!("later-{fact}"),
            Self::Break(fact) => format!("break-{fact}"),
        }
    }
}

#[component]
pub(super) fn Planning(subject: &Subject) -> Html {
    let Subject { writer, record } = subject;
    // The user's plan holds only for the record and the model that it was made for.
    let edited = use_state(|| None::<(Subject, Plan, Change)>);
    let own = edited.as_ref().filter(|(made_for, ..)| made_for == subject);
    let mut job = Job::new(&use_workbench(), writer, Options::default());
    job.plan = own.map(|(_, plan, _)| plan.clone());
    let task = use_telling(job, record.clone());
    let dragged = use_memo((), |()| Cell::default());
    use_effect_with(
        own.map(|(_, plan, change)| (plan.clone(), *change)),
        |own| {
            // The button that was pressed has moved with its fact.
            let document = utter_web::browser::window().document();
            let button = own
                .as_ref()
                .and_then(|(_, change)| document?.get_element_by_id(&change.id()));
            drop(button.map(|button| button.unchecked_into::<HtmlElement>().focus()));
        },
    );

    let fresh = task
        .value
        .as_ref()
        .filter(|telling| telling.record == *record);
    let plan = own
        .map(|(_, plan, _)| plan)
        .or(fresh.and_then(|telling| telling.output.plan.as_ref()));
    let board = plan.map(|plan| {
        let (subject, old, edited) = (subject.clone(), plan.clone(), edited.setter());
        let change = Callback::from(move |change: Change| {
            edited.set(Some((subject.clone(), change.of(&old), change)));
        });
        board(record, plan, &change, &Same::from(dragged))
    });
    let reset = edited.setter();
    html! {
        <div class="stack planning">
            if let Some(board) = board {
                {board}
                <div><button type="button" class="plain" name="reset" aria-disabled={own.is_none().to_string()}
                    onclick={move |_| reset.set(None)}>{"Back to the model's own plan"}</button></div>
            } else if task.done().is_some() {
                <Notice>{"The model followed no plan for these facts."}</Notice>
            }
            <div class="stack outcome" aria-busy={task.busy()} aria-live="polite">
                {status(&task, "Starting the model…")}
                if let Some(telling) = &task.value {
                    {telling.said().paragraph()}
                    if let Some(note) = fallback_note(&telling.output) { <Notice>{note}</Notice> }
                    if telling.output.route == Route::BySentence {
                        <Notice>{"No text for the whole plan passed the check, so the model said it in parts."}</Notice>
                    }
                    {gpu_note(telling.written.gpu_fault.as_ref())}
                    <p class="row">{telling.said().verdict()}{telling.provenance()}</p>
                }
            </div>
        </div>
    }
}

type Dragged = Same<Cell<Option<usize>>>;

fn board(record: &Record, plan: &Plan, change: &Callback<Change>, dragged: &Dragged) -> Html {
    let row = |fact: usize, is_first: bool, opens_text: bool| {
        let button = |wanted: Change, sign: &'static str, label: &str| {
            html! {
                <button type="button" class="plain" id={wanted.id()} aria-label={format!("{label} fact {}", fact + 1)}
                    onclick={change.reform(move |_| wanted)}>{sign}</button>
            }
        };
        let (start, end) = (dragged.clone(), dragged.clone());
        let change = change.clone();
        let ondrop = move |event: DragEvent| {
            event.prevent_default();
            end.take()
                .inspect(|&moved| change.emit(Change::Drag(moved, fact)));
        };
        html! {
            <li draggable="true" ondragstart={move |_| start.set(Some(fact))}
                ondragover={|event: DragEvent| event.prevent_default()} {ondrop}>
                {chip(record, fact)}
                <span class="moves">
                    if !is_first {
                        {button(Change::Break(fact), "Split", "Split the sentence before")}
                    } else if !opens_text {
                        {button(Change::Break(fact), "Join", "Join the sentences before")}
                    }
                    {button(Change::Earlier(fact), "↑", "Move up")}
                    {button(Change::Later(fact), "↓", "Move down")}
                </span>
            </li>
        }
    };
    html! {
        <ol class="plan">
            for (number, sentence) in plan.sentences.iter().enumerate() {
                <li>
                    <span class="quiet small">{format!("Sentence {}", number + 1)}</span>
                    <ol>for (at, &fact) in sentence.iter().enumerate() { {row(fact, at == 0, number == 0)} }</ol>
                </li>
            }
        </ol>
    }
}
