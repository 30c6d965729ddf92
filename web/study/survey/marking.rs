//! An annotator's questions: the errors in one text, or the correct texts in a list.

use utter_shared::study::{Field, Mistake, Question};
use yew::prelude::*;

use crate::controls::{Frame, QuestionProps, choice, focus};

pub fn label(kind: Mistake) -> &'static str {
    match kind {
        Mistake::Dropped => "Dropped",
        Mistake::Added => "Added",
        Mistake::Modified => "Modified",
        Mistake::Repeated => "Repeated",
        Mistake::Punctuation => "Punctuation",
        Mistake::Grammar => "Grammar",
        Mistake::Spelling => "Spelling",
    }
}

fn facts(question: &Question) -> Html {
    let has_subjects = question
        .facts
        .iter()
        .any(|[subject, ..]| !subject.is_empty());
    html! {
        <section class="panel stack known" aria-label="Facts" tabindex="0">
            <h2 class="tag">{"Facts"}</h2>
            <table><tbody>
                for [subject, property, value] in &question.facts {
                    <tr>
                        if has_subjects { <td>{subject}</td> }
                        <th scope="row">{property}</th>
                        <td>{value}</td>
                    </tr>
                }
            </tbody></table>
        </section>
    }
}

#[component]
pub fn Errors(QuestionProps { seat, question }: &QuestionProps) -> Html {
    let (index, question) = (*question, &seat.study.questions[*question]);
    let is_marked = |kind| seat.sitting.get(index, Field::Mistake(kind)) == Some(1);
    let group = |legend: &str, is_of_content: bool| {
        html! {
            <fieldset>
                <legend>{legend}</legend>
                <div class="kinds">
                    for kind in Mistake::ALL.into_iter().filter(|kind| kind.is_of_content() == is_of_content) {
                        <label class="choice">
                            <input type="checkbox" name={label(kind).to_lowercase()} checked={is_marked(kind)}
                                aria-keyshortcuts={&label(kind)[..1]} onchange={seat.does(move |seat| seat.change(move |s| s.toggle(kind)))} />
                            <kbd aria-hidden="true">{&label(kind)[..1]}</kbd>{label(kind)}
                        </label>
                    }
                </div>
            </fieldset>
        }
    };
    html! {
        <Frame seat={seat.clone()}>
            <div class="marking">
                {facts(question)}
                <section class="panel stack">
                    <h2 class="tag">{"Text"}</h2>
                    if question.texts[0].is_empty() {
                        <p class="prose quiet" data-text="">{"(Nothing was written.)"}</p>
                    } else {
                        <p class="prose" data-text="">{&question.texts[0]}</p>
                    }
                    {group("Information", true)}
                    {group("Language", false)}
                    <p class="quiet small">
                        {"Mark each kind of error that you find, or none, and go on."}
                        <span class="keys">{" "}<kbd>{"←"}</kbd>{" goes back, and "}<kbd>{"→"}</kbd>{" skips."}</span>
                    </p>
                </section>
            </div>
        </Frame>
    }
}

#[component]
pub fn NBest(QuestionProps { seat, question }: &QuestionProps) -> Html {
    let (index, question) = (*question, &seat.study.questions[*question]);
    let is_wanting = seat.sitting.is_wanting();
    let is_open = |text| seat.sitting.get(index, Field::Correct(text)).is_none();
    let (at, current) = (seat.sitting.cursor(), use_node_ref());
    use_effect_with((at, current.clone()), |(at, current)| {
        if *at > 0 {
            focus(current);
        }
    });
    let row = |(text, wording): (usize, &String)| {
        let (name, field) = (format!("text-{text}"), Field::Correct(text));
        let class = classes!(
            "panel",
            (text == at).then_some("current"),
            (is_wanting && is_open(text)).then_some("missing")
        );
        let node = if text == at {
            current.clone()
        } else {
            NodeRef::default()
        };
        html! {
            <li {class} tabindex="-1" ref={node}>
                <p class="prose" id={name.clone()} data-text="">{wording}</p>
                <div class="choices" role="radiogroup" aria-labelledby={name.clone()}>
                    {choice(seat, index, field, &name, 1, html! { {"Correct"} })}
                    {choice(seat, index, field, &name, 0, html! { {"Wrong"} })}
                </div>
            </li>
        }
    };
    html! {
        <Frame seat={seat.clone()}>
            <p class="quiet">
                {"Is each text correct, in its content and in its language?"}
                <span class="keys">
                    {" "}<kbd>{"Y"}</kbd>{" is correct, "}<kbd>{"N"}</kbd>{" is wrong, and "}
                    <kbd>{"↑"}</kbd>{" "}<kbd>{"↓"}</kbd>{" move."}
                </span>
            </p>
            <div class="marking">
                {facts(question)}
                <ol class="stack hypotheses">{for question.texts.iter().enumerate().map(row)}</ol>
            </div>
        </Frame>
    }
}
