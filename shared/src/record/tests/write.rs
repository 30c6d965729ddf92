use calamine::{Data, Reader, Xlsx};

use super::workbook::boats;
use super::*;
use crate::record::{TableKind, write_table};

fn written(data: &Dataset, kind: TableKind) -> Vec<u8> {
    let texts = (1..=data.records.len())
        .map(|number| format!("T{number}"))
        .collect();
    write_table(data, &[("text".into(), texts)], kind).unwrap()
}

fn as_csv(data: &Dataset) -> String {
    String::from_utf8(written(data, TableKind::Csv)).unwrap()
}

fn cells(workbook: Vec<u8>) -> Vec<Vec<Data>> {
    let mut workbook = Xlsx::new(std::io::Cursor::new(workbook)).unwrap();
    workbook
        .worksheet_range_at(0)
        .unwrap()
        .unwrap()
        .rows()
        .map(<[Data]>::to_vec)
        .collect()
}

#[test]
fn each_text_stands_beside_its_own_row() {
    let table = "Stock\nname,n,ref\nA,007,A has seven.\n\nB, 2.50 ,B has some.\nA,007,Seven has A.\nC\nTotal,16.5,\n";
    assert_eq!(
        as_csv(&data("t.csv", table)),
        "Stock,,,\nname,n,ref,text\nA,007,A has seven.,T1\n,,,\nB, 2.50 ,B has some.,T2\n\
         A,007,Seven has A.,T1\nC,,,T3\nTotal,16.5,,\n"
    );
}

#[test]
fn the_file_keeps_its_separator_mark_and_line_ends() {
    let data = data("t.csv", "\u{feff}name;n\r\nA;1,5\r\n");
    assert_eq!(as_csv(&data), "\u{feff}name;n;text\r\nA;1,5;T1\r\n");
    assert_eq!(
        written(&data, TableKind::Tsv),
        "\u{feff}name\tn\ttext\r\nA\t1,5\tT1\r\n".as_bytes()
    );
}

#[test]
fn a_new_column_never_takes_an_old_one_s_name() {
    assert_eq!(
        as_csv(&data("t.csv", "name,Text\nA,x\n")),
        "name,Text,text 2\nA,x,T1\n"
    );
    assert_eq!(
        as_csv(&data("-", "name[A], n[1]\n")),
        "mr,text\n\"name[A], n[1]\",T1\n"
    );
}

#[test]
fn cells_that_would_run_stay_text_and_read_back() {
    let source = data("t.csv", "name,a,b,c,d\n=1+1,@home,+1-555-0100,-5,-\n");
    let table = as_csv(&source);
    assert_eq!(
        table,
        "name,a,b,c,d,text\n'=1+1,'@home,'+1-555-0100,-5,-,T1\n"
    );
    assert_eq!(
        data("t.csv", &table).records[0].facts[..4],
        source.records[0].facts
    );
    assert_eq!(
        cells(written(&source, TableKind::Xlsx))[1][0],
        Data::String("=1+1".into())
    );
}

#[test]
fn only_plain_numbers_become_a_workbook_s_numbers() {
    let source = data(
        "t.csv",
        "name,a,b,c,d\nA,00417,4.50,1.5,12345678901234567890\n",
    );
    let text = |text: &str| Data::String(text.into());
    assert_eq!(
        cells(written(&source, TableKind::Xlsx))[1],
        [
            text("A"),
            text("00417"),
            text("4.50"),
            Data::Float(1.5),
            text("12345678901234567890"),
            text("T1")
        ]
    );
}

#[test]
fn a_workbook_keeps_its_places_numbers_and_formats() {
    let source = data("t.xlsx", boats());
    let table = written(&source, TableKind::Xlsx);
    let again = data("t.xlsx", &table);
    for ((old, new), text) in source.records.iter().zip(&again.records).zip(["T1", "T2"]) {
        assert_eq!(
            (show(new), new.row),
            (format!("{}; text={text}", show(old)), old.row)
        );
    }
    assert_eq!(cells(table)[3][2], Data::Float(1299.5));
}

#[test]
fn json_comes_back_as_columns() {
    let json = r#"[{"name": "A", "tags": ["x", "y"]}, {}, {"name": "B", "size": {"w": 1.50}}]"#;
    assert_eq!(
        as_csv(&data("t.json", json)),
        "name,tags,size w,text\nA,x; y,,T1\n,,,\nB,,1.50,T2\n"
    );
}

#[test]
fn other_data_becomes_training_data_that_reads_back() {
    let mut table = data("t.csv", "Hull,Parts,Note\nSkua,\"mast, keel\",\"a, [b\"\n");
    table.forget_table();
    let person = data(
        "-",
        r#"{"Name_ID": "Ann", "team": [{"mainsnak": "Ajax", "qualifiers": {"goals": ["3"]}}]}"#,
    );
    let graph = data(
        "-",
        r#"{"input": ["A_(b) | c | \"d; e\"", "A_(b) | f | 1 (m)"], "category": "Lake"}"#,
    );
    assert!(as_csv(&table).starts_with("mr,ref\n"));
    for source in [table, person, graph] {
        for kind in [TableKind::Csv, TableKind::Tsv, TableKind::Xlsx] {
            let expected = Record {
                references: strings(&["T1"]),
                row: Some(2),
                ..source.records[0].clone()
            };
            assert_eq!(data("-", written(&source, kind)).records, [expected]);
        }
    }
}

#[test]
fn a_text_too_long_for_a_cell_is_refused() {
    let columns = [("text".into(), vec!["x".repeat(40_000)])];
    let error = write_table(&data("t.csv", "name\nA\n"), &columns, TableKind::Xlsx).unwrap_err();
    assert_says(&error.to_string(), &["row 2", "write CSV"]);
}
