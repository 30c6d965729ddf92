use crate::browser::Browser;
use crate::server::Host;
use crate::support::{DEVICES, MARKUP, assert_markup_is_text, native, visit};

const SHORT: &str = "facts=name[Otter], eatType[pub], food[Indian], area[riverside]";

/// Shows a part on each device, and hands it over once its model has run there.
fn on_each_device(fragment: &str, test: impl Fn(&Browser)) {
    let (host, browser) = (Host::start(), Browser::start(true));
    for device in DEVICES {
        browser.open(&host.at(&format!("?device={device}#inside{fragment}")));
        browser.text(&format!("[data-ran={device}]"));
        browser.settle();
        test(&browser);
    }
    browser.assert_accessible();
}

#[test]
fn the_tour_goes_from_a_record_to_a_caught_error() {
    on_each_device("", |browser| {
        assert_eq!(browser.texts(".outline .fact").len(), 6);
        browser.sees(".raw .faults", "Peruvian");
        browser.sees(".guarded mark", "Peruvian");
        assert_eq!(browser.texts(".attempt mark.wrong"), ["cheap", "1921"]);

        browser.retype("[name=attempt]", MARKUP);
        assert_markup_is_text(browser, ".attempt .prose");
    });
}

#[test]
fn the_heat_map_has_a_column_for_each_symbol_of_the_text() {
    on_each_device(&format!("/attention?{SHORT}"), |browser| {
        assert_eq!(
            browser.text(".attention .prose"),
            native(browser, "e2e-word", &["--raw"])
        );
        assert!(browser.texts(".heat .weight").len() > 20);
        browser.evaluate("document.querySelector('[name=step]').focus()");
        browser.press("\u{e010}");
        browser.sees(".reading", "To write “.”");
    });
}

#[test]
fn the_reranker_lifts_the_text_with_the_fewest_errors() {
    on_each_device("/ranking", |browser| {
        let first = ".ranked li:first-child";
        let reranked = native(browser, "e2e-word", &["--rerank", "--beam", "10"]);
        assert_eq!(browser.text(&format!("{first} .prose")), reranked);
        browser.sees(first, "up from");

        browser.click("[value='By the model']");
        let raw = native(browser, "e2e-word", &["--raw", "--beam", "10"]);
        assert_eq!(browser.text(&format!("{first} .prose")), raw);
        browser.sees(first, "1 dropped");
    });
}

#[test]
fn a_model_of_two_templates_follows_them_and_mixes_them() {
    on_each_device("/mixtures", |browser| {
        let hypotheses = native(browser, "e2e-t12", &["--raw", "--n-best", "30"]);
        assert_eq!(
            browser.texts(".ranked .prose")[..3],
            hypotheses.split('\t').collect::<Vec<_>>()[..3]
        );
        let templates = browser.texts(".pair dd");
        let followed = browser.texts("[data-class^=Template]:has(.good) .prose");
        assert!(
            !followed.is_empty() && followed.iter().all(|text| templates.contains(text)),
            "{followed:?}"
        );
        browser.click("[value^=Mixture]");
        let mixtures = browser.texts(".ranked .prose");
        assert!(!mixtures.is_empty() && mixtures.iter().all(|text| !templates.contains(text)));
    });
}

#[test]
fn the_model_follows_a_reordered_plan() {
    on_each_device(&format!("/plan?{SHORT}"), |browser| {
        let order = |selector: &str| {
            browser.evaluate(&format!(
                "[...new Set([...document.querySelectorAll('{selector}')].map((e) => e.dataset.fact))]"
            ))
        };
        assert_eq!(
            browser.text(".outcome .prose"),
            native(browser, "e2e-plan", &[])
        );
        let own = order(".plan .fact");
        let last = own[3].as_str().unwrap();
        browser.click(&format!("#earlier-{last}"));
        if order(".plan .fact") == own {
            // It was a sentence of its own, and has only joined the one before.
            browser.press("\u{e007}");
        }
        browser.settle();
        assert_eq!(order(".plan .fact")[2], last);
        assert_eq!(order(".outcome mark"), order(".plan .fact"));
        assert_eq!(
            browser.evaluate("document.activeElement.id"),
            format!("earlier-{last}")
        );
    });
}

#[test]
fn a_template_is_shown_at_each_stage() {
    let (_host, browser) = visit("#inside/template?topic=people");
    let stage = |number: usize| browser.text(&format!(".stages > li:nth-child({number}) > .stack"));
    assert!(stage(1).contains("<name>") && stage(1).contains("Line "));
    assert!(stage(2).contains("Marie Curie"));
    assert_eq!(stage(3), native(&browser, "bio-templates", &[]));
    browser.assert_accessible();
}

#[test]
fn markup_stays_text_in_every_part() {
    let (_host, browser) = visit("#inside/template");
    browser.retype("input[name=name]", MARKUP);
    for part in ["template", "plan", "attention", "ranking", "mixtures"] {
        browser.click(&format!(".parts [href^='#inside/{part}']"));
        browser.text(&format!(".parts [href^='#inside/{part}'][aria-current]"));
        browser.settle();
        assert_markup_is_text(&browser, ".look .prose");
    }
}
