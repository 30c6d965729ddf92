//! The worker that runs models on WebAssembly SIMD.

use utter_shared::neural::Device;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub async fn answer(request: String, file: Vec<u8>) -> Result<String, String> {
    utter_inference::answer(&request, &file, async || Ok(Device::Cpu)).await
}

fn main() {
    console_error_panic_hook::set_once();
}
