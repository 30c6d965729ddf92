//! `utter templates`

use serde_json::json;

use crate::support::{Sandbox, corpus};

const INNS: &str = "mr,ref\n\
    \"name[Otter], kind[inn], rooms[4]\",Otter is an inn. It has 4 rooms.\n\
    \"name[Heron], kind[hostel], rooms[12]\",Heron is a hostel. It has 12 rooms.\n\
    \"name[Stoat], kind[hotel], rooms[30]\",Stoat is a hotel in Oslo. It has 30 rooms.\n";

fn with_inns() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("inns.csv", INNS);
    sandbox
}

#[test]
fn learn_writes_a_pack_that_covers_its_data() {
    let sandbox = with_inns();
    sandbox
        .run(&["templates", "learn", "inns.csv", "--out", "inns.pack"])
        .success();
    let pack = sandbox.read("inns.pack");
    assert!(
        pack.contains("<It> has <rooms = any number> rooms.") && !pack.contains("Oslo"),
        "{pack}"
    );
    let coverage = sandbox.run(&[
        "templates",
        "coverage",
        "inns.csv",
        "--system",
        "inns.pack",
        "--json",
    ]);
    assert_eq!(coverage.json_lines()[0]["said_in_full"], 3);
}

#[test]
fn learn_replaces_a_file_only_when_forced() {
    let sandbox = with_inns();
    sandbox.write("inns.pack", "my edits");
    let learn = [
        "templates",
        "learn",
        "inns.csv",
        "--out",
        "inns.pack",
        "--force",
    ];
    assert!(sandbox.run(&learn[..5]).refusal().contains("--force"));
    assert_eq!(sandbox.read("inns.pack"), "my edits");
    sandbox.run(&learn).success();
    assert!(sandbox.read("inns.pack").starts_with("utter pack 1\n"));
}

#[test]
fn learn_says_why_it_has_nothing_to_write() {
    for (data, cause) in [
        ("mr\n\"name[Otter], kind[inn]\"\n", "no reference texts"),
        (
            "mr,ref\n\"name[Otter], kind[inn]\",Come and stay!\n",
            "0 of the 1 sentences",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("inns.csv", data);
        let message = sandbox
            .run(&["templates", "learn", "inns.csv", "--out", "inns.pack"])
            .refusal();
        assert!(message.contains(cause), "{message}");
        assert!(!sandbox.path("inns.pack").exists());
    }
}

#[test]
fn cluster_shows_the_commonest_sentence_first() {
    let report = with_inns()
        .run(&["templates", "cluster", "inns.csv", "--sentences", "1"])
        .success();
    assert_eq!(
        report,
        "Cluster 1: 3 of 3 records (100.0%)\n  kind, name, rooms\n      3  <It> has <rooms> rooms.\n\n"
    );
}

#[test]
fn coverage_lists_gaps_and_points_at_misspelt_slots() {
    let sandbox = with_inns();
    sandbox.write(
        "inns.pack",
        "utter pack 1\n[texts]\n<name> is a <kind>[ with <romos> rooms].\n",
    );
    let outcome = sandbox.run(&["templates", "coverage", "inns.csv", "--system", "inns.pack"]);
    assert!(
        outcome
            .stderr
            .contains("inns.pack:3:27: no fact is called `romos`"),
        "{outcome:?}"
    );
    assert!(
        outcome
            .success()
            .contains("# Unsaid: 3, such as \"4\"\n<It> has <rooms> room(s).")
    );
}

#[test]
fn a_broken_pack_is_refused_with_its_place() {
    let sandbox = with_inns();
    sandbox.write("inns.pack", "utter pack 1\n[texts]\n<name> is [a <kind>.\n");
    let message = sandbox
        .run(&["templates", "coverage", "inns.csv", "--system", "inns.pack"])
        .refusal();
    assert!(
        message.starts_with("error: inns.pack:3:11: this `[` is never closed"),
        "{message}"
    );
}

#[test]
fn a_shipped_pack_can_be_copied_and_used_as_a_file() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.pack",
        sandbox
            .run(&["templates", "show", "e2e-templates"])
            .success(),
    );
    let coverage = [
        "templates",
        "coverage",
        "--mr",
        "name[X], food[Thai]",
        "--system",
        "mine.pack",
        "--json",
    ];
    assert_eq!(sandbox.run(&coverage).json_lines()[0]["said_by_pack"], 1);
}

#[test]
fn the_shipped_packs_say_every_fact_of_their_test_sets_and_reach_their_scores() {
    for (pack, data, score) in [
        (
            "e2e-templates",
            "e2e/testset_w_refs.csv",
            Some(("bleu", 62.0)),
        ),
        (
            "webnlg-templates",
            "webnlg2017/test/testdata_with_lex.xml",
            Some(("webnlg_bleu", 45.0)),
        ),
        ("bio-templates", "wikiperson/test.jsonl", None),
    ] {
        let Some(data) = corpus(data) else { return };
        let sandbox = Sandbox::new();
        let mut texts = String::new();
        for line in sandbox
            .run(&["generate", &data, "--system", pack, "--json"])
            .json_lines()
        {
            let text = line["text"].as_str().unwrap();
            assert!(!text.is_empty() && line["errors"] == json!([]), "{line}");
            texts += text;
            texts.push('\n');
        }
        if let Some((metric, least)) = score {
            sandbox.write("texts.txt", texts);
            let scored = sandbox.run(&["eval", &data, "texts.txt", "--metric", metric, "--json"]);
            let score = scored.json_lines()[0]["scores"][metric].as_f64().unwrap();
            assert!(score >= least, "{pack}: {score}");
        }
    }
}
