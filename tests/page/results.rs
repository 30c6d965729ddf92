use std::fs;

use serde_json::{Value, json};
use utter_shared::check::Checker;
use utter_shared::record::Record;
use utter_shared::reproduction::{By, Results};
use utter_shared::site::{Outputs, Site};

use crate::browser::Browser;
use crate::server::{Host, built, in_repository};
use crate::support::{MARKUP, assert_markup_is_text, visit};

#[test]
fn the_figures_are_those_of_the_files() {
    let (host, browser) = visit("#results");
    let read = |path| fs::read_to_string(in_repository(path)).unwrap();
    let scores = read("results/scores/E2E_test_set.jsonl");
    let first: Value = serde_json::from_str(scores.lines().next().unwrap()).unwrap();
    let bleu = format!("{:.2} ±", first["scores"]["bleu"].as_f64().unwrap());
    browser.sees(".intervals [role=listitem]:has(.range)", &bleu);
    browser.assert_accessible();

    browser.open(&host.at("#results/paper"));
    let table = Results::parse(&read("results/jagfeld-table-2.json")).unwrap();
    let ours = table.parts[0]
        .lines
        .iter()
        .find(|line| line.by == By::Utter)
        .unwrap();
    let figure = format!("{} Utter{:.1} ±", ours.system, ours.values[0]);
    browser.sees(".intervals [role=listitem]:not(.hollow)", &figure);

    for (part, drawn) in [
        ("paper", ".hollow"),
        ("curves", "polyline"),
        ("diversity", ".dot"),
    ] {
        browser.open(&host.at(&format!("#results/{part}")));
        browser.text(&format!(".reports.{part} {drawn}"));
        browser.settle();
        browser.assert_accessible();
    }
}

#[test]
fn an_owners_site_opens_on_their_system_and_browses_their_outputs() {
    let inn = |name| Record {
        references: vec![format!("{name} lies in Ely.")],
        ..Record::from_attributes([("name", name), ("town", "Ely")])
    };
    let texts = vec![format!("{MARKUP} is in Ely."), "Heron is open.".into()];
    let (records, systems) = (
        vec![inn(MARKUP), inn("Heron")],
        vec![(MARKUP.into(), texts)],
    );
    let mut site = Site::default();
    site.add_pack(MARKUP, "utter pack 1\n[texts]\nVisit <name> in <town>.")
        .unwrap();
    site.add_example(MARKUP, &records[1]);
    let scores = json!({"system": MARKUP, "scores": {MARKUP: 1.0}});
    site.add_report(MARKUP, &scores.to_string()).unwrap();
    site.add_outputs(
        MARKUP,
        &Outputs::new(records, systems, Checker::shipped(), MARKUP).unwrap(),
    );
    let files = site.into_files();
    let host = Host::with(move |name| files.get(name).cloned().or_else(|| built(name)));

    let browser = Browser::start(false);
    browser.open(&host.address);
    browser.sees("[data-system]", "Visit Heron in Ely.");
    assert_markup_is_text(&browser, ".card h3");
    browser.open(&host.at("#results"));
    assert_markup_is_text(&browser, ".intervals");

    browser.click(".parts [href^='#results/outputs']");
    for selector in [".record .prose", ".references", ".record .fact"] {
        assert_markup_is_text(&browser, selector);
    }
    browser.assert_accessible();
    browser.click("[value='With errors: 1']");
    assert_eq!(browser.texts(".record .prose"), ["Heron is open."]);
    browser.retype("[name=search]", "OWL");
    browser.text("[value='All 1']");
}
