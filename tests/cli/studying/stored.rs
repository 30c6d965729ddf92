//! Files of the first version, which every release must open.

use std::fs;

use utter_shared::study::{Answers, Sitting, Stored, Study, publish};

use super::assert_has_line;
use crate::support::Sandbox;

fn stored(name: &str) -> String {
    format!("{}/tests/stored/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn stored_studies_are_published_and_their_answers_analysed() {
    for (study, answers, line) in [
        ("study-1", "survey", "long 4.00 ±0.00 0.00 3 3.00"),
        ("study-1-errors", "errors", "grammatical errors 0.0 100.0"),
        ("study-1-n-best", "n-best", "lists 1.0 ±0.0 1.0 ±0.0"),
    ] {
        let (study, answers) = (stored(study), stored(&format!("answers-1/{answers}.json")));
        let printed = Sandbox::new().run(&["study", "analyse", &study, &answers]);
        assert_has_line(&printed.success(), line);
        let publication = publish(|name| fs::read(format!("{study}/{name}"))).unwrap();
        assert_eq!(
            Study::from_bytes(&publication.bytes).unwrap().id,
            publication.id
        );
    }
}

#[test]
fn a_participants_stored_work_gives_the_same_answers() {
    let read = |name| fs::read(stored(name)).unwrap();
    let sitting = Sitting::from_bytes(&read("answers-1/sitting.json")).unwrap();
    assert!(sitting.is_of(&Study::from_bytes(&read("study-1/public/study.json")).unwrap()));
    let answers = Answers::from_bytes(&read("answers-1/survey.json")).unwrap();
    assert_eq!(sitting.answers(), answers);
}
