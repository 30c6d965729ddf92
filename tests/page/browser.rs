//! The built page on a loopback server, in headless Chromium under WebDriver.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

/// Not the root, since a static host may serve the page from any path.
const BASE: &str = "/some/where/";

const FLAGS: [&str; 7] = [
    "--headless",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
];

/// Serves `dist/`, each file after `alter` has seen its name and bytes. Returns the address.
pub fn serve(alter: fn(&str, Vec<u8>) -> Option<Vec<u8>>) -> String {
    let server = Server::http("127.0.0.1:0").unwrap();
    let address = format!("http://{}{BASE}", server.server_addr());
    thread::spawn(move || {
        for request in server.incoming_requests() {
            let path = request.url().split('?').next().unwrap();
            let name = path.strip_prefix(BASE).unwrap_or("outside");
            let name = if name.is_empty() { "index.html" } else { name };
            let kind = match name.rsplit('.').next().unwrap() {
                "html" => "text/html",
                "css" => "text/css",
                "js" => "text/javascript",
                "wasm" => "application/wasm",
                _ => "application/octet-stream",
            };
            let file = fs::read(
                Path::new(env!("CARGO_MANIFEST_DIR"))
                    .join("dist")
                    .join(name),
            );
            let bytes = file.ok().and_then(|bytes| alter(name, bytes));
            let status = if bytes.is_some() { 200 } else { 404 };
            let response = Response::from_data(bytes.unwrap_or_default())
                .with_status_code(status)
                .with_header(Header::from_bytes("Content-Type", kind).unwrap());
            request.respond(response).ok();
        }
    });
    address
}

pub struct Browser {
    driver: Child,
    agent: ureq::Agent,
    session: String,
}

impl Browser {
    /// With WebGPU on a software adapter, or with no adapter.
    pub fn start(has_webgpu: bool) -> Self {
        let mut driver = (Command::new("chromedriver").arg("--port=0"))
            .stdout(Stdio::piped())
            .spawn()
            .expect("scripts/test installs chromedriver");
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines();
        let started = lines.find(|line| line.as_ref().unwrap().contains("successfully on port"));
        let started = started.unwrap().unwrap();
        let port = started.rsplit(' ').next().unwrap().trim_end_matches('.');
        thread::spawn(move || lines.count());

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
        let wanted =
            json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": flags}}}});
        let id = browser.post("", wanted)["sessionId"].take();
        browser.session += &format!("/{}", id.as_str().unwrap());
        browser
    }

    fn post(&self, path: &str, body: Value) -> Value {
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

    /// The text of the first element that matches, once there is one.
    #[track_caller]
    pub fn text(&self, selector: &str) -> String {
        let query = format!("document.querySelector({})?.textContent", json!(selector));
        let start = Instant::now();
        loop {
            if let Value::String(text) = self.evaluate(&query) {
                return text;
            }
            if start.elapsed() > Duration::from_secs(150) {
                panic!(
                    "no {selector} in {}",
                    self.evaluate("document.body.innerText")
                );
            }
            thread::sleep(Duration::from_millis(50));
        }
    }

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
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.agent.delete(&self.session).call().ok();
        self.driver.kill().ok();
        self.driver.wait().ok();
    }
}
