use super::{pack, record, say};

#[track_caller]
fn text(template: &str, mr: &str) -> String {
    say(&pack(&format!("[texts]\n{template}")), mr)
}

#[test]
fn slots_match_properties_however_they_are_spelt() {
    for property in ["birthPlace", "birth_place", "Birth Place", "birth-place"] {
        let mr = format!("name[Ann], {property}[Oslo]");
        assert_eq!(
            text("<name> is from <birth place>.", &mr),
            "Ann is from Oslo."
        );
    }
}

#[test]
fn an_optional_part_leaves_no_punctuation_behind() {
    let template = "<name>, [a <kind>], is open [in <town>] [, near <sight>].";
    assert_eq!(
        text(template, "name[Otter], kind[pub]"),
        "Otter, a pub, is open."
    );
    assert_eq!(
        text(template, "name[Otter], sight[Ely]"),
        "Otter, is open, near Ely."
    );
}

#[test]
fn an_optional_part_that_says_no_fact_is_left_out() {
    let template = "<name> is a <kind>. [It lies [in <town>] [near <sight>].]";
    assert_eq!(text(template, "name[Otter], kind[pub]"), "Otter is a pub.");
}

#[test]
fn a_bar_takes_the_first_alternative_that_fits() {
    let template = "<name> is {in <town> | near <sight> | somewhere}.";
    assert_eq!(
        text(template, "name[Otter], sight[Ely]"),
        "Otter is near Ely."
    );
    assert_eq!(text(template, "name[Otter]"), "Otter is somewhere.");
}

#[test]
fn a_tilde_draws_by_the_seed() {
    let (pack, inn) = (
        pack("[texts]\n<name> is {a ~ one ~ some} <kind>."),
        record("name[X], kind[inn]"),
    );
    let mut texts: Vec<_> = (0..40).map(|seed| pack.describe(&inn, seed).text).collect();
    assert_eq!(texts[7], pack.describe(&inn, 7).text);
    texts.sort();
    texts.dedup();
    assert_eq!(texts, ["X is an inn.", "X is one inn.", "X is some inn."]);
}

#[test]
fn the_article_suits_whatever_comes_to_follow_it() {
    let template = "<name> is a [<price>] <kind>.";
    assert_eq!(
        text(template, "name[X], price[£8], kind[meal]"),
        "X is an £8 meal."
    );
    assert_eq!(text(template, "name[X], kind[UK band]"), "X is a UK band.");
    assert_eq!(
        text("<name> is {a|the} <kind>.", "name[X], kind[inn]"),
        "X is an inn."
    );
    assert_eq!(
        text("<name> won Serie A <year>.", "name[X], year[1899]"),
        "X won Serie A 1899."
    );
}

#[test]
fn values_are_never_altered() {
    assert_eq!(
        text("<name> costs <price>", "name[iPod], price[4.01]"),
        "iPod costs 4.01."
    );
    assert_eq!(
        text("<name> joined <club>.", "name[Ann], club[Hayes F.C.]"),
        "Ann joined Hayes F.C."
    );
    assert_eq!(
        text("<name> is <note>.", "name[X], note[<name> | {@is}]"),
        "X is <name> | {@is}."
    );
}

#[test]
fn conditions_test_values_ranges_and_stars() {
    let template = "<name> is {<if price = ..9.99> cheap | <if price = * each | free> odd \
                    | <if not price = any number> unpriced | dear} at <price>.";
    for (price, word) in [
        ("5", "cheap"),
        ("1,200", "dear"),
        ("$3 EACH", "odd"),
        ("ask", "unpriced"),
    ] {
        let mr = format!("name[X], price[{price}]");
        assert_eq!(text(template, &mr), format!("X is {word} at {price}."));
    }
}

#[test]
fn quoted_words_say_only_the_values_named() {
    let pack = pack("[sentences]\n<It> <wifi = yes | true: \"has Wi-Fi\">.");
    assert_eq!(say(&pack, "name[X], wifi[TRUE]"), "X has Wi-Fi.");
    assert!(say(&pack, "name[X], wifi[sometimes]").contains("sometimes"));
}

#[test]
fn a_table_named_after_a_property_rewords_it() {
    let pack = pack("[texts]\n<name> has <score>.\n[words score]\n0 = nothing\n* / 5 = * stars");
    assert_eq!(say(&pack, "name[X], score[0]"), "X has nothing.");
    assert_eq!(say(&pack, "name[X], score[4 / 5]"), "X has 4 stars.");
    assert_eq!(say(&pack, "name[X], score[top marks]"), "X has top marks.");
}

