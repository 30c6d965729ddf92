//! The one interface that every generator stands behind.

mod description;

pub use description::{Description, Source, Span};
