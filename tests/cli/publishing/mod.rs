//! `utter site` and `utter serve`, with a stand-in for the built page.

mod serve;
mod site;

use utter_shared::site::Site;

use crate::support::{Outcome, Sandbox};

pub const INNS: &str =
    "utter pack 1\ncredit: Ann Lee\nlicence: CC0\n[texts]\n<name> is an inn in <town>.\n";

/// Puts a small page into `page`, and a pack and a table beside it.
pub fn with_page(sandbox: Sandbox) -> Sandbox {
    let mut page = Site::default();
    page.add_page_file("index.html", b"<title>Utter</title>".into());
    page.add_page_file("page.wasm", b"\0asm".into());
    page.add_page_file("fonts/LICENSE", b"Free".into());
    page.add_model("built", "Not the binary's own", vec![1, 2])
        .unwrap();
    page.add_report("", include_str!("../../stored/results-1.json"))
        .unwrap();
    for (name, bytes) in page.into_files() {
        sandbox.write(&format!("page/{name}"), bytes);
    }
    let table = "name,town,margin,text\nThe Otter,Ely,secret,The Otter is in the town of Ely.\n";
    sandbox.write("inns.pack", INNS).write("inns.csv", table);
    sandbox
}

/// Writes the site into `site`.
pub fn site(sandbox: &Sandbox, options: &str) -> Outcome {
    sandbox.run_line(&format!("site --page page --out site {options}"))
}
