//! Headless Chromium under WebDriver.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(120);

const FLAGS: [&str; 8] = [
    "--headless",
    "--window-size=1280,900",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
];

/// Chromedriver and its port. It takes a free IPv6 port and quits if the IPv4 port of that number
/// is in use, so it gets several tries.
fn start_driver() -> (Child, String) {
    let mut said = String::new();
    for _ in 0..10 {
        let mut driver = (Command::new("chromedriver").arg("--port=0"))
            .stdout(Stdio::piped())
            .spawn()
            .expect("scripts/test installs chromedriver");
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines();
        while let Some(line) = lines.next() {
            said = line.unwrap();
            if let Some((_, port)) = said.split_once("successfully on port ") {
                thread::spawn(move || lines.count());
                return (driver, port.trim_end_matches('.').to_owned());
            }
        }
        driver.wait().unwrap();
    }
    panic!("chromedriver did not start: {said}");
}

pub struct Browser {
    driver: Child,
    agent: ureq::Agent,
    session: String,
}

impl Browser {
    /// With WebGPU on a software adapter, or with no adapter.
    pub fn start(has_webgpu: bool) -> Self {
        let (driver, port) = start_driver();
        let mut flags = FLAGS.to_vec();
        flags.push(if has_webgpu {
            "--enable-unsafe-webgpu"
        } else {
            "--disable-gpu"
        });
        let user = Command::new("id").arg("-u").output();
        if user.is_ok_and(|user| user.stdout == b"0\n") {
            flags.push("--no-sandbox");
        }
        let config = ureq::Agent::config_builder().http_status_as_error(false);
        let mut browser = Self {
            driver,
            agent: config.proxy(None).build().into(),
            session: format!("http://127.0.0.1:{port}/session"),
        };
        let wanted = json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": flags}, "timeouts": {"script": 150_000}}}});
        let id = browser.post("", wanted)["sessionId"].take();
        browser.session += &format!("/{}", id.as_str().unwrap());
        browser
    }

    /// A command of WebDriver.
    pub fn post(&self, path: &str, body: Value) -> Value {
        let request = self.agent.post(format!("{}{path}", self.session));
        let mut response = request.send(body.to_string()).unwrap();
        let body = response.body_mut().read_to_string().unwrap();
        assert!(response.status().is_success(), "{body}");
        serde_json::from_str::<Value>(&body).unwrap()["value"].take()
    }

    pub fn open(&self, address: &str) {
        self.post("/url", json!({"url": address}));
    }

    pub fn evaluate(&self, expression: &str) -> Value {
        let script = json!({"script": format!("return {expression}"), "args": []});
        self.post("/execute/sync", script)
    }

    /// The value of an expression, once it is not null, undefined or false.
    #[track_caller]
    pub fn until(&self, expression: &str) -> Value {
        let start = Instant::now();
        loop {
            match self.evaluate(expression) {
                Value::Null | Value::Bool(false) => thread::sleep(Duration::from_millis(50)),
                value => return value,
            }
            if start.elapsed() > PATIENCE {
                let page = self.evaluate("document.body.innerText");
                panic!("never {expression} in {page}");
            }
        }
    }

    /// The text of the first element that matches, once there is one.
    #[track_caller]
    pub fn text(&self, selector: &str) -> String {
        let query = format!("document.querySelector({})?.textContent", json!(selector));
        self.until(&query).as_str().unwrap().to_owned()
    }

