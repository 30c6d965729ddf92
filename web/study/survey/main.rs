//! The page on which people take a survey or annotate texts.

mod closing;
mod controls;
mod desk;
mod keys;
mod marking;
mod opening;
mod rating;

use gloo_net::http::Request;
use utter_shared::study::{Stored, Study, Task, published_path};
use utter_web::browser;
use utter_web::parts::{Notice, Same, Tone};
use web_sys::{RequestCache, UrlSearchParams};
use yew::prelude::*;

use desk::Desk;

fn main() {
    console_error_panic_hook::set_once();
    wasm_bindgen_futures::spawn_local(async {
        let study = load().await.map(Same::new);
        yew::Renderer::<App>::with_props(AppProps { study }).render();
    });
}

async fn load() -> Result<Study, String> {
    let query = browser::window().location().search().unwrap_or_default();
    let id = UrlSearchParams::new_with_str(&query).ok();
    let path = id.and_then(|query| published_path(&query.get("study")?));
    let path =
        path.ok_or("This address names no study. Please check that you have the whole link.")?;
    let failed = |error| format!("The study did not load ({error}). Please reload the page.");
    let request = Request::get(&path).cache(RequestCache::NoCache);
    let response = request.send().await.map_err(failed)?;
    if !response.ok() {
        return Err(format!(
            "This site does not have the study ({}). Please ask whoever sent you the link.",
            response.status()
        ));
    }
    let study = Study::from_json(&response.text().await.map_err(failed)?);
    study.map_err(|error| format!("The study cannot be opened: {error}."))
}

#[derive(PartialEq, Properties)]
struct AppProps {
    study: Result<Same<Study>, String>,
}

#[component]
fn App(AppProps { study }: &AppProps) -> Html {
    match study {
        Ok(study) => html! { <Pages study={study.clone()} /> },
        Err(cause) => html! {
            <main class="study"><div class="stack narrow">
                <h1>{"No study to show"}</h1>
                <Notice tone={Tone::Fault}>{cause.clone()}</Notice>
            </div></main>
        },
    }
}

#[derive(PartialEq, Properties)]
struct PagesProps {
    study: Same<Study>,
}

#[component]
fn Pages(PagesProps { study }: &PagesProps) -> Html {
    let desk = use_reducer(|| Desk::open(study.clone()));
    keys::use_keys(&desk);
    let Some(sitting) = &desk.sitting else {
        return html! { <opening::Opening {desk} /> };
    };
    let seat = desk::Seat {
        study: study.clone(),
        sitting: sitting.clone(),
        is_kept: desk.is_kept,
        desk: desk.dispatcher(),
    };
    // A key for each page, so that none inherits the state of the one before.
    let key = sitting.position();
    let page = match (sitting.question(), study.task) {
        (None, _) => html! { <closing::Closing {key} {seat} /> },
        (Some(question), Task::Survey) => html! { <rating::Rating {key} {seat} {question} /> },
        (Some(question), Task::Errors) => html! { <marking::Errors {key} {seat} {question} /> },
        (Some(question), Task::NBest) => html! { <marking::NBest {key} {seat} {question} /> },
    };
    std::iter::once(page).collect()
}
