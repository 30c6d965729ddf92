//! How records read.

use super::{assert_said, record, say};
use crate::english::Gender;
use crate::record::{Fact, Record, Shape};
use crate::rules::{describe, gender_given_by, tells_of_death, word_value};

#[test]
fn a_product_reads_as_prose() {
    assert_eq!(
        say(
            "product[Trailhead 30], type[backpack], colour[Green], weight_kg[1.2], waterproof[yes], has_rain_cover[no], price_usd[89]"
        ),
        "Trailhead 30 is a green backpack. It weighs 1.2 kg and costs $89. It is waterproof but has no rain cover."
    );
}

#[test]
fn a_company_reads_as_prose() {
    assert_eq!(
        say(
            "Company[Nordlys AS], Founded[1998], Headquarters[Tromsø], Employees[240], CEO[Ida Berg], Products[sonar], Products[buoys]"
        ),
        "Nordlys AS was founded in 1998 and is headquartered in Tromsø. It has 240 employees, and its CEO is Ida Berg. Its products are sonar and buoys."
    );
}

#[test]
fn a_graph_is_told_subject_by_subject() {
    assert_eq!(
        say(
            "Piedmont | country | Italy; Lake_Orta | isPartOf | Piedmont; Lake_Orta | maxDepth | 143 (metres); Piedmont | capital | Turin"
        ),
        "Lake Orta is part of Piedmont and has a maximum depth of 143 metres. Piedmont is located in Italy, and its capital is Turin."
    );
}

#[test]
fn one_fact_about_a_linked_subject_is_a_relative_clause() {
    assert_eq!(
        say("Dunes | author | Mina_Okoro; Mina_Okoro | birthPlace | Lagos"),
        "Dunes was written by Mina Okoro, who was born in Lagos."
    );
    assert_eq!(
        say("Orta | isPartOf | Piedmont; Piedmont | capital | Turin"),
        "Orta is part of Piedmont, whose capital is Turin."
    );
}

#[test]
fn yes_and_no_follow_the_grammar_of_the_name() {
    assert_said(&[
        ("has wifi[no]", "Kite has no Wi-Fi."),
        ("hasOven[true]", "Kite has an oven."),
        ("is_active[0]", "Kite is not active."),
        ("gluten_free[Y]", "Kite is gluten-free."),
        ("can_fold[no]", "Kite cannot fold."),
        ("requires_assembly[no]", "Kite does not require assembly."),
        ("pays_dividend[yes]", "Kite pays a dividend."),
        ("breakfast_included[yes]", "Kite includes breakfast."),
        ("sold_out[no]", "Kite is not sold out."),
        ("in_stock[yes]", "Kite is in stock."),
        ("survived[0]", "Kite did not survive."),
        ("full_time[yes]", "Kite is full-time."),
        ("volcanic[no]", "Kite is not volcanic."),
    ]);
}

#[test]
fn units_and_currencies_come_from_the_name() {
    assert_said(&[
        ("Weight (kg)[2]", "Kite weighs 2 kg."),
        ("width_in[1]", "Kite is 1 inch wide."),
        ("temp_min[3]", "Kite has a minimum temperature of 3."),
        ("runtime_min[90]", "Kite runs for 90 minutes."),
        ("price_per_night_eur[140]", "Kite costs €140 per night."),
        (
            "Profit (USD millions)[-2.5]",
            "Kite has a profit of -$2.5 million.",
        ),
        ("price_usd[$89]", "Kite costs $89."),
        ("price[9.50], currency[GBP]", "Kite costs £9.50."),
        ("Rating (out of 5)[4]", "Kite has a rating of 4 out of 5."),
        (
            "Population (2020)[870]",
            "Kite has a population of 870 (2020).",
        ),
        (
            "population_2020[870]",
            "Kite has a population of 870 (2020).",
        ),
        ("protein_g[14]", "Kite contains 14 g of protein."),
    ]);
}

#[test]
fn counts_agree_with_their_numbers() {
    assert_said(&[
        ("numberOfRooms[1]", "Kite has 1 room."),
        ("shelf_count[0]", "Kite has 0 shelves."),
        (
            "rating[4], bathrooms[1.5]",
            "Kite has 1.5 bathrooms and a rating of 4.",
        ),
    ]);
}

#[test]
fn an_unknown_name_is_said_by_its_grammar() {
    assert_said(&[
        ("flowsInto[Orta]", "Kite flows into Orta."),
        ("restored_by[Ann]", "Kite was restored by Ann."),
        ("found_in[Peru]", "Kite is found in Peru."),
        ("status[In Progress]", "Kite is in progress."),
        ("nativeTo[Peru]", "Kite is native to Peru."),
        ("tributary of[Esk]", "Kite is a tributary of Esk."),
        ("created_at[2024-05-06]", "Kite was created on 6 May 2024."),
        (
            "last_login[2024-02-02]",
            "Kite last logged in on 2 February 2024.",
        ),
        ("rigging[Bermuda]", "The rigging of Kite is Bermuda."),
    ]);
}

#[test]
fn one_verb_takes_its_agent_time_and_place_together() {
    assert_said(&[
        (
            "founded[1998], founder[Ida Berg]",
            "Kite was founded by Ida Berg in 1998.",
        ),
        (
            "country[Austria], city[Graz], address[4 Mill Lane]",
            "Kite is located at 4 Mill Lane, Graz, Austria.",
        ),
        (
            "city[Graz, Austria], country[Austria]",
            "Kite is located in Graz, Austria.",
        ),
    ]);
}

