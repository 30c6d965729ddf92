//! References in plain text: parallel files with a line for each record, or one file of groups.

use crate::record::{self, Format, ReadOptions};

/// Files are numbered from 0.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReferenceError {
    #[error("has {found} {unit} of references for {records} records; give {SHAPES}")]
    Count {
        file: usize,
        found: usize,
        unit: &'static str,
        records: usize,
    },
    #[error(
        "line {line} is blank, so record {line} has no reference; add one or remove the record"
    )]
    Blank { line: usize },
}

const SHAPES: &str =
    "one line for each record, or one group for each with blank lines between the groups";

impl ReferenceError {
    pub fn file(&self) -> usize {
        match *self {
            Self::Count { file, .. } => file,
            Self::Blank { .. } => 0,
        }
    }
}

/// A file's lines, trimmed.
struct Lines<'a>(Vec<&'a str>);

impl<'a> Lines<'a> {
    fn of(text: &'a str) -> Self {
        Self(record::lines(text).map(str::trim).collect())
    }

    /// How many there are up to the last that has a text.
    fn written(&self) -> usize {
        self.0
            .iter()
            .rposition(|line| !line.is_empty())
            .map_or(0, |last| last + 1)
    }

    fn groups(&self) -> Vec<&[&'a str]> {
        self.0
            .split(|line| line.is_empty())
            .filter(|group| !group.is_empty())
            .collect()
    }
}

/// Whether a file is texts alone, and not records in some format.
pub fn is_plain_text(text: &str) -> bool {
    match record::read("", text.as_bytes(), &ReadOptions::default()) {
        // Prose with commas can pass for a table, but a real one has short names for its columns.
        Ok(data) if matches!(data.format, Format::Csv | Format::Tsv) => {
            let header = text
                .trim_start()
                .lines()
                .next()
                .unwrap_or_default()
                .trim_end();
            let is_sentence = header.ends_with(['.', '!', '?'])
                || header
                    .split([',', ';', '\t'])
                    .any(|name| name.split_whitespace().count() > 4);
            is_sentence || data.reference_count() == 0
        }
        Ok(_) => false,
        Err(_) => true,
    }
}

/// How many records some files of references stand for, where no data says so. A system's
/// `outputs` settle whether a lone file's blank lines part groups or are missing references.
pub fn count_records(files: &[impl AsRef<str>], outputs: &str) -> usize {
    let files: Vec<_> = files.iter().map(|text| Lines::of(text.as_ref())).collect();
    let lines = files.iter().map(Lines::written).max().unwrap_or(0);
    let outputs = Lines::of(outputs).0.len();
    match &files[..] {
        [file] if outputs != lines && (outputs == 1 || file.groups().len() > 1) => {
            file.groups().len()
        }
        _ => lines,
    }
}

/// The references of each of `records` records, from the contents of some files.
///
/// A file has a line for each record, blank where it has no reference for it. A lone file may
/// instead have a group of lines for each record. Accents are composed, as by every other reader.
pub fn read_references(
    files: &[impl AsRef<str>],
    records: usize,
) -> Result<Vec<Vec<String>>, ReferenceError> {
    let mut references = vec![Vec::new(); records];
    for (file, text) in files.iter().enumerate() {
        let lines = Lines::of(text.as_ref());
        let groups = if files.len() == 1 {
            lines.groups()
        } else {
            Vec::new()
        };
        let by_record = if groups.len() == records {
            groups
        } else if (lines.written()..=lines.0.len()).contains(&records) {
            lines.0.chunks(1).collect()
        } else {
            let (found, unit) = match groups.len() {
                found @ 2.. => (found, "groups"),
                _ => (lines.0.len(), "lines"),
            };
            return Err(ReferenceError::Count {
                file,
                found,
                unit,
                records,
            });
        };
        for (references, texts) in references.iter_mut().zip(by_record) {
            references.extend(texts.iter().copied().filter_map(record::reference));
        }
    }
    match references.iter().position(Vec::is_empty) {
        Some(at) => Err(ReferenceError::Blank { line: at + 1 }),
        None => Ok(references),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blank_line_in_a_parallel_file_is_no_reference() {
        let references = read_references(&["a\nb\nc", "\r\ny\r\n\r\n"], 3).unwrap();
        assert_eq!(references, [vec!["a"], vec!["b", "y"], vec!["c"]]);
    }

    #[test]
    fn prose_is_no_table() {
        assert!(is_plain_text(
            "Otter is a pub, by the river.\nHeron is a café, near the park.\n"
        ));
        assert!(!is_plain_text("mr,ref\nname[Otter],Otter is a pub.\n"));
    }

    #[test]
    fn blank_lines_part_groups() {
        for text in ["a\nb\n\nc\n", "\na\r\nb\r\n \r\n\r\nc\r\n\r\n", "a\rb\r\rc"] {
            assert_eq!(
                read_references(&[text], 2).unwrap(),
                [vec!["a", "b"], vec!["c"]]
            );
        }
    }

    #[test]
    fn blank_lines_at_the_end_are_no_records() {
        assert_eq!(read_references(&["a\nb\n\n\n"], 2).unwrap(), [["a"], ["b"]]);
    }

    #[test]
    fn a_record_without_a_reference_is_named() {
        assert_eq!(
            read_references(&["a\n\nc\n"], 3),
            Err(ReferenceError::Blank { line: 2 })
        );
    }

    #[test]
    fn the_outputs_tell_groups_from_a_missing_reference() {
        assert_eq!(count_records(&["a\n\nc\n"], "x\ny\n"), 2);
        assert_eq!(count_records(&["a\n\nc\n"], "x\ny\nz\n"), 3);
        assert_eq!(count_records(&["a\nb\n"], "x\n"), 1);
    }

    #[test]
    fn a_file_of_another_length_is_named_with_both_counts() {
        let error = read_references(&["a\nb\n", "a\nb\nc\n"], 2).unwrap_err();
        assert_eq!(error.file(), 1);
        assert!(
            error
                .to_string()
                .starts_with("has 3 lines of references for 2 records")
        );
    }
}
