//! The record, as examples to pick, a form, and a line of text.

use utter_shared::record::{Record, Shape, parse_mr, to_mr};
use web_sys::{HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

pub type Attributes = Vec<(String, String)>;

pub const EXAMPLES: [(&str, &str); 4] = [
    (
        "A pub",
        "name[The Copper Kettle], eatType[pub], food[Italian], priceRange[moderate], area[riverside], familyFriendly[yes]",
    ),
    (
        "Every fact",
        "name[Saffron House], eatType[restaurant], food[Indian], priceRange[more than £30], customer rating[5 out of 5], area[city centre], familyFriendly[no], near[Corn Exchange]",
    ),
    (
        "Just three",
        "name[Bean There], eatType[coffee shop], near[The Old Library]",
    ),
    (
        "A new cuisine",
        "name[Zyxwa Café], eatType[restaurant], food[Peruvian], priceRange[cheap]",
    ),
];

/// Each field's property, its label, and the values that the models were trained on.
const FIELDS: [(&str, &str, &[&str]); 8] = [
    ("name", "Name", &[]),
    ("eatType", "Kind", &["coffee shop", "pub", "restaurant"]),
    (
        "food",
        "Food",
        &[
            "Chinese",
            "English",
            "Fast food",
            "French",
            "Indian",
            "Italian",
            "Japanese",
        ],
    ),
    (
        "priceRange",
        "Price",
        &[
            "cheap",
            "moderate",
            "high",
            "less than £20",
            "£20-25",
            "more than £30",
        ],
    ),
    (
        "customer rating",
        "Rating",
        &[
            "low",
            "average",
            "high",
            "1 out of 5",
            "3 out of 5",
            "5 out of 5",
        ],
    ),
    ("area", "Area", &["city centre", "riverside"]),
    ("familyFriendly", "Family-friendly", &["yes", "no"]),
    ("near", "Near", &[]),
];

/// Far more than a restaurant needs, and little enough to describe between two keystrokes.
const MAX_TYPED: usize = 20_000;

pub fn parse(text: &str) -> Result<Attributes, String> {
    if text.len() > MAX_TYPED {
        return Err(format!("The page takes up to {MAX_TYPED} characters."));
    }
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let record = parse_mr(text).map_err(|error| error.to_string())?;
    if record.shape != Shape::Attributes || record.act.is_some() {
        return Err("Write the facts as property[value], property[value].".into());
    }
    Ok(record
        .facts
        .into_iter()
        .map(|f| (f.property, f.value))
        .collect())
}

fn spell(attributes: &Attributes) -> String {
    let pairs = attributes.iter().map(|(p, v)| (&**p, &**v));
    to_mr(&Record::from_attributes(pairs))
}

/// The facts among what is typed in the form.
pub fn filled(attributes: &Attributes) -> Attributes {
    let trimmed = attributes
        .iter()
        .map(|(p, v)| (p.clone(), v.trim().to_owned()));
    trimmed.filter(|(_, value)| !value.is_empty()).collect()
}

/// Changes a property's first value, or adds it in the form's order.
fn with_value(attributes: &Attributes, property: &str, value: String) -> Attributes {
    let rank = |name: &str| {
        FIELDS
            .iter()
            .position(|field| field.0 == name)
            .unwrap_or(usize::MAX)
    };
    let mut changed = attributes.clone();
    if let Some((_, old)) = changed.iter_mut().find(|(name, _)| name == property) {
        *old = value;
    } else {
        let later = changed
            .iter()
            .position(|(name, _)| rank(name) > rank(property));
        changed.insert(later.unwrap_or(changed.len()), (property.to_owned(), value));
    }
    changed
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub attributes: Attributes,
    pub on_change: Callback<Attributes>,
    /// The property whose words the texts pick out.
    pub pointed: Option<AttrValue>,
    pub on_point: Callback<Option<AttrValue>>,
}

#[component]
pub fn Editor(props: &Props) -> Html {
    // The text as typed, with its error, until the record is changed some other way.
    let typed = use_state(|| None::<(String, Option<String>)>);
    let change = {
        let (typed, on_change) = (typed.clone(), props.on_change.clone());
        Callback::from(move |attributes| {
            typed.set(None);
            on_change.emit(attributes);
        })
    };
    let on_text = {
        let (typed, on_change) = (typed.clone(), props.on_change.clone());
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlTextAreaElement>().value();
            let error = parse(&text).map(|parsed| on_change.emit(parsed)).err();
            typed.set(Some((text, error)));
        }
    };
    let examples = EXAMPLES.iter().map(|&(label, text)| {
        let attributes = parse(text).unwrap_or_default();
        let is_shown = (attributes == props.attributes).to_string();
        let onclick = change.reform(move |_| attributes.clone());
        html! { <button type="button" aria-pressed={is_shown} {onclick}>{label}</button> }
    });
    let fields = FIELDS.iter().enumerate().map(|(index, &(property, label, values))| {
        let known = props.attributes.iter().find(|(name, _)| name == property);
        let value = known.map(|(_, value)| value.clone()).unwrap_or_default();
        let attributes = props.attributes.clone();
        let oninput = change.reform(move |event: InputEvent| {
            let value = event.target_unchecked_into::<HtmlInputElement>().value();
            with_value(&attributes, property, value)
        });
        let list = format!("values-{index}");
        html! {
            <label class={classes!((props.pointed.as_deref() == Some(property)).then_some("pointed"))}
                onmouseenter={props.on_point.reform(move |_| Some(property.into()))}
                onmouseleave={props.on_point.reform(|_| None)}
                onfocusin={props.on_point.reform(move |_| Some(property.into()))}
                onfocusout={props.on_point.reform(|_| None)}>
                <span>{label}</span>
                <input name={property} {value} list={list.clone()} {oninput} autocomplete="off" maxlength="200" />
                <datalist id={list}>{for values.iter().map(|&value| html! { <option {value} /> })}</datalist>
            </label>
        }
    });
    let (text, error) = (*typed)
        .clone()
        .unwrap_or((spell(&filled(&props.attributes)), None));
    html! {
        <section class="editor" aria-labelledby="record">
            <h2 id="record">{"The record"}</h2>
            <div class="examples" role="group" aria-label="Examples">{for examples}</div>
            <div class="fields">{for fields}</div>
            <label class="typed">
                <span>{"Or as text"}</span>
                <textarea name="mr" rows="5" spellcheck="false" value={text} oninput={on_text}
                    aria-invalid={error.is_some().to_string()} />
            </label>
            if let Some(error) = error { <p class="fault" role="alert">{error}</p> }
        </section>
    }
}
