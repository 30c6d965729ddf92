//! How a file was read, and the controls that correct it.

use utter_shared::record::{ColumnReading, ColumnUse, Format};
use utter_web::browser::value_of;
use utter_web::parts::Same;
use utter_wire::Reading;
use yew::prelude::*;

use crate::engine::{Loaded, Upload};
use crate::widgets::{counted, select, sentence};

/// The first five can be chosen. The reader alone finds the others.
const USES: [(ColumnUse, &str); 8] = [
    (ColumnUse::Subject, "The subject"),
    (ColumnUse::Fact, "A fact"),
    (ColumnUse::List, "A list of facts"),
    (ColumnUse::Reference, "A reference text"),
    (ColumnUse::Ignored, "Left out"),
    (ColumnUse::Record, "The whole record"),
    (ColumnUse::Triple, "Part of a triple"),
    (ColumnUse::Category, "The category"),
];

/// Each column has controls, and a sheet can have thousands.
const MOST_COLUMNS: usize = 300;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub upload: Upload,
    pub loaded: Option<Same<Loaded>>,
    pub has_failed: bool,
    pub on_reading: Callback<Reading>,
    /// The progress or the failure of reading.
    pub children: Html,
}

#[component]
pub fn Columns(props: &Props) -> Html {
    let (reading, overview) = (
        &props.upload.reading,
        props.loaded.as_ref().map(|loaded| &loaded.overview),
    );
    // What the user asked for stays in view while it is read, and if it cannot be.
    let fresh = props
        .loaded
        .as_ref()
        .filter(|loaded| loaded.upload == props.upload || reading.columns.is_empty());
    let columns = fresh.map_or(&reading.columns, |loaded| &loaded.overview.columns);
    // The controls show every note that says how to change something.
    let notes = overview.iter().flat_map(|overview| &overview.notes);
    let notes = notes.filter(|note| !note.contains("(change with --") || columns.is_empty());
    html! {
        <section class="panel stack" aria-labelledby="read">
            <div class="row spread">
                <h2 id="read">{format!("How {} was read", props.upload.name)}</h2>
                if let Some(overview) = overview {
                    <p class="quiet summary">
                        {format!("{} · {}", overview.format, counted(overview.records, "record"))}
                        if overview.references > 0 { {format!(" · {}", counted(overview.references, "reference"))} }
                    </p>
                }
            </div>
            {props.children.clone()}
            if !columns.is_empty() {
                <div class="columns">
                    for index in 0..columns.len().min(MOST_COLUMNS) { {column(index, columns, props)} }
                </div>
            }
            if columns.len() > MOST_COLUMNS {
                <p class="quiet small">{format!("Only the first {MOST_COLUMNS} columns can be corrected here.")}</p>
            }
            <ul class="notes">for note in notes { <li>{sentence(note)}</li> }</ul>
            <details open={props.has_failed}>
                <summary>{"Format, sheet and header"}</summary>
                {layout(props)}
            </details>
        </section>
    }
}

fn column(index: usize, columns: &[ColumnReading], props: &Props) -> Html {
    let ColumnReading {
        name,
        used_as,
        unit,
    } = &columns[index];
    let name = if name.is_empty() {
        format!("Column {}", index + 1)
    } else {
        name.clone()
    };
    let change = |change: fn(&mut ColumnReading, String)| {
        let reading = Reading {
            columns: columns.to_vec(),
            ..props.upload.reading.clone()
        };
        props.on_reading.reform(move |value| {
            let mut reading = reading.clone();
            change(&mut reading.columns[index], value);
            reading
        })
    };
    let on_use = change(|column, label| {
        column.used_as = USES
            .iter()
            .find(|known| known.1 == label)
            .map_or(column.used_as, |known| known.0);
    });
    let on_unit = change(|column, unit| column.unit = unit).reform(|event| value_of(&event));
    let chosen = USES
        .iter()
        .position(|known| known.0 == *used_as)
        .unwrap_or_default();
    let offered = USES
        .iter()
        .enumerate()
        .filter(|&(at, _)| at < 5 || at == chosen);
    let options = offered.map(|(_, known)| (known.1.to_owned(), known.1.to_owned()));
    html! {
        <div class={classes!("column", (*used_as == ColumnUse::Ignored).then_some("ignored"))}>
            <strong title={name.clone()}>{&name}</strong>
            {select(&format!("use-{index}"), Some(format!("Use of {name}")), options, USES[chosen].1, on_use)}
            if matches!(used_as, ColumnUse::Fact | ColumnUse::List) {
                <input name={format!("unit-{index}")} value={unit.clone()} placeholder="unit" maxlength="40"
                    aria-label={format!("Unit of {name}")} onchange={on_unit} />
            }
        </div>
    }
}

fn layout(props: &Props) -> Html {
    let reading = &props.upload.reading;
    // Each of these may give other columns, which are then guessed afresh.
    let change = |change: fn(&mut Reading, String)| {
        let reading = Reading {
            columns: Vec::new(),
            ..reading.clone()
        };
        props.on_reading.reform(move |value| {
            let mut reading = reading.clone();
            change(&mut reading, value);
            reading
        })
    };
    let field = |label: &str, name: &'static str, kind: &'static str, value: String, set| {
        html! {
            <label>
                <span class="quiet small">{label}</span>
                <input {name} type={kind} min={(kind == "number").then_some("1")} {value} placeholder="Guess"
                    onchange={change(set).reform(|event| value_of(&event))} />
            </label>
        }
    };
    let formats = Format::NAMES
        .iter()
        .map(|&(name, _)| (name.to_owned(), name.to_owned()));
    let formats = [(String::new(), "Guess".to_owned())]
        .into_iter()
        .chain(formats);
    let header_row = reading
        .header_row
        .map(|row| row.to_string())
        .unwrap_or_default();
    html! {
        <div class="row layout">
            <label>
                <span class="quiet small">{"Format"}</span>
                {select("format", None, formats, &reading.format, change(|reading, name| reading.format = name))}
            </label>
            {field("Sheet", "sheet", "text", reading.sheet.clone(), |reading, name| reading.sheet = name)}
            {field("Header row", "header", "number", header_row, |reading, row| reading.header_row = row.parse().ok().filter(|&row| row > 0))}
            {field("Ignore columns", "ignore", "text", reading.ignored.clone(), |reading, names| reading.ignored = names)}
            <button type="button" class="plain" onclick={props.on_reading.reform(|_| Reading::default())}>{"Guess everything again"}</button>
        </div>
    }
}
