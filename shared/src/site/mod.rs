//! The static site: what it holds, and the files that the page reads.
//!
//! A [`Site`] gathers systems and reports, and gives the files to write. The page finds them
//! through the [`Manifest`].
//!
//! ```
//! use utter_shared::site::{MANIFEST_FILE, Manifest, Site};
//!
//! let mut site = Site::default();
//! site.add_pack("inns", "utter pack 1\n[texts]\n<name> is an inn.").unwrap();
//! let files = site.into_files();
//! let manifest = Manifest::parse(&files[MANIFEST_FILE]).unwrap();
//! assert_eq!(manifest.systems[0].name, "inns");
//! ```

mod builder;
mod curve;
mod manifest;
mod outputs;
mod scores;
#[cfg(test)]
mod tests;

pub use builder::Site;
pub use curve::Curve;
pub use manifest::{
    Asset, Example, MANIFEST_FILE, Manifest, ReportEntry, ReportKind, SiteError, SystemEntry,
    SystemKind,
};
pub use outputs::{Judged, Outputs};
pub use scores::scores_table;
