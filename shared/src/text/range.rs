//! Where a slice of a text lies in it.

use std::ops::Range;

/// The bytes of `text` that `part` was sliced from.
pub fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}
