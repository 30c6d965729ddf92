//! The real corpora, when `UTTER_DATA` names their folder.

use std::fs;

use utter_shared::record::{Dataset, ReadOptions, read, read_outputs};

use crate::support::{Sandbox, corpus};

#[test]
fn every_corpus_has_its_published_counts() {
    for (path, records, references) in [
        ("e2e/trainset.csv", 4_862, 42_061),
        ("e2e/devset.csv", 547, 4_672),
        ("e2e/testset.csv", 630, 0),
        ("e2e/testset_w_refs.csv", 630, 4_693),
        ("e2e-cleaned/train-fixed.no-ol.csv", 12_568, 33_525),
        ("e2e-cleaned/devel-fixed.no-ol.csv", 1_484, 4_299),
        ("e2e-cleaned/test-fixed.csv", 1_847, 4_693),
        ("webnlg2017/train", 6_940, 18_102),
        ("webnlg2017/dev", 872, 2_268),
        ("webnlg2017/test", 1_862, 4_928),
        ("webnlg2017-enriched/train", 6_940, 18_102),
        // Six of its texts are empty.
        ("webnlg2017-enriched/dev", 872, 2_262),
        ("webnlg2017-enriched/test", 1_862, 4_928),
        ("webnlg3/en/train", 13_211, 35_426),
        ("webnlg3/en/dev", 1_667, 4_464),
        ("webnlg3/en/test", 1_779, 5_150),
        ("webnlg3/ru", 377, 998),
        ("wikiperson/train.jsonl", 480, 480),
        ("wikiperson/dev.jsonl", 240, 240),
        ("wikiperson/test.jsonl", 80, 80),
        ("wikibio/train.box", 582, 582),
        ("wikibio/valid.box", 72, 72),
        ("wikibio/test.box", 72, 72),
        ("wikibio/wikibio-mini.csv", 5_222, 5_222),
    ] {
        let Some(data) = corpus(path) else { return };
        let counts = Sandbox::new()
            .run(&["records", &data, "--count", "--json"])
            .json_lines();
        assert_eq!(counts[0]["records"], records, "{path}");
        assert_eq!(counts[0]["references"], references, "{path}");
    }
}

fn load(path: &str) -> Option<Dataset> {
    Some(
        read(
            path,
            fs::read(corpus(path)?).unwrap(),
            &ReadOptions::default(),
        )
        .unwrap(),
    )
}

/// The texts of each file under a folder of outputs.
fn outputs_under(folder: &str, data: &Dataset) -> Vec<Vec<String>> {
    let entries = walkdir::WalkDir::new(corpus(folder).unwrap())
        .into_iter()
        .map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    let texts = |file: walkdir::DirEntry| {
        read_outputs(
            &file.path().to_string_lossy(),
            &fs::read(file.path()).unwrap(),
            data,
        )
        .unwrap()
    };
    files.map(texts).collect()
}

#[test]
fn every_e2e_submission_reads_without_its_quotes() {
    let Some(data) = load("e2e/testset_w_refs.csv") else {
        return;
    };
    let systems = outputs_under("outputs/e2e/primary", &data);
    assert_eq!(systems.len(), 21);
    for texts in systems {
        assert_eq!(texts.len(), 630);
        assert!(
            texts
                .iter()
                .all(|text| !text.starts_with(['"', '\'']) && !text.contains(['\t', '\r']))
        );
    }
}

#[test]
fn every_webnlg_submission_keeps_its_empty_lines() {
    let Some(data) = load("webnlg2017/test/testdata_with_lex.xml") else {
        return;
    };
    let systems = outputs_under("outputs/webnlg2017/submissions", &data);
    let empty = |texts: &Vec<String>| texts.iter().filter(|text| text.is_empty()).count();
    assert_eq!(systems.len(), 9);
    assert!(systems.iter().any(|texts| empty(texts) == 276));
}
