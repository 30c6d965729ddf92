use std::fs;

use utter_shared::site::{Manifest, Outputs, ReportKind};
use walkdir::WalkDir;

use super::{site, with_page};
use crate::support::Sandbox;

fn manifest(sandbox: &Sandbox) -> Manifest {
    let manifest = Manifest::parse(sandbox.read("site/site.json").as_bytes()).unwrap();
    for asset in manifest.contents().chain(&manifest.code) {
        let bytes = fs::read(sandbox.path("site").join(&asset.file)).unwrap();
        assert!(asset.matches(&bytes), "{}", asset.file);
    }
    manifest
}

fn systems(manifest: &Manifest) -> Vec<&str> {
    (manifest.systems.iter().map(|system| &*system.name)).collect()
}

fn reports(manifest: &Manifest) -> Vec<(&str, ReportKind)> {
    (manifest.reports.iter().map(|r| (&*r.title, r.kind))).collect()
}

/// Whether any file of the site holds these words.
pub fn publishes(sandbox: &Sandbox, words: &str) -> bool {
    let files = WalkDir::new(sandbox.path("site")).into_iter();
    let mut contents = files.filter_map(|file| fs::read(file.unwrap().path()).ok());
    contents.any(|bytes| String::from_utf8_lossy(&bytes).contains(words))
}

#[test]
fn by_default_a_site_has_all_that_ships_with_its_credit() {
    let sandbox = with_page(Sandbox::new());
    let outcome = site(&sandbox, "");
    assert!(outcome.stderr.contains("non-commercial"), "{outcome:?}");
    let manifest = manifest(&sandbox);
    let listed = sandbox.run(&["systems", "--json"]).json_lines();
    let listed = listed.iter().filter(|system| system["kind"] != "recipe");
    let mut listed: Vec<_> = listed.map(|s| s["name"].as_str().unwrap()).collect();
    let mut published = systems(&manifest);
    listed.sort_unstable();
    published.sort_unstable();
    assert_eq!(published, listed);
    assert_eq!(reports(&manifest), [("Table 1", ReportKind::Paper)]);
    assert_eq!(sandbox.read("site/fonts/LICENSE"), "Free");
    let notice = sandbox.read("site/NOTICE");
    assert!(notice.contains("e2e-word: CC BY-SA 4.0") && notice.contains("Gardent"));
    assert!(sandbox.read("site/LICENSE").contains("MIT"));
}

#[test]
fn an_owner_s_systems_and_results_go_in_without_their_data() {
    let sandbox = with_page(Sandbox::new());
    let line = r#"{"step":10,"loss":2.5}"#;
    sandbox
        .write(
            "boats/model.safetensors",
            include_bytes!("../../stored/model-1.safetensors"),
        )
        .write("boats/log.jsonl", format!("{line}\n{}", &line[..9]))
        .write("private/texts.txt", "The Otter is in Ely.\n");
    let scores = sandbox.run_line("eval inns.csv private/texts.txt --metric bleu --json");
    sandbox.write("scores.jsonl", scores.success());
    let options = "--system inns.pack --system boats --report Inns=scores.jsonl --credit Harbour";
    assert!(site(&sandbox, options).stderr.contains("--examples"));

    let manifest = manifest(&sandbox);
    assert_eq!(systems(&manifest), ["inns", "boats", "rules"]);
    let kinds = [("boats", ReportKind::Curve), ("Inns", ReportKind::Scores)];
    assert_eq!(reports(&manifest), kinds);
    let notice = sandbox.read("site/NOTICE");
    assert!(
        notice.ends_with("inns: Ann Lee; CC0\nboats: Harbour\n"),
        "{notice}"
    );
    assert!(!publishes(&sandbox, "Otter") && !publishes(&sandbox, "private"));
}

