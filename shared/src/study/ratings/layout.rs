//! Which cells of a row rate which system's text.

use std::collections::{BTreeMap, BTreeSet};

use super::columns::{Columns, split_number};
use super::listing::Listing;
use super::read::RatingsOptions;
use super::values::is_rating;
use super::vocabulary::VOCABULARY;
use crate::record::{Grid, ReadError, listed, property_words, quoted};

/// Where the name of a text's system or item comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Name {
    Column(usize),
    Fixed(String),
    /// Each row is an item of its own.
    Row,
}

/// One text in each row.
#[derive(Clone, Debug)]
pub struct Slot {
    pub system: Name,
    pub item: Name,
    pub text: Option<usize>,
    /// The index of a measure, and a column that holds a value of it.
    pub values: Vec<(usize, usize)>,
}

#[derive(Debug, Default)]
pub struct Layout {
    pub slots: Vec<Slot>,
    /// The criteria, and then the metrics that are columns.
    pub measures: Vec<String>,
    pub criteria: usize,
    /// The metrics that are not columns.
    pub to_compute: Vec<String>,
    pub notes: Vec<String>,
}

impl Layout {
    pub fn find(
        grid: &Grid,
        options: &RatingsOptions,
        listing: Option<&Listing>,
    ) -> Result<Self, ReadError> {
        if let Some(listing) = listing {
            return Self::listed(grid, options, listing);
        }
        let wanted = options.system_column.as_ref();
        // `system 1` and `system 2` may hold the names of systems, or their ratings.
        let hold_ratings = |systems: &Columns| {
            let are_several = wanted.is_none() && systems.numbered.len() > 1;
            are_several && rated_columns(grid, options).contains(&systems.first())
        };
        match Columns::chosen(&grid.names, wanted, &VOCABULARY.system)? {
            Some(systems) if !options.is_wide && !hold_ratings(&systems) => {
                Self::long(grid, options, &systems)
            }
            _ => Self::wide(grid, options),
        }
    }

    /// A column names each row's system, or numbered columns name several.
    fn long(grid: &Grid, options: &RatingsOptions, systems: &Columns) -> Result<Self, ReadError> {
        let (names, mut layout) = (&grid.names, Self::default());
        let named = options.ratings.iter().map(|r| Columns::named(names, r));
        let mut measures = named.collect::<Result<Vec<_>, _>>()?;
        if measures.is_empty() {
            let usual = VOCABULARY.rating.iter();
            measures.extend(usual.filter_map(|usual| Columns::find(names, usual)));
            measures.sort_by_key(Columns::first);
            layout.guessed("ratings", "--rating", &measures);
        }
        if measures.is_empty() {
            return Err(ReadError::new(format!(
                "name the column of ratings with --rating; the columns are {}",
                listed(names)
            )));
        }
        layout.criteria = measures.len();
        for metric in &options.metrics {
            match Columns::find(names, metric.trim()) {
                Some(columns) => measures.push(columns),
                None => layout.to_compute.push(metric.clone()),
            }
        }
        let items = Columns::chosen(names, options.item_column.as_ref(), &VOCABULARY.item)?;
        let texts = Columns::chosen(names, options.text_column.as_ref(), &VOCABULARY.text)?;
        let texts = texts.filter(|_| !layout.to_compute.is_empty());
        if options.system_column.is_none() {
            layout.guessed("systems", "--system-column", std::slice::from_ref(systems));
        }
        if options.item_column.is_none() {
            layout.guessed("items", "--item-column", items.as_slice());
        }
        if options.text_column.is_none() {
            layout.guessed("texts", "--text-column", texts.as_slice());
        }

        let is_one = systems.numbered.len() == 1;
        for (number, column) in &systems.numbered {
            let number = if is_one { "" } else { number.as_str() };
            let mut values = Vec::new();
            for (measure, columns) in measures.iter().enumerate() {
                let is_shared = columns.numbered[0].0.is_empty();
                if !is_one && (is_shared || columns.of(number).next().is_none()) {
                    return Err(ReadError::new(format!(
                        "{} has no column of {} to itself; name one column of systems with --system-column",
                        quoted(&names[*column]),
                        quoted(&columns.name)
                    )));
                }
                values.extend(columns.of(number).map(|column| (measure, column)));
            }
            let own = |columns: &Option<Columns>| columns.as_ref()?.of(number).next();
            layout.slots.push(Slot {
                system: Name::Column(*column),
                item: own(&items).map_or(Name::Row, Name::Column),
                text: own(&texts),
                values,
            });
        }
        layout.measures = measures.into_iter().map(|columns| columns.name).collect();
        Ok(layout)
    }

    fn guessed(&mut self, what: &str, option: &str, columns: &[Columns]) {
        if !columns.is_empty() {
            let names = listed(columns.iter().map(|columns| &columns.name));
            (self.notes).push(format!(
                "took the {what} from {names} (change with {option})"
            ));
        }
    }

