//! Inputs on which the fuzzer once found a fault.

use utter_shared::record::parse_mr;
use utter_shared::template::Pack;

#[test]
fn a_property_of_invisible_characters_is_refused() {
    for mr in ["club[Ajax]{\0[3]}", "name[Ann], \u{200b}[Ajax]"] {
        let message = parse_mr(mr).unwrap_err().to_string();
        assert!(message.contains("has no property"), "{message}");
    }
}

#[test]
fn a_styled_value_of_punctuation_alone_is_still_said() {
    let pack = Pack::parse(
        "keys.pack",
        "utter pack 1\n[texts]\n<name> types <sign: lower> once.",
    );
    let description = pack
        .unwrap()
        .describe(&parse_mr("name[F1], sign[,]").unwrap(), 0);
    assert_eq!(description.text, "F1 types , once.");
}
