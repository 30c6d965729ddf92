//! The entry to the check, and the wordings that it knows.

use std::sync::{LazyLock, OnceLock};

use rayon::prelude::*;

use super::{RecordCheck, Report, Wordings};
use crate::record::{Record, Shape};

/// The name and the source of each shipped wordings file.
pub const SHIPPED_WORDINGS: [(&str, &str); 3] = [
    (
        "restaurants",
        include_str!("../../../models/wordings/restaurants.toml"),
    ),
    (
        "biographies",
        include_str!("../../../models/wordings/biographies.toml"),
    ),
    (
        "webnlg",
        include_str!("../../../models/wordings/webnlg.toml"),
    ),
];

/// Each file's shape again, so that no file is parsed before a record needs it.
const SHIPPED_SHAPES: [Shape; 3] = [Shape::Attributes, Shape::Attributes, Shape::Triples];

fn shipped_wordings(index: usize) -> &'static Wordings {
    static PARSED: [OnceLock<Wordings>; 3] = [const { OnceLock::new() }; 3];
    let (name, source) = SHIPPED_WORDINGS[index];
    PARSED[index]
        .get_or_init(|| Wordings::parse(name, source).expect("a test parses each shipped file"))
}

/// Checks texts against their records.
#[derive(Debug)]
pub struct Checker {
    own: Vec<Wordings>,
    /// Indices into [`SHIPPED_WORDINGS`].
    shipped: Vec<usize>,
}

impl Checker {
    /// The checker with the shipped wordings.
    pub fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Checker> = LazyLock::new(|| Checker::with(Vec::new()));
        &SHIPPED
    }

    /// These wordings, then the shipped ones whose names they do not take.
    ///
    /// The first file that knows a property decides how it is said.
    pub fn with(own: Vec<Wordings>) -> Self {
        let is_kept = |&index: &usize| {
            own.iter()
                .all(|file| file.name != SHIPPED_WORDINGS[index].0)
        };
        let shipped = (0..SHIPPED_WORDINGS.len()).filter(is_kept).collect();
        Self { own, shipped }
    }

    /// These wordings alone, which may be none.
    pub fn only(own: Vec<Wordings>) -> Self {
        Self {
            own,
            shipped: Vec::new(),
        }
    }

    /// Does the work that depends on the record alone, for checking many texts against it.
    pub fn prepare<'a>(&'a self, record: &'a Record) -> RecordCheck<'a> {
        let own = self
            .own
            .iter()
            .filter(|file| file.shape.is_none_or(|shape| shape == record.shape));
        let shipped = self
            .shipped
            .iter()
            .filter(|&&index| SHIPPED_SHAPES[index] == record.shape);
        RecordCheck::new(
            record,
            own.chain(shipped.map(|&index| shipped_wordings(index))),
        )
    }

    pub fn check(&self, record: &Record, text: &str) -> Report {
        self.prepare(record).check(text)
    }

    /// Checks each output against the record in the same place.
    pub fn check_all(&self, outputs: &[String], records: &[Record]) -> Vec<Report> {
        let pairs = records.par_iter().zip(outputs);
        pairs
            .map(|(record, text)| self.check(record, text))
            .collect()
    }
}
