//! Reading a table of ratings that were gathered elsewhere.

use unicode_normalization::UnicodeNormalization;

use super::layout::{Layout, Name, Slot};
use super::listing::read_listing;
use super::numbering::Numbering;
use super::scores::{Scored, find_records};
use super::values::Values;
use super::{Measure, Ratings, Text};
use crate::record::{Cells, Grid, ReadError, Record, counted, listed, quoted};
use crate::study::error::StudyError;

/// Every pair of systems is tested, and a column with more kinds of value names something else.
const MAX_SYSTEMS: usize = 200;

/// Columns go by name or number. A name also stands for its numbered columns: `sys1`, `sys2`.
#[derive(Clone, Debug, Default)]
pub struct RatingsOptions<'a> {
    pub system_column: Option<String>,
    pub ratings: Vec<String>,
    /// What each text was written for.
    pub item_column: Option<String>,
    pub text_column: Option<String>,
    /// Columns, or else metrics to compute against `data`.
    pub metrics: Vec<String>,
    pub data: Option<&'a [Record]>,
    /// Systems to leave out, such as the references where a metric scores them against themselves.
    pub without: Vec<String>,
    /// Labels from worst to best.
    pub scale: Vec<String>,
    /// Whether each system has columns of its own.
    pub is_wide: bool,
    /// The name and the bytes of a table that gives the system of each column.
    pub texts: Option<(&'a str, &'a [u8])>,
    pub sheet: Option<String>,
    pub header_row: Option<usize>,
}

/// Reads CSV, TSV or xlsx. The file's `name` goes into messages.
pub fn read_ratings(
    name: &str,
    bytes: &[u8],
    options: &RatingsOptions,
) -> Result<Ratings, StudyError> {
    let read = |grid: Grid| {
        let listing = options.texts.map(|(name, bytes)| {
            let read = |texts: Grid| read_listing(texts, &grid.names, options);
            Grid::open(bytes, None, None, read).map_err(|error| error.in_file(name))
        });
        let layout = Layout::find(&grid, options, listing.transpose()?.as_ref())?;
        check_computable(&layout, &grid, options)?;
        let mut reader = Reader::new(&layout, options);
        let notes = grid.for_each(|cells| reader.add_row(&layout, cells))?;
        reader.ratings.notes.splice(..0, notes);
        reader.finish(layout, options)
    };
    let opened = Grid::open(bytes, options.sheet.as_deref(), options.header_row, read);
    let (mut ratings, to_compute, scored) = opened.map_err(|error| error.in_file(name))?;
    ratings.score(&to_compute, scored)?;
    Ok(ratings)
}

fn check_computable(
    layout: &Layout,
    grid: &Grid,
    options: &RatingsOptions,
) -> Result<(), ReadError> {
    let is_known = |slot: &Slot| slot.text.is_some() && matches!(slot.item, Name::Column(_));
    match layout.to_compute.first() {
        Some(metric) if options.data.is_none() || !layout.slots.iter().all(is_known) => {
            Err(ReadError::new(format!(
                "there is no column {}; to compute that metric, give --data, --item-column and --text-column; the columns are {}",
                quoted(metric),
                listed(&grid.names)
            )))
        }
        _ => Ok(()),
    }
}

#[derive(Default)]
struct Reader {
    ratings: Ratings,
    /// Each way of typing a system's name, and the system that it means.
    spellings: Numbering,
    meant: Vec<Option<u32>>,
    /// The systems to leave out, by their [`identity`].
    unwanted: Vec<String>,
    items: Numbering,
    wordings: Vec<String>,
    values: Vec<Values>,
    rows: u32,
    empty: usize,
}

impl Reader {
    fn new(layout: &Layout, options: &RatingsOptions) -> Self {
        Self {
            unwanted: options.without.iter().map(|name| identity(name)).collect(),
            values: layout.measures.iter().map(|_| Values::default()).collect(),
            ..Self::default()
        }
    }

    fn add_row(&mut self, layout: &Layout, cells: &Cells) -> Result<(), ReadError> {
        for slot in &layout.slots {
            let mut text = None;
            for &(measure, column) in &slot.values {
                let Some(cell) = cells.value(column) else {
                    self.empty += usize::from(measure < layout.criteria);
                    continue;
                };
                if text.is_none() {
                    text = self.text(slot, cells)?;
                }
                let Some(text) = text else { break };
                self.values[measure].add(text, cell, cells.place())?;
            }
        }
        self.rows += 1;
        Ok(())
    }

    /// Adds a slot's text, unless it is unwanted. It may be there already.
    fn text(&mut self, slot: &Slot, cells: &Cells) -> Result<Option<u32>, ReadError> {
        let system = name_in(cells, &slot.system, "system")?;
        let Some(system) = self.system(system.unwrap_or_default())? else {
            return Ok(None);
        };
        let item = name_in(cells, &slot.item, "item")?;
        let item = item.map_or(self.rows, |name| self.items.number(name));
        self.ratings.texts.push(Text { system, item });
        let wording = slot.text.map(|column| cells.text(column).to_owned());
        self.wordings.extend(wording);
        Ok(Some(self.ratings.texts.len() as u32 - 1))
    }

