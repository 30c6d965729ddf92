//! A second table, which says whose text each column of ratings is.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::columns::Columns;
use super::read::RatingsOptions;
use super::vocabulary::VOCABULARY;
use crate::record::{Grid, ReadError, listed, quoted};

/// For each column's name, its system, and perhaps its item.
pub type Listing = BTreeMap<String, (String, Option<String>)>;

/// Finds the column that holds the `wanted` names, and each one's system beside it.
pub fn read_listing(
    grid: Grid,
    wanted: &[String],
    options: &RatingsOptions,
) -> Result<Listing, ReadError> {
    let names = &grid.names;
    let systems = Columns::chosen(names, options.system_column.as_ref(), &VOCABULARY.system)?;
    let systems = systems.ok_or_else(|| {
        ReadError::new(format!(
            "name the column of systems with --system-column; the columns are {}",
            listed(names)
        ))
    })?;
    let items = Columns::chosen(names, options.item_column.as_ref(), &VOCABULARY.item)?;
    let wanted: FxHashSet<_> = wanted.iter().map(String::as_str).collect();
    let mut listings = vec![Listing::new(); names.len()];
    let mut clashes = vec![None; names.len()];
    grid.for_each(|cells| {
        for (column, listing) in listings.iter_mut().enumerate() {
            let name = cells.value(column).filter(|name| wanted.contains(name));
            let Some((name, system)) = name.zip(cells.value(systems.first())) else {
                continue;
            };
            let item = items.as_ref().map(|i| cells.text(i.first()).to_owned());
            let before = listing.insert(name.to_owned(), (system.to_owned(), item));
            if before.is_some_and(|(before, _)| before != system) {
                let cause = format!("{} is listed for two systems; remove one", quoted(name));
                clashes[column].get_or_insert(ReadError::new(cause).at(cells.place()));
            }
        }
        Ok(())
    })?;
    let best = (listings.into_iter().zip(clashes)).max_by_key(|(listing, _)| listing.len());
    match best {
        Some((_, Some(clash))) => Err(clash),
        Some((listing, None)) if !listing.is_empty() => Ok(listing),
        _ => Err(ReadError::new(
            "no column here holds the names of the ratings' columns; give each of those a row",
        )),
    }
}
