//! The english commands.
