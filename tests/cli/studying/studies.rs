use std::fs;

use serde_json::{Value, json};

use super::assert_has_line;
use crate::support::Sandbox;

/// Forty restaurants with references, and the texts of two systems.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let each = |line: fn(usize) -> String| (0..40).map(line).collect::<String>();
    let row = |n| {
        format!(
            "\"name[Inn {n}], eatType[pub]{}\",Visit Inn {n}.\n",
            ", food[Thai]".repeat(n % 2)
        )
    };
    sandbox
        .write("data.csv", format!("mr,ref\n{}", each(row)))
        .write("alpha.txt", each(|n| format!("Inn {n} is a pub.\n")))
        .write("beta.txt", each(|n| format!("A pub is Inn {n}.\n")));
    sandbox
}

fn json_of(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.read(name)).unwrap()
}

const NEW: &str = "study new data.csv alpha.txt beta.txt";

#[test]
fn a_survey_takes_systems_and_files_and_only_its_key_names_them() {
    let sandbox = sandbox();
    let printed = sandbox
        .run_line("study new data.csv mine=alpha.txt --system rules --out s")
        .success();
    let key = json_of(&sandbox, "s/key.json");
    assert_eq!(key["systems"], json!(["rules", "mine", "reference"]));
    assert!(printed.contains(&format!(
        "survey.html?study={}",
        key["study"]["id"].as_str().unwrap()
    )));
    for file in fs::read_dir(sandbox.path("s/public")).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        for secret in [
            "rules",
            "mine",
            "alpha",
            "reference",
            &key["seed"].to_string(),
        ] {
            assert!(!text.contains(secret), "{secret} in {text}");
        }
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(
            sandbox.path("s/key.json").metadata().unwrap().mode() & 0o077,
            0
        );
    }
}

#[test]
fn there_is_no_default_seed_but_the_keys_seed_makes_the_study_again() {
    let sandbox = sandbox();
    sandbox.run_line(&format!("{NEW} --out a")).success();
    sandbox.run_line(&format!("{NEW} --out b")).success();
    assert_ne!(
        sandbox.read("a/public/study.json"),
        sandbox.read("b/public/study.json")
    );
    let seed = &json_of(&sandbox, "a/key.json")["seed"];
    sandbox
        .run_line(&format!("{NEW} --seed {seed} --out c"))
        .success();
    assert_eq!(sandbox.read("a/key.json"), sandbox.read("c/key.json"));
}

#[test]
fn a_study_is_never_written_over_anything() {
    let sandbox = sandbox();
    fs::create_dir(sandbox.path("s")).unwrap();
    sandbox.run_line(&format!("{NEW} --out s")).success();
    let key = sandbox.read("s/key.json");
    for out in ["s", "data.csv", "."] {
        let refusal = sandbox
            .run_line(&format!("study annotate data.csv alpha.txt --out {out}"))
            .refusal();
        assert!(refusal.contains("never written over"), "{refusal}");
    }
    assert_eq!(sandbox.read("s/key.json"), key);
}

#[test]
fn a_study_that_cannot_be_made_leaves_no_folder() {
    let sandbox = sandbox();
    sandbox.write("short.txt", "One line.\n");
    for (arguments, cause) in [
        ("alpha.txt short.txt", "short.txt"),
        ("alpha.txt copy=alpha.txt", "and copy that differ"),
        (
            "alpha.txt beta.txt --questions 41",
            "40 records for 41 questions",
        ),
        ("alpha.txt --send-to example.org", "https://"),
    ] {
        let refusal = sandbox
            .run_line(&format!("study new data.csv {arguments} --out s"))
            .refusal();
        assert!(refusal.contains(cause), "{refusal}");
        assert!(!sandbox.path("s").exists());
    }
}

#[test]
fn a_model_that_mostly_falls_back_is_not_passed_off_as_itself() {
    let sandbox = Sandbox::new();
    sandbox.write("tools.csv", "name,weight\nSaw,2 kg\nAwl,50 g\n");
    let refusal = sandbox
        .run_line("study annotate tools.csv --system e2e-t1 --out s")
        .refusal();
    assert!(
        refusal.contains("fell back") && refusal.contains("--raw"),
        "{refusal}"
    );
}

