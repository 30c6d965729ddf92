//! Which facts a text says.
