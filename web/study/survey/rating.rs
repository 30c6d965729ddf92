//! A survey's question: two texts to rate, and then one to choose.

use utter_shared::study::{Field, SCALE};
use yew::prelude::*;

use crate::controls::{Frame, QuestionProps, choice};

#[component]
pub fn Rating(QuestionProps { seat, question }: &QuestionProps) -> Html {
    let question = *question;
    let is_wanting = seat.sitting.is_wanting();
    let marked = |field| {
        classes!((is_wanting && seat.sitting.get(question, field).is_none()).then_some("missing"))
    };
    let sides = ["A", "B"].into_iter().zip(seat.sitting.sides());
    let scale = |side: &str, name: &str, field, [low, high]: [&'static str; 2]| {
        let group = format!("{}-{}", name, side).to_lowercase();
        let step = |value: u8| {
            let meaning = [(SCALE.start(), low), (SCALE.end(), high)];
            let meaning = meaning.into_iter().find(|(end, _)| **end == value);
            let label = html! {<>
                {value}
                if let Some((_, meaning)) = meaning { <span class="unseen">{", "}{meaning}</span> }
            </>};
            choice(seat, question, field, &group, value, label)
        };
        html! {
            <fieldset class={marked(field)}>
                <legend>{name}<span class="unseen">{" of text "}{side}</span></legend>
                <div class="choices">{for SCALE.map(step)}</div>
                <div class="ends" aria-hidden="true"><span>{low}</span><span>{high}</span></div>
            </fieldset>
        }
    };
    let preference = |(side, text): (&str, usize)| {
        let label = html! { {format!("Text {side}")} };
        choice(seat, question, Field::Natural, "natural", text as u8, label)
    };
    html! {
        <Frame seat={seat.clone()}>
            <div class="side-by-side">
                for (side, text) in sides.clone() {
                    <section class="panel rated">
                        <h2 class="tag">{"Text "}{side}</h2>
                        <p class="prose" data-text={side}>{&seat.study.questions[question].texts[text]}</p>
                        {scale(side, "Clarity", Field::Clarity(text), ["very unclear", "very clear"])}
                        {scale(side, "Fluency", Field::Fluency(text), ["not at all fluent", "very fluent"])}
                    </section>
                }
            </div>
            <div class="panel">
                <fieldset class={marked(Field::Natural)}>
                    <legend>{"Which text is more natural?"}</legend>
                    <div class="choices">{for sides.map(preference)}</div>
                </fieldset>
            </div>
        </Frame>
    }
}
