//! Runs a model file on the CPU, raw and under the guard.

use std::error::Error;

use utter_shared::neural::{Device, Generator, Model};
use utter_shared::record::parse_mr;
use utter_shared::system::{Mode, Options, System};

/// Any `model.safetensors` that `utter train` wrote will do.
const MODEL: &[u8] = include_bytes!("../../models/e2e-word.safetensors");

fn main() -> Result<(), Box<dyn Error>> {
    let (model, weights) = Model::from_bytes(MODEL)?;
    let mut system = System::Neural(Box::new(Generator::new(model, weights, &Device::Cpu)?));
    let records = [parse_mr("name[The Owl], eatType[pub], food[Peruvian]")?];
    for mode in [Mode::Raw, Mode::Guarded] {
        let options = Options {
            mode,
            ..Options::default()
        };
        // Only a GPU makes this wait, so any executor will do.
        for output in pollster::block_on(system.describe(&records, &options))? {
            let (text, source) = (output.description.text, output.description.source);
            println!(
                "{mode:?}, by {source:?}, {} errors: {text}",
                output.errors.len()
            );
        }
    }
    Ok(())
}

#[test]
fn it_runs() {
    assert!(main().is_ok());
}
