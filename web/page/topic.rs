//! The kinds of record that the page has examples of.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use utter_shared::site::Example;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Restaurants,
    Triples,
    Biographies,
    Own,
}

impl Topic {
    pub const ALL: [Self; 4] = [
        Self::Restaurants,
        Self::Triples,
        Self::Biographies,
        Self::Own,
    ];

    pub fn key(self) -> &'static str {
        ["restaurants", "triples", "people", "own"][self as usize]
    }

    pub fn label(self) -> &'static str {
        ["Restaurants", "Triples", "People", "Your own"][self as usize]
    }

    /// What a system is made for. The shipped ones are named after their data.
    pub fn of_system(name: &str) -> Self {
        match name.split('-').next() {
            Some("e2e") => Self::Restaurants,
            Some("webnlg") => Self::Triples,
            Some("bio") => Self::Biographies,
            _ => Self::Own,
        }
    }

    /// There is at least one.
    pub fn examples(self) -> &'static [Example] {
        static ALL: LazyLock<BTreeMap<String, Vec<Example>>> = LazyLock::new(|| {
            serde_json::from_str(include_str!("data/examples.json")).expect("each is tested")
        });
        &ALL[self.key()]
    }

    /// Whose data its shipped systems are made from.
    pub fn credit(self) -> Option<&'static str> {
        match self {
            Self::Restaurants => Some("E2E (Novikova, Dušek and Rieser 2017; CC BY-SA 4.0)"),
            Self::Triples => Some(
                "WebNLG (Gardent, Shimorina, Narayan and Perez-Beltrachini 2017; CC BY-NC-SA 4.0, \
                 non-commercial)",
            ),
            Self::Biographies => Some(
                "Wikipedia biographies (Wang et al. 2018; Lebret, Grangier and Auli 2016; CC BY-SA)",
            ),
            Self::Own => None,
        }
    }
}
