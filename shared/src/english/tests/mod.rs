mod morphology;
mod orthography;
mod syntax;

use super::{Lexicon, realise_lines};

#[test]
fn every_golden_case_is_right() {
    let source = include_str!("realiser.jsonl");
    let sentences = realise_lines(source, Lexicon::standard(), false).unwrap();
    assert_eq!(sentences.len(), 418);
    let wrong: Vec<_> = (source.lines().zip(&sentences))
        .filter_map(|(line, sentence)| {
            let case: serde_json::Value = serde_json::from_str(line).unwrap();
            let expected = case.get("correct").unwrap_or(&case["simplenlg"]);
            (*expected != *sentence.text).then(|| format!("{} is not {expected}", sentence.text))
        })
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
