//! Rows as people keep them: odd answers, capitals in every cell, and rows that are no one thing.

use super::{assert_said, say};

#[test]
fn an_answer_between_yes_and_no_keeps_its_reservation() {
    assert_said(&[
        ("familyFriendly[maybe]", "Kite is maybe family-friendly."),
        ("smoking[Sometimes]", "Kite sometimes allows smoking."),
        ("pets_allowed[On request]", "Kite allows pets on request."),
        (
            "dog friendly[Yes, on a lead]",
            "Kite is dog-friendly (on a lead).",
        ),
        ("garden[No (balcony)]", "Kite has no garden (balcony)."),
        (
            "deceased[maybe], age[90]",
            "Kite is 90 years old and is maybe dead.",
        ),
    ]);
}

#[test]
fn a_value_that_is_no_answer_is_never_taken_for_a_yes() {
    assert_said(&[
        (
            "familyFriendly[adults only]",
            "The family-friendly status of Kite is adults only.",
        ),
        ("chain free[TBC]", "The chain-free status of Kite is TBC."),
        (
            "good with cats[Unknown]",
            "The \"good with cats\" status of Kite is unknown.",
        ),
        (
            "contains nuts[traces]",
            "The \"contains nuts\" status of Kite is traces.",
        ),
        ("mineral[Quartz]", "The mineral of Kite is Quartz."),
        ("sign[No smoking]", "The sign of Kite is No smoking."),
        ("rsvp[maybe]", "The rsvp of Kite is \"maybe\"."),
    ]);
}

#[test]
fn a_code_is_not_read_as_a_date() {
    assert_said(&[
        ("batch[APR-014]", "The batch of Kite is APR-014."),
        ("batch[MAR-1001]", "The batch of Kite is MAR-1001."),
        ("sku[MAY-2024]", "Kite has the SKU MAY-2024."),
        ("opened[May-2024]", "Kite opened in May 2024."),
    ]);
}

#[test]
fn a_capital_inside_a_unit_starts_no_word() {
    assert_said(&[
        ("Clock (GHz)[3.2]", "Kite has a clock of 3.2 GHz."),
        ("Volume (mL)[250]", "Kite has a volume of 250 ml."),
        ("capacity_mAh[4000]", "Kite has a capacity of 4000 mAh."),
        ("IMDb[7.4]", "Kite has an IMDb of 7.4."),
    ]);
}

#[test]
fn a_quality_loses_the_capital_of_its_cell_and_a_name_keeps_it() {
    assert_said(&[
        (
            "service history[Full]",
            "The service history of Kite is full.",
        ),
        (
            "contract type[Part-time]",
            "The contract type of Kite is part-time.",
        ),
        ("type[Barn]", "Kite is a barn."),
        ("product type[Yoga Mat]", "Kite is a yoga mat."),
        ("captain[Little]", "The captain of Kite is Little."),
    ]);
}

#[test]
fn a_rough_year_is_a_time_and_an_ordinal_is_no_amount() {
    assert_said(&[
        ("built[c. 1820]", "Kite was built in c. 1820."),
        ("founded[1930s]", "Kite was founded in the 1930s."),
        ("ward[21st]", "The ward of Kite is 21st."),
        ("distance_to_beach_m[50]", "Kite is 50 m from the beach."),
    ]);
}

#[test]
fn given_pronouns_are_used_and_say_no_gender() {
    assert_eq!(
        say("name[Jun Takeda], job title[Head of People], pronouns[he/him], office[Leeds]"),
        "Jun Takeda is the Head of People, uses he/him pronouns and is based in the Leeds office."
    );
    assert_eq!(
        say("name[Sam Li], pronouns[they/them], sex[female], age[30], hobby[chess]"),
        "Sam Li uses they/them pronouns and is female. They are 30 years old, and their hobby is chess."
    );
}

#[test]
fn a_model_goes_by_its_brand_and_a_match_by_both_teams() {
    assert_eq!(
        say("make[Toyota], *model[Yaris], doors[5]"),
        "Toyota Yaris has 5 doors."
    );
    assert_eq!(
        say("date[2024-08-17], *home team[Ely], away team[Soham], home goals[2], venue[Fen Road]"),
        "Ely v Soham took place on 17 August 2024 at Fen Road and had 2 home goals."
    );
    assert_eq!(
        say("date[2030-08-17], *home team[Ely], away team[Soham]"),
        "Ely v Soham takes place on 17 August 2030."
    );
}

#[test]
fn readings_follow_their_date() {
    assert_eq!(
        say("*station[Bergen], date[2024-01-15], rain_mm[3]"),
        "On 15 January 2024, Bergen has 3 mm of rain."
    );
}

#[test]
fn the_letters_of_a_league_table_are_words_only_for_a_team() {
    assert_eq!(
        say("*team[Ely], W[8], D[1], L[0]"),
        "Ely has 8 wins, 1 draw and 0 losses."
    );
    assert_said(&[("W[8]", "Kite has a W of 8.")]);
}

#[test]
fn the_fields_of_an_infobox_are_told_apart() {
    assert_said(&[
        ("coachyears[1993]", "The coach years of Kite are 1993."),
        (
            "years_active[1956 -- present]",
            "Kite was active in 1956–present.",
        ),
        ("bats[left]", "Kite bats left."),
    ]);
}

#[test]
fn a_name_is_not_repeated_or_left_nested() {
    assert_said(&[
        ("cabins[3 cabins]", "Kite has 3 cabins."),
        ("dimensions width (cm)[15]", "Kite is 15 cm wide."),
        ("price amount[9], price currency[EUR]", "Kite costs €9."),
        (
            "sizes available[S], sizes available[M]",
            "The sizes available of Kite are S and M.",
        ),
        (
            "best before[2026-09-01]",
            "Kite is best before 1 September 2026.",
        ),
    ]);
}
