//! The shipped wordings.

use super::{assert_finds, findings};
use crate::check::{Checker, SHIPPED_WORDINGS, Wordings};
use crate::record::{Qualifier, Record};

#[test]
fn each_shipped_file_parses_and_states_its_source() {
    for (name, source) in SHIPPED_WORDINGS {
        assert_eq!(Wordings::parse(name, source).unwrap().name, name);
        assert!(source.contains("\ncredit = ") && source.contains("\nlicence = "));
    }
    assert!(SHIPPED_WORDINGS[2].1.contains("non-commercial"));
}

#[test]
fn restaurants_are_known_in_other_words() {
    assert_finds(
        "name[Zyxwa], eatType[coffee shop], priceRange[less than £20], area[riverside], familyFriendly[no]",
        &[
            (
                "Zyxwa is a cheap café by the river. It isn't kid friendly.",
                "",
            ),
            (
                "Children are not welcome at Zyxwa, a riverside coffee shop with meals under 20 pounds.",
                "",
            ),
            (
                "Zyxwa is a non-family-friendly, low-priced coffee shop on the riverside.",
                "",
            ),
            (
                "Zyxwa is a cheap, family-friendly café by the river.",
                "changed familyFriendly",
            ),
            (
                "Zyxwa is a cheap, adults-only pub in the city centre.",
                "changed eatType; changed area",
            ),
            (
                "Zyxwa is a cheap Italian café by the river, near Burger King.",
                "dropped familyFriendly; added food; added near",
            ),
        ],
    );
}

#[test]
fn a_high_price_is_not_a_high_rating() {
    assert_finds(
        "name[Zyxwa], priceRange[high], customer rating[high]",
        &[
            ("Zyxwa is expensive and highly rated.", ""),
            ("Zyxwa's price range and customer rating are high.", ""),
            ("Zyxwa has a high price range.", "dropped customer rating"),
            (
                "Zyxwa has low prices and a high rating.",
                "changed priceRange",
            ),
        ],
    );
}

#[test]
fn a_word_inside_a_name_says_no_other_fact() {
    assert_finds(
        "name[Zyxwa], food[Indian], near[Raja Indian Cuisine]",
        &[
            ("Zyxwa is near Raja Indian Cuisine.", "dropped food"),
            (
                "Zyxwa is an Indian restaurant near Raja Indian Cuisine.",
                "",
            ),
        ],
    );
}

#[test]
fn values_that_the_wordings_lack_are_found_by_their_own_words() {
    assert_finds(
        "name[Zyxwa], food[Thai], priceRange[low], customer rating[4 out of 5]",
        &[
            (
                "Zyxwa serves Thai food in the low price range, and is rated 4 out of 5.",
                "",
            ),
            (
                "Zyxwa serves French food in the low price range, and is rated 4 out of 5.",
                "changed food",
            ),
        ],
    );
}

#[test]
fn biographies_leave_some_facts_understood() {
    let mr = "name[Ida Berg], given name[Ida], sex or gender[female], instance of[Human], place of birth[Oslo], place of death[Oslo], country of citizenship[Norway]";
    assert_finds(
        mr,
        &[
            (
                "Ida Berg was Norwegian. She was born and died in Oslo.",
                "unchecked instance of",
            ),
            (
                "Ida Berg was Norwegian. She was born in Oslo and died in Rome.",
                "changed place of death; unchecked instance of",
            ),
        ],
    );
}

#[test]
fn a_qualifier_is_a_source_but_need_not_be_said() {
    let mut record =
        Record::from_attributes([("name", "Ida Berg"), ("member of sports team", "Orta FC")]);
    record.facts[1].qualifiers.push(Qualifier {
        property: "goals".into(),
        value: "12".into(),
    });
    let found = |text| findings(Checker::shipped(), &record, text);
    assert_eq!(found("Ida Berg scored 12 goals for Orta."), "");
    assert_eq!(found("Ida Berg played for Orta."), "");
    assert_eq!(found("Ida Berg scored 13 goals for Orta."), "added");
}

#[test]
fn a_graph_needs_its_subjects_and_its_objects() {
    let record = Record::from_triples([
        ("Lake_Orta", "isPartOf", "Piedmont"),
        ("Lake_Orta", "maxDepth", "143 (metres)"),
        ("Piedmont", "country", "Italy"),
    ]);
    let found = |text| findings(Checker::shipped(), &record, text);
    assert_eq!(
        found(
            "Lake Orta is part of Piedmont and has a maximum depth of 143 metres. Piedmont is in Italy."
        ),
        ""
    );
    assert_eq!(
        found("It is 143 m deep and lies in Piedmont, Italy."),
        "dropped isPartOf"
    );
    assert_eq!(
        found("Lake Orta is 143 feet deep and lies in Piedmont, Italy."),
        "changed maxDepth"
    );
    assert_eq!(
        found("lake orta is 143 m deep and lies in piedmont , italy , near aarhus ."),
        "added"
    );
}

#[test]
fn the_non_commercial_wordings_are_not_used_on_tables() {
    assert_finds(
        "name[Lake Orta], country[Italy]",
        &[("lake orta is in italy , near aarhus .", "")],
    );
}
