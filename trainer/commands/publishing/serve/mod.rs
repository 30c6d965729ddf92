//! `utter serve`

mod collector;
mod content;

use std::io::Write;
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::thread;

use anyhow::{Result, anyhow};
use percent_encoding::percent_decode_str;
use tiny_http::{Header, Method, Request, Response, Server};
use utter_shared::study::COLLECT_PATH;

use super::INDEX_FILE;
use super::site::{self, PageArgs};
use crate::output;
use collector::Collector;
use content::Content;

const EXAMPLES: &str = "\
Examples:
  utter serve
  utter serve site --port 3000
  utter serve site --answers survey/answers";

const LOCAL_HOSTS: [&str; 2] = ["127.0.0.1", "localhost"];

const PLAIN_TEXT: &str = "text/plain; charset=utf-8";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder that `utter site` wrote [default: the page with the shipped systems]
    #[arg(value_name = "DIR", conflicts_with = "page")]
    folder: Option<PathBuf>,
    /// The port, or 0 for any free one
    #[arg(long, value_name = "N", default_value_t = 8080)]
    port: u16,
    /// Keep the answers to the site's studies in this folder, which must be outside the site
    #[arg(long, value_name = "DIR", requires = "folder")]
    answers: Option<PathBuf>,
    /// Also answer under this host name, for a proxy or a tunnel that you put in front
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    #[command(flatten)]
    page: PageArgs,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let content = match &self.folder {
            Some(folder) => Content::of_folder(folder)?,
            None => Content::Memory(site::shipped_files(&self.page)?),
        };
        let collector = self
            .answers
            .map(|folder| Collector::open(&folder, &content));
        let host = Host {
            collector: collector.transpose()?,
            content,
            names: self.allow_host,
        };
        let port = self.port;
        let server = Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            anyhow!("cannot use port {port}: {error}; name another with --port")
        })?;
        let mut out = output::stdout();
        writeln!(out, "http://{}/", server.server_addr())?;
        out.flush()?;
        eprintln!("serving on this computer alone; stop with Ctrl-C");
        thread::scope(|scope| {
            loop {
                let (request, host) = (server.recv()?, &host);
                // One slow download or upload holds up no other.
                scope.spawn(move || host.respond(request));
            }
        })
    }
}

struct Host {
    content: Content,
    collector: Option<Collector>,
    names: Vec<String>,
}

/// An HTTP status with its cause.
struct Refusal(u16, String);

impl Refusal {
    fn new(status: u16, cause: impl ToString) -> Self {
        Self(status, cause.to_string())
    }
}

fn header<'a>(request: &'a Request, name: &'static str) -> &'a str {
    let found = request.headers().iter().find(|h| h.field.equiv(name));
    found.map_or("", |header| header.value.as_str())
}

fn media_type(name: &str) -> String {
    match mime_guess::from_path(name).first_raw() {
        Some(kind) if kind.starts_with("text/") => format!("{kind}; charset=utf-8"),
        Some(kind) => kind.into(),
        None if !name.contains('.') => PLAIN_TEXT.into(),
        None => "application/octet-stream".into(),
    }
}

impl Host {
    fn respond(&self, mut request: Request) {
        let (status, kind, body) = match self.answer(&mut request) {
            Ok((kind, body)) => (200, kind, body),
            Err(Refusal(status, cause)) => (status, PLAIN_TEXT.into(), cause.into_bytes()),
        };
        // Sent whole, a download has a length by which to show its progress.
        let mut response = Response::from_data(body).with_chunked_threshold(usize::MAX);
        for (name, value) in [
            ("Content-Type", kind.as_str()),
            ("Cache-Control", "no-cache"),
            ("X-Content-Type-Options", "nosniff"),
        ] {
            response.add_header(Header::from_bytes(name, value).expect("these are ASCII"));
        }
        // A browser that has gone away needs no answer.
        request.respond(response.with_status_code(status)).ok();
    }

    /// A media type and a body.
    fn answer(&self, request: &mut Request) -> Result<(String, Vec<u8>), Refusal> {
        // Another site could point a name of its own at this computer, and then read this one.
        let host = header(request, "Host")
            .split(':')
            .next()
            .unwrap_or_default();
        let mut known = LOCAL_HOSTS
            .into_iter()
            .chain(self.names.iter().map(|n| &**n));
        if !known.any(|name| name.eq_ignore_ascii_case(host)) {
            return Err(Refusal::new(
                403,
                "this host name needs `utter serve --allow-host`",
            ));
        }
        let path = request.url().split(['?', '#']).next().unwrap_or_default();
        let path = percent_decode_str(path.strip_prefix('/').unwrap_or(path));
        let mut name = path.decode_utf8_lossy().into_owned();
        match request.method() {
            Method::Get | Method::Head => {
                if name.is_empty() || name.ends_with('/') {
                    name += INDEX_FILE;
                }
                let found = self.content.read(&name);
                let bytes = found.map_err(|_| Refusal::new(404, "there is no such file"))?;
                Ok((media_type(&name), bytes.into_owned()))
            }
            Method::Post if name == COLLECT_PATH => {
                self.collect(request)?;
                Ok((PLAIN_TEXT.into(), b"saved".into()))
            }
            _ => Err(Refusal::new(405, "this address takes no such request")),
        }
    }

    fn collect(&self, request: &mut Request) -> Result<(), Refusal> {
        let Some(collector) = &self.collector else {
            eprintln!("warning: refused a study's answers; keep them with --answers DIR");
            return Err(Refusal::new(405, "this server does not collect answers"));
        };
        // A browser lets no other site send JSON here.
        if !header(request, "Content-Type").starts_with("application/json") {
            return Err(Refusal::new(415, "send answers as application/json"));
        }
        collector.take(request.as_reader(), &self.content)
    }
}
