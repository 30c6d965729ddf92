//! `utter generate`, `systems`, `shrink` and `symbols`, with the shipped systems.

use std::io::Read;
use std::process::Stdio;

use serde_json::Value;

use crate::support::{Sandbox, corpus};

const PUB: &str = "name[Zyxwa Café], eatType[pub], food[Italian], area[riverside], near[eBar]";
const TABLE: &str = "product,colour,weight_kg\nTrailhead 30,green,1.2\n\n=Ridge,red,0.9\n";

fn generate(mr: &str, system: &str, options: &[&str]) -> Value {
    let args = ["generate", "--mr", mr, "--system", system, "--json"];
    let outcome = Sandbox::new().run(&[&args, options].concat());
    outcome.json_lines().remove(0)
}

fn text(line: &Value) -> &str {
    line["text"].as_str().unwrap()
}

#[test]
fn every_shipped_system_gives_a_new_name_exactly() {
    for system in Sandbox::new().run(&["systems", "--json"]).json_lines() {
        if system["kind"] != "recipe" {
            let line = generate(PUB, system["name"].as_str().unwrap(), &[]);
            assert!(
                text(&line).contains("Zyxwa Café") && text(&line).contains("eBar"),
                "{line}"
            );
            assert_eq!(line["errors"].as_array().unwrap().len(), 0, "{line}");
        }
    }
}

#[test]
fn the_word_model_writes_cased_and_spaced_english() {
    let line = generate(PUB, "e2e-word", &["--raw"]);
    assert_eq!(line["source"], "neural");
    assert!(
        text(&line).contains("Italian") && text(&line).ends_with('.'),
        "{line}"
    );
    assert!(!text(&line).contains(" ."), "{line}");
}

#[test]
fn a_value_that_the_model_cannot_say_falls_back_and_is_counted() {
    let mr = "name[Inti], eatType[restaurant], food[Peruvian]";
    let raw = generate(mr, "e2e-word", &["--raw"]);
    assert_eq!(raw["errors"][0]["property"], "food");
    let outcome = Sandbox::new().run(&["generate", "--mr", mr, "--system", "e2e-word", "--json"]);
    assert!(outcome.stderr.contains("1 of 1 records fell back"));
    let guarded = &outcome.json_lines()[0];
    assert!(guarded["source"] == "template" && text(guarded).contains("Peruvian"));
}

#[test]
fn a_record_of_500_facts_is_said_in_full() {
    let facts: Vec<_> = (0..500)
        .map(|n| format!("feature {n}[value{n}x]"))
        .collect();
    let line = generate(&format!("name[Big], {}", facts.join(", ")), "e2e-word", &[]);
    assert!((0..500).all(|n| text(&line).contains(&format!("value{n}x"))));
}

#[test]
fn an_n_best_list_widens_the_beam_and_is_distinct_and_sorted() {
    for mode in [&["--raw"][..], &[]] {
        let line = generate(
            PUB,
            "e2e-word",
            &[mode, &["--beam", "2", "--n-best", "20"]].concat(),
        );
        let list = line["n_best"].as_array().unwrap();
        let mut texts: Vec<_> = list.iter().map(text).collect();
        assert_eq!(texts[0], text(&line));
        assert!(list.is_sorted_by(|a, b| a["score"].as_f64() >= b["score"].as_f64()));
        texts.sort_unstable();
        texts.dedup();
        assert_eq!(texts.len(), 20);
    }
}

#[test]
fn attention_has_a_distribution_over_the_input_for_each_symbol() {
    let line = generate(PUB, "e2e-word", &["--attention"]);
    let map = &line["n_best"][0]["attention"];
    let length = |key: &str| map[key].as_array().unwrap().len();
    assert_eq!(length("weights"), length("output"));
    for row in map["weights"].as_array().unwrap() {
        let weights: Vec<_> = row
            .as_array()
            .unwrap()
            .iter()
            .map(|w| w.as_f64().unwrap())
            .collect();
        assert_eq!(weights.len(), length("input"));
        assert!((weights.iter().sum::<f64>() - 1.0).abs() < 1e-4);
    }
}