    fn system(&mut self, name: &str) -> Result<Option<u32>, ReadError> {
        let spelling = self.spellings.number(name) as usize;
        if spelling == self.meant.len() {
            let Ratings { systems, notes, .. } = &mut self.ratings;
            let plain = identity(name);
            let same = systems.iter().position(|own| identity(own) == plain);
            let is_wanted = !self.unwanted.contains(&plain);
            self.meant
                .push(is_wanted.then(|| same.unwrap_or(systems.len()) as u32));
            match same {
                _ if !is_wanted => {}
                Some(same) => {
                    notes.push(format!(
                        "took {} to be {}",
                        quoted(name),
                        quoted(&systems[same])
                    ));
                }
                None if systems.len() < MAX_SYSTEMS => systems.push(name.nfc().collect()),
                None => {
                    return Err(ReadError::new(format!(
                        "there are more than the limit of {MAX_SYSTEMS} systems; name their column with --system-column"
                    )));
                }
            }
        }
        Ok(self.meant[spelling])
    }

    /// Also gives the metrics to compute, and the texts to compute them for.
    fn finish(
        self,
        layout: Layout,
        options: &RatingsOptions,
    ) -> Result<(Ratings, Vec<String>, Vec<Scored>), ReadError> {
        let is_met = |name: &&String| {
            self.spellings
                .names
                .iter()
                .any(|met| identity(met) == **name)
        };
        if let Some(unknown) = self.unwanted.iter().find(|name| !is_met(name)) {
            return Err(ReadError::new(format!(
                "there is no system {} to leave out; the systems are {}",
                quoted(unknown),
                listed(&self.spellings.names)
            )));
        }
        let (mut ratings, mut notes) = (self.ratings, layout.notes);
        let merged = merge(&mut ratings.texts);
        for (name, values) in layout.measures.into_iter().zip(self.values) {
            let mut values = values.finish(&options.scale, &mut notes)?;
            (values.iter_mut()).for_each(|(text, _)| *text = merged[*text as usize]);
            if values.is_empty() {
                let cause = format!("there are no values of {}; fill them in", quoted(&name));
                return Err(ReadError::new(cause));
            }
            ratings.criteria.push(Measure { name, values });
        }
        ratings.metrics = ratings.criteria.split_off(layout.criteria);
        if self.empty > 0 {
            notes.push(format!("left out {}", counted(self.empty, "empty cell")));
        }
        for note in notes {
            if !ratings.notes.contains(&note) {
                ratings.notes.push(note);
            }
        }
        let data = options.data.filter(|_| !self.wordings.is_empty());
        let records = data.map(|data| find_records(&self.items.names, data));
        let records = records.transpose()?.unwrap_or_default();
        let scored = |(text, wording): (u32, String)| Scored {
            text,
            wording,
            record: records[ratings.texts[text as usize].item as usize].clone(),
        };
        let mut wordings: Vec<_> = merged.into_iter().zip(self.wordings).collect();
        wordings.sort_by_key(|&(text, _)| text);
        wordings.dedup_by_key(|&mut (text, _)| text);
        let scored = wordings.into_iter().map(scored).collect();
        Ok((ratings, layout.to_compute, scored))
    }
}

/// Keeps each text once, and returns the new index of each old one.
///
/// Looking texts up row by row would wait for memory at every row. Here they are grouped by item
/// in passes whose steps do not wait for each other.
fn merge(texts: &mut Vec<Text>) -> Vec<u32> {
    let items = texts.iter().map(|text| text.item as usize + 1).max();
    let mut ends = vec![0_u32; items.unwrap_or(0)];
    texts.iter().for_each(|text| ends[text.item as usize] += 1);
    let mut total = 0;
    for end in &mut ends {
        total += std::mem::replace(end, total);
    }
    let mut grouped = vec![(0, 0); texts.len()];
    for (text, old) in texts.iter().zip(0_u32..) {
        let end = &mut ends[text.item as usize];
        grouped[*end as usize] = (text.system, old);
        *end += 1;
    }
    let (mut merged, mut start) = (vec![0; texts.len()], 0);
    let mut latest = [None; MAX_SYSTEMS];
    texts.clear();
    for (end, item) in ends.into_iter().zip(0..) {
        let first = texts.len() as u32;
        for &(system, old) in &grouped[start..end as usize] {
            let known = latest[system as usize].filter(|&index| index >= first);
            merged[old as usize] = known.unwrap_or_else(|| {
                texts.push(Text { system, item });
                *latest[system as usize].insert(texts.len() as u32 - 1)
            });
        }
        start = end as usize;
    }
    texts.shrink_to_fit();
    merged
}

/// A system's name without what differs between typists: capitals, spaces and a closing full stop.
fn identity(name: &str) -> String {
    let is_seen = |c: &char| !c.is_whitespace() && !matches!(c, '\u{200b}' | '\u{feff}');
    let letters = name.trim_end_matches('.').nfkc().filter(is_seen);
    letters.flat_map(char::to_lowercase).collect()
}

fn name_in<'a>(cells: &'a Cells, name: &'a Name, what: &str) -> Result<Option<&'a str>, ReadError> {
    match name {
        Name::Row => Ok(None),
        Name::Fixed(name) => Ok(Some(name)),
        Name::Column(column) => match cells.text(*column) {
            "" => Err(ReadError::new(format!(
                "this row has a rating but names no {what}; fill it in on every row, or change --{what}-column"
            ))),
            name => Ok(Some(name)),
        },
    }
}
