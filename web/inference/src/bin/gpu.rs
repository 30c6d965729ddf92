//! The worker that runs models on WebGPU.

use utter_shared::neural::{Device, Gpu};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub async fn answer(request: String, file: Vec<u8>) -> Result<String, String> {
    utter_inference::answer(&request, &file, async || Gpu::open().await.map(Device::Gpu)).await
}

fn main() {
    console_error_panic_hook::set_once();
}
