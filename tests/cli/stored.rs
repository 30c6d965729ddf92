//! The files in `tests/stored` are never written again: what users saved must go on opening.
//!
//! Models and checkpoints are opened in `training`, and studies and answers in `studying`.

use crate::publishing::{site, with_page};
use crate::support::Sandbox;

/// A sandbox that has these files of `tests/stored`.
pub fn stored(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in names {
        let path = format!("{}/tests/stored/{name}", env!("CARGO_MANIFEST_DIR"));
        sandbox.write(name, std::fs::read(path).unwrap());
    }
    sandbox
}

#[test]
fn a_pack_of_version_1_still_writes_its_text() {
    let mr = "name[The Otter], id[7], kind[inn], city[Ely (town)], rooms[1], wifi[no], owner[Ann]{share[half]}";
    let outcome =
        stored(&["pack-1.pack"]).run(&["generate", "--system", "pack-1.pack", "--mr", mr]);
    assert_eq!(
        outcome.success(),
        "The Otter is an inn in Ely. It has 1 room and has no Wi-Fi. Its owner is Ann (half of it).\n"
    );
}

#[test]
fn wordings_of_version_1_still_find_their_phrases() {
    let sandbox = stored(&["wordings-1.toml"]);
    sandbox.write("data.txt", "name[Kite], size[small], watertight[yes]\n");
    let status = |text| {
        sandbox.write("texts.txt", text);
        (sandbox.run_line("check data.txt texts.txt --wordings wordings-1.toml")).status
    };
    let texts = [
        "Kite is tiny and keeps the rain out.",
        "Kite is roomy and keeps water out.",
    ];
    assert_eq!(texts.map(status), [Some(0), Some(1)]);
}

#[test]
fn irregular_words_of_version_1_are_still_used() {
    let clause =
        r#"{"clauses":[{"subject":{"noun":"cow","plural":true},"verb":"glide","tense":"PAST"}]}"#;
    let args = ["realise", "-", "--words", "words-1.toml"];
    let outcome = stored(&["words-1.toml"]).run_with_input(&args, clause);
    assert_eq!(outcome.success(), "Kine glode.\n");
}

#[test]
fn results_of_version_1_are_still_published() {
    let sandbox = with_page(stored(&["results-1.json"]));
    site(&sandbox, "--system rules --report results-1.json").success();
    assert!(
        sandbox
            .read("site/results/table-1.json")
            .contains("input length")
    );
}

#[test]
fn a_site_with_an_inventory_of_version_1_is_still_updated() {
    let sandbox = with_page(Sandbox::new());
    let inventory = include_str!("../stored/site-inventory-1.json");
    sandbox
        .write("site/.utter-site.json", inventory)
        .write("site/index.html", "old");
    site(&sandbox, "--system rules").success();
    assert_eq!(
        sandbox.read("site/index.html"),
        sandbox.read("page/index.html")
    );
}
