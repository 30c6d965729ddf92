//! The scores of real systems, against what the public tools and the challenges gave them.

use std::collections::HashMap;

use serde_json::Value;

use super::assert_near;
use crate::support::{Sandbox, corpus};

const E2E: &str = "e2e/testset_w_refs.csv";
const WEBNLG: &str = "webnlg2017/test/testdata_with_lex.xml";

type Row = HashMap<String, String>;

fn rows(path: &str) -> Option<Vec<Row>> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .from_path(corpus(path)?);
    Some(reader.unwrap().deserialize().map(Result::unwrap).collect())
}

fn eval(data: &str, outputs: impl Iterator<Item = String>, options: &[&str]) -> Vec<Value> {
    let files: Vec<_> = [data.to_owned()]
        .into_iter()
        .chain(outputs)
        .map(|path| corpus(&path).unwrap())
        .collect();
    let mut arguments = vec!["eval", "--json", "--resamples", "0"];
    arguments.extend(
        files
            .iter()
            .map(String::as_str)
            .chain(options.iter().copied()),
    );
    Sandbox::new().run(&arguments).json_lines()
}

/// Checks a score against a cell, to the digits that the cell has.
fn assert_as_printed(found: &Value, row: &Row, column: &str, scale: f64) {
    let cell = &row[column];
    if let Some((_, decimals)) = cell.split_once('.') {
        let rounding = 0.51 * 0.1_f64.powi(decimals.len() as i32) * scale;
        // Stanford's tokeniser looks into the next text after a final "Serie A.", and Utter does not.
        let tolerance = match column {
            "e2e_rouge_l" if row["dataset"] != "e2e" => 0.03,
            "e2e_cider" if row["dataset"] != "e2e" => 0.003,
            _ => rounding,
        };
        let what = format!("{column} of {}", row["system"]);
        assert_near(
            found,
            cell.parse::<f64>().unwrap() * scale,
            tolerance,
            &what,
        );
    }
}

/// The score and the scale of a column of the golden file.
fn score_of(column: &str) -> Option<(String, f64)> {
    let (name, scale) = match column {
        "e2e_bleu" => ("bleu", 100.0),
        "e2e_nist" => ("nist", 1.0),
        "e2e_rouge_l" => ("rouge_l", 100.0),
        "e2e_cider" => ("cider", 1.0),
        "sacrebleu_bleu" => ("sacrebleu", 1.0),
        "sacrebleu_bleu_lc" => ("sacrebleu_lc", 1.0),
        "sacrebleu_chrfpp" => ("chrf", 1.0),
        "jiwer_wer" => ("wer", 100.0),
        _ if column.starts_with("pyrouge_") && !column.contains("w12") => (&column[2..], 100.0),
        _ => return None,
    };
    Some((name.to_owned(), scale))
}

fn golden_rows() -> Vec<(&'static str, Vec<Row>)> {
    let Some(all) = rows("../golden/metrics.tsv") else {
        return Vec::new();
    };
    let (e2e, webnlg) = all.into_iter().partition(|row| row["dataset"] == "e2e");
    vec![(E2E, e2e), (WEBNLG, webnlg)]
}

#[test]
fn scores_are_those_of_the_golden_file() {
    for (data, rows) in golden_rows() {
        let files = rows.iter().map(|row| row["file"].clone());
        let lines = eval(
            data,
            files,
            &["-m", "e2e,sacrebleu,sacrebleu_lc,chrf,wer,rouge"],
        );
        assert_eq!(lines.len(), rows.len());
        for (row, line) in rows.iter().zip(lines) {
            for column in row.keys() {
                if let Some((name, scale)) = score_of(column) {
                    assert_as_printed(&line["scores"][name], row, column, scale);
                }
            }
        }
    }
}

