//! The template editor: a pack's source, beside what it makes of many records.

mod code;
mod preview;
mod saved;

use gloo_events::EventListener;
use utter_shared::template::PackError;
use utter_web::browser::{picked, save, window};
use utter_web::parts::{Notice, Same, Tone};
use utter_wire::{DRAFT_PACK, TableRequest};
use yew::prelude::*;

use crate::address::View;
use crate::engine::{Loaded, pack_source};
use crate::hooks::{Store, use_store, use_task};
use crate::state::{State, use_workbench};
use crate::widgets::{fault, intro, select, status};
use crate::writer::{Kind, LazyPack, Writer};
use code::Code;
pub use code::with_slots_marked;
use preview::Preview;
use saved::Saved;

const FIRST: &str = include_str!("../../data/first.pack");

fn as_writer(kind: Kind) -> Writer {
    Writer::own(DRAFT_PACK, "The pack in the template editor", kind)
}

/// The pack of an earlier visit, for the other views to offer.
pub fn saved_pack() -> Option<Writer> {
    Some(as_writer(Kind::pack(DRAFT_PACK, Saved::load()?.source)))
}

#[derive(Clone)]
struct Draft {
    saved: Saved,
    pack: Same<LazyPack>,
    /// The last one with no error, which the preview goes on showing.
    sound: Option<Same<LazyPack>>,
    is_stored: bool,
    trouble: Option<String>,
}

impl Draft {
    fn of(saved: Saved, sound: Option<Same<LazyPack>>) -> Self {
        let pack = LazyPack::new(DRAFT_PACK, saved.source.clone());
        let sound = if pack.get().is_ok() {
            Some(pack.clone())
        } else {
            sound
        };
        Self {
            saved,
            pack,
            sound,
            is_stored: true,
            trouble: None,
        }
    }

    fn stored() -> Self {
        Self::of(
            Saved::load().unwrap_or(Saved::new(FIRST.into(), None)),
            None,
        )
    }

    fn keep(&mut self, saved: Saved) {
        let is_stored = saved.store();
        *self = Self {
            is_stored,
            ..Self::of(saved, self.sound.take())
        };
    }

    fn type_in(&mut self, source: String) {
        self.keep(Saved::new(source, self.saved.replaced.clone()));
    }

    /// The old text is kept, to be brought back.
    fn replace(&mut self, source: Result<String, String>) {
        match source {
            Ok(source) if source == self.saved.source => {}
            Ok(source) => self.keep(Saved::new(source, Some(self.saved.source.clone()))),
            Err(cause) => self.trouble = Some(cause),
        }
    }
}

#[component]
pub fn Templates() -> Html {
    let (bench, draft, slips) = (
        use_workbench(),
        use_store(Draft::stored),
        use_state_eq(Vec::new),
    );
    let is_offered = bench.writer(DRAFT_PACK).is_some();
    let offer = bench.on(|state, pack| state.add_writer(as_writer(Kind::Pack(pack))));
    use_effect_with(draft.pack.clone(), move |pack| {
        if is_offered || pack.source != FIRST {
            offer.emit(pack.clone());
        }
    });
    // Another tab's edit comes here, so that the next keystroke does not undo it.
    let reload = draft.on(|draft, ()| *draft = Draft::stored());
    use_effect_with((), move |()| {
        let listener = EventListener::new(&window(), "storage", move |_| reload.emit(()));
        move || drop(listener)
    });

    let error = draft.pack.get().err();
    let mut problems = match error {
        Some(error @ PackError { line, .. }) => vec![(*line, error.to_string())],
        None => (*slips).clone(),
    };
    problems.dedup_by_key(|(line, _)| *line);
    let lines: Vec<_> = problems.iter().map(|(line, _)| *line).collect();
    let on_slips = slips.setter();
    html! {
        <>
            {intro("Write your own templates", "Type a sentence with slots, and watch it describe every record. Whatever your pack leaves unsaid, the rules say.")}
            <div class="halves">
                <section class="panel stack" aria-labelledby="pack">
                    <div class="row spread">
                        <h2 id="pack">{"Your pack"}</h2>
                        if draft.is_stored { <span class="quiet small">{"Kept in this browser"}</span> }
                    </div>
                    {tools(&bench, &draft)}
                    <Learn on_learned={draft.on(|draft, source| draft.replace(Ok(source)))} />
                    if let Some(cause) = &draft.trouble { {fault(cause)} }
                    if !draft.is_stored {
                        <Notice tone={Tone::Warning}>{"This browser will not store the pack. Download it before you leave."}</Notice>
                    }
                    <Code source={draft.saved.source.clone()} {lines} is_invalid={error.is_some()} on_input={draft.on(Draft::type_in)} />
                    <div class="stack problems" id="problems" aria-live="polite">
                        for (_, message) in problems.into_iter().take(3) {
                            <pre class={classes!("notice", if error.is_some() { "fault" } else { "warning" })}>{message}</pre>
                        }
                    </div>
                    {code::help()}
                </section>
                if let Some(pack) = &draft.sound {
                    <Preview pack={pack.clone()} is_stale={error.is_some()} on_slips={move |found| on_slips.set(found)}
                        on_sentence={draft.on(|draft, line: String| draft.type_in(code::with_sentence(&draft.saved.source, &line)))} />
                }
            </div>
        </>
    }
}

