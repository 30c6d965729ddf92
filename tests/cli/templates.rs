//! The templates commands.
