//! `utter compare` and `utter diversity` on small files.

use super::{GOOD, POOR, assert_near, json, pubs};

#[test]
fn a_system_has_the_mean_and_deviation_of_its_runs() {
    let sandbox = pubs();
    sandbox.write("blank.txt", "\n\n\n");
    let line = &json(
        &sandbox,
        "compare pubs.csv mixed=good.txt,blank.txt -m bleu",
    )[0];
    assert_eq!(line["system"], "mixed");
    assert_near(&line["scores"]["bleu"], 50.0, 1e-6, "mean");
    assert_near(
        &line["deviations"]["bleu"],
        50.0 * 2.0_f64.sqrt(),
        1e-6,
        "deviation",
    );
}

#[test]
fn folders_of_runs_are_tested_against_each_other() {
    let sandbox = pubs();
    for seed in 0..5 {
        sandbox
            .write(&format!("word/{seed}.txt"), GOOD)
            .write(&format!("char/{seed}.txt"), POOR);
    }
    let test = &json(&sandbox, "compare pubs.csv word char")[0]["tests"][0];
    assert_eq!(test["against"], "char");
    assert_near(&test["p_value"], 0.009_023_44, 1e-8, "p");
    assert_near(
        &test["corrected_p_value"],
        0.018_046_88,
        1e-8,
        "p for two scores",
    );
    let table = sandbox
        .run(&["compare", "pubs.csv", "word", "char"])
        .success();
    assert!(table.contains("word against char: bleu 0.0180*"), "{table}");
}

#[test]
fn people_are_scored_on_the_records_with_two_references() {
    let table = pubs()
        .run(&["compare", "pubs.csv", "good.txt", "--human"])
        .success();
    assert!(
        table.contains("\nhuman   2 ") && table.contains("2 of 3 records"),
        "{table}"
    );
}

#[test]
fn copied_texts_are_not_new() {
    let lines = json(
        &pubs(),
        "diversity pubs.csv good.txt poor.txt --train pubs.csv",
    );
    let new: Vec<_> = lines
        .iter()
        .map(|line| {
            (
                line["system"].as_str(),
                line["scores"]["new_texts"].as_f64(),
            )
        })
        .collect();
    assert_eq!(
        new,
        [
            (Some("human"), Some(0.0)),
            (Some("good"), Some(0.0)),
            (Some("poor"), Some(100.0))
        ]
    );
}
