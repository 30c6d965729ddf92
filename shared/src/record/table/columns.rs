//! What each column is for, and the record that a row makes by it.

use super::cell::{is_cross, is_missing, list_items, unguard, with_unit};
use super::choice::Chooser;
use super::guess::Sample;
use super::header::{all_capitals, property};
use crate::record::characters::{reference, tidy};
use crate::record::dataset::ReadOptions;
use crate::record::error::{ReadError, Result, listed, quoted};
use crate::record::limits::{check_column_count, check_fact_count, check_name, set_subject};
use crate::record::model::{Fact, Qualifier, Record, Shape};
use crate::record::mr::parse_mr;
use crate::record::words::property_words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::record) enum Role {
    Fact,
    Subject,
    Reference,
    /// A whole meaning representation, beside which there are no other facts.
    Mr,
    Category,
    Ignored,
}

#[derive(Clone, Debug)]
pub(in crate::record) struct Column {
    /// As the header has it; empty if it has none.
    pub name: String,
    pub property: String,
    pub words: String,
    pub role: Role,
    /// What separates the values of one cell.
    pub list: Option<char>,
    pub unit: Option<String>,
    /// Whether it mostly holds numbers.
    pub numeric: bool,
    /// The answer that a cell with an `x` gives.
    pub cross: Option<&'static str>,
}

impl Column {
    fn new(name: &str, all_capitals: bool) -> Result<Self> {
        check_name(name)?;
        Ok(Self {
            name: name.to_owned(),
            property: property(name, all_capitals),
            words: property_words(name),
            role: Role::Fact,
            list: None,
            unit: None,
            numeric: false,
            cross: None,
        })
    }
}

/// One value of a row.
pub(in crate::record) struct Entry<'a> {
    pub column: usize,
    pub text: &'a str,
    /// Whether it is an item of a JSON list, and so no list itself.
    pub is_item: bool,
    pub qualifiers: Vec<Qualifier>,
}

