//! Which facts a text says.
//!
//! A [`Checker`] prepares a record as a [`RecordCheck`]. That gathers the words of a text that say
//! something (`evidence`), looks at what is left over (`strays`) and judges each fact (`verdict`).

mod checker;
mod evidence;
mod expected;
mod negation;
mod phrases;
mod rates;
mod report;
mod strays;
mod verdict;
mod wordings;

#[cfg(test)]
mod corpus_tests;
#[cfg(test)]
mod tests;

pub use checker::{Checker, SHIPPED_WORDINGS};
pub use expected::RecordCheck;
pub use rates::{Coverage, SlotErrors, coverage, slot_error_rate};
pub use report::{ErrorKind, FactError, Report};
pub use wordings::{Wordings, WordingsError, WordingsFile, learn_wordings};

pub(crate) use wordings::{property_key, value_key};
