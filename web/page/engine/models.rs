//! Having any system write texts: templates here, and models in a worker.

use utter_shared::check::Report;
use utter_shared::plan::Plan;
use utter_shared::record::Record;
use utter_shared::site::Manifest;
use utter_shared::system::{Options, Output, System};
use utter_web::browser::window;
use utter_web::parts::Same;
use utter_wire::{Described, ModelRequest};

use super::device::{self, Processor, Wish};
use super::download::download;
use super::station::{Cargo, Station, json};
use crate::hooks::Progress;
use crate::state::State;
use crate::writer::{Kind, Weights, Writer};

/// Who is to write, how, and where.
#[derive(Clone, PartialEq)]
pub struct Job {
    site: Same<Manifest>,
    wish: Wish,
    pub writer: Writer,
    pub options: Options,
    pub plan: Option<Plan>,
    /// The records of the whole job, of which one call may have only some.
    pub size: usize,
}

impl Job {
    pub fn new(state: &State, writer: &Writer, options: Options) -> Self {
        Self {
            site: state.site.clone(),
            wish: if writer.is_model() {
                state.wish
            } else {
                Wish::Cpu
            },
            writer: writer.clone(),
            options,
            plan: None,
            size: 1,
        }
    }
}

pub struct Written {
    pub outputs: Vec<Output>,
    /// What the check finds in each of a model's n best.
    pub reports: Vec<Report>,
    pub milliseconds: f64,
    /// Where a model ran.
    pub processor: Option<Processor>,
    /// Why the CPU took over from WebGPU.
    pub gpu_fault: Option<String>,
}

pub async fn write(job: &Job, records: &[Record], progress: &Progress) -> Result<Written, String> {
    let mut system = match &job.writer.kind {
        Kind::Model(weights) => return on_best_device(job, weights, records, progress).await,
        Kind::Pack(pack) => System::Pack(pack.get().map_err(ToString::to_string)?.clone()),
        Kind::Rules => System::Rules,
    };
    let now = || window().performance().map_or(0.0, |clock| clock.now());
    let start = now();
    let outputs = system.describe(records, &job.options).await;
    Ok(Written {
        outputs: outputs.map_err(|error| error.to_string())?,
        reports: Vec::new(),
        milliseconds: now() - start,
        processor: None,
        gpu_fault: None,
    })
}

async fn on_best_device(
    job: &Job,
    weights: &Weights,
    records: &[Record],
    progress: &Progress,
) -> Result<Written, String> {
    let bytes = match weights {
        Weights::OnSite(asset) => asset.bytes,
        Weights::Dropped(file) => file.length().into(),
    };
    let run = |processor| on_device(job, weights, records, processor, progress);
    let (gpu_fault, has_tried) = match device::choose(job.wish, bytes * job.size as u64).await {
        Ok(Processor::WebGpu) => match run(Processor::WebGpu).await {
            Ok(written) => return Ok(written),
            Err(cause) => (Some(cause), true),
        },
        other => (other.err(), false),
    };
    let written = run(Processor::Cpu).await?;
    // Only now is it known that the model itself is not at fault.
    if let Some(cause) = gpu_fault.as_ref().filter(|_| has_tried) {
        device::distrust_gpu(cause);
    }
    Ok(Written {
        gpu_fault,
        ..written
    })
}

async fn on_device(
    job: &Job,
    weights: &Weights,
    records: &[Record],
    processor: Processor,
    progress: &Progress,
) -> Result<Written, String> {
    let station = match processor {
        Processor::WebGpu => Station::Gpu,
        Processor::Cpu => Station::Cpu,
    };
    let mut assets = station.code(&job.site)?.to_vec();
    if let Weights::OnSite(asset) = weights {
        assets.push(asset);
    }
    let files = download("the model", &assets, progress).await?;
    let model = job.writer.name.to_string();
    let cargo = Cargo {
        place: model.clone(),
        request: json(&ModelRequest::Load {
            model: model.clone(),
        }),
        file: match weights {
            Weights::OnSite(_) => files[2].clone(),
            Weights::Dropped(file) => (**file).clone(),
        },
    };
    let request = ModelRequest::Describe {
        model,
        records: records.to_vec(),
        options: job.options,
        plan: job.plan.clone(),
    };
    let answer = station.ask(&files, Some(cargo), &request).await;
    let answer = answer.map_err(|cause| match processor {
        Processor::Cpu => format!("{}: {cause}", job.writer.name),
        // The rest is a trace for programmers.
        Processor::WebGpu => cause.lines().next().unwrap_or_default().into(),
    })?;
    let Described { outputs, reports } = answer.parse()?;
    Ok(Written {
        outputs,
        reports,
        milliseconds: answer.milliseconds,
        processor: Some(processor),
        gpu_fault: None,
    })
}
