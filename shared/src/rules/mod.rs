//! Says any facts in plain English, from the shape of their property names.
