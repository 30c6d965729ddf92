//! Reading, using and learning wordings files.

use super::assert_finds_with;
use crate::check::{Checker, Wordings, learn_wordings};
use crate::record::Record;

fn checker(source: &str) -> Checker {
    Checker::with(vec![Wordings::parse("own.toml", source).unwrap()])
}

fn refusal(source: &str) -> String {
    Wordings::parse("own.toml", source).unwrap_err().to_string()
}

/// Every later release must read this file alike.
const VERSION_1: &str = r#"
version = 1
name = "packs"
credit = "An example"
licence = "MIT"
shape = "attributes"
names = ["Acme"]
words.wet = ["rain", "water"]

[properties.waterproof]
also_called = ["is_waterproof"]
values.yes = ["keeps the? @wet out"]

[properties.size]
closed = true
needs_cue = true
cues = ["capacity"]
assumed = ["medium"]
also.huge = ["large"]
values = { small = ["small|tiny", "holds ... little"], medium = [], large = ["large|roomy"], huge = [] }

[properties.kind]
implied = true
"#;

#[test]
fn a_file_of_version_1_gives_its_wordings() {
    assert_finds_with(
        &checker(VERSION_1),
        "name[Tor], Is Waterproof[true], size[huge], kind[bag]",
        &[
            ("Tor is a roomy bag that keeps water out.", ""),
            (
                "Tor is a roomy bag. It does not keep the rain out.",
                "changed Is Waterproof",
            ),
            (
                "Tor is a waterproof bag that holds very little.",
                "changed size",
            ),
            (
                "tor , by acme , is large .",
                "dropped Is Waterproof; added; unchecked kind",
            ),
        ],
    );
}

#[test]
fn a_file_with_a_shipped_name_takes_its_place() {
    let own = checker("version = 1\nname = \"restaurants\"");
    assert_finds_with(
        &own,
        "name[Zyxwa], area[riverside]",
        &[("Zyxwa is by the river.", "dropped area")],
    );
}

#[test]
fn a_fault_is_refused_with_its_line() {
    let with_phrase = |phrase| {
        refusal(&format!(
            "version = 1\n[properties.a]\nvalues.b = [\"{phrase}\"]"
        ))
    };
    assert_eq!(
        with_phrase("@wet day"),
        "own.toml:3: there is no list `wet`; add it under [words]"
    );
    assert!(with_phrase("the? river").starts_with("own.toml:3: a phrase must start with a word"));
    assert!(with_phrase("").starts_with("own.toml:3: a phrase must start with a word"));
    assert!(with_phrase("a|low-cost").contains("`low-cost` in `a|low-cost` is not one word"));
    assert!(with_phrase("a b? c? d? e? f? g? h?").contains("at most 6"));
    assert!(
        refusal("version = 1\n[properties.a]\ncue = []")
            .starts_with("own.toml:3: unknown field `cue`")
    );
    assert!(
        refusal("version = 1\n[properties.a]\nalso.b = [\"c\"]")
            .starts_with("own.toml:3: `b` is not among")
    );
    assert!(refusal("").contains("not a wordings file"));
    assert!(refusal("version = 2\nnew_key = 1").contains("format version 2"));
}

fn training_pairs() -> Vec<Record> {
    let record = |n: usize| {
        let name = format!("Model {}", 100 + n);
        let (waterproof, weather) = [("yes", "is rainproof"), ("no", "is not rainproof")][n % 2];
        let (size, room) = [("S", "compact"), ("L", "roomy"), ("XL", "vast")][n % 3];
        let maker = ["Acme Works", "Borg \"Bags\""][n / 40];
        let mut record = Record::from_attributes([
            ("name", &*name),
            ("waterproof", waterproof),
            ("size", size),
            ("maker", maker),
        ]);
        record.references = vec![format!(
            "{name} is {room}, and {weather}. It is sewn by {maker}."
        )];
        record
    };
    (0..60).map(record).collect()
}

#[test]
fn learned_wordings_know_the_training_texts_paraphrases() {
    let source = learn_wordings(&training_pairs()).to_string();
    assert!(source.contains("cues = [\"sewn\"]"), "{source}");
    assert_finds_with(
        &checker(&source),
        "name[Tor], waterproof[no], size[L]",
        &[
            ("Tor is roomy but not rainproof.", ""),
            (
                "Tor is compact and rainproof.",
                "changed waterproof; changed size",
            ),
            ("Tor looks roomy.", "dropped waterproof"),
            (
                "tor by acme works is roomy but not rainproof .",
                "added maker",
            ),
        ],
    );
}

#[test]
fn a_value_that_people_often_add_is_learned_as_assumed() {
    let record = |n: usize| {
        let (name, kind) = (format!("Model {}", 100 + n), ["bag", "tent", "bag"][n % 3]);
        let facts = [
            ("name", &*name),
            ("colour", ["red", "blue"][n % 2]),
            ("kind", kind),
        ];
        let mut record = Record::from_attributes(facts.into_iter().take(3 - n % 3 / 2));
        record.references = vec![format!("{name} is a {} {kind}.", facts[1].1)];
        record
    };
    let source = learn_wordings(&(0..60).map(record).collect::<Vec<_>>()).to_string();
    assert_finds_with(
        &checker(&source),
        "name[Tor], colour[red]",
        &[
            ("Tor is a red bag.", ""),
            ("Tor is a red tent.", "added kind"),
        ],
    );
}
