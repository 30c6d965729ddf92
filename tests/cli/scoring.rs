//! The scoring commands.
