//! Checks the facts of texts from anywhere, and scores them against a reference.

use std::error::Error;

use utter_shared::check::Checker;
use utter_shared::metrics::{Evaluation, Metric};
use utter_shared::record::parse_mr;

fn main() -> Result<(), Box<dyn Error>> {
    let mut record = parse_mr("name[The Owl], eatType[pub], food[Italian], area[riverside]")?;
    record.references = vec!["The Owl is an Italian pub by the river.".into()];
    let texts = [
        "The Owl is a riverside pub that serves Italian food.",
        "The Owl is a French pub.",
    ];

    let metrics = Metric::named(["chrf", "slot_error_rate"])?;
    let systems = texts.map(|text| vec![text.to_owned()]);
    let evaluation = Evaluation::new(&[record.clone()], &systems, &metrics)?;
    for (system, text) in texts.into_iter().enumerate() {
        println!("{text}");
        for (metric, score) in metrics.iter().zip(evaluation.scores(system)) {
            println!("  {} {score:.1}", metric.name());
        }
        for error in Checker::shipped().check(&record, text).errors {
            println!("  {}", error.message);
        }
    }
    Ok(())
}

#[test]
fn it_runs() {
    assert!(main().is_ok());
}
