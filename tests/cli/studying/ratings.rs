use super::{assert_has_line, lines};
use crate::support::{Sandbox, corpus};

const TABLE: &str = "team,fluency\nnorth,3\nsouth,1\nnorth,2\n=cmd(),2\nsouth,2\nnorth,3\n";

fn analyse(table: &str, options: &[&str]) -> crate::support::Outcome {
    Sandbox::new().run_with_input(&[&["study", "analyse", "-"], options].concat(), table)
}

#[test]
fn each_system_has_one_line_with_its_mean() {
    let printed = analyse(TABLE, &["--system-column", "team", "--rating", "fluency"]).success();
    let expected = [
        "north 2.67 ±1.43 0.58 3 1",
        "=cmd() 2.00 - 1 1",
        "south 1.50 ±6.35 0.71 2 1",
    ];
    assert_eq!(lines(&printed)[3..6], expected);
    assert_eq!(printed.matches("north").count(), 1);
    assert_has_line(
        &analyse("team,fluency\nnorth,3\nnorth,2\n", &[]).success(),
        "north 2.50",
    );
}

#[test]
fn programs_get_json_and_spreadsheets_get_text() {
    let line = analyse(TABLE, &["--json"]).json_lines().remove(2);
    assert_eq!(
        (&line["system"], &line["values"]["fluency"]),
        (&"south".into(), &1.5.into())
    );
    assert_has_line(
        &analyse(TABLE, &["--table", "csv"]).success(),
        "'=cmd(),2,,1,1",
    );
}

#[test]
fn a_wrong_column_or_table_is_refused_with_the_right_ones() {
    assert!(
        analyse(TABLE, &["--rating", "flow"])
            .refusal()
            .contains("`team`, `fluency`")
    );
    assert!(
        analyse(TABLE, &["--only", "pears"])
            .refusal()
            .contains("means, pairs")
    );
    assert!(
        analyse(TABLE, &["--partial"])
            .refusal()
            .contains("no study")
    );
}

/// The figures are those of pandas, SciPy and krippendorff.
#[test]
fn published_ratings_are_read_as_they_were_saved() {
    let Some(folder) = corpus("outputs") else {
        return;
    };
    let analyse = |file: &str, options: &[&str]| {
        let file = format!("{folder}/{file}");
        Sandbox::new()
            .run(&[&["study", "analyse", &file], options].concat())
            .success()
    };
    let webnlg = "webnlg2017/human_ratings/all_data_final_averaged.csv";
    let printed = analyse(
        webnlg,
        &[
            "--system-column",
            "team",
            "--rating",
            "fluency",
            "--metric",
            "bleu",
        ],
    );
    for line in [
        "melbourne 2.27 ±0.08 0.59 223",
        "vietnam 1.38",
        "bleu fluency texts 0.457*",
    ] {
        assert_has_line(&printed, line);
    }
    let texts = format!("{folder}/wikiperson/all_texts.csv");
    let printed = analyse(
        "wikiperson/quality.csv",
        &["--texts", &texts, "--system-column", "Type"],
    );
    for line in ["T 3.75", "ML 3.64", "H 3.54", "rating -0.021 -0.022"] {
        assert_has_line(&printed, line);
    }
    assert_eq!(
        lines(&analyse("wikiperson/quality.csv", &[]))[3],
        format!("T{}", lines(&printed)[3])
    );
    let printed = analyse("e2e/human_ratings/quality.csv", &[]);
    assert_has_line(&printed, "sheff2 78.73");
}
