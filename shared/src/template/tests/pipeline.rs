use super::{assert_complete, pack, record, say};
use crate::record::{Qualifier, Record};
use crate::system::Source;

const PEOPLE: &str = "person if: always\npast if: died\n\
    [texts]\n<name> @is a <job>.\n\
    [sentences]\n<He> <also> @plays for <club>.\n<He> was born in <born>.\n<He> died in <died>.";

const PLACES: &str = "[sentences]\n<It> is in <region>.\n<Its capital> is <capital>.\n\
    <It> has <lakes> lake(s).\n<fish> lives in <subject>.\n<It> is <depth> deep.";

#[test]
fn the_major_template_that_needs_the_most_is_taken() {
    let pack =
        pack("[texts]\n<name> is a <kind>.\n<name> is <town>'s <kind>.\n<name>: <a> <b> <c>");
    assert_eq!(
        say(&pack, "name[X], kind[inn], town[Ely]"),
        "X is Ely's inn."
    );
    assert_eq!(say(&pack, "name[X], kind[inn]"), "X is an inn.");
}

#[test]
fn what_the_pack_cannot_say_goes_to_rules() {
    let pack = pack("[texts]\n<name> is a <kind>.");
    let inn = record("name[Otter], kind[inn], colour[teal]");
    let description = pack.describe(&inn, 0);
    assert_complete(&inn, &description);
    assert!(
        description.text.starts_with("Otter is an inn. It"),
        "{}",
        description.text
    );
    assert_eq!(
        &description.text[description.spans[2].range.clone()],
        "teal"
    );
    assert_eq!(
        (description.source, pack.fit(&inn)),
        (Source::Template, 0.5)
    );
    assert_eq!(
        pack.describe(&record("name[X], colour[teal]"), 0).source,
        Source::Rules
    );
}

#[test]
fn raw_says_one_major_template_or_nothing() {
    let pack = pack(PEOPLE);
    let raw = |mr| {
        pack.describe_raw(&record(mr), 0)
            .map(|description| description.text)
    };
    assert_eq!(
        raw("name[Ann], job[cook], club[Ajax]").as_deref(),
        Some("Ann is a cook.")
    );
    assert_eq!(raw("name[Ann], club[Ajax]"), None);
}

#[test]
fn properties_can_be_left_out_on_purpose() {
    let pack =
        pack("leave out: id; stock = 0\n[sentences]\n<It> is a <kind>.\n<It> has <stock> left.");
    let description = pack.describe(&record("name[X], id[7], kind[hat], stock[0]"), 0);
    assert_eq!(
        (description.text.as_str(), description.left_out),
        ("X is a hat.", vec![1, 3])
    );
    assert_eq!(say(&pack, "name[X], id[7], stock[2]"), "X has 2 left.");
}

#[test]
fn a_text_that_never_names_its_subject_gets_the_name_added() {
    let pack = pack("[texts]\nHere is a <kind>.");
    assert_eq!(
        say(&pack, "name[X], kind[inn]"),
        "Here is an inn. It is called X."
    );
}

#[test]
fn a_value_equal_to_the_name_is_still_a_fact() {
    let pack = pack("[texts]\n<name> is near <near>.");
    assert_eq!(
        say(&pack, "near[Ranch], name[Ranch]"),
        "Ranch is near Ranch."
    );
}

#[test]
fn gender_comes_only_from_the_data() {
    let pack = pack(PEOPLE);
    assert_eq!(
        say(&pack, "name[Mary], job[cook], club[Ajax], born[Ely]"),
        "Mary is a cook. They play for Ajax and were born in Ely."
    );
    assert_eq!(
        say(&pack, "name[John], job[cook], club[Ajax], gender[female]"),
        "John is a cook. She plays for Ajax."
    );
}

#[test]
fn the_dead_get_the_past_tense() {
    assert_eq!(
        say(
            &pack(PEOPLE),
            "name[Bo], sex[male], job[cook], club[Ajax], died[1950]"
        ),
        "Bo was a cook. He played for Ajax and died in 1950."
    );
}

#[test]
fn a_long_list_loses_its_repeats_and_is_broken_up_evenly() {
    let clubs = ["A", "B", "C", "B", "D", "E", "F", "G"].map(|club| format!("club[{club}]"));
    assert_eq!(
        say(
            &pack(PEOPLE),
            &format!("name[Bo], sex[male], {}", clubs.join(", "))
        ),
        "Bo plays for A, B, C and D. He also plays for E, F and G."
    );
}

#[test]
fn a_record_with_500_facts_is_said_in_full() {
    let clubs: Vec<_> = (0..500)
        .map(|number| format!("club[Club {number}]"))
        .collect();
    let text = say(&pack(PEOPLE), &format!("name[Bo], {}", clubs.join(", ")));
    assert_eq!(
        (text.matches("Club").count(), text.matches('.').count()),
        (500, 100)
    );
}

