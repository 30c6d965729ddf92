//! A model's attention weights, as a heat map to step through.

use utter_shared::system::{AttentionMap, Mode, Options};
use utter_web::browser::value_of;
use utter_web::parts::{Same, scrolling};
use yew::prelude::*;

use super::Subject;
use crate::engine::Job;
use crate::facts::{Telling, gpu_note, use_telling};
use crate::state::use_workbench;
use crate::widgets::status;

/// In pixels, as is the room for one letter of a label.
const CELL: usize = 18;
const LETTER: usize = 8;
const LONGEST_LABEL: usize = 20;
/// A weight that is worth a square, and one that is worth naming.
const VISIBLE: f32 = 0.02;
const NOTABLE: f32 = 0.05;

#[component]
pub(super) fn Attention(Subject { writer, record }: &Subject) -> Html {
    let options = Options {
        mode: Mode::Raw,
        n_best: 1,
        attention: true,
        ..Options::default()
    };
    let bench = use_workbench();
    let task = use_telling(Job::new(&bench, writer, options), record.clone());
    html! {
        <div class="stack attention" aria-busy={task.busy()}>
            {status(&task, "Starting the model…")}
            if let Some(telling) = &task.value {
                {telling.said().paragraph()}
                <Explorer telling={telling.clone()} />
                {gpu_note(telling.written.gpu_fault.as_ref())}
                {telling.provenance()}
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    telling: Same<Telling>,
}

fn map_of(telling: &Telling) -> Option<&AttentionMap> {
    let map = telling.output.n_best.first()?.attention.as_ref();
    map.filter(|map| !map.output.is_empty() && map.weights.len() >= map.output.len())
}

fn label(symbol: &str) -> String {
    match symbol.trim() {
        "" => "␣".into(),
        symbol => symbol.chars().take(LONGEST_LABEL).collect(),
    }
}

fn peak(weights: &[f32]) -> f32 {
    weights.iter().copied().fold(0.0, f32::max)
}

fn room(symbols: &[String]) -> usize {
    let longest = symbols
        .iter()
        .map(|symbol| label(symbol).chars().count())
        .max();
    longest.unwrap_or(0) * LETTER + CELL
}

#[component]
fn Explorer(Props { telling }: &Props) -> Html {
    let step = use_state_eq(|| None::<usize>);
    let Some(map) = map_of(telling) else {
        return html! { <p class="quiet">{"The model has no text for these facts."}</p> };
    };
    let sharpest = (0..map.output.len())
        .max_by(|&a, &b| peak(&map.weights[a]).total_cmp(&peak(&map.weights[b])));
    let now = step.or(sharpest).unwrap_or(0).min(map.output.len() - 1);
    let mut heaviest: Vec<_> = map.weights[now].iter().zip(&map.input).collect();
    heaviest.sort_by(|a, b| b.0.total_cmp(a.0));
    let notable = heaviest
        .iter()
        .enumerate()
        .filter(|(rank, (weight, _))| *rank == 0 || **weight >= NOTABLE);
    let named = notable
        .take(4)
        .map(|(_, (weight, symbol))| format!("“{}” ({:.0}%)", label(symbol), 100.0 * *weight));
    let reading = format!(
        "To write “{}”, it looked at {}.",
        label(&map.output[now]),
        named.collect::<Vec<_>>().join(", ")
    );

    let (left, top) = (room(&map.input), room(&map.output) * 7 / 8);
    let (width, height) = (
        left + CELL * (map.output.len() + 2),
        top + CELL * map.input.len() + 2,
    );
    let set = step.setter();
    let oninput = move |event: InputEvent| set.set(value_of(&event).parse().ok());
    let onmousemove = move |event: MouseEvent| {
        step.set(Some(
            (event.offset_x().max(0) as usize).saturating_sub(left) / CELL,
        ));
    };
    let picture = html! {
        <svg class="heat" width={width.to_string()} height={height.to_string()} {onmousemove} role="img"
            aria-label="Attention weights: a row for each input symbol, and a column for each output symbol">
            <g transform={format!("translate({left} {top})")}>
                <Squares telling={telling.clone()} />
                <rect class="now" x={(now * CELL).to_string()} width={CELL.to_string()} height={(CELL * map.input.len()).to_string()} />
            </g>
        </svg>
    };
    html! {
        <>
            <label class="slider">
                <span class="quiet small">{"Step through the text"}</span>
                <input type="range" name="step" max={(map.output.len() - 1).to_string()} value={now.to_string()}
                    aria-valuetext={reading.clone()} {oninput} />
            </label>
            <p class="reading">{reading}</p>
            {scrolling("Heat map", picture)}
        </>
    }
}

/// Apart from the cursor, so that moving it does not draw them again.
#[component]
fn Squares(Props { telling }: &Props) -> Html {
    let Some(map) = map_of(telling) else {
        return Html::default();
    };
    let at = |index: usize| (index * CELL).to_string();
    let heaviest = map
        .weights
        .iter()
        .map(|weights| peak(weights))
        .fold(VISIBLE, f32::max);
    let squares = map.weights.iter().take(map.output.len()).enumerate().flat_map(|(column, weights)| {
        let visible = weights.iter().enumerate().filter(|(_, weight)| **weight >= VISIBLE);
        visible.map(move |(row, weight)| html! {
            <rect class="weight" x={at(column)} y={at(row)} width={at(1)} height={at(1)} opacity={format!("{:.2}", weight / heaviest)} />
        })
    });
    html! {
        <>
            <rect class="ground" width={at(map.output.len())} height={at(map.input.len())} />
            for (row, symbol) in map.input.iter().enumerate() {
                <text x="-8" y={at(row)} dy="13" text-anchor="end">{label(symbol)}</text>
            }
            for (column, symbol) in map.output.iter().enumerate() {
                <text transform={format!("translate({} -6) rotate({})", column * CELL + CELL * 3 / 5, if symbol.chars().count() > 1 { -60 } else { 0 })}
                    dx={(symbol.chars().count() < 2).then_some("-6")}>{label(symbol)}</text>
            }
            {for squares}
        </>
    }
}
