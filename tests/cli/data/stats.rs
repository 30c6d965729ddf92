use serde_json::json;

use crate::support::{Sandbox, corpus};

const DATA: &str = "mr,ref\nname[Bo],Bo is.\nname[Bo],Bo is here.\n\"name[Al], area[x]\",Al is.\n";

#[test]
fn an_input_counts_once_for_each_of_its_texts() {
    let stats = Sandbox::new()
        .run_with_input(&["stats", "-", "--json"], DATA)
        .json_lines()
        .remove(0);
    assert_eq!(
        ["records", "references", "facts", "properties"].map(|key| &stats[key]),
        [2, 3, 3, 2]
    );
    // `name [ NAME ]` twice, then `name [ NAME ] , area [ x ]`; the texts are `NAME is .` and so on.
    assert_eq!(
        stats["word"],
        json!({"input_length": 17.0 / 3.0, "text_length": 10.0 / 3.0, "input_vocabulary": 7, "output_vocabulary": 4})
    );
    assert_eq!(stats["character"]["text_length"], 23.0 / 3.0);
}

#[test]
fn data_without_texts_has_no_text_length() {
    let table = Sandbox::new()
        .run_with_input(&["stats", "-"], "name,n\nA,1\n")
        .success();
    let row = table
        .lines()
        .find(|line| line.starts_with("avg. text length"))
        .unwrap();
    assert!(row.split_whitespace().skip(3).eq(["-", "-"]), "{table}");
}

#[test]
fn lengths_are_within_a_tenth_of_the_paper_s_table_1() {
    for (path, paper) in [
        ("e2e/trainset.csv", [28.5, 20.0, 106.0, 109.3]),
        ("webnlg2017/train", [24.8, 18.8, 139.8, 117.1]),
    ] {
        let Some(data) = corpus(path) else { return };
        let stats = Sandbox::new()
            .run(&["stats", &data, "--json"])
            .json_lines()
            .remove(0);
        let lengths = ["word", "character"].map(|unit| {
            ["input_length", "text_length"].map(|key| stats[unit][key].as_f64().unwrap())
        });
        for (ours, theirs) in lengths.as_flattened().iter().zip(paper) {
            assert!(
                (ours / theirs - 1.0).abs() < 0.1,
                "{path}: {ours} against {theirs}"
            );
        }
    }
}