#[test]
fn records_are_published_only_as_far_as_they_are_given() {
    let sandbox = with_page(Sandbox::new());
    site(
        &sandbox,
        "--system inns.pack --examples inns.csv --ignore margin",
    )
    .success();
    assert_eq!(manifest(&sandbox).examples[0].label, "The Otter");
    assert!(!publishes(&sandbox, "the town of Ely"));

    sandbox.write("old.txt", "The Otter is a fine inn.\n");
    for (texts, name, text) in [
        ("", "inns", "The Otter is an inn in Ely."),
        (
            "--texts before=old.txt",
            "before",
            "The Otter is a fine inn.",
        ),
    ] {
        let options = format!("--system inns.pack --data inns.csv --ignore margin {texts}");
        site(&sandbox, &options).success();
        let file = format!("site/{}", manifest(&sandbox).reports[0].asset.file);
        let outputs = Outputs::parse(sandbox.read(&file).as_bytes()).unwrap();
        let (system, judged) = &outputs.systems[0];
        assert_eq!((&**system, &*judged[0].text), (name, text));
        assert!(publishes(&sandbox, "the town of Ely") && !publishes(&sandbox, "secret"));
    }

    site(&sandbox, "--system inns.pack").success();
    assert!(!publishes(&sandbox, "Otter"));
}

#[test]
fn what_the_owner_s_pack_leaves_out_is_not_published() {
    let sandbox = with_page(Sandbox::new());
    sandbox.write(
        "inns.pack",
        super::INNS.replace("[texts]", "leave out: margin\n[texts]"),
    );
    site(
        &sandbox,
        "--system inns.pack --system rules --data inns.csv",
    )
    .success();
    assert!(publishes(&sandbox, "an inn in Ely") && !publishes(&sandbox, "secret"));
}

#[test]
fn files_that_it_did_not_write_are_never_replaced_or_removed() {
    let sandbox = with_page(Sandbox::new());
    sandbox.write("site/index.html", "mine");
    assert!(
        site(&sandbox, "--system rules")
            .refusal()
            .contains("site/index.html")
    );
    assert_eq!(fs::read_dir(sandbox.path("site")).unwrap().count(), 1);
    assert_eq!(sandbox.read("site/index.html"), "mine");

    fs::remove_file(sandbox.path("site/index.html")).unwrap();
    sandbox
        .write("site/CNAME", "example.com")
        .write("site/models/mine", "mine");
    site(&sandbox, "--system e2e-t1 --system e2e-t2").success();
    sandbox.write("site/models/e2e-t2.safetensors", "edited");
    site(&sandbox, "--system rules").success();
    assert!(!sandbox.path("site/models/e2e-t1.safetensors").exists());
    let kept = ["CNAME", "models/mine", "models/e2e-t2.safetensors"];
    assert_eq!(
        kept.map(|name| sandbox.read(&format!("site/{name}"))),
        ["example.com", "mine", "edited"]
    );

    sandbox.write("site/index.html", "edited");
    site(&sandbox, "--system rules").refusal();
    assert_eq!(sandbox.read("site/index.html"), "edited");
}

#[test]
fn bad_contents_are_named_and_nothing_is_written() {
    let sandbox = with_page(Sandbox::new());
    sandbox
        .write("other/inns.pack", super::INNS)
        .write("cut.safetensors", "cut");
    for (options, cause) in [
        ("--system inns.pack --system other/inns.pack", "two systems"),
        ("--system cut.safetensors", "cut.safetensors"),
        ("--system rules --report inns.csv", "inns.csv"),
        ("--system rules --study other", "utter study new"),
        (
            "--system rules --data inns.csv --texts inns.pack",
            "inns.pack",
        ),
    ] {
        let message = site(&sandbox, options).refusal();
        assert!(message.contains(cause), "{message}");
    }
    sandbox.write("page/page.wasm", "cut");
    assert!(site(&sandbox, "").refusal().contains("page.wasm"));
    assert!(!sandbox.path("site").exists());
}

#[test]
fn without_the_page_both_commands_say_how_to_get_it() {
    for command in ["site --out site", "serve"] {
        let outcome = Sandbox::new().run_line(&format!("{command} --page nowhere"));
        assert!(outcome.refusal().contains("scripts/page"));
    }
}
