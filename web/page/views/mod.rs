//! The five views.

mod compare;
mod data;
mod inside;
mod results;
mod templates;

pub use compare::Compare;
pub use data::YourData;
pub use inside::Inside;
pub use results::Results;
pub use templates::{Templates, saved_pack};