#[test]
fn the_reranker_puts_fewer_errors_first() {
    let sandbox = Sandbox::new();
    let mut rows = String::from("mr\n");
    for kind in ["pub", "restaurant", "coffee shop"] {
        for price in ["cheap", "high", "moderate", "£20-25"] {
            for rest in ["customer rating[low]", "near[eBar]"] {
                rows += &format!(
                    "\"name[A], eatType[{kind}], food[Indian], priceRange[{price}], area[riverside], familyFriendly[yes], {rest}\"\n"
                );
            }
        }
    }
    sandbox.write("pubs.csv", rows);
    let errors = |mode| -> usize {
        let args = [
            "generate", "pubs.csv", "--system", "e2e-word", "--json", mode,
        ];
        let lines = sandbox.run(&args).json_lines();
        lines
            .iter()
            .map(|line| line["errors"].as_array().unwrap().len())
            .sum()
    };
    assert!(errors("--rerank") < errors("--raw"));
}

#[test]
fn the_system_that_fits_is_chosen_and_named() {
    let sandbox = Sandbox::new();
    for (mr, system) in [
        (PUB, "e2e-plan"),
        (
            "name[Ida Berg], occupation[sailor], place of birth[Oslo]",
            "bio-templates",
        ),
        ("name[Orta], depth[143], country[Italy]", "rules"),
        ("Lake_Orta | country | Italy", "rules"),
    ] {
        let stderr = sandbox.run(&["generate", "--mr", mr]).stderr;
        assert!(stderr.contains(&format!("system: {system}\n")), "{stderr}");
    }
}

#[test]
fn several_systems_print_side_by_side() {
    let args = [
        "generate",
        "--mr",
        PUB,
        "--system",
        "rules",
        "--system",
        "e2e-template-2",
    ];
    let line = Sandbox::new().run(&args).success();
    let [rules, template] = ["rules", "e2e-template-2"].map(|system| generate(PUB, system, &[]));
    assert_eq!(line, format!("{}\t{}\n", text(&rules), text(&template)));
}

#[test]
fn out_gives_the_table_back_with_each_text_beside_its_row() {
    let sandbox = Sandbox::new();
    sandbox.write("packs.csv", TABLE);
    sandbox
        .run(&["generate", "packs.csv", "--out", "out.csv"])
        .success();
    let written = sandbox.read("out.csv");
    let rows: Vec<_> = written.lines().collect();
    assert!(
        rows[0].ends_with("product,colour,weight_kg,text"),
        "{written}"
    );
    assert!(rows[1].starts_with("Trailhead 30,green,1.2,") && rows[1].contains("1.2 kg"));
    assert!(
        rows[3].contains("0.9 kg") && !rows[3].contains(",="),
        "{written}"
    );
}

#[test]
fn pairs_read_back_as_the_same_facts_with_the_texts_as_references() {
    let sandbox = Sandbox::new();
    sandbox.write("packs.csv", TABLE);
    sandbox
        .run(&["generate", "packs.csv", "--pairs", "--out", "pairs.csv"])
        .success();
    assert!(sandbox.read("pairs.csv").contains("mr,ref"));
    let [table, pairs] =
        ["packs.csv", "pairs.csv"].map(|file| sandbox.run(&["records", file]).json_lines());
    assert_eq!(pairs[0]["facts"], table[0]["facts"]);
    assert!(
        pairs[0]["references"][0]
            .as_str()
            .unwrap()
            .contains("1.2 kg")
    );
}

