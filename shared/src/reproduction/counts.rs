//! The lengths and vocabularies of a data set (Jagfeld et al. 2018, Table 1).

use serde::Serialize;

/// A data set as a model of words or of characters sees it.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SymbolCounts {
    /// An input counts once for each of its texts. `None` where there are no records.
    pub input_length: Option<f64>,
    /// `None` where there are no texts.
    pub text_length: Option<f64>,
    pub input_vocabulary: usize,
    pub output_vocabulary: usize,
}

#[cfg(feature = "neural")]
mod counting {
    use rayon::prelude::*;
    use rustc_hash::FxHashSet;

    use super::SymbolCounts;
    use crate::neural::preprocess::{Scheme, Unit};
    use crate::record::Record;

    impl SymbolCounts {
        /// In words, and in characters.
        pub fn of(records: &[Record]) -> [Self; 2] {
            [Unit::Word, Unit::Character].map(|unit| Self::in_unit(records, unit))
        }

        fn in_unit(records: &[Record], unit: Unit) -> Self {
            let scheme = Scheme::new(unit);
            let add = |(mut inputs, mut texts): (Sequences, Sequences), record: &Record| {
                let input = scheme.input(record);
                inputs.add(input.source().iter(), record.references.len().max(1));
                for target in input.targets(&record.references) {
                    texts.add(target.iter(), 1);
                }
                (inputs, texts)
            };
            let parts = records.par_iter().fold(Default::default, add);
            let (inputs, texts) =
                parts.reduce(Default::default, |a, b| (a.0.merged(b.0), a.1.merged(b.1)));
            Self {
                input_length: inputs.mean_length(),
                text_length: texts.mean_length(),
                input_vocabulary: inputs.vocabulary.len(),
                output_vocabulary: texts.vocabulary.len(),
            }
        }
    }

    #[derive(Default)]
    struct Sequences {
        count: usize,
        symbols: usize,
        vocabulary: FxHashSet<String>,
    }

    impl Sequences {
        fn add<'a>(&mut self, symbols: impl Iterator<Item = &'a str>, times: usize) {
            self.count += times;
            for symbol in symbols {
                self.symbols += times;
                if !self.vocabulary.contains(symbol) {
                    self.vocabulary.insert(symbol.to_owned());
                }
            }
        }

        fn merged(mut self, other: Self) -> Self {
            self.count += other.count;
            self.symbols += other.symbols;
            self.vocabulary.extend(other.vocabulary);
            self
        }

        fn mean_length(&self) -> Option<f64> {
            (self.count > 0).then(|| self.symbols as f64 / self.count as f64)
        }
    }
}
