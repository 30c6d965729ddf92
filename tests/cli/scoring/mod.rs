//! The scoring commands.

mod eval;
mod published;
mod runs;

use serde_json::Value;

use crate::support::Sandbox;

const PUBS: &str = r#"mr,ref
"name[Otter], eatType[pub]",Otter is a very nice pub.
"name[Otter], eatType[pub]",There is a pub called Otter.
"name[Heron], eatType[pub], area[riverside]",Heron is a pub by the river.
"name[Heron], eatType[pub], area[riverside]",By the river is the pub Heron.
"name[Stoat], eatType[restaurant]",Stoat is a fine old restaurant.
"#;

const GOOD: &str =
    "Otter is a very nice pub.\nHeron is a pub by the river.\nStoat is a fine old restaurant.\n";
const POOR: &str = "Otter is a nice pub.\nHeron is a pub.\n\n";

/// A folder with `pubs.csv`, a `good.txt` of its first references, and a `poor.txt`.
fn pubs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("pubs.csv", PUBS)
        .write("good.txt", GOOD)
        .write("poor.txt", POOR);
    sandbox
}

/// The JSON lines of a command whose arguments hold no spaces.
#[track_caller]
fn json(sandbox: &Sandbox, command: &str) -> Vec<Value> {
    let arguments: Vec<_> = command.split(' ').chain(["--json"]).collect();
    sandbox.run(&arguments).json_lines()
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, tolerance: f64, what: &str) {
    let is_near = found
        .as_f64()
        .is_some_and(|found| (found - expected).abs() <= tolerance);
    assert!(is_near, "{what} is {found}, not {expected}");
}