#[test]
fn an_annotation_draws_fifteen_records_of_each_length() {
    let sandbox = sandbox();
    sandbox
        .run_line("study annotate data.csv alpha.txt beta.txt --out s")
        .success();
    let key = json_of(&sandbox, "s/key.json");
    let questions = key["study"]["questions"].as_array().unwrap();
    let of_length = |length| {
        questions
            .iter()
            .filter(move |q| q["facts"].as_array().unwrap().len() == length)
    };
    assert_eq!([of_length(2).count(), of_length(3).count()], [30, 30]);
}

#[test]
fn n_best_lists_are_the_same_from_a_model_and_from_its_files() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "data.csv",
        "mr\n\"name[The Owl], eatType[pub], area[riverside]\"\n",
    );
    let generate = "generate data.csv --system e2e-t12 --raw --n-best 3";
    sandbox.write("plain.txt", sandbox.run_line(generate).success());
    sandbox.write(
        "lines.jsonl",
        sandbox.run_line(&format!("{generate} --json")).success(),
    );
    let annotate =
        "study annotate data.csv plain.txt lines.jsonl --system e2e-t12+raw --n-best 3 --out s";
    sandbox.run_line(annotate).success();
    let texts = json_of(&sandbox, "s/key.json")["origins"][0]["authors"].take();
    assert_eq!(texts.as_array().unwrap().len(), 3);
    for authors in texts.as_array().unwrap() {
        let ranks = [0, 1, 2].map(|system| &authors[system]["rank"]);
        assert_eq!(ranks, [&authors[0]["rank"]; 3]);
    }
}

#[test]
fn files_that_do_not_count_are_named_beside_the_tables() {
    let sandbox = sandbox();
    sandbox.run_line(&format!("{NEW} --out s")).success();
    assert!(
        sandbox
            .run_line("study analyse s")
            .refusal()
            .contains("no answers to count")
    );
    let study = json_of(&sandbox, "s/public/study.json");
    let file = |participant: &str, count: usize| {
        let answer = |(question, number): (&Value, usize)| {
            let rating = |at: usize| {
                if question["texts"][at].as_str().unwrap().starts_with("Inn") {
                    5
                } else {
                    2
                }
            };
            let ratings = [rating(0), rating(1)];
            json!({"question": number, "rated": {"clarity": ratings, "fluency": ratings, "natural": 0}})
        };
        let answers: Vec<_> = study["questions"]
            .as_array()
            .unwrap()
            .iter()
            .zip(1..=count)
            .map(answer)
            .collect();
        let participant = participant.repeat(16);
        json!({"format": "utter-answers", "version": 1, "study": study["id"], "participant": participant,
            "revision": count, "mirrored": false, "answers": answers})
        .to_string()
    };
    sandbox
        .write("s/answers/ann.json", file("a", 10))
        .write(
            "s/answers/mail/ann.txt",
            format!("\u{feff}{}\r\n", file("a", 10)),
        )
        .write("s/answers/bo.json", file("b", 4))
        .write("s/answers/notes.txt", "Remind Bo.")
        .write("s/answers/.DS_Store", "");
    let outcome = sandbox.run_line("study analyse s");
    for line in [
        "left out, duplicate",
        "left out, partial",
        "left out, foreign",
        "counted 1 of 4",
    ] {
        assert_has_line(&outcome.stderr, line);
    }
    assert_has_line(&outcome.success(), "alpha 5.00 ±0.00 0.00 8");

    let refusal = sandbox
        .run_line("study analyse s/answers/ann.json")
        .refusal();
    assert!(refusal.contains("key.json"), "{refusal}");
    // Its own export is a table of ratings like any other.
    let export = "study analyse s/key.json s/answers/ann.json --only answers --table csv";
    sandbox.write("long.csv", sandbox.run_line(export).success());
    assert_has_line(
        &sandbox.run_line("study analyse long.csv").success(),
        "beta 2.00",
    );
}
