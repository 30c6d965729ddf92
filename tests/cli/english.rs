//! `utter realise`, and `rules` on the example tables.

use crate::support::{Sandbox, corpus};

const SINGS: &str = r#"{"id": 7, "clauses": [{"subject": "Ann", "verb": "sing"}]}"#;

fn example(name: &str) -> String {
    format!("{}/examples/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn realise_writes_one_sentence_a_line_however_the_json_is_laid_out() {
    let sandbox = Sandbox::new();
    let spread = SINGS.replace(", ", ",\n  ");
    for input in [
        format!("\u{feff}{SINGS}\r\n\r\n{SINGS}"),
        format!("{spread}\n{spread}\n"),
        format!("[{spread},\n{SINGS}]"),
    ] {
        assert_eq!(
            sandbox.run_with_input(&["realise", "-"], &input).success(),
            "Ann sings.\nAnn sings.\n"
        );
    }
}

#[test]
fn realise_names_the_file_the_line_and_the_mend() {
    for (second_line, cause) in [
        (
            r#"{"clauses": [{"subjet": "Ann", "verb": "sing"}]}"#,
            "did you mean `subject`?",
        ),
        (r#"{"clauses": [{"subject": "Ann"}]}"#, "needs `verb`"),
        (
            r#"{"clauses": [{"verb": "sing", "tense": "SOON"}]}"#,
            "expected one of `PAST`",
        ),
        (
            r#"{"clauses": [{"verb": "be", "object": {"noun": "pub", "tense": "PAST"}}]}"#,
            "another kind of phrase",
        ),
        (r#"{"verb": "sing"}"#, "`clauses`"),
        (r#"{"clauses": []}"#, "at least one clause"),
    ] {
        let sandbox = Sandbox::new();
        let outcome = sandbox
            .write("specs.jsonl", format!("{SINGS}\n{second_line}\n"))
            .run(&["realise", "specs.jsonl"]);
        assert_eq!(outcome.stdout, "");
        let message = outcome.refusal();
        assert!(
            message.contains("specs.jsonl: line 2") && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn realise_refuses_endless_nesting() {
    let nested = format!(
        r#"{{"clauses": [{}"#,
        r#"{"verb": "say", "object": "#.repeat(100_000)
    );
    let message = Sandbox::new()
        .run_with_input(&["realise", "-"], &nested)
        .refusal();
    assert!(message.contains("nested"), "{message}");
}

#[test]
fn realise_takes_a_users_words_and_aggregates() {
    let clause = |place| {
        format!(
            r#"{{"subject": "Ann", "verb": "glide", "tense": "PAST", "complements": ["to {place}"]}}"#
        )
    };
    let sandbox = Sandbox::new();
    sandbox.write("words.toml", "[verbs]\nglide = ['glode', 'glidden']\n");
    sandbox.write(
        "specs.jsonl",
        format!(r#"{{"clauses": [{}, {}]}}"#, clause("Graz"), clause("Linz")),
    );
    let outcome = sandbox.run(&[
        "realise",
        "specs.jsonl",
        "--words",
        "words.toml",
        "--aggregate",
    ]);
    assert_eq!(outcome.success(), "Ann glode to Graz and Linz.\n");
}

#[test]
fn realise_gives_the_spans_of_marked_phrases() {
    let spec = r#"{"clauses": [{"subject": "Ann", "verb": "lead", "object": {"value": "Ajax", "fact": 4}}]}"#;
    let lines = Sandbox::new()
        .run_with_input(&["realise", "-", "--json"], spec)
        .json_lines();
    assert_eq!(
        lines,
        [
            serde_json::json!({"text": "Ann leads Ajax.", "spans": [{"fact": 4, "range": {"start": 10, "end": 14}}]})
        ]
    );
}

#[test]
fn rules_describes_the_example_tables() {
    let first_line = |table| {
        let texts = Sandbox::new()
            .run(&["generate", &example(table), "--system", "rules"])
            .success();
        texts.lines().next().unwrap().to_owned()
    };
    assert_eq!(
        first_line("products.csv"),
        "Trailhead 30 is a green backpack. It weighs 1.2 kg and costs $89. It is waterproof but has no rain cover."
    );
    assert_eq!(
        first_line("companies.csv"),
        "Nordlys AS was founded in 1998 and is headquartered in Tromsø. It has 240 employees, and its CEO is Ida Berg. Its products are sonar and buoys."
    );
}

#[test]
fn rules_scores_above_fifty_bleu_on_webnlg_dev() {
    let Some(dev) = corpus("webnlg2017/dev") else {
        return;
    };
    let sandbox = Sandbox::new();
    sandbox.write(
        "rules.txt",
        sandbox
            .run(&["generate", &dev, "--system", "rules"])
            .success(),
    );
    let scores = sandbox
        .run(&[
            "eval",
            &dev,
            "rules.txt",
            "--metric",
            "webnlg_bleu",
            "--json",
        ])
        .json_lines();
    assert!(
        scores[0]["scores"]["webnlg_bleu"].as_f64().unwrap() > 50.0,
        "{scores:?}"
    );
}
