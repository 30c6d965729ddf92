//! The messages between the page and its workers. Each travels as JSON, with any file beside it.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use utter_shared::check::Report;
use utter_shared::plan::Plan;
use utter_shared::record::{ColumnReading, Record};
use utter_shared::system::{Options, Output};
use utter_shared::template::{Coverage, Pack};

/// To a worker that runs models.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ModelRequest {
    /// Comes with the model's file.
    Load { model: String },
    /// Gives [`Described`].
    Describe {
        model: String,
        records: Vec<Record>,
        options: Options,
        /// For the first record to follow.
        plan: Option<Plan>,
    },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Described {
    pub outputs: Vec<Output>,
    /// What the check finds in each of the first record's n best.
    pub reports: Vec<Report>,
}

/// To the worker that holds the user's data, and the code that is too large for the page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TableRequest {
    /// Comes with the file, which takes the place of any other.
    Open { name: String, reading: Reading },
    /// Gives [`Overview`].
    Overview,
    /// Gives those records.
    Records(Range<usize>),
    /// Gives the scores of one text for each record, as `utter eval --json` prints them.
    Score { texts: Vec<String> },
    /// Gives the bytes of the table with a column of texts, in the format of a file name's ending.
    Write { texts: Vec<String>, ending: String },
    /// Gives the source of a pack.
    Learn,
    /// Gives [`Review`].
    Review { pack: String },
    /// Gives the text of a small file.
    Decode { name: String, bytes: Vec<u8> },
    /// Gives a [`Report`], and needs no file.
    Check { record: Record, text: String },
}

/// What the user says about a file. Whatever is empty is guessed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    pub format: String,
    pub sheet: String,
    pub header_row: Option<usize>,
    /// Names or numbers, for a table that cannot be read with them.
    pub ignored: String,
    pub columns: Vec<ColumnReading>,
}

/// How a file was read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Overview {
    pub format: String,
    pub records: usize,
    pub references: usize,
    pub columns: Vec<ColumnReading>,
    pub notes: Vec<String>,
    /// The shipped pack that suits it, if one does.
    pub fitting_pack: Option<String>,
}

/// What a pack is called in its errors.
pub const DRAFT_PACK: &str = "my.pack";

/// How a pack fares on some records.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Review {
    pub coverage: Coverage,
    /// The line and the message of each slot that seems misspelt.
    pub slips: Vec<(usize, String)>,
}

impl Review {
    pub fn of(pack: &Pack, records: &[Record]) -> Self {
        let slips = pack.misspelt_slots(records).into_iter();
        Self {
            coverage: pack.coverage(records),
            slips: slips.map(|slip| (slip.line, slip.to_string())).collect(),
        }
    }
}
