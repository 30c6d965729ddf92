//! The metrics, one to a file.

mod bleu;
mod chrf;
mod cider;
mod facts;
mod nist;
mod parent;
mod rouge;
mod rouge_l;
mod ter;
mod wer;

pub use self::bleu::E2E as BLEU;
use super::family::Family;

/// In the order of a table's columns.
pub static FAMILIES: &[&Family] = &[
    &BLEU,
    &nist::NIST,
    &rouge_l::ROUGE_L,
    &cider::CIDER,
    &bleu::WEBNLG,
    &chrf::CHRF,
    &ter::TER,
    &wer::WER,
    &parent::PARENT,
    &facts::FACTS,
    &bleu::SACREBLEU,
    &bleu::SACREBLEU_LOWER,
    &rouge::ROUGE,
];
