//! The user's own file: how it was read, its texts, and the way out.

mod columns;
mod export;
mod rows;
mod run;

use gloo_events::{EventListener, EventListenerOptions};
use js_sys::Uint8Array;
use utter_shared::system::Options;
use utter_web::browser::{array_of, picked, window};
use utter_web::parts::{DropZone, Notice, Same};
use utter_wire::Reading;
use wasm_bindgen::JsCast;
use web_sys::File;
use yew::prelude::*;

use crate::address::View;
use crate::engine::{self, Job, Upload};
use crate::hooks::{Status, Store, use_store, use_task};
use crate::state::{Workbench, use_workbench};
use crate::widgets::{fault, intro, megabytes, status};
use crate::writer::{Kind, Weights, Writer};
use columns::Columns;
use run::Run;

/// The page, its worker and the texts each hold the records, in 4 GB of memory at most.
const MOST_BYTES: u64 = 100_000_000;

const SAMPLES: [(&str, &str); 3] = [
    (
        "products.csv",
        include_str!("../../../../examples/products.csv"),
    ),
    (
        "companies.csv",
        include_str!("../../../../examples/companies.csv"),
    ),
    ("inns.csv", include_str!("../../data/inns.csv")),
];

#[derive(Clone, Default)]
struct Desk {
    upload: Option<Upload>,
    /// The name of the system that the user chose or dropped.
    system: Option<String>,
    /// What became of the last drop, where no table shows it.
    news: Vec<Result<String, String>>,
}

#[component]
pub fn YourData() -> Html {
    let (bench, desk) = (use_workbench(), use_store(Desk::default));
    let task = use_task(desk.upload.clone(), |upload, progress| async move {
        Ok(match upload {
            Some(upload) => Some(Same::new(upload.load(&progress).await?)),
            None => None,
        })
    });
    let loaded = task.value.as_deref().cloned().flatten();
    let loaded = loaded.filter(|old| {
        desk.upload
            .as_ref()
            .is_some_and(|new| new.bytes == old.upload.bytes)
    });
    let share = bench.on(|state, loaded| state.data = loaded);
    use_effect_with(loaded.clone(), move |loaded| share.emit(loaded.clone()));

    let on_files = {
        let (bench, desk) = (bench.clone(), desk.clone());
        Callback::from(move |files| {
            yew::platform::spawn_local(take_all(files, bench.clone(), desk.clone()))
        })
    };
    use_stray_drops(on_files.clone());
    let sample = |(name, text): (&'static str, &'static str)| {
        let (bench, desk) = (bench.clone(), desk.clone());
        let onclick = move |_| {
            open(
                name.into(),
                Uint8Array::from(text.as_bytes()),
                &bench,
                &desk,
            )
        };
        html! { <button type="button" value={name} {onclick}>{name}</button> }
    };
    let on_reading = desk.on(|desk, reading| {
        if let Some(upload) = &mut desk.upload {
            upload.reading = reading;
        }
    });
    html! {
        <>
            {intro("Describe your own data", "Open a spreadsheet, and leave with a text for every row. The file stays on your device.")}
            <div class={classes!("stack", "desk", desk.upload.is_some().then_some("open"))}>
                <DropZone name="data" {on_files}>
                    <strong>{if desk.upload.is_some() { "Drop or choose another file" } else { "Drop a file here, or choose one" }}</strong>
                    <span class="quiet small">
                        {"CSV, TSV, Excel, JSON, RDF or a corpus such as E2E or WebNLG. Your own model (.safetensors) or template pack (.pack) can go here too."}
                    </span>
                </DropZone>
                <div class="pills samples"><span class="quiet small">{"Or try"}</span>{for SAMPLES.map(sample)}</div>
                for news in &desk.news {
                    {match news {
                        Ok(done) => html! { <Notice><p role="status">{done}</p></Notice> },
                        Err(cause) => fault(cause),
                    }}
                }
                if let Some(upload) = &desk.upload {
                    <Columns key={format!("{:p}", &*upload.bytes)} upload={upload.clone()} loaded={loaded.clone()}
                        has_failed={matches!(task.status, Status::Failed(_))} {on_reading}>
                        {status(&task, "")}
                        if loaded.is_none() && task.status == Status::Working { <p class="waiting quiet small">{"Reading…"}</p> }
                    </Columns>
                }
                if let Some(loaded) = loaded {
                    <Run {loaded} is_current={task.done().is_some()} system={desk.system.clone()}
                        on_system={desk.on(|desk, name| desk.system = Some(name))} />
                }
            </div>
        </>
    }
}

