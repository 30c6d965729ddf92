use std::io::{Cursor, Write};

use serde_json::json;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::support::Sandbox;

const BOATS: &str = "Boat;Berth;Sails;Length\nSkua;00417;main, jib;9,5\n\nTern;12;main;7\n";

#[test]
fn records_go_to_standard_output_and_guesses_to_standard_error() {
    let outcome = Sandbox::new()
        .write("boats.csv", BOATS)
        .run(&["records", "boats.csv"]);
    let records = outcome.json_lines();
    assert_eq!(
        records[0]["facts"][1],
        json!({"subject": "Skua", "property": "berth", "value": "00417"})
    );
    assert_eq!(
        (&records[1]["references"], &records[1]["row"]),
        (&json!([]), &json!(4))
    );
    assert!(
        outcome.stderr.contains("boats.csv: the subject is `Boat`"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn options_name_the_columns_of_standard_input() {
    let args = [
        "records",
        "-",
        "--subject",
        "berth",
        "--ignore",
        "boat,sails",
        "--unit",
        "length=m",
    ];
    let records = Sandbox::new().run_with_input(&args, BOATS).json_lines();
    assert_eq!(
        records[1]["facts"][1],
        json!({"subject": "12", "property": "length", "value": "7 m"})
    );
}

#[test]
fn one_record_can_be_given_inline() {
    let records = Sandbox::new()
        .run(&["records", "--mr", "name[Zyxwa Café], area[riverside]"])
        .json_lines();
    assert_eq!(records[0]["facts"][1]["subject"], "Zyxwa Café");
    let message = Sandbox::new()
        .run(&["records", "--mr", "name[Zyxwa"])
        .refusal();
    assert!(message.contains("--mr: a `[` is never closed"), "{message}");
}

#[test]
fn a_folder_is_read_in_the_order_of_its_names() {
    let sandbox = Sandbox::new();
    sandbox
        .write("d/b/2.CSV", "name\nB\n")
        .write("d/a.json", r#"{"name": "A"}"#);
    sandbox
        .write("d/README.md", "About")
        .write("d/.old/3.csv", "name\nC\n")
        .write("d/~$open.xlsx", "lock");
    let records = sandbox.run(&["records", "d"]).json_lines();
    let names: Vec<_> = records
        .iter()
        .map(|record| &record["facts"][0]["value"])
        .collect();
    assert_eq!(names, ["A", "B"]);
}

#[test]
fn infoboxes_take_their_texts_from_the_file_beside_them() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.box", "name_1:ann\tjob_1:vet\n")
        .write("a.summary", "ann is a vet .\n");
    assert_eq!(
        sandbox.run(&["records", "a.box"]).json_lines()[0]["references"],
        json!(["ann is a vet ."])
    );
    sandbox.write("a.summary", "one .\ntwo .\n");
    assert!(
        sandbox
            .run(&["records", "a.box"])
            .refusal()
            .contains("a.summary")
    );
}

#[test]
fn bad_input_names_the_file_and_prints_no_record() {
    let sandbox = Sandbox::new();
    sandbox
        .write("bad.csv", "name,city\nAnn,Oslo\nBo,Rome, Italy\n")
        .write("empty/notes.txt", "");
    for (path, cause) in [
        ("bad.csv", "bad.csv: line 3"),
        ("absent.csv", "cannot read absent.csv"),
        ("empty", "no data files"),
    ] {
        let outcome = sandbox.run(&["records", path]);
        assert_eq!(outcome.stdout, "");
        assert!(outcome.refusal().contains(cause), "{path}");
    }
}

#[test]
fn a_formula_that_was_never_calculated_is_no_empty_cell() {
    let text = |text| format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#);
    let rows = format!(
        "<row>{}{}</row><row>{}<c><f>1+2</f><v/></c></row>",
        text("name"),
        text("n"),
        text("A")
    );
    let relation = |kind, target| {
        let kind =
            format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(
            r#"<Relationships><Relationship Id="r1" Type="{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in [
        ("_rels/.rels", relation("officeDocument", "xl/workbook.xml")),
        (
            "xl/_rels/workbook.xml.rels",
            relation("worksheet", "worksheets/sheet1.xml"),
        ),
        (
            "xl/workbook.xml",
            r#"<workbook><sheets><sheet name="S" r:id="r1"/></sheets></workbook>"#.into(),
        ),
        (
            "xl/worksheets/sheet1.xml",
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ),
    ] {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    }
    let workbook = zip.finish().unwrap().into_inner();
    let message = Sandbox::new()
        .write("t.xlsx", workbook)
        .run(&["records", "t.xlsx"])
        .refusal();
    assert!(
        message.contains("row 2: the formula in column 2 has never been calculated"),
        "{message}"
    );
}

fn long_table() -> String {
    let rows = (0..60_000).map(|n| format!("Boat {n},{n},a small boat\n"));
    "name,berth,kind\n".to_owned() + &rows.collect::<String>()
}

#[test]
fn a_long_table_is_counted_in_full() {
    let outcome = Sandbox::new()
        .write("t.csv", long_table())
        .run(&["records", "t.csv", "--count", "--json"]);
    assert_eq!(
        outcome.json_lines(),
        [json!({"format": "CSV", "records": 60_000, "facts": 180_000, "references": 0})]
    );
    assert_eq!(outcome.stderr.matches("the subject is").count(), 1);
}

#[test]
fn a_workbook_is_never_written_over_itself() {
    let sandbox = Sandbox::new();
    let generate =
        |data| sandbox.run(&["generate", data, "--system", "rules", "--out", "boats.xlsx"]);
    sandbox.write("boats.csv", BOATS);
    generate("boats.csv").success();
    let records = sandbox.run(&["records", "boats.xlsx"]).json_lines();
    assert!(
        records[1]["references"][0]
            .as_str()
            .unwrap()
            .contains("Tern")
    );
    assert!(
        generate("boats.xlsx")
            .refusal()
            .contains("give another name")
    );
}
