//! Reading the DATA and OUTPUT arguments.
