//! One record, and any systems' texts for it side by side.

mod card;

use gloo_timers::future::TimeoutFuture;
use utter_web::browser::window;
use utter_web::parts::Notice;
use wasm_bindgen_futures::JsFuture;
use yew::prelude::*;

use crate::facts::{Editor, Linked};
use crate::state::{Workbench, use_record, use_workbench};
use crate::widgets::{guard_switch, intro};
use crate::writer::Writer;
use card::Card;

#[component]
pub fn Compare() -> Html {
    let (bench, record) = (use_workbench(), use_record());
    let names = bench.compared();
    let is_shown = |writer: &&Writer| names.iter().any(|name| writer.name == *name);
    let shown: Vec<_> = bench.writers.iter().filter(is_shown).collect();
    let missing: Vec<_> = names
        .iter()
        .filter(|name| bench.writer(name).is_none())
        .cloned()
        .collect();
    let toggle_guard = bench.on(|state, _| state.address.is_raw ^= true);
    let reword = bench.on(|state, _| state.address.seed = state.address.seed.wrapping_add(1));
    html! {
        <>
            {intro("Turn data into English, and see which facts each text says.",
                "Change a fact, and templates and neural models rewrite their texts. Numbers link the words to the facts, and anything dropped or invented is flagged.")}
            <Linked class="bench">
                <Editor />
                <section class="stack" aria-labelledby="texts">
                    <div class="row spread toolbar">
                        <h2 id="texts">{"The texts"}</h2>
                        <div class="row">
                            {guard_switch(!bench.address.is_raw, toggle_guard)}
                            <button type="button" class="plain" name="reword" onclick={reword}>{"Reword"}</button>
                            <CopyLink />
                        </div>
                    </div>
                    <p class="quiet small">
                        if bench.address.is_raw {
                            {"Raw: each system runs as its paper has it, mistakes and all."}
                        } else {
                            {"Guarded: no neural text that fails the fact check is given out. Switch the guard off to see the raw texts."}
                        }
                    </p>
                    if !missing.is_empty() {
                        <Notice>{format!("The link names systems that are not here: {}.", missing.join(", "))}</Notice>
                    }
                    if record.facts.is_empty() {
                        <Notice>{"There is nothing to say yet. Add a fact, or pick an example."}</Notice>
                    } else if shown.is_empty() {
                        <Notice>{"Choose a system below."}</Notice>
                    } else {
                        <div class="cards">
                            for writer in shown {
                                <Card key={&*writer.name} writer={writer.clone()} record={record.clone()} />
                            }
                        </div>
                    }
                    {picker(&bench, &names)}
                </section>
            </Linked>
        </>
    }
}

fn picker(bench: &Workbench, names: &[String]) -> Html {
    let topic = bench.topic();
    let (near, mut far): (Vec<_>, Vec<_>) = bench.writers.iter().partition(|w| w.suits(topic));
    far.sort_by_key(|writer| writer.topic as usize);
    let pill = |writer: &Writer, label: String| {
        let name = writer.name.to_string();
        let is_on = names.contains(&name);
        let onclick = bench.on(move |state, _| {
            let mut names = state.compared();
            names.retain(|other| *other != name);
            names.extend((!is_on).then(|| name.clone()));
            state.address.systems = Some(names);
        });
        html! {
            <button type="button" value={&writer.name} title={&writer.summary}
                aria-pressed={is_on.to_string()} {onclick}>{label}</button>
        }
    };
    html! {
        <div class="stack picker" role="group" aria-labelledby="systems">
            <h3 id="systems">{"Systems to compare"}</h3>
            <div class="pills toggles">for writer in near { {pill(writer, writer.title.to_string())} }</div>
            if !far.is_empty() {
                <details>
                    <summary>{"Systems made for other records"}</summary>
                    <div class="pills toggles">for writer in far { {pill(writer, writer.label())} }</div>
                </details>
            }
        </div>
    }
}

#[component]
fn CopyLink() -> Html {
    const SHOWN_MS: u32 = 2500;
    let outcome = use_state_eq(|| None);
    let shown = outcome.unwrap_or("Copy link");
    let onclick = move |_| {
        let outcome = outcome.setter();
        yew::platform::spawn_local(async move {
            let (clipboard, address) =
                (window().navigator().clipboard(), window().location().href());
            let is_copied = !clipboard.is_undefined()
                && JsFuture::from(clipboard.write_text(&address.unwrap_or_default()))
                    .await
                    .is_ok();
            outcome.set(Some(if is_copied {
                "Copied"
            } else {
                "Copy the address bar"
            }));
            TimeoutFuture::new(SHOWN_MS).await;
            outcome.set(None);
        });
    };
    html! { <button type="button" class="plain" aria-live="polite" {onclick}>{shown}</button> }
}
