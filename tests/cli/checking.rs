//! The checking commands.

use serde_json::json;

use crate::support::Sandbox;

const DATA: &str =
    "mr\n\"name[Zyxwa], eatType[pub], area[riverside]\"\n\"name[Tor], waterproof[yes]\"\n";

fn sandbox(outputs: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("data.csv", DATA).write("out.txt", outputs);
    sandbox
}

#[test]
fn texts_without_errors_exit_with_0_and_list_nothing() {
    let outcome = sandbox("Zyxwa is a pub by the river.\nTor is waterproof.\n")
        .run(&["check", "data.csv", "out.txt"]);
    assert!(
        outcome.stderr.contains("texts with errors: 0 of 2"),
        "{}",
        outcome.stderr
    );
    assert_eq!(outcome.success(), "");
}

#[test]
fn errors_are_listed_under_their_text_and_exit_with_1() {
    let outcome = sandbox("Zyxwa is a coffee shop.\nTor keeps rain out.\n")
        .run(&["check", "data.csv", "out.txt"]);
    assert_eq!(outcome.status, Some(1));
    assert_eq!(
        outcome.stdout,
        "1: Zyxwa is a coffee shop.\n  changed    eatType[pub] is given as \"coffee shop\"\n  dropped    area[riverside] is not said\n\
         2: Tor keeps rain out.\n  unchecked  waterproof[yes]\n"
    );
}

#[test]
fn json_gives_a_line_for_each_record() {
    let outcome = sandbox("Zyxwa is a pub.\nTor keeps rain out.\n")
        .run(&["check", "data.csv", "out.txt", "--json"]);
    let lines = outcome.json_lines();
    assert_eq!(lines[0]["errors"][0]["kind"], "dropped");
    assert_eq!(lines[0]["errors"][0]["property"], "area");
    assert_eq!(lines[0]["said"][1]["words"], "pub");
    assert_eq!(
        (&lines[1]["errors"], &lines[1]["unchecked"]),
        (&json!([]), &json!(["waterproof"]))
    );
}

#[test]
fn an_inline_record_takes_its_text_inline_or_from_a_file_or_a_pipe() {
    let sandbox = sandbox("Tor is red.\n");
    let check = |rest: &[&str]| {
        let args = [&["check", "--said", "--mr", "name[Tor], colour[red]"], rest].concat();
        sandbox.run_with_input(&args, "Tor is red.\n").success()
    };
    for source in [&["--text", "Tor is red."][..], &["out.txt"], &["-"]] {
        assert!(check(source).contains("said       colour in \"red\""));
    }
}

#[test]
fn bad_input_exits_with_2() {
    let sandbox = sandbox("Only one text.\n");
    let message = sandbox.run(&["check", "data.csv", "out.txt"]).refusal();
    assert!(
        message.contains("data.csv") && message.contains("out.txt"),
        "{message}"
    );
    assert!(
        sandbox
            .run(&["check", "data.csv"])
            .refusal()
            .contains("no texts to check")
    );
    assert!(
        sandbox
            .run(&["check", "data.csv", "--text", "Hi"])
            .refusal()
            .contains("2 records")
    );
    assert!(
        sandbox
            .run(&["check", "-", "-"])
            .refusal()
            .contains("both be standard input")
    );
    sandbox.write("own.toml", "version = 1\nnames = 3\n");
    let message = sandbox
        .run(&["check", "data.csv", "out.txt", "--wordings", "own.toml"])
        .refusal();
    assert!(message.contains("own.toml:2:"), "{message}");
}

#[test]
fn learned_wordings_are_used_and_never_overwritten_unasked() {
    let row = |n: usize| {
        let (size, word) = [("small", "compact"), ("large", "roomy")][n % 2];
        format!("\"name[Bag {n}], size[{size}]\",Bag {n} is {word}.\n")
    };
    let sandbox = Sandbox::new();
    sandbox.write(
        "train.csv",
        format!("mr,ref\n{}", (10..50).map(row).collect::<String>()),
    );
    let learn = ["wordings", "learn", "train.csv", "--out", "own.toml"];
    sandbox.run(&learn).success();
    assert!(sandbox.run(&learn).refusal().contains("--force"));
    let check = [
        "check",
        "--mr",
        "name[Tor], size[large]",
        "--text",
        "Tor is roomy.",
    ];
    assert_eq!(sandbox.run(&check).status, Some(1));
    sandbox
        .run(&[&check[..], &["--wordings", "own.toml"]].concat())
        .success();
}

#[test]
fn learning_needs_references() {
    let outcome = sandbox("").run(&["wordings", "learn", "data.csv", "--out", "own.toml"]);
    assert!(outcome.refusal().contains("no reference texts"));
}

#[test]
fn a_shipped_file_can_be_copied_and_edited() {
    let sandbox = Sandbox::new();
    let shipped = sandbox.run(&["wordings", "show", "restaurants"]).success();
    sandbox.write(
        "own.toml",
        shipped.replace("\"public house\"", "\"tavern\""),
    );
    let check = |text| {
        sandbox.run(&[
            "check",
            "--mr",
            "name[Zyxwa], eatType[pub]",
            "--wordings",
            "own.toml",
            "--text",
            text,
        ])
    };
    check("Zyxwa is a tavern.").success();
    assert_eq!(check("Zyxwa is a public house.").status, Some(1));
}