fn tools(state: &State, draft: &Store<Draft>) -> Html {
    let packs = state
        .writers
        .iter()
        .filter_map(|writer| match &writer.kind {
            Kind::Pack(pack) if writer.name != DRAFT_PACK => {
                Some((writer.label(), pack.source.clone()))
            }
            _ => None,
        });
    let packs: Vec<_> = [("A small example".to_owned(), FIRST.to_owned())]
        .into_iter()
        .chain(packs)
        .collect();
    let labels = packs
        .iter()
        .map(|(label, _)| (label.clone(), label.clone()));
    let options: Vec<_> = [(String::new(), "Start from…".to_owned())]
        .into_iter()
        .chain(labels)
        .collect();
    let start = draft.on(move |draft, label: String| {
        if let Some((_, source)) = packs.iter().find(|pack| pack.0 == label) {
            draft.replace(Ok(source.clone()));
        }
    });
    let (site, replace) = (state.site.clone(), draft.on(Draft::replace));
    let open = move |event: Event| {
        let (file, site, replace) = (picked(&event).pop(), site.clone(), replace.clone());
        if let Some(file) = file {
            yew::platform::spawn_local(
                async move { replace.emit(pack_source(&site, &file).await) },
            );
        }
    };
    let download = draft.on(|draft, _| {
        draft.trouble = save(
            DRAFT_PACK,
            "application/octet-stream",
            draft.saved.source.as_bytes(),
        )
        .err()
    });
    let swap =
        draft.on(|draft, _| draft.replace(Ok(draft.saved.replaced.clone().unwrap_or_default())));
    html! {
        <div class="row tools">
            {select("start", Some("Start from".into()), options.into_iter(), "", start)}
            <label class="button"><input class="unseen" type="file" name="open" onchange={open} />{"Open"}</label>
            <button type="button" class="primary" name="download" onclick={download}>{"Download"}</button>
            if draft.saved.replaced.is_some() {
                <button type="button" class="plain" name="swap" onclick={swap}>{"Swap with the pack before"}</button>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct LearnProps {
    on_learned: Callback<String>,
}

#[component]
fn Learn(props: &LearnProps) -> Html {
    let bench = use_workbench();
    let (asked, on_learned) = (
        use_state(|| None::<Same<Same<Loaded>>>),
        props.on_learned.clone(),
    );
    let task = use_task((*asked).clone(), |asked, progress| async move {
        if let Some(data) = asked {
            on_learned.emit(
                data.upload
                    .ask(&TableRequest::Learn, &progress)
                    .await?
                    .parse()?,
            );
        }
        Ok(())
    });
    let Some(data) = bench
        .data
        .clone()
        .filter(|data| data.overview.references > 0)
    else {
        return html! {
            <p class="quiet small">
                {"Open a file with reference texts in "}<a href={bench.address.to(View::Data, "")}>{"Your data"}</a>{", and Utter can learn a pack from it."}
            </p>
        };
    };
    let (label, is_busy) = (
        format!("Learn a pack from {}", data.upload.name),
        asked.is_some() && task.busy() == "true",
    );
    html! {
        <div class="row">
            <button type="button" name="learn" onclick={move |_| asked.set(Some(Same::new(data.clone())))}>{label}</button>
            if is_busy { <span class="waiting quiet small">{"Learning…"}</span> }
            {status(&task, "")}
        </div>
    }
}
