//! Records, and the readers of every format that they come in.

mod model;

pub use model::{Fact, Qualifier, Record, Shape};
