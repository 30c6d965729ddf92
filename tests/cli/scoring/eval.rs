//! `utter eval` on small files.

use super::{GOOD, assert_near, json, pubs};

const LAKES: &str = r#"<benchmark><entries>
<entry category="Lake"><modifiedtripleset><mtriple>Orta | country | Italy</mtriple></modifiedtripleset>
<lex>Orta lies in Italy.</lex></entry>
<entry category="City"><modifiedtripleset><mtriple>Turin | country | Italy</mtriple></modifiedtripleset>
<lex>Turin lies in Italy.</lex></entry>
</entries></benchmark>"#;

#[test]
fn json_has_every_score_with_its_interval_and_signature() {
    let line = &json(&pubs(), "eval pubs.csv good.txt")[0];
    for name in [
        "bleu",
        "rouge_l",
        "webnlg_bleu",
        "chrf",
        "rouge_1_p",
        "rouge_l_f",
    ] {
        assert_near(&line["scores"][name], 100.0, 1e-6, name);
        assert_near(&line["intervals"][name][0], 100.0, 1e-6, name);
    }
    for name in ["nist", "cider", "ter", "wer", "parent", "rouge_w_f"] {
        assert!(line["scores"][name].is_f64(), "{name}");
    }
    assert!(
        line["signatures"]["bleu"]
            .as_str()
            .unwrap()
            .starts_with("nrefs:var|case:lc")
    );
    assert!(
        line["signatures"]["wer"]
            .as_str()
            .unwrap()
            .starts_with("nrefs:1|")
    );
}

#[test]
fn an_empty_line_scores_nothing_and_keeps_its_place() {
    let sandbox = pubs();
    sandbox.write("gap.txt", GOOD.replace("Heron is a pub by the river.", ""));
    let groups = &json(&sandbox, "eval pubs.csv gap.txt --metric bleu --by record")[0]["groups"];
    for (at, expected) in [100.0, 0.0, 100.0].into_iter().enumerate() {
        assert_near(&groups[at]["scores"]["bleu"], expected, 1e-6, "bleu");
    }
}

#[test]
fn a_wrong_count_names_both_files_and_both_counts() {
    let sandbox = pubs();
    let message = sandbox
        .write("short.txt", "a\nb\n")
        .run(&["eval", "pubs.csv", "short.txt"])
        .refusal();
    for part in ["pubs.csv", "short.txt", "2", "3"] {
        assert!(message.contains(part), "{message}");
    }
}

#[test]
fn a_record_without_a_reference_is_named() {
    let sandbox = pubs();
    sandbox
        .write("gap.xml", LAKES.replace("Turin lies in Italy.", ""))
        .write("out.txt", "a\nb\n");
    let message = sandbox.run(&["eval", "gap.xml", "out.txt"]).refusal();
    assert!(
        message.contains("gap.xml: record 2 (") && message.contains("Turin"),
        "{message}"
    );
}

#[test]
fn later_outputs_are_tested_against_the_first() {
    let lines = json(
        &pubs(),
        "eval pubs.csv good.txt poor.txt ./good.txt --metric chrf",
    );
    assert!(lines[0]["p_values"].is_null());
    // Three records that all favour one system do so by chance in 2 of 8 swaps.
    assert_near(&lines[1]["p_values"]["chrf"], 0.25, 0.05, "p");
    assert_near(&lines[2]["p_values"]["chrf"], 1.0, 0.0, "p");
}

#[test]
fn the_same_seed_gives_the_same_intervals() {
    let sandbox = pubs();
    let run = || json(&sandbox, "eval pubs.csv poor.txt --metric chrf --seed 5");
    assert_eq!(run(), run());
}

#[test]
fn every_style_has_a_row_for_each_output() {
    let sandbox = pubs();
    for (style, row) in [
        ("text", "\ngood    100.00\n"),
        ("markdown", "\n| good   | 100.00 |\n"),
        ("latex", "\ngood   & 100.00 \\\\\n"),
        ("csv", "\ngood,100\n"),
    ] {
        let arguments = [
            "eval",
            "pubs.csv",
            "good.txt",
            "poor.txt",
            "-m",
            "bleu",
            "--resamples",
            "0",
            "--table",
            style,
        ];
        let table = sandbox.run(&arguments).success();
        assert!(table.contains(row) && table.contains("poor"), "{table}");
    }
}

