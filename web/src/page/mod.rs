//! The page: one record, and several systems' texts for it.

mod card;
mod client;
mod editor;

use futures::FutureExt;
use utter_shared::system::{Mode, System, shipped_pack};
use web_time::Instant;
use yew::prelude::*;

use crate::inference::{Answer, Job};
use card::Card;
use editor::{EXAMPLES, Editor};

const MODEL: &str = "e2e-word";

const PACKS: [(&str, &str); 3] = [
    ("e2e-templates", "A full pack of templates"),
    ("e2e-template-1", "The paper's first template"),
    ("e2e-template-2", "The paper's second template"),
];

fn fill_template(name: &str, job: &Job) -> Result<Answer, String> {
    let mut system = System::Pack(shipped_pack(name).ok_or("there is no such pack")?);
    let (records, options, start) = ([job.record()], job.options(), Instant::now());
    let outputs = system.describe(&records, &options).now_or_never();
    Ok(Answer {
        output: (outputs.and_then(|outputs| outputs.ok()?.pop())).ok_or("it gave no output")?,
        milliseconds: start.elapsed().as_secs_f64() * 1000.0,
        processor: None,
        notice: None,
    })
}

#[component]
pub fn App() -> Html {
    let attributes = use_state(|| editor::parse(EXAMPLES[0].1).unwrap_or_default());
    let mode = use_state(Mode::default);
    let pointed = use_state_eq(|| None::<AttrValue>);
    let job = Job {
        attributes: editor::filled(&attributes),
        mode: *mode,
    };

    let neural = use_state(|| None::<client::Outcome>);
    let worker = use_memo((), |()| {
        let neural = neural.setter();
        client::start(
            MODEL,
            Callback::from(move |outcome| neural.set(Some(outcome))),
        )
    });
    use_effect_with(job.clone(), move |job| {
        // The receiver lives as long as this sender does.
        worker.unbounded_send(job.clone()).ok();
    });
    let templates = use_memo(job.clone(), |job| {
        PACKS.map(|(name, _)| fill_template(name, job))
    });

    let on_change = use_callback(attributes.setter(), |new, attributes| attributes.set(new));
    let on_point = use_callback(pointed.setter(), |new, pointed| pointed.set(new));
    let pointed = (*pointed).clone();
    let is_guarded = *mode == Mode::Guarded;
    let onchange = move |_| mode.set(if is_guarded { Mode::Raw } else { Mode::Guarded });
    let card = |(system, about), outcome: Option<client::Outcome>| {
        let is_busy = outcome.as_ref().is_none_or(|(done, _)| *done != job);
        html! { <Card {system} {about} {outcome} {is_busy} pointed={pointed.clone()} on_point={&on_point} /> }
    };
    html! {
        <>
            <header class="masthead">
                <h1>{"Utter"}</h1>
                <p>{"From data to English, with every fact accounted for. Nothing that you type leaves this browser."}</p>
            </header>
            <main>
                <Editor attributes={(*attributes).clone()} {on_change} pointed={pointed.clone()} on_point={&on_point} />
                <section aria-labelledby="texts">
                    <div class="heading">
                        <h2 id="texts">{"The texts"}</h2>
                        <label class="switch">
                            <input type="checkbox" name="guard" checked={is_guarded} {onchange} />
                            {"Guard the facts"}
                        </label>
                    </div>
                    <p class="hint">
                        {"Underlined words say a fact; point at one to see which. "}
                        if is_guarded {
                            {"The guard gives out no neural text that fails the fact check."}
                        } else {
                            {"Without the guard, each system runs as its paper has it."}
                        }
                    </p>
                    <div class="cards">
                        {card((MODEL, "A neural model, word by word"), (*neural).clone())}
                        for (pack, answer) in PACKS.into_iter().zip(templates.iter()) {
                            {card(pack, Some((job.clone(), answer.clone())))}
                        }
                    </div>
                </section>
            </main>
            <footer class="credit">
                {"The model and the two templates follow Jagfeld, Jenne and Vu (2018). The model and the full pack are made from the E2E data of Novikova, Dušek and Rieser (2017), CC BY-SA 4.0."}
            </footer>
        </>
    }
}
