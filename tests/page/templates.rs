use crate::support::{Files, MARKUP, assert_markup_is_text, visit};

const PACK: &str = "textarea[name=pack]";
const TEXTS: &str = ".preview .prose";

#[test]
fn the_preview_follows_the_pack_and_an_error_is_shown_at_its_line() {
    let (_host, browser) = visit("#templates");
    browser.sees(
        TEXTS,
        "Trailhead 30 is a green backpack that weighs 1.2 kg.",
    );
    browser.assert_accessible();

    browser.retype(PACK, "utter pack 1\n[texts]\nBuy <name>, our <type>.");
    browser.sees(TEXTS, "Buy Summit 55, our backpack.");
    browser.press("\n[sentences]\n<It> is <colour");
    browser.sees("#problems .fault", "my.pack:5:9");
    assert_eq!(browser.texts(".lines .marked"), ["<It> is <colour"]);
    browser.sees(TEXTS, "Buy Summit 55");
    browser.assert_accessible();

    browser.press("r>.");
    browser.sees("#problems .warning", "did you mean `colour`?");
}

#[test]
fn a_gap_in_coverage_is_closed_with_a_click() {
    let (_host, browser) = visit("#templates");
    for property in ["capacity_l", "material"] {
        browser.click(&format!("[aria-label='Add a sentence for {property}']"));
    }
    browser.until("!document.querySelector('.gaps')");
    assert_eq!(browser.texts(".coverage dd"), ["100%"; 3]);
}

#[test]
fn work_survives_a_reload_and_a_replacement_and_reaches_compare() {
    let (host, browser) = visit("#templates");
    let source = "utter pack 1\n[texts]\nBehold <name>.";
    browser.retype(PACK, source);
    browser.choose("start", "Restaurants: Templates");
    browser.sees(".preview select", "Restaurants");
    browser.post("/refresh", serde_json::json!({}));
    assert!(browser.value(PACK).contains("coffee shops"));
    browser.click("[name=swap]");
    assert_eq!(
        browser.download("[name=download]", "my.pack"),
        source.as_bytes()
    );

    browser.open("about:blank");
    browser.open(&host.at("#compare?topic=own"));
    browser.sees("[data-system='my.pack']", "Behold Trailhead 30.");
}

#[test]
fn a_pack_is_learned_from_the_open_data_and_markup_stays_text() {
    let (_host, browser) = visit("#data");
    let files = Files::new();
    let rows = [(MARKUP, "Ely"), ("Otter", "Rye"), ("Heron", "Hay")];
    let rows = rows.map(|(name, town)| format!("{name},{town},{name} stands in {town}.\n"));
    let table = files.write("inns.csv", format!("name,town,ref\n{}", rows.concat()));
    browser.upload("input[name=data]", &table);
    browser.text(".run[data-finished]");
    browser.click("nav [href^='#templates']");
    browser.click("[name=learn]");
    browser.sees(TEXTS, "Heron stands in Hay.");
    assert_markup_is_text(&browser, TEXTS);
    browser.sees(".coverage dd", "100%");

    browser.upload(
        "input[name=open]",
        &files.write("bad.pack", format!("utter pack 1\r\n{MARKUP}")),
    );
    for selector in [".lines", "#problems"] {
        assert_markup_is_text(&browser, selector);
    }
}