    /// The texts of all that match now.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        serde_json::from_value(self.evaluate(&format!("{all}.map((e) => e.textContent)"))).unwrap()
    }

    /// Waits until an element that matches holds some words.
    #[track_caller]
    pub fn sees(&self, selector: &str, words: &str) {
        let (selector, words) = (json!(selector), json!(words));
        self.until(&format!(
            "[...document.querySelectorAll({selector})].some((e) => e.textContent.includes({words}))"
        ));
    }

    #[track_caller]
    pub fn value(&self, selector: &str) -> String {
        let query = format!("document.querySelector({})?.value", json!(selector));
        self.until(&query).as_str().unwrap().to_owned()
    }

    /// Waits until nothing is being downloaded or worked out.
    #[track_caller]
    pub fn settle(&self) {
        self.text("main:not(:has([aria-busy=true], .waiting, .download))");
    }

    /// A command of the DevTools protocol.
    pub fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.post(
            "/goog/cdp/execute",
            json!({"cmd": command, "params": parameters}),
        )
    }

    #[track_caller]
    fn act(&self, selector: &str, action: &str, body: Value) {
        self.text(selector);
        let found = self.post(
            "/element",
            json!({"using": "css selector", "value": selector}),
        );
        let id = found.as_object().unwrap().values().next().unwrap();
        self.post(&format!("/element/{}/{action}", id.as_str().unwrap()), body);
    }

    pub fn click(&self, selector: &str) {
        self.act(selector, "click", json!({}));
    }

    /// Types over a field's contents, key by key.
    pub fn retype(&self, selector: &str, text: &str) {
        self.act(
            selector,
            "value",
            json!({"text": format!("\u{e009}a\u{e000}\u{e003}{text}")}),
        );
    }

    /// Types into whatever has the focus.
    pub fn press(&self, keys: &str) {
        let strokes = keys.chars().flat_map(|key| {
            ["keyDown", "keyUp"].map(|stroke| json!({"type": stroke, "value": key}))
        });
        let strokes: Vec<_> = strokes.collect();
        let keyboard = json!({"type": "key", "id": "keyboard", "actions": strokes});
        self.post("/actions", json!({"actions": [keyboard]}));
    }

    pub fn choose(&self, select: &str, value: &str) {
        self.click(&format!(
            "select[name={select}] option[value={}]",
            json!(value)
        ));
    }

    pub fn upload(&self, selector: &str, file: &Path) {
        self.act(selector, "value", json!({"text": file}));
    }

    /// The file that a click downloads.
    pub fn download(&self, selector: &str, name: &str) -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        let wish = json!({"behavior": "allow", "downloadPath": folder.path()});
        self.devtools("Browser.setDownloadBehavior", wish);
        self.click(selector);
        let start = Instant::now();
        loop {
            match fs::read(folder.path().join(name)) {
                Ok(bytes) if !bytes.is_empty() => return bytes,
                _ => assert!(start.elapsed() < PATIENCE, "no {name} was downloaded"),
            }
            thread::sleep(Duration::from_millis(50));
        }
    }

    /// Fails if the page as it is has a serious or critical violation of axe-core's rules, or is
    /// wider than its window: on a light desktop, and on a dark phone.
    #[track_caller]
    pub fn assert_accessible(&self) {
        if self.evaluate("typeof axe") == "undefined" {
            let axe = std::env::var("UTTER_AXE").expect("scripts/test installs axe-core");
            let script = fs::read_to_string(axe).unwrap();
            self.post("/execute/sync", json!({"script": script, "args": []}));
        }
        for (width, scheme) in [(360, "dark"), (1280, "light")] {
            let size =
                json!({"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false});
            self.devtools("Emulation.setDeviceMetricsOverride", size);
            let media = json!({"features": [
                {"name": "prefers-color-scheme", "value": scheme},
                {"name": "prefers-reduced-motion", "value": "reduce"},
            ]});
            self.devtools("Emulation.setEmulatedMedia", media);
            let found = self.evaluate(
                "axe.run({resultTypes: ['violations']}).then(({violations}) => violations
                    .filter(({impact}) => ['serious', 'critical'].includes(impact))
                    .map(({id, nodes}) => [id, nodes[0].html, nodes[0].failureSummary]))",
            );
            let place = format!("{} at {width}, {scheme}", self.evaluate("location.hash"));
            assert_eq!(found, json!([]), "{place}");
            let overflows = "document.documentElement.scrollWidth > innerWidth";
            assert_eq!(self.evaluate(overflows), false, "{place}");
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.agent.delete(&self.session).call().ok();
        self.driver.kill().ok();
        self.driver.wait().ok();
    }
}
