//! Inputs on which the fuzzer once found a fault.

use utter_shared::record::parse_mr;

#[test]
fn a_property_of_invisible_characters_is_refused() {
    for mr in ["club[Ajax]{\0[3]}", "name[Ann], \u{200b}[Ajax]"] {
        let message = parse_mr(mr).unwrap_err().to_string();
        assert!(message.contains("has no property"), "{message}");
    }
}
