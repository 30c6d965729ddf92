//! A guided example: from a record to a plan, to a text, to a caught error.

use utter_shared::record::Record;
use utter_shared::system::{Mode, Options, Output};
use utter_shared::text::sentences;
use utter_web::browser::value_of;
use utter_web::parts::{Notice, Same};
use yew::prelude::*;

use super::{Subject, step};
use crate::engine::{self, Job};
use crate::facts::{Linked, Said, chip, chips, fallback_note, gpu_note, use_telling};
use crate::hooks::use_task;
use crate::state::{parse_facts, use_workbench};
use crate::topic::Topic;
use crate::widgets::status;

const KNOWN: &str = "Italian";
/// No text that the models were trained on has this cuisine.
const UNKNOWN: &str = "Peruvian";

fn pub_serving(food: &str) -> Record {
    let facts = Topic::Restaurants.examples()[0].mr.replace(KNOWN, food);
    parse_facts(&facts).unwrap_or_default()
}

#[component]
pub fn Tour() -> Html {
    let bench = use_workbench();
    let records = use_memo((), |()| {
        [KNOWN, UNKNOWN].map(|food| Same::new(pub_serving(food)))
    });
    let subject = |names: &[&str], record: &Same<Record>| {
        let writer = names.iter().find_map(|name| bench.writer(name))?.clone();
        Some(Subject {
            writer,
            record: record.clone(),
        })
    };
    let [record, strange] = &*records;
    html! {
        <Linked>
            <ol class="steps tour">
                {step("A record", "Some facts about one pub, as a row of a spreadsheet might hold them. Each has a number, which follows it through the steps below.", chips(record))}
                if let Some(subject) = subject(&["e2e-plan", "e2e-templates", "rules"], record) { <Told ..subject /> }
                if let Some(subject) = subject(&["e2e-word"], strange) { <Caught ..subject /> }
                <Challenge record={record.clone()} />
            </ol>
        </Linked>
    }
}

/// A model's own plan, or else the order in which the text says its facts.
fn plan_of(output: &Output) -> Vec<Vec<usize>> {
    if let Some(plan) = &output.plan {
        return plan.sentences.clone();
    }
    let (text, mut end) = (&output.description.text, 0);
    let facts_in = |sentence: &str| {
        let start = end;
        end += text[start..]
            .find(sentence)
            .map_or(0, |at| at + sentence.len());
        let spans = output.description.spans.iter();
        spans
            .filter(|span| (start..end).contains(&span.range.start))
            .map(|span| span.fact)
            .collect()
    };
    sentences(text).into_iter().map(facts_in).collect()
}

#[component]
fn Told(Subject { writer, record }: &Subject) -> Html {
    let bench = use_workbench();
    let task = use_telling(Job::new(&bench, writer, Options::default()), record.clone());
    let plan = html! {
        <>
            {status(&task, "Starting the model…")}
            if let Some(telling) = &task.value {
                <ol class="outline">
                    for (number, facts) in plan_of(&telling.output).into_iter().enumerate() {
                        <li>
                            <span class="quiet small">{format!("Sentence {}", number + 1)}</span>
                            <ol class="facts">for fact in facts { <li>{chip(record, fact)}</li> }</ol>
                        </li>
                    }
                </ol>
            }
        </>
    };
    let text = html! {
        if let Some(telling) = &task.value {
            {telling.said().paragraph()}
            {gpu_note(telling.written.gpu_fault.as_ref())}
            <p class="row">{telling.said().verdict()}<code class="quiet">{&writer.name}</code>{telling.provenance()}</p>
        }
    };
    html! {
        <>
            {step("A plan", "Before any words, the system decides which fact comes first, and where each sentence ends.", plan)}
            {step("A text", "The plan is put into words. Each phrase carries the number of the fact that it says.", text)}
        </>
    }
}

#[component]
fn Caught(Subject { writer, record }: &Subject) -> Html {
    let bench = use_workbench();
    let job = |mode| {
        Job::new(
            &bench,
            writer,
            Options {
                mode,
                ..Options::default()
            },
        )
    };
    let raw = use_telling(job(Mode::Raw), record.clone());
    let guarded = use_telling(job(Mode::Guarded), record.clone());
    let changed = record.facts.iter().position(|fact| fact.value == UNKNOWN);
    let contents = html! {
        <>
            <p>{changed.map(|fact| chip(record, fact))}</p>
            {status(&raw, "Starting the model…")}
            for (title, task) in [("Raw", &raw), ("Guarded", &guarded)] {
                if let Some(telling) = &task.value {
                    <div class={classes!("stack", "version", title.to_lowercase())}>
                        <div class="row"><h4>{title}</h4>{telling.said().verdict()}{telling.provenance()}</div>
                        {telling.said().paragraph()}
                        if let Some(note) = fallback_note(&telling.output) { <Notice>{note}</Notice> }
                    </div>
                }
            }
        </>
    };
    step(
        "A caught error",
        "Now the pub serves a cuisine that the word model has never read about. Its text is fluent all the same. The fact check finds the fault, and the guard gives out another text.",
        contents,
    )
}

#[derive(PartialEq, Properties)]
struct ChallengeProps {
    record: Same<Record>,
}

#[component]
fn Challenge(ChallengeProps { record }: &ChallengeProps) -> Html {
    const FIRST: &str = "The Copper Kettle is a cheap Italian pub by the river. It opened in 1921.";
    let (site, text) = (
        use_workbench().site.clone(),
        use_state_eq(|| FIRST.to_owned()),
    );
    let task = use_task(
        (record.clone(), (*text).clone()),
        |(record, text), progress| async move {
            Ok((engine::check(&site, &record, &text, &progress).await?, text))
        },
    );
    let set = text.setter();
    let contents = html! {
        <>
            <textarea class="prose" name="attempt" rows="3" maxlength="2000" aria-label="Your text about the pub"
                value={(*text).clone()} oninput={move |event: InputEvent| set.set(value_of(&event))} />
            <div class="stack attempt" aria-busy={task.busy()}>
                {status(&task, "Starting the check…")}
                if let Some((report, text)) = task.value.as_deref() {
                    {Said::checked(record, text, report).paragraph()}
                    <p aria-live="polite">{Said::checked(record, text, report).verdict()}</p>
                }
            </div>
        </>
    };
    step(
        "Your turn",
        "Mend this text about the Italian pub, or try to fool the check. It sees values and not the relations between them, so it can be done.",
        contents,
    )
}
