//! The record: examples to pick, a form, and a line of text.

use std::collections::{BTreeMap, BTreeSet};

use utter_shared::record::{Fact, Record};
use utter_shared::reproduction::made_up_records;
use utter_web::browser::value_of;
use utter_web::parts::Segments;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::draft::Draft;
use super::linked::{chips, hue};
use crate::hooks::use_store;
use crate::state::{parse_facts, use_record, use_workbench};
use crate::topic::Topic;
use crate::widgets::fault;

/// What is typed, which may be more than the address can hold.
#[derive(Clone, Default)]
struct Typed {
    /// The address's facts, as this last left or found them.
    facts: String,
    draft: Draft,
    text: String,
    error: Option<String>,
}

impl Typed {
    fn of(facts: &str) -> Self {
        let (record, error) = match parse_facts(facts) {
            Ok(record) => (record, None),
            Err(error) => (Record::default(), Some(error)),
        };
        Self {
            facts: facts.into(),
            draft: Draft::of(record),
            text: facts.into(),
            error,
        }
    }

    fn with_text(&self, text: String) -> Self {
        match Self::of(&text) {
            Self {
                error: error @ Some(_),
                ..
            } => Self {
                text,
                error,
                ..self.clone()
            },
            sound => sound,
        }
    }

    fn with_draft(&self, change: impl FnOnce(&mut Draft)) -> Self {
        let mut draft = self.draft.clone();
        change(&mut draft);
        Self {
            draft: draft.clone(),
            ..Self::of(&draft.spelt())
        }
    }
}

/// Each property of a topic, with values to suggest.
fn suggestions(topic: Topic) -> BTreeMap<String, BTreeSet<String>> {
    let examples = topic
        .examples()
        .iter()
        .filter_map(|e| parse_facts(&e.mr).ok());
    // These have just the values that the restaurant models know.
    let records = match topic {
        Topic::Restaurants => made_up_records(60, 0),
        _ => examples.collect(),
    };
    let mut known = BTreeMap::<_, BTreeSet<_>>::new();
    for fact in records.into_iter().flat_map(|record| record.facts) {
        let is_open =
            topic != Topic::Restaurants || fact.names_subject() || fact.property == "near";
        known
            .entry(fact.property)
            .or_default()
            .extend((!is_open).then_some(fact.value));
    }
    known
}

#[component]
pub fn Editor() -> Html {
    let (bench, store, form) = (use_workbench(), use_store(Typed::default), use_node_ref());
    // On a phone the form starts folded away, so that the texts are in view.
    let (record, folded) = (use_record(), use_state(|| true));
    let is_folded = *folded;
    let known = use_memo(bench.topic(), |&topic| suggestions(topic));
    let typed = match bench.facts() {
        facts if facts == store.facts => Typed::clone(&store),
        facts => Typed::of(facts),
    };
    let keep = {
        let bench = bench.clone();
        store.on(move |kept, typed: Typed| {
            bench.update(|state| state.address.facts = Some(typed.facts.clone()));
            *kept = typed;
        })
    };
    let wants_focus = use_mut_ref(|| None::<&str>);
    let (wanted, node) = (wants_focus.take(), form.clone());
    use_effect(move || {
        let found = wanted.zip(node.cast::<HtmlElement>());
        if let Some(field) =
            found.and_then(|(selector, form)| form.query_selector(selector).ok()?)
        {
            drop(field.unchecked_into::<HtmlElement>().focus());
        }
    });
    let edit = {
        let typed = typed.clone();
        keep.reform(move |edit: Edit| {
            wants_focus.replace(edit.next_focus());
            typed.with_draft(|draft| edit.apply(draft))
        })
    };
    let on_text = {
        let typed = typed.clone();
        keep.reform(move |event: InputEvent| typed.with_text(value_of(&event)))
    };
    let topics = Topic::ALL.map(|topic| topic.label().to_owned()).to_vec();
    let on_topic = bench.on(|state, index: usize| state.set_topic(Topic::ALL[index]));
    let examples = bench.examples().map(|example| {
        let facts = example.mr.clone();
        html! {
            <button type="button" aria-pressed={(facts == typed.facts).to_string()}
                onclick={keep.reform(move |_| Typed::of(&facts))}>{&example.label}</button>
        }
    });
    html! {
        <section class={classes!("editor", "panel", "stack", is_folded.then_some("folded"))} aria-labelledby="facts" ref={form}>
            <div class="row spread">
                <h2 id="facts">{"The facts"}</h2>
                <button type="button" class="plain fold" aria-expanded={(!is_folded).to_string()}
                    onclick={move |_| folded.set(!is_folded)}>{if is_folded { "Edit" } else { "Done" }}</button>
            </div>
            <Segments label="Kind of record" options={topics} chosen={bench.topic() as usize} on_choose={on_topic} />
            <div class="pills examples" role="group" aria-label="Examples">{for examples}</div>
            <div class="brief">{chips(&record)}</div>
            {rows(&typed.draft, &known, &edit)}
            <div class="add"><button type="button" class="plain" name="add" onclick={edit.reform(|_| Edit::Add)}>{"+ Add a fact"}</button></div>
            <details>
                <summary>{"Edit as text"}</summary>
                <textarea name="mr" rows="5" spellcheck="false" aria-label="The facts as text"
                    value={typed.text} oninput={on_text} aria-invalid={typed.error.is_some().to_string()} />
                <p class="quiet small">
                    <code>{"property[value], …"}</code>{" or "}<code>{"subject | property | object; …"}</code>
                </p>
            </details>
            if let Some(error) = typed.error { {fault(&error)} }
        </section>
    }
}

