//! Keeping the page itself, so that it opens with no connection. `offline.js` serves the copies.

use gloo_timers::future::TimeoutFuture;
use js_sys::{Array, Promise};
use utter_shared::site::{Asset, Manifest};
use utter_web::browser::window;
use utter_web::parts::Same;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Cache, PerformanceEntry, Request, Response, Url};

/// The first texts come first.
const DELAY_MS: u32 = 1000;

pub async fn awaited<T: JsCast>(promise: Promise) -> Result<T, JsValue> {
    JsFuture::from(promise).await?.dyn_into()
}

/// The address of the site's folder.
fn folder() -> Result<String, JsValue> {
    Ok(Url::new_with_base("./", &window().location().href()?)?.href())
}

/// This site's own. There is none on plain HTTP, or where the user forbids storage.
pub async fn cache() -> Option<Cache> {
    let caches = window()
        .caches()
        .ok()
        .filter(|caches| !caches.is_undefined())?;
    awaited(caches.open(&format!("utter {}", folder().ok()?)))
        .await
        .ok()
}

pub async fn keep_for_offline(site: Same<Manifest>) {
    TimeoutFuture::new(DELAY_MS).await;
    if let Some(cache) = cache().await {
        // With no connection this fails, and leaves the last copies as they are.
        drop(keep(&cache, &site).await);
    }
}

async fn keep(cache: &Cache, site: &Manifest) -> Result<(), JsValue> {
    let (folder, workers) = (folder()?, window().navigator().service_worker());
    if workers.is_undefined() {
        return Ok(());
    }
    JsFuture::from(workers.register("offline.js")).await?;
    let loaded = window()
        .performance()
        .ok_or("no timings")?
        .get_entries_by_type("resource");
    let loaded = loaded
        .iter()
        .map(|entry| entry.unchecked_into::<PerformanceEntry>().name());
    let mut page: Vec<_> = loaded
        .filter(|name| name.starts_with(&folder) && !name.contains('?'))
        .collect();
    page.push(folder.clone());
    page.sort();
    page.dedup();

    let wanted = Array::new();
    for address in &page {
        // The name of the page's WebAssembly changes with its contents.
        let is_kept = awaited::<Response>(cache.match_with_str(address))
            .await
            .is_ok();
        if !(is_kept && address.ends_with(".wasm")) {
            wanted.push(&address.into());
        }
    }
    JsFuture::from(cache.add_all_with_str_sequence(&wanted)).await?;

    let listed = site.contents().chain(&site.code);
    page.extend(listed.map(|asset: &Asset| format!("{folder}{}", asset.address())));
    for request in awaited::<Array>(cache.keys()).await? {
        let request: Request = request.unchecked_into();
        if !page.contains(&request.url()) {
            JsFuture::from(cache.delete_with_request(&request)).await?;
        }
    }
    Ok(())
}
