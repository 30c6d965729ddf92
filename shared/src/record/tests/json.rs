use super::*;
use crate::record::Format;

#[test]
fn every_usual_layout_gives_the_same_records() {
    for layout in [
        r#"[{"name": "A", "n": 1.50}, {"name": "B", "n": null}]"#,
        "{\"name\": \"A\", \"n\": 1.50}\r\n\r\n{\"Name\": \"B\"}\r\n",
        "// export\n{\n \"name\": \"A\",\n \"n\": 1.50\n}\n{\"name\": \"B\", \"n\": \"\"}",
        r#"{"count": 2, "tents": [{"name": "A", "n": 1.50}, {"name": "B"}]}"#,
        r#"{"data": {"items": [{"name": "A", "n": 1.50}, {"name": "B"}]}}"#,
        r#"{"A": {"n": 1.50}, "B": {"n": null}}"#,
        r#"{"name": ["A", "B"], "n": [1.50, null]}"#,
        r#"{"name": {"0": "A", "1": "B"}, "n": {"0": 1.50, "1": null}}"#,
        r#"{"columns": ["name", "n"], "index": [0, 1], "data": [["A", 1.50], ["B", null]]}"#,
        r#"[["name", "n"], ["A", 1.50], ["B"]]"#,
    ] {
        assert_eq!(
            shown(&data("-", layout)),
            ["A: name=A; n=1.50", "B: name=B"],
            "{layout}"
        );
    }
}

#[test]
fn nested_values_become_properties_lists_and_qualifiers() {
    let json = r#"{"name": "Ann", "home": {"city": "Oslo"}, "tags": ["a, b", "c"], "ok": true,
        "id": 12345678901234567890, "clubs": [{"goals": 3, "name": "Ajax"}]}"#;
    assert_eq!(
        shown(&data("t.json", json)),
        [
            "Ann: name=Ann; home city=Oslo; tags=a, b; tags=c; ok=true; id=12345678901234567890; clubs=Ajax(goals=3)"
        ]
    );
}

#[test]
fn a_list_of_texts_is_several_references() {
    let data = data(
        "t.jsonl",
        r#"{"name": "A", "References": ["A is here.", "", "Here is A."]}"#,
    );
    assert_eq!(shown(&data), ["A: name=A"]);
    assert_eq!(data.records[0].references, ["A is here.", "Here is A."]);
}

#[test]
fn a_key_that_first_turns_up_late_is_read_and_can_be_ignored() {
    let lines =
        "{\"name\": \"A\"}\n".repeat(2_500) + "{\"name\": \"B\", \"late\": 1, \"secret\": 2}\n";
    let options = ReadOptions {
        ignored: strings(&["secret"]),
        ..ReadOptions::default()
    };
    let data = data_with("t.jsonl", lines, &options);
    assert_eq!(show(&data.records[2_500]), "B: name=B; late=1");
    assert_eq!(data.format, Format::JsonLines);
}

#[test]
fn printed_records_read_back() {
    let records = [
        crate::record::parse_mr("inform(name[Ann], team[Ajax]{goals[3]})").unwrap(),
        Record::from_triples([("Lake_Orta", "in", "Italy")]),
    ];
    let lines: String = records
        .iter()
        .map(|record| serde_json::to_string(record).unwrap() + "\n")
        .collect();
    let read = data("t.jsonl", lines).records;
    assert!(
        read.into_iter()
            .map(|record| Record {
                row: None,
                ..record
            })
            .eq(records)
    );
}

#[test]
fn broken_json_is_refused_with_its_line() {
    for (json, words) in [
        (
            "{\"a\": 1}\n{\"a\": 2\n{\"a\": 3}\n",
            ["line 2", "not valid JSON"],
        ),
        ("[\n{\"a\": 1},\n{\"a\": NaN}\n]", ["line 3", "NaN"]),
        ("[\n{\"a\": 1},\n{\"a\": ", ["line 3", "cut short"]),
        ("[\n{\"a\": 1},\n\n7\n]", ["line 4", "not an object"]),
        (
            r#"{"cats": [{"a": 1}], "dogs": [{"a": 2}]}"#,
            ["`cats`", "`dogs`"],
        ),
        ("[]", ["t.json", "no records"]),
    ] {
        assert_says(&refusal("t.json", json), &words);
    }
}

#[test]
fn deep_nesting_is_refused() {
    for (open, close) in [("[", "]"), ("{\"data\":", "}"), ("{\"a\":", "}")] {
        let deep = open.repeat(50_000) + "1" + &close.repeat(50_000);
        assert_says(&refusal("t.json", deep), &["nested deeper"]);
    }
}
