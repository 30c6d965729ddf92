use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::{fs, thread};

use tiny_http::{Response, Server};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::support::{Outcome, Sandbox, corpus};

/// Fetches from a mirror on loopback, past any proxy of the environment.
fn fetch_from(sandbox: &Sandbox, name: &str, mirror: &str) -> Outcome {
    let mut command = sandbox.command(&["fetch", name, "--mirror", mirror]);
    for variable in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY"] {
        command
            .env_remove(variable)
            .env_remove(variable.to_lowercase());
    }
    command.output().unwrap().into()
}

/// Fetches from a server that answers with what `files` gives for a name, or else with 404.
fn fetch(sandbox: &Sandbox, name: &str, files: impl Fn(&str) -> Option<Vec<u8>> + Sync) -> Outcome {
    let server = Server::http("127.0.0.1:0").unwrap();
    thread::scope(|scope| {
        scope.spawn(|| {
            for request in server.incoming_requests() {
                let response = match files(&request.url()[1..]) {
                    Some(bytes) => Response::from_data(bytes),
                    None => Response::from_string("no").with_status_code(404),
                };
                request.respond(response).unwrap();
            }
        });
        let outcome = fetch_from(sandbox, name, &format!("http://{}", server.server_addr()));
        server.unblock();
        outcome
    })
}

fn is_cache_empty(sandbox: &Sandbox) -> bool {
    fs::read_dir(sandbox.path("cache/utter/data"))
        .unwrap()
        .next()
        .is_none()
}

#[test]
fn a_missing_or_changed_file_is_refused_and_nothing_is_kept() {
    for (body, cause) in [(None, "404"), (Some(b"mr,ref\n".to_vec()), "checksum")] {
        let sandbox = Sandbox::new();
        let message = fetch(&sandbox, "e2e", |_| body.clone()).refusal();
        for words in [cause, "trainset.csv", "Licence: CC BY-SA 4.0"] {
            assert!(message.contains(words), "{message}");
        }
        assert!(is_cache_empty(&sandbox));
    }
}

#[test]
fn a_download_that_breaks_off_is_refused() {
    let (sandbox, listener) = (Sandbox::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let mirror = format!("http://{}", listener.local_addr().unwrap());
    let server = thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        BufReader::new(&stream)
            .lines()
            .find(|line| line.as_ref().unwrap().is_empty());
        stream
            .write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\nmr,ref")
            .unwrap();
    });
    assert!(
        fetch_from(&sandbox, "e2e", &mirror)
            .refusal()
            .contains("cannot download")
    );
    assert!(is_cache_empty(&sandbox));
    server.join().unwrap();
}

#[test]
fn a_name_that_is_not_in_the_cache_says_what_to_do() {
    let sandbox = Sandbox::new();
    for (args, advice) in [
        (["records", "e2e:train"], "utter fetch e2e"),
        (["records", "webnlg:valid"], "webnlg:dev"),
        (["fetch", "wikiperson"], "wiki_person.json"),
        (["fetch", "e3e"], "e2e-cleaned"),
    ] {
        assert!(sandbox.run(&args).refusal().contains(advice), "{args:?}");
    }
}

fn records_in(sandbox: &Sandbox, data: &str) -> u64 {
    sandbox
        .run(&["records", data, "--count", "--json"])
        .json_lines()[0]["records"]
        .as_u64()
        .unwrap()
}

#[test]
fn fetched_e2e_works_as_data_and_is_not_fetched_twice() {
    for (name, test_records) in [("e2e", 630), ("e2e-cleaned", 1_847)] {
        let Some(folder) = corpus(name) else { return };
        let sandbox = Sandbox::new();
        fetch(&sandbox, name, |file| {
            fs::read(format!("{folder}/{file}")).ok()
        })
        .success();
        assert_eq!(records_in(&sandbox, &format!("{name}:test")), test_records);
        fetch(&sandbox, name, |_| None).success();
    }
}

#[test]
fn webnlg_packed_anew_is_known_by_its_records() {
    let Some(folder) = corpus("webnlg2017") else {
        return;
    };
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for entry in walkdir::WalkDir::new(&folder)
        .into_iter()
        .map(Result::unwrap)
    {
        if entry.file_type().is_file() {
            let path = entry.path().strip_prefix(&folder).unwrap().display();
            zip.start_file(format!("top/webnlg_challenge_2017/{path}"), stored)
                .unwrap();
            zip.write_all(&fs::read(entry.path()).unwrap()).unwrap();
        }
    }
    let (sandbox, archive) = (Sandbox::new(), zip.finish().unwrap().into_inner());
    let outcome = fetch(&sandbox, "webnlg", |_| Some(archive.clone()));
    assert!(outcome.stderr.contains("no commercial use"));
    outcome.success();
    assert_eq!(
        ["train", "dev", "test"].map(|split| records_in(&sandbox, &format!("webnlg:{split}"))),
        [6_940, 872, 1_862]
    );
}
