//! A worker's models, on whichever device its binary opens.

use std::cell::Cell;
use std::collections::HashMap;
use std::error::Error;

use utter_shared::neural::{Device, DeviceError, Generator, Model};
use utter_shared::system::System;
use utter_wire::{Described, ModelRequest};

#[derive(Default)]
struct Models {
    device: Option<Device>,
    systems: HashMap<String, System>,
}

thread_local! {
    static MODELS: Cell<Models> = Cell::default();
}

/// Answers a [`ModelRequest`]. The page sends the next only after this answer.
pub async fn answer(
    request: &str,
    file: &[u8],
    open: impl AsyncFnOnce() -> Result<Device, DeviceError>,
) -> Result<String, String> {
    let mut models = MODELS.take();
    let answer = models.answer(request, file, open).await;
    MODELS.set(models);
    answer.map_err(|error| error.to_string())
}

impl Models {
    async fn answer(
        &mut self,
        request: &str,
        file: &[u8],
        open: impl AsyncFnOnce() -> Result<Device, DeviceError>,
    ) -> Result<String, Box<dyn Error>> {
        match serde_json::from_str(request)? {
            ModelRequest::Load { model: name } => {
                let (model, weights) = Model::from_bytes(file)?;
                let device = match &self.device {
                    Some(device) => device,
                    None => self.device.insert(open().await?),
                };
                let generator = Generator::new(model, weights, device)?;
                (self.systems).insert(name, System::Neural(Box::new(generator)));
                Ok(String::new())
            }
            ModelRequest::Describe {
                model,
                records,
                options,
                plan,
            } => {
                let system = (self.systems.get_mut(&model)).ok_or("the model is not loaded")?;
                let outputs = match plan.zip(records.first()) {
                    Some((plan, record)) => vec![system.realise(record, &plan, &options).await?],
                    None => system.describe(&records, &options).await?,
                };
                let n_best = outputs.iter().take(1).flat_map(|output| &output.n_best);
                let reports = n_best.map(|other| system.checker().check(&records[0], &other.text));
                let reports = reports.collect();
                Ok(serde_json::to_string(&Described { outputs, reports })?)
            }
        }
    }
}
