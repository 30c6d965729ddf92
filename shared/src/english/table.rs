//! Reading the word tables that are compiled in.

use rustc_hash::{FxHashMap, FxHashSet};

/// The lines of a data file, without blank ones and comments.
fn rows(source: &'static str) -> impl Iterator<Item = &'static str> {
    let lines = source.lines().map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with("# ") && *line != "#")
}

/// A data file of word lists, each under a `[heading]`.
pub(crate) struct Sections(pub &'static str);

impl Sections {
    pub fn rows(&self, heading: &'static str) -> impl Iterator<Item = &'static str> + use<> {
        rows(self.0)
            .skip_while(move |row| {
                row.strip_prefix('[').and_then(|row| row.strip_suffix(']')) != Some(heading)
            })
            .skip(1)
            .take_while(|row| !row.starts_with('['))
    }

    /// The entries of a list, which commas and line ends separate.
    pub fn entries(&self, heading: &'static str) -> impl Iterator<Item = &'static str> + use<> {
        self.rows(heading)
            .flat_map(|row| row.split(','))
            .map(str::trim)
            .filter(|entry| !entry.is_empty())
    }

    /// Each name of rows such as `kg, kilos = # kg`, with what stands right of the `=`.
    pub fn definitions(
        &self,
        heading: &'static str,
    ) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        let rows = self.rows(heading).filter_map(|row| row.split_once(" = "));
        rows.flat_map(|(names, meaning)| names.split(", ").map(move |name| (name, meaning)))
    }

    pub fn set(&self, heading: &'static str) -> FxHashSet<&'static str> {
        self.entries(heading).collect()
    }

    /// Entries such as `child children`, by their first word.
    pub fn pairs(&self, heading: &'static str) -> FxHashMap<&'static str, &'static str> {
        self.entries(heading)
            .filter_map(|entry| entry.split_once(' '))
            .collect()
    }
}
