use std::sync::LazyLock;

use serde::Deserialize;

/// `ratings.toml`, which explains each list.
#[derive(Deserialize)]
pub struct Vocabulary {
    pub system: Vec<String>,
    pub item: Vec<String>,
    pub text: Vec<String>,
    pub rating: Vec<String>,
    pub bookkeeping: Vec<String>,
    pub scales: Vec<Vec<String>>,
    pub binary: Vec<String>,
}

pub static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    toml::from_str(include_str!("../data/ratings.toml")).expect("the tests read this file")
});
