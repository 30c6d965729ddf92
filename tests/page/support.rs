//! What the tests of several views share.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::browser::Browser;
use crate::server::Host;

pub const DEVICES: [&str; 2] = ["cpu", "webgpu"];

/// It would make an element, if a page took it for HTML.
pub const MARKUP: &str = "<i id=planted>Owl & Co</i>";

/// The built page at a relative address, in a browser with no GPU.
pub fn visit(relative: &str) -> (Host, Browser) {
    let (host, browser) = (Host::start(), Browser::start(false));
    browser.open(&host.at(relative));
    (host, browser)
}

/// What the command prints.
pub fn utter(arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_utter"));
    let output = command.args(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim_end().into()
}

/// What `utter generate` says of the record on the page.
pub fn native(browser: &Browser, system: &str, options: &[&str]) -> String {
    let record = browser.value("textarea[name=mr]");
    utter(&[&["generate", "--system", system, "--mr", &record], options].concat())
}

/// A model's text in Compare, once it is complete.
pub fn text_on(system: &str, device: &str) -> String {
    format!("[data-system='{system}'][data-device={device}]")
}

#[track_caller]
pub fn assert_markup_is_text(browser: &Browser, selector: &str) {
    browser.sees(selector, MARKUP);
    assert_eq!(browser.texts("#planted"), [""; 0]);
}

/// Files for the browser to open.
pub struct Files(TempDir);

impl Files {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::write(&path, contents).unwrap();
        path
    }
}
