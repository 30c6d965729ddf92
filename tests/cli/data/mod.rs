//! `utter records`, `utter stats` and `utter fetch`.

mod corpora;
mod fetch;
mod records;
mod stats;
