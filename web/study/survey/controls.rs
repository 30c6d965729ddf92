//! The parts that all pages of a study share.

use utter_shared::study::{Field, Sitting, Task};
use utter_web::browser;
use utter_web::parts::{Notice, Tone};
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::desk::Seat;

#[derive(PartialEq, Properties)]
pub struct QuestionProps {
    pub seat: Seat,
    /// Its index in the study.
    pub question: usize,
}

pub fn focus(node: &NodeRef) {
    if let Some(element) = node.cast::<HtmlElement>() {
        let _ = element.focus();
    }
}

/// A heading that takes the focus when its page opens, at the top of the window.
#[hook]
pub fn use_heading() -> NodeRef {
    let heading = use_node_ref();
    use_effect_with(heading.clone(), |heading| {
        focus(heading);
        browser::window().scroll_to_with_x_and_y(0.0, 0.0);
    });
    heading
}

/// The parts of a text between its blank lines.
pub fn paragraphs(text: &str) -> Vec<String> {
    let lines: Vec<_> = text.lines().map(str::trim_end).collect();
    let parts = lines.split(|line| line.is_empty());
    parts
        .filter(|part| !part.is_empty())
        .map(|part| part.join("\n"))
        .collect()
}

/// Each paragraph with the term before its colon in bold.
pub fn definitions(text: &str) -> Html {
    let definition = |paragraph: String| match paragraph.split_once(": ") {
        Some((term, meaning)) if term.len() < 40 => {
            html! { <p class="lines"><strong>{term}{": "}</strong>{meaning}</p> }
        }
        _ => html! { <p class="lines">{paragraph}</p> },
    };
    html! { <div class="stack definitions">{for paragraphs(text).into_iter().map(definition)}</div> }
}

pub fn storage_warning(seat: &Seat) -> Html {
    html! {
        if !seat.is_kept {
            <Notice tone={Tone::Warning}>
                {"This browser does not let the page save your progress. Please do not reload or close it before you have handed in your answers."}
            </Notice>
        }
    }
}

/// One radio button of a field. `name` groups it with the others.
pub fn choice(
    seat: &Seat,
    question: usize,
    field: Field,
    name: &str,
    value: u8,
    label: Html,
) -> Html {
    html! {
        <label class="choice">
            <input type="radio" name={name.to_owned()} value={value.to_string()}
                checked={seat.sitting.get(question, field) == Some(value)}
                onchange={seat.does(move |seat| seat.set(question, field, value))} />
            {label}
        </label>
    }
}

#[derive(PartialEq, Properties)]
pub struct FrameProps {
    pub seat: Seat,
    pub children: Html,
}

/// A question between its count and its buttons.
#[component]
pub fn Frame(props: &FrameProps) -> Html {
    let (seat, heading) = (&props.seat, use_heading());
    let (number, count) = (seat.sitting.position() + 1, seat.study.questions.len());
    let open = seat.sitting.open_positions().count();
    let is_survey = seat.study.task == Task::Survey;
    let next = match (number == count, &seat.study.send_to) {
        (false, _) => "Next",
        (true, Some(_)) if open <= 1 => "Send my answers",
        (true, _) => "Finish",
    };
    let go_on = {
        let seat = seat.clone();
        // The second half of a double click would pass a text that nobody has read.
        move |event: MouseEvent| {
            if event.detail() < 2 {
                seat.change(Sitting::go_on);
            }
        }
    };
    let jump = {
        let seat = seat.clone();
        move |event: Event| {
            if let Ok(number) = browser::value_of(&event).parse::<usize>() {
                seat.go_to(number.clamp(1, count) - 1);
            }
        }
    };
    html! {
        <main class="study" data-question={number.to_string()}><div class="stack">
            <header class="stack">
                <div class="row spread">
                    <h1 class="count" tabindex="-1" ref={heading}>{format!("Question {number} of {count}")}</h1>
                    if !is_survey {
                        <div class="row">
                            <label class="jump small">{"Go to "}
                                <input type="number" name="jump" min="1" max={count.to_string()} onchange={jump} />
                            </label>
                            <button type="button" class="plain" name="pause"
                                onclick={seat.does(move |seat| seat.go_to(count))}>{"Hand in"}</button>
                        </div>
                    }
                </div>
                <progress aria-label="Questions answered" max={count.to_string()} value={(count - open).to_string()} />
            </header>
            {storage_warning(seat)}
            {props.children.clone()}
            if seat.sitting.is_wanting() {
                <Notice tone={Tone::Fault}>{"Please answer every part before you go on."}</Notice>
            }
            <div class="row spread">
                <button type="button" name="back" disabled={number == 1} onclick={seat.does(|seat| seat.change(Sitting::go_back))}>{"Back"}</button>
                <button type="button" name="next" class="primary" onclick={go_on}>
                    {next}
                    if !is_survey { <kbd aria-hidden="true">{"Enter"}</kbd> }
                </button>
            </div>
            if !seat.study.definitions.is_empty() {
                <details>
                    <summary>{"What the terms mean"}</summary>
                    {definitions(&seat.study.definitions)}
                </details>
            }
        </div></main>
    }
}
