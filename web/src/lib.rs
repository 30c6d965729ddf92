//! What Utter's pages share: the browser's services, small components and charts.

pub mod browser;
pub mod charts;
pub mod parts;
