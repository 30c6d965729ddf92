//! The participant's work, which goes to the browser's storage at every change.

use std::rc::Rc;

use utter_shared::study::{Field, Sitting, Stored, Study};
use utter_web::browser;
use utter_web::parts::Same;
use yew::prelude::*;

pub enum Action {
    Consent,
    Change(Box<dyn FnOnce(&mut Sitting)>),
    /// Makes way for another participant at the same browser.
    Leave,
}

#[derive(PartialEq)]
pub struct Desk {
    pub study: Same<Study>,
    /// None until the participant consents.
    pub sitting: Option<Same<Sitting>>,
    /// Whether the storage has the work as it stands.
    pub is_kept: bool,
}

fn storage_key(study: &Study) -> String {
    format!("utter-study-{}", study.id)
}

fn stored_text(study: &Study) -> Option<String> {
    browser::storage()?.get_item(&storage_key(study)).ok()?
}

fn stored(study: &Study) -> Option<Sitting> {
    let sitting = Sitting::from_json(&stored_text(study)?).ok();
    sitting.filter(|sitting| sitting.is_of(study))
}

fn random_bytes() -> [u8; 32] {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("every browser with WebAssembly has random numbers");
    bytes
}

/// Moves whatever is stored to a key of its own, so that no one's work is ever written over.
fn put_away(study: &Study) -> Option<()> {
    let (text, storage, key) = (stored_text(study)?, browser::storage()?, storage_key(study));
    let number = u64::from_le_bytes(*random_bytes().first_chunk()?);
    let _ = storage.set_item(&format!("{key}-{number:x}"), &text);
    storage.remove_item(&key).ok()
}

impl Desk {
    pub fn open(study: Same<Study>) -> Self {
        Self {
            sitting: stored(&study).map(Same::new),
            is_kept: true,
            study,
        }
    }
}

impl Reducible for Desk {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let study = self.study.clone();
        // Another tab may have answered more, but a change is meant for the question in this one.
        let mut latest = self.is_kept.then(|| stored(&study)).flatten();
        if let Some((latest, own)) = latest.as_mut().zip(self.sitting.as_deref()) {
            if latest.participant() != own.participant() {
                return Rc::new(Self::open(study));
            }
            if latest.position() != own.position() {
                latest.go_to(own.position());
            }
        }
        let mut sitting = latest.or_else(|| self.sitting.as_deref().cloned());
        match (action, &mut sitting) {
            (Action::Consent, None) => {
                put_away(&study);
                sitting = Some(Sitting::start(&study, random_bytes()));
            }
            (Action::Change(change), Some(sitting)) => change(sitting),
            (Action::Leave, _) => {
                put_away(&study);
                sitting = None;
            }
            (Action::Consent, Some(_)) | (Action::Change(_), None) => {}
        }
        let keep = |sitting: &Sitting| {
            let storage = browser::storage();
            storage.is_some_and(|s| s.set_item(&storage_key(&study), &sitting.to_json()).is_ok())
        };
        Rc::new(Self {
            is_kept: sitting.as_ref().is_none_or(keep),
            sitting: sitting.map(Same::new),
            study,
        })
    }
}

/// What every page after the consent works with.
#[derive(Clone, PartialEq)]
pub struct Seat {
    pub study: Same<Study>,
    pub sitting: Same<Sitting>,
    pub is_kept: bool,
    pub desk: UseReducerDispatcher<Desk>,
}

impl Seat {
    pub fn change(&self, change: impl FnOnce(&mut Sitting) + 'static) {
        self.desk.dispatch(Action::Change(Box::new(change)));
    }

    pub fn set(&self, question: usize, field: Field, value: u8) {
        self.change(move |sitting| sitting.set(question, field, value));
    }

    pub fn go_to(&self, position: usize) {
        self.change(move |sitting| sitting.go_to(position));
    }

    /// A callback that does something at this seat.
    pub fn does<E>(&self, act: impl Fn(&Self) + 'static) -> Callback<E> {
        let seat = self.clone();
        Callback::from(move |_| act(&seat))
    }
}
