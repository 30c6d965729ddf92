//! Studies from `utter study new` through scripted participants to their tables.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::json;
use tempfile::TempDir;

use crate::browser::Browser;

const FILES: &str = "[name=files]";
const ENTER: &str = "\u{e007}";
const LEFT: &str = "\u{e012}";

/// An organiser's folder, with twelve records, two systems' texts, a study `s` and its site.
struct Organiser {
    folder: TempDir,
    /// Where the study opens in the site.
    page: String,
    servers: Vec<Child>,
}

impl Organiser {
    fn new(arguments: &str) -> Self {
        let mut own = Self {
            folder: TempDir::new().unwrap(),
            page: String::new(),
            servers: Vec::new(),
        };
        let each = |line: fn(usize) -> String| (0..12).map(line).collect::<String>();
        let rows = each(|n| format!("\"name[Inn {n}], area[docks]\",Visit Inn {n}.\n"));
        for (name, text) in [
            ("data.csv", format!("mr,ref\n{rows}")),
            ("good.txt", each(|n| format!("Inn {n} is by the docks.\n"))),
            ("poor.txt", each(|n| format!("<b>Pub</b> {n} pub.\n"))),
            (
                "both.txt",
                each(|n| format!("<b>Pub</b> {n} pub.\tInn {n} is by the docks.\n")),
            ),
        ] {
            fs::write(own.path(name), text).unwrap();
        }
        own.run(&format!("study {arguments} --out s"));
        fs::write(
            own.path("s/public/consent.txt"),
            "Our <i>own</i> title\n\nBy Ann.",
        )
        .unwrap();
        let printed = own.run("site --out site --system rules --study s");
        own.page = printed.split_whitespace().last().unwrap().into();
        own
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_utter"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.path(""));
        command
    }

