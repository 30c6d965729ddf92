//! `utter reproduce` and `utter synthesise`, on small made-up corpora.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use utter_shared::reproduction::{Results, TABLES};

use crate::support::{Outcome, Sandbox, corpus};

const LAKES: &str = r#"<benchmark><entries><entry category="Lake" eid="Id1" size="1">
<modifiedtripleset><mtriple>Lake_Orta | country | Italy</mtriple></modifiedtripleset>
<lex lid="Id1">Lake Orta is a lake in Italy.</lex><lex lid="Id2">Italy is home to Lake Orta.</lex>
</entry></entries></benchmark>"#;

fn run(sandbox: &Sandbox, command: &str) -> Outcome {
    sandbox.run(&command.split(' ').collect::<Vec<_>>())
}

fn reproduce(sandbox: &Sandbox, options: &str) -> Outcome {
    run(sandbox, &format!("reproduce --data data {options}"))
}

fn with_corpora() -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.path("data/e2e")).unwrap();
    for (seed, name) in ["trainset", "devset", "testset_w_refs"].iter().enumerate() {
        let command = format!("synthesise --records 8 --seed {seed} --out data/e2e/{name}.csv");
        run(&sandbox, &command).success();
    }
    for name in ["train/1.xml", "dev/1.xml", "test/testdata_with_lex.xml"] {
        sandbox.write(&format!("data/webnlg2017/{name}"), LAKES);
    }
    sandbox
}

/// A finished E2E run without weights, whose texts are those of two packs.
fn add_run(sandbox: &Sandbox, name: &str, [dev, test]: [&str; 2]) {
    let entry = json!({"epoch": 13, "target_tokens": 9, "target_tokens_per_second": 9, "dev_perplexity": 2});
    sandbox.write(&format!("runs/{name}/log.jsonl"), entry.to_string());
    for (data, system, file) in [("devset", dev, "dev"), ("testset_w_refs", test, "test")] {
        let command = format!("generate data/e2e/{data}.csv --system {system}");
        let texts = run(sandbox, &command).success();
        sandbox.write(&format!("runs/{name}/{file}.txt"), texts);
    }
}

#[track_caller]
fn our_line<'a>(part: &'a Value, system: &str) -> &'a Value {
    let mut lines = part["lines"].as_array().unwrap().iter();
    (lines.find(|line| line["system"] == system && line["by"] == "utter")).unwrap()
}

#[test]
fn the_list_numbers_the_runs_cheapest_first_and_needs_no_data() {
    let sandbox = Sandbox::new();
    let lines = run(&sandbox, "reproduce --list --json").json_lines();
    assert_eq!(lines.len(), 18);
    assert_eq!(lines[17]["run"], "e2e-char-1");
    assert!(lines[17]["seconds_left"].as_f64() > lines[0]["seconds_left"].as_f64());
    let list = run(&sandbox, "reproduce 3 --seeds 2 --list").success();
    assert!(
        list.contains("  4  webnlg-char-2   waiting   about "),
        "{list}"
    );
}

#[test]
fn finished_runs_alone_make_tables_with_their_seeds_and_what_is_missing() {
    let sandbox = with_corpora();
    add_run(&sandbox, "e2e-word-1", ["rules", "e2e-template-1"]);
    add_run(&sandbox, "e2e-word-3", ["e2e-template-1", "rules"]);
    let table = &reproduce(&sandbox, "2 --finished --seeds 3 --json").json_lines()[0];
    let mean = our_line(&table["parts"][0], "e2e-word");
    assert_eq!(mean["seeds"], 2);
    assert_eq!(mean["by_seed"]["1"][0], 100.0);
    // The best run is chosen on dev, though here it is the worse on test.
    let best = our_line(&table["parts"][0], "e2e-word, best on dev");
    assert_eq!(best["values"], mean["by_seed"]["3"]);
    assert_ne!(best["values"], mean["by_seed"]["1"]);
    assert_eq!(table["missing"][0], "e2e-word-2");
    assert!(!sandbox.path("runs/e2e-word-2").exists());
}

#[test]
fn every_table_is_printed_stored_and_put_into_a_page() {
    let sandbox = with_corpora();
    add_run(&sandbox, "e2e-word-1", ["e2e-template-1"; 2]);
    let place = |table| format!("Prose.\n<!-- table {table} -->\n<!-- end of table -->\n");
    sandbox.write("page.md", TABLES.map(place).collect::<String>());
    let printed = reproduce(&sandbox, "--finished --results out --page page.md").success();
    assert!(printed.contains("67.8 ±0.8") && printed.contains("Not finished: e2e-word-2, "));
    let page = sandbox.read("page.md");
    assert_eq!(page.matches("Prose.").count(), 7);
    assert_eq!(with_stored_tables(&page, &sandbox.path("out")), page);

    let stored = sandbox.read("out/jagfeld-table-5.json");
    assert!(stored.contains("CC BY-NC-SA") && !stored.contains("Lake Orta"));
    let errors = &serde_json::from_str::<Value>(&stored).unwrap()["parts"][0];
    let line = our_line(errors, "e2e-word, best on dev");
    assert_eq!(line["values"], json!([0.0, 0.0, 0.0, 0.0, 100.0]));
    assert!(page.contains("| e2e-word, best on dev    | Utter, automatic | 1 "));
}

fn with_stored_tables(page: &str, folder: &Path) -> String {
    TABLES.fold(page.to_owned(), |page, table| {
        let stored =
            fs::read_to_string(folder.join(format!("jagfeld-table-{table}.json"))).unwrap();
        Results::parse(&stored).unwrap().put_into(&page).unwrap()
    })
}

