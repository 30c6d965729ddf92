//! The scores, tables, curves and outputs that the site was made with.

mod outputs;

use utter_shared::metrics::Table;
use utter_shared::reproduction::{self, By, Part};
use utter_shared::site::{Curve, Outputs, ReportEntry, ReportKind, scores_table};
use utter_web::charts::{Chart, Mark, Plot, Series};
use utter_web::parts::{Notice, Same};
use yew::prelude::*;

use crate::address::View;
use crate::engine::download;
use crate::hooks::use_task;
use crate::state::use_workbench;
use crate::widgets::{intro, parts_nav, status};

/// Each kind of report, with its part of the address, its label and what it shows.
const KINDS: [(ReportKind, &str, &str, &str); 5] = [
    (
        ReportKind::Scores,
        "scores",
        "Scores",
        "How close each system's texts are to people's. A bar is the 95% interval, or over several runs one standard deviation. A guarded model has no slot errors by construction: the same check steers it and scores it.",
    ),
    (
        ReportKind::Paper,
        "paper",
        "The papers' tables",
        "The experiments of Jagfeld, Jenne and Vu (2018) and Poulter (2019), run again. A hollow dot is the paper's figure and a filled one is Utter's; a bar is one standard deviation. Poulter's figures are from far more biographies than Utter's small, preprocessed sample, so the two are not comparable.",
    ),
    (
        ReportKind::Curve,
        "curves",
        "Learning curves",
        "The loss on the training data and on held-out dev data, as training goes on. Lower is better.",
    ),
    (
        ReportKind::Diversity,
        "diversity",
        "Diversity",
        "How varied each system's texts are, and how many are new, beside people's.",
    ),
    (
        ReportKind::Outputs,
        "outputs",
        "Outputs",
        "Each record with its systems' texts, as the fact check finds them, and the texts that people wrote.",
    ),
];

const SCORE_NAMES: [(&str, &str); 16] = [
    ("bleu", "BLEU"),
    ("nist", "NIST"),
    ("rouge_l", "ROUGE-L"),
    ("cider", "CIDEr"),
    ("webnlg_bleu", "WebNLG BLEU"),
    ("chrf", "chrF++"),
    ("ter", "TER (lower is better)"),
    ("wer", "WER (lower is better)"),
    ("parent", "PARENT"),
    ("slot_error_rate", "Slot errors (lower is better)"),
    ("unique_sentences", "Distinct sentences"),
    ("unique_words", "Distinct words"),
    ("word_entropy", "Word entropy"),
    ("ngram_entropy", "N-gram entropy"),
    ("new_texts", "% new texts"),
    ("new_sentences", "% new sentences"),
];

/// A score's name as papers write it.
pub fn score_name(name: &str) -> &str {
    SCORE_NAMES
        .iter()
        .find(|known| known.0 == name)
        .map_or(name, |known| known.1)
}

#[component]
pub fn Results() -> Html {
    let bench = use_workbench();
    let of_kind = |kind| {
        bench
            .site
            .reports
            .iter()
            .filter(move |report| report.kind == kind)
    };
    let kinds: Vec<_> = KINDS
        .iter()
        .filter(|kind| of_kind(kind.0).next().is_some())
        .collect();
    let chosen = kinds
        .iter()
        .position(|kind| kind.1 == bench.address.part)
        .unwrap_or(0);
    let links = kinds
        .iter()
        .map(|kind| (bench.address.to(View::Results, kind.1), kind.2));
    html! {
        <>
            {intro("Results", "Every figure here is read from a file that the utter command wrote.")}
            if let Some(&&(kind, key, _, lead)) = kinds.get(chosen) {
                {parts_nav(links, chosen)}
                <p class="quiet lead">{lead}</p>
                <div class={classes!("reports", key)}>
                    for report in of_kind(kind) { <Report key={&*report.asset.file} entry={report.clone()} /> }
                </div>
            } else {
                <Notice>{"This site was made with no results."}</Notice>
            }
            <p class="quiet lead">{"Have people rated some texts? "}<a href="analysis.html">{"Analyse a study"}</a>{"."}</p>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    entry: ReportEntry,
}

#[component]
fn Report(Props { entry }: &Props) -> Html {
    let task = use_task(entry.clone(), |entry, progress| async move {
        let bytes = download(&entry.title, &[&entry.asset], &progress).await?[0].to_vec();
        shown(&entry, &bytes).map_err(|error| format!("{}: {error}", entry.asset.file))
    });
    match &task.value {
        Some(shown) => Html::clone(shown),
        None => panel(&entry.title, status(&task, "Loading…")),
    }
}

fn panel(title: &str, contents: Html) -> Html {
    html! { <section class="panel stack"><h2>{title}</h2>{contents}</section> }
}

fn shown(entry: &ReportEntry, bytes: &[u8]) -> Result<Html, Box<dyn std::error::Error>> {
    let title = &entry.title;
    Ok(match entry.kind {
        ReportKind::Paper => {
            let results = reproduction::Results::parse(str::from_utf8(bytes)?)?;
            results
                .parts
                .iter()
                .map(|part| paper_part(title, part, &results))
                .collect()
        }
        ReportKind::Scores | ReportKind::Diversity => {
            let mut table = scores_table(str::from_utf8(bytes)?)?;
            for column in &mut table.columns {
                column.name = score_name(&column.name).into();
            }
            panel(title, chart(title, table, Vec::new()))
        }
        ReportKind::Curve => {
            let Curve { training, dev, .. } = Curve::parse(bytes)?;
            let last = |name, points: &[[f64; 2]]| {
                points
                    .last()
                    .map(|[step, loss]| format!("{name} loss {loss:.2} at step {step}"))
            };
            let ends: Vec<_> = last("training", &training)
                .into_iter()
                .chain(last("dev", &dev))
                .collect();
            let series = [("Training", Mark::Line, training), ("Dev", Mark::Dots, dev)];
            let series = series.map(|(name, mark, points)| Series {
                name: name.into(),
                mark,
                points,
            });
            let label = format!("It ends with {}", ends.join(" and "));
            panel(
                title,
                html! { <Plot series={series.to_vec()} x_label="Step" y_label="Loss per symbol, in nats" {label} /> },
            )
        }
        ReportKind::Outputs => panel(
            title,
            html! { <outputs::Browser outputs={Same::new(Outputs::parse(bytes)?)} /> },
        ),
    })
}

fn chart(label: &str, table: Table, hollow: Vec<usize>) -> Html {
    // The paper has many tables, which would bury each other's charts.
    let is_open = hollow.is_empty();
    html! { <Chart table={Same::new(table)} label={label.to_owned()} {hollow} {is_open} /> }
}

fn paper_part(title: &str, part: &Part, results: &reproduction::Results) -> Html {
    let mut table = part.table();
    if !results.missing.is_empty() {
        table
            .notes
            .push(format!("Not finished: {}.", results.missing.join(", ")));
    }
    table.notes.extend(results.credits.iter().cloned());
    let hollow = (0..part.lines.len())
        .filter(|&at| part.lines[at].by == By::Paper)
        .collect();
    let title = format!("{title}. {}", part.title);
    panel(&title, chart(&title, table, hollow))
}
