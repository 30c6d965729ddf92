//! Records, and the readers of every format that they come in.
//!
//! [`read`] takes a whole file and recognises its format. [`Batches`] streams a large one.
//!
//! ```
//! use utter_shared::record::{ReadOptions, read, to_mr};
//!
//! let table = "Boat;Berth;Sails\nSkua;00417;main, jib\n";
//! let data = read("boats.csv", table.as_bytes(), &ReadOptions::default())?;
//! assert_eq!(to_mr(&data.records[0]), "*boat[Skua], berth[00417], sails[main], sails[jib]");
//! # Ok::<(), utter_shared::record::ReadError>(())
//! ```

mod batches;
mod characters;
mod collect;
mod dataset;
mod error;
mod folder;
mod json;
mod limits;
mod model;
mod mr;
mod names;
mod outputs;
mod rdf;
mod recognise;
mod statistics;
mod table;
#[cfg(test)]
mod tests;
mod wikibio;
mod words;
mod xml;

pub use batches::Batches;
pub use characters::decode;
pub(crate) use characters::{lines, reference};
pub use dataset::{Dataset, Format, ReadOptions};
pub use error::{Place, ReadError};
pub(crate) use error::{counted, listed, quoted};
pub use limits::{MAX_FILE_BYTES, check_size};
pub use model::{Fact, Qualifier, Record, Shape};
pub use mr::{parse_mr, to_mr};
pub use outputs::read_outputs;
pub use recognise::read;
pub use statistics::Sizes;
pub(crate) use table::{Cells, Grid, guard_cell};
pub use table::{ColumnReading, ColumnUse, TableKind, write_table};
pub use words::{plain_value, property_words};
