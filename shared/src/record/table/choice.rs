//! The columns that an option names.

use super::columns::Column;
use crate::record::error::{ReadError, Result, listed, quoted};

/// Finds columns by name or number.
pub(super) struct Chooser<'a> {
    pub columns: &'a [Column],
    /// Whether these are all the columns. JSON may bring more further down.
    pub complete: bool,
}

impl Chooser<'_> {
    /// The columns that `option` was given, which are none for the word `none`.
    pub fn choose(&self, option: &str, given: &[String]) -> Result<Vec<usize>> {
        let mut chosen = Vec::new();
        for names in given {
            let whole = self.named(names);
            if !whole.is_empty() {
                chosen.extend(whole);
                continue;
            }
            for name in names.split(',').map(str::trim) {
                chosen.extend(self.one(option, name)?);
            }
        }
        Ok(chosen)
    }

    fn named(&self, name: &str) -> Vec<usize> {
        let wanted = key(name);
        let is_it = |&index: &usize| !wanted.is_empty() && key(&self.columns[index].name) == wanted;
        (0..self.columns.len()).filter(is_it).collect()
    }

    fn one(&self, option: &str, name: &str) -> Result<Vec<usize>> {
        let named = self.named(name);
        match name.parse::<usize>() {
            _ if !named.is_empty() || name.eq_ignore_ascii_case("none") => Ok(named),
            Ok(number) if (1..=self.columns.len()).contains(&number) => Ok(vec![number - 1]),
            _ if !self.complete => Ok(named),
            _ => {
                let names = self.columns.iter().map(|column| &column.name);
                Err(ReadError::new(format!(
                    "{option} names {}, but there is no such column; the columns are {}",
                    quoted(name),
                    listed(names.filter(|name| !name.is_empty()))
                )))
            }
        }
    }
}

/// `Unit Price`, `unit_price` and JSON's `unit.price` are one name.
fn key(name: &str) -> String {
    let kept = name
        .chars()
        .filter(|c| !c.is_whitespace() && !"_.".contains(*c));
    kept.flat_map(char::to_lowercase).collect()
}
