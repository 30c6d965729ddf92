//! Small components that every page uses.

use std::ops::Deref;
use std::rc::Rc;

use web_sys::File;
use yew::prelude::*;

use crate::browser;

/// A shared value that equals only itself, so that large properties cost nothing to compare.
#[derive(Debug, Default)]
pub struct Same<T>(Rc<T>);

impl<T> Same<T> {
    pub fn new(value: T) -> Self {
        Self(Rc::new(value))
    }
}

impl<T> From<Rc<T>> for Same<T> {
    fn from(value: Rc<T>) -> Self {
        Self(value)
    }
}

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Same<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Plain,
    Warning,
    Fault,
}

#[derive(PartialEq, Properties)]
pub struct NoticeProps {
    #[prop_or_default]
    pub tone: Tone,
    pub children: Html,
}

/// A message in a box. Screen readers announce a fault at once.
#[component]
pub fn Notice(props: &NoticeProps) -> Html {
    let (class, role) = match props.tone {
        Tone::Plain => ("notice", None),
        Tone::Warning => ("notice warning", None),
        Tone::Fault => ("notice fault", Some("alert")),
    };
    html! { <div {class} {role}>{props.children.clone()}</div> }
}

#[derive(PartialEq, Properties)]
pub struct DropZoneProps {
    /// The name of its file input.
    pub name: AttrValue,
    pub on_files: Callback<Vec<File>>,
    /// Its label.
    pub children: Html,
}

/// A place to drop files on, which also opens the file chooser.
#[component]
pub fn DropZone(props: &DropZoneProps) -> Html {
    let is_over = use_state_eq(|| false);
    let hover = |now: bool| {
        let is_over = is_over.setter();
        move |event: DragEvent| {
            event.prevent_default();
            is_over.set(now);
        }
    };
    let leave = hover(false);
    let ondrop = props.on_files.reform(move |event: DragEvent| {
        leave(event.clone());
        browser::picked(&event)
    });
    let onchange = props.on_files.reform(|event| browser::picked(&event));
    html! {
        <label class={classes!("drop", is_over.then_some("over"))}
            ondragover={hover(true)} ondragleave={hover(false)} {ondrop}>
            <input class="unseen" type="file" multiple=true name={&props.name} {onchange} />
            {props.children.clone()}
        </label>
    }
}

#[derive(PartialEq, Properties)]
pub struct SegmentsProps {
    /// What is chosen, for screen readers.
    pub label: AttrValue,
    pub options: Vec<String>,
    pub chosen: usize,
    pub on_choose: Callback<usize>,
}

/// One of a few choices, all in view.
#[component]
pub fn Segments(props: &SegmentsProps) -> Html {
    html! {
        <div class="segments" role="group" aria-label={&props.label}>
            for (index, option) in props.options.iter().enumerate() {
                <button type="button" value={option.clone()}
                    aria-pressed={(index == props.chosen).to_string()}
                    onclick={props.on_choose.reform(move |_| index)}>{option}</button>
            }
        </div>
    }
}

/// Lets the keyboard reach whatever is wider than the page.
pub fn scrolling(label: &str, contents: Html) -> Html {
    html! { <div class="scroll" role="group" aria-label={label.to_owned()} tabindex="0">{contents}</div> }
}
