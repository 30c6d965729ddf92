//! The records beside their texts, a page at a time.

use std::cell::RefCell;

use utter_shared::system::Output;
use utter_web::parts::{Same, Segments};
use yew::prelude::*;

use super::run::Texts;
use crate::engine::Loaded;
use crate::facts::{Linked, Said, chips, fallback_note};
use crate::widgets::{grouped, paged};

const PAGE: usize = 20;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub loaded: Same<Loaded>,
    pub texts: Same<RefCell<Texts>>,
    /// How many texts there are, which is how a change shows.
    pub done: usize,
}

#[component]
pub fn Rows(Props { loaded, texts, .. }: &Props) -> Html {
    let (filter, page, texts) = (use_state_eq(|| 0), use_state_eq(|| 0), texts.borrow());
    let reset = page.setter();
    use_effect_with((*filter, loaded.upload.bytes.clone()), move |_| {
        reset.set(0)
    });
    let counts = [loaded.records.len(), texts.problems.len()];
    let (range, pager) = paged(counts[*filter], PAGE, &page);
    let indices = range.map(|at| if *filter == 0 { at } else { texts.problems[at] });
    let options = vec![
        format!("All {}", grouped(counts[0])),
        format!("With problems: {}", grouped(counts[1])),
    ];
    let set = filter.setter();
    html! {
        <>
            <div class="row spread">
                <Segments label="Rows to show" {options} chosen={*filter} on_choose={move |index| set.set(index)} />
                {pager}
            </div>
            if counts[*filter] == 0 { <p class="quiet">{"No text has a problem."}</p> }
            <ol class="records">
                for index in indices {
                    <Row key={index} loaded={loaded.clone()} {index} output={texts.outputs.get(index).cloned()} />
                }
            </ol>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct RowProps {
    loaded: Same<Loaded>,
    index: usize,
    output: Option<Same<Output>>,
}

#[component]
fn Row(
    RowProps {
        loaded,
        index,
        output,
    }: &RowProps,
) -> Html {
    let record = &loaded.records[*index];
    html! {
        <li>
            <Linked class="record">
                <span class="quiet small place">{record.row.map_or(format!("No. {}", index + 1), |row| format!("Row {row}"))}</span>
                {chips(record)}
                <div class="stack">
                    if let Some(output) = output {
                        {Said::of(record, output).paragraph()}
                        if let Some(note) = fallback_note(output) { <p class="quiet small">{note}</p> }
                    } else {
                        <p class="quiet">{"Not written yet"}</p>
                    }
                    if let Some(reference) = record.references.first() {
                        <p class="quiet small">{"Reference: "}{reference}</p>
                    }
                </div>
            </Linked>
        </li>
    }
}
