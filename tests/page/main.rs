//! The page in real Chromium, against the command.

mod browser;

use std::process::Command;

use browser::{Browser, serve};

const RECORD: &str = "textarea[name=mr]";
const ON_WEBGPU: &str = "[data-system=e2e-word][data-device=webgpu]";
const ON_CPU: &str = "[data-system=e2e-word][data-device=cpu]";

fn site() -> String {
    serve(|_, bytes| Some(bytes))
}

/// What `utter generate` says of the record on the page.
fn native(browser: &Browser, system: &str, options: &[&str]) -> String {
    let record = browser.evaluate(&format!("document.querySelector('{RECORD}').value"));
    let output = Command::new(env!("CARGO_BIN_EXE_utter"))
        .args([
            "generate",
            "--system",
            system,
            "--mr",
            record.as_str().unwrap(),
        ])
        .args(options)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim_end().into()
}

#[test]
fn webgpu_wasm_and_the_command_give_the_same_text() {
    let (site, browser) = (site(), Browser::start(true));
    for (query, complete) in [("", ON_WEBGPU), ("?device=cpu", ON_CPU)] {
        browser.open(&format!("{site}{query}"));
        let text = browser.text(complete);
        assert!(text.contains("The Copper Kettle"), "{text}");
        assert_eq!(text, native(&browser, "e2e-word", &[]));
        let template = browser.text("[data-system=e2e-template-1]");
        assert_eq!(template, native(&browser, "e2e-template-1", &[]));

        browser.click("[name=guard]");
        browser.click(".examples button:nth-child(2)");
        let text = browser.text(complete);
        assert!(text.contains("Saffron House"), "{text}");
        assert_eq!(text, native(&browser, "e2e-word", &["--raw"]));
    }
}

#[test]
fn the_cpu_takes_over_where_there_is_no_adapter_and_says_so() {
    let browser = Browser::start(false);
    browser.open(&site());
    assert_eq!(browser.text(ON_CPU), native(&browser, "e2e-word", &[]));
    assert!(browser.text(".note").starts_with("The CPU took over"));
}

/// Runs some script in the worker before its own.
fn before_worker(script: &str, name: &str, bytes: Vec<u8>) -> Option<Vec<u8>> {
    let script = if name == "worker_loader.js" {
        script
    } else {
        ""
    };
    Some([script.as_bytes(), &bytes].concat())
}

#[test]
fn the_cpu_takes_over_from_a_missing_or_a_wrong_webgpu() {
    const MISSING: &str = "delete WorkerNavigator.prototype.gpu;";
    const WRONG: &str = "const make = GPUDevice.prototype.createShaderModule;
        GPUDevice.prototype.createShaderModule = function (module) {
            return make.call(this, {code: module.code.replaceAll('exp(', 'exp2(')});
        };";
    let browser = Browser::start(true);
    for (site, cause) in [
        (serve(|n, bytes| before_worker(MISSING, n, bytes)), "no GPU"),
        (
            serve(|n, bytes| before_worker(WRONG, n, bytes)),
            "wrong values",
        ),
    ] {
        browser.open(&site);
        assert_eq!(browser.text(ON_CPU), native(&browser, "e2e-word", &[]));
        assert!(browser.text(".note").contains(cause));
    }
}

#[test]
fn edits_reach_every_system_and_stay_text() {
    let browser = Browser::start(false);
    browser.open(&format!("{}?device=cpu", site()));
    browser.retype("input[name=name]", "<b>Owl & Co</b>");
    browser.retype("input[name=food]", "");
    for system in [ON_CPU, "[data-system=e2e-templates]"] {
        let text = browser.text(system);
        assert!(
            text.contains("<b>Owl & Co</b>") && !text.contains("Italian"),
            "{text}"
        );
    }
    assert_eq!(browser.evaluate("document.querySelectorAll('b').length"), 0);

    browser.retype(RECORD, "name[Zyxwa], food[Peruvian");
    assert!(browser.text("[role=alert]").contains(']'));
    browser.retype(RECORD, "name[Zyxwa], food[Peruvian]");
    assert!(browser.text(ON_CPU).contains("Peruvian"));
    assert!(browser.text(".note").contains("a template wrote this"));
    browser.click("[name=guard]");
    assert!(!browser.text(ON_CPU).contains("Peruvian"));
    assert!(browser.text(".card .fault").contains("food"));
}

#[test]
fn a_missing_model_is_named_and_the_templates_still_work() {
    let site = serve(|name, bytes| (!name.ends_with(".safetensors")).then_some(bytes));
    let browser = Browser::start(false);
    browser.open(&site);
    assert!(browser.text(".card .fault").contains("404"));
    assert!(browser.text("[data-system=e2e-template-2]").contains("pub"));
}
