//! Generalising from templates (Jagfeld et al. 2018, section 7).

mod reading;
mod synthetic;
mod tally;

use std::sync::LazyLock;

use serde::Deserialize;

pub use reading::{Class, Reading};
pub use synthetic::{MOST_MADE_UP, PAPER_INPUTS, made_up_records, synthesise};
pub(super) use tally::Tally;

/// The two templates of the paper's Figure 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Template {
    #[serde(rename = "1")]
    One,
    #[serde(rename = "2")]
    Two,
}

#[derive(Deserialize)]
struct Restaurants {
    /// For each property, in E2E's order, its values and their words in lower case.
    values: toml::Table,
    names: Names,
}

#[derive(Deserialize)]
struct Names {
    first: Vec<String>,
    places: Vec<String>,
    landmarks: Vec<String>,
}

static RESTAURANTS: LazyLock<Restaurants> = LazyLock::new(|| {
    toml::from_str(include_str!("../data/restaurants.toml")).expect("it is tested")
});

/// Each value of a property, with its words.
fn wordings(property: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let values = RESTAURANTS.values[property]
        .as_table()
        .into_iter()
        .flatten();
    values.filter_map(|(value, words)| Some((value.as_str(), words.as_str()?)))
}
