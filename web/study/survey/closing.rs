//! Handing in: sending the answers, or downloading them.

use std::pin::pin;

use futures::future::{Either, select};
use gloo_net::http::Request;
use gloo_timers::future::TimeoutFuture;
use utter_shared::study::{Answers, COLLECT_PATH, Stored};
use utter_web::browser;
use utter_web::parts::{Notice, Tone};
use yew::prelude::*;

use crate::controls::{storage_warning, use_heading};
use crate::desk::{Action, Seat};

const PATIENCE_MS: u32 = 20_000;

async fn post(address: &str, answers: &Answers) -> Result<(), String> {
    let request = (Request::post(address).header("Content-Type", "application/json"))
        .header("Accept", "application/json")
        .body(answers.to_json());
    let sent = pin!(request.map_err(|error| error.to_string())?.send());
    let Either::Left((response, _)) = select(sent, TimeoutFuture::new(PATIENCE_MS)).await else {
        return Err("there was no reply".into());
    };
    let response = response.map_err(|_| "the address could not be reached")?;
    // Some static hosts answer anything with their front page.
    let kind = response.headers().get("Content-Type").unwrap_or_default();
    if !response.ok() {
        Err(format!("the reply was {}", response.status()))
    } else if address == COLLECT_PATH && kind.starts_with("text/html") {
        Err("this site does not collect answers".into())
    } else {
        Ok(())
    }
}

#[derive(Clone, PartialEq)]
enum Attempt {
    None,
    Sending,
    Failed(String),
}

#[derive(PartialEq, Properties)]
pub struct ClosingProps {
    pub seat: Seat,
}

#[component]
pub fn Closing(ClosingProps { seat }: &ClosingProps) -> Html {
    let (sitting, heading) = (&seat.sitting, use_heading());
    let (count, open) = (seat.study.questions.len(), sitting.open_positions().count());
    let (can_send, is_sent) = (seat.study.send_to.is_some(), sitting.is_sent());
    let sends_at_once = can_send && open == 0 && !is_sent;
    let attempt = use_state_eq(|| {
        if sends_at_once {
            Attempt::Sending
        } else {
            Attempt::None
        }
    });
    let save_error = use_state_eq(|| None);

    let report = attempt.setter();
    let send = seat.does(move |seat| {
        let (seat, report, answers) = (seat.clone(), report.clone(), seat.sitting.answers());
        report.set(Attempt::Sending);
        wasm_bindgen_futures::spawn_local(async move {
            let outcome = post(seat.study.send_to.as_deref().unwrap_or_default(), &answers).await;
            if outcome.is_ok() {
                seat.change(move |sitting| sitting.note_sent(&answers));
            }
            report.set(outcome.map_or_else(Attempt::Failed, |()| Attempt::None));
        });
    });
    let first = send.clone();
    use_effect_with((), move |()| {
        if sends_at_once {
            first.emit(());
        }
    });
    let report = save_error.setter();
    let download = seat.does(move |seat| {
        let answers = seat.sitting.answers();
        let saved = browser::save(
            &answers.file_name(),
            "application/json",
            answers.to_json().as_bytes(),
        );
        if saved.is_ok() {
            seat.change(|sitting| sitting.note_downloaded());
        }
        report.set(saved.err());
    });
    let leave = seat.does(|seat| {
        let question =
            "Start afresh for another person? You will no longer see or download these answers.";
        if browser::window().confirm_with_message(question) == Ok(true) {
            seat.desk.dispatch(Action::Leave);
        }
    });
    let resume = seat
        .does(move |seat| seat.go_to(seat.sitting.open_positions().next().unwrap_or(count - 1)));

    let (state, title, message) = match &*attempt {
        _ if is_sent => (
            "sent",
            "Thank you",
            "Your answers have been received. You may close this page.",
        ),
        Attempt::Sending => (
            "sending",
            "Sending your answers",
            "Please keep this page open.",
        ),
        _ if sitting.is_downloaded() => (
            "downloaded",
            "Thank you",
            "Please send the downloaded file to whoever invited you.",
        ),
        Attempt::None if open > 0 => (
            "open",
            "Not finished yet",
            "You can go on now or later, or hand in what you have.",
        ),
        _ => (
            "unsent",
            "One step left",
            "Please download your answers, and send the file to whoever invited you.",
        ),
    };
    let primary = |is_primary: bool| classes!(is_primary.then_some("primary"));
    html! {
        <main class="study" data-state={state}><div class="stack narrow">
            <h1 tabindex="-1" ref={heading}>{title}</h1>
            <p class="prose" role="status">{message}</p>
            if open > 0 { <p>{format!("You have answered {} of {count} questions.", count - open)}</p> }
            if let Attempt::Failed(cause) = &*attempt {
                <Notice tone={Tone::Fault}>{format!("Your answers were not sent: {cause}. Nothing is lost.")}</Notice>
            }
            if let Some(cause) = &*save_error {
                <Notice tone={Tone::Fault}>{format!("The download failed: {cause}")}</Notice>
            }
            if !is_sent { {storage_warning(seat)} }
            <div class="row">
                if open < count {
                    <button type="button" name="download" class={primary(state == "unsent")} onclick={download}>
                        {if is_sent { "Download a copy" } else { "Download my answers" }}
                    </button>
                    if can_send && !is_sent && *attempt != Attempt::Sending {
                        <button type="button" name="send" onclick={send.reform(|_| ())}>
                            {if *attempt == Attempt::None { "Send my answers" } else { "Try sending again" }}
                        </button>
                    }
                }
                <button type="button" name="back" class={primary(open > 0)} onclick={resume}>
                    {if open > 0 { "Go on" } else { "Change an answer" }}
                </button>
            </div>
            <div class="row spread quiet small">
                <span>{"Your random number: "}<code>{sitting.participant()}</code></span>
                if is_sent || sitting.is_downloaded() {
                    <button type="button" name="leave" class="plain" onclick={leave}>{"Start for another person"}</button>
                }
            </div>
        </div></main>
    }
}
