//! `utter train`, on a small corpus of made-up boats.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::{Outcome, Sandbox};

const SMALL: &str = "--set hidden=24 --set embedding=12 --set batch_size=16 --set optimizer=adam --set learning_rate=0.02 --set init_range=0.4";

/// 96 pairs to train on, which make six steps an epoch, and 12 to measure by.
pub fn boats() -> Sandbox {
    let (mut train, mut dev) = (String::from("mr,ref\n"), String::from("mr,ref\n"));
    for name in [
        "Ada", "Bo", "Cleo", "Dag", "Eir", "Finn", "Gro", "Hal", "Ivy",
    ] {
        for colour in ["red", "green", "blue", "white"] {
            for kind in ["yacht", "ferry", "Viking ship"] {
                *if name == "Ivy" { &mut dev } else { &mut train } += &format!(
                    "\"name[{name}], colour[{colour}], kind[{kind}]\",{name} is a {colour} {kind}.\n"
                );
            }
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write("train.csv", train).write("dev.csv", dev);
    sandbox
}

fn command(sandbox: &Sandbox, options: &str) -> Command {
    let has_recipe = options.contains("--recipe") || options.contains("--resume");
    let recipe = if has_recipe { "" } else { "--recipe e2e-word" };
    let line = format!("train train.csv --dev dev.csv {recipe} {SMALL} {options}");
    sandbox.command(&line.split_whitespace().collect::<Vec<_>>())
}

fn train(sandbox: &Sandbox, options: &str) -> Outcome {
    command(sandbox, options).output().unwrap().into()
}

fn log(sandbox: &Sandbox, run: &str) -> Vec<Value> {
    let log = sandbox.read(&format!("{run}/log.jsonl"));
    log.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn numbers(log: &[Value], key: &str) -> Vec<f64> {
    log.iter().filter_map(|entry| entry[key].as_f64()).collect()
}

fn model(sandbox: &Sandbox, run: &str) -> Vec<u8> {
    fs::read(sandbox.path(run).join("model.safetensors")).unwrap()
}

fn describe(sandbox: &Sandbox, run: &str, device: &str) -> String {
    let mr = "kind[Viking ship], name[Zoë McKay], colour[blue]";
    let args = [
        "generate", "--mr", mr, "--system", run, "--raw", "--device", device,
    ];
    sandbox.run(&args).success()
}

#[test]
fn a_word_model_learns_its_corpus_and_leaves_its_files() {
    let sandbox = boats();
    train(
        &sandbox,
        "--out run --set epochs=20 --set halve_after_epoch=20 --set bidirectional=true --set dropout=0 --set batch_size=4 --set learning_rate=0.01 --set precision=f32",
    )
    .success();
    assert_eq!(
        describe(&sandbox, "run", "cpu"),
        "Zoë McKay is a blue Viking ship.\n"
    );
    let log = log(&sandbox, "run");
    assert_eq!(log[log.len() - 1]["step"], 480);
    assert!(
        numbers(&log, "target_tokens_per_second")
            .iter()
            .all(|&speed| speed > 0.0)
    );
    assert_eq!(numbers(&log, "dev_perplexity").len(), 20);
    assert_eq!(
        sandbox.read("run/curve.svg").matches("<circle").count(),
        1 + 20
    );

    sandbox
        .run(&[
            "train",
            "train.csv",
            "--dev",
            "dev.csv",
            "--recipe",
            "run/recipe.toml",
            "--out",
            "again",
        ])
        .success();
    assert!(model(&sandbox, "again") == model(&sandbox, "run"));
}

#[test]
fn a_deep_bidirectional_character_model_lowers_its_loss() {
    let sandbox = boats();
    train(&sandbox, "--out run --recipe e2e-char --max-steps 70").success();
    let losses = numbers(&log(&sandbox, "run"), "loss");
    assert!(losses[losses.len() - 1] < 0.7 * losses[0], "{losses:?}");
    assert!(!describe(&sandbox, "run", "cpu").trim().is_empty());
}

#[cfg(feature = "wgpu")]
#[test]
fn training_on_wgpu_agrees_with_the_cpu() {
    let sandbox = boats();
    let options = "--set precision=f32 --set layers=2 --set bidirectional=true --max-steps 30";
    train(&sandbox, &format!("--out cpu --device cpu {options}")).success();
    let outcome = train(&sandbox, &format!("--out gpu --device gpu {options}"));
    assert!(
        outcome.stderr.contains("through wgpu on the"),
        "{outcome:?}"
    );
    for key in ["loss", "dev_perplexity"] {
        let [cpu, gpu] = ["cpu", "gpu"].map(|run| numbers(&log(&sandbox, run), key));
        assert!(cpu.len() == gpu.len() && cpu[cpu.len() - 1] < 0.7 * cpu[0]);
        let agree = cpu
            .iter()
            .zip(&gpu)
            .all(|(a, b)| (a / b - 1.0).abs() < 2e-3);
        assert!(agree, "{cpu:?} {gpu:?}");
    }
    assert_eq!(
        describe(&sandbox, "gpu", "gpu"),
        describe(&sandbox, "gpu", "cpu")
    );
}

#[test]
fn resuming_gives_the_same_weights_within_and_across_epochs() {
    let sandbox = boats();
    for (first, all) in [(2, 4), (6, 9), (8, 20)] {
        train(&sandbox, &format!("--out whole{all} --max-steps {all}")).success();
        train(&sandbox, &format!("--out parts{all} --max-steps {first}")).success();
        // The settings, the dev set and the number of workers all come from the checkpoint.
        let resume = format!("train train.csv --out parts{all} --resume --max-steps {all}");
        let mut resume = sandbox.command(&resume.split(' ').collect::<Vec<_>>());
        Outcome::from(resume.env("RAYON_NUM_THREADS", "1").output().unwrap()).success();
        let [whole, parts] = ["whole", "parts"].map(|run| model(&sandbox, &format!("{run}{all}")));
        assert!(whole == parts, "{first} steps of {all}");
    }
}

const LONG: &str = "--set epochs=300 --set halve_after_epoch=300";

/// Starts a long run, and returns once it has logged some steps.
fn under_way(sandbox: &Sandbox, options: &str) -> Child {
    let mut command = command(sandbox, &format!("--out run {LONG} {options}"));
    let child = command.stderr(Stdio::piped()).spawn().unwrap();
    let logged = || fs::metadata(sandbox.path("run/log.jsonl")).map_or(0, |log| log.len());
    let (start, before) = (Instant::now(), logged());
    while logged() < before + 1000 {
        assert!(start.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(2));
    }
    child
}

#[cfg(unix)]
#[test]
fn a_run_continues_exactly_after_ctrl_c_and_after_a_kill() {
    let signal = |name: &str, child: &Child| {
        let kill = format!("kill -{name} {}", child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
    };
    let sandbox = boats();
    let child = under_way(&sandbox, "");
    signal("STOP", &child);
    assert!(
        train(&sandbox, "--out run --resume")
            .refusal()
            .contains("another process")
    );
    signal("INT", &child);
    signal("CONT", &child);
    let outcome = Outcome::from(child.wait_with_output().unwrap());
    assert!(
        outcome.status == Some(130) && outcome.stderr.contains("--resume"),
        "{outcome:?}"
    );

    let mut child = under_way(&sandbox, "--resume --checkpoint-every 0");
    child.kill().unwrap();
    child.wait().unwrap();
    train(&sandbox, "--out run --resume").success();
    train(&sandbox, &format!("--out whole {LONG}")).success();
    assert!(model(&sandbox, "run") == model(&sandbox, "whole"));
    assert!(numbers(&log(&sandbox, "run"), "step").is_sorted_by(|a, b| a < b));
    assert_eq!(fs::read_dir(sandbox.path("run")).unwrap().count(), 5);
}

#[test]
fn a_run_is_never_overwritten_and_resumes_only_as_it_was() {
    let sandbox = boats();
    train(&sandbox, "--out run --set epochs=1").success();
    let before = model(&sandbox, "run");
    for (options, cause) in [
        ("--out run", "already holds a run"),
        ("--out none --resume", "to resume from"),
        ("--out run --resume --set dropout=0.1", "dropout = 0.3"),
        ("--out run --resume --seed 9", "seed = 1"),
    ] {
        let message = train(&sandbox, options).refusal();
        assert!(message.contains(cause), "{message}");
    }
    let other_data = sandbox.run(&["train", "dev.csv", "--out", "run", "--resume"]);
    assert!(other_data.refusal().contains("not the run's training data"));
    let finished = train(&sandbox, "--out run --resume");
    assert!(finished.status == Some(0) && finished.stderr.contains("nothing to do"));
    assert!(model(&sandbox, "run") == before);

    let longer = train(&sandbox, "--out run --resume --set epochs=2");
    assert!(longer.stderr.contains("epochs: changed from 1 to 2"));
    assert_eq!(numbers(&log(&sandbox, "run"), "step").last(), Some(&12.0));
}

#[test]
fn the_epoch_with_the_lowest_dev_perplexity_is_kept() {
    let sandbox = boats();
    // The model gets ever surer that texts do not read like this.
    sandbox.write(
        "dev.csv",
        "mr,ref\n\"name[A], colour[red], kind[ferry]\",a a ferry is is.\n",
    );
    train(&sandbox, "--out long --set epochs=8").success();
    let perplexities = numbers(&log(&sandbox, "long"), "dev_perplexity");
    let best = (0..8)
        .min_by(|&a, &b| perplexities[a].total_cmp(&perplexities[b]))
        .unwrap()
        + 1;
    assert!(best < 8, "{perplexities:?}");
    train(
        &sandbox,
        &format!("--out short --set epochs=8 --max-steps {}", 6 * best),
    )
    .success();
    assert!(model(&sandbox, "long") == model(&sandbox, "short"));
    assert!(numbers(&log(&sandbox, "long"), "learning_rate").last() < Some(&0.02));
}

#[test]
fn a_loss_that_is_no_number_stops_the_run_with_its_files_intact() {
    let sandbox = boats();
    let wild = "--out run --set optimizer=sgd --set learning_rate=1e38 --checkpoint-every 0";
    let message = train(&sandbox, wild).refusal();
    assert!(
        message.contains("NaN") && message.contains("learning_rate"),
        "{message}"
    );
    assert!(!sandbox.path("run/model.safetensors").exists());
    assert!(
        train(
            &sandbox,
            "--out run --resume --set optimizer=sgd --set learning_rate=1e38"
        )
        .refusal()
        .contains("NaN")
    );
}

#[test]
fn without_a_dev_set_records_are_held_out() {
    let outcome = boats().run(&["train", "train.csv", "--out", "run", "--max-steps", "1"]);
    assert!(
        outcome.stderr.contains("10 records held out") && outcome.stderr.contains("of 86 texts")
    );
}

#[test]
fn bad_data_is_refused_before_any_folder_is_made() {
    let sandbox = boats();
    let long = format!("mr,ref\nname[A],Fine.\nname[B],{}\n", "word ".repeat(3000));
    for (data, cause) in [
        ("mr\nname[A]\nname[B]\n", "no record has"),
        (&long, "row 3 has 3000"),
    ] {
        sandbox.write("train.csv", data);
        let message = train(&sandbox, "--out run").refusal();
        assert!(
            message.contains("train.csv") && message.contains(cause),
            "{message}"
        );
        assert!(!sandbox.path("run").exists());
    }
}

/// The files in `tests/stored` are never written again: what users saved must go on opening.
fn resumed(checkpoint: &[u8]) -> Sandbox {
    let sandbox = boats();
    sandbox.write("run/checkpoint.safetensors", checkpoint);
    let resume = "train train.csv --dev dev.csv --out run --resume --set epochs=41";
    let outcome = sandbox.run(&resume.split(' ').collect::<Vec<_>>());
    assert!(
        outcome.stderr.contains("from step 240 to 246"),
        "{outcome:?}"
    );
    sandbox
}

#[test]
fn a_checkpoint_of_format_version_3_still_works() {
    let sandbox = resumed(include_bytes!("../stored/checkpoint-3.safetensors"));
    assert_eq!(
        describe(&sandbox, "run", "cpu"),
        "Zoë McKay is a blue Viking ship.\n"
    );
}

#[test]
fn a_checkpoint_and_a_model_of_format_version_1_still_work() {
    let sandbox = resumed(include_bytes!("../stored/checkpoint-1.safetensors"));
    sandbox.write("stored", include_bytes!("../stored/model-1.safetensors"));
    for system in ["run", "stored"] {
        assert_eq!(
            describe(&sandbox, system, "cpu"),
            "Zoë McKay is a blue Viking ship.\n"
        );
    }
}
