use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::record::table::delimited::{Position, Rows};
use crate::record::{Format, Qualifier, TableKind, parse_mr, read_outputs, to_mr, write_table};

fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    }
}

const SAMPLES: &[&str] = &[
    "Title\nname,n,tags,text\n,kg,,\nA,1,\"x, y\",A has one.\nB,2,['z'],B has two.\nTotal,3,,\n",
    "Name;Price;\n;min;max\nDesk;1,5;2\n",
    "mr,ref\n\"inform(name[A], genres[a, b]{c[d]})\",One.\na | b | c; c | d | e,Two.\n",
    "MR\toutput\n'name[A]'\t'One.'\n",
    "subject,predicate,object\na,b,c\n",
    "#\n[[\"?compare(name='a';n=1;name=b;n=2)\", \"x\", \"y\"]]",
    r#"{"data": [{"name": "A", "a": {"b": [1, {"c": 2}]}}, {"name": "é"}]}"#,
    r#"{"name": {"0": "A"}, "n": {"0": 1}}"#,
    r#"[["name", "n"], ["A", 1]]"#,
    r#"{"Name_ID": "A", "t": [{"mainsnak": "B", "qualifiers": {"g": ["0"]}}], "TEXT": [["A"]]}"#,
    r#"[{"tripleset": [["a", "b", "c"]], "annotations": [{"text": "x"}]}]"#,
    "<a><entry><modifiedtripleset><mtriple>a | b | c</mtriple></modifiedtripleset><lex>é</lex></entry></a>",
    "@prefix : <http://e/> . :a :b [ :c (1 :%C3) ], _:x ; :label \"A\"@en . _:x :d _:x .",
    "name_1:a\tname_2:-lrb-\timage:<none>\n",
];

const PIECES: &[&str] = &[
    "", ",", ";", "\t", "\n", "\r", "\"", "'", "[", "]", "{", "}", "(", ")", "|", "\\", ":", "=",
    "*", "%", "<", "é", "–", "\u{a0}", "\0", " ", "-", "1", ".", "#", "name", "Total", "sep=",
    "null", ",,\n",
];

/// A sample with a few stretches replaced by signs that mean something to some reader.
fn damaged_sample() -> impl Strategy<Value = String> {
    let edits = prop::collection::vec((any::<Index>(), 0..6_usize, select(PIECES)), 0..6);
    (select(SAMPLES), edits).prop_map(|(sample, edits)| {
        let mut text = sample.to_owned();
        for (at, length, piece) in edits {
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), piece);
        }
        text
    })
}

fn any_format() -> impl Strategy<Value = Option<Format>> {
    prop::option::weighted(0.3, select(Format::NAMES).prop_map(|(_, format)| format))
}

/// Whatever is read has facts, can be written back, and can be scored against; the rest is named.
fn check_reading(bytes: &[u8], format: Option<Format>) -> Result<(), TestCaseError> {
    let options = ReadOptions {
        format,
        ..ReadOptions::default()
    };
    match read("file", bytes, &options) {
        Err(error) => prop_assert!(error.to_string().starts_with("file: ")),
        Ok(data) => {
            prop_assert!(
                data.records
                    .iter()
                    .all(|record| !record.facts.is_empty() || record.act.is_some())
            );
            let texts = vec!["MARK".to_owned(); data.records.len()];
            let table = write_table(&data, &[("text".into(), texts)], TableKind::Csv).unwrap();
            prop_assert!(
                String::from_utf8(table).unwrap().matches("MARK").count() >= data.records.len()
            );
            if let Ok(outputs) = read_outputs("o.tsv", bytes, &data) {
                prop_assert_eq!(outputs.len(), data.records.len());
            }
        }
    }
    Ok(())
}

/// Text as the readers leave it, full of the signs of meaning representations.
fn value() -> impl Strategy<Value = String> {
    prop_oneof![3 => r"[as\[\]{}(),;|*&=\\'é]{1,4}( [as\[\](),|]{1,3})?", 1 => Just("name".to_owned())]
}

fn any_record() -> impl Strategy<Value = Record> {
    let qualifier = (value(), value()).prop_map(|(property, value)| Qualifier { property, value });
    let fact = (
        value(),
        value(),
        value(),
        prop::collection::vec(qualifier, 0..2),
    );
    let act = prop::option::of(Just("inform".to_owned()));
    (prop::collection::vec(fact, 1..4), act, 0..4_u8).prop_map(|(parts, act, kind)| {
        let subject = [String::new(), parts[0].0.clone(), parts[0].2.clone()]
            .into_iter()
            .nth(kind.into());
        let facts = parts
            .into_iter()
            .map(|(own, property, value, qualifiers)| match &subject {
                Some(subject) => Fact {
                    qualifiers,
                    ..Fact::new(subject, property, value)
                },
                None => Fact::new(own, property, value),
            });
        Record {
            facts: facts.collect(),
            shape: if subject.is_some() {
                Shape::Attributes
            } else {
                Shape::Triples
            },
            act,
            ..Record::default()
        }
    })
}

fn cells(rows: &mut Rows) -> Vec<Vec<String>> {
    rows.map(|row| row.unwrap().cells.into_iter().map(String::from).collect())
        .collect()
}

proptest! {
    #![proptest_config(config(4_000))]

    #[test]
    fn no_damaged_file_makes_a_reader_panic(text in damaged_sample(), format in any_format()) {
        check_reading(text.as_bytes(), format)?;
    }

    #[test]
    fn no_bytes_make_a_reader_panic(bytes in prop::collection::vec(any::<u8>(), 0..40), format in any_format()) {
        check_reading(&bytes, format)?;
    }

    #[test]
    fn every_record_reads_back_from_its_meaning_representation(record in any_record()) {
        prop_assert_eq!(parse_mr(&to_mr(&record)), Ok(record.clone()), "{}", to_mr(&record));
    }

    #[test]
    fn rows_are_those_that_the_csv_crate_wrote_wherever_the_text_is_cut(
        rows in prop::collection::vec(prop::collection::vec("[a ,\"\r\né]{0,4}", 2..4), 1..4),
        cut in any::<Index>(),
    ) {
        let mut writer = ::csv::WriterBuilder::new().flexible(true).terminator(::csv::Terminator::CRLF).from_writer(Vec::new());
        rows.iter().try_for_each(|row| writer.write_record(row)).unwrap();
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let cut = text.floor_char_boundary(cut.index(text.len() + 1));
        let mut first = Rows::resume(&text[..cut], b',', Position::START, false);
        let mut read = cells(&mut first);
        read.extend(cells(&mut Rows::resume(&text[cut - first.rest.len()..], b',', first.position, true)));
        prop_assert_eq!(read, rows);
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn no_damaged_workbook_makes_a_reader_panic(at in any::<Index>(), byte in any::<u8>()) {
        let mut bytes = workbook::boats();
        let at = at.index(bytes.len());
        bytes[at] = byte;
        check_reading(&bytes, None)?;
    }

    #[test]
    fn no_number_format_makes_a_reader_panic(number in any::<f64>(), code in r#"[0#?.,%;"\\_*\[\]$dmyhs é-]{1,10}"#) {
        let format = rust_xlsxwriter::Format::new().set_num_format(code);
        let bytes = workbook::workbook(|sheet| {
            sheet.write_row(0, 0, ["name", "n"])?.write(1, 0, "A")?.write_with_format(1, 1, number, &format).map(drop)
        });
        prop_assert_eq!(data("t.xlsx", bytes).records.len(), 1);
    }
}
