//! One system's text, with its facts marked and its errors listed.

use utter_shared::system::{Output, Source};
use yew::prelude::*;

use crate::inference::{Answer, Job, Processor};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub system: &'static str,
    pub about: &'static str,
    /// The newest outcome, with the job that it is for.
    pub outcome: Option<(Job, Result<Answer, String>)>,
    /// Whether that job is not the record on the page.
    pub is_busy: bool,
    pub pointed: Option<AttrValue>,
    pub on_point: Callback<Option<AttrValue>>,
}

#[component]
pub fn Card(props: &Props) -> Html {
    let answer = match &props.outcome {
        Some((job, Ok(answer))) => Some((job, answer)),
        _ => None,
    };
    let processor = answer
        .filter(|_| !props.is_busy)
        .and_then(|(_, a)| a.processor);
    let device = processor.map(|processor| match processor {
        Processor::WebGpu => "webgpu",
        Processor::Cpu => "cpu",
    });
    let footer = match &props.outcome {
        None => html! { <p class="meta">{"Loading the model…"}</p> },
        Some(_) if props.is_busy => html! { <p class="meta">{"Writing…"}</p> },
        Some((_, Err(cause))) => {
            html! { <p class="fault">{format!("The model cannot run: {cause}.")}</p> }
        }
        Some((job, Ok(answer))) => footer(job, answer),
    };
    html! {
        <article class="card" aria-busy={props.is_busy.to_string()}>
            <header><h3>{props.system}</h3><p>{props.about}</p></header>
            <p class="text" data-system={props.system} data-device={device}
                data-milliseconds={answer.map(|(_, answer)| answer.milliseconds.to_string())}>
                if let Some((job, answer)) = answer { {marked(job, &answer.output, props)} }
            </p>
            <footer>{footer}</footer>
        </article>
    }
}

fn marked(job: &Job, output: &Output, props: &Props) -> Html {
    let text = &output.description.text;
    let mut spans: Vec<_> = output.description.spans.iter().collect();
    spans.sort_by_key(|span| span.range.start);
    let (mut pieces, mut done) = (Vec::new(), 0);
    for span in spans {
        // Facts with one value may share their words.
        if span.range.start < done {
            continue;
        }
        let property = AttrValue::from(job.attributes[span.fact].0.clone());
        let class = classes!((props.pointed.as_ref() == Some(&property)).then_some("pointed"));
        pieces.push(html! { {&text[done..span.range.start]} });
        pieces.push(html! {
            <mark {class} title={property.clone()}
                onmouseenter={props.on_point.reform(move |_| Some(property.clone()))}
                onmouseleave={props.on_point.reform(|_| None)}>{&text[span.range.clone()]}</mark>
        });
        done = span.range.end;
    }
    html! { <>{for pieces}{&text[done..]}</> }
}

fn footer(job: &Job, answer: &Answer) -> Html {
    let (output, facts) = (&answer.output, job.attributes.len());
    let is_said = |fact: &usize| {
        output
            .description
            .spans
            .iter()
            .any(|span| span.fact == *fact)
    };
    let said = (0..facts).filter(is_said).count();
    let place = match answer.processor {
        Some(Processor::WebGpu) => "WebGPU",
        Some(Processor::Cpu) => "CPU (WebAssembly SIMD)",
        None => "CPU",
    };
    let time = match answer.milliseconds {
        short if short < 1.0 => "under 1 ms".to_owned(),
        long => format!("{long:.0} ms"),
    };
    let stand_in = match (answer.processor, output.description.source) {
        (None, _) | (_, Source::Neural) => None,
        (_, Source::Template) => Some("a template"),
        (_, Source::Rules) => Some("the rules"),
    };
    html! {
        <>
            for error in &output.errors {
                <p class="fault"><strong>{error.kind.to_string()}</strong>{" "}{&error.message}</p>
            }
            if let Some(writer) = stand_in {
                <p class="note">{format!("The model had no text that passed the fact check, so {writer} wrote this.")}</p>
            }
            if let Some(cause) = &answer.notice {
                <p class="note">{format!("The CPU took over: {cause}.")}</p>
            }
            <p class="meta">
                <span>{format!("{said} of {facts} facts said")}</span>
                <span>{format!("{place}, {time}")}</span>
            </p>
        </>
    }
}
