use std::collections::BTreeSet;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, RwLock};

use crate::browser::Browser;
use crate::server::{Host, built, in_repository};
use crate::support::{native, text_on, visit};

const WORD_ALONE: &str = "#compare?system=e2e-word";
const TEMPLATE: &str = "[data-system=e2e-templates]";

fn is_neural(name: &str) -> bool {
    name.starts_with("cpu") || name.starts_with("gpu") || name.starts_with("models/")
}

#[test]
fn a_template_writes_from_a_megabyte_while_the_models_are_on_their_way() {
    let gate = Arc::new(RwLock::new(()));
    let (closed, waiting) = (gate.write().unwrap(), gate.clone());
    let host = Host::with(move |name| {
        drop(is_neural(name).then(|| waiting.read()));
        built(name)
    });
    let browser = Browser::start(false);
    browser.open(&host.address);
    browser.sees(TEMPLATE, "The Copper Kettle");
    browser.sees(
        ".card .download:has(progress)",
        "Downloading the model: 0.0 MB of",
    );

    let gzipped = |name: &String| {
        let mut gzip = Command::new("gzip");
        let file = in_repository("dist").join(name);
        gzip.arg("-c").arg(file).output().unwrap().stdout.len()
    };
    let asked: BTreeSet<_> = host.take_requests().into_iter().collect();
    let bytes: usize = asked
        .iter()
        .filter(|name| !is_neural(name))
        .map(gzipped)
        .sum();
    println!("{bytes} bytes, gzipped, in {asked:?}");
    assert!(bytes <= 1_000_000, "{bytes} bytes in {asked:?}");
    assert!(
        !asked
            .iter()
            .any(|name| name.starts_with("gpu") || name == "outside")
    );

    drop(closed);
    browser.text(&text_on("e2e-word", "cpu"));
}

#[test]
fn what_was_once_loaded_is_not_loaded_again_and_works_offline() {
    let (host, browser) = visit(WORD_ALONE);
    let text = browser.text(&text_on("e2e-word", "cpu"));
    browser
        .until("caches.match('./').then((kept) => !!kept && !!navigator.serviceWorker.controller)");
    host.take_requests();
    browser.post("/refresh", serde_json::json!({}));
    browser.text(&text_on("e2e-word", "cpu"));
    assert!(!host.take_requests().iter().any(|name| is_neural(name)));

    host.go_down();
    browser.open(&host.at(&format!("index.html?device=cpu{WORD_ALONE}")));
    assert_eq!(browser.text(&text_on("e2e-word", "cpu")), text);
    browser.click(".picker [value=e2e-t1]");
    browser.sees(".card [role=alert]", "could not be downloaded");
}

#[test]
fn a_missing_or_damaged_file_is_named_and_can_be_tried_again() {
    type Harm = fn(Vec<u8>) -> Option<Vec<u8>>;
    let browser = Browser::start(false);
    let cases: [(&str, Harm, &str); 3] = [
        ("models/e2e-word.safetensors", |_| None, "404"),
        (
            "models/e2e-word.safetensors",
            |bytes| Some(bytes[..9999].into()),
            "damaged",
        ),
        ("cpu_bg.wasm", |_| Some(b"<html>".into()), "damaged"),
    ];
    for (file, harm, cause) in cases {
        let is_mended = Arc::new(AtomicBool::new(false));
        let seen = is_mended.clone();
        let host = Host::with(
            move |name| match name == file && !seen.load(Ordering::Relaxed) {
                true => harm(built(name)?),
                false => built(name),
            },
        );
        browser.open(&host.at(&format!("{WORD_ALONE}&system=e2e-templates")));
        let message = browser.text(".card [role=alert]");
        assert!(
            message.contains(file) && message.contains(cause),
            "{message}"
        );
        browser.sees(TEMPLATE, "pub");
        is_mended.store(true, Ordering::Relaxed);
        browser.click("[name=retry]");
        browser.text(&text_on("e2e-word", "cpu"));
    }
}

#[test]
fn templates_still_write_without_the_manifest() {
    let host = Host::with(|name| built(name).filter(|_| name != "site.json"));
    let browser = Browser::start(false);
    browser.open(&host.address);
    browser.sees("[role=alert]", "site.json");
    browser.sees(TEMPLATE, "The Copper Kettle");
}

#[test]
fn the_cpu_takes_over_where_there_is_no_adapter_and_says_so() {
    let (host, browser) = visit(&format!("?device=webgpu{WORD_ALONE}"));
    assert_eq!(
        browser.text(&text_on("e2e-word", "cpu")),
        native(&browser, "e2e-word", &[])
    );
    browser.sees(
        ".card .notice",
        "The CPU took over: this browser offers no GPU adapter",
    );
    assert!(
        !host
            .take_requests()
            .iter()
            .any(|name| name.starts_with("gpu"))
    );
}

/// A host that runs some script in the WebGPU worker before its own.
fn host_with(script: &'static str) -> Host {
    Host::with(move |name| {
        let before = if name == "gpu.js" { script } else { "" };
        Some([before.as_bytes(), &built(name)?].concat())
    })
}

#[test]
fn the_cpu_takes_over_from_a_missing_a_wrong_or_a_lost_gpu() {
    const MISSING: &str = "delete WorkerNavigator.prototype.gpu;";
    const WRONG: &str = "const make = GPUDevice.prototype.createShaderModule;
        GPUDevice.prototype.createShaderModule = function (module) {
            return make.call(this, {code: module.code.replaceAll('exp(', 'exp2(')});
        };";
    // As soon as the model is asked for a text.
    const LOST: &str = "const ask = GPUAdapter.prototype.requestDevice;
        GPUAdapter.prototype.requestDevice = async function (wanted) {
            const device = await ask.call(this, wanted);
            addEventListener('message', ({data}) => data[0].includes('Describe') && device.destroy());
            return device;
        };";
    let browser = Browser::start(true);
    for (script, cause) in [(MISSING, "no GPU"), (WRONG, "wrong values"), (LOST, "GPU")] {
        browser.open(&host_with(script).at(&format!("?device=webgpu{WORD_ALONE}")));
        assert_eq!(
            browser.text(&text_on("e2e-word", "cpu")),
            native(&browser, "e2e-word", &[])
        );
        let note = browser.text(".card .notice");
        assert!(
            note.contains("The CPU took over") && note.contains(cause),
            "{note}"
        );
    }
}

#[test]
fn the_user_can_choose_the_device_and_a_software_adapter_is_not_chosen_for_them() {
    let (host, browser) = (Host::start(), Browser::start(true));
    browser.open(&host.at(&format!("{WORD_ALONE}&facts=name[Otter], eatType[pub]")));
    let text = browser.text(&text_on("e2e-word", "cpu"));
    browser.choose("device", "webgpu");
    assert_eq!(browser.text(&text_on("e2e-word", "webgpu")), text);
    browser.sees(".card footer", "WebGPU");
    assert_eq!(browser.evaluate("location.search"), "?device=webgpu");
}
