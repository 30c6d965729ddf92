//! Turns structured data into English and shows which facts each text says.
//!
//! Data flows one way: a [`record::Record`] goes to a [`system`], which writes a text with the
//! spans where each fact is said; [`check`] and [`metrics`] judge that text. Nothing here touches
//! files, the clock or a terminal, so all of it also runs in the browser.

pub mod check;
pub mod english;
pub mod metrics;
#[cfg(feature = "neural")]
pub mod neural;
pub mod plan;
pub mod record;
pub mod reproduction;
pub mod rules;
pub mod site;
pub mod study;
pub mod system;
pub mod template;
pub mod text;
