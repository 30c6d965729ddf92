//! The shipped packs, each parsed when it is first used, and the choice among them.

use std::sync::{Arc, OnceLock};

use crate::record::{Record, Shape};
use crate::template::{Pack, SHIPPED};

/// The name of [`System::Rules`](super::System::Rules).
pub const RULES: &str = "rules";

/// The full packs that may be chosen without being named. None has a non-commercial licence.
const GENERAL: [&str; 2] = ["e2e-templates", "bio-templates"];

/// The share of facts that a pack must have words for. With fewer, its properties' names may
/// mean something else in these records, as `area` does for a lake.
const GOOD_FIT: f64 = 0.75;

pub fn shipped_pack(name: &str) -> Option<Arc<Pack>> {
    static PARSED: [OnceLock<Arc<Pack>>; SHIPPED.len()] = [const { OnceLock::new() }; _];
    let index = SHIPPED.iter().position(|&(known, _)| known == name)?;
    let parse = || Pack::parse(name, SHIPPED[index].1).expect("the shipped packs are tested");
    Some(PARSED[index].get_or_init(|| Arc::new(parse())).clone())
}

/// The shipped pack, if any, that is made for records like these.
pub fn fitting_pack(records: &[Record]) -> Option<(&'static str, Arc<Pack>)> {
    if records.iter().any(|r| r.shape == Shape::Triples) {
        return None;
    }
    GENERAL.into_iter().find_map(|name| {
        let pack = shipped_pack(name)?;
        let fit: f64 = records.iter().map(|record| pack.fit(record)).sum();
        (fit > 0.0 && fit >= GOOD_FIT * records.len() as f64).then_some((name, pack))
    })
}