fn open(name: String, bytes: Uint8Array, bench: &Workbench, desk: &Store<Desk>) {
    let (site, bytes, reading) = (bench.site.clone(), Same::new(bytes), Reading::default());
    desk.update(|desk| {
        desk.upload = Some(Upload {
            site,
            name,
            bytes,
            reading,
        });
        // A shipped system was chosen for the last file, but the user's own is for their data.
        desk.system.take_if(|name| {
            bench
                .site
                .systems
                .iter()
                .any(|shipped| shipped.name == *name)
        });
    });
}

async fn take_all(files: Vec<File>, bench: Workbench, desk: Store<Desk>) {
    bench.update(|state| state.address.view = View::Data);
    desk.update(|desk| desk.news.clear());
    let mut has_data = false;
    for file in files {
        let name = file.name();
        let ending = name.rsplit('.').next().unwrap_or_default().to_lowercase();
        let take = async {
            if file.size() as u64 > MOST_BYTES {
                let most = megabytes(MOST_BYTES);
                return Err(format!(
                    "{name} is over the page's limit of {most}; use `utter generate`"
                ));
            }
            if ["safetensors", "pack"].contains(&&*ending) {
                let writer = own_system(&file, ending == "pack", &bench).await?;
                bench.update(|state| state.add_writer(writer));
                desk.update(|desk| desk.system = Some(name.clone()));
                return Ok(Some(format!(
                    "{name} is ready. It writes your texts here, and the other views offer it too."
                )));
            }
            if std::mem::replace(&mut has_data, true) {
                return Err(format!(
                    "{name} was not opened: the page takes one data file at a time"
                ));
            }
            open(name.clone(), array_of(&file).await?, &bench, &desk);
            Ok(None)
        };
        let news = take.await.transpose();
        desk.update(|desk| desk.news.extend(news));
    }
}

/// A dropped pack or model, once it has shown that it can run.
async fn own_system(file: &File, is_pack: bool, bench: &Workbench) -> Result<Writer, String> {
    let name = file.name();
    let writer = if is_pack {
        let kind = Kind::pack(&name, engine::pack_source(&bench.site, file).await?);
        Writer::own(&name, "A template pack of your own", kind)
    } else {
        let weights = Weights::Dropped(Same::new(array_of(file).await?));
        Writer::own(&name, "A model of your own", Kind::Model(weights))
    };
    engine::write(
        &Job::new(bench, &writer, Options::default()),
        &[],
        &Callback::noop(),
    )
    .await?;
    Ok(writer)
}

/// Takes the files that are dropped anywhere on the page, which the browser would leave it to show.
#[hook]
fn use_stray_drops(on_files: Callback<Vec<File>>) {
    let newest = use_mut_ref(Callback::noop);
    newest.replace(on_files);
    use_effect_with((), move |()| {
        let listen = |kind: &'static str| {
            let (newest, options) = (
                newest.clone(),
                EventListenerOptions::enable_prevent_default(),
            );
            EventListener::new_with_options(&window(), kind, options, move |event| {
                let data = event.dyn_ref().and_then(DragEvent::data_transfer);
                let has_files = data.is_some_and(|data| data.types().includes(&"Files".into(), 0));
                if has_files && !event.default_prevented() {
                    event.prevent_default();
                    if kind == "drop" {
                        newest.borrow().emit(picked(event));
                    }
                }
            })
        };
        let listeners = ["dragover", "drop"].map(listen);
        move || drop(listeners)
    });
}
