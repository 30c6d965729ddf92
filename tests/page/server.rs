//! A plain file host on loopback, with no special headers.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use tiny_http::{Header, Request, Response, Server};

/// Not the root, since a static host may serve the page from any path.
const BASE: &str = "/some/where/";

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A file of the built page.
pub fn built(name: &str) -> Option<Vec<u8>> {
    fs::read(in_repository("dist").join(name)).ok()
}

#[derive(Clone)]
pub struct Host {
    pub address: String,
    asked: Arc<Mutex<Vec<String>>>,
    is_down: Arc<AtomicBool>,
}

impl Host {
    /// Serves `dist/`.
    pub fn start() -> Self {
        Self::with(built)
    }

    /// Serves whatever `files` gives for a name.
    pub fn with(files: impl Fn(&str) -> Option<Vec<u8>> + Send + Sync + 'static) -> Self {
        let server = Server::http("127.0.0.1:0").unwrap();
        let host = Self {
            address: format!("http://{}{BASE}", server.server_addr()),
            asked: Arc::default(),
            is_down: Arc::default(),
        };
        let shared = Arc::new((host.clone(), files));
        thread::spawn(move || {
            for request in server.incoming_requests() {
                let shared = shared.clone();
                thread::spawn(move || shared.0.answer(request, &shared.1));
            }
        });
        host
    }

    pub fn at(&self, relative: &str) -> String {
        format!("{}{relative}", self.address)
    }

    /// The files that were asked for since the last call.
    pub fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.asked.lock().unwrap())
    }

    /// From now on every request ends in a network error.
    pub fn go_down(&self) {
        self.is_down.store(true, Ordering::Relaxed);
    }

    fn answer(&self, request: Request, files: &impl Fn(&str) -> Option<Vec<u8>>) {
        if self.is_down.load(Ordering::Relaxed) {
            let mut writer = request.into_writer();
            let nonsense = b"HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n";
            writer
                .write_all(nonsense)
                .and_then(|()| writer.flush())
                .ok();
            return;
        }
        let path = request.url().split('?').next().unwrap();
        let name = path.strip_prefix(BASE).unwrap_or("outside");
        let name = if name.is_empty() { "index.html" } else { name };
        self.asked.lock().unwrap().push(name.to_owned());
        let (kind, bytes) = (
            mime_guess::from_path(name).first_or_octet_stream(),
            files(name),
        );
        let status = if bytes.is_some() { 200 } else { 404 };
        let response = Response::from_data(bytes.unwrap_or_default())
            .with_status_code(status)
            .with_header(Header::from_bytes("Content-Type", kind.as_ref()).unwrap());
        request.respond(response).ok();
    }
}
