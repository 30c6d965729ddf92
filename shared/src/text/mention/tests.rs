use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Likeness, Placeholders, entities};
use crate::record::Record;

/// The words of `text` that say `value`.
fn said<'a>(value: &str, text: &'a str) -> Option<&'a str> {
    let record = Record::from_triples([("Zyx", "has", value)]);
    let mention = entities(&record, text)
        .into_iter()
        .find(|mention| mention.value == value)?;
    (mention.likeness <= Likeness::Shortened).then(|| &text[mention.range])
}

fn assert_finds(cases: &[(&str, &str)]) {
    for (value, words) in cases {
        assert_eq!(
            said(value, &format!("It has {words}, too.")),
            Some(*words),
            "{value}"
        );
    }
}

fn assert_misses(cases: &[(&str, &str)]) {
    for (value, words) in cases {
        assert_eq!(
            said(value, &format!("It has {words}, too.")),
            None,
            "{value}"
        );
    }
}

#[test]
fn names_are_found_despite_accents_marks_and_plurals() {
    assert_finds(&[
        ("Tromsø", "Tromso"),
        ("Zyxwa Café", "Zyxwa Cafe\u{301}"),
        ("A.F.C._Orta", "AFC Orta"),
        ("Orta_F.C.", "Orta F.C."),
        ("Salt_&_Pepper", "salt and pepper"),
        ("Sweet_potato", "sweet potatoes"),
        ("city centre", "city center"),
        ("Orta Nova", "OrtaNova"),
        ("The Mill", "the Mill"),
        ("Москва", "Москва"),
    ]);
}

#[test]
fn names_are_found_shortened_reordered_or_as_initials() {
    assert_finds(&[
        ("Ida_Berg_(sailor)", "Ida Berg"),
        ("Ida_Berg", "Berg"),
        ("Salem,_Oregon", "Salem"),
        ("Salem,_Oregon", "Salem, Oregon"),
        ("Norwegian_language", "Norwegian"),
        ("Royal_Danish_Navy", "RDN"),
        ("United_States_Navy", "US Navy"),
        ("Norway", "Norwegian"),
        ("Orta_Museum", "Museum of Orta"),
        ("\"salt, figs, rye flour\"", "figs, rye flour and salt"),
    ]);
}

#[test]
fn a_namesake_is_not_the_value() {
    assert_misses(&[
        ("Ida_Berg", "Tom Berg"),
        ("The Golden Curry", "The Golden Palace"),
        ("Soyuz_12", "Soyuz 11"),
        ("Serie_A", "Serie B"),
        ("Bank_of_England", "Bank of Japan"),
        ("Iceland", "Ireland"),
        ("Jane", "Jan"),
        ("C++", "C#"),
        ("US", "us"),
        ("5 out of 5", "3 out of 5"),
        ("3 out of 5", "5 out of 3"),
        ("\"salt, figs, rye flour\"", "salt and rye flour"),
    ]);
}

#[test]
fn dates_are_found_in_any_usual_order() {
    assert_finds(&[
        ("\"1927-07-23\"", "July 23rd, 1927"),
        ("1927-07-23", "23rd of July 1927"),
        ("1927-07-23", "07/23/1927"),
        ("1927-07-23", "23.07.1927"),
        ("23 July 1927", "1927-07-23"),
        ("July 1 1927", "first of July, 1927"),
        ("1927-11-18T00:00:00Z", "Nov. 18, 1927"),
    ]);
    assert_misses(&[
        ("1927-07-23", "July 24, 1927"),
        ("1927-07-03", "1927-03-07"),
        ("1927-07-23", "1927"),
        ("23", "23 July 1927"),
    ]);
}

#[test]
fn numbers_are_found_spelt_out_rounded_or_converted() {
    assert_finds(&[
        ("3500.0", "3,500"),
        ("25", "twenty-five"),
        ("63", "63rd"),
        ("1777539", "1.8 million"),
        ("28.0 (metres)", "28m"),
        ("1.2 kg", "1200 grams"),
        ("344.9 (square kilometres)", "344.9 km²"),
        ("110 million (dollars)", "$110m"),
        ("-7", "-7"),
        ("2702.0", "2702 . 0"),
    ]);
}

#[test]
fn another_number_unit_or_sign_is_not_the_value() {
    assert_misses(&[
        ("1998", "1999"),
        ("89.99", "89"),
        ("1.2", "1"),
        ("143 (metres)", "143 feet"),
        ("$89", "£89"),
        ("-7", "7"),
        ("00417", "417"),
        ("12345678901234567890", "12345678901234567891"),
    ]);
}

#[test]
fn placeholders_follow_the_roles_of_entities() {
    let record = Record::from_triples([
        ("Orta_Airport", "cityServed", "Orta,_Piedmont"),
        ("Orta,_Piedmont", "isPartOf", "Piedmont"),
        ("Orta_Airport", "runwayLength", "610.0"),
    ]);
    let placeholders = Placeholders::of(&record);
    let names: Vec<_> = placeholders.iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["AGENT-1", "BRIDGE-1", "PATIENT-1", "PATIENT-2"]);
    assert_eq!(placeholders.name("610.0"), Some("PATIENT-2"));
    assert_eq!(
        placeholders.delexicalise("The Orta airport's 610m runway serves Orta, Piedmont."),
        "The AGENT-1's PATIENT-2 m runway serves BRIDGE-1, PATIENT-1."
    );
    assert_eq!(
        placeholders.delexicalise("Orta, Piedmont is in Piedmont."),
        "BRIDGE-1 is in PATIENT-1."
    );
}

#[test]
fn a_country_and_its_language_keep_their_own_words() {
    let record = Record::from_triples([("Norway", "language", "Norwegian_language")]);
    assert_eq!(
        Placeholders::of(&record).delexicalise("Norwegian is spoken in Norway."),
        "PATIENT-1 is spoken in AGENT-1."
    );
}

const AWKWARD: &str =
    "([a-cA-Cs0-3é£$%&北²+#.,'’()_/ -]|the |of |May |not |million |n't| \\. |km){0,14}";

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn mentions_lie_in_order_within_any_text(a in AWKWARD, b in AWKWARD, between in AWKWARD) {
        let text = format!("{a}{between}{b}");
        let mut done = 0;
        for mention in entities(&Record::from_triples([(&*a, "p", &*b)]), &text) {
            prop_assert!(mention.range.start >= done && text.get(mention.range.clone()).is_some());
            done = mention.range.end;
        }
    }

    #[test]
    fn a_value_that_is_copied_is_found(value in AWKWARD) {
        prop_assume!(value.contains(|c: char| c.is_ascii_alphanumeric()));
        let text = format!("Zyx holds {value} now.");
        prop_assert!(said(&value, &text).is_some());
    }
}
