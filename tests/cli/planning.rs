//! Planned models under the guard: the shipped ones, and those of a user's own data.

use serde_json::Value;

use crate::support::{Sandbox, corpus};

const PUB: &str = "name[Zyxwa Café], eatType[pub], food[French], priceRange[high], area[riverside], familyFriendly[no], near[eBar 7]";

fn generate(sandbox: &Sandbox, mr: &str, system: &str, options: &[&str]) -> Value {
    let args = [
        &["generate", "--mr", mr, "--system", system, "--json"],
        options,
    ]
    .concat();
    sandbox.run(&args).json_lines().remove(0)
}

fn shipped(mr: &str, system: &str, options: &[&str]) -> Value {
    generate(&Sandbox::new(), mr, system, options)
}

fn text(line: &Value) -> &str {
    line["text"].as_str().unwrap()
}

#[track_caller]
fn assert_says(line: &Value, words: &[&str]) {
    assert!(words.iter().all(|word| text(line).contains(word)), "{line}");
    assert_eq!(line["errors"], Value::Array(Vec::new()), "{line}");
}

fn passes_check(mr: &str, text: &str) -> bool {
    Sandbox::new()
        .run(&["check", "--mr", mr, "--text", text])
        .status
        == Some(0)
}

#[test]
fn new_names_come_out_exactly_as_given_with_a_plan_of_every_fact() {
    let line = shipped(PUB, "e2e-plan", &[]);
    assert_says(&line, &["Zyxwa Café", "eBar 7", "French"]);
    assert!(line["source"] == "neural" && line["route"] == "whole");
    let sentences = line["plan"]["sentences"].as_array().unwrap().iter();
    assert_eq!(sentences.flat_map(|s| s.as_array().unwrap()).count(), 7);
}

#[test]
fn a_new_value_is_never_replaced_by_a_familiar_one() {
    let copied = shipped(&PUB.replace("French", "Peruvian"), "e2e-plan", &[]);
    assert_says(&copied, &["Peruvian"]);
    let paraphrased = shipped(
        &format!("{PUB}, customer rating[4 out of 5], wifi[yes]"),
        "e2e-plan",
        &[],
    );
    assert_says(&paraphrased, &["4 out of 5", "Zyxwa Café"]);
    assert!(paraphrased["source"] == "rules" && paraphrased["route"] == "fallback");
}

#[test]
fn a_question_stays_a_question() {
    for system in ["e2e-plan", "e2e-word"] {
        let line = shipped("?confirm(name=Zyxwa; food=French)", system, &[]);
        assert_says(&line, &["Zyxwa", "?"]);
    }
}

