//! The templates that a pack chose, and what each stage made of them.

use yew::prelude::*;

use super::{Subject, step};
use crate::facts::{Said, chip};
use crate::state::use_workbench;
use crate::views::templates::with_slots_marked;
use crate::writer::Kind;

#[component]
pub(super) fn Stages(Subject { writer, record }: &Subject) -> Html {
    let seed = use_workbench().address.seed;
    let Kind::Pack(pack) = &writer.kind else {
        return Html::default();
    };
    let stages = match pack.get() {
        Ok(pack) => pack.stages(record, seed),
        Err(error) => return html! { <pre class="notice fault">{error.to_string()}</pre> },
    };
    let chosen = html! {
        <>
            for template in &stages.templates {
                <figure class="source">
                    <figcaption class="quiet small">
                        {format!("Line {}: {}", template.line, if template.is_major { "the main template" } else { "a sentence for facts left over" })}
                    </figcaption>
                    <pre>{with_slots_marked(&template.source)}</pre>
                </figure>
            }
            if !stages.by_rules.is_empty() {
                <p class="small">{"No template has words for these, so the rules say them:"}</p>
                <ul class="facts">for &fact in &stages.by_rules { <li>{chip(record, fact)}</li> }</ul>
            }
        </>
    };
    let filled = html! {
        <>
            for template in &stages.templates { {Said::vouched(record, &template.filled).paragraph()} }
            if stages.templates.is_empty() { <p class="quiet">{"There is no template to fill."}</p> }
        </>
    };
    let joining = match &stages.templates[..] {
        [only] if only.filled.text == stages.description.text => {
            "One template said it all, so here there is nothing to join."
        }
        _ => "Sentences are joined, and repeated names give way to pronouns.",
    };
    html! {
        <ol class="steps stages">
            {step("Choose", "The template that needs the most of these facts, then a sentence for each that is left.", chosen)}
            {step("Fill", "Slots take values, and optional parts with no value fall away.", filled)}
            {step("Realise", joining,
                Said::vouched(record, &stages.description).paragraph())}
        </ol>
    }
}
