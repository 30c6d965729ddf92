//! Finds where a text says a value, however it is worded.