#[test]
fn values_are_not_altered() {
    assert_eq!(
        say(
            "name[iKite], version[4.01], sponsor[A.F.C. Blackpool], website[example.com], zip[00417], owner[Hayes F.C.]"
        ),
        "iKite is sponsored by A.F.C. Blackpool, and its version is 4.01. It is owned by Hayes F.C., and its website is example.com. Its ZIP is 00417."
    );
    assert_said(&[
        ("opened[03/04/2024]", "Kite opened on 03/04/2024."),
        ("country[NO]", "Kite is in NO."),
    ]);
}

#[test]
fn gender_comes_only_from_the_data() {
    assert_eq!(
        say("name[Mary Lee], age[30], employer[Acme], hobby[chess], salary[9]"),
        "Mary Lee is 30 years old and works for Acme. Their hobby is chess. They have a salary of 9."
    );
    assert_eq!(
        say("name[Mary Lee], sex[M], employer[Acme], CEO[Bo]"),
        "Mary Lee works for Acme, and his CEO is Bo."
    );
    assert_eq!(say("name[Mary Lee], sex[F]"), "Mary Lee is female.");
}

#[test]
fn the_dead_get_the_past_tense_and_page_titles_are_shortened() {
    assert_eq!(
        say(
            "name[John Morgan (golfer)], occupation[Golfer], nationality[British], date of birth[1943-09-03], date of death[2006-06-23], place of burial[Oxford]"
        ),
        "John Morgan was a British golfer. Morgan was born on 3 September 1943, died on 23 June 2006 and is buried in Oxford."
    );
}

#[test]
fn a_column_of_page_titles_does_not_make_its_subject_a_page() {
    assert_eq!(
        say(
            "*article_title[Okan (footballer)], birth_place[Merzifon], clubnumber[15], status[Deceased]"
        ),
        "Okan was born in Merzifon, is deceased and had the club number 15."
    );
}

#[test]
fn brackets_stay_where_they_tell_things_apart() {
    assert_said(&[("size[M (tall)]", "The size of Kite is M (tall).")]);
    assert_eq!(
        describe(
            &Record::from_triples([("Mercury_(element)", "namedAfter", "Mercury_(planet)")]),
            0
        )
        .text,
        "Mercury (element) is named after Mercury (planet)."
    );
}

#[test]
fn a_long_list_loses_its_duplicates_and_is_broken_up() {
    let clubs = "ABCDEFGHAB"
        .chars()
        .map(|letter| format!("member of sports team[FC {letter}]"));
    assert_eq!(
        say(&format!(
            "name[Li Wen], sex[female], {}",
            clubs.collect::<Vec<_>>().join(", ")
        )),
        "Li Wen has played for FC A, FC B, FC C and FC D. She has also played for FC E, FC F, FC G and FC H."
    );
}

#[test]
fn qualifiers_are_said() {
    assert_said(&[
        (
            "award[Gold Cup]{point in time[1954]}",
            "Kite received the Gold Cup in 1954.",
        ),
        (
            "owner[Ann]{start time[2001], end time[2004]}, owner[Bo]{share[half]}",
            "Kite is owned by Ann (from 2001 until 2004) and Bo (share: half).",
        ),
        (
            "sponsor[Ajax]{goals[1]}",
            "Kite is sponsored by Ajax (1 goal).",
        ),
    ]);
}

#[test]
fn a_question_stays_a_question() {
    assert_eq!(say("?request(food)"), "What food would you like?");
    assert_eq!(say("?confirm(food=Thai)"), "Should it serve Thai food?");
    assert_eq!(
        say("?select(near=Soho;near=Bank)"),
        "Should it be near Soho or Bank?"
    );
    assert_eq!(
        say("ask(name[Aromi], food[Thai])"),
        "Does Aromi serve Thai food?"
    );
    assert_eq!(
        say("confirm(name[Kite], release_year[2017])"),
        "Kite was released in 2017. Is that the one you mean?"
    );
    assert_eq!(say("goodbye()"), "Goodbye.");
}

#[test]
fn what_was_not_found_is_not_asserted() {
    assert_eq!(
        say("inform_no_match(near=Soho)"),
        "It should be near Soho. There is no match."
    );
}

#[test]
fn a_record_needs_no_name_and_no_other_fact() {
    assert_eq!(
        say("type[pub], price_gbp[8]"),
        "This is a pub that costs £8."
    );
    assert_eq!(say("age[40]"), "This person is 40 years old.");
    assert_eq!(say("*order_id[1001], items[3]"), "Order 1001 has 3 items.");
    assert_eq!(say("name[Aromi]"), "This is Aromi.");
}

#[test]
fn packs_can_ask_about_single_facts() {
    let fact = |mr| record(mr).facts.remove(0);
    assert_eq!(
        gender_given_by(&fact("sex or gender[female]")),
        Some(Gender::Feminine)
    );
    assert_eq!(gender_given_by(&fact("size[M]")), None);
    assert!(tells_of_death(&fact("deathPlace[Graz]")) && !tells_of_death(&fact("deceased[no]")));
    assert_eq!(
        word_value(&Fact::new("", "price_usd", "89"), Shape::Attributes),
        "$89"
    );
    assert_eq!(
        word_value(&Fact::new("", "born", "\"1981-05-04\""), Shape::Triples),
        "4 May 1981"
    );
}
