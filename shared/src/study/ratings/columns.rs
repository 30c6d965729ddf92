//! Finding the columns that a name stands for.

use crate::record::{ReadError, listed, property_words, quoted};

/// `sys2` gives `sys` and `2`.
pub fn split_number(name: &str) -> (&str, &str) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = &name[stem.len()..];
    let stem = stem.trim_end_matches([' ', '_', '-', '.', '#']);
    if number.is_empty() {
        (name, "")
    } else {
        (stem, number)
    }
}

/// The columns that one name stands for: a single one, or several that are numbered.
#[derive(Clone, Debug)]
pub struct Columns {
    pub name: String,
    /// Each with its number, which is empty for a single one.
    pub numbered: Vec<(String, usize)>,
}

impl Columns {
    pub fn find(names: &[String], wanted: &str) -> Option<Self> {
        let words = property_words(wanted);
        let columns = || (0..names.len()).map(|column| (column, names[column].as_str()));
        let single = (columns().find(|(_, name)| *name == wanted))
            .or_else(|| columns().find(|(_, name)| property_words(name) == words))
            .or_else(|| columns().nth(wanted.parse::<usize>().ok()?.checked_sub(1)?));
        if let Some((column, name)) = single {
            // Two columns of one name are two raters, or a mistake that should not go unseen.
            let same = columns().filter(|(at, other)| *at == column || *other == wanted);
            return Some(Self {
                name: name.to_owned(),
                numbered: same.map(|(column, _)| (String::new(), column)).collect(),
            });
        }
        let split = columns().map(|(column, name)| (split_number(name), column));
        let numbered: Vec<_> = (split.filter(|((stem, _), _)| property_words(stem) == words))
            .map(|((_, number), column)| (number.to_owned(), column))
            .collect();
        let name = split_number(&names[numbered.first()?.1]).0.to_owned();
        Some(Self { name, numbered })
    }

    pub fn named(names: &[String], wanted: &str) -> Result<Self, ReadError> {
        Self::find(names, wanted.trim()).ok_or_else(|| {
            ReadError::new(format!(
                "there is no column {}; the columns are {}",
                quoted(wanted),
                listed(names)
            ))
        })
    }

    /// The column that the user named, none for `none`, or else the first with a usual name.
    pub fn chosen(
        names: &[String],
        wanted: Option<&String>,
        usual: &[String],
    ) -> Result<Option<Self>, ReadError> {
        match wanted {
            Some(wanted) if wanted == "none" => Ok(None),
            Some(wanted) => Self::named(names, wanted).map(Some),
            None => Ok(usual.iter().find_map(|usual| Self::find(names, usual))),
        }
    }

    pub fn first(&self) -> usize {
        self.numbered[0].1
    }

    /// Those that belong to the text with this number, or to every text.
    pub fn of(&self, number: &str) -> impl Iterator<Item = usize> {
        let belongs = move |own: &str| own == number || own.is_empty() || number.is_empty();
        (self.numbered.iter()).filter_map(move |(own, column)| belongs(own).then_some(*column))
    }
}
