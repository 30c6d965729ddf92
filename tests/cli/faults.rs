//! Kills, full disks and damaged files: nothing that was saved is lost, and each failure says why.

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::publishing::{site, with_page};
use crate::stored::stored;
use crate::support::{Outcome, Sandbox};
use crate::training::boats;

const TRAIN: &str = "train train.csv --dev dev.csv --recipe e2e-word --set hidden=8 --set embedding=8 \
    --set batch_size=32 --set epochs=12 --checkpoint-every 0 --device cpu";

/// Runs a command to its end, and gives the time that it took.
fn timed(sandbox: &Sandbox, line: &str) -> Duration {
    let start = Instant::now();
    sandbox.run_line(line).success();
    start.elapsed()
}

fn kill_after(sandbox: &Sandbox, line: &str, time: Duration) {
    let mut command = sandbox.command_line(line);
    let command = command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    sleep(time);
    child.kill().unwrap();
    child.wait().unwrap();
}

/// Runs a command for which no file can grow beyond some blocks, as if the disk had filled.
#[cfg(unix)]
fn with_room_for(sandbox: &Sandbox, blocks: u32, line: &str) -> Outcome {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {line}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_utter")]);
    shell.current_dir(sandbox.path("")).output().unwrap().into()
}

fn bytes(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    fs::read(sandbox.path(name)).unwrap()
}

fn drafts(sandbox: &Sandbox, folder: &str) -> usize {
    let names = fs::read_dir(sandbox.path(folder)).unwrap();
    let names = names.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names
        .filter(|name| name.starts_with(".utter-draft"))
        .count()
}

fn products(rows: usize) -> String {
    let rows = (0..rows).map(|row| format!("Kite {row},green,{row}.5\n"));
    "product,colour,weight_kg\n".to_owned() + &rows.collect::<String>()
}

#[test]
fn training_that_is_killed_again_and_again_ends_with_the_same_model() {
    let (sandbox, mut random) = (boats(), Rng::with_seed(1));
    let time = timed(&sandbox, &format!("{TRAIN} --out whole"));
    let next = || match sandbox.path("run/checkpoint.safetensors").exists() {
        true => format!("{TRAIN} --out run --resume"),
        false => format!("{TRAIN} --out run"),
    };
    for _ in 0..8 {
        kill_after(&sandbox, &next(), time.mul_f64(random.f64() / 3.0));
        if sandbox.path("run/model.safetensors").exists() {
            (sandbox.run_line("generate --mr name[Ada] --system run --raw --beam 1")).success();
        }
    }
    sandbox.run_line(&next()).success();
    assert!(bytes(&sandbox, "run/model.safetensors") == bytes(&sandbox, "whole/model.safetensors"));
    let lines = |run| sandbox.read(&format!("{run}/log.jsonl")).lines().count();
    assert_eq!((lines("run"), drafts(&sandbox, "run")), (lines("whole"), 0));
}