    fn run(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// Returns the site's address.
    fn serve(&mut self, options: &str) -> String {
        let mut serve = self.command(&format!("serve site --port 0 {options}"));
        serve.stdout(Stdio::piped()).stderr(Stdio::null());
        self.servers.push(serve.spawn().unwrap());
        let printed = self.servers.last_mut().unwrap().stdout.take().unwrap();
        BufReader::new(printed).lines().next().unwrap().unwrap()
    }

    /// A browser whose downloads land among the study's answers.
    fn browser(&self) -> Browser {
        let browser = Browser::start(false);
        let downloads = json!({"behavior": "allow", "downloadPath": self.path("s/answers")});
        browser.devtools("Browser.setDownloadBehavior", downloads);
        as_phone(&browser);
        browser
    }

    /// The answer files, once there are so many.
    fn answers(&self, count: usize) -> Vec<PathBuf> {
        let start = Instant::now();
        loop {
            let paths = fs::read_dir(self.path("s/answers")).unwrap();
            let mut paths: Vec<_> = paths.map(|entry| entry.unwrap().path()).collect();
            paths.retain(|path| path.extension().is_some_and(|ending| ending == "json"));
            if paths.len() == count {
                return paths;
            }
            assert!(start.elapsed() < Duration::from_secs(30), "{paths:?}");
            thread::sleep(Duration::from_millis(50));
        }
    }

    /// A table's rows as the command prints them, with single spaces.
    fn rows(&self, table: &str) -> Vec<String> {
        let printed = self.run(&format!("study analyse s --only {table}"));
        let rows = printed.lines().skip(3).take_while(|line| !line.is_empty());
        rows.map(squeezed).collect()
    }
}

impl Drop for Organiser {
    fn drop(&mut self) {
        for server in &mut self.servers {
            server.kill().ok();
            server.wait().ok();
        }
    }
}

fn squeezed(line: &str) -> String {
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn as_phone(browser: &Browser) {
    let size = json!({"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": true});
    browser.devtools("Emulation.setDeviceMetricsOverride", size);
}

/// Accessible, and with the users' markup shown as text.
#[track_caller]
fn assert_usable(browser: &Browser) {
    assert_eq!(browser.texts("b, i"), [""; 0]);
    browser.assert_accessible();
    as_phone(browser);
}

/// Rates the two texts on show by their first letters, and returns the side of the better one.
fn rate(browser: &Browser, [good, poor, human]: [u8; 3]) -> &'static str {
    let [a, b] = ["A", "B"].map(|side| {
        let rating = match &browser.text(&format!("[data-text={side}]"))[..1] {
            "I" => good,
            "<" => poor,
            _ => human,
        };
        let side = side.to_lowercase();
        browser.click(&format!("[name=clarity-{side}][value='{rating}']"));
        browser.click(&format!("[name=fluency-{side}][value='{}']", rating - 1));
        rating
    });
    if a > b { "first" } else { "last" }
}

fn choose(browser: &Browser, side: &str) {
    browser.click(&format!(".choice:{side}-child [name=natural]"));
    turning_the_page(browser, || browser.click("[name=next]"));
}

fn turning_the_page(browser: &Browser, act: impl FnOnce()) {
    let number = browser.evaluate("document.querySelector('main').dataset.question");
    act();
    browser.text(&format!("main:not([data-question={number}])"));
}

fn answer(browser: &Browser, questions: usize, liking: [u8; 3]) {
    (0..questions).for_each(|_| choose(browser, rate(browser, liking)));
}

#[test]
fn a_survey_goes_from_its_creation_through_participants_to_the_right_tables() {
    let mut organiser = Organiser::new(
        "new data.csv good.txt poor.txt --questions 6 --controls 2 --send-to answers",
    );
    let (site, deaf_site) = (organiser.serve("--answers s/answers"), organiser.serve(""));
    let (browser, page) = (organiser.browser(), format!("{site}{}", organiser.page));

    // The first is stopped from skipping, and reloads in the middle of a question.
    browser.open(&page);
    browser.text("[name=consent]");
    assert_eq!(browser.text("h1"), "Our <i>own</i> title");
    assert_eq!(browser.evaluate("localStorage.length"), 0);
    assert_usable(&browser);
    browser.click("[name=consent]");
    answer(&browser, 2, [4, 2, 5]);
    let (side, text) = (rate(&browser, [4, 2, 5]), browser.text("[data-text=A]"));
    browser.click("[name=next]");
    assert!(browser.text("[role=alert]").contains("every part"));
    assert_usable(&browser);
    browser.open(&page);
    assert_eq!(browser.text("[data-text=A]"), text);
    assert_eq!(browser.text("h1"), "Question 3 of 6");
    choose(&browser, side);
    answer(&browser, 3, [4, 2, 5]);
    browser.text("[data-state=sent]");
    assert_usable(&browser);
    let asked = "performance.getEntriesByType('resource').map(entry => entry.name).join()";
    assert!(
        !browser
            .evaluate(asked)
            .as_str()
            .unwrap()
            .contains("site.json")
    );

    // The second takes over the same phone, and changes an answer after sending.
    browser.evaluate("window.confirm = () => true");
    browser.click("[name=leave]");
    browser.click("[name=consent]");
    answer(&browser, 5, [5, 2, 3]);
    answer(&browser, 1, [2, 5, 4]);
    browser.text("[data-state=sent]");
    browser.click("[name=back]");
    answer(&browser, 1, [5, 2, 3]);
    browser.text("[data-state=sent]");

    // The third cannot send, and downloads.
    browser.open(&format!("{deaf_site}{}", organiser.page));
    browser.click("[name=consent]");
    answer(&browser, 6, [3, 2, 4]);
    assert!(browser.text("[role=alert]").contains("not sent"));
    browser.click("[name=download]");
    browser.text("[data-state=downloaded]");

    let files = organiser.answers(4);
    let means = [
        "good 4.00 ±0.00 0.85 15 3.00 ±0.00 0.85 15",
        "reference 4.00 ±0.00 0.89 6 3.00 ±0.00 0.89 6",
        "poor 2.00 ±0.00 0.00 15 1.00 ±0.00 0.00 15",
    ];
    let thresholds = [
        "good reference 33.3 33.3 33.3 33.3 100.0",
        "poor reference 0.0 0.0 0.0 0.0 100.0",
        "good poor 100.0 100.0 100.0 100.0 100.0",
    ];
    assert_eq!(organiser.rows("means"), means);
    assert_eq!(organiser.rows("thresholds"), thresholds);

    browser.open(&format!("{site}analysis.html"));
    (files.iter()).for_each(|file| browser.upload(FILES, file));
    assert!(browser.text("[role=alert]").contains("key.json"));
    browser.upload(FILES, &organiser.path("s/key.json"));
    browser.sees("[role=status]", "Counted 3 of 4 files.");
    for table in [
        "means",
        "thresholds",
        "preferences",
        "tests",
        "participants",
    ] {
        assert_eq!(rows_on_page(&browser, table), organiser.rows(table));
    }
    assert!(browser.text(".notice li").contains("duplicate"));
    assert!(
        browser
            .text("[data-table=means] .intervals")
            .contains("good")
    );
    assert_usable(&browser);
}

fn rows_on_page(browser: &Browser, table: &str) -> Vec<String> {
    let rows = format!("[data-table={table}] tbody tr");
    browser.text(&rows);
    let rows = browser.evaluate(&format!(
        "[...document.querySelectorAll('{rows}')].map(row => row.innerText)"
    ));
    let rows = rows.as_array().unwrap().iter();
    rows.map(|row| squeezed(row.as_str().unwrap())).collect()
}

#[test]
fn errors_are_marked_by_keyboard_alone() {
    let mut organiser = Organiser::new("annotate data.csv good.txt poor.txt --per-length 3");
    let (site, browser) = (organiser.serve(""), organiser.browser());
    browser.open(&format!("{site}{}", organiser.page));
    browser.click("[name=consent]");
    assert!(browser.text(".known").contains("docks"));
    // A slip, which is taken back after going on faster than the page is drawn.
    browser.press(&format!("s{ENTER}{ENTER}{ENTER}{LEFT}{LEFT}{LEFT}"));
    browser.text("[data-question='1'] [name=spelling]:checked");
    assert_usable(&browser);
    browser.press("s");
    for _ in 0..6 {
        let is_poor = browser.text("[data-text]").starts_with('<');
        let keys = format!("{}{ENTER}", if is_poor { "dG" } else { "" });
        turning_the_page(&browser, || browser.press(&keys));
    }
    browser.click("[name=download]");
    organiser.answers(1);
    let rows = organiser.rows("errors");
    let marked: Vec<_> = rows
        .iter()
        .filter(|row| !row.ends_with(" 0.0 0.0"))
        .collect();
    let expected = [
        "information dropped 0.0 100.0",
        "grammatical errors 0.0 100.0",
        "content correct 100.0 0.0",
        "language correct 100.0 0.0",
        "all correct 100.0 0.0",
    ];
    assert_eq!(marked, expected);
}

#[test]
fn n_best_lists_are_marked_in_a_browser_that_stores_nothing() {
    let mut organiser = Organiser::new("annotate data.csv both.txt --n-best 2 --records 4");
    let (site, browser) = (organiser.serve(""), organiser.browser());
    let source = "Storage.prototype.setItem = () => { throw new Error('full'); }";
    browser.devtools(
        "Page.addScriptToEvaluateOnNewDocument",
        json!({"source": source}),
    );
    browser.open(&format!("{site}{}", organiser.page));
    browser.click("[name=consent]");
    assert!(browser.text(".notice").contains("do not reload"));
    browser.press(ENTER);
    assert!(browser.text("[role=alert]").contains("every part"));
    assert_usable(&browser);
    for _ in 0..4 {
        let is_poor = browser.text("[data-text]").starts_with('<');
        let keys = format!("{}{ENTER}", if is_poor { "ny" } else { "yn" });
        turning_the_page(&browser, || browser.press(&keys));
    }
    browser.click("[name=download]");
    organiser.answers(1);
    assert_eq!(organiser.rows("n-best"), ["both 0.0 ±0.0 1.0 ±0.0"]);
}

#[test]
fn a_tab_that_was_left_behind_loses_no_answer_and_a_wrong_link_says_so() {
    let mut organiser = Organiser::new("new data.csv good.txt poor.txt");
    let (site, browser) = (organiser.serve(""), organiser.browser());
    let page = format!("{site}{}", organiser.page);
    let [behind, _ahead] = [(); 2].map(|()| {
        let tab = browser.post("/window/new", json!({}));
        browser.post("/window", tab.clone());
        browser.open(&page);
        browser.text("[name=consent]");
        tab
    });
    browser.click("[name=consent]");
    answer(&browser, 2, [4, 2, 5]);
    browser.post("/window", behind);
    browser.click("[name=consent]");
    browser.sees(".count", "Question 3 of 10");

    browser.open(&format!("{site}survey.html?study=0123456789abcdef"));
    assert!(browser.text("[role=alert]").contains("404"));
}

#[test]
fn the_page_analyses_a_table_of_ratings_by_the_columns_that_are_named() {
    let mut organiser = Organiser::new("new data.csv good.txt poor.txt");
    let (site, browser) = (organiser.serve(""), organiser.browser());
    let table = "by;fluency;length\n<b>a</b>;Good;9\nb;Bad;4\n<b>a</b>;Very good;11\nb;Nuetral;7\n";
    fs::write(organiser.path("ratings.csv"), table).unwrap();
    browser.open(&format!("{site}analysis.html"));
    browser.upload(FILES, &organiser.path("ratings.csv"));
    assert!(browser.text("[role=alert]").contains("--system-column"));
    browser.retype("[name=system-column]", &format!("by{ENTER}"));
    let means = ["<b>a</b> 4.50 ±6.35 0.71 2 1", "b 2.50 ±6.35 0.71 2 1"];
    assert_eq!(rows_on_page(&browser, "means"), means);
    browser.retype("[name=metric]", &format!("length{ENTER}"));
    assert!(
        browser
            .text("[data-table=metrics] svg")
            .contains("mean length")
    );
    assert_usable(&browser);
}
