use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use utter_shared::record::Record;
use utter_shared::study::{
    Draw, Entrant, Field, MAX_ANSWER_BYTES, Sitting, Stored, SurveySize, folder_files,
};

use super::site::publishes;
use super::{site, with_page};
use crate::support::Sandbox;

struct Server {
    process: Child,
    host: String,
}

impl Server {
    fn start(sandbox: &Sandbox, options: &str) -> Self {
        let mut command = sandbox.command_line(&format!("serve --port 0 {options}"));
        let mut process = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let address = lines.next().unwrap().unwrap();
        let host = address.trim_start_matches("http://").trim_end_matches('/');
        assert!(host.starts_with("127.0.0.1:"), "{host}");
        let host = host.to_owned();
        Self { process, host }
    }

    /// The status and the whole response. An HTTP client would tidy the paths that are tested.
    fn ask(&self, start: &str, headers: &str, body: &[u8]) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        let head = format!(
            "{start} HTTP/1.1\r\n{headers}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n"
        );
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        let mut response = Vec::new();
        stream.read_to_end(&mut response).unwrap();
        let response = String::from_utf8_lossy(&response).into_owned();
        (response[9..12].parse().unwrap(), response)
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.ask(&format!("GET {path}"), &format!("Host: {}", self.host), b"")
    }

    fn post(&self, kind: &str, body: &[u8]) -> u16 {
        let headers = format!("Host: {}\r\nContent-Type: {kind}", self.host);
        self.ask("POST /answers", &headers, body).0
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

const JSON: &str = "application/json";

fn published() -> Sandbox {
    let sandbox = with_page(Sandbox::new());
    site(&sandbox, "--system rules").success();
    sandbox
}

#[test]
fn files_are_served_with_their_types_and_lengths() {
    let sandbox = published();
    sandbox.write("site/a é.txt", "x".repeat(100_000));
    let server = Server::start(&sandbox, "site");
    for (path, expected) in [
        ("/?device=cpu", "text/html; charset=utf-8"),
        ("/", "<title>Utter</title>"),
        ("/page.wasm?v=1", "application/wasm"),
        ("/a%20%C3%A9.txt", "Content-Length: 100000"),
    ] {
        let (status, response) = server.get(path);
        assert!(
            status == 200 && response.contains(expected),
            "{path}: {response:.300}"
        );
    }
    assert_eq!(server.get("/missing.js").0, 404);
}

#[test]
fn without_a_folder_the_shipped_site_is_served() {
    let server = Server::start(&with_page(Sandbox::new()), "--page page");
    assert!(server.get("/site.json").1.contains("e2e-word"));
    assert_eq!(server.get("/models/e2e-t1.safetensors").0, 200);
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_folder_or_private_in_it_is_served() {
    let sandbox = published();
    for name in [
        "outside.txt",
        "site/.git/config",
        "site/s/key.json",
        "site/s/notes.txt",
        "site/t/Answers/a.json",
    ] {
        sandbox.write(name, "private");
    }
    for (link, target) in [("site/out", "outside.txt"), ("site/in", "site/s/key.json")] {
        std::os::unix::fs::symlink(sandbox.path(target), sandbox.path(link)).unwrap();
    }
    let server = Server::start(&sandbox, "site");
    let absolute = format!("/{}", sandbox.path("outside.txt").display());
    for path in [
        "/../outside.txt",
        "/%2e%2e%2foutside.txt",
        "/fonts/../../outside.txt",
        &absolute,
        "/out",
        "/in",
        "/.git/config",
        "/s/key.json",
        "/s//key.json",
        "/s/notes.txt",
        "/t/Answers/a.json",
        "/fonts/",
        "/%00",
        "/%ff",
    ] {
        assert_eq!(server.get(path).0, 404, "{path}");
    }
}

#[test]
fn another_host_name_is_answered_only_where_it_is_allowed() {
    let sandbox = published();
    let server = Server::start(&sandbox, "site --allow-host survey.example");
    let status = |host| server.ask("GET /", &format!("Host: {host}"), b"").0;
    let hosts = ["localhost:8080", "survey.example", "other.example"];
    assert_eq!(hosts.map(status), [200, 200, 403]);
}

#[test]
fn what_cannot_be_served_safely_is_refused_at_the_start() {
    let sandbox = published();
    sandbox
        .write("survey/key.json", "{}")
        .write("survey/index.html", "");
    let server = Server::start(&sandbox, "site");
    let (_, port) = server.host.split_once(':').unwrap();
    for (options, cause) in [
        ("survey", "must stay private"),
        ("nowhere", "utter site --out nowhere"),
        ("site --answers site/new/got", "inside the site"),
        ("site", "--port"),
    ] {
        let message = sandbox
            .run_line(&format!("serve {options} --port {port}"))
            .refusal();
        assert!(message.contains(cause), "{message}");
    }
    assert!(!sandbox.path("site/new").exists());
}

/// Writes a study into `survey`, and gives two participants' answers to it.
fn survey(sandbox: &Sandbox) -> [String; 2] {
    let records = ["Ada", "Bo"].map(|name| Record::from_attributes([("name", name)]));
    let size = SurveySize::default();
    let draw = Draw::for_survey(&records, 0, size);
    let entrants = [("hidden-one", "It sails."), ("hidden-two", "It floats.")];
    let entrants = entrants.map(|(name, text)| Entrant {
        name: name.into(),
        texts: vec![vec![text.into()]; 2],
    });
    let key = draw.survey(&entrants, size).unwrap().key;
    for (name, contents) in folder_files(&key) {
        sandbox.write(&format!("survey/{name}"), contents);
    }
    [1, 2].map(|participant| {
        let mut sitting = Sitting::start(&key.study, [participant; 32]);
        for text in 0..2 {
            for field in [Field::Clarity(text), Field::Fluency(text), Field::Natural] {
                sitting.set(0, field, 1);
            }
        }
        sitting.answers().to_json()
    })
}

#[test]
fn a_study_is_published_without_its_key_and_never_from_inside_the_site() {
    let sandbox = with_page(Sandbox::new());
    let [answers, _] = survey(&sandbox);
    sandbox.write("survey/answers/first.json", answers);
    let printed = site(&sandbox, "--system rules --study survey").success();
    assert!(
        printed.starts_with("survey: survey.html?study="),
        "{printed}"
    );
    assert!(publishes(&sandbox, "loats"));
    assert!(!publishes(&sandbox, "hidden-one") && !publishes(&sandbox, "\"participant\""));

    sandbox.write("ours.txt", "It Floats\n");
    let beside = site(
        &sandbox,
        "--system rules --study survey --data inns.csv --texts ours.txt",
    );
    assert!(beside.refusal().contains("a site of its own"));
    let around = sandbox.run_line("site --page page --out . --system rules --study survey");
    assert!(around.refusal().contains("its key and answers"));
}

#[test]
fn answers_are_kept_once_each_and_none_is_overwritten() {
    let sandbox = with_page(Sandbox::new());
    let [first, second] = survey(&sandbox).map(String::into_bytes);
    site(&sandbox, "--system rules --study survey").success();
    assert_eq!(Server::start(&sandbox, "site").post(JSON, &first), 405);

    let server = Server::start(&sandbox, "site --answers survey/answers");
    let files = || {
        let entries = fs::read_dir(sandbox.path("survey/answers")).unwrap();
        entries
            .map(|entry| entry.unwrap().path())
            .collect::<Vec<_>>()
    };
    let large = vec![b' '; MAX_ANSWER_BYTES + 1];
    assert_eq!(server.post(JSON, &large), 413);
    assert_eq!(server.post(JSON, &first[..first.len() / 2]), 400);
    assert_eq!(server.post("text/plain", &first), 415);
    assert!(files().is_empty());

    assert_eq!(
        [&first, &first].map(|body| server.post(JSON, body)),
        [200; 2]
    );
    let [kept] = <[_; 1]>::try_from(files()).unwrap();
    assert_eq!(fs::read(&kept).unwrap(), first);
    fs::write(&kept, "edited").unwrap();
    assert_eq!(
        [&first, &second].map(|body| server.post(JSON, body)),
        [200; 2]
    );
    assert_eq!(
        (files().len(), fs::read(&kept).unwrap()),
        (3, b"edited".into())
    );
}
