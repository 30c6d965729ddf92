use crate::record::{Fact, Qualifier, Record, Shape, parse_mr, to_mr};

fn facts(mr: &str) -> Vec<String> {
    let record = parse_mr(mr).unwrap();
    let show = |fact: &Fact| format!("{}/{}/{}", fact.subject, fact.property, fact.value);
    record.facts.iter().map(show).collect()
}

#[test]
fn the_name_is_the_subject_and_a_fact() {
    assert_eq!(
        facts("customer rating[5 out of 5],name[Zyxwa Café]"),
        [
            "Zyxwa Café/customer rating/5 out of 5",
            "Zyxwa Café/name/Zyxwa Café"
        ]
    );
    assert_eq!(facts("eatType[pub], area[]"), ["/eatType/pub"]);
    assert_eq!(facts("product[Kite], size[2]")[1], "Kite/size/2");
    assert_eq!(facts("size[2], *hull[Skua]")[0], "Skua/size/2");
}

#[test]
fn brackets_in_a_triples_entities_are_no_dialogue_act() {
    let triple = "Mercury_(element) | namedAfter | Mercury_(planet)";
    assert_eq!(facts(triple), [triple.replace(" | ", "/")]);
    assert_eq!(facts(&format!("inform({triple})")), facts(triple));
}

#[test]
fn values_keep_their_commas_and_paired_brackets() {
    assert_eq!(facts("toys[a, b [c]]"), ["/toys/a, b [c]"]);
    assert_eq!(facts(r"path[C:\dir]"), [r"/path/C:\dir"]);
}

#[test]
fn lists_inside_an_act_are_several_facts() {
    let mr = "inform(name[Up, Up], genres[puzzle, arcade], esrb[E (for Everyone)], rating[])";
    assert_eq!(parse_mr(mr).unwrap().act.as_deref(), Some("inform"));
    assert_eq!(
        facts(mr),
        [
            "Up, Up/name/Up, Up",
            "Up, Up/genres/puzzle",
            "Up, Up/genres/arcade",
            "Up, Up/esrb/E (for Everyone)",
            "Up, Up/rating/"
        ]
    );
}

#[test]
fn slots_may_be_quoted_bare_or_without_a_value() {
    assert_eq!(
        facts("inform(name='joe's; diner';area=old town)"),
        [
            "joe's; diner/name/joe's; diner",
            "joe's; diner/area/old town"
        ]
    );
    assert_eq!(facts("?request(food)"), ["/food/"]);
    assert!(facts("goodbye()").is_empty());
}

#[test]
fn a_comparison_keeps_each_slot_with_its_own_name() {
    assert_eq!(
        facts("?compare(name=a;size=1;name=b;size=2)"),
        ["a/size/1", "b/size/2"]
    );
}

#[test]
fn triples_take_several_separators() {
    for separator in ["; ", " && ", "\n", ";\n", ", "] {
        let mr = format!("Orta | in | Piedmont{separator}Piedmont | capital | Turin, Italy");
        assert_eq!(
            facts(&mr),
            ["Orta/in/Piedmont", "Piedmont/capital/Turin, Italy"]
        );
        assert_eq!(parse_mr(&mr).unwrap().shape, Shape::Triples);
    }
}

#[test]
fn a_broken_representation_names_its_fault() {
    for (mr, cause) in [
        ("name[Aromi, area[riverside]", "never closed"),
        ("name[Aromi], riverside", "`riverside` is not a fact"),
        ("name[Aromi], pub, area[riverside]", "is not a fact"),
        ("[Aromi]", "has no property"),
        ("a | b", "not a list of triples"),
        ("inform(name='a)", "never closed"),
        (" ", "no facts"),
    ] {
        let error = parse_mr(mr).unwrap_err().to_string();
        assert!(error.contains(cause), "{mr}: {error}");
    }
}

#[test]
fn plain_records_are_written_as_e2e_writes_them() {
    let mr = "name[The Mill], priceRange[£20-25], customer rating[low]";
    assert_eq!(to_mr(&parse_mr(mr).unwrap()), mr);
}

#[test]
fn qualifiers_follow_their_fact_in_braces() {
    let mut record = Record::from_attributes([("name", "Ann"), ("team", "Ajax")]);
    record.facts[1].qualifiers.push(Qualifier {
        property: "goals".into(),
        value: "3".into(),
    });
    assert_eq!(to_mr(&record), "name[Ann], team[Ajax]{goals[3]}");
    assert_eq!(parse_mr(&to_mr(&record)).unwrap(), record);
}