#[test]
fn a_killed_generate_leaves_the_old_file_or_the_new_and_no_lasting_litter() {
    let (sandbox, mut random) = (Sandbox::new(), Rng::with_seed(2));
    let table = products(1500);
    // The second writes over its own data.
    for out in ["texts.txt", "products.csv"] {
        let line = format!("generate products.csv --system rules --out {out}");
        sandbox.write("products.csv", &table);
        let (time, new) = (timed(&sandbox, &line), sandbox.read(out));
        for _ in 0..6 {
            sandbox.write(out, &table);
            kill_after(&sandbox, &line, time.mul_f64(1.2 * random.f64()));
            assert!([&table, &new].contains(&&sandbox.read(out)));
        }
        sandbox.write(out, &table).run_line(&line).success();
        assert_eq!(drafts(&sandbox, ""), 0);
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_reported_and_spares_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.write("products.csv", products(300));
    for out in ["old.txt", "old.csv", "old.xlsx"] {
        sandbox.write(out, "saved");
        let line = format!("generate products.csv --system rules --out {out}");
        let message = with_room_for(&sandbox, 2, &line).refusal();
        assert!(
            message.contains(&format!("cannot write {out}")),
            "{message}"
        );
        assert_eq!((&*sandbox.read(out), drafts(&sandbox, "")), ("saved", 0));
    }
}

#[cfg(unix)]
#[test]
fn training_goes_on_from_its_checkpoint_once_the_disk_has_room_again() {
    let sandbox = boats();
    let run = |out, options| format!("{TRAIN} --out {out} {options}");
    with_room_for(&sandbox, 2, &run("run", "")).refusal();
    sandbox.run_line(&run("run", "--max-steps 3")).success();
    let saved = bytes(&sandbox, "run/model.safetensors");
    let message = with_room_for(&sandbox, 4, &run("run", "--resume")).refusal();
    assert!(message.contains("cannot write run/"), "{message}");
    assert!(bytes(&sandbox, "run/model.safetensors") == saved);

    sandbox
        .run_line(&run("run", "--resume --max-steps 9"))
        .success();
    sandbox.run_line(&run("whole", "--max-steps 9")).success();
    assert!(bytes(&sandbox, "run/model.safetensors") == bytes(&sandbox, "whole/model.safetensors"));
}

#[cfg(unix)]
#[test]
fn a_site_that_a_full_disk_cut_short_still_works_and_can_be_written_again() {
    let sandbox = with_page(Sandbox::new());
    site(&sandbox, "--system e2e-t2").success();
    let before = sandbox.read("site/site.json");
    with_room_for(&sandbox, 20, "site --page page --out site --system e2e-t1").refusal();
    assert_eq!(sandbox.read("site/site.json"), before);
    assert!(sandbox.path("site/models/e2e-t2.safetensors").exists());
    site(&sandbox, "--system e2e-t1").success();
    assert_eq!(
        fs::read_dir(sandbox.path("site/models")).unwrap().count(),
        1
    );
}

#[cfg(target_os = "linux")]
#[test]
fn full_standard_output_is_an_error_and_full_standard_error_is_none() {
    let sandbox = Sandbox::new();
    sandbox.write("products.csv", products(2));
    let generate = || sandbox.command_line("generate products.csv");
    let full = || File::options().write(true).open("/dev/full").unwrap();
    let outcome = Outcome::from(generate().stdout(full()).output().unwrap());
    assert!(outcome.refusal().contains("No space left"));
    let outcome = Outcome::from(generate().stderr(full()).output().unwrap());
    assert_eq!(outcome.success().lines().count(), 2);
}

#[test]
fn a_read_only_file_is_not_replaced_and_a_missing_folder_is_named() {
    let sandbox = Sandbox::new();
    let path = sandbox.write("old.txt", "saved").path("old.txt");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).unwrap();
    for (out, cause) in [
        ("old.txt", "read-only"),
        ("no/new.txt", "folder does not exist"),
    ] {
        let message =
            (sandbox.run_line(&format!("generate --mr name[Kite] --out {out}"))).refusal();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(sandbox.read("old.txt"), "saved");
}

/// Copies of a file that are empty, cut short, partly zeroed, or have one bit changed.
fn damaged(whole: &[u8], random: &mut Rng) -> Vec<Vec<u8>> {
    let mut copies = vec![Vec::new(), whole[..whole.len() - 1].to_vec()];
    // A model's header is at its start.
    for reach in [8, 600, whole.len(), whole.len()] {
        let at = random.usize(1..reach.min(whole.len()));
        let (mut flipped, mut zeroed) = (whole.to_vec(), whole.to_vec());
        flipped[at] ^= 1 << random.u8(..8);
        zeroed[at..].iter_mut().take(512).for_each(|byte| *byte = 0);
        copies.extend([whole[..at].to_vec(), flipped, zeroed]);
    }
    copies.retain(|copy| copy != whole);
    copies
}

#[test]
fn a_damaged_model_or_checkpoint_is_always_refused_by_name_and_left_as_it_is() {
    let (sandbox, mut random) = (boats(), Rng::with_seed(3));
    let resume = "train train.csv --dev dev.csv --out run --resume --set epochs=41";
    for (name, whole, line) in [
        (
            "run/model.safetensors",
            &include_bytes!("../stored/model-1.safetensors")[..],
            "generate --mr name[Ada] --system run",
        ),
        (
            "run/checkpoint.safetensors",
            include_bytes!("../stored/checkpoint-1.safetensors"),
            resume,
        ),
    ] {
        for copy in damaged(whole, &mut random) {
            let message = sandbox.write(name, &copy).run_line(line).refusal();
            assert!(message.contains(name), "{message}");
            assert!(bytes(&sandbox, name) == copy);
        }
    }
}

/// People edit these files, so a change that leaves one well formed is no damage.
#[test]
fn a_damaged_text_file_is_used_or_refused_by_name() {
    let mut random = Rng::with_seed(4);
    for (name, line) in [
        (
            "pack-1.pack",
            "generate --mr name[Ada] --system pack-1.pack",
        ),
        (
            "wordings-1.toml",
            "check --mr name[Ada] --text Ada --no-shipped-wordings --wordings wordings-1.toml",
        ),
        ("words-1.toml", "realise clause.json --words words-1.toml"),
        (
            "results-1.json",
            "site --page page --out site --system rules --report results-1.json",
        ),
    ] {
        let sandbox = with_page(stored(&[name]));
        sandbox.write(
            "clause.json",
            r#"{"clauses":[{"subject":"Ann","verb":"glide"}]}"#,
        );
        let mut refusals = 0;
        for copy in damaged(&bytes(&sandbox, name), &mut random) {
            let outcome = sandbox.write(name, copy).run_line(line);
            if outcome.status != Some(0) {
                let message = outcome.refusal();
                assert!(message.contains(name), "{message}");
                refusals += 1;
            }
        }
        assert!(refusals >= 4, "{name}: {refusals}");
    }
}

#[test]
fn a_damaged_log_costs_a_run_nothing_else() {
    let (sandbox, mut random) = (boats(), Rng::with_seed(5));
    sandbox
        .run_line(&format!("{TRAIN} --out whole --max-steps 9"))
        .success();
    sandbox
        .run_line(&format!("{TRAIN} --out run --max-steps 6"))
        .success();
    let (checkpoint, log) = (
        bytes(&sandbox, "run/checkpoint.safetensors"),
        bytes(&sandbox, "run/log.jsonl"),
    );
    for copy in damaged(&log, &mut random).into_iter().step_by(3) {
        sandbox
            .write("run/log.jsonl", copy)
            .write("run/checkpoint.safetensors", &checkpoint);
        sandbox
            .run_line(&format!("{TRAIN} --out run --resume --max-steps 9"))
            .success();
        assert!(
            bytes(&sandbox, "run/model.safetensors") == bytes(&sandbox, "whole/model.safetensors")
        );
    }
}
