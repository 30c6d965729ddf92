//! The checking commands.
