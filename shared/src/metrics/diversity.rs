//! How varied some texts are, and how many are new (Jagfeld et al. 2018, Table 6).

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::comparison::{Comparison, HUMAN, Runs};
use super::error::{ScoreError, check_counts};
use super::evaluation::references_of;
use super::family::ratio;
use super::human::rounds;
use super::ngrams::Ngrams;
use super::table::Column;
use super::words::Vocabulary;
use crate::record::Record;
use crate::text::mention::Placeholders;
use crate::text::{sentences, treebank_line};

/// Which values give way to placeholders, so that other names alone do not make a text new.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delexicalise {
    Nothing,
    /// The subject and `near`, as is usual for E2E.
    Names,
    /// Every subject and value.
    All,
}

/// A text's sentences, each in lower case with a space after every token.
type Tokenised = Vec<String>;

/// Measures the references, where every record has one, and each run of each system. With
/// `training` records it also gives the shares of texts and sentences that their references lack.
pub fn diversity(
    records: &[Record],
    systems: &[Runs<String>],
    training: Option<&[Record]>,
    delexicalise: Delexicalise,
) -> Result<Comparison, ScoreError> {
    let runs: Vec<_> = systems.iter().flat_map(|system| &system.runs).collect();
    check_counts(records, &runs)?;
    let training: Option<Vec<Vec<Tokenised>>> = training.map(|records| {
        let references = |record| tokenised(record, references_of(record), delexicalise);
        records.par_iter().map(references).collect()
    });
    let known = training
        .as_ref()
        .map(|texts| Known::of(texts.iter().flatten()));
    // For each record, the runs' texts and then its references.
    let texts: Vec<Vec<Tokenised>> = (records.par_iter().enumerate())
        .map(|(at, record)| {
            let outputs = runs.iter().map(|texts| texts[at].as_str());
            tokenised(record, outputs.chain(references_of(record)), delexicalise)
        })
        .collect();

    let of_run = |run: usize| measure(texts.iter().map(|texts| &texts[run]), known.as_ref());
    let values: Vec<_> = (0..runs.len()).into_par_iter().map(of_run).collect();
    let mut comparison = Comparison::new(columns(known.is_some()), systems, values.into_iter());
    if texts.iter().all(|texts| texts.len() > runs.len()) {
        let of_round = |round: usize| {
            let references = texts.iter().map(|texts| &texts[runs.len()..]);
            measure(
                references.map(|texts| &texts[round % texts.len()]),
                known.as_ref(),
            )
        };
        let counts = texts.iter().map(|texts| texts.len() - runs.len());
        let runs = rounds(counts).into_par_iter().map(of_round).collect();
        comparison.systems.insert(
            0,
            Runs {
                name: HUMAN.to_owned(),
                runs,
            },
        );
    } else if let Some(at) = texts.iter().position(|texts| texts.len() == runs.len()) {
        if systems.is_empty() {
            return Err(ScoreError::no_reference(at + 1, &records[at], "diversity"));
        }
        comparison.notes.push(format!(
            "There is no `{HUMAN}` row, since record {} has no reference.",
            at + 1
        ));
    }
    let replaced = match delexicalise {
        Delexicalise::Nothing => "no placeholders",
        Delexicalise::Names => "placeholders for the name and `near`",
        Delexicalise::All => "placeholders for all values",
    };
    comparison.notes.push(format!(
        "Measured on Treebank tokens in lower case, with {replaced}."
    ));
    Ok(comparison)
}

fn columns(has_training: bool) -> Vec<Column> {
    let mut columns = vec![
        Column::new("unique_sentences", 1),
        Column::new("unique_words", 1),
        Column::new("word_entropy", 2),
        Column::new("ngram_entropy", 2),
    ];
    if has_training {
        columns.extend(["new_texts", "new_sentences"].map(|name| Column::new(name, 1)));
    }
    columns
}

/// What the training references say.
struct Known<'a> {
    texts: FxHashSet<&'a Tokenised>,
    sentences: FxHashSet<&'a String>,
}

impl<'a> Known<'a> {
    fn of(texts: impl Iterator<Item = &'a Tokenised> + Clone) -> Self {
        Self {
            texts: texts.clone().collect(),
            sentences: texts.flatten().collect(),
        }
    }
}

