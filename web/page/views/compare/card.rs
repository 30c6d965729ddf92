//! One system's text, with its facts marked and its errors listed.

use utter_shared::record::Record;
use utter_web::parts::{Notice, Same};
use yew::prelude::*;

use crate::address::{Address, View};
use crate::engine::Job;
use crate::facts::{fallback_note, gpu_note, use_telling};
use crate::state::use_workbench;
use crate::widgets::status;
use crate::writer::{Kind, Writer};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub writer: Writer,
    pub record: Same<Record>,
}

#[component]
pub fn Card(Props { writer, record }: &Props) -> Html {
    let bench = use_workbench();
    let task = use_telling(Job::new(&bench, writer, bench.options()), record.clone());
    let (shown, written) = (
        task.value.as_ref(),
        task.done().map(|telling| &telling.written),
    );
    let part = match (
        &writer.kind,
        shown.and_then(|telling| telling.output.plan.as_ref()),
    ) {
        (Kind::Rules, _) => None,
        (Kind::Pack(_), _) => Some("template"),
        (Kind::Model(_), Some(_)) => Some("plan"),
        (Kind::Model(_), None) => Some("attention"),
    };
    let inside = Address {
        inside: writer.name.to_string(),
        ..bench.address.clone()
    };
    html! {
        <article class="card panel" aria-busy={task.busy()}>
            <header>
                <div class="row spread">
                    <h3>{&writer.title}</h3>
                    if let Some(telling) = shown { {telling.said().verdict()} }
                </div>
                <p class="quiet small">{&writer.summary}</p>
            </header>
            <p class="prose" data-system={&writer.name}
                data-device={written.and_then(|written| Some(written.processor?.key()))}
                data-milliseconds={written.map(|written| written.milliseconds.to_string())}>
                if let Some(telling) = shown { {telling.said().marked()} }
            </p>
            {status(&task, "Starting the model…")}
            if let Some(telling) = shown {
                {telling.said().faults()}
                if let Some(note) = fallback_note(&telling.output) { <Notice>{note}</Notice> }
                {gpu_note(telling.written.gpu_fault.as_ref())}
            }
            <footer class="row spread">
                <span class="row">
                    if writer.name != writer.title { <code class="quiet">{&writer.name}</code> }
                    if let Some(telling) = shown { {telling.provenance()} }
                </span>
                if let Some(part) = part {
                    <a class="small" href={inside.to(View::Inside, part)}
                        aria-label={format!("Look inside {}", writer.title)}>{"Look inside"}</a>
                }
            </footer>
        </article>
    }
}
