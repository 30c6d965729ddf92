use std::fs;
use std::path::Path;

use serde_json::Value;
use utter_shared::record::{ReadOptions, read, to_mr};
use utter_shared::reproduction::made_up_records;

use crate::browser::Browser;
use crate::server::{Host, in_repository};
use crate::support::{DEVICES, Files, MARKUP, assert_markup_is_text, utter, visit};

const INPUT: &str = "input[name=data]";
const FINISHED: &str = ".run[data-finished]";
const TEXTS: &str = ".run .prose";

fn generated(file: &Path, options: &[&str]) -> Vec<String> {
    let printed = utter(&[&["generate", file.to_str().unwrap()], options].concat());
    printed.lines().map(Into::into).collect()
}

#[test]
fn a_model_describes_a_table_on_both_devices_and_its_fallbacks_are_problems() {
    let files = Files::new();
    let table = files.write(
        "pubs.csv",
        "name,eatType,food\nOtter,pub,Indian\nHeron,pub,Peruvian\n",
    );
    let (host, browser) = (Host::start(), Browser::start(true));
    for device in DEVICES {
        browser.open(&host.at(&format!("?device={device}#data")));
        browser.upload(INPUT, &table);
        browser.choose("system", "e2e-word");
        browser.text(&format!("{FINISHED}[data-ran={device}]"));
        assert_eq!(
            browser.texts(TEXTS),
            generated(&table, &["--system", "e2e-word"])
        );
        browser.click("[value='With problems: 1']");
        assert_eq!(browser.texts(".run .place"), ["Row 3"]);
    }
    browser.assert_accessible();
}

#[test]
fn a_file_that_is_dropped_on_any_view_is_opened() {
    let (_host, browser) = visit("#results");
    browser.text("h1");
    browser.evaluate(
        "(() => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File(['name,kind\\nOtter,inn'], 'inns.csv'));
            document.querySelector('h1').dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true, cancelable: true}));
        })()",
    );
    browser.sees("main > :not([hidden]) .run .prose", "Otter is an inn.");
}

#[test]
fn columns_can_be_corrected() {
    let (_host, browser) = visit("#data");
    browser.assert_accessible();
    let files = Files::new();
    browser.upload(
        INPUT,
        &files.write("kites.csv", "name;maker;weight\nK1;Vento;2\n"),
    );
    browser.sees(".summary", "CSV · 1 record");
    browser.sees(TEXTS, "K1");
    browser.choose("use-0", "Left out");
    browser.choose("use-1", "The subject");
    browser.retype("[name=unit-2]", "kg\t");
    browser.until("document.querySelector('.run .prose')?.textContent == 'Vento weighs 2 kg.'");
}

#[test]
fn a_file_that_cannot_be_read_gets_its_cause_and_a_way_on() {
    let (_host, browser) = visit("#data");
    let files = Files::new();
    browser.upload(INPUT, &files.write("empty.csv", ""));
    browser.sees("[role=alert]", "empty.csv: the file is empty");
    browser.upload(
        INPUT,
        &files.write("gap.csv", "name,,kind\nOtter,x,inn\nHeron,y,pub\n"),
    );
    browser.sees("[role=alert]", "column 2");
    browser.assert_accessible();
    browser.retype("[name=ignore]", "2\t");
    browser.sees(TEXTS, "Otter is an inn.");
}

#[test]
fn downloads_are_the_commands_own_and_keep_formulas_and_markup_as_text() {
    let (_host, browser) = visit("#data");
    let files = Files::new();
    let table = format!("name,kind,{MARKUP}\n=1+1,inn,red\n\n{MARKUP},pub,blue\n");
    let table = files.write("inns.csv", table);
    browser.upload(INPUT, &table);
    browser.text(FINISHED);
    for selector in [TEXTS, ".run .fact", ".column"] {
        assert_markup_is_text(&browser, selector);
    }

    let csv = browser.download("[name=csv]", "inns-texts.csv");
    let expected = files.write("expected.csv", "");
    generated(&table, &["--out", expected.to_str().unwrap()]);
    assert_eq!(csv, fs::read(expected).unwrap());
    assert!(String::from_utf8(csv).unwrap().contains("'=1+1 is an inn"));

    let json: Value =
        serde_json::from_slice(&browser.download("[name=json]", "inns-texts.json")).unwrap();
    assert_eq!(
        (&json[1]["row"], &json[1]["text"]),
        (&4.into(), &browser.texts(TEXTS)[1].clone().into())
    );

    let workbook = browser.download("[name=xlsx]", "inns-texts.xlsx");
    assert_eq!(
        read("x.xlsx", &workbook, &ReadOptions::default())
            .unwrap()
            .records[0]
            .facts[0]
            .value,
        "=1+1"
    );
    browser.upload(INPUT, &files.write("again.xlsx", workbook));
    browser.sees(".summary", "xlsx · 2 records");
}

