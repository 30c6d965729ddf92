//! Scores of texts against references, and the statistics over them.
