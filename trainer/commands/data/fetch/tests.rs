use std::io::{Cursor, Write};
use std::thread;

use tempfile::TempDir;
use tiny_http::{Response, Server};
use utter_shared::record::{ReadOptions, read};
use zip::write::{SimpleFileOptions, ZipWriter};

use super::*;
use crate::input::catalogue::{Download, Split};

const TABLE: &[u8] = b"mr,ref\nname[Aromi],Aromi is here.\n";
const XML: &[u8] = b"<benchmark><entries><entry><modifiedtripleset>\
    <mtriple>Orta | in | Italy</mtriple></modifiedtripleset><lex>Hi</lex></entry></entries></benchmark>";

fn data_set(body: &[u8], folder: Option<&str>, path: &str) -> DataSet {
    DataSet {
        name: "toy".into(),
        credit: String::new(),
        licence: String::new(),
        address: String::new(),
        files: vec![Download {
            name: "toy.csv".into(),
            sha256: download::sha256(body),
            folder: folder.map(str::to_owned),
        }],
        splits: vec![Split {
            name: "train".into(),
            path: path.into(),
            records_sha256: None,
        }],
    }
}

/// Fetches from a server on loopback that answers with `body`.
fn fetch_served(set: &DataSet, body: &[u8], folder: &Path) -> Result<()> {
    let server = Server::http("127.0.0.1:0").unwrap();
    let address = format!("http://{}", server.server_addr());
    thread::scope(|scope| {
        scope.spawn(|| {
            for request in server.incoming_requests() {
                request.respond(Response::from_data(body)).unwrap();
            }
        });
        let fetched = fetch(set, &address, &download::agent(None), folder);
        server.unblock();
        fetched
    })
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_checked_file_is_kept_until_it_is_damaged() {
    let (cache, set) = (TempDir::new().unwrap(), data_set(TABLE, None, "toy.csv"));
    let folder = cache.path().join("toy");
    fetch_served(&set, TABLE, &folder).unwrap();
    assert_eq!(fs::read(folder.join("toy.csv")).unwrap(), TABLE);
    assert!(is_whole(&set, &folder));
    fs::write(folder.join("toy.csv"), "mr").unwrap();
    assert!(!is_whole(&set, &folder));
}

#[test]
fn a_wrong_download_leaves_the_earlier_one_in_place() {
    let (cache, set) = (TempDir::new().unwrap(), data_set(TABLE, None, "toy.csv"));
    let folder = cache.path().join("toy");
    fetch_served(&set, TABLE, &folder).unwrap();
    let error = fetch_served(&set, b"<html>Sign in</html>", &folder).unwrap_err();
    assert!(error.to_string().contains("checksum"), "{error}");
    assert!(is_whole(&set, &folder));
    assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 1);
}

#[test]
fn only_the_splits_are_taken_from_an_archive() {
    let archive = zipped(&[
        ("top/release/train/1/a.xml", XML),
        ("top/release/notes.txt", b"x"),
        ("top/other/train/b.xml", XML),
    ]);
    let (cache, set) = (
        TempDir::new().unwrap(),
        data_set(&archive, Some("release"), "train"),
    );
    let folder = cache.path().join("toy");
    fetch_served(&set, &archive, &folder).unwrap();
    let files = walkdir::WalkDir::new(&folder)
        .into_iter()
        .map(Result::unwrap);
    let files: Vec<_> = files
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .collect();
    assert_eq!(files, [folder.join("train/1/a.xml")]);
}

#[test]
fn an_archive_packed_anew_passes_only_with_the_same_records() {
    let records = read("a.xml", XML, &ReadOptions::default()).unwrap().records;
    let mut set = data_set(b"as it was first packed", Some("release"), "train");
    set.splits[0].records_sha256 = Some(archive::records_digest(&records));
    let cache = TempDir::new().unwrap();
    let changed = String::from_utf8_lossy(XML).replace("Italy", "Spain");
    for (xml, passes) in [(changed.as_bytes(), false), (XML, true)] {
        let fetched = fetch_served(
            &set,
            &zipped(&[("release/train/a.xml", xml)]),
            &cache.path().join("toy"),
        );
        assert_eq!(fetched.is_ok(), passes, "{fetched:?}");
    }
}

#[test]
fn the_catalogue_pins_every_file_and_uses_https() {
    let sets = data_sets();
    assert_eq!(sets.len(), 3);
    for set in sets {
        assert!(set.address.starts_with("https://"));
        assert!(set.files.iter().all(|file| file.sha256.len() == 64));
    }
}
