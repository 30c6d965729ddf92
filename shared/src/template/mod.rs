//! Template packs: their language, their pipeline, and learning them from data.
