//! Running systems and reading files: downloads, workers, and the choice of a device.

mod device;
mod download;
mod models;
mod offline;
mod station;
mod tables;

pub use device::{Processor, Wish, trust_gpu_again};
pub use download::{download, manifest};
pub use models::{Job, Written, write};
pub use offline::keep_for_offline;
pub use tables::{Loaded, Upload, check, pack_source};
