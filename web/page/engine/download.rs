//! Fetching the site's files: once each, with progress, checked, and kept for next time.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use futures::FutureExt;
use futures::future::{Either, LocalBoxFuture, Shared, select};
use gloo_timers::future::TimeoutFuture;
use js_sys::Uint8Array;
use utter_shared::site::{Asset, MANIFEST_FILE, Manifest};
use utter_web::browser::{cause, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    ReadableStreamDefaultReader, ReadableStreamReadResult, RequestCache, RequestInit, Response,
};
use yew::AttrValue;

use super::offline::{awaited, cache};
use crate::hooks::{Progress, Status};

/// A connection that is silent for so long has failed.
const SILENCE_MS: u32 = 30_000;
const PROGRESS_MS: u32 = 100;

#[derive(Clone)]
struct Download {
    bytes: Shared<LocalBoxFuture<'static, Result<Uint8Array, String>>>,
    done: Rc<Cell<u64>>,
}

thread_local! {
    /// By address. One goes on when those who wait for it give up, as they do at each keystroke.
    static DOWNLOADS: RefCell<HashMap<String, Download>> = RefCell::default();
}

pub async fn manifest() -> Result<Manifest, String> {
    let bytes = fetch(MANIFEST_FILE, MANIFEST_FILE, &Cell::default()).await?;
    Manifest::parse(&bytes).map_err(|error| format!("{MANIFEST_FILE}: {error}"))
}

/// Some files side by side, with one bar for them all.
pub async fn download(
    what: &str,
    assets: &[&Asset],
    progress: &Progress,
) -> Result<Vec<Uint8Array>, String> {
    let downloads: Vec<_> = assets.iter().map(|asset| started(asset)).collect();
    let mut all = futures::future::try_join_all(downloads.iter().map(|one| one.bytes.clone()));
    let (what, mut has_shown) = (AttrValue::from(what.to_owned()), false);
    loop {
        if let Either::Left((files, _)) = select(&mut all, TimeoutFuture::new(PROGRESS_MS)).await {
            if has_shown {
                progress.emit(Status::Working);
            }
            return files;
        }
        has_shown = true;
        progress.emit(Status::Downloading {
            what: what.clone(),
            done: downloads.iter().map(|one| one.done.get()).sum(),
            total: assets.iter().map(|asset| asset.bytes).sum(),
        });
    }
}

fn started(asset: &Asset) -> Download {
    let start = || {
        let done = Rc::new(Cell::new(0));
        let (asset, counter) = (asset.clone(), done.clone());
        let bytes = async move {
            let bytes = obtain(&asset, &counter).await;
            if bytes.is_err() {
                DOWNLOADS.with_borrow_mut(|all| all.remove(&asset.address()));
            }
            bytes
        };
        let bytes = bytes.boxed_local().shared();
        yew::platform::spawn_local(bytes.clone().map(drop));
        Download { bytes, done }
    };
    DOWNLOADS.with_borrow_mut(|all| all.entry(asset.address()).or_insert_with(start).clone())
}

async fn obtain(asset: &Asset, done: &Cell<u64>) -> Result<Uint8Array, String> {
    // Some hosts minify scripts on their way.
    let is_sound = |bytes: &[u8]| asset.file.ends_with(".js") || asset.matches(bytes);
    let (address, cache) = (asset.address(), cache().await);
    if let Some(cache) = &cache
        && let Ok(kept) = awaited::<Response>(cache.match_with_str(&address)).await
        && let Ok(bytes) = body(&kept, done).await
        && is_sound(&bytes)
    {
        return Ok(Uint8Array::from(&bytes[..]));
    }
    let bytes = fetch(&asset.file, &address, done).await?;
    if !is_sound(&bytes) {
        return Err(format!(
            "{} arrived damaged, or the site has changed since this page was opened",
            asset.file
        ));
    }
    let bytes = Uint8Array::from(&bytes[..]);
    if let Some((cache, copy)) = cache.zip(Response::new_with_opt_buffer_source(Some(&bytes)).ok())
    {
        // A full disk only costs another download.
        drop(awaited::<JsValue>(cache.put_with_str(&address, &copy)).await);
    }
    Ok(bytes)
}

async fn fetch(name: &str, address: &str, done: &Cell<u64>) -> Result<Vec<u8>, String> {
    let failed = |error| {
        format!(
            "{name} could not be downloaded ({}); check your connection",
            cause(error)
        )
    };
    let options = RequestInit::new();
    // The browser's own cache may hold the very copy that was found damaged.
    options.set_cache(RequestCache::Reload);
    let response = patiently(window().fetch_with_str_and_init(address, &options)).await;
    let response: Response = response.map_err(failed)?.unchecked_into();
    if !response.ok() {
        return Err(format!(
            "the server answered {} for {name}",
            response.status()
        ));
    }
    body(&response, done).await.map_err(failed)
}

async fn body(response: &Response, done: &Cell<u64>) -> Result<Vec<u8>, JsValue> {
    let stream = response.body().ok_or("it has no contents")?;
    let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
    let mut bytes = Vec::new();
    loop {
        let part: ReadableStreamReadResult = patiently(reader.read()).await?.unchecked_into();
        if part.get_done() == Some(true) {
            return Ok(bytes);
        }
        bytes.extend(Uint8Array::from(part.get_value()).to_vec());
        done.set(bytes.len() as u64);
    }
}

async fn patiently(promise: js_sys::Promise) -> Result<JsValue, JsValue> {
    let answer = wasm_bindgen_futures::JsFuture::from(promise);
    match select(answer, TimeoutFuture::new(SILENCE_MS)).await {
        Either::Left((answer, _)) => answer,
        Either::Right(_) => Err("the server fell silent".into()),
    }
}
