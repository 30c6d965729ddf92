//! How each column of a table was taken, for the user to see and correct.

use serde::{Deserialize, Serialize};

use super::Role;
use crate::record::dataset::{Dataset, ReadOptions};

/// What a column is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ColumnUse {
    Subject,
    Fact,
    /// Several facts in one cell.
    List,
    Reference,
    /// A whole meaning representation.
    Record,
    /// The subject, the property or the object, where each row is one triple.
    Triple,
    Category,
    Ignored,
}

/// One column of a table, as it was read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnReading {
    /// Empty if the header has none.
    pub name: String,
    pub used_as: ColumnUse,
    /// The unit of its numbers; empty if none is given.
    pub unit: String,
}

impl Dataset {
    /// None unless the records came from a table.
    pub fn columns(&self) -> Vec<ColumnReading> {
        let has_triples = self.table.iter().any(|table| table.columns.triples);
        let all = self.table.iter().flat_map(|table| &table.columns.all);
        all.map(|column| ColumnReading {
            name: column.name.clone(),
            used_as: match column.role {
                Role::Subject => ColumnUse::Subject,
                Role::Fact if has_triples => ColumnUse::Triple,
                Role::Fact if column.list.is_some() => ColumnUse::List,
                Role::Fact => ColumnUse::Fact,
                Role::Reference => ColumnUse::Reference,
                Role::Mr => ColumnUse::Record,
                Role::Category => ColumnUse::Category,
                Role::Ignored => ColumnUse::Ignored,
            },
            unit: column.unit.clone().unwrap_or_default(),
        })
        .collect()
    }
}

impl ReadOptions {
    /// The options that take a table's columns in just these ways.
    #[must_use]
    pub fn with_columns(self, columns: &[ColumnReading]) -> Self {
        // A number tells apart columns of one name, unless a header such as `3` claims it.
        let key = |index: usize| {
            let number = (index + 1).to_string();
            match columns.iter().any(|column| column.name.trim() == number) {
                true => columns[index].name.clone(),
                false => number,
            }
        };
        let all = |wanted: ColumnUse| {
            let found = (0..columns.len()).filter(|&index| columns[index].used_as == wanted);
            let keys: Vec<_> = found.map(key).collect();
            if keys.is_empty() {
                vec!["none".into()]
            } else {
                keys
            }
        };
        // To name a subject, even none, is to say that no column holds whole records or triples.
        let has = |wanted| columns.iter().any(|column| column.used_as == wanted);
        let has_records =
            (has(ColumnUse::Record) || has(ColumnUse::Triple)) && !has(ColumnUse::Subject);
        let with_unit = (0..columns.len()).filter(|&index| !columns[index].unit.trim().is_empty());
        let units = with_unit.map(|index| (key(index), columns[index].unit.trim().to_owned()));
        Self {
            subject: if has_records {
                Vec::new()
            } else {
                all(ColumnUse::Subject)
            },
            references: all(ColumnUse::Reference),
            ignored: all(ColumnUse::Ignored),
            lists: all(ColumnUse::List),
            units: units.collect(),
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::read;

    fn reading(table: &str, options: &ReadOptions) -> Dataset {
        read("table.csv", table.as_bytes(), options).unwrap()
    }

    #[test]
    fn columns_given_back_unchanged_give_the_same_records() {
        for table in [
            "product,colours,3,ref\nKite,red; blue,2,Kite is a red and blue toy.\nTop,red; green,1,\n",
            "subject,predicate,object\nOrta,isPartOf,Piedmont\n",
            "mr,ref,note\n\"name[Otter], area[riverside]\",Otter is by the river.,x\n",
        ] {
            let guessed = reading(table, &ReadOptions::default());
            let given = reading(
                table,
                &ReadOptions::default().with_columns(&guessed.columns()),
            );
            assert_eq!(given.records, guessed.records);
            assert_eq!(given.columns(), guessed.columns());
        }
    }

    #[test]
    fn a_corrected_column_changes_the_records() {
        let table = "name,maker,weight\nKite,Vento,2\n";
        let mut columns = reading(table, &ReadOptions::default()).columns();
        columns[0].used_as = ColumnUse::Ignored;
        columns[1].used_as = ColumnUse::Subject;
        columns[2].unit = "kg".into();
        let data = reading(table, &ReadOptions::default().with_columns(&columns));
        let last = &data.records[0].facts[1];
        assert_eq!((&*last.subject, &*last.value), ("Vento", "2 kg"));
    }
}
