//! Word order and agreement: from a specification to words for the [`Writer`].

mod clause;
mod phrase;
mod verb_group;

use super::aggregation::aggregate;
use super::{Case, Clause, Phrase, Realised, Sentence, Writer};
use clause::{Setting, write_clause};

/// One clause as a sentence, with the span of each fact that its phrases carry.
pub fn realise(clause: &Clause) -> Realised {
    let mut writer = Writer::default();
    write_clauses(&mut writer, std::slice::from_ref(clause), "", false);
    writer.finish()
}

/// Adds a whole sentence to a text.
pub fn write_sentence(writer: &mut Writer, sentence: &Sentence) {
    let conjunction = sentence.conjunction.as_deref().unwrap_or("and");
    if sentence.aggregate {
        write_clauses(
            writer,
            &aggregate(&sentence.clauses, conjunction),
            conjunction,
            sentence.comma,
        );
    } else {
        write_clauses(writer, &sentence.clauses, conjunction, sentence.comma);
    }
}

/// Adds a phrase to the sentence in hand, with no space before it.
pub fn write_phrase(writer: &mut Writer, phrase: &Phrase, case: Case) {
    phrase::write(writer, phrase, case);
}

fn write_clauses(writer: &mut Writer, clauses: &[Clause], conjunction: &str, comma: bool) {
    for (index, clause) in clauses.iter().enumerate() {
        // With a comma, the predicates that share a subject form a list of their own.
        if comma && clause.subject_elided {
            let is_last = clauses
                .get(index + 1)
                .is_none_or(|next| !next.subject_elided);
            writer.list_separator(index, if is_last { index + 1 } else { usize::MAX }, "and");
        } else if comma && index > 0 {
            writer.comma();
            let is_last = clauses[index + 1..]
                .iter()
                .all(|later| later.subject_elided);
            writer.words(if is_last { conjunction } else { "" });
        } else {
            writer.list_separator(index, clauses.len(), conjunction);
        }
        write_clause(writer, clause, Setting::Main);
    }
    let is_question = clauses.iter().any(|clause| clause.interrogative.is_some());
    writer.end_sentence(if is_question { '?' } else { '.' });
}
