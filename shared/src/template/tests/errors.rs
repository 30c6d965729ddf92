use super::{Pack, pack, record};

#[test]
fn each_fault_is_placed_and_has_a_mend() {
    for (body, line, column, mend) in [
        ("[texts]\n<name> is <kind.", 3, 11, "end it with `>`"),
        ("[texts]\nÉ [in <town>.", 3, 3, "add `]`"),
        ("[texts]\n<name> [in <town>}.", 3, 18, "close the `[`"),
        ("[texts]\n<name> is a | b.", 3, 13, "in braces"),
        ("[texts]\n{name} is here.", 3, 1, "angle brackets"),
        (
            "[texts]\n<name> is\n  <kind: lowr>.",
            4,
            10,
            "did you mean `lower`?",
        ),
        (
            "[texts]\n<name> <wifi: \"has Wi-Fi\">.",
            3,
            9,
            "name the values",
        ),
        ("[texts]\n<name> <if a != b>.", 3, 12, "<if not"),
        ("[texts]\n<name> <a = 9..1>.", 3, 13, "lower end first"),
        ("[texts]\n<name> <>.", 3, 9, "write it here"),
        ("[sentense]", 2, 2, "did you mean `sentences`?"),
        ("[sentences]\n<It> is nice.", 3, 1, "add a slot"),
        ("sumary: Inns", 2, 1, "did you mean `summary`?"),
        ("longest list: 0", 2, 15, "from 1 to"),
        ("<name> is a <kind>.", 2, 1, "put `[texts]`"),
        ("[words price]\ncheap", 3, 1, "value = the words"),
        ("[phrases]\nloop = <use loop>", 3, 13, "above its first use"),
    ] {
        let error = Pack::parse("x.pack", &format!("utter pack 1\n{body}")).unwrap_err();
        assert_eq!((error.line, error.column), (line, column), "{error}");
        assert!(error.to_string().contains(mend), "{error}");
    }
}

#[test]
fn an_error_shows_the_line_with_the_place_marked() {
    let error = Pack::parse("inns.pack", "utter pack 1\n[texts]\nA <kind: lowr>.").unwrap_err();
    let report = error.to_string();
    assert!(report.starts_with("inns.pack:3:10: no style"), "{report}");
    assert!(
        report.contains("3 | A <kind: lowr>.\n  |          ^^^^ did you"),
        "{report}"
    );
}

#[test]
fn a_missing_or_newer_version_is_named() {
    let error = |source| Pack::parse("x.pack", source).unwrap_err().to_string();
    assert!(error("").contains("starts with its version"));
    assert!(error("[texts]\n<name>").contains("`utter pack 1`"));
    assert!(error("utter pack 2\n[novelty]").contains("version 2"));
}

#[test]
fn runaway_nesting_and_phrases_are_refused() {
    let doubling = (1..40).map(|n| format!("p{n} = <use p{0}> <use p{0}>\n", n - 1));
    let doubling = format!("[phrases]\np0 = <x>\n{}", doubling.collect::<String>());
    for body in [format!("[texts]\n{}<x>", "[".repeat(100_000)), doubling] {
        let error = Pack::parse("x.pack", &format!("utter pack 1\n{body}")).unwrap_err();
        assert!(error.to_string().contains("split"), "{error}");
    }
}

#[test]
fn a_slot_that_is_nearly_a_property_of_the_data_is_pointed_out() {
    let pack = pack("[texts]\n<name> was born on <date of brith>[ in <town>].");
    let slips = pack.misspelt_slots(&[record("name[Ann], date of birth[1990]")]);
    let [slip] = slips.as_slice() else {
        panic!("{slips:?}")
    };
    assert_eq!((slip.line, slip.column), (3, 21));
    assert!(slip.to_string().contains("did you mean `date of birth`?"));
}

#[test]
fn slots_that_keep_every_text_from_fitting_are_pointed_at() {
    for (slot, mend) in [
        ("first name", "no line of `[texts]` fits"),
        ("weight", "did you mean `weight_kg`?"),
    ] {
        let pack = super::pack(&format!("[texts]\n<name> has <{slot}>."));
        let slips = pack.misspelt_slots(&[record("name[Ann Lee], weight_kg[3]")]);
        assert!(slips[0].to_string().contains(mend), "{slips:?}");
    }
}
