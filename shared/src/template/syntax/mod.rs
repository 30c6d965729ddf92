//! Reading a pack: Utter's own language, or the template files of Poulter (2019).

mod cursor;
mod file;
mod paper;
mod slot;
mod template;
mod write;

pub(super) use write::{escaped_words, quoted, slot_name};

use super::error::Fault;
use super::tree::Contents;

/// The newest version of the language that this release reads.
pub(super) const VERSION: u32 = 1;

pub(super) fn parse(source: &str) -> Result<Contents, Fault> {
    if paper::recognises(source) {
        paper::parse(source)
    } else {
        file::parse(source)
    }
}