#[test]
fn a_record_of_any_size_is_said_in_full() {
    let clubs: Vec<_> = (100..400).map(|n| format!("Orta {n} Rovers")).collect();
    let facts: Vec<_> = clubs
        .iter()
        .map(|club| format!("member of sports team[{club}]"))
        .collect();
    let line = shipped(
        &format!("Name_ID[Ida Berg], {}", facts.join(", ")),
        "bio-plan",
        &[],
    );
    assert_says(&line, &clubs.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn n_best_texts_are_distinct_and_all_pass_the_check() {
    let line = shipped(PUB, "e2e-plan", &["--n-best", "8"]);
    let mut texts: Vec<_> = line["n_best"]
        .as_array()
        .unwrap()
        .iter()
        .map(text)
        .collect();
    assert_eq!(texts[0], text(&shipped(PUB, "e2e-plan", &[])));
    assert!(
        texts.iter().all(|text| passes_check(PUB, text)),
        "{texts:?}"
    );
    texts.sort_unstable();
    texts.dedup();
    assert_eq!(texts.len(), 8);
}

#[test]
fn sampling_gives_other_wordings_and_the_same_for_one_seed() {
    let draw = |seed: u8| {
        text(&shipped(
            PUB,
            "e2e-plan",
            &["--sample", "--seed", &seed.to_string()],
        ))
        .to_owned()
    };
    let mut texts: Vec<_> = (1..=6).map(draw).collect();
    assert_eq!(texts[0], draw(1));
    assert!(
        texts.iter().all(|text| passes_check(PUB, text)),
        "{texts:?}"
    );
    texts.sort_unstable();
    texts.dedup();
    assert!(texts.len() >= 3, "{texts:?}");
}

#[test]
fn no_gender_and_no_class_is_invented() {
    let person = "Ida_Berg | birthPlace | Tromsø; Ida_Berg | occupation | Test_pilot; Ida_Berg | deathPlace | Ely";
    for (mr, inventions) in [
        (person, &["he", "she", "his", "her"][..]),
        ("MS_Zyxwa | country | Italy", &["dish", "food"]),
    ] {
        let line = shipped(mr, "webnlg-plan", &["--n-best", "20"]);
        for candidate in line["n_best"].as_array().unwrap() {
            let text = text(candidate).to_lowercase();
            assert!(
                text.split([' ', '.', ','])
                    .all(|word| !inventions.contains(&word)),
                "{text}"
            );
        }
    }
}

/// Tents, with a paraphrased grade, a list, an unsaid code, and an invention in every tenth text.
fn tents() -> Sandbox {
    let mut table = String::from("name,code,colour,weight_kg,grade,extras,description\n");
    for at in 0..160 {
        let name = format!(
            "{}{}",
            ["Ka", "Lo", "Mi", "Ra", "Ve", "To", "Zu", "Be"][at % 8],
            ["ndor", "mira", "lven", "quet", "sna"][at / 8 % 5]
        );
        let (colour, weight) = (
            ["Red", "Green", "Blue", "Orange", "Grey"][at % 5],
            format!("{}.{}", 1 + at % 4, 1 + at % 9),
        );
        let (grade, wear) = [
            ("A", "looks as good as new"),
            ("B", "shows light wear"),
            ("C", "needs mending"),
        ][at % 3];
        let extras = [
            &["pegs", "poles"][..],
            &["a bag"],
            &["a lamp", "pegs"],
            &["poles"],
        ][at / 3 % 4];
        let boast = if at % 10 == 7 {
            " It won a prize in Paris."
        } else {
            ""
        };
        let text = format!(
            "{name} is a {} tent that weighs {weight} kg. It {wear}. It ships with {}.{boast}",
            colour.to_lowercase(),
            extras.join(" and ")
        );
        table += &format!(
            "{name},T-{},{colour},{weight},{grade},{},{text}\n",
            7000 + at,
            extras.join("; ")
        );
    }
    let sandbox = Sandbox::new();
    sandbox.write("tents.csv", table);
    sandbox
}

const TENT: &str =
    "name[Ørn 2], colour[Amber], weight_kg[0.85], grade[C], extras[stakes], extras[a mat]";
const TENT_TEXT: &str =
    "Ørn 2 is an Amber tent that weighs 0.85 kg. It needs mending. It ships with stakes and a mat.";

#[test]
fn a_users_table_trains_with_no_settings() {
    let sandbox = tents();
    let outcome = sandbox.run(&["train", "tents.csv", "--out", "run"]);
    for told in [
        "paraphrased: grade",
        "--ignore): code",
        "sentences were cut",
        "wordings.toml",
    ] {
        assert!(outcome.stderr.contains(told), "{}", outcome.stderr);
    }
    let review = outcome.success();
    assert!(
        review.contains("BLEU") && review.contains(" tent that weighs "),
        "{review}"
    );
    let line = generate(&sandbox, TENT, "run", &[]);
    assert_eq!(
        (text(&line), &line["source"]),
        (TENT_TEXT, &"neural".into())
    );
    let check = [
        "check",
        "--mr",
        TENT,
        "--text",
        TENT_TEXT,
        "--wordings",
        "run/wordings.toml",
    ];
    sandbox.run(&check).success();
    assert_says(
        &generate(&sandbox, &TENT.replace("[C]", "[F], code[T-1]"), "run", &[]),
        &["tent", " F", "T-1"],
    );
}

#[test]
fn an_untrained_model_gives_out_no_text_of_its_own() {
    let sandbox = tents();
    sandbox
        .run(&["train", "tents.csv", "--out", "run", "--max-steps", "3"])
        .success();
    let line = generate(&sandbox, TENT, "run", &[]);
    assert_says(&line, &["Ørn 2", "0.85", "a mat"]);
    assert_eq!(line["source"], "rules");
}

#[test]
fn a_planned_run_resumes_to_the_same_weights() {
    let sandbox = tents();
    let train = |out, more: &[&str]| {
        sandbox
            .run(&[&["train", "tents.csv", "--out", out], more].concat())
            .success()
    };
    train("whole", &["--max-steps", "4"]);
    train("parts", &["--max-steps", "2"]);
    train("parts", &["--max-steps", "4", "--resume"]);
    let model = |run: &str| std::fs::read(sandbox.path(run).join("model.safetensors")).unwrap();
    assert!(model("whole") == model("parts"));
}

#[test]
fn texts_that_belong_to_other_records_are_refused() {
    let sandbox = Sandbox::new();
    let rows: String = (0..20)
        .map(|at| format!("\"name[Boat{at}x], length[{at}]\",Paris is in France.\n"))
        .collect();
    sandbox.write("bad.csv", format!("mr,ref\n{rows}"));
    let message = sandbox.run(&["train", "bad.csv", "--out", "run"]).refusal();
    assert!(
        message.contains("bad.csv") && message.contains("beside its own record"),
        "{message}"
    );
}

/// The files in `tests/stored` are never written again: what users saved must go on opening.
#[test]
fn a_checkpoint_and_a_model_of_format_version_2_still_work() {
    let sandbox = tents();
    sandbox.write(
        "run/checkpoint.safetensors",
        include_bytes!("../stored/checkpoint-2.safetensors"),
    );
    sandbox.write("stored", include_bytes!("../stored/model-2.safetensors"));
    sandbox
        .run(&[
            "train",
            "tents.csv",
            "--out",
            "run",
            "--resume",
            "--set",
            "epochs=9",
        ])
        .success();
    for system in ["run", "stored"] {
        assert_eq!(text(&generate(&sandbox, TENT, system, &[])), TENT_TEXT);
    }
}

#[test]
fn the_shipped_models_keep_the_facts_of_their_dev_sets() {
    for (data, system, least_bleu, most_fallbacks) in [
        ("e2e/devset.csv", "e2e-plan", 66.5, 0.01),
        ("webnlg2017/dev", "webnlg-plan", 61.0, 0.1),
        ("wikiperson/dev.jsonl", "bio-plan", 10.0, 0.2),
    ] {
        let Some(data) = corpus(data) else { return };
        let sandbox = Sandbox::new();
        let outcome = sandbox.run(&["generate", &data, "--json"]);
        assert!(
            outcome.stderr.contains(&format!("system: {system}")),
            "{}",
            outcome.stderr
        );
        let lines = outcome.json_lines();
        let fallbacks = lines
            .iter()
            .filter(|line| line["source"] != "neural")
            .count();
        assert!(
            fallbacks as f64 <= most_fallbacks * lines.len() as f64,
            "{system}: {fallbacks}"
        );
        sandbox.write(
            "texts",
            lines
                .iter()
                .flat_map(|line| [text(line), "\n"])
                .collect::<String>(),
        );
        let scores = sandbox
            .run(&[
                "eval",
                &data,
                "texts",
                "--json",
                "--metric",
                "bleu,slot_error_rate",
            ])
            .json_lines()
            .remove(0);
        let score = |name: &str| scores["scores"][name].as_f64().unwrap();
        assert!(
            score("bleu") >= least_bleu && score("slot_error_rate") <= 0.1,
            "{system}: {scores}"
        );
    }
}
