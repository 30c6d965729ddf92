//! The `utter` command, run as a user runs it.

mod checking;
mod data;
mod english;
mod generating;
mod reproducing;
mod scoring;
mod studying;
mod support;
mod templates;
mod training;
