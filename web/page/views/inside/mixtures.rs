//! Jagfeld's experiment: which hypotheses follow a template, and which mix the two.

use utter_shared::reproduction::{Class, Reading, Template};
use utter_shared::system::{Mode, Options};
use utter_web::parts::Segments;
use yew::prelude::*;

use super::Subject;
use crate::engine::Job;
use crate::facts::{Telling, gpu_note, use_telling};
use crate::state::use_workbench;
use crate::widgets::status;
use crate::writer::Kind;

/// As in the paper.
const HYPOTHESES: usize = 30;

/// Each with its name and its mark.
const CLASSES: [(Class, &str, &str); 4] = [
    (Class::Follows(Template::One), "Template 1", "1"),
    (Class::Follows(Template::Two), "Template 2", "2"),
    (Class::Mixture, "Mixture", "M"),
    (Class::Neither, "Neither", "–"),
];

#[component]
pub(super) fn Mixtures(Subject { writer, record }: &Subject) -> Html {
    let bench = use_workbench();
    let options = Options {
        mode: Mode::Raw,
        n_best: HYPOTHESES,
        ..Options::default()
    };
    let task = use_telling(Job::new(&bench, writer, options), record.clone());
    let filter = use_state_eq(|| 0);
    let template = |(index, name): (usize, &str)| {
        let Kind::Pack(pack) = &bench.writer(name)?.kind else {
            return None;
        };
        let text = pack.get().ok()?.describe_raw(record, 0)?.text;
        Some(
            html! { <div><dt>{tag(index)}{CLASSES[index].1}</dt><dd class="prose">{text}</dd></div> },
        )
    };
    let templates = ["e2e-template-1", "e2e-template-2"]
        .into_iter()
        .enumerate()
        .filter_map(template);
    html! {
        <div class="stack mixtures" aria-busy={task.busy()}>
            <dl class="pair">{for templates}</dl>
            {status(&task, "Starting the model…")}
            if let Some(telling) = &task.value {
                {hypotheses(telling, &filter)}
                {gpu_note(telling.written.gpu_fault.as_ref())}
                {telling.provenance()}
            }
        </div>
    }
}

fn tag(class: usize) -> Html {
    html! { <span class={format!("tag class{class}")} aria-hidden="true">{CLASSES[class].2}</span> }
}

fn hypotheses(telling: &Telling, filter: &UseStateHandle<usize>) -> Html {
    let read = |text| {
        let reading = Reading::of(&telling.record, text);
        let class = CLASSES.iter().position(|known| known.0 == reading.class);
        (class.unwrap_or_default(), reading.is_correct, text)
    };
    let all: Vec<_> = telling
        .output
        .n_best
        .iter()
        .map(|c| read(&*c.text))
        .collect();
    let count = |class| all.iter().filter(|one| one.0 == class).count();
    let mut options = vec![format!("All {}", all.len())];
    options
        .extend((0..CLASSES.len()).map(|class| format!("{}: {}", CLASSES[class].1, count(class))));
    let (chosen, set) = (**filter, filter.setter());
    let shown = all
        .iter()
        .enumerate()
        .filter(|(_, one)| chosen == 0 || one.0 + 1 == chosen);
    html! {
        <>
            <h3>{"The model's hypotheses, best first"}</h3>
            <div class="strip">for one in &all { {tag(one.0)} }</div>
            <div><Segments label="Hypotheses to list" {options} {chosen} on_choose={move |index| set.set(index)} /></div>
            <ol class="ranked">
                for (rank, &(class, is_correct, text)) in shown {
                    <li style={format!("counter-set:rank {}", rank + 1)} data-class={CLASSES[class].1}>
                        <div>
                            <p class="prose">{text}</p>
                            <p class="row small">
                                <span>{tag(class)}{CLASSES[class].1}</span>
                                if is_correct {
                                    <span class="verdict good">{"Each fact once"}</span>
                                } else {
                                    <span class="verdict bad">{"Not correct"}</span>
                                }
                            </p>
                        </div>
                    </li>
                }
            </ol>
        </>
    }
}
