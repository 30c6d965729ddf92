//! Facts with a number and a colour each, which light up together with their words.

use utter_shared::record::{Record, Shape, plain_value, property_words};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

/// As many as the stylesheet has.
const HUES: usize = 8;

/// More of one record would only bury its text.
const MOST_CHIPS: usize = 60;

pub fn hue(fact: usize) -> String {
    format!("hue{}", fact % HUES)
}

#[derive(PartialEq, Properties)]
pub struct Props {
    #[prop_or_default]
    pub class: Classes,
    pub children: Html,
}

/// A part of the page about one record. To point at a fact in it, or to focus one, picks out all
/// that has the same `data-fact`.
#[component]
pub fn Linked(props: &Props) -> Html {
    let pointed = use_state_eq(|| None::<usize>);
    let point = {
        let pointed = pointed.setter();
        Callback::from(move |event: Event| {
            let target = event
                .target()
                .and_then(|target| target.dyn_into::<Element>().ok());
            let facts =
                target.and_then(|t| t.closest("[data-fact]").ok()??.get_attribute("data-fact"));
            pointed.set(facts.and_then(|facts| facts.split(' ').next()?.parse().ok()));
        })
    };
    let rule = pointed.map(|fact| format!(".pointing [data-fact~='{fact}']{{--pointed:1}}"));
    let (leave, blur) = (pointed.setter(), pointed.setter());
    html! {
        <div class={classes!(props.class.clone(), rule.is_some().then_some("pointing"))}
            onmouseover={point.reform(MouseEvent::into)} onfocusin={point.reform(FocusEvent::into)}
            oninput={point.reform(InputEvent::into)}
            onmouseleave={move |_| leave.set(None)} onfocusout={move |_| blur.set(None)}>
            {props.children.clone()}
            if let Some(rule) = rule { <style>{rule}</style> }
        </div>
    }
}

/// One fact in plain words, after its number.
pub fn chip(record: &Record, index: usize) -> Html {
    let Some(fact) = record.facts.get(index) else {
        return Html::default();
    };
    let plain = |value: &str| plain_value(value, record.shape).into_owned();
    html! {
        <span class={classes!("fact", hue(index))} data-fact={index.to_string()}>
            <span class="badge">{index + 1}</span>
            <span>
                if record.shape == Shape::Triples { {plain(&fact.subject)}{" "} }
                <span class="quiet">{property_words(&fact.property)}</span>{" "}{plain(&fact.value)}
            </span>
        </span>
    }
}

pub fn chips(record: &Record) -> Html {
    let more = record.facts.len().saturating_sub(MOST_CHIPS);
    html! {
        <ul class="facts">
            for index in 0..record.facts.len() - more { <li>{chip(record, index)}</li> }
            if more > 0 { <li class="quiet small">{format!("and {more} more")}</li> }
        </ul>
    }
}
