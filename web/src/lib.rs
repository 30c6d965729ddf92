//! The browser shell: a page that runs templates, and a worker that runs models.

#[cfg(feature = "neural")]
mod engine;
pub mod inference;
pub mod page;
