use super::*;
use crate::record::{TableKind, read_outputs, write_table};

const E2E: &str = "mr,ref\n\"name[A], area[x]\",One.\nname[B],Two.\n\"name[A], area[x]\",Three.\n";

fn outputs(name: &str, file: &str) -> Result<Vec<String>, String> {
    read_outputs(name, file.as_bytes(), &data("dev.csv", E2E)).map_err(|error| error.to_string())
}

#[test]
fn every_dialect_gives_the_same_texts() {
    for (name, file) in [
        ("o.txt", "A's here, yes.\nB is.\n"),
        ("o.txt", "\u{feff}A's here, yes. \r\nB is.\r\n\r\n"),
        ("o.csv", "A's here, yes.\rB is."),
        (
            "-",
            "MR\toutput\r\r\nname[A], area[x]\tA's here, yes.\r\r\nname[B]\tB is.\r\r\n",
        ),
        (
            "o.tsv",
            "MR\toutput\n\"name[A], area[x]\"\t\"A's here, yes.\"\n\"name[B]\"\tB is.\n",
        ),
        (
            "o.tsv",
            "MR\toutput\n'name[A], area[x]'\t'A's here, yes.'\n'name[B]'\t'B is.'\n",
        ),
        (
            "o.txt",
            "name[B]\tB is.\narea[x], name[A]\tA's here, yes.\n",
        ),
        (
            "o.csv",
            "mr,ref\nname[B],B is.\n\n\"name[A], area[x]\",\"A's here, yes.\"\n",
        ),
        ("o.csv", "id;Output\n1;A's here, yes.\n2;B is.\n"),
        ("o.csv", "text\n\"A's here, yes.\"\nB is.\n"),
        (
            "-",
            "{\"system\":\"s\",\"text\":\"A's here, yes.\"}\n{\"system\":\"s\",\"text\":\"B is.\"}\n",
        ),
        ("o.json", "[\"A's here, yes.\", \"B is.\"]"),
    ] {
        assert_eq!(
            outputs(name, file),
            Ok(strings(&["A's here, yes.", "B is."])),
            "{file}"
        );
    }
}

#[test]
fn plain_lines_are_never_taken_for_a_table() {
    for first in [
        "\"Quoted\" start",
        "text, output",
        "[NAME] is a pub",
        "a\tb",
        "text",
    ] {
        assert_eq!(
            outputs("o.txt", &format!("{first}\nB is.\n")),
            Ok(strings(&[first, "B is."]))
        );
    }
}

#[test]
fn an_empty_line_is_an_empty_text() {
    assert_eq!(outputs("o.txt", "\nB is.\n"), Ok(strings(&["", "B is."])));
    assert_eq!(outputs("o.txt", "A is.\n\n"), Ok(strings(&["A is.", ""])));
    assert_eq!(
        outputs("o.tsv", "MR\toutput\nname[B]\t\nname[A], area[x]\tA is.\n"),
        Ok(strings(&["A is.", ""]))
    );
}

#[test]
fn a_wrong_count_names_both_files_and_both_counts() {
    assert_says(
        &outputs("o.txt", "A is.\n").unwrap_err(),
        &["o.txt", "1 output", "dev.csv", "2 records"],
    );
    assert_says(
        &outputs("o.txt", "a\nb\nc\n").unwrap_err(),
        &["3 outputs", "not for each reference"],
    );
    assert_says(
        &outputs("o.tsv", "MR\toutput\nname[B]\tB is.\n").unwrap_err(),
        &["1 output", "2 records", "name[A]"],
    );
}

#[test]
fn texts_that_fit_no_record_are_refused() {
    for (file, words) in [
        (
            "MR\toutput\nname[B]\tB is.\nname[C]\tC is.\n",
            ["line 3", "no record `name[C]`"],
        ),
        (
            "MR\toutput\nname[B]\tB is.\nname[B]\tB was.\n",
            ["line 3", "second text"],
        ),
        (
            "{\"system\":\"a\",\"text\":\"x\"}\n{\"system\":\"b\",\"text\":\"y\"}\n",
            ["line 2", "each system"],
        ),
    ] {
        assert_says(&outputs("o.tsv", file).unwrap_err(), &words);
    }
}

#[test]
fn a_table_that_was_written_back_is_a_file_of_outputs() {
    let texts = strings(&["=First, one.", "Second one."]);
    for source in [
        E2E,
        "Stock\nname;n\nA;1\n\nB;2\nTotal;3\n",
        r#"[{"name": "A", "t": [1, 2]}, {"name": "B"}]"#,
    ] {
        let data = data("data", source);
        for (name, kind) in [
            ("o.csv", TableKind::Csv),
            ("o.tsv", TableKind::Tsv),
            ("o.xlsx", TableKind::Xlsx),
        ] {
            let table = write_table(&data, &[("text".into(), texts.clone())], kind).unwrap();
            assert_eq!(
                read_outputs(name, &table, &data).unwrap(),
                texts,
                "{source} as {name}"
            );
        }
    }
}

#[test]
fn a_written_table_may_be_sorted_before_it_is_checked() {
    let data = data("t.csv", "name,n\nA,1\nB,2\n");
    let texts = read_outputs(
        "o.csv",
        b"n,name,text,text 2\n2,B,Second.,x\n1,A,First.,y\n",
        &data,
    )
    .unwrap();
    assert_eq!(texts, ["First.", "Second."]);
}