#[test]
fn a_failure_leaves_the_old_output_and_the_data_alone() {
    let sandbox = Sandbox::new();
    sandbox
        .write("old.txt", "kept")
        .write("a.jsonl", "{\"name\":\"A\",\"size\":1}\n");
    let unknown = [
        "generate", "a.jsonl", "--system", "e2e-wrd", "--out", "old.txt",
    ];
    assert!(sandbox.run(&unknown).refusal().contains("e2e-word"));
    assert_eq!(sandbox.read("old.txt"), "kept");
    let onto_itself = sandbox.run(&["generate", "a.jsonl", "--out", "./a.jsonl"]);
    assert!(onto_itself.refusal().contains("replace the data"));
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let sandbox = Sandbox::new();
    let rows: String = (0..20_000).map(|n| format!("Pack {n},green\n")).collect();
    sandbox.write("many.csv", format!("product,colour\n{rows}"));
    let mut command = sandbox.command(&["generate", "many.csv"]);
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 10])
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("error"));
}

#[test]
fn a_shrunk_model_is_smaller_and_its_damage_is_named() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["shrink", "e2e-word", "--out", "small"])
        .success();
    assert!(
        sandbox
            .run(&["shrink", "e2e-word", "--out", "small"])
            .refusal()
            .contains("exists")
    );
    let whole = std::fs::read(sandbox.path("small")).unwrap();
    assert!(whole.len() < 600_000);
    let run = || sandbox.run(&["generate", "--mr", PUB, "--system", "small", "--raw"]);
    assert!(run().success().contains("Zyxwa Café"));

    let find =
        |part: &[u8]| whole.windows(part.len()).position(|w| w == part).unwrap() + part.len();
    let altered = |at: usize, byte: u8| [&whole[..at], &[byte], &whole[at + 1..]].concat();
    let last = whole.len() - 1;
    for (bytes, cause) in [
        (whole[..last].to_vec(), "cut short"),
        (whole[..100].to_vec(), "cut short"),
        (altered(last, !whole[last]), "checksum"),
        (
            altered(find(b"format_version\\\":"), b'7'),
            "format version 7",
        ),
    ] {
        sandbox.write("small", bytes);
        let message = run().refusal();
        assert!(
            message.contains("small") && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn symbols_show_what_a_model_sees() {
    let run = |recipe| {
        let args = [
            "symbols",
            "--mr",
            "name[A b], food[Thai]",
            "--recipe",
            recipe,
        ];
        Sandbox::new().run(&args).success()
    };
    assert_eq!(run("e2e-word"), "name [ NAME ] , food [ thai ]\n");
    assert!(run("e2e-char").starts_with("n a m e [ a ▁ b ] , ▁ f"));
}

/// The BLEU of a system's raw texts.
fn raw_bleu(system: &str, data: &str) -> f64 {
    let sandbox = Sandbox::new();
    let generate = [
        "generate", data, "--system", system, "--raw", "--out", "texts",
    ];
    sandbox.run(&generate).success();
    let scores = sandbox.run(&["eval", data, "texts", "--metric", "bleu", "--json"]);
    scores.json_lines()[0]["scores"]["bleu"].as_f64().unwrap()
}

#[test]
fn the_shipped_word_model_scores_within_the_papers_spread() {
    let Some(test) = corpus("e2e/testset_w_refs.csv") else {
        return;
    };
    assert!(raw_bleu("e2e-word", &test) >= 66.2);
}

#[test]
#[cfg(feature = "paper-models")]
fn the_papers_large_models_keep_their_dev_scores_in_eight_bits() {
    for (system, dev, least) in [
        ("e2e-char", "e2e/devset.csv", 69.8),
        ("webnlg-word", "webnlg2017/dev", 52.0),
        ("webnlg-char", "webnlg2017/dev", 58.4),
    ] {
        let Some(dev) = corpus(dev) else { return };
        let bleu = raw_bleu(system, &dev);
        assert!(bleu >= least, "{system}: {bleu}");
    }
}

#[test]
fn sixteen_bits_write_what_f32_writes() {
    let Some(dev) = corpus("e2e/devset.csv") else {
        return;
    };
    let [narrow, exact] = [&[][..], &["--f32"]].map(|options| {
        let generate = ["generate", &dev, "--system", "e2e-word", "--raw"];
        Sandbox::new().run(&[&generate, options].concat()).success()
    });
    let same = narrow.lines().zip(exact.lines()).filter(|(a, b)| a == b);
    assert!(same.count() >= 542, "of 547");
}
