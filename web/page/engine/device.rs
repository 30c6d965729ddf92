//! Which processor a model runs on.

use std::cell::{LazyCell, RefCell};

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};
use js_sys::{Function, Object, Reflect};
use utter_web::browser::window;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::UrlSearchParams;

use super::offline::awaited;

/// A model's bytes times the records. Below this, the CPU has finished before the larger worker
/// for WebGPU has started.
const WORTH_A_GPU: u64 = 8_000_000;

/// What the user asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    Auto,
    WebGpu,
    Cpu,
}

impl Wish {
    pub const ALL: [Self; 3] = [Self::Auto, Self::WebGpu, Self::Cpu];

    pub fn key(self) -> &'static str {
        ["auto", "webgpu", "cpu"][self as usize]
    }

    pub fn label(self) -> &'static str {
        ["Automatic", "WebGPU", "CPU"][self as usize]
    }

    pub fn named(key: &str) -> Self {
        let found = Self::ALL.into_iter().find(|wish| wish.key() == key);
        found.unwrap_or(Self::Auto)
    }

    pub fn in_address() -> Self {
        let query = window().location().search().unwrap_or_default();
        let query = UrlSearchParams::new_with_str(&query).ok();
        Self::named(
            &query
                .and_then(|query| query.get("device"))
                .unwrap_or_default(),
        )
    }
}

/// Where a model ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Processor {
    WebGpu,
    Cpu,
}

impl Processor {
    pub fn key(self) -> &'static str {
        ["webgpu", "cpu"][self as usize]
    }

    pub fn label(self) -> &'static str {
        ["WebGPU", "CPU"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Adapter {
    Hardware,
    Software,
}

thread_local! {
    static ADAPTER: LazyCell<Shared<LocalBoxFuture<'static, Option<Adapter>>>> =
        LazyCell::new(|| adapter().boxed_local().shared());
    /// Why WebGPU failed, after which it is not tried again unasked.
    static GPU_FAULT: RefCell<Option<String>> = RefCell::default();
}

/// Asked before the worker is downloaded. `web-sys` has WebGPU only among its unstable parts.
async fn adapter() -> Option<Adapter> {
    let get = |object: &JsValue, key: &str| Reflect::get(object, &key.into()).ok();
    let gpu = get(&window().navigator(), "gpu")?;
    let request: Function = get(&gpu, "requestAdapter")?.dyn_into().ok()?;
    let adapter: Object = awaited(request.call0(&gpu).ok()?.unchecked_into())
        .await
        .ok()?;
    let info = get(&adapter, "info").unwrap_or_default();
    let says = |key, value: JsValue| get(&info, key) == Some(value);
    let is_software =
        says("isFallbackAdapter", true.into()) || says("architecture", "swiftshader".into());
    Some(if is_software {
        Adapter::Software
    } else {
        Adapter::Hardware
    })
}

/// The processor for so much work, or why the CPU must stand in for WebGPU.
pub async fn choose(wish: Wish, work: u64) -> Result<Processor, String> {
    if wish == Wish::Cpu || wish == Wish::Auto && work < WORTH_A_GPU {
        return Ok(Processor::Cpu);
    }
    match (wish, ADAPTER.with(|adapter| Shared::clone(adapter)).await) {
        (Wish::Auto, None | Some(Adapter::Software)) => Ok(Processor::Cpu),
        (_, None) => Err("this browser offers no GPU adapter".into()),
        _ => GPU_FAULT
            .with_borrow(Clone::clone)
            .map_or(Ok(Processor::WebGpu), Err),
    }
}

pub fn distrust_gpu(cause: &str) {
    GPU_FAULT.set(Some(cause.into()));
}

pub fn trust_gpu_again() {
    GPU_FAULT.set(None);
}
