//! A browser of systems' texts, beside their records and references.

use utter_shared::site::Outputs;
use utter_web::browser::value_of;
use utter_web::parts::{Same, Segments};
use yew::prelude::*;

use crate::facts::{Linked, Said, chips};
use crate::widgets::{counted, grouped, paged};

const PAGE: usize = 5;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub outputs: Same<Outputs>,
}

#[component]
pub fn Browser(Props { outputs }: &Props) -> Html {
    let (query, filter, page) = (
        use_state_eq(String::new),
        use_state_eq(|| 0),
        use_state_eq(|| 0),
    );
    let found = use_memo(
        (outputs.clone(), query.trim().to_lowercase()),
        |(outputs, query)| {
            let texts = |at: usize| outputs.systems.iter().map(move |(_, texts)| &texts[at]);
            let matches = |&at: &usize| {
                let values = outputs.records[at].facts.iter().map(|fact| &fact.value);
                let mut all = values.chain(texts(at).map(|judged| &judged.text));
                query.is_empty() || all.any(|text| text.to_lowercase().contains(query))
            };
            let all: Vec<_> = (0..outputs.records.len()).filter(matches).collect();
            let is_wrong = |&at: &usize| texts(at).any(|judged| !judged.report.errors.is_empty());
            let wrong = all.iter().copied().filter(is_wrong).collect();
            [all, wrong]
        },
    );
    let reset = page.setter();
    use_effect_with((*filter, (*query).clone()), move |_| reset.set(0));
    let options = vec![
        format!("All {}", grouped(found[0].len())),
        format!("With errors: {}", grouped(found[1].len())),
    ];
    let (range, pager) = paged(found[*filter].len(), PAGE, &page);
    let (search, choose) = (query.setter(), filter.setter());
    html! {
        <>
            <div class="row spread">
                <div class="row">
                    <input type="search" name="search" placeholder="Search" aria-label="Search the facts and texts"
                        value={(*query).clone()} oninput={move |event: InputEvent| search.set(value_of(&event))} />
                    <Segments label="Records to show" {options} chosen={*filter} on_choose={move |index| choose.set(index)} />
                </div>
                {pager}
            </div>
            <ol class="records">for &at in &found[*filter][range] { <li key={at}>{record(outputs, at)}</li> }</ol>
            <p class="quiet small">{&outputs.credit}</p>
        </>
    }
}

fn record(outputs: &Outputs, at: usize) -> Html {
    let record = &outputs.records[at];
    let text = |(name, texts): &(String, Vec<utter_shared::site::Judged>)| {
        let said = Said::checked(record, &texts[at].text, &texts[at].report);
        html! { <div><p class="row"><code>{name}</code>{said.verdict()}</p>{said.paragraph()}</div> }
    };
    html! {
        <Linked class="record">
            <span class="quiet small place">{format!("No. {}", at + 1)}</span>
            {chips(record)}
            <div class="stack">
                {for outputs.systems.iter().map(text)}
                if !record.references.is_empty() {
                    <details open={record.references.len() < 3}>
                        <summary>{counted(record.references.len(), "reference")}</summary>
                        <ul class="references">for reference in &record.references { <li>{reference}</li> }</ul>
                    </details>
                }
            </div>
        </Linked>
    }
}
