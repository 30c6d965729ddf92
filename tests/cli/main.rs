//! The `utter` command, run as a user runs it.

mod checking;
mod data;
mod english;
mod faults;
mod generating;
mod manual;
mod planning;
mod publishing;
mod reproducing;
mod scoring;
mod stored;
mod studying;
mod support;
mod templates;
mod training;
