//! Small pieces that several views use.

use std::ops::Range;

use utter_web::browser::value_of;
use utter_web::parts::{Notice, Tone};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::hooks::{Status, Task};
use crate::writer::Writer;

/// `1 row`, `10,000 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}

pub fn grouped(count: usize) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

pub fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}

/// A message of the library, which starts in lower case, as a sentence.
pub fn sentence(message: &str) -> String {
    let (first, rest) = message.split_at_checked(1).unwrap_or(("", message));
    let is_word = message
        .split(' ')
        .next()
        .is_some_and(|w| w.chars().all(char::is_alphabetic));
    let first = if is_word {
        first.to_uppercase()
    } else {
        first.into()
    };
    let stop = if message.ends_with(['.', '?']) {
        ""
    } else {
        "."
    };
    format!("{first}{rest}{stop}")
}

/// A pack's error has several lines, one of which points into another.
fn worded(message: &str) -> Html {
    html! { if message.contains('\n') { <pre>{message}</pre> } else { <p>{sentence(message)}</p> } }
}

pub fn fault(message: &str) -> Html {
    html! { <Notice tone={Tone::Fault}>{worded(message)}</Notice> }
}

pub fn intro(title: &str, lead: &str) -> Html {
    html! { <div class="intro"><h1>{title}</h1><p>{lead}</p></div> }
}

/// A task's download or its failure, with a way on. `doing` is shown until it has a first result.
pub fn status<T>(task: &Task<T>, doing: &str) -> Html {
    match &task.status {
        Status::Working if task.value.is_none() && !doing.is_empty() => {
            html! { <p class="waiting quiet small">{doing}</p> }
        }
        Status::Working | Status::Done => Html::default(),
        Status::Downloading { what, done, total } => html! {
            <label class="download quiet small">
                {format!("Downloading {what}: {} of {}", megabytes(*done), megabytes(*total))}
                <progress max={total.to_string()} value={done.to_string()} />
            </label>
        },
        Status::Failed(cause) => html! {
            <Notice tone={Tone::Fault}>
                {worded(cause)}
                <button type="button" name="retry" onclick={&task.retry}>{"Try again"}</button>
            </Notice>
        },
    }
}

pub fn guard_switch(is_on: bool, onchange: Callback<Event>) -> Html {
    html! {
        <label class="switch">
            <input type="checkbox" role="switch" name="guard" checked={is_on} {onchange} />
            {"Guard the facts"}
        </label>
    }
}

/// A list to choose one system from, by its name.
pub fn writer_select<'a>(
    label: &str,
    writers: impl Iterator<Item = &'a Writer>,
    chosen: &Writer,
    on_choose: Callback<String>,
) -> Html {
    let mut writers: Vec<_> = writers.collect();
    writers.sort_by_key(|writer| (writer.topic as usize + 1) % 4);
    let options = writers.into_iter().map(|w| (w.name.to_string(), w.label()));
    html! {
        <label class="row">
            <span class="quiet">{label}</span>
            {select("system", None, options, &chosen.name, on_choose)}
        </label>
    }
}

/// `options` are pairs of a value and its label. `label` is for one that has none around it.
pub fn select(
    name: &str,
    label: Option<String>,
    options: impl Iterator<Item = (String, String)>,
    chosen: &str,
    on_choose: Callback<String>,
) -> Html {
    let options: Vec<_> = options.collect();
    html! { <Select name={name.to_owned()} {label} {options} chosen={chosen.to_owned()} {on_choose} /> }
}

#[derive(PartialEq, Properties)]
struct SelectProps {
    name: String,
    label: Option<String>,
    options: Vec<(String, String)>,
    chosen: String,
    on_choose: Callback<String>,
}

#[component]
fn Select(props: &SelectProps) -> Html {
    let (node, chosen) = (use_node_ref(), props.chosen.clone());
    let list = node.clone();
    // Once the user has picked an option, `selected` no longer moves the choice.
    use_effect(move || {
        list.cast::<HtmlSelectElement>()
            .inspect(|list| list.set_value(&chosen));
    });
    html! {
        <select ref={node} name={props.name.clone()} aria-label={props.label.clone()}
            onchange={props.on_choose.reform(|event| value_of(&event))}>
            for (value, text) in &props.options { <option value={value.clone()}>{text}</option> }
        </select>
    }
}

/// Links to the parts of a view: each one's address and label.
pub fn parts_nav(links: impl Iterator<Item = (String, &'static str)>, chosen: usize) -> Html {
    html! {
        <nav class="parts" aria-label="Parts of this view">
            for (index, (href, label)) in links.enumerate() {
                <a {href} aria-current={(index == chosen).then_some("page")}>{label}</a>
            }
        </nav>
    }
}

/// A figure with its name under it.
pub fn tile(figure: String, name: &str) -> Html {
    html! { <div class="tile"><dt>{name}</dt><dd>{figure}</dd></div> }
}

/// The items of a long list that are in view, and the buttons that turn its pages.
pub fn paged(count: usize, size: usize, page: &UseStateHandle<usize>) -> (Range<usize>, Html) {
    let last = count.saturating_sub(1) / size;
    let now = (**page).min(last);
    let range = now * size..count.min((now + 1) * size);
    // They stay enabled at the ends, so that the keyboard's focus is not lost there.
    let button = |name: &'static str, to: usize| {
        let page = page.setter();
        html! {
            <button type="button" class="plain" {name} aria-disabled={(to == now).to_string()}
                onclick={move |_| page.set(to)}>{name}</button>
        }
    };
    let pager = html! {
        if last > 0 {
            <div class="pager">
                {button("First", 0)}{button("Previous", now.saturating_sub(1))}
                <span class="quiet small" role="status">
                    {format!("{}–{} of {}", grouped(range.start + 1), grouped(range.end), grouped(count))}
                </span>
                {button("Next", last.min(now + 1))}{button("Last", last)}
            </div>
        }
    };
    (range, pager)
}
