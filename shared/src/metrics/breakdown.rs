//! Dividing the records into groups that are scored apart.

use std::collections::{BTreeMap, BTreeSet};

use crate::record::Record;

pub enum Breakdown {
    /// By the number of facts.
    Size,
    Category,
    /// By whether a record's category is one of these, which the training data has.
    Seen(BTreeSet<String>),
    /// Each record alone.
    Record,
}

/// Some of the records.
#[derive(Debug, PartialEq, Eq)]
pub struct Group {
    /// The kind of breakdown, such as `size`.
    pub by: &'static str,
    pub name: String,
    /// Positions among all records, from 0.
    pub records: Vec<usize>,
}

#[derive(Debug, thiserror::Error)]
#[error("record {record} has no {missing}, so the scores cannot be broken down by `{by}`")]
pub struct BreakdownError {
    record: usize,
    missing: &'static str,
    by: &'static str,
}

impl Breakdown {
    /// The groups that have any records, in their natural order.
    pub fn groups(&self, records: &[Record]) -> Result<Vec<Group>, BreakdownError> {
        let (by, missing) = match self {
            Self::Size => ("size", "facts"),
            Self::Category => ("category", "category"),
            Self::Seen(_) => ("seen", "category"),
            Self::Record => ("record", "number"),
        };
        let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (at, record) in records.iter().enumerate() {
            let key = self.key(at + 1, record).ok_or(BreakdownError {
                record: at + 1,
                missing,
                by,
            })?;
            groups.entry(key).or_default().push(at);
        }
        Ok(groups
            .into_iter()
            .map(|((_, name), records)| Group { by, name, records })
            .collect())
    }

    /// A number to sort a record's group by, and its name.
    fn key(&self, number: usize, record: &Record) -> Option<(usize, String)> {
        let numbered = |number: usize| (number > 0).then(|| (number, number.to_string()));
        match self {
            Self::Size => numbered(record.facts.len()),
            Self::Record => numbered(number),
            Self::Category => Some((0, record.category.clone()?)),
            Self::Seen(seen) if seen.contains(record.category.as_ref()?) => {
                Some((0, "seen".to_owned()))
            }
            Self::Seen(_) => Some((0, "unseen".to_owned())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(facts: usize, category: Option<&str>) -> Record {
        Record {
            category: category.map(String::from),
            ..Record::from_attributes(vec![("colour", "red"); facts])
        }
    }

    fn summary(groups: Vec<Group>) -> Vec<(String, Vec<usize>)> {
        groups
            .into_iter()
            .map(|group| (group.name, group.records))
            .collect()
    }

    #[test]
    fn sizes_are_in_the_order_of_numbers() {
        let records = [record(10, None), record(2, None), record(10, None)];
        let groups = Breakdown::Size.groups(&records).unwrap();
        assert_eq!(
            summary(groups),
            [("2".into(), vec![1]), ("10".into(), vec![0, 2])]
        );
    }

    #[test]
    fn a_category_is_seen_if_the_training_data_has_it() {
        let records = [record(1, Some("Lake")), record(1, Some("Pub"))];
        let groups = Breakdown::Seen(["Pub".to_owned()].into())
            .groups(&records)
            .unwrap();
        assert_eq!(
            summary(groups),
            [("seen".into(), vec![1]), ("unseen".into(), vec![0])]
        );
    }

    #[test]
    fn a_record_without_a_category_is_named() {
        let error = Breakdown::Category
            .groups(&[record(1, Some("Pub")), record(1, None)])
            .unwrap_err();
        assert!(error.to_string().starts_with("record 2 has no category"));
    }
}
