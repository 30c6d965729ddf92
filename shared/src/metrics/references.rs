//! References in plain text: parallel files with a line for each record, or one file of groups.

/// Files are numbered from 0.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReferenceError {
    #[error("has {found} {unit} of references for {records} texts; give {SHAPES}")]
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
    "one line for each text, or one group for each with blank lines between the groups";

impl ReferenceError {
    pub fn file(&self) -> usize {
        match *self {
            Self::Count { file, .. } => file,
            Self::Blank { .. } => 0,
        }
    }
}

/// The references of each of `records` records, from the contents of some files.
///
/// A file has a line for each record, blank where it has no reference for it, or else a group of
/// lines for each record. No file can be read in both ways with different results.
pub fn read_references(
    files: &[impl AsRef<str>],
    records: usize,
) -> Result<Vec<Vec<String>>, ReferenceError> {
    let mut references = vec![Vec::new(); records];
    for (file, text) in files.iter().enumerate() {
        let text = text.as_ref();
        let mut lines: Vec<_> = text
            .split(if text.contains('\n') { '\n' } else { '\r' })
            .map(str::trim)
            .collect();
        if text.ends_with(['\n', '\r']) {
            lines.pop();
        }
        let written = lines
            .iter()
            .rposition(|line| !line.is_empty())
            .map_or(0, |last| last + 1);
        let groups: Vec<_> = lines
            .split(|line| line.is_empty())
            .filter(|group| !group.is_empty())
            .collect();
        let by_record = if (written..=lines.len()).contains(&records) {
            lines.chunks(1).collect()
        } else if groups.len() == records && (records > 1 || files.len() == 1) {
            groups
        } else {
            let (found, unit) = match groups.len() {
                found @ 2.. if files.len() == 1 => (found, "groups"),
                _ => (lines.len(), "lines"),
            };
            return Err(ReferenceError::Count {
                file,
                found,
                unit,
                records,
            });
        };
        for (references, texts) in references.iter_mut().zip(by_record) {
            references.extend(
                texts
                    .iter()
                    .filter(|text| !text.is_empty())
                    .map(|&text| text.to_owned()),
            );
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
    fn a_file_of_another_length_is_named_with_both_counts() {
        let error = read_references(&["a\nb\n", "a\nb\nc\n"], 2).unwrap_err();
        assert_eq!(error.file(), 1);
        assert!(
            error
                .to_string()
                .starts_with("has 3 lines of references for 2 texts")
        );
    }
}
