//! What can be done with finished texts: downloads, and scores.

use std::cell::RefCell;

use js_sys::Uint8Array;
use serde::Serialize;
use utter_shared::check::FactError;
use utter_shared::record::Fact;
use utter_shared::site::scores_table;
use utter_shared::system::{Source, Span};
use utter_web::browser::save;
use utter_web::parts::Same;
use utter_wire::TableRequest;
use yew::prelude::*;

use super::run::Texts;
use crate::engine::Loaded;
use crate::hooks::{Progress, use_task};
use crate::views::results::score_name;
use crate::widgets::{status, tile};

/// Each with its ending and its media type.
const FORMATS: [(&str, &str, &str); 3] = [
    ("Download CSV", "csv", "text/csv"),
    (
        "Excel",
        "xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ),
    ("JSON", "json", "application/json"),
];

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub loaded: Same<Loaded>,
    pub texts: Same<RefCell<Texts>>,
    pub system: AttrValue,
}

/// As `utter generate --json` has it, with the facts that the spans count in.
#[derive(Serialize)]
struct Entry<'a> {
    system: &'a str,
    row: Option<usize>,
    text: &'a str,
    source: Source,
    errors: &'a [FactError],
    spans: &'a [Span],
    facts: &'a [Fact],
}

fn json(
    Props {
        loaded,
        texts,
        system,
    }: &Props,
) -> Result<Vec<u8>, String> {
    let texts = texts.borrow();
    let entries = loaded
        .records
        .iter()
        .zip(&texts.outputs)
        .map(|(record, output)| Entry {
            system,
            row: record.row,
            text: &output.description.text,
            source: output.description.source,
            errors: &output.errors,
            spans: &output.description.spans,
            facts: &record.facts,
        });
    serde_json::to_vec(&entries.collect::<Vec<_>>()).map_err(|error| error.to_string())
}

async fn hand_over(props: &Props, format: usize, progress: &Progress) -> Result<(), String> {
    let ((_, ending, mime), upload) = (FORMATS[format], &props.loaded.upload);
    let bytes = if ending == "json" {
        json(props)?
    } else {
        let (texts, ending) = (props.texts.borrow().plain(), ending.into());
        let answer = upload
            .ask(&TableRequest::Write { texts, ending }, progress)
            .await?;
        Uint8Array::from(answer.value).to_vec()
    };
    let stem = upload
        .name
        .rsplit_once('.')
        .map_or(&*upload.name, |(stem, _)| stem);
    save(&format!("{stem}-texts.{ending}"), mime, &bytes)
}

#[component]
pub fn Downloads(props: &Props) -> Html {
    // Each click is a new value, so that the same file can be had twice.
    let (wanted, props) = (use_state(|| None::<Same<usize>>), props.clone());
    let task = use_task((*wanted).clone(), |wanted, progress| async move {
        match wanted {
            Some(format) => hand_over(&props, *format, &progress).await,
            None => Ok(()),
        }
    });
    let button = |(index, (label, ending, _)): (usize, (&'static str, &'static str, _))| {
        let wanted = wanted.setter();
        html! {
            <button type="button" name={ending} class={classes!((index == 0).then_some("primary"))}
                onclick={move |_| wanted.set(Some(Same::new(index)))}>{label}</button>
        }
    };
    html! {
        <div class="row" aria-busy={task.busy()}>
            if wanted.is_some() && task.busy() == "true" { <span class="waiting quiet small">{"Preparing…"}</span> }
            {for FORMATS.into_iter().enumerate().map(button)}
            {status(&task, "")}
        </div>
    }
}

#[component]
pub fn Scores(props: &Props) -> Html {
    let task = use_task(
        props.clone(),
        |Props { loaded, texts, .. }, progress| async move {
            let texts = texts.borrow().plain();
            let answer = loaded
                .upload
                .ask(&TableRequest::Score { texts }, &progress)
                .await?;
            scores_table(&answer.parse::<String>()?).map_err(|error| error.to_string())
        },
    );
    html! {
        <div class="stack scores" aria-busy={task.busy()}>
            {status(&task, "Scoring against the references…")}
            if let Some(table) = task.done() {
                <dl class="tiles">
                    for (column, figure) in table.columns.iter().zip(&table.rows[0].figures) {
                        {tile(figure.written(1), score_name(&column.name))}
                    }
                </dl>
                <p class="quiet small">{"Against your reference texts, from 0 to 100. "}{table.notes.first().filter(|note| note.starts_with('±')).cloned()}</p>
            }
        </div>
    }
}
