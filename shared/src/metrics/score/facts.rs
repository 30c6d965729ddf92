//! The fact check's counts as scores: the slot error rate, and the coverage of Poulter's Table 4.

use rayon::prelude::*;

use crate::check::{Checker, Coverage, SlotErrors};
use crate::metrics::family::{Family, Item, Rows, ratio};

pub const FACTS: Family = Family {
    names: &[
        "slot_error_rate",
        "unchecked_percent",
        "covered_percent",
        "reference_sentences",
        "output_sentences",
        "slots",
        "slots_unused",
        "slots_invented",
    ],
    settings: "wordings:shipped",
    references: 0,
    needs_facts: true,
    aligns: false,
    measure,
    score,
};

/// The counts in the order of a row of statistics, to write a row and to read one back.
fn counts<'a>(errors: &'a mut SlotErrors, coverage: &'a mut Coverage) -> [&'a mut usize; 13] {
    [
        &mut errors.facts,
        &mut errors.dropped,
        &mut errors.added,
        &mut errors.changed,
        &mut errors.unchecked,
        &mut coverage.records,
        &mut coverage.covered,
        &mut coverage.referenced,
        &mut coverage.reference_sentences,
        &mut coverage.output_sentences,
        &mut coverage.slots,
        &mut coverage.unused,
        &mut coverage.invented,
    ]
}

fn measure(items: &[Item]) -> Rows {
    let checker = Checker::shipped();
    let row = |item: &Item| {
        let prepared = checker.prepare(item.record);
        let statistics = |output: &&str| {
            let report = prepared.check(output);
            let mut errors = SlotErrors::of(item.record, &report);
            let mut coverage = Coverage::of(item.record, output, &report);
            counts(&mut errors, &mut coverage).map(|count| *count as f64)
        };
        item.outputs.iter().flat_map(statistics).collect()
    };
    items.par_iter().map(row).collect()
}

fn score(sums: &[f64], position: usize) -> f64 {
    let (mut errors, mut coverage) = Default::default();
    for (count, &sum) in counts(&mut errors, &mut coverage).into_iter().zip(sums) {
        *count = sum as usize;
    }
    match FACTS.names[position] {
        "slot_error_rate" => errors.rate(),
        "unchecked_percent" => 100.0 * ratio(errors.unchecked as f64, errors.facts as f64),
        name => {
            let row = coverage.rows().into_iter().find(|row| row.0 == name);
            row.expect("the other names are rows of the coverage table")
                .1
        }
    }
}
