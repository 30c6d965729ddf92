//! Template packs: their language, their pipeline, and learning them from data.
//!
//! A record goes through Poulter's three stages: the planner picks templates, the microplanner
//! fills them, and the surface stage writes them through [`crate::english`].
//!
//! ```
//! use utter_shared::{record::Record, template::Pack};
//!
//! let source = "utter pack 1\n[texts]\n<name> is a <kind>[ near <landmark>].";
//! let pack = Pack::parse("inns.pack", source).unwrap();
//! let inn = Record::from_attributes([("name", "The Otter"), ("kind", "inn")]);
//! assert_eq!(pack.describe(&inn, 0).text, "The Otter is an inn.");
//! ```

mod cluster;
mod composer;
mod coverage;
mod error;
mod learn;
mod ledger;
mod microplanner;
mod pack;
mod pattern;
mod piece;
mod planner;
mod property;
mod stages;
mod suggestion;
mod surface;
mod syntax;
#[cfg(test)]
mod tests;
mod tree;
mod wording;

pub use cluster::{Cluster, ClusterOptions, Counted, cluster};
pub use coverage::{Coverage, Gap};
pub use error::PackError;
pub use learn::{LearnOptions, Learned, learn};
pub use pack::{Pack, without_left_out};
pub use stages::{ChosenTemplate, Stages};

macro_rules! shipped {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../../models/packs/", $name, ".pack")))),*]
    };
}

/// The name and source of each pack that comes with Utter.
pub const SHIPPED: &[(&str, &str)] = shipped![
    "e2e-template-1",
    "e2e-template-2",
    "e2e-templates",
    "webnlg-templates",
    "bio-templates"
];