#[test]
fn qualifiers_follow_their_value() {
    let pack = pack("[sentences]\n<It> joined <club>.\n[details]\n<games> match(s)");
    let mut ann = record("name[Ann], club[Ajax]");
    let qualifiers = [("shirtNumber", "9"), ("games", "22")].map(|(property, value)| Qualifier {
        property: property.into(),
        value: value.into(),
    });
    ann.facts[1].qualifiers = qualifiers.into();
    assert_eq!(
        pack.describe(&ann, 0).text,
        "Ann joined Ajax (22 matches, shirt number: 9)."
    );
}

#[track_caller]
fn graph(triples: &[(&str, &str, &str)]) -> String {
    let record = Record::from_triples(triples.iter().copied());
    let description = pack(PLACES).describe(&record, 0);
    assert_complete(&record, &description);
    description.text
}

#[test]
fn a_graph_is_walked_from_its_root_through_relative_clauses() {
    let triples = [
        ("Piedmont", "capital", "Turin"),
        ("Lake_Orta", "region", "Piedmont"),
        ("Piedmont", "lakes", "9"),
    ];
    assert_eq!(
        graph(&triples),
        "Lake Orta is in Piedmont, whose capital is Turin. Piedmont has 9 lakes."
    );
}

#[test]
fn no_pronoun_is_used_where_it_could_mean_a_value() {
    let triples = [("Orta", "fish", "Pike"), ("Orta", "depth", "143 m")];
    assert_eq!(graph(&triples), "Pike lives in Orta. Orta is 143 m deep.");
}

#[test]
fn a_cycle_is_said_once() {
    assert_eq!(
        graph(&[("Ely", "region", "Fen"), ("Fen", "region", "Ely")]),
        "Ely is in Fen, which is in Ely."
    );
}

#[test]
fn a_question_is_stated_only_by_a_pack_that_asks_about_acts() {
    let mut question = record("name[X], kind[inn]");
    question.act = Some("confirm".into());
    assert_eq!(
        pack("[texts]\n<name> is a <kind>.")
            .describe(&question, 0)
            .source,
        Source::Rules
    );
    let asking = pack("[texts]\n<if the act = confirm> Is <name> a <kind>?");
    assert_eq!(asking.describe(&question, 0).text, "Is X an inn?");
}

#[test]
fn a_date_of_death_brings_the_past_tense_by_default() {
    let pack = pack("[texts]\n<name> @is a <job>[ until <date of death>].");
    assert_eq!(
        say(&pack, "name[Bo], job[cook], date of death[1950-05-04]"),
        "Bo was a cook until 4 May 1950."
    );
}

#[test]
fn a_name_takes_one_article_only() {
    let pack = pack("[texts]\n<subject> is a <country> firm near the <sight>, run from <base>.");
    let triples = [
        ("Acme_(company)", "country", "United_States"),
        ("Acme_(company)", "sight", "The_Pier"),
        ("Acme_(company)", "base", "Netherlands"),
    ];
    assert_eq!(
        pack.describe(&Record::from_triples(triples), 0).text,
        "Acme is a United States firm near The Pier, run from the Netherlands."
    );
}

#[test]
fn joined_sentences_share_their_verb() {
    let pack = pack(
        "[sentences]\n<It> has <rooms> rooms.\n<It> has a <view> view.\n<It> has won <prize>.",
    );
    assert_eq!(
        say(&pack, "name[X], rooms[9], view[sea]"),
        "X has 9 rooms and a sea view."
    );
    assert_eq!(
        say(&pack, "name[X], rooms[9], prize[gold]"),
        "X has 9 rooms and has won gold."
    );
}

#[test]
fn an_address_does_not_repeat_its_ending() {
    let pack = pack("[texts]\n<name> is in <town>[, <state>].");
    assert_eq!(
        say(&pack, "name[X], town[Troy, Ohio], state[Ohio]"),
        "X is in Troy, Ohio."
    );
}

#[test]
fn rules_goes_on_with_the_packs_pronoun() {
    let text = say(
        &pack("[sentences]\n<He> bowls <arm>."),
        "name[Bo], arm[left-arm], zest[high]",
    );
    assert!(
        text.starts_with("Bo bowls left-arm. The") && !text.contains("It"),
        "{text}"
    );
}

#[test]
fn a_page_title_equal_to_the_name_is_said_by_it() {
    let pack = pack("[texts]\n<name> is a <job>.");
    assert_eq!(
        say(&pack, "name[Bo], job[cook], article_title[Bo]"),
        "Bo is a cook."
    );
}
