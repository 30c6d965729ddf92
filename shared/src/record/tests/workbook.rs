use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet, XlsxError};

use super::*;

pub(super) fn workbook(fill: impl FnOnce(&mut Worksheet) -> Result<(), XlsxError>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    fill(workbook.add_worksheet()).unwrap();
    workbook.save_to_buffer().unwrap()
}

/// A title, then a table that starts in B3.
pub(super) fn boats() -> Vec<u8> {
    let format = |code| Format::new().set_num_format(code);
    workbook(|sheet| {
        sheet.write(0, 1, "Harbour list")?;
        sheet.write_row(
            2,
            1,
            ["Boat", "Berth", "Fee", "Launched", "Insured", "Crew"],
        )?;
        sheet.write(3, 1, "Skua")?;
        sheet.write_with_format(3, 2, 417, &format("00000"))?;
        sheet.write_with_format(3, 3, 1299.5, &format("\"$\"#,##0.00"))?;
        sheet.write_with_format(
            3,
            4,
            &ExcelDateTime::from_ymd(2019, 4, 3)?,
            &format("dd/mm/yy"),
        )?;
        sheet.write(3, 5, true)?;
        sheet.write(3, 6, Formula::new("1+2").set_result("3"))?;
        sheet.write_row(5, 1, ["Tern", "007"])?;
        Ok(())
    })
}

#[test]
fn cells_read_as_the_sheet_shows_them() {
    let data = data("t.xlsx", boats());
    assert_eq!(
        shown(&data),
        [
            "Skua: boat=Skua; berth=00417; fee=$1,299.50; launched=2019-04-03; insured=TRUE; crew=3",
            "Tern: boat=Tern; berth=007"
        ]
    );
    assert_eq!(data.records[1].row, Some(6));
}

#[test]
fn a_cell_merged_over_rows_holds_for_each() {
    let bytes = workbook(|sheet| {
        sheet
            .write_row(0, 0, ["name", "aisle"])?
            .write_column(1, 0, ["Alp", "Bog", "Col"])?;
        sheet
            .merge_range(1, 1, 2, 1, "tents", &Format::new())
            .map(drop)
    });
    assert_eq!(
        shown(&data("t.xlsx", bytes)),
        [
            "Alp: name=Alp; aisle=tents",
            "Bog: name=Bog; aisle=tents",
            "Col: name=Col"
        ]
    );
}

#[test]
fn the_first_sheet_with_a_table_is_read_unless_another_is_named() {
    let mut workbook = Workbook::new();
    workbook
        .add_worksheet()
        .set_name("Read me")
        .unwrap()
        .write(0, 0, "About this file")
        .unwrap();
    for (sheet, name) in [("Boats", "Skua"), ("Buoys", "B7")] {
        let sheet = workbook.add_worksheet().set_name(sheet).unwrap();
        sheet
            .write_row_matrix(0, 0, [["name", "colour"], [name, "red"]])
            .unwrap();
    }
    let bytes = workbook.save_to_buffer().unwrap();
    let guessed = data("t.xlsx", &bytes);
    assert_eq!(shown(&guessed), ["Skua: name=Skua; colour=red"]);
    assert_says(&guessed.notes[0], &["`Boats`", "`Buoys`", "--sheet"]);
    let options = |sheet: &str| ReadOptions {
        sheet: Some(sheet.into()),
        ..ReadOptions::default()
    };
    assert_eq!(
        shown(&data_with("t.xlsx", &bytes, &options("buoys"))),
        ["B7: name=B7; colour=red"]
    );
    assert_says(
        &read("t.xlsx", bytes, &options("Nets"))
            .unwrap_err()
            .to_string(),
        &["`Nets`", "`Boats`"],
    );
}

#[test]
fn a_workbook_that_is_cut_short_or_unpacks_too_far_is_refused() {
    let mut bytes = boats();
    assert_says(
        &refusal("t.xlsx", &bytes[..bytes.len() / 2]),
        &["t.xlsx", "not a whole xlsx"],
    );
    let entry = memchr::memmem::rfind(&bytes, b"PK\x01\x02").unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&3_000_000_000_u32.to_le_bytes());
    assert_says(&refusal("t.xlsx", bytes), &["limit"]);
}
