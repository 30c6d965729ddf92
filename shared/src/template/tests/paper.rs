use super::{Pack, record, say};

const MAJOR: &str = r#"Name, Date of Birth, Member of a Sports Team, Country of Citizenship, Position
[{"clauses": [{"subject": "<Name> (born <Date of Birth>)", "verb": "is", "tense": "PRESENT", "object": "from <Country of Citizenship>", "subclauses": [], "complements": []}]}, {"clauses": [{"subject": "<o:Sex or Gender:He:She>", "verb": "is", "tense": "PAST", "object": "a <Position> for many teams, including <l:Member of a Sports Team:and>", "subclauses": [], "complements": []}]}]
"#;

const PLAYER: &str = "name[Ida Berg], date of birth[4 May 1981], country of citizenship[Norway], \
    position played on team / speciality[Outside back], member of sports team[Ajax], member of sports team[Lyon]";

fn raw(source: &str, mr: &str) -> Option<String> {
    let pack = Pack::parse("major.txt", source).unwrap_or_else(|error| panic!("{error}"));
    pack.describe_raw(&record(mr), 0)
        .map(|description| description.text)
}

#[test]
fn the_papers_template_is_filled() {
    assert_eq!(
        raw(MAJOR, &format!("{PLAYER}, sex or gender[female]")).unwrap(),
        "Ida Berg (born 4 May 1981) is from Norway. \
         She was an Outside back for many teams, including Ajax and Lyon."
    );
}

#[test]
fn with_no_gender_the_verb_agrees_with_they() {
    assert!(raw(MAJOR, PLAYER).unwrap().contains(". They were an"));
}

#[test]
fn a_major_template_needs_all_its_slots() {
    assert_eq!(raw(MAJOR, "name[Ida Berg], date of birth[1981]"), None);
}

#[test]
fn joined_files_spread_over_lines_load_and_may_repeat_a_slot() {
    let second = r#"Name; Date of Death
        [{"clauses": [
            {"subject": "<Name> (died <Date of Death>)", "verb": "die", "tense": "PAST",
             "complements": ["in <Date of Death>"]}
        ]}]"#;
    let text = raw(
        &format!("{MAJOR}\r\n{second}"),
        "name[Bo], date of death[1950]",
    );
    assert_eq!(text.unwrap(), "Bo (died 1950) died in 1950.");
}

#[test]
fn without_raw_the_other_facts_are_said_too() {
    let pack = Pack::parse("major.txt", MAJOR).unwrap();
    assert!(say(&pack, &format!("{PLAYER}, award received[Golden Boot]")).contains("Golden Boot"));
}

#[test]
fn faults_in_the_papers_form_name_their_line() {
    for (wrong, right, cause) in [
        (r#""verb" "is""#, r#""verb": "is""#, "not JSON"),
        ("<x:Position>", "<Position>", "is none of"),
        ("\"PRESNT\"", "\"PRESENT\"", "PRESNT"),
    ] {
        let error = Pack::parse("major.txt", &MAJOR.replace(right, wrong)).unwrap_err();
        assert_eq!(error.line, 2);
        assert!(error.to_string().contains(cause), "{error}");
    }
}
