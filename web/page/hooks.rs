//! State that callbacks change, and work that a newer edit cancels.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

use futures::FutureExt;
use futures::future::abortable;
use utter_web::parts::Same;
use yew::prelude::*;

/// A value as it was at this render. Changes always apply to the newest one.
pub struct Store<T> {
    seen: Rc<T>,
    newest: Rc<RefCell<Rc<T>>>,
    redraw: UseForceUpdateHandle,
}

#[hook]
pub fn use_store<T: 'static, F: FnOnce() -> T>(first: F) -> Store<T> {
    let newest = use_mut_ref(|| Rc::new(first()));
    let seen = newest.borrow().clone();
    let redraw = use_force_update();
    Store {
        seen,
        newest,
        redraw,
    }
}

impl<T: Clone + 'static> Store<T> {
    pub fn update(&self, change: impl FnOnce(&mut T)) {
        let mut value = T::clone(&self.newest.borrow());
        change(&mut value);
        *self.newest.borrow_mut() = Rc::new(value);
        self.redraw.force_update();
    }

    /// A callback that makes a change.
    pub fn on<E>(&self, change: impl Fn(&mut T, E) + 'static) -> Callback<E> {
        let store = self.clone();
        Callback::from(move |event| store.update(|value| change(value, event)))
    }
}

impl<T> Clone for Store<T> {
    fn clone(&self) -> Self {
        Self {
            seen: self.seen.clone(),
            newest: self.newest.clone(),
            redraw: self.redraw.clone(),
        }
    }
}

impl<T> PartialEq for Store<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.seen, &other.seen)
    }
}

impl<T> Deref for Store<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.seen
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Status {
    #[default]
    Working,
    /// In bytes.
    Downloading {
        what: AttrValue,
        done: u64,
        total: u64,
    },
    Done,
    Failed(String),
}

/// How a task tells what it is doing.
pub type Progress = Callback<Status>;

pub struct Task<T> {
    /// The last result, which is for older inputs unless the status is `Done`.
    pub value: Option<Same<T>>,
    pub status: Status,
    pub retry: Callback<MouseEvent>,
}

impl<T> Task<T> {
    /// The result for the present inputs.
    pub fn done(&self) -> Option<&Same<T>> {
        self.value.as_ref().filter(|_| self.status == Status::Done)
    }

    /// For `aria-busy`.
    pub fn busy(&self) -> &'static str {
        match self.status {
            Status::Done | Status::Failed(_) => "false",
            _ => "true",
        }
    }
}

/// Runs `work` for each new value of `inputs`, and drops any that is still going.
#[hook]
pub fn use_task<I, T, W, F>(inputs: I, work: W) -> Task<T>
where
    I: Clone + PartialEq + 'static,
    T: 'static,
    W: FnOnce(I, Progress) -> F + 'static,
    F: Future<Output = Result<T, String>> + 'static,
{
    let attempt = use_state(|| 0);
    // New inputs get a new status at once, so that no render takes an old result for theirs.
    let status = use_memo((inputs.clone(), *attempt), |_| {
        RefCell::new(Status::Working)
    });
    let (value, redraw) = (use_mut_ref(|| None), use_force_update());
    let result = value.clone();
    use_effect_with(Same::from(status.clone()), move |status| {
        let status = status.clone();
        let progress = Callback::from(move |now| {
            status.replace(now);
            redraw.force_update();
        });
        let (work, handle) = abortable(work(inputs, progress.clone()).map(move |outcome| {
            let status = outcome.as_ref().err().cloned();
            result.replace(outcome.ok().map(Same::new));
            progress.emit(status.map_or(Status::Done, Status::Failed));
        }));
        yew::platform::spawn_local(work.map(drop));
        move || handle.abort()
    });
    let (value, status) = (value.borrow().clone(), status.borrow().clone());
    let retry = Callback::from(move |_| attempt.set(*attempt + 1));
    Task {
        value,
        status,
        retry,
    }
}
