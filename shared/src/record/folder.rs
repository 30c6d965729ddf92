//! The files of a folder as one data set.

use rustc_hash::{FxHashMap, FxHashSet};

use super::collect::fingerprint;
use super::dataset::{Dataset, Format};
use super::error::counted;

impl Dataset {
    /// Joins the files of a folder in the order given.
    ///
    /// A corpus's file is left out if another holds all its inputs with no fewer texts, since the
    /// corpora keep their test data both with and without references.
    pub fn join(name: &str, mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let format = parts
            .iter()
            .map(|part| part.format)
            .next()
            .unwrap_or_default();
        let mut joined = Self::new(name, Vec::new(), format);
        let repeats = repeated_files(&parts);
        let names: Vec<_> = parts.iter().map(|part| part.name.clone()).collect();
        let mut seen = FxHashSet::default();
        for (mut part, repeat) in parts.into_iter().zip(repeats) {
            if let Some(other) = repeat {
                joined.notes.push(format!(
                    "left out {}, whose {} are all in {}",
                    part.name,
                    counted(part.records.len(), "record"),
                    names[other]
                ));
                continue;
            }
            let counted_anew = part.missing_texts();
            part.notes
                .retain(|note| Some(note) != counted_anew.as_ref());
            joined.records.append(&mut part.records);
            let new_notes = part
                .notes
                .into_iter()
                .filter(|note| seen.insert(note.clone()));
            joined.notes.extend(new_notes);
        }
        joined.notes.extend(joined.missing_texts());
        joined
    }
}

/// For each file, another one that makes it needless.
fn repeated_files(parts: &[Dataset]) -> Vec<Option<usize>> {
    let is_corpus = |part: &Dataset| matches!(part.format, Format::WebNlg | Format::E2e);
    let inputs: Vec<Vec<u64>> = parts
        .iter()
        .map(|part| {
            part.records
                .iter()
                .filter(|_| is_corpus(part))
                .map(fingerprint)
                .collect()
        })
        .collect();
    // The fullest file that holds each input; of equals, the first.
    let rank = |index: usize| {
        (
            parts[index].reference_count(),
            inputs[index].len(),
            std::cmp::Reverse(index),
        )
    };
    let mut order: Vec<_> = (0..parts.len()).collect();
    order.sort_by_cached_key(|&index| rank(index));
    let mut holder = FxHashMap::default();
    for index in order {
        holder.extend(inputs[index].iter().map(|&input| (input, index)));
    }
    let repeats = |(index, inputs): (usize, &Vec<u64>)| {
        let other = holder[inputs.first()?];
        let all_there = other != index && inputs.iter().all(|input| holder[input] == other);
        (all_there && has_texts_of(&parts[other], &parts[index])).then_some(other)
    };
    inputs.iter().enumerate().map(repeats).collect()
}

fn has_texts_of(fuller: &Dataset, part: &Dataset) -> bool {
    fn texts(data: &Dataset) -> impl Iterator<Item = &String> {
        data.records.iter().flat_map(|record| &record.references)
    }
    let known: FxHashSet<_> = texts(fuller).collect();
    texts(part).all(|text| known.contains(text))
}
