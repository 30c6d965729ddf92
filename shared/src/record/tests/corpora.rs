use super::*;
use crate::record::Format;

fn webnlg(entries: &[&str]) -> String {
    let entry = |inside: &&str| format!("<entry category=\"Lake\">{inside}</entry>\n");
    format!(
        "<benchmark><entries>\n{}</entries></benchmark>",
        entries.iter().map(entry).collect::<String>()
    )
}

const ORTA: &str = "<originaltripleset><otriple>x | y | z</otriple></originaltripleset>\
    <modifiedtripleset><mtriple>Lake_Orta | owner | \"A &amp; B | C\"</mtriple></modifiedtripleset>";

#[test]
fn e2e_rows_with_the_same_facts_are_one_record() {
    let file = "\"MR\",\"Ref\",fixed,orig_mr\r\n\"name[A], area[x]\",One.,0,\"name[A], n[2]\"\r\nname[B],Two.,1,\r\n\
                \"area[x], name[A]\",\"Three,\r\n four.\",0,\r\n\"name[A], area[x]\",One.,0,\r\n";
    let data = data("e2e.csv", file);
    assert_eq!(shown(&data), ["A: name=A; area=x", "B: name=B"]);
    assert_eq!(
        data.records[0].references,
        ["One.", "Three,\n four.", "One."]
    );
    assert_eq!(data.format, Format::E2e);
}

#[test]
fn meaning_representations_need_no_header_and_no_quotes() {
    for file in [
        "MR\n\"name[A], area[x]\"\nname[B]\n",
        "mr\nname[A], area[x]\nname[B]\n",
        "name[A], area[x]\nname[B]\n",
        "name[A], area[x]\tA is in x.\nname[B]\tB is here.\n",
        "input,n\n\"name[A], area[x]\",1\nname[B],2\n",
    ] {
        assert_eq!(
            shown(&data("-", file)),
            ["A: name=A; area=x", "B: name=B"],
            "{file}"
        );
    }
}

#[test]
fn a_broken_meaning_representation_names_its_line() {
    assert_says(
        &refusal("e2e.csv", "mr,ref\nname[A],Fine.\nname[B,Broken.\n"),
        &["e2e.csv: line 3", "never closed"],
    );
}

#[test]
fn a_broken_first_line_is_not_taken_for_a_header() {
    assert_says(
        &refusal("-", "name[A, area[x]\nname[B], area[y]\n"),
        &["line 1", "never closed"],
    );
}

#[test]
fn a_column_called_mr_may_hold_plain_values() {
    assert_eq!(csv("name,MR\nAnn,yes\n"), ["Ann: name=Ann; MR=yes"]);
}

#[test]
fn rnnlg_keeps_the_human_text_and_its_act() {
    let file = "####\n# Copyright\n[[\"inform(name='a b';area=x)\", \"human\", \"baseline\"],\n\
                [\"goodbye()\", \"bye\", \"b\"], [\"goodbye()\", \"see you\", \"b\"]]";
    let data = data("train.json", file);
    assert_eq!(shown(&data), ["a b: name=a b; area=x", ""]);
    assert_eq!(data.records[0].references, ["human"]);
    assert_eq!(data.records[1].references, ["bye", "see you"]);
    assert_eq!(
        (data.format, data.records[1].act.as_deref()),
        (Format::Rnnlg, Some("goodbye"))
    );
}

#[test]
fn webnlg_texts_are_plain_or_enriched_and_missing_ones_are_counted() {
    let plain = format!("{ORTA}<lex>Hi</lex><lex/><lex lang=\"ru\">Привет</lex>");
    let enriched = format!("{ORTA}<lex><template>AGENT-1</template><text>Hi</text></lex>");
    let data = data("w.xml", webnlg(&[&plain, &enriched, ORTA]));
    assert_eq!(shown(&data), ["Lake_Orta/owner/\"A & B | C\""; 3]);
    let texts: Vec<_> = data
        .records
        .iter()
        .map(|record| record.references.join("|"))
        .collect();
    assert_eq!(texts, ["Hi", "Hi", ""]);
    assert_eq!(data.notes, ["no reference text for 1 of 3 records"]);
    assert_eq!(
        (data.records[2].row, data.records[2].category.as_deref()),
        (Some(4), Some("Lake"))
    );
    assert!(data.format.is_webnlg());
}

#[test]
fn broken_xml_is_refused_with_its_line() {
    let whole = webnlg(&[ORTA, ORTA]);
    for (xml, words) in [
        (webnlg(&[]), ["w.xml", "no <entry>"]),
        (webnlg(&[ORTA, "<lex>Hi</lex>"]), ["line 3", "no facts"]),
        (
            whole.replace("| owner |", "owner"),
            ["line 2", "not a triple"],
        ),
        (whole.replace("&amp;", "&"), ["line 2", "&amp;"]),
        (
            whole.replace("</entries></benchmark>", ""),
            ["line 3", "cut short"],
        ),
        (
            format!("<!DOCTYPE a [<!ENTITY b \"c\">]>{whole}"),
            ["line 1", "DOCTYPE"],
        ),
        (
            "<a>".repeat(50_000) + &whole + &"</a>".repeat(50_000),
            ["w.xml", "nested deeper"],
        ),
    ] {
        assert_says(&refusal("w.xml", xml), &words);
    }
}

