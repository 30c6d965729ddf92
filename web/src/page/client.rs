//! The page's side of the worker: only the newest job is sent, and silence is a failure.

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedSender, unbounded};
use futures::future::{Either, select};
use gloo_timers::future::TimeoutFuture;
use yew::Callback;
use yew_agent::Spawnable;
use yew_agent::reactor::ReactorBridge;

use crate::inference::{Answer, Inference, Job, Processor, Reply, Request};

/// A worker that fails to load, or that a driver crashes, never answers.
const DOWNLOAD_PATIENCE_MS: u32 = 120_000;
const WORK_PATIENCE_MS: u32 = 60_000;

/// A model's answer to a job, or why it has none.
pub type Outcome = (Job, Result<Answer, String>);

/// Starts a worker for a model. It ends when the returned sender is dropped.
pub fn start(model: &'static str, done: Callback<Outcome>) -> UnboundedSender<Job> {
    let (sender, mut jobs) = unbounded();
    yew::platform::spawn_local(async move {
        let mut client = Client {
            model,
            bridge: spawn(),
            wanted: wanted_processor(),
            notice: None,
        };
        while let Some(mut job) = jobs.next().await {
            while let Ok(newer) = jobs.try_recv() {
                job = newer;
            }
            let answer = client.ask(&job).await;
            done.emit((job, answer));
        }
    });
    sender
}

/// WebGPU, unless the address has `?device=cpu`.
fn wanted_processor() -> Processor {
    let device = web_sys::window()
        .and_then(|window| window.location().search().ok())
        .and_then(|search| web_sys::UrlSearchParams::new_with_str(&search).ok())
        .and_then(|parameters| parameters.get("device"));
    match device.as_deref() {
        Some("cpu") => Processor::Cpu,
        _ => Processor::WebGpu,
    }
}

fn spawn() -> ReactorBridge<Inference> {
    let spawner = Inference::spawner();
    spawner
        .with_loader(true)
        .as_module(false)
        .spawn("./worker_loader.js")
}

struct Client {
    model: &'static str,
    bridge: ReactorBridge<Inference>,
    wanted: Processor,
    notice: Option<String>,
}

impl Client {
    async fn ask(&mut self, job: &Job) -> Result<Answer, String> {
        self.send(job);
        let mut is_working = false;
        loop {
            let patience = if is_working {
                WORK_PATIENCE_MS
            } else {
                DOWNLOAD_PATIENCE_MS
            };
            let reply = match select(self.bridge.next(), TimeoutFuture::new(patience)).await {
                Either::Left((reply, _)) => reply,
                Either::Right(_) => None,
            };
            match reply {
                Some(Reply::Working) => is_working = true,
                Some(Reply::Failed(cause)) => return Err(cause),
                Some(Reply::Done(mut answer)) => {
                    answer.notice = answer.notice.or(self.notice.clone());
                    return Ok(*answer);
                }
                None => {
                    self.bridge = spawn();
                    if !(is_working && self.wanted == Processor::WebGpu) {
                        return Err("its worker did not answer; reload the page".into());
                    }
                    (self.wanted, is_working) = (Processor::Cpu, false);
                    self.notice = Some("WebGPU did not answer".into());
                    self.send(job);
                }
            }
        }
    }

    fn send(&self, job: &Job) {
        self.bridge.send_input(Request {
            model: self.model.to_owned(),
            job: job.clone(),
            wanted: self.wanted,
        });
    }
}
