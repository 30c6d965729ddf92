//! The annotator's keyboard.
//!
//! Keys go to the window and act on the work as it then stands, so none is lost or given to the
//! wrong text while the next one is being drawn.

use utter_shared::study::{Mistake, Sitting, Task};
use utter_web::browser;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::Element;
use yew::prelude::*;

use crate::desk::{Action, Desk};
use crate::marking::label;

fn action(task: Task, event: &KeyboardEvent) -> Option<Action> {
    let target = event.target_dyn_into::<Element>();
    let is_in = |selector| (target.as_ref()).is_some_and(|t| t.matches(selector) == Ok(true));
    if event.ctrl_key() || event.alt_key() || event.meta_key() || is_in("[type=number]") {
        return None;
    }
    let change: Box<dyn FnOnce(&mut Sitting)> = match (task, event.key().to_uppercase().as_str()) {
        (_, "ENTER") if is_in("button, summary") => return None,
        (_, "ENTER") => Box::new(Sitting::go_on),
        (_, "ARROWLEFT") => Box::new(Sitting::go_back),
        (_, "ARROWRIGHT") => Box::new(Sitting::skip),
        (Task::NBest, "ARROWUP") => Box::new(|sitting| sitting.move_cursor(-1)),
        (Task::NBest, "ARROWDOWN") => Box::new(|sitting| sitting.move_cursor(1)),
        (Task::NBest, "Y") => Box::new(|sitting| sitting.mark(true)),
        (Task::NBest, "N") => Box::new(|sitting| sitting.mark(false)),
        (Task::Errors, key) => {
            let kind = Mistake::ALL
                .into_iter()
                .find(|&kind| label(kind)[..1] == *key)?;
            Box::new(move |sitting| sitting.toggle(kind))
        }
        _ => return None,
    };
    Some(Action::Change(change))
}

/// Listens for as long as an annotation's questions are on show.
#[hook]
pub fn use_keys(desk: &UseReducerHandle<Desk>) {
    let (task, dispatcher) = (desk.study.task, desk.dispatcher());
    let is_asking = desk
        .sitting
        .as_ref()
        .is_some_and(|s| s.question().is_some());
    use_effect_with(is_asking && task != Task::Survey, move |&is_wanted| {
        let listener = Closure::<dyn Fn(KeyboardEvent)>::new(move |event: KeyboardEvent| {
            if let Some(action) = action(task, &event) {
                event.prevent_default();
                // A key that is held down would mark texts that nobody has read.
                if !event.repeat() {
                    dispatcher.dispatch(action);
                }
            }
        });
        browser::window().set_onkeydown(is_wanted.then(|| listener.as_ref().unchecked_ref()));
        move || {
            browser::window().set_onkeydown(None);
            drop(listener);
        }
    });
}