/// One value for each column. An empty text is neither new nor old.
fn measure<'a>(texts: impl Iterator<Item = &'a Tokenised>, known: Option<&Known>) -> Vec<f64> {
    let texts: Vec<_> = texts.filter(|text| !text.is_empty()).collect();
    let sentences: FxHashSet<_> = texts.iter().copied().flatten().collect();
    let mut vocabulary = Vocabulary::default();
    let mut ngrams = Ngrams::new(3);
    for text in &texts {
        let words: Vec<_> = text
            .iter()
            .flat_map(|sentence| vocabulary.number(sentence))
            .collect();
        ngrams.add(&words, |_| {});
    }
    let counts = |highest_order| -> Vec<f64> {
        let counted = ngrams
            .all()
            .iter()
            .filter(|ngram| ngram.order <= highest_order);
        counted.map(|ngram| f64::from(ngram.count)).collect()
    };
    let words = counts(1);
    let mut values = vec![
        sentences.len() as f64,
        words.len() as f64,
        entropy(&words),
        entropy(&counts(3)),
    ];
    if let Some(known) = known {
        values.push(share_new(&texts.into_iter().collect(), &known.texts));
        values.push(share_new(&sentences, &known.sentences));
    }
    values
}

/// Shannon's entropy in bits.
fn entropy(counts: &[f64]) -> f64 {
    let total: f64 = counts.iter().sum();
    counts.iter().fold(0.0, |bits, count| {
        bits + count / total * (total / count).log2()
    })
}

/// A text or sentence counts once, however often it is repeated.
fn share_new<T: Eq + std::hash::Hash>(all: &FxHashSet<&T>, known: &FxHashSet<&T>) -> f64 {
    let new = all.difference(known).count();
    100.0 * ratio(new as f64, all.len() as f64)
}

fn tokenised<'a>(
    record: &Record,
    texts: impl Iterator<Item = &'a str>,
    delexicalise: Delexicalise,
) -> Vec<Tokenised> {
    let replace = replacer(record, delexicalise);
    let spaced = |sentence: &str| {
        treebank_line(sentence)
            .into_iter()
            .flat_map(|token| [token, " "])
            .collect()
    };
    texts
        .map(|text| {
            sentences(&replace(text).to_lowercase())
                .into_iter()
                .map(spaced)
                .collect()
        })
        .collect()
}

fn replacer(record: &Record, delexicalise: Delexicalise) -> Box<dyn Fn(&str) -> String> {
    if delexicalise == Delexicalise::Nothing {
        return Box::new(str::to_owned);
    }
    let facts = record.facts.iter().filter(|fact| {
        delexicalise == Delexicalise::All || fact.names_subject() || fact.property == "near"
    });
    let replaced = Record {
        facts: facts.cloned().collect(),
        shape: record.shape,
        ..Record::default()
    };
    let placeholders = Placeholders::of(&replaced);
    Box::new(move |text| placeholders.delexicalise(text))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metrics::testing::{assert_close, strings};

    fn pub_called(name: &str, references: &[&str]) -> Record {
        Record {
            references: strings(references),
            ..Record::from_attributes([("name", name), ("area", "riverside")])
        }
    }

    fn system(texts: &[&str]) -> [Runs<String>; 1] {
        [Runs {
            name: "system".to_owned(),
            runs: vec![strings(texts)],
        }]
    }

    #[test]
    fn entropy_counts_words_and_then_all_ngrams_up_to_three() {
        let found = diversity(
            &[pub_called("Otter", &[])],
            &system(&["A b a c"]),
            None,
            Delexicalise::Nothing,
        )
        .unwrap();
        let values = &found.systems[0].runs[0];
        assert_eq!(values[..3], [1.0, 3.0, 1.5]);
        // Of nine n-grams, one comes twice.
        assert_close(values[3], 9.0_f64.log2() - 2.0 / 9.0);
    }

    #[test]
    fn another_name_does_not_make_a_text_new() {
        let training = [pub_called("Otter", &["Otter is riverside. It is nice."])];
        let records = [pub_called("Heron", &[]), pub_called("Stoat", &[])];
        let texts = system(&[
            "Heron is riverside. It is nice.",
            "stoat is riverside . it is dull .",
        ]);
        let new = |delexicalise| {
            diversity(&records, &texts, Some(&training), delexicalise)
                .unwrap()
                .systems[0]
                .runs[0][4..]
                .to_vec()
        };
        assert_eq!(new(Delexicalise::Names)[0], 50.0);
        assert_close(new(Delexicalise::Names)[1], 100.0 / 3.0);
        assert_eq!(new(Delexicalise::Nothing), [100.0, 75.0]);
    }

    #[test]
    fn people_have_a_run_for_each_reference() {
        let records = [
            pub_called("Otter", &["A pub.", "An inn."]),
            pub_called("Heron", &["A pub."]),
        ];
        let found = diversity(&records, &[], None, Delexicalise::Names).unwrap();
        let unique_sentences: Vec<_> = found.systems[0].runs.iter().map(|run| run[0]).collect();
        assert_eq!(unique_sentences, [1.0, 2.0]);
    }
}
