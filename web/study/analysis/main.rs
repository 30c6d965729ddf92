//! The page that analyses a study's answers, or a table of ratings. Nothing leaves the browser.

mod job;
mod sections;

use std::rc::Rc;

use utter_shared::study::{AnswerFile, Task};
use utter_web::browser;
use utter_web::parts::{DropZone, Notice, Same, Tone};
use web_sys::File;
use yew::prelude::*;

use job::{Job, Kind, Settings};
use sections::Sections;

fn main() {
    console_error_panic_hook::set_once();
    yew::Renderer::<App>::new().render();
}

/// The files so far, and why any could not be read.
#[derive(Default)]
struct Pile {
    files: Same<Vec<AnswerFile>>,
    faults: Vec<String>,
}

impl Reducible for Pile {
    /// Files to add, or none to start again.
    type Action = Option<Vec<Result<AnswerFile, String>>>;

    fn reduce(self: Rc<Self>, action: Self::Action) -> Rc<Self> {
        let Some(added) = action else {
            return Rc::default();
        };
        let (mut files, mut faults) = (self.files.to_vec(), Vec::new());
        for file in added {
            match file {
                Ok(file) if files.contains(&file) => {}
                Ok(file) => files.push(file),
                Err(fault) => faults.push(fault),
            }
        }
        let files = Same::new(files);
        Rc::new(Self { files, faults })
    }
}

async fn read(file: &File) -> Result<AnswerFile, String> {
    const LARGEST: f64 = 200e6;
    let name = file.name();
    if file.size() > LARGEST {
        return Err(format!(
            "{name} is larger than this page's limit of 200 MB; use `utter study analyse`"
        ));
    }
    let bytes = browser::bytes_of(file).await?;
    Ok(AnswerFile { name, bytes })
}

#[component]
fn App() -> Html {
    let (pile, settings) = (use_reducer(Pile::default), use_state(Settings::default));
    let job = use_memo(
        (pile.files.clone(), (*settings).clone()),
        |(files, settings)| Job::run(files, settings),
    );
    let dispatcher = pile.dispatcher();
    let on_files = Callback::from(move |files: Vec<File>| {
        let dispatcher = dispatcher.clone();
        wasm_bindgen_futures::spawn_local(async move {
            dispatcher.dispatch(Some(
                futures::future::join_all(files.iter().map(read)).await,
            ));
        });
    });
    let clear = {
        let (pile, settings) = (pile.dispatcher(), settings.setter());
        move |_| {
            pile.dispatch(None);
            settings.set(Settings::default());
        }
    };
    html! {
        <main class="study analysis"><div class="stack">
            <header class="stack">
                <a href="./">{"Utter"}</a>
                <h1>{"Analyse a study"}</h1>
                <p class="quiet">{"Your files stay in this browser: nothing is sent anywhere."}</p>
            </header>
            <DropZone name="files" {on_files}>
                <strong>{"Drop files here, or choose them"}</strong>
                <span class="quiet">{"A study's key.json with its answer files, or a table of ratings in CSV, TSV or xlsx"}</span>
            </DropZone>
            for fault in &pile.faults { <Notice tone={Tone::Fault}>{fault.clone()}</Notice> }
            if !pile.files.is_empty() {
                <div class="row spread">
                    <p role="status">{&job.summary}</p>
                    <button type="button" name="clear" onclick={clear}>{"Start again"}</button>
                </div>
                {form(job.kind, &settings)}
                if let Some(fault) = &job.fault { <Notice tone={Tone::Fault}>{fault.clone()}</Notice> }
                if !job.notes.is_empty() {
                    <Notice tone={if job.kind == Kind::Table { Tone::Plain } else { Tone::Warning }}>
                        <ul>for note in &job.notes { <li>{note}</li> }</ul>
                    </Notice>
                }
                <Sections sections={job.sections.clone()} />
            }
        </div></main>
    }
}

/// The options of `utter study analyse` that fit the files, under the names that messages use.
fn form(kind: Kind, settings: &UseStateHandle<Settings>) -> Html {
    let field = |name: &'static str,
                 label: &str,
                 hint: &'static str,
                 part: fn(&mut Settings) -> &mut String| {
        let value = part(&mut (**settings).clone()).clone();
        let settings = settings.clone();
        let onchange = move |event: Event| {
            let mut changed = (*settings).clone();
            *part(&mut changed) = browser::value_of(&event);
            settings.set(changed);
        };
        html! {
            <label>
                <span class="small">{label}{" "}<code class="quiet">{"--"}{name}</code></span>
                <input {name} {value} {onchange} placeholder={hint} autocapitalize="off" spellcheck="false" />
            </label>
        }
    };
    let switch = |name: &'static str, label: &str, part: fn(&mut Settings) -> &mut bool| {
        let (mut changed, settings) = ((**settings).clone(), settings.setter());
        let checked = *part(&mut changed);
        *part(&mut changed) = !checked;
        html! {
            <label class="row small">
                <input type="checkbox" {name} {checked} onchange={move |_| settings.set(changed.clone())} />{label}
            </label>
        }
    };
    html! {
        if let Kind::Study(task) = kind {
            <div class="settings">
                {field("metric", "Metrics", "bleu, chrf", |s| &mut s.metrics)}
                if task == Task::Survey {
                    {field("min-controls", "Controls (%)", "0", |s| &mut s.min_controls)}
                }
                {switch("partial", "Count partial files", |s| &mut s.counts_partial)}
            </div>
        } else if kind == Kind::Table {
            <div class="settings">
                {field("system-column", "Systems", "guessed", |s| &mut s.system_column)}
                {field("rating", "Ratings", "guessed", |s| &mut s.ratings)}
                {field("item-column", "Items", "guessed", |s| &mut s.item_column)}
                {field("metric", "Metric columns", "none", |s| &mut s.metrics)}
                {field("without", "Leave out", "no system", |s| &mut s.without)}
                {field("scale", "Labels", "worst, …, best", |s| &mut s.scale)}
                {field("texts", "List of texts", "the name of a second file", |s| &mut s.texts)}
                {switch("wide", "Each system has its own columns", |s| &mut s.is_wide)}
            </div>
        }
    }
}
