//! Tables and charts of figures. Each chart also gives its numbers or its labels as text.

mod axis;
mod figures;
mod plot;

pub use figures::{Chart, Figures, Intervals};
pub use plot::{Mark, Plot, Series};
