//! The model of Jagfeld et al. 2018, section 3, written once as programs of fused operations.
//!
//! `reference.rs` has the same equations in plain burn, and tests both devices against them.

mod decoder;
mod embedding;
mod encoder;
mod packing;
mod stepper;
mod teacher;

pub use stepper::{Row, Stepper};
pub use teacher::{Example, Pass, teach};
