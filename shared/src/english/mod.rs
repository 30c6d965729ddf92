//! The realiser: syntax, then morphology, then orthography.
