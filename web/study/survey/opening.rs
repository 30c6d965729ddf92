//! The consent page. Nothing is stored before the participant agrees.

use yew::prelude::*;

use crate::controls::{definitions, paragraphs, use_heading};
use crate::desk::{Action, Desk};

#[derive(PartialEq, Properties)]
pub struct OpeningProps {
    pub desk: UseReducerHandle<Desk>,
}

#[component]
pub fn Opening(OpeningProps { desk }: &OpeningProps) -> Html {
    let (study, heading, dispatcher) = (&desk.study, use_heading(), desk.dispatcher());
    let (title, consent) = study
        .consent
        .split_once('\n')
        .unwrap_or((&study.consent, ""));
    html! {
        <main class="study"><div class="stack narrow">
            <h1 tabindex="-1" ref={heading}>{title}</h1>
            for paragraph in paragraphs(consent) { <p class="prose lines">{paragraph}</p> }
            if !study.definitions.is_empty() {
                <section class="panel stack">
                    <h2>{"What the terms mean"}</h2>
                    {definitions(&study.definitions)}
                </section>
            }
            <div class="row">
                <button type="button" name="consent" class="primary"
                    onclick={move |_| dispatcher.dispatch(Action::Consent)}>{"I agree to take part"}</button>
                <span class="quiet">{"Questions: "}{study.questions.len()}</span>
            </div>
        </div></main>
    }
}