#[test]
fn ter_is_that_of_the_golden_file() {
    for (data, rows) in golden_rows() {
        let files = || rows.iter().map(|row| row["file"].clone());
        let first = eval(data, files(), &["-m", "ter", "--max-refs", "1"]);
        let sandbox = Sandbox::new();
        let records = sandbox
            .run(&["records", &corpus(data).unwrap()])
            .json_lines();
        let tenth = |texts: Vec<String>, gap: &str| {
            texts
                .iter()
                .step_by(10)
                .map(|text| format!("{text}{gap}"))
                .collect::<String>()
        };
        let group = |record: &Value| {
            serde_json::from_value::<Vec<String>>(record["references"].clone())
                .unwrap()
                .join("\n")
        };
        sandbox.write(
            "references.txt",
            tenth(records.iter().map(group).collect(), "\n\n"),
        );
        for (row, first) in rows.iter().zip(first) {
            assert_as_printed(&first["scores"]["ter"], row, "sacrebleu_ter_ref1", 1.0);
            sandbox.write("outputs.txt", tenth(outputs_of(&row["file"], data), "\n"));
            for (column, most) in [("sacrebleu_ter_ref1_10th", 1), ("sacrebleu_ter_10th", 99)] {
                let command = format!("eval references.txt outputs.txt -m ter --max-refs {most}");
                assert_as_printed(
                    &super::json(&sandbox, &command)[0]["scores"]["ter"],
                    row,
                    column,
                    1.0,
                );
            }
        }
    }
}

fn outputs_of(file: &str, data: &str) -> Vec<String> {
    let bytes = |path| std::fs::read(corpus(path).unwrap()).unwrap();
    let data = utter_shared::record::read(data, bytes(data), &Default::default()).unwrap();
    utter_shared::record::read_outputs(file, &bytes(file), &data).unwrap()
}

#[test]
fn all_e2e_systems_have_their_published_scores() {
    let Some(rows) = rows("outputs/e2e/published_scores.tsv") else {
        return;
    };
    let files = rows
        .iter()
        .map(|row| format!("outputs/e2e/primary/{}.tsv", row["system"]));
    let lines = eval(E2E, files, &["-m", "e2e"]);
    assert_eq!(lines.len(), 21);
    for (row, line) in rows.iter().zip(lines) {
        for (column, scale) in [
            ("BLEU", 100.0),
            ("NIST", 1.0),
            ("ROUGE_L", 100.0),
            ("CIDEr", 1.0),
        ] {
            assert_as_printed(&line["scores"][column.to_lowercase()], row, column, scale);
        }
    }
}

#[test]
fn all_webnlg_submissions_have_their_published_scores() {
    let Some(mut rows) = rows("outputs/webnlg2017/published_scores.tsv") else {
        return;
    };
    rows.retain(|row| row["file"].starts_with("submissions"));
    let files = rows
        .iter()
        .map(|row| format!("outputs/webnlg2017/{}", row["file"]));
    let train = corpus("webnlg2017/train").unwrap();
    let lines = eval(
        WEBNLG,
        files,
        &["-m", "webnlg_bleu", "--by", "seen", "--train", &train],
    );
    assert_eq!(lines.len(), 9);
    for (row, line) in rows.iter().zip(&lines) {
        for (column, part) in [
            ("BLEU_all", line),
            ("BLEU_seen", &line["groups"][0]),
            ("BLEU_unseen", &line["groups"][1]),
        ] {
            assert_as_printed(&part["scores"]["webnlg_bleu"], row, column, 1.0);
        }
    }
}

#[test]
fn people_score_as_in_jagfelds_table_4() {
    for (data, bleu, rouge_l) in [
        ("e2e/devset.csv", [55.5, 0.7], [62.0, 0.4]),
        ("webnlg2017/dev", [48.3, 0.7], [62.4, 0.3]),
    ] {
        let Some(data) = corpus(data) else {
            return;
        };
        let human = &Sandbox::new()
            .run(&["compare", &data, "--human", "--json"])
            .json_lines()[0];
        for (name, [mean, deviation]) in [("bleu", bleu), ("rouge_l", rouge_l)] {
            assert_near(&human["scores"][name], mean, 0.05, name);
            assert_near(&human["deviations"][name], deviation, 0.05, name);
        }
    }
}

#[test]
fn e2e_references_are_as_varied_as_in_jagfelds_table_6() {
    let (Some(dev), Some(train)) = (corpus("e2e/devset.csv"), corpus("e2e/trainset.csv")) else {
        return;
    };
    let human = &Sandbox::new()
        .run(&["diversity", &dev, "--train", &train, "--json"])
        .json_lines()[0];
    for (name, mean, deviation) in [
        ("unique_sentences", 866.3, 16.5),
        ("unique_words", 419.7, 16.7),
        ("new_texts", 99.7, 0.2),
        ("new_sentences", 85.1, 1.1),
    ] {
        assert_near(&human["scores"][name], mean, deviation, name);
    }
}