type Part = fn(&mut Fact) -> &mut String;

enum Edit {
    Add,
    Remove(usize),
    Set(usize, Part, String),
}

impl Edit {
    fn apply(self, draft: &mut Draft) {
        match self {
            Self::Add => draft.add_row(),
            Self::Remove(row) => draft.remove_row(row),
            Self::Set(row, part, text) => *part(&mut draft.record.facts[row]) = text,
        }
    }

    fn next_focus(&self) -> Option<&'static str> {
        match self {
            Self::Add => Some(".form li:last-child .property"),
            Self::Remove(_) => Some("[name=add]"),
            Self::Set(..) => None,
        }
    }
}

fn rows(draft: &Draft, known: &BTreeMap<String, BTreeSet<String>>, edit: &Callback<Edit>) -> Html {
    let mut filled = 0..;
    let row = |(row, fact): (usize, &Fact)| {
        let index = draft.is_filled(fact).then(|| filled.next()).flatten();
        let field = |name: &'static str, value: &String, part: Part, list: Option<String>| {
            html! {
                <input class={name} value={value.clone()} {list} placeholder={name} autocomplete="off"
                    name={if name == "value" { fact.property.clone() } else { format!("{name} {row}") }}
                    aria-label={format!("{name} of fact {}", row + 1)} spellcheck="false" maxlength="500"
                    oninput={edit.reform(move |event: InputEvent| Edit::Set(row, part, value_of(&event)))} />
            }
        };
        let values = known
            .get(&fact.property)
            .filter(|values| !values.is_empty());
        let list = values.map(|_| format!("values-{row}"));
        html! {
            <li class={classes!(index.map(hue))} data-fact={index.map(|index| index.to_string())}>
                <span class="badge">{index.map(|index| index + 1)}</span>
                if draft.has_triples() { {field("subject", &fact.subject, |f| &mut f.subject, None)} }
                {field("property", &fact.property, |f| &mut f.property, Some("properties".into()))}
                {field("value", &fact.value, |f| &mut f.value, list.clone())}
                <button type="button" class="plain remove" aria-label={format!("Remove fact {}", row + 1)}
                    onclick={edit.reform(move |_| Edit::Remove(row))}>{"×"}</button>
                if let Some(values) = values {
                    <datalist id={list}>for value in values { <option value={value.clone()} /> }</datalist>
                }
            </li>
        }
    };
    html! {
        <>
            <ol class={classes!("form", draft.has_triples().then_some("triples"))}>
                {for draft.record.facts.iter().enumerate().map(row)}
            </ol>
            <datalist id="properties">for property in known.keys() { <option value={property.clone()} /> }</datalist>
        </>
    }
}
