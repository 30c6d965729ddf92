//! A worker behind a queue. It starts on demand, and starts again after a crash.

use std::collections::HashMap;
use std::pin::pin;

use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures::channel::oneshot;
use futures::future::{Either, pending, select};
use futures::{FutureExt, StreamExt};
use gloo_events::EventListener;
use gloo_timers::future::TimeoutFuture;
use js_sys::{Array, Date, Object, Reflect, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use utter_shared::site::{Asset, Manifest};
use utter_web::browser::{cause, object_address};
use wasm_bindgen::JsValue;

/// A GPU driver that hangs says nothing.
const GPU_PATIENCE_MS: u32 = 120_000;
/// The least time for which work that nobody waits for may go on.
const LEAST_GRACE_MS: f64 = 250.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Station {
    Tables,
    Cpu,
    Gpu,
}

/// A file that a worker must hold before it can answer.
pub struct Cargo {
    /// A worker holds one file in each place.
    pub place: String,
    /// What hands the file over, as JSON.
    pub request: String,
    pub file: Uint8Array,
}

pub struct Answer {
    pub value: JsValue,
    pub milliseconds: f64,
}

struct Errand {
    /// The worker's script and its WebAssembly.
    code: [Uint8Array; 2],
    cargo: Option<Cargo>,
    request: String,
    reply: oneshot::Sender<Result<Answer, String>>,
}

enum Failure {
    /// The worker can go on.
    Refusal(String),
    Crash(String),
}

thread_local! {
    static QUEUES: [UnboundedSender<Errand>; 3] =
        [Station::Tables, Station::Cpu, Station::Gpu].map(|station| {
            let (queue, errands) = unbounded();
            yew::platform::spawn_local(station.serve(errands));
            queue
        });
}

pub fn json(request: &impl Serialize) -> String {
    serde_json::to_string(request).expect("requests have string keys")
}

impl Answer {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, String> {
        serde_json::from_str(&self.value.as_string().unwrap_or_default())
            .map_err(|error| format!("the worker's answer makes no sense ({error})"))
    }
}

impl Station {
    /// Its script and its WebAssembly.
    pub fn code(self, site: &Manifest) -> Result<[&Asset; 2], String> {
        let name = ["tables", "cpu", "gpu"][self as usize];
        let find = |file: String| {
            let found = site.code.iter().find(|asset| asset.file == file);
            found.ok_or_else(|| format!("this site lacks {file}"))
        };
        Ok([
            find(format!("{name}.js"))?,
            find(format!("{name}_bg.wasm"))?,
        ])
    }

    /// `code` starts with the files of [`Self::code`]. To drop the future cancels the request.
    pub async fn ask(
        self,
        code: &[Uint8Array],
        cargo: Option<Cargo>,
        request: &impl Serialize,
    ) -> Result<Answer, String> {
        let (reply, answer) = oneshot::channel();
        let (code, request) = ([code[0].clone(), code[1].clone()], json(request));
        let errand = Errand {
            code,
            cargo,
            request,
            reply,
        };
        drop(QUEUES.with(|queues| queues[self as usize].unbounded_send(errand)));
        answer.await.map_err(|_| "the worker has gone")?
    }

    async fn serve(self, mut errands: UnboundedReceiver<Errand>) {
        let mut worker = None;
        while let Some(mut errand) = errands.next().await {
            if errand.reply.is_canceled() {
                continue;
            }
            let outcome = match self.run(&mut worker, &mut errand).await {
                Ok(answer) => Ok(answer),
                // A worker can open a GPU only once, so it cannot recover.
                Err(Failure::Refusal(cause)) if self != Self::Gpu => Err(cause),
                Err(Failure::Refusal(cause) | Failure::Crash(cause)) => {
                    worker = None;
                    Err(cause)
                }
            };
            drop(errand.reply.send(outcome));
        }
    }

    async fn run(
        self,
        worker: &mut Option<Worker>,
        errand: &mut Errand,
    ) -> Result<Answer, Failure> {
        let start = Date::now();
        let worker = match worker {
            Some(worker) => worker,
            None => worker.insert(Worker::start(self, &errand.code).await?),
        };
        if let Some(cargo) = errand.cargo.take() {
            worker.load(cargo).await?;
        }
        worker.start_up_ms += Date::now() - start;
        if errand.reply.is_canceled() {
            return Ok(Answer {
                value: JsValue::NULL,
                milliseconds: 0.0,
            });
        }
        // Work cannot be interrupted. It is ended with its worker, once waiting for it has cost
        // as much as starting again will.
        let grace = worker.start_up_ms.max(LEAST_GRACE_MS) as u32;
        let given_up = errand
            .reply
            .cancellation()
            .then(|()| TimeoutFuture::new(grace));
        let nothing = Uint8Array::new_with_length(0);
        match select(pin!(worker.call(&errand.request, &nothing)), given_up).await {
            Either::Left((answer, _)) => answer,
            Either::Right(_) => Err(Failure::Crash("it was cancelled".into())),
        }
    }
}

struct Worker {
    station: Station,
    thread: web_sys::Worker,
    events: UnboundedReceiver<JsValue>,
    _listeners: [EventListener; 2],
    held: HashMap<String, Cargo>,
    start_up_ms: f64,
}

impl Worker {
    async fn start(station: Station, [script, wasm]: &[Uint8Array; 2]) -> Result<Self, Failure> {
        let script = [&script.to_vec()[..], b"\n", include_bytes!("shell.js")].concat();
        let address = object_address("text/javascript", &script);
        let thread = address.and_then(|address| web_sys::Worker::new(&address));
        let thread = thread.map_err(|error| Failure::Crash(cause(error)))?;
        let (sender, events) = unbounded();
        let listen = |kind| {
            let sender = sender.clone();
            EventListener::new(&thread, kind, move |event| {
                drop(sender.unbounded_send(event.into()))
            })
        };
        let mut worker = Self {
            _listeners: ["message", "error"].map(listen),
            station,
            thread,
            events,
            held: HashMap::new(),
            start_up_ms: 0.0,
        };
        worker.call("", wasm).await?;
        Ok(worker)
    }

    async fn load(&mut self, cargo: Cargo) -> Result<(), Failure> {
        let is_it =
            |held: &Cargo| held.request == cargo.request && Object::is(&held.file, &cargo.file);
        if !self.held.remove(&cargo.place).as_ref().is_some_and(is_it) {
            self.call(&cargo.request, &cargo.file).await?;
        }
        self.held.insert(cargo.place.clone(), cargo);
        Ok(())
    }

    async fn call(&mut self, request: &str, file: &Uint8Array) -> Result<Answer, Failure> {
        let sent = self.thread.post_message(&Array::of2(&request.into(), file));
        sent.map_err(|error| Failure::Crash(cause(error)))?;
        let silence = match self.station {
            Station::Gpu => TimeoutFuture::new(GPU_PATIENCE_MS).left_future(),
            _ => pending().right_future(),
        };
        let Either::Left((Some(event), _)) = select(self.events.next(), silence).await else {
            return Err(Failure::Crash("the GPU stopped answering".into()));
        };
        let get =
            |object: &JsValue, key: &str| Reflect::get(object, &key.into()).unwrap_or_default();
        let data = get(&event, "data");
        if let Some(milliseconds) = get(&data, "milliseconds").as_f64() {
            return Ok(Answer {
                value: get(&data, "answer"),
                milliseconds,
            });
        }
        if let Some(cause) = get(&data, "refusal").as_string() {
            return Err(Failure::Refusal(cause));
        }
        let cause = get(&data, "crash")
            .as_string()
            .or(get(&event, "message").as_string());
        let cause = cause.unwrap_or_else(|| "its script did not load".into());
        Err(Failure::Crash(format!("the worker stopped ({cause})")))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.thread.terminate();
    }
}
