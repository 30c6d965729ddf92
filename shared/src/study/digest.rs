//! Hashes that are the same on every platform and in every release.

use sha2::{Digest as _, Sha256};

/// SHA-256 of a series of texts and numbers, each set apart from the next.
#[derive(Default)]
pub struct Digest(Sha256);

impl Digest {
    pub fn number(&mut self, number: u64) {
        self.0.update(number.to_le_bytes());
    }

    pub fn text(&mut self, text: &str) {
        self.number(text.len() as u64);
        self.0.update(text);
    }

    pub fn texts<T: AsRef<str>>(&mut self, texts: &[T]) {
        self.number(texts.len() as u64);
        texts.iter().for_each(|text| self.text(text.as_ref()));
    }

    pub fn bytes(self) -> [u8; 32] {
        self.0.finalize().into()
    }

    pub fn id(self) -> String {
        id(&self.bytes())
    }
}

const ID_DIGITS: usize = 16;

/// Sixteen hexadecimal digits from the first of some bytes.
pub fn id(bytes: &[u8; 32]) -> String {
    let digits = |byte| format!("{byte:02x}");
    bytes[..ID_DIGITS / 2].iter().map(digits).collect()
}

/// Whether a text is such an id, and so safe in a file name or an address.
pub fn is_id(text: &str) -> bool {
    text.len() == ID_DIGITS && text.bytes().all(|b| matches!(b, b'0'..=b'9' | b'a'..=b'f'))
}