#[test]
fn triples_read_alike_from_dart_gem_and_webnlg() {
    let xml = "<entries><entry category=\"MISC\"><modifiedtripleset><mtriple>Orta | in | Italy</mtriple>\
               </modifiedtripleset><lex>One.</lex><lex>Two.</lex></entry></entries>";
    for (file, format) in [
        (xml, Format::Dart),
        (
            r#"[{"tripleset": [["Orta", "in", "Italy"]], "annotations": [{"text": "One."}, {"text": "Two."}]}]"#,
            Format::Dart,
        ),
        (
            r#"{"values": [{"input": ["Orta | in | Italy"], "target": ["One.", "Two."]}]}"#,
            Format::WebNlg,
        ),
        (
            r#"{"input": ["Orta | in | Italy"], "target": "One.", "references": ["One.", "Two."]}"#,
            Format::WebNlg,
        ),
        (
            r#"{"entries": [{"1": {"modifiedtripleset": [{"subject": "Orta", "property": "in", "object": "Italy"}],
                "lexicalisations": [{"lex": "One."}, {"lex": "Two."}]}}]}"#,
            Format::WebNlg,
        ),
    ] {
        let data = data("-", file);
        assert_eq!(
            (shown(&data), data.format),
            (strings(&["Orta/in/Italy"]), format),
            "{file}"
        );
        assert_eq!(data.records[0].references, ["One.", "Two."]);
    }
}

#[test]
fn gem_e2e_gives_each_text_once() {
    let row = |target, references| {
        format!(
            r#"{{"meaning_representation": "name[A]", "target": "{target}", "references": [{references}]}}"#
        )
    };
    for references in ["", r#""One.", "Two.""#] {
        let data = data(
            "e2e.json",
            format!("[{}, {}]", row("One.", references), row("Two.", references)),
        );
        assert_eq!(shown(&data), ["A: name=A"]);
        assert_eq!(data.records[0].references, ["One.", "Two."]);
    }
}

#[test]
fn a_person_has_qualifiers_and_one_text() {
    let line = r#"{"team": [{"mainsnak": "Ajax"}, {"mainsnak": "Lyon", "qualifiers": {"goals": ["0"]}}],
        "Name_ID": "Ann Lee", "TEXT": [["Ann Lee", "plays", "."], ["she", "scores", "."]]}"#;
    let data = data("people.jsonl", line);
    assert_eq!(
        shown(&data),
        ["Ann Lee: team=Ajax; team=Lyon(goals=0); Name_ID=Ann Lee"]
    );
    assert_eq!(data.records[0].references, ["Ann Lee plays . she scores ."]);
    assert_eq!(data.format, Format::WikiPerson);
}

#[test]
fn infoboxes_join_their_tokens_and_take_their_first_sentence() {
    let boxes = "name_1:ann\tname_2:lee\timage:<none>\t|home_1:oslo\t|home_2:,\t|home_3:-lrb-\t|home_4:a:b\t|home_5:-rrb-\n\
                 job_1:vet\tarticle_title_1:bo\n";
    let mut data = data("-", boxes);
    assert_eq!(
        shown(&data),
        [
            "ann lee: name=ann lee; home=oslo, (a:b)",
            "bo: job=vet; article_title=bo"
        ]
    );
    assert_says(
        &data
            .add_wikibio_texts("only one\n", None)
            .unwrap_err()
            .to_string(),
        &["1 sentence", "2 infoboxes"],
    );
    data.add_wikibio_texts("ann -lrb- 1 -rrb- .\nmore .\nbo .\n", Some("2\n1\n"))
        .unwrap();
    assert_eq!(data.records[0].references, ["ann ( 1 ) ."]);
    assert_eq!(data.records[1].references, ["bo ."]);
}

#[test]
fn a_folder_counts_no_entry_twice() {
    let with_text = format!("{ORTA}<lex>Hi</lex>");
    let other = with_text.replace("Orta", "Como");
    let parts = [
        ("bare.xml", vec![ORTA]),
        ("full.xml", vec![&with_text, &other]),
        ("part.xml", vec![&other]),
    ];
    let joined = Dataset::join(
        "test",
        parts
            .map(|(name, entries)| data(name, webnlg(&entries)))
            .into(),
    );
    assert_eq!((joined.records.len(), joined.reference_count()), (2, 2));
    assert_says(&joined.notes.join("\n"), &["bare.xml", "part.xml"]);
}

#[test]
fn a_given_format_overrules_recognition() {
    let options = |format: &str| ReadOptions {
        format: Some(format.parse().unwrap()),
        ..ReadOptions::default()
    };
    assert_eq!(
        shown(&data_with("t.xml", "<b>,n\nA,1\n", &options("CSV"))),
        ["A: <b>=A; n=1"]
    );
    assert!(read("t.csv", b"name,n\nA,1\n", &options("webnlg")).is_err());
}

#[test]
fn options_about_columns_are_refused_where_there_are_none() {
    let options = ReadOptions {
        ignored: strings(&["owner"]),
        ..ReadOptions::default()
    };
    assert_says(
        &read("w.xml", webnlg(&[ORTA]).as_bytes(), &options)
            .unwrap_err()
            .to_string(),
        &["for tables", "WebNLG"],
    );
}
