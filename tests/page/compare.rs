use crate::browser::Browser;
use crate::server::Host;
use crate::support::{DEVICES, MARKUP, assert_markup_is_text, native, text_on, visit};

const TAB: &str = "\u{e004}";
const ENTER: &str = "\u{e007}";

#[test]
fn both_devices_and_the_command_give_the_same_text() {
    let (host, browser) = (Host::start(), Browser::start(true));
    for device in DEVICES {
        browser.open(&host.at(&format!("?device={device}")));
        let complete = text_on("e2e-word", device);
        let text = browser.text(&complete);
        assert!(text.contains("The Copper Kettle"), "{text}");
        assert_eq!(text, native(&browser, "e2e-word", &[]));
        let template = browser.text("[data-system=e2e-templates]");
        assert_eq!(template, native(&browser, "e2e-templates", &[]));

        browser.click("[name=guard]");
        browser.click(".examples button:nth-child(3)");
        assert_eq!(
            browser.text(&complete),
            native(&browser, "e2e-word", &["--raw"])
        );
    }
}

#[test]
fn every_example_is_said_in_full_by_the_systems_that_it_opens_with() {
    let (_host, browser) = visit("");
    for topic in ["Restaurants", "Triples", "People", "Your own"] {
        browser.click(&format!("[value='{topic}']"));
        for example in 1..=browser.texts(".examples button").len() {
            browser.click(&format!(".examples button:nth-child({example})"));
            browser.settle();
            let cards = browser.texts(".card");
            assert!(!cards.is_empty(), "{topic} {example}");
            assert_eq!(
                browser.texts(".card .verdict.good").len(),
                cards.len(),
                "{cards:?}"
            );
        }
        browser.assert_accessible();
    }
}

#[test]
fn raw_errors_are_marked_and_the_guard_mends_them() {
    let (_host, browser) = visit("#compare?system=e2e-word");
    let complete = text_on("e2e-word", "cpu");
    browser.retype("input[name=food]", "Peruvian");
    assert!(browser.text(&complete).contains("Peruvian"));
    browser.sees(".card .notice", "stepped in");

    browser.click("[name=guard]");
    assert!(!browser.text(&complete).contains("Peruvian"));
    browser.sees(".card .faults [data-fact='2']", "food");
    browser.text(".card .verdict.bad");
    browser.assert_accessible();
}

#[test]
fn the_form_and_the_text_follow_each_other_and_markup_stays_text() {
    let (_host, browser) = visit("#compare?system=e2e-word&system=e2e-templates&system=rules");
    browser.retype("input[name=name]", MARKUP);
    browser.retype("input[name=food]", "");
    browser.settle();
    for system in ["e2e-word", "e2e-templates", "rules"] {
        let selector = format!("[data-system={system}]");
        assert_markup_is_text(&browser, &selector);
        assert!(!browser.text(&selector).contains("Italian"));
    }
    assert!(
        browser
            .value("[name=mr]")
            .starts_with(&format!("name[{MARKUP}], eatType[pub], price"))
    );

    browser.click(".editor summary");
    browser.retype("[name=mr]", "name[Zyxwa], food[Peruvian");
    browser.sees(".editor [role=alert]", "]");
    browser.press("]");
    assert_eq!(browser.value("input[name=food]"), "Peruvian");
    browser.sees("[data-system=rules]", "Zyxwa serves Peruvian food");

    browser.retype("[name=mr]", "");
    browser.sees("main .notice", "nothing to say");
}

#[test]
fn a_fact_can_be_added_and_traced_with_the_keyboard() {
    let (_host, browser) = visit("#compare?topic=own&system=rules");
    browser.until("document.querySelector('[name=add]')?.focus() ?? !!document.activeElement.name");
    browser.press(ENTER);
    browser.press(&format!("maker{TAB}Vento"));
    let lit = "[...document.querySelectorAll('mark')]
        .filter((mark) => parseFloat(getComputedStyle(mark).outlineWidth) > 0).map((mark) => mark.textContent)";
    browser.sees("[data-system=rules]", "Vento");
    assert_eq!(browser.evaluate(lit), serde_json::json!(["Vento"]));
    browser.press(&format!("{TAB}{ENTER}"));
    assert!(!browser.text("[data-system=rules]").contains("Vento"));
    assert_eq!(browser.evaluate("document.activeElement.name"), "add");
}

#[test]
fn a_link_reproduces_the_view() {
    let (_host, browser) = visit("#compare?system=rules");
    browser.click("[value=Triples]");
    browser.retype("input[name=capital]", "Tórino #1 & 100%");
    browser.click(".picker [value=rules]");
    browser.click("[name=guard]");
    browser.click("[name=reword]");
    browser.until("location.hash.includes('seed=1')");
    browser.settle();
    let (link, texts) = (
        browser.evaluate("location.href"),
        browser.texts("[data-system]"),
    );
    assert!(texts[0].contains("Tórino #1 & 100%"), "{texts:?}");

    browser.open("about:blank");
    browser.open(link.as_str().unwrap());
    browser.settle();
    assert_eq!(browser.texts("[data-system]"), texts);
    assert_eq!(
        browser.texts("[data-system=rules], [name=guard]:checked"),
        [""; 0]
    );
}

#[test]
fn a_broken_link_says_what_is_wrong() {
    let (_host, browser) = visit("#nowhere?facts=name%5BOwl&system=gone&seed=x&topic=%");
    browser.sees(".editor [role=alert]", "]");
    browser.sees("main .notice", "gone");
}
