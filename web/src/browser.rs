//! What the browser does for a page: files in and out, and storage.

use gloo_timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, BlobPropertyBag, DragEvent, Event, File, HtmlAnchorElement, HtmlInputElement, Storage,
    Url, Window,
};

pub fn window() -> Window {
    web_sys::window().expect("a page has a window")
}

/// Local storage, unless the browser forbids it.
pub fn storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

/// The words of an exception.
pub fn cause(error: JsValue) -> String {
    match error.dyn_ref::<js_sys::Error>() {
        Some(error) => error.message().into(),
        None => error.as_string().unwrap_or_else(|| format!("{error:?}")),
    }
}

/// The value of the input, select or text area that an event came from.
pub fn value_of(event: &Event) -> String {
    let value = |target: web_sys::EventTarget| js_sys::Reflect::get(&target, &"value".into()).ok();
    let value = event.target().and_then(value);
    value.and_then(|v| v.as_string()).unwrap_or_default()
}

/// An address for some bytes, which lasts for a minute.
pub fn object_address(mime: &str, bytes: &[u8]) -> Result<String, JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(mime);
    let parts = Array::of1(&Uint8Array::from(bytes));
    let blob = Blob::new_with_u8_array_sequence_and_options(&parts, &options)?;
    let address = Url::create_object_url_with_blob(&blob)?;
    let spent = address.clone();
    Timeout::new(60_000, move || drop(Url::revoke_object_url(&spent))).forget();
    Ok(address)
}

/// Hands the user a file, as a download.
pub fn save(name: &str, mime: &str, bytes: &[u8]) -> Result<(), String> {
    let document = window().document().ok_or("there is no document")?;
    let link: HtmlAnchorElement = document
        .create_element("a")
        .map_err(cause)?
        .unchecked_into();
    link.set_href(&object_address(mime, bytes).map_err(cause)?);
    link.set_download(name);
    link.click();
    Ok(())
}

/// The files of a drop, or of a file input's change. The input is emptied, so that the same file
/// can be chosen again.
pub fn picked(event: &Event) -> Vec<File> {
    let input = event
        .target()
        .and_then(|t| t.dyn_into::<HtmlInputElement>().ok());
    let (list, input) = match event.dyn_ref::<DragEvent>() {
        Some(drop) => (drop.data_transfer().and_then(|data| data.files()), None),
        None => (input.as_ref().and_then(HtmlInputElement::files), input),
    };
    let files = list.map(|list| (0..list.length()).filter_map(|at| list.get(at)).collect());
    input.inspect(|input| input.set_value(""));
    files.unwrap_or_default()
}

/// A file's contents, outside the page's own memory.
pub async fn array_of(file: &File) -> Result<Uint8Array, String> {
    let failed = |error| format!("{} cannot be read: {}", file.name(), cause(error));
    let buffer = JsFuture::from(file.array_buffer()).await.map_err(failed)?;
    Ok(Uint8Array::new(&buffer))
}

pub async fn bytes_of(file: &File) -> Result<Vec<u8>, String> {
    Ok(array_of(file).await?.to_vec())
}