#[test]
fn a_slot_that_names_a_table_takes_only_its_values() {
    let pack = pack(
        "[texts]\n<name> is {<land: people> | from <land>}.\n\
         [words people]\nNorway = Norwegian\n* Islands = from the <value>",
    );
    assert_eq!(say(&pack, "name[X], land[norway]"), "X is Norwegian.");
    assert_eq!(
        say(&pack, "name[X], land[Cook Islands]"),
        "X is from the Cook Islands."
    );
    assert_eq!(say(&pack, "name[X], land[Peru]"), "X is from Peru.");
}

#[test]
fn styles_shape_a_list() {
    let mr = "name[X], pet[Owl], pet[Mouse]";
    assert_eq!(
        text("<name> has <pet: lower, a>.", mr),
        "X has an owl and a mouse."
    );
    assert_eq!(
        text("<name> likes <pet: lower, plural, or>.", mr),
        "X likes owls or mice."
    );
    assert_eq!(
        text("<name> has <pet: one>, then <pet>.", mr),
        "X has Owl, then Mouse."
    );
}

#[test]
fn values_with_commas_are_parted_by_semicolons() {
    let mr = "name[X], town[Troy, Ohio], town[Ely], town[Rye]";
    assert_eq!(
        text("<name> is in <town>.", mr),
        "X is in Troy, Ohio; Ely; and Rye."
    );
}

#[test]
fn nouns_agree_with_their_number() {
    for (goals, words) in [("0", "0 goals"), ("1", "1 goal"), ("1.5", "1.5 goals")] {
        let mr = format!("name[Ann], goals[{goals}]");
        assert_eq!(
            text("<name> scored <goals> goal(s).", &mr),
            format!("Ann scored {words}.")
        );
    }
}

#[test]
fn verbs_agree_with_lists() {
    let mr = "name[X], owner[Ann], owner[Bo]";
    assert_eq!(text("<owner> @owns <name>.", mr), "Ann and Bo own X.");
    assert_eq!(
        text("<Its owner(s)> @is <owner>.", mr),
        "The owners of X are Ann and Bo."
    );
    assert_eq!(
        text("<Its> owner(s) @is <owner>.", "name[X], owner[Ann]"),
        "X's owner is Ann."
    );
}

#[test]
fn phrases_and_aliases_are_shared_by_templates() {
    let pack = pack(
        "[texts]\n<name> is <use place>.\n[phrases]\nplace = in <town>\n[aliases]\ntown = city | place",
    );
    assert_eq!(say(&pack, "name[X], City[Ely]"), "X is in Ely.");
}

#[test]
fn a_backslash_or_quotes_keep_a_mark_as_it_is() {
    let template = r#"<name> \[\<\@home\>\] mails ann@example.com <"rdf:type">."#;
    assert_eq!(
        text(template, "name[X], rdf:type[daily]"),
        "X [<@home>] mails ann@example.com daily."
    );
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    let clean = "utter pack 1\n# Inns\n[texts]\n<name> is a <kind>\n  # where\n  in <town = Ely: \"Ely\">.\n";
    let indented = clean
        .replace("\n<name>", "\n\t<name>")
        .replace("\n  ", "\n\t\t");
    let typed = clean
        .replace("\"Ely\"", "“Ely”")
        .replace("[texts]", "[ Texts ]  ");
    for source in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}\n{clean}"),
        indented,
        typed,
    ] {
        let pack = super::Pack::parse("inns.pack", &source).unwrap();
        assert_eq!(
            say(&pack, "name[X], kind[inn], town[Ely]"),
            "X is an inn in Ely.",
            "{source}"
        );
    }
}

#[test]
fn the_settings_give_a_summary_and_a_licence() {
    let inns = pack("summary: Inns: all kinds\nlicence: CC BY-NC 4.0");
    assert_eq!(
        (inns.summary(), inns.is_non_commercial()),
        ("Inns: all kinds", true)
    );
    assert!(!pack("licence: Open Government Licence, Acme Inc").is_non_commercial());
}

#[test]
fn yes_and_no_match_however_a_spreadsheet_writes_them() {
    let by_slot = r#"<name> {<wifi = yes: "is online"> | <wifi = no: "is offline">}."#;
    let by_table = "<name> <wifi>.\n[words wifi]\nyes = is online\nno = is offline";
    for template in [by_slot, by_table] {
        for (value, state) in [
            ("TRUE", "on"),
            ("Y", "on"),
            ("✓", "on"),
            ("0", "off"),
            ("No", "off"),
        ] {
            let said = text(template, &format!("name[X], wifi[{value}]"));
            assert_eq!(said, format!("X is {state}line."));
        }
    }
}
