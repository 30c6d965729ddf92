//! Tokens, sentences, the ways a value can be worded, delexicalising and its reverse.

pub mod mention;

mod join;
mod range;
mod sentences;
mod treebank;

pub use join::{Capitals, join_tokens};
pub(crate) use join::{mark, marked};
pub(crate) use range::range_in;
pub use sentences::sentences;
pub use treebank::{treebank, treebank_line};