    /// Each column is a system, or a system's text whose name ends in its item's number.
    fn wide(grid: &Grid, options: &RatingsOptions) -> Result<Self, ReadError> {
        let names = &grid.names;
        let mut columns = rated_columns(grid, options);
        let is_chosen = options.is_wide && !options.ratings.is_empty();
        if is_chosen {
            let named = options.ratings.iter().map(|r| Columns::named(names, r));
            let named = named.collect::<Result<Vec<_>, _>>()?;
            columns = named.iter().flat_map(|columns| columns.of("")).collect();
        }
        let is_criterion = |&column: &usize| {
            let mut known = VOCABULARY.rating.iter().chain(&options.ratings);
            known.any(|name| property_words(name) == property_words(&names[column]))
        };
        let is_doubtful = columns.len() < 2
            || columns.iter().any(is_criterion)
            || (0..names.len()).any(|c| !columns.contains(&c) && could_name_systems(grid, c));
        if columns.is_empty() || is_doubtful && !options.is_wide {
            return Err(ReadError::new(format!(
                "name the column of systems with --system-column, or give --wide if each system has columns of its own; the columns are {}",
                listed(names)
            )));
        }

        let mut sizes = BTreeMap::<&str, usize>::new();
        for &column in &columns {
            *sizes.entry(split_number(&names[column]).0).or_default() += 1;
        }
        // `gpt2` and `gpt3` are two systems, where `a1` to `a9` and `b1` to `b9` are two as well.
        sizes.retain(|_, size| *size > 2);
        let are_texts = sizes.len() > 1 && 5 * sizes.values().sum::<usize>() >= 4 * columns.len();
        if are_texts {
            columns.retain(|&column| sizes.contains_key(split_number(&names[column]).0));
        }
        let items = Columns::chosen(names, options.item_column.as_ref(), &VOCABULARY.item)?;
        let item = items.map_or(Name::Row, |items| Name::Column(items.first()));
        let slot = |&column: &usize| match split_number(&names[column]) {
            (stem, number) if are_texts => (stem.to_owned(), Name::Fixed(number.into()), column),
            _ => (names[column].clone(), item.clone(), column),
        };
        let mut layout = Self::of_columns(options, columns.iter().map(slot));
        if is_chosen {
            layout.measures = vec![UNNAMED.to_owned()];
        }
        layout.notes.push(if are_texts {
            "took each column to be one text, named by its system and its item's number (or list them with --texts)".into()
        } else {
            "took each column of ratings to be a system (change with --system-column)".into()
        });
        layout.note_unused(grid, &columns);
        Ok(layout)
    }

    /// Each column is a text that another table lists.
    fn listed(grid: &Grid, options: &RatingsOptions, listing: &Listing) -> Result<Self, ReadError> {
        let names = &grid.names;
        let is_unlisted = |&column: &usize| !listing.contains_key(&names[column]);
        if let Some(column) = rated_columns(grid, options).into_iter().find(is_unlisted) {
            return Err(ReadError::new(format!(
                "the column {} is not in the table of --texts; add it there, or remove it here",
                quoted(&names[column])
            )));
        }
        let columns: Vec<_> = (0..names.len()).filter(|c| !is_unlisted(c)).collect();
        let slot = |&column: &usize| {
            let (system, item) = listing[&names[column]].clone();
            let item = item.unwrap_or_else(|| match split_number(&names[column]) {
                (name, "") => name.to_owned(),
                (_, number) => number.to_owned(),
            });
            (system, Name::Fixed(item), column)
        };
        let mut layout = Self::of_columns(options, columns.iter().map(slot));
        layout.note_unused(grid, &columns);
        Ok(layout)
    }

    fn of_columns(
        options: &RatingsOptions,
        columns: impl Iterator<Item = (String, Name, usize)>,
    ) -> Self {
        let slot = |(system, item, column)| Slot {
            system: Name::Fixed(system),
            item,
            text: None,
            values: vec![(0, column)],
        };
        Self {
            slots: columns.map(slot).collect(),
            measures: vec![options.ratings.first().map_or(UNNAMED, |r| r).to_owned()],
            criteria: 1,
            to_compute: options.metrics.clone(),
            notes: Vec::new(),
        }
    }

    fn note_unused(&mut self, grid: &Grid, used: &[usize]) {
        let mut names: Vec<_> = grid.names.iter().map(String::as_str).collect();
        used.iter().for_each(|&column| names[column] = "");
        names.retain(|name| !name.is_empty());
        if !names.is_empty() {
            (self.notes).push(format!("took no ratings from {}", listed(names)));
        }
    }
}

/// The criterion of a table that does not name it.
const UNNAMED: &str = "rating";

/// Whether a column is filled with a few names, each of which comes again.
fn could_name_systems(grid: &Grid, column: usize) -> bool {
    let cells = grid.sample.iter().map(|row| row.value(column));
    let kinds: Option<BTreeSet<_>> = cells.collect();
    !is_bookkeeping(&grid.names[column])
        && kinds.is_some_and(|kinds| (2..grid.sample.len()).contains(&kinds.len()))
}

fn is_bookkeeping(name: &str) -> bool {
    let words = property_words(name);
    let ends = [words.split(' ').next(), words.rsplit(' ').next()];
    let is_known = |word| VOCABULARY.bookkeeping.iter().any(|known| known == word);
    name.is_empty() || ends.into_iter().flatten().any(is_known)
}

/// The columns whose first cells are mostly ratings or are still to come, and whose names do not say otherwise.
fn rated_columns(grid: &Grid, options: &RatingsOptions) -> Vec<usize> {
    const LOOKED_AT: usize = 20;
    let is_rated = |&column: &usize| {
        let name = &grid.names[column];
        let is_item = |item: &String| property_words(item) == property_words(name);
        let cells = grid.sample.iter().filter_map(|row| row.value(column));
        let cells: Vec<_> = cells.take(LOOKED_AT).collect();
        let ratings = cells.iter().filter(|cell| is_rating(cell, &options.scale));
        !is_bookkeeping(name)
            && !options.item_column.iter().any(is_item)
            && 2 * ratings.count() >= cells.len()
            && (grid.goes_on || !cells.is_empty())
    };
    (0..grid.names.len()).filter(is_rated).collect()
}
