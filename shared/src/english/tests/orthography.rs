use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::english::{Writer, join_list};

#[test]
fn lists_have_commas_and_one_conjunction() {
    assert_eq!(
        [0, 1, 2, 3].map(|count| join_list(&["a", "b", "c"][..count], "or")),
        ["", "a", "a or b", "a, b or c"]
    );
}

#[test]
fn an_article_adapts_across_pieces_and_spans_move_with_it() {
    let mut writer = Writer::default();
    writer.article();
    let span = writer.open_span(3);
    writer.text("£");
    writer.value("8");
    writer.close_span(span);
    writer.words("meal");
    writer.end_sentence('.');
    let sentence = writer.finish();
    assert_eq!(sentence.text, "An £8 meal.");
    assert_eq!(&sentence.text[sentence.spans[0].range.clone()], "£8");
}

#[test]
fn a_value_keeps_its_case_and_stays_on_one_line() {
    let mut writer = Writer::default();
    writer.value("adidas\r\n  shoes");
    writer.end_sentence('.');
    assert_eq!(writer.as_str(), "adidas shoes.");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn empty_parts_leave_no_stray_punctuation(pieces in prop::collection::vec(prop::sample::select(&["", ",", ", ", " ", "pub,", ", near", "F.C.", "é"][..]), 0..10)) {
        let mut writer = Writer::default();
        pieces.iter().for_each(|piece| writer.words(piece));
        writer.end_sentence('.');
        let text = writer.finish().text;
        prop_assert!([",,", ",.", " ,", " .", "  ", ".."].iter().all(|fault| !text.contains(fault)), "{text}");
        prop_assert!(!text.starts_with([',', ' ']), "{text}");
    }
}
