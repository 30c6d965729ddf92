//! The data commands.
