//! Writing a text for every record, in batches that keep the page alive.

use std::cell::RefCell;

use gloo_timers::future::TimeoutFuture;
use utter_shared::system::{Mode, Options, Output, RULES};
use utter_web::browser::window;
use utter_web::parts::Same;
use yew::prelude::*;

use super::export::{Downloads, Scores};
use super::rows::Rows;
use crate::engine::{self, Job, Loaded, Processor};
use crate::facts::{fallback_note, gpu_note};
use crate::hooks::{Progress, Status, use_task};
use crate::state::use_workbench;
use crate::topic::Topic;
use crate::widgets::{counted, grouped, guard_switch, status, writer_select};

/// How long one batch should take on the page itself, and in a worker or an unseen tab.
const SHORT_MS: f64 = 20.0;
const LONG_MS: f64 = 400.0;
const MOST_IN_A_BATCH: usize = 1000;

/// The texts so far, for the first records.
#[derive(Default)]
pub struct Texts {
    pub outputs: Vec<Same<Output>>,
    /// The records whose text has an error or is not the system's own.
    pub problems: Vec<usize>,
    processor: Option<Processor>,
    gpu_fault: Option<String>,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub loaded: Same<Loaded>,
    /// False while a correction of the columns is being read.
    pub is_current: bool,
    pub system: Option<String>,
    pub on_system: Callback<String>,
}

#[component]
pub fn Run(props: &Props) -> Html {
    let (bench, loaded, is_raw) = (use_workbench(), &props.loaded, use_state(|| false));
    // A site's owner who adds a system has made it for such data as this.
    let owners = bench
        .site
        .systems
        .iter()
        .find(|system| Topic::of_system(&system.name) == Topic::Own);
    let names = [
        props.system.as_deref(),
        loaded.overview.fitting_pack.as_deref(),
        owners.map(|s| &*s.name),
        Some(RULES),
    ];
    let writer = names
        .into_iter()
        .find_map(|name| bench.writer(name?))
        .unwrap_or(&bench.writers[0]);
    let mode = if *is_raw { Mode::Raw } else { Mode::Guarded };
    let mut job = Job::new(
        &bench,
        writer,
        Options {
            mode,
            ..Options::default()
        },
    );
    let total = loaded.records.len();
    job.size = total;

    let texts = Same::from(use_memo((job.clone(), loaded.clone()), |_| {
        RefCell::<Texts>::default()
    }));
    let stopped = use_state(|| None::<Same<RefCell<Texts>>>);
    let is_stopped = stopped.as_ref() == Some(&texts);
    let records = loaded.clone();
    let task = use_task(
        (texts.clone(), is_stopped),
        |(texts, is_stopped), progress| async move {
            if is_stopped {
                return Ok(());
            }
            write_rest(&job, &records, &texts, &progress).await
        },
    );

    let so_far = texts.borrow();
    let done = so_far.outputs.len();
    let toggle_stop = {
        let texts = texts.clone();
        move |_| stopped.set((!is_stopped).then(|| texts.clone()))
    };
    let place = so_far
        .processor
        .map(|processor| format!(" on {}", processor.label()));
    let toggle_guard = Callback::from(move |_| is_raw.set(mode == Mode::Guarded));
    let is_finished = done == total && props.is_current;
    html! {
        <section class="panel stack run" aria-labelledby="written" data-finished={is_finished.then_some("true")}
            data-ran={so_far.processor.map(Processor::key)}>
            <div class="row spread">
                <h2 id="written">{"Your texts"}</h2>
                <div class="row">
                    {writer_select("Written by", bench.writers.iter(), writer, props.on_system.clone())}
                    {guard_switch(mode == Mode::Guarded, toggle_guard)}
                </div>
            </div>
            if writer.topic == Topic::Triples {
                <p class="quiet small">{"This system is made from WebNLG, whose licence is non-commercial."}</p>
            }
            {status(&task, "")}
            {gpu_note(so_far.gpu_fault.as_ref())}
            if done == total {
                <div class="row spread bar">
                    <p role="status"><strong>{counted(total, "text")}</strong>{" written"}{place}</p>
                    if is_finished { <Downloads loaded={loaded.clone()} texts={texts.clone()} system={&writer.name} /> }
                </div>
            } else if !matches!(task.status, Status::Failed(_)) {
                <div class="row bar">
                    <label class="progress small">
                        {format!("{} of {} written", grouped(done), grouped(total))}{place}
                        <progress max={total.to_string()} value={done.to_string()} />
                    </label>
                    <button type="button" name="stop" onclick={toggle_stop}>{if is_stopped { "Go on" } else { "Stop" }}</button>
                </div>
            }
            if is_finished && loaded.overview.references > 0 {
                <Scores loaded={loaded.clone()} texts={texts.clone()} system={&writer.name} />
            }
            <Rows loaded={loaded.clone()} texts={texts.clone()} {done} />
        </section>
    }
}

async fn write_rest(
    job: &Job,
    loaded: &Loaded,
    texts: &RefCell<Texts>,
    progress: &Progress,
) -> Result<(), String> {
    let mut size = 1;
    loop {
        let rest = &loaded.records[texts.borrow().outputs.len()..];
        if rest.is_empty() {
            return Ok(());
        }
        let written = engine::write(job, &rest[..size.min(rest.len())], progress).await?;
        // An unseen tab's timers wake once a second.
        let is_hidden = window().document().is_some_and(|page| page.hidden());
        let aim = if job.writer.is_model() || is_hidden {
            LONG_MS
        } else {
            SHORT_MS
        };
        let fitting = size as f64 * (aim / written.milliseconds).min(4.0);
        size = (fitting as usize).clamp(1, MOST_IN_A_BATCH);
        texts.borrow_mut().extend(written);
        progress.emit(Status::Working);
        if !job.writer.is_model() {
            TimeoutFuture::new(0).await;
        }
    }
}

impl Texts {
    fn extend(&mut self, written: engine::Written) {
        (self.processor, self.gpu_fault) = (written.processor, written.gpu_fault);
        for output in written.outputs {
            if !output.errors.is_empty() || fallback_note(&output).is_some() {
                self.problems.push(self.outputs.len());
            }
            self.outputs.push(Same::new(output));
        }
    }

    pub fn plain(&self) -> Vec<String> {
        self.outputs
            .iter()
            .map(|output| output.description.text.clone())
            .collect()
    }
}
