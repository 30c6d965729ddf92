//! How a text comes about: a tour, and one part for each thing to look at.

mod attention;
mod mixtures;
mod plan;
mod ranking;
mod stages;
mod tour;

use utter_shared::record::Record;
use utter_web::parts::{Notice, Same};
use yew::prelude::*;

use crate::address::View;
use crate::facts::{Editor, Linked};
use crate::state::{use_record, use_workbench};
use crate::widgets::{intro, parts_nav, writer_select};
use crate::writer::{Kind, Writer};

#[derive(Clone, PartialEq, Properties)]
struct Subject {
    writer: Writer,
    record: Same<Record>,
}

/// A look at one system at work on the record in the editor.
struct Part {
    key: &'static str,
    label: &'static str,
    title: &'static str,
    lead: &'static str,
    takes: fn(&Writer) -> bool,
    /// The system that shows it best.
    best: &'static str,
    show: fn(Subject) -> Html,
}

const PARTS: [Part; 5] = [
    Part {
        key: "template",
        label: "Template",
        title: "Three stages of a template",
        lead: "A planner picks templates that fit the facts, a microplanner fills their slots, and a realiser joins them into English.",
        takes: |writer| matches!(writer.kind, Kind::Pack(_)),
        best: "e2e-templates",
        show: |subject| html! { <stages::Stages ..subject /> },
    },
    Part {
        key: "plan",
        label: "Plan",
        title: "The plan behind the text",
        lead: "A planned model first decides the order of the facts and where sentences end. Change the plan, and the network follows it.",
        takes: Writer::may_plan,
        best: "e2e-plan",
        show: |subject| html! { <plan::Planning ..subject /> },
    },
    Part {
        key: "attention",
        label: "Attention",
        title: "Where the model looks",
        lead: "For each symbol that it writes, the network weighs the symbols of its input. A stronger square is more weight.",
        takes: Writer::is_model,
        best: "e2e-word",
        show: |subject| html! { <attention::Attention ..subject /> },
    },
    Part {
        key: "ranking",
        label: "N-best",
        title: "The model's ten best texts",
        lead: "The likeliest text is not always a true one. The reranker gives a point for each fact omitted or added, and puts the fewest points first.",
        takes: Writer::is_model,
        best: "e2e-word",
        show: |subject| html! { <ranking::Ranking ..subject /> },
    },
    Part {
        key: "mixtures",
        label: "Mixtures",
        title: "Does a network invent new templates?",
        lead: "Jagfeld et al. trained a model on nothing but the texts of two templates. Where a record has both a rating and a place, its hypotheses can mix the two in a way that it never read.",
        takes: |writer| ["e2e-t1", "e2e-t2", "e2e-t12"].contains(&&*writer.name),
        best: "e2e-t12",
        show: |subject| html! { <mixtures::Mixtures ..subject /> },
    },
];

#[component]
pub fn Inside() -> Html {
    let bench = use_workbench();
    let parts: Vec<_> = PARTS
        .iter()
        .filter(|part| bench.writers.iter().any(part.takes))
        .collect();
    let chosen = parts.iter().position(|part| part.key == bench.address.part);
    let links = [("", "Tour")]
        .into_iter()
        .chain(parts.iter().map(|part| (part.key, part.label)));
    let links = links.map(|(key, label)| (bench.address.to(View::Inside, key), label));
    html! {
        <>
            {intro("Look inside", "How a record becomes a text, and how a mistake is caught. Everything here is computed live.")}
            {parts_nav(links, chosen.map_or(0, |index| index + 1))}
            if let Some(index) = chosen { <Look part={parts[index].key} /> } else { <tour::Tour /> }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct LookProps {
    part: &'static str,
}

#[component]
fn Look(props: &LookProps) -> Html {
    let (bench, record) = (use_workbench(), use_record());
    let Some(part) = PARTS.iter().find(|part| part.key == props.part) else {
        return Html::default();
    };
    let writers = || bench.writers.iter().filter(|writer| (part.takes)(writer));
    let unfitness = |w: &&Writer| {
        (
            w.name != bench.address.inside,
            !w.suits(bench.topic()),
            w.name != part.best,
        )
    };
    let Some(writer) = writers().min_by_key(unfitness) else {
        return Html::default();
    };
    let on_choose = bench.on(|state, name| state.address.inside = name);
    let topic = writer.topic;
    html! {
        <Linked class="bench">
            <Editor />
            <section class="panel stack look" aria-labelledby="look">
                <div class="row spread">
                    <h2 id="look">{part.title}</h2>
                    {writer_select("System", writers(), writer, on_choose)}
                </div>
                <p class="quiet">{part.lead}</p>
                if topic != bench.topic() && topic.credit().is_some() {
                    <Notice>
                        {"This system is made for another kind of record."}
                        <button type="button" onclick={bench.on(move |state, _| state.set_topic(topic))}>
                            {format!("Switch to {}", topic.label())}
                        </button>
                    </Notice>
                }
                if record.facts.is_empty() {
                    <Notice>{"There is nothing to say yet. Add a fact, or pick an example."}</Notice>
                } else {
                    {(part.show)(Subject { writer: writer.clone(), record })}
                }
            </section>
        </Linked>
    }
}

/// A numbered stage, with what it gives.
fn step(title: &str, words: &str, contents: Html) -> Html {
    html! {
        <li>
            <div><h3>{title}</h3><p class="quiet">{words}</p></div>
            <div class="stack">{contents}</div>
        </li>
    }
}
