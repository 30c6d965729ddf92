//! The worker, and the messages between it and the page.

use serde::{Deserialize, Serialize};
use utter_shared::record::Record;
use utter_shared::system::{Mode, Options, Output};
use yew_agent::reactor::{ReactorScope, reactor};

/// A record to describe, and how.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    /// Each property with its value.
    pub attributes: Vec<(String, String)>,
    pub mode: Mode,
}

impl Job {
    pub fn record(&self) -> Record {
        let pairs = self.attributes.iter();
        Record::from_attributes(pairs.map(|(property, value)| (&**property, &**value)))
    }

    pub fn options(&self) -> Options {
        Options {
            mode: self.mode,
            ..Options::default()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Processor {
    WebGpu,
    Cpu,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// A shipped model's name.
    pub model: String,
    pub job: Job,
    pub wanted: Processor,
}

/// A system's output, with how it was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub output: Output,
    pub milliseconds: f64,
    /// Where a model ran; `None` for a template.
    pub processor: Option<Processor>,
    /// Why the CPU took over from WebGPU.
    pub notice: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reply {
    /// The model is downloaded, and the work begins.
    Working,
    Done(Box<Answer>),
    Failed(String),
}

/// Answers one request at a time. The page's own build has only this type, and no model code.
#[reactor(Inference)]
pub async fn inference(scope: ReactorScope<Request, Reply>) {
    #[cfg(feature = "neural")]
    crate::engine::serve(scope).await;
    #[cfg(not(feature = "neural"))]
    drop(scope);
}
