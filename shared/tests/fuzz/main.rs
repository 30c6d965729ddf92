//! Each parser, and what comes after it, on damaged copies of good inputs.
//!
//! A run is short and always the same. For a long one, set `UTTER_FUZZ_SECONDS` to the time for each
//! parser, and `UTTER_FUZZ_SEED` for other inputs.

mod findings;
mod fuzzer;
mod targets;

use fuzzer::fuzz;

/// The inputs of a file in `seeds`, between lines of `%%`.
macro_rules! seeds {
    ($name:literal) => {
        &include_str!(concat!("seeds/", $name, ".txt"))
            .split("%%\n")
            .collect::<Vec<_>>()
    };
}

#[test]
fn any_data_is_refused_or_said_in_full() {
    fuzz(seeds!("data"), targets::data);
}

#[test]
fn any_meaning_representation_is_refused_or_said_in_full() {
    fuzz(seeds!("records"), targets::meaning_representation);
}

#[test]
fn any_pack_is_refused_or_says_every_fact() {
    fuzz(seeds!("packs"), targets::pack);
}

#[test]
fn any_wordings_are_refused_or_usable() {
    let stored = include_str!("../../../tests/stored/wordings-1.toml");
    fuzz(&[stored], targets::wordings);
}

#[test]
fn any_clause_specification_is_refused_or_realised() {
    let cases = include_str!("../../src/english/tests/realiser.jsonl");
    fuzz(&cases.lines().collect::<Vec<_>>(), targets::specification);
}

#[test]
fn any_texts_are_refused_or_checked_and_scored() {
    fuzz(seeds!("texts"), targets::texts);
}

#[test]
fn any_report_is_refused_or_shown() {
    let stored = include_str!("../../../tests/stored/results-1.json");
    fuzz(
        &[seeds!("reports"), &[stored][..]].concat(),
        targets::report,
    );
}

#[test]
fn any_study_is_refused_or_analysed() {
    macro_rules! stored {
        ($study:literal, $answers:literal) => {
            concat!(
                include_str!(concat!("../../../tests/stored/", $study, "/key.json")),
                "%%\n",
                include_str!(concat!(
                    "../../../tests/stored/answers-1/",
                    $answers,
                    ".json"
                )),
            )
        };
    }
    let seeds = [
        stored!("study-1", "survey"),
        stored!("study-1-errors", "errors"),
        stored!("study-1-n-best", "n-best"),
    ];
    fuzz(&seeds, targets::study);
}

#[test]
fn any_ratings_are_refused_or_analysed() {
    fuzz(seeds!("ratings"), targets::ratings);
}
