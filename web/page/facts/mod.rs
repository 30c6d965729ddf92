//! A record on the page: its editor, and the links between its facts and a text's words.

mod draft;
mod editor;
mod linked;
mod said;
mod telling;

pub use editor::Editor;
pub use linked::{Linked, chip, chips};
pub use said::Said;
pub use telling::{Telling, fallback_note, gpu_note, use_telling};