#[test]
fn the_docs_show_the_stored_results() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/results.md")).unwrap();
    assert_eq!(with_stored_tables(&page, &root.join("results")), page);
}

#[test]
fn one_run_starts_alone_by_number_or_name_and_is_then_kept() {
    let sandbox = with_corpora();
    let first = reproduce(&sandbox, "2 --run 2");
    assert!(first.stderr.contains("should take about"), "{first:?}");
    first.success();
    assert_eq!(sandbox.read("runs/e2e-word-2/test.txt").lines().count(), 8);
    assert_eq!(fs::read_dir(sandbox.path("runs")).unwrap().count(), 1);
    for weights in ["checkpoint", "model"] {
        fs::remove_file(sandbox.path(&format!("runs/e2e-word-2/{weights}.safetensors"))).unwrap();
    }
    let again = reproduce(&sandbox, "--run e2e-word-2");
    assert_eq!(again.stderr, "e2e-word-2 is finished already\n");

    fs::remove_file(sandbox.path("runs/e2e-word-2/dev.txt")).unwrap();
    let refusal = reproduce(&sandbox, "--run e2e-word-2").refusal();
    assert!(refusal.contains("nor a checkpoint"), "{refusal}");
}

#[test]
fn an_unfinished_run_is_resumed() {
    let sandbox = with_corpora();
    let data = "data/e2e/trainset.csv --dev data/e2e/devset.csv";
    let train = format!("train {data} --recipe e2e-word --max-steps 4 --out runs/e2e-word-1");
    run(&sandbox, &train).success();
    let list = reproduce(&sandbox, "2 --list --json").json_lines();
    assert_eq!(list[0]["state"], "started");
    let resumed = reproduce(&sandbox, "--run e2e-word-1");
    assert!(resumed.stderr.contains("from step 4 to 13"), "{resumed:?}");
    let list = reproduce(&sandbox, "2 --list --json").json_lines();
    assert_eq!(list[0]["state"], "finished");
}

#[test]
fn a_run_with_other_settings_is_named_under_the_table() {
    let sandbox = with_corpora();
    add_run(&sandbox, "e2e-char-1", ["rules"; 2]);
    let recipe = include_str!("../../models/recipes/e2e-char.toml");
    let smaller = recipe.replace("hidden = 500", "hidden = 64");
    sandbox.write("runs/e2e-char-1/recipe.toml", smaller);
    let table = reproduce(&sandbox, "2 --finished").success();
    assert!(table.contains("e2e-char-1 is not as in the paper: hidden is 64 and not 500."));
}

#[test]
fn table_7_goes_from_the_raw_data_to_its_figures() {
    let sandbox = with_corpora();
    let table = &reproduce(&sandbox, "7 --json").json_lines()[0];
    assert_eq!(table["missing"], json!([]));
    for model in ["e2e-t1", "e2e-t2", "e2e-t12"] {
        let [own, reranked] = ["", ", reranked"]
            .map(|order| &our_line(&table["parts"][0], &format!("{model}{order}"))["values"]);
        assert_eq!(own[3], reranked[3], "reranking only reorders the thirty");
    }
    let texts = sandbox.read("runs/e2e-t2-1/train.csv");
    assert_eq!(texts.lines().count(), 1 + 2 * 8);
    assert!(!texts.contains("which serves"));
}

#[test]
fn bad_input_is_refused_before_any_training() {
    let sandbox = with_corpora();
    sandbox.write("page.md", "No marks.");
    for (command, cause) in [
        ("reproduce 8", "the tables are 1 to 7"),
        ("reproduce 7", "run `utter fetch e2e`"),
        ("reproduce 7 --data elsewhere", "trainset.csv"),
        ("reproduce 7 --data data --run 4", "shows the 3 runs"),
        ("reproduce 7 --data data --page page.md", "<!-- table 7 -->"),
        ("synthesise --out data/e2e/devset.csv", "name a new file"),
        ("synthesise data/webnlg2017/dev --out x.csv", "an eatType"),
    ] {
        let refusal = run(&sandbox, command).refusal();
        assert!(refusal.contains(cause), "{command}: {refusal}");
    }
    assert!(!sandbox.path("runs").exists());

    add_run(&sandbox, "e2e-word-1", ["rules"; 2]);
    sandbox.write("runs/e2e-word-1/test.txt", "One line.\n");
    let refusal = reproduce(&sandbox, "2 --finished").refusal();
    assert!(refusal.contains("test.txt"), "{refusal}");
}

/// The README's first training example.
#[test]
fn a_model_learns_both_templates_from_made_up_data() {
    let sandbox = Sandbox::new();
    run(&sandbox, "synthesise --out restaurants.csv").success();
    let train = "train restaurants.csv --recipe e2e-t12 --out run";
    run(&sandbox, train).success();
    let mr = "name[Zyxwa], eatType[pub], food[French], area[riverside]";
    let texts = sandbox.run(&["generate", "--mr", mr, "--system", "run", "--raw"]);
    let text = texts.success();
    let openings = [
        "Zyxwa is a pub which serves French food.",
        "The pub Zyxwa serves French food.",
    ];
    let expected = openings.map(|first| format!("{first} It is located in the riverside area.\n"));
    assert!(expected.contains(&text), "{text}");
}

#[test]
fn the_templates_describe_2261_of_e2es_training_inputs() {
    let Some(train) = corpus("e2e/trainset.csv") else {
        return;
    };
    let outcome = Sandbox::new().run(&["synthesise", &train, "--out", "both.csv"]);
    assert!(outcome.stderr.contains("each of 2261 "), "{outcome:?}");
}
