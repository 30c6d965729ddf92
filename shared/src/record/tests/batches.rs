use std::cell::Cell;
use std::io::{self, Read};

use super::*;
use crate::record::{Batches, ReadError};

const ROWS: usize = 20_000;

fn table() -> String {
    let row =
        |n| format!("Böat {n},\"mast, keel\",\"a \"\"long\"\" note\r\non two lines\",{n}\r\n\r\n");
    format!(
        "Fleet\r\nname,parts,note,n\r\n{}Total,,,1\r\n",
        (0..ROWS).map(row).collect::<String>()
    )
}

fn json_lines() -> String {
    (0..ROWS)
        .map(|n| {
            format!(
                "{{\"name\": \"Böat {n}\", \"parts\": [\"mast\", \"keel\"], \"n{}\": 1.50}}\n",
                n / 5_000
            )
        })
        .collect()
}

fn batched(bytes: &[u8]) -> Result<(Vec<Record>, Vec<String>), ReadError> {
    let mut batches = Batches::open("t", bytes, &ReadOptions::default())?;
    let records = batches.by_ref().collect::<Result<Vec<_>, _>>()?.concat();
    Ok((records, batches.about.notes))
}

#[test]
fn batches_give_what_reading_whole_gives() {
    let with_texts = "name,ref\n".to_owned()
        + &"A,A is one thing of very many things.\nB,B is another.\n".repeat(ROWS);
    for file in [
        table().into_bytes(),
        utf16(&table()),
        json_lines().into_bytes(),
        with_texts.into_bytes(),
        b"name\nA".into(),
    ] {
        let whole = data("t", &file);
        assert!(batched(&file).unwrap() == (whole.records, whole.notes));
    }
}

#[test]
fn a_late_fault_is_named_as_reading_whole_names_it() {
    let ends: [(String, &[u8]); 4] = [
        (table(), b"a,b,c,d,e\n"),
        (table(), b"\"open\n"),
        (table(), b"caf\xe9\n"),
        (json_lines(), b"{\"a\": }\n"),
    ];
    for (start, end) in ends {
        let file = [start.as_bytes(), end].concat();
        assert_eq!(batched(&file).unwrap_err().to_string(), refusal("t", &file));
    }
}

#[test]
fn the_first_batch_comes_before_the_file_is_read() {
    struct Counted<'a>(&'a [u8], &'a Cell<usize>);
    impl Read for Counted<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let count = self.0.read(buffer)?;
            self.1.set(self.0.len());
            Ok(count)
        }
    }
    for file in [table(), json_lines()] {
        let left = Cell::new(0);
        let mut batches = Batches::open(
            "t",
            Counted(file.as_bytes(), &left),
            &ReadOptions::default(),
        )
        .unwrap();
        assert!(batches.next().unwrap().unwrap().len() < ROWS);
        assert!(left.get() > 0);
    }
}
