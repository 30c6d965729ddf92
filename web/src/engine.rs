//! The worker's side: fetching models, opening WebGPU, and falling back to the CPU.

use std::collections::HashMap;
use std::error::Error;

use futures::{SinkExt, StreamExt};
use utter_shared::neural::{Device, Generator, Gpu, Model};
use utter_shared::system::System;
use web_time::Instant;
use yew_agent::reactor::ReactorScope;

use crate::inference::{Answer, Processor, Reply, Request};

type Failure = Box<dyn Error>;

#[derive(Default)]
struct Engine {
    files: HashMap<String, Vec<u8>>,
    /// On `device`.
    systems: HashMap<String, System>,
    device: Option<Device>,
    notice: Option<String>,
}

pub async fn serve(mut scope: ReactorScope<Request, Reply>) {
    let mut engine = Engine::default();
    while let Some(request) = scope.next().await {
        let mut answer = async || {
            engine.fetch(&request.model).await?;
            scope.send(Reply::Working).await?;
            engine.answer(&request).await
        };
        let reply = match answer().await {
            Ok(answer) => Reply::Done(Box::new(answer)),
            Err(error) => Reply::Failed(error.to_string()),
        };
        if scope.send(reply).await.is_err() {
            break;
        }
    }
}

impl Engine {
    async fn fetch(&mut self, model: &str) -> Result<(), Failure> {
        if !self.files.contains_key(model) {
            let address = format!("models/{model}.safetensors");
            let response = gloo_net::http::Request::get(&address).send().await?;
            if !response.ok() {
                let status = response.status();
                return Err(format!("the server answered {status} for {address}").into());
            }
            self.files
                .insert(model.to_owned(), response.binary().await?);
        }
        Ok(())
    }

    async fn answer(&mut self, request: &Request) -> Result<Answer, Failure> {
        if request.wanted == Processor::WebGpu && self.notice.is_none() {
            match self.on_gpu(request).await {
                Ok(answer) => return Ok(answer),
                Err(error) => self.notice = Some(error.to_string()),
            }
            self.systems.clear();
        }
        self.describe(request, &Device::Cpu).await
    }

    async fn on_gpu(&mut self, request: &Request) -> Result<Answer, Failure> {
        let device = match self.device.clone() {
            Some(device) => device,
            None => self.device.insert(Device::Gpu(Gpu::open().await?)).clone(),
        };
        self.describe(request, &device).await
    }

    async fn describe(&mut self, request: &Request, device: &Device) -> Result<Answer, Failure> {
        let name = &request.model;
        if !self.systems.contains_key(name) {
            let (model, weights) = Model::from_bytes(&self.files[name])?;
            let generator = Generator::new(model, weights, device)?;
            (self.systems).insert(name.clone(), System::Neural(Box::new(generator)));
        }
        let system = self
            .systems
            .get_mut(name)
            .ok_or("the model is not loaded")?;
        let (records, start) = ([request.job.record()], Instant::now());
        let mut outputs = system.describe(&records, &request.job.options()).await?;
        Ok(Answer {
            output: outputs.pop().ok_or("the model gave no output")?,
            milliseconds: start.elapsed().as_secs_f64() * 1000.0,
            processor: Some(match device {
                Device::Cpu => Processor::Cpu,
                Device::Gpu(_) => Processor::WebGpu,
            }),
            notice: self.notice.clone(),
        })
    }
}