#[test]
fn scores_break_down_by_size() {
    let groups = &json(&pubs(), "eval pubs.csv poor.txt --metric wer --by size")[0]["groups"];
    assert_eq!(
        (&groups[0]["group"], &groups[0]["records"]),
        (&"2".into(), &2.into())
    );
    assert_near(&groups[0]["scores"]["wer"], 100.0 * 7.0 / 12.0, 1e-6, "wer");
}

#[test]
fn the_training_data_says_which_categories_are_seen() {
    let sandbox = pubs();
    sandbox
        .write("test.xml", LAKES)
        .write("train.xml", LAKES.replace("City", "Lake"));
    sandbox.write("out.txt", "Orta lies in Italy.\n\n");
    for source in ["--train train.xml", "--unseen City"] {
        let groups = &json(
            &sandbox,
            &format!("eval test.xml out.txt -m bleu --by seen {source}"),
        )[0]["groups"];
        assert_eq!(
            (&groups[0]["group"], &groups[1]["group"]),
            (&"seen".into(), &"unseen".into())
        );
        assert_near(&groups[0]["scores"]["bleu"], 100.0, 1e-6, "seen");
        assert_near(&groups[1]["scores"]["bleu"], 0.0, 0.0, "unseen");
    }
    assert!(
        sandbox
            .run(&["eval", "test.xml", "out.txt", "--by", "seen"])
            .refusal()
            .contains("--train")
    );
}

#[test]
fn plain_references_score_as_the_data_does() {
    let sandbox = pubs();
    let second = "There is a pub called Otter.\r\nBy the river is the pub Heron.\r\n\r\n";
    let groups: String = GOOD
        .lines()
        .zip(second.lines())
        .map(|(first, second)| format!("{first}\n{second}\n\n"))
        .collect();
    sandbox
        .write("first.txt", GOOD)
        .write("second.txt", second)
        .write("groups.txt", groups);
    let scores = |inputs: &str| {
        json(&sandbox, &format!("eval {inputs} -m e2e,chrf,ter"))[0]["scores"].clone()
    };
    for inputs in [
        "groups.txt poor.txt",
        "poor.txt -r groups.txt",
        "poor.txt -r first.txt -r second.txt",
        "pubs.csv poor.txt -r groups.txt",
    ] {
        assert_eq!(scores(inputs), scores("pubs.csv poor.txt"), "{inputs}");
    }
    assert_eq!(
        scores("first.txt poor.txt"),
        scores("pubs.csv poor.txt --max-refs 1")
    );
}

#[test]
fn plain_references_have_no_scores_that_need_facts() {
    let sandbox = pubs();
    let scores = &json(&sandbox, "eval good.txt poor.txt")[0]["scores"];
    assert!(scores["bleu"].is_f64() && scores["parent"].is_null());
    let message = sandbox
        .run(&["eval", "good.txt", "poor.txt", "-m", "bleu,parent"])
        .refusal();
    assert!(message.contains("has no facts"), "{message}");
}

#[test]
fn facts_are_scored_without_references() {
    let sandbox = pubs();
    sandbox.write(
        "bare.csv",
        "mr\n\"name[Otter], eatType[pub], area[riverside]\"\n\"name[Heron]\"\n",
    );
    sandbox.write("out.txt", "Otter is a pub. It is family-friendly.\n\n");
    let scores = &json(&sandbox, "eval bare.csv out.txt -m coverage")[0]["scores"];
    for (name, expected) in [
        ("slot_error_rate", 75.0),
        ("covered_percent", 50.0),
        ("output_sentences", 2.0),
        ("slots", 2.0),
        ("slots_unused", 1.0),
        ("slots_invented", 1.0),
    ] {
        assert_near(&scores[name], expected, 1e-9, name);
    }
}

#[test]
fn outputs_may_come_from_standard_input() {
    let outcome = pubs().run_with_input(&["eval", "pubs.csv", "-", "-m", "ter", "--json"], GOOD);
    assert_near(&outcome.json_lines()[0]["scores"]["ter"], 0.0, 0.0, "ter");
}
