//! The browser shell: a page that runs templates, and a worker that runs models.

pub mod browser;
pub mod charts;
#[cfg(feature = "neural")]
mod engine;
pub mod inference;
pub mod page;
pub mod parts;