#[test]
fn references_give_the_scores_of_utter_eval() {
    let (_host, browser) = visit("#data");
    browser.click("[value='inns.csv']");
    let bleu = browser.text(".scores dd");
    let files = Files::new();
    let (table, texts) = (
        in_repository("web/page/data/inns.csv"),
        browser.texts(TEXTS).join("\n"),
    );
    let texts = files.write("texts.txt", texts);
    let printed = utter(&[
        "eval",
        table.to_str().unwrap(),
        texts.to_str().unwrap(),
        "--json",
    ]);
    let expected = serde_json::from_str::<Value>(&printed).unwrap()["scores"]["bleu"].take();
    assert!(
        bleu.starts_with(&format!("{:.1} ±", expected.as_f64().unwrap())),
        "{bleu}"
    );
    browser.assert_accessible();
}

#[test]
fn ten_thousand_rows_are_written_with_few_on_the_page_and_a_job_can_be_stopped() {
    let files = Files::new();
    let rows = made_up_records(10_000, 1)
        .into_iter()
        .map(|record| format!("\"{}\"\n", to_mr(&record)));
    let table = files.write("many.csv", format!("mr\n{}", rows.collect::<String>()));
    let (_host, browser) = visit("?device=cpu#data");
    browser.upload(INPUT, &table);
    browser.sees(FINISHED, "10,000 texts");
    browser.click("[name=Last]");
    assert_eq!(
        browser.texts(TEXTS),
        generated(&table, &["--system", "e2e-templates"])[9980..]
    );

    let written = "document.querySelector('.progress progress')?.value";
    browser.choose("system", "e2e-word");
    browser.until(&format!("{written} > 0"));
    browser.click("[name=stop]");
    let stopped_at = browser.evaluate(written);
    // The worker is free for other work, and the job waits behind the other view.
    browser.click("nav [href^='#compare']");
    browser.text("[data-system=e2e-word][data-device=cpu]");
    browser.click("nav [href^='#data']");
    assert_eq!(browser.evaluate(written), stopped_at);
    browser.until("!document.querySelector('.desk').parentElement.hidden");
    browser.click("[name=stop]");
    browser.until(&format!("{written} > {stopped_at}"));
}

#[test]
fn a_users_own_model_and_pack_run_and_a_damaged_one_is_refused() {
    let (_host, browser) = visit("#data");
    let files = Files::new();
    let table = files.write("pubs.csv", "name,eatType,food\nOtter,pub,Indian\n");
    let weights = fs::read(in_repository("models/e2e-t2.safetensors")).unwrap();
    browser.upload(
        INPUT,
        &files.write("cut.safetensors", &weights[..weights.len() / 2]),
    );
    browser.sees("[role=alert]", "cut.safetensors: the file is cut short");

    browser.upload(INPUT, &files.write("model.safetensors", weights));
    browser.sees("[role=status]", "model.safetensors is ready");
    browser.upload(INPUT, &table);
    browser.text(&format!("{FINISHED}[data-ran=cpu]"));
    assert_eq!(
        browser.texts(TEXTS),
        generated(&table, &["--system", "e2e-t2"])
    );

    browser.upload(
        INPUT,
        &files.write(
            "mine.pack",
            "utter pack 1\n[texts]\nTry <name>, a <food> <eatType>.",
        ),
    );
    browser.sees(TEXTS, "Try Otter, an Indian pub.");
}
