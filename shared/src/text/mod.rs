//! Tokens, sentences, the ways a value can be worded, delexicalising and its reverse.

pub mod mention;