impl<'a> Entry<'a> {
    pub fn new(column: usize, text: &'a str) -> Self {
        Self {
            column,
            text,
            is_item: false,
            qualifiers: Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub(in crate::record) struct Columns {
    pub all: Vec<Column>,
    /// The columns whose values, joined in this order, are the subject.
    pub subject: Vec<usize>,
    /// Whether the table has reference texts, so that rows with the same facts are one record.
    pub merges: bool,
    /// Whether its three columns of facts are a subject, a property and an object.
    pub triples: bool,
    pub notes: Vec<String>,
    all_capitals: bool,
}

impl Columns {
    /// Follows the options, and guesses from the sample whatever they leave open.
    ///
    /// `complete` says that no further column can turn up.
    pub fn new(
        names: &[String],
        sample: &Sample,
        options: &ReadOptions,
        complete: bool,
    ) -> Result<Self> {
        check_column_count(names.len())?;
        let all_capitals = all_capitals(names);
        let all = names.iter().map(|name| Column::new(name, all_capitals));
        let mut columns = Self {
            all: all.collect::<Result<_>>()?,
            subject: Vec::new(),
            merges: false,
            triples: false,
            notes: Vec::new(),
            all_capitals,
        };
        columns.subject = columns
            .chooser(true)
            .choose("--subject", &options.subject)?;
        for index in columns.subject.clone() {
            columns.all[index].role = Role::Subject;
        }
        columns.follow(options, complete)?;
        sample.guess(&mut columns, options)?;
        Ok(columns)
    }

    fn chooser(&self, complete: bool) -> Chooser<'_> {
        Chooser {
            columns: &self.all,
            complete,
        }
    }

    /// Gives the columns the roles, lists and units that the options name.
    pub fn follow(&mut self, options: &ReadOptions, complete: bool) -> Result<()> {
        let roles = [
            ("--reference", &options.references, Role::Reference),
            ("--ignore", &options.ignored, Role::Ignored),
        ];
        for (option, given, role) in roles {
            for index in self.chooser(complete).choose(option, given)? {
                let column = &mut self.all[index];
                if ![Role::Fact, role].contains(&column.role) {
                    let name = quoted(&column.name);
                    return Err(ReadError::new(format!(
                        "{option} names {name}, which another option names too; keep one"
                    )));
                }
                column.role = role;
            }
        }
        for index in self.chooser(complete).choose("--list", &options.lists)? {
            self.all[index].list.get_or_insert(',');
        }
        for (name, unit) in &options.units {
            for index in self
                .chooser(complete)
                .choose("--unit", std::slice::from_ref(name))?
            {
                self.all[index].unit = Some(unit.clone());
            }
        }
        Ok(())
    }

    /// Adds a JSON key that first turns up after the sample.
    pub fn add(&mut self, name: &str, options: &ReadOptions) -> Result<()> {
        let mut column = Column::new(name, self.all_capitals)?;
        if self.with_role(Role::Mr).next().is_some() {
            column.role = Role::Ignored;
        }
        self.all.push(column);
        self.follow(options, false)
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = usize> + '_ {
        (0..self.all.len()).filter(move |&index| self.all[index].role == role)
    }

    pub(super) fn listed(&self, indices: &[usize]) -> String {
        listed(indices.iter().map(|&index| &self.all[index].name))
    }

    /// The record of one row, if it has any facts. `missing` counts the marks such as `n/a`.
    pub fn record<'a>(
        &self,
        entries: impl Iterator<Item = Entry<'a>>,
        missing: &mut usize,
    ) -> Result<Option<Record>> {
        let mut record = Record::default();
        let mut name_parts = Vec::new();
        let mut mr = None;
        for entry in entries {
            let text = unguard(entry.text.trim());
            let Some(column) = self.all.get(entry.column).filter(|_| !text.is_empty()) else {
                continue;
            };
            match column.role {
                Role::Ignored => {}
                Role::Mr => mr = Some(parse_mr(text)?),
                Role::Category => record.category = Some(tidy(text).into_owned()),
                _ if is_missing(text) || (column.numeric && text == "NA") => *missing += 1,
                Role::Reference => record.references.extend(reference(text)),
                Role::Subject
                    if name_parts
                        .iter()
                        .all(|&(column, _, _)| column != entry.column) =>
                {
                    name_parts.push((entry.column, record.facts.len(), tidy(text)));
                }
                Role::Fact | Role::Subject => {
                    add_facts(column, Entry { text, ..entry }, &mut record.facts)?
                }
            }
        }
        if let Some(parsed) = mr {
            return Ok(Some(Record {
                references: record.references,
                category: record.category,
                ..parsed
            }));
        }
        if let Some(&(column, place, _)) = name_parts.first() {
            name_parts
                .sort_by_key(|(column, _, _)| self.subject.iter().position(|part| part == column));
            let parts: Vec<&str> = name_parts.iter().map(|(_, _, part)| &**part).collect();
            let name = parts.join(" ");
            let property = &self.all[column].property;
            let property = if self.subject.len() > 1 || property.is_empty() {
                "name"
            } else {
                property
            };
            if !name.is_empty() {
                record.facts.insert(place, Fact::new("", property, &name));
                set_subject(&mut record, &name)?;
            }
        }
        if self.triples && !record.facts.is_empty() {
            record.facts = vec![self.triple(&record.facts)?];
            record.shape = Shape::Triples;
        }
        if record.facts.is_empty() && !record.references.is_empty() {
            return Err(ReadError::new(
                "this row has a text but no facts; fill them in or remove the row",
            ));
        }
        Ok(Some(record).filter(|record| !record.facts.is_empty()))
    }

    fn triple(&self, cells: &[Fact]) -> Result<Fact> {
        let cell = |index: usize| {
            cells
                .iter()
                .find(|cell| cell.property == self.all[index].property)
        };
        match self
            .with_role(Role::Fact)
            .filter_map(cell)
            .collect::<Vec<_>>()[..]
        {
            [subject, property, object] if cells.len() == 3 => {
                Ok(Fact::new(&subject.value, &property.value, &object.value))
            }
            _ => Err(ReadError::new(
                "this row does not have one subject, one property and one object",
            )),
        }
    }
}

fn add_facts(column: &Column, mut entry: Entry, facts: &mut Vec<Fact>) -> Result<()> {
    if column.name.is_empty() {
        let number = entry.column + 1;
        return Err(ReadError::new(format!(
            "column {number} holds {} but has no name; name it in the header, or pass --ignore {number}",
            quoted(entry.text)
        )));
    }
    let mut add = |text| {
        let mut value = tidy(column.cross.filter(|_| is_cross(text)).unwrap_or(text));
        if let Some(unit) = &column.unit {
            value = with_unit(value, unit);
        }
        if !value.is_empty() {
            facts.push(Fact {
                qualifiers: std::mem::take(&mut entry.qualifiers),
                ..Fact::new("", &column.property, value)
            });
        }
        check_fact_count(facts.len())
    };
    match column.list.filter(|_| !entry.is_item) {
        Some(separator) => list_items(entry.text, separator)
            .into_iter()
            .try_for_each(add),
        None => add(entry.text),
    }
}
