use super::{SHIPPED, record, say, shipped};
use crate::record::Qualifier;

const FULL: &str = "name[Zyxwa Café], eatType[coffee shop], food[Chinese], priceRange[cheap], \
    customer rating[high], area[city centre], familyFriendly[yes], near[The Pier]";

#[test]
fn the_templates_of_figure_2_give_its_examples() {
    assert_eq!(
        say(&shipped("e2e-template-1"), FULL),
        "Zyxwa Café is a family-friendly coffee shop which serves Chinese food in the low price range. \
         It has a high customer rating and is located in the city centre area, near The Pier."
    );
    assert_eq!(
        say(&shipped("e2e-template-2"), FULL),
        "The family-friendly coffee shop Zyxwa Café serves Chinese food in the low price range. \
         It is located in the city centre area, near The Pier. It has a high customer rating."
    );
}

#[test]
fn the_templates_of_figure_2_read_well_with_parts_missing() {
    let mr = "name[Otter], eatType[pub], near[The Pier], familyFriendly[no]";
    assert_eq!(
        say(&shipped("e2e-template-1"), mr),
        "Otter is a pub. It is located near The Pier. It is not family friendly."
    );
    assert_eq!(
        say(&shipped("e2e-template-2"), mr),
        "The pub Otter is located near The Pier. It is not family friendly."
    );
}

#[test]
fn raw_figure_2_needs_a_name_and_a_kind() {
    for name in ["e2e-template-1", "e2e-template-2"] {
        assert_eq!(
            shipped(name).describe_raw(&record("name[Otter], food[Thai]"), 0),
            None
        );
        assert_eq!(
            shipped(name).describe_raw(&record("eatType[pub], food[Thai]"), 0),
            None
        );
    }
}

#[test]
fn restaurant_packs_say_nothing_false_of_unseen_values() {
    for pack in ["e2e-template-1", "e2e-template-2", "e2e-templates"].map(shipped) {
        assert!(say(&pack, "name[X], eatType[pub], food[Peruvian]").contains("Peruvian food"));
        assert!(say(&pack, "name[X], food[Fast food]").contains("serves fast food."));
        assert!(say(&pack, "name[X], eatType[pub], eatType[inn]").contains("pub and inn"));
        assert!(say(&pack, "eatType[pub], area[Soho]").contains("Soho"));
        let unsure = say(&pack, "name[X], eatType[pub], familyFriendly[maybe]");
        assert!(
            unsure.contains("maybe") && !unsure.contains("not"),
            "{unsure}"
        );
    }
}

#[test]
fn a_biography_drops_the_page_titles_bracket_and_knows_the_dead() {
    let mr = "name[Ivo Tarn (golfer)], given name[Ivo], sex or gender[male], instance of[Human], sport[Golf], \
        date of birth[3 September 1943], date of death[23 June 2006], country of citizenship[Norway], \
        place of death[Bergen]";
    assert_eq!(
        say(&shipped("bio-templates"), mr),
        "Ivo Tarn (3 September 1943 – 23 June 2006) was a Norwegian golfer. He died in Bergen."
    );
}

#[test]
fn only_the_webnlg_pack_is_non_commercial() {
    for &(name, source) in SHIPPED {
        assert_eq!(
            shipped(name).is_non_commercial(),
            name == "webnlg-templates"
        );
        assert!(source.contains("\ncredit: ") && source.contains("\nsummary: "));
    }
}

#[test]
fn a_biography_gives_details_in_one_pair_of_brackets() {
    let mut ida = record(
        "name[Ida], sport[Handball], date of birth[1990], place of birth[Ely], member of sports team[Ajax]",
    );
    for (fact, property, value) in [
        (3, "country", "England"),
        (4, "number of points/goals/set scored", "2"),
    ] {
        let (property, value) = (property.into(), value.into());
        ida.facts[fact]
            .qualifiers
            .push(Qualifier { property, value });
    }
    assert_eq!(
        shipped("bio-templates").describe(&ida, 0).text,
        "Ida (born 1990 in Ely, England) is a handball player. They played for Ajax (2 goals)."
    );
}
