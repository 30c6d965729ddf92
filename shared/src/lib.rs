//! Turns structured data into English and shows which facts each text says.
//!
//! Data flows one way: a [`record::Record`] goes to a [`system`], which writes a text with the
//! spans where each fact is said; [`check`] and [`metrics`] judge that text. Nothing here touches
//! files, the clock or a terminal, so all of it also runs in the browser.
//!
//! ```
//! use utter_shared::check::Checker;
//! use utter_shared::record::{self, ReadOptions};
//! use utter_shared::rules;
//!
//! let table = "product,colour,weight_kg\nKite,Green,1.2\n";
//! let data = record::read("products.csv", table.as_bytes(), &ReadOptions::default())?;
//! let kite = &data.records[0];
//!
//! let description = rules::describe(kite, 0);
//! assert_eq!(description.text, "Kite is a green product and weighs 1.2 kg.");
//! let weight = description.spans.iter().find(|span| span.fact == 2).unwrap();
//! assert_eq!(&description.text[weight.range.clone()], "1.2 kg");
//!
//! let report = Checker::shipped().check(kite, "Kite is green.");
//! assert_eq!(report.errors[0].property, "weight_kg");
//! # Ok::<(), record::ReadError>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Read a table, a corpus or a meaning representation | [`record::read`], [`record::parse_mr`] |
//! | Write a text with no set-up | [`rules::describe`] |
//! | Write it from templates | [`template::Pack`] |
//! | Run any system, models included | [`system::System`] |
//! | Find the facts that a text drops, adds or changes | [`check::Checker`] |
//! | Score texts against references | [`metrics::Evaluation`] |
//! | Realise a clause | [`english::realise`] |
//!
//! The feature `neural` adds models on the CPU, and `wgpu` adds them on a GPU.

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
